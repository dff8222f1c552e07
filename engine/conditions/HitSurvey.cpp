#include "engine/conditions/HitSurvey.h"

#include "engine/analysis/Arc.h"
#include "engine/conditions/Statistics.h"
#include "engine/io/DetectorFile.h"
#include "engine/io/event/Recognition.h"
#include "engine/model/Mask.h"
#include "engine/reco/Inspection.h"

#include <set>

namespace tracklens {

namespace {

constexpr std::size_t leastTracks = 5;

/// One of the two error columns; both figures are medians, in cm.
struct ErrorColumn {
    std::string_view name;
    double stated = 0;
    double usual = 0; ///< what the detector has for hits that bring none

    bool isLarge() const { return stated > 5 * usual; }
    bool isSmall() const { return 5 * stated < usual; }
};

std::array<ErrorColumn, 2> errorColumnsOf(EventSpan events) {
    std::vector<Hit> hits;
    for (const auto& event : events)
        std::ranges::copy_if(event->hits, std::back_inserter(hits),
                             [](const Hit& hit) { return hit.layer != noLayer; });
    const std::vector<Layer>& layers = events[0]->detector->layers;
    return {{{"sigma_u", medianOf(hits, &Hit::sigmaU),
              medianOf(hits, [&](const Hit& hit) { return layers[hit.layer].sigmaU; })},
             {"sigma_v", medianOf(hits, &Hit::sigmaV),
              medianOf(hits, [&](const Hit& hit) { return layers[hit.layer].sigmaV; })}}};
}

/// χ² per degree of freedom of each track with the file's own errors; infinite if the fit fails.
std::vector<double> chi2WithStatedErrors(const BeamSearch& search, EventSpan events) {
    std::vector<double> values;
    for (const auto& event : events) {
        const Inspector inspector(event, search.settings);
        for (const SurveyTrack& track : search.tracks) {
            if (track.event != event.get())
                continue;
            const TrackFit fit = inspector.fit(track.hits, false);
            values.push_back(fit.valid() ? fit.chi2 : HUGE_VAL);
        }
    }
    return values;
}

/// The unit in which the column is nearest to the usual errors; "none" if there is no such unit.
std::string_view likelyUnit(const ErrorColumn& column, double cmPerUnit) {
    for (const std::string_view unit : lengthUnits) {
        const double ratio = column.stated / cmPerUnit * *unitSize(unit, Dimension::Length) / column.usual;
        if (ratio > 0.3 && ratio < 3.2)
            return unit;
    }
    return "none";
}

} // namespace

std::optional<Finding> checkBending(const BeamSearch& search) {
    if (search.tracks.size() < leastTracks)
        return std::nullopt;
    // Both are the middle hit's distance from the chord. Scattering and errors give about as much of either.
    const double sagitta = medianOf(search.tracks, [](const SurveyTrack& track) {
        const Arc arc(*track.event, track.hits);
        const double along = arc.placeOf(track.event->hits[track.hits[track.hits.size() / 2]].position).along;
        return std::fabs(arc.curvature() * along * (arc.length() - along) / 2);
    });
    const double scatter = medianOf(search.tracks, [](const SurveyTrack& track) {
        const Arc arc(*track.event, track.hits);
        const Hit& middle = track.event->hits[track.hits[track.hits.size() / 2]];
        return std::max<double>(std::fabs(arc.placeOf(middle.position).above) / std::hypot(1, arc.cotTheta()),
                                surveyErrors(middle, *track.event->detector).first / 2);
    });
    if (!(sagitta < 2.5 * scatter))
        return std::nullopt;
    return Finding{
        FindingKind::NoBending,
        "Nothing bends: the tracks are as straight across the beam as along it. Either the field was off, or all "
        "are too stiff to measure; their momenta and charges mean nothing.",
        concat("a median sagitta of ", roughText(1e4 * sagitta, 2), " µm in ", search.tracks.size(), " tracks")};
}

std::optional<Finding> checkErrors(const BeamSearch& search, EventSpan events) {
    const double cmPerUnit = events[0]->provenance.cmPerErrorUnit;
    const std::array<ErrorColumn, 2> columns = errorColumnsOf(events);
    if (cmPerUnit == 0 || std::ranges::none_of(columns, [](auto& c) { return c.isLarge() || c.isSmall(); }))
        return std::nullopt;

    // Unusual errors may be right. The tracks' χ² tells, which is near 1 for those that are.
    constexpr double badChi2 = 4;
    const std::vector<double> stated = chi2WithStatedErrors(search, events);
    const double chi2 = medianOf(stated);
    const bool hasTracks = stated.size() >= leastTracks;
    const auto spoilt = std::ranges::count_if(stated, [](double value) { return value > badChi2; }) -
                        std::ranges::count_if(search.tracks, [](const SurveyTrack& t) { return t.fit.chi2 > badChi2; });
    const bool fitsWithout = medianOf(search.tracks, [](const SurveyTrack& t) { return t.fit.chi2; }) < 2;

    Finding finding{FindingKind::HitErrors, "",
                    hasTracks
                        ? concat("with them, the median χ²/ndof of ", stated.size(), " tracks is ", roughText(chi2, 2))
                        : "there are too few tracks to confirm it"};
    std::vector<std::string> renamings;
    for (const ErrorColumn& column : columns) {
        const bool tooLarge =
            column.isLarge() && (hasTracks ? chi2 < 0.25 || (column.stated > 0.2 && fitsWithout) : column.stated > 0.5);
        const bool tooSmall = column.isSmall() && hasTracks && 20 * spoilt > std::ssize(stated);
        if (!tooLarge && !tooSmall)
            continue;
        const std::string_view unit = likelyUnit(column, cmPerUnit);
        finding.seen +=
            concat("The errors in ", column.name,
                   column.stated == 0 ? " are zero" : concat(" are about ", roughText(1e4 * column.stated, 5), " µm"),
                   ", where ", roughText(1e4 * column.usual, 3), " µm are usual",
                   unit == "none" ? "" : concat("; they seem to be in ", unit == "um" ? "µm" : unit), ". ");
        renamings.push_back(concat(unit == "none" ? "none" : concat(column.name, '_', unit), '=', column.name));
    }
    if (renamings.empty())
        return std::nullopt;
    finding.seen += "Tracks and vertices are lost by that.";
    finding.mend.columns = {joined(renamings, ",")};
    return finding;
}

ClusterLengths clusterLengthsOf(const BeamSearch& search, double leastCotTheta) {
    std::vector<std::pair<double, double>> clusters;
    for (const SurveyTrack& track : search.tracks) {
        if (!search.beam && track.hits.size() < 4) // it may be mere chance
            continue;
        const double cotTheta = std::fabs(track.fit.helix.cotTheta);
        for (const Index index : track.hits) {
            const Hit& hit = track.event->hits[index];
            if (cotTheta >= leastCotTheta && hit.sizeY > 0 &&
                track.event->detector->layers[hit.layer].kind == LayerKind::Barrel)
                clusters.emplace_back(hit.sizeY, cotTheta);
        }
    }
    return {clusters.size(), medianOf(clusters, &std::pair<double, double>::first),
            medianOf(clusters, &std::pair<double, double>::second)};
}

std::optional<Finding> checkDerivation(const Event& event) {
    constexpr std::size_t leastLayers = 4;
    if (!event.provenance.detectorIsDerived)
        return std::nullopt;
    for (const auto& bundled : bundledDetectors()) {
        const std::vector<std::uint16_t> layers = layersByPosition(withoutMasks(event).hits, *bundled);
        const std::size_t count = std::set(layers.begin(), layers.end()).size();
        if (count >= leastLayers)
            return Finding{FindingKind::Detector,
                           concat("The hits fit the detector ", bundled->name,
                                  " by their positions, but a derived one is used. ", bundled->name, " has a field of ",
                                  bundled->nominalField, " T and tuned cuts."),
                           concat(layers.size(), " hits on ", count, " of its layers"),
                           {.detector = bundled->name}};
    }
    return std::nullopt;
}

} // namespace tracklens
