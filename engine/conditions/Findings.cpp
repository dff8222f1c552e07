#include "engine/conditions/Findings.h"

#include "engine/conditions/SelectorCheck.h"
#include "engine/conditions/Statistics.h"
#include "engine/io/ConditionsFile.h"
#include "engine/io/PresetFile.h"
#include "engine/io/event/Derivation.h"
#include "engine/io/text/Strings.h"
#include "engine/model/Error.h"

namespace tracklens {

namespace {

using MaybeFinding = std::optional<Finding>;

constexpr std::size_t leastBendings = 3;

struct Estimate {
    double value = 0;
    double error = 0;
};

/// The median over the particles of the field that each implies, over what `field` has there.
Estimate fieldRatio(const std::vector<Bending>& bendings, const Field& field) {
    constexpr double scattering = 0.04; // of one particle's curvature
    const auto expected = [&](const Bending& b) { return double{field.at(b.where).z} + 1e-9; };
    const double median = medianOf(bendings, [&](const Bending& b) { return b.tesla / expected(b); });
    const double seen =
        sigmaPerMad * medianOf(bendings, [&](const Bending& b) { return std::fabs(b.tesla / expected(b) - median); });
    const double least = std::hypot(
        scattering * median, medianOf(bendings, [&](const Bending& b) { return b.error / std::fabs(expected(b)); }));
    // A median is √(π/2) times less precise than a mean.
    return {median, 1.253 * std::max(seen, least) / std::sqrt(static_cast<double>(bendings.size()))};
}

/// To 0.1 T where the estimate allows it, else to 0.01 T.
double roundedField(const Estimate& tesla) {
    constexpr double bias = 0.015; // by energy loss, and a field that falls outward
    const double coarse = std::round(10 * tesla.value) / 10;
    const bool isNear = std::fabs(coarse - tesla.value) < std::max(tesla.error, bias * std::fabs(tesla.value));
    return isNear ? coarse : std::round(100 * tesla.value) / 100;
}

std::string sourceText(Source source, const Survey& survey) {
    return source == Source::Given  ? "given"
           : source == Source::File ? "in " + survey.provenance.statedIn()
                                    : std::string(sourceName(source));
}

MaybeFinding checkBeamSpot(const Survey& survey, const Conditions& conditions, const Parameters& parameters) {
    if (!survey.beam)
        return std::nullopt;
    const BeamFit& beam = *survey.beam;
    const auto& [used, source] = conditions.beamSpot;
    const double shiftZ = std::fabs(beam.position.z - used.z);
    const bool isOffInZ = shiftZ > 5 * beam.error.z && shiftZ > parameters.cells.z0Cut / 4;
    if (!isOffInZ && !beam.differsFrom(used))
        return std::nullopt;
    const Vector3& across = beam.differsFrom(used) ? beam.position : used;
    const Vector3 better = toMicrons({across.x, across.y, isOffInZ ? std::round(10 * beam.position.z) / 10 : used.z});
    return Finding{FindingKind::BeamSpot,
                   concat("The tracks come from ", pointText(better), ", not from the beam spot of ", pointText(used),
                          " that is ", sourceText(source, survey), ". The cuts lose tracks that miss the beam spot."),
                   concat("to ", std::lround(1e4 * std::max(beam.error.x, beam.error.y)), " µm across the beam and ",
                          roughText(beam.error.z, 2), " cm along it, from ", beam.tracks, " tracks"),
                   {.beamSpot = better}};
}

/// Whether the particles bend as much as they should, but many of them the wrong way.
MaybeFinding checkCharges(const std::vector<Bending>& bendings, const Field& field) {
    std::size_t clear = 0;
    std::size_t reversed = 0;
    for (const Bending& bending : bendings) {
        const double ratio = bending.tesla / field.at(bending.where).z;
        if (std::fabs(bending.tesla) > 10 * bending.error && std::fabs(std::fabs(ratio) - 1) < 0.15) {
            ++clear;
            reversed += ratio < 0;
        }
    }
    if (2 * clear < bendings.size() || std::min(reversed, clear - reversed) < std::max<std::size_t>(3, clear / 5))
        return std::nullopt;
    return Finding{
        FindingKind::Truth,
        "The truth does not line up with the hits: many particles bend against their charge. Check the column q.",
        concat(reversed, " of ", clear, " particles")};
}

MaybeFinding checkField(const Survey& survey, const Conditions& conditions) {
    const auto& [field, source] = conditions.field;
    const std::optional<Field>& stated = survey.provenance.stated.field;
    if (source == Source::Assumed && stated)
        return Finding{FindingKind::NoBending,
                       concat("Nothing bends: there was no field along the beam. Tracks are found as if it were ",
                              fieldText(field), ", and their momenta and charges mean nothing."),
                       survey.provenance.statedIn()};
    if (survey.bendings.size() < leastBendings || !bendsTracks(field))
        return survey.straight;
    if (MaybeFinding charges = checkCharges(survey.bendings, field))
        return charges;

    const auto [ratio, error] = fieldRatio(survey.bendings, field);
    if (std::fabs(ratio - 1) < std::max(0.03, 5 * error))
        return std::nullopt;
    const double centre = field.at({}).z;
    const std::string certainty = concat(roughText(ratio * centre, 3), " ± ", roughText(error * std::fabs(centre), 1),
                                         " T from ", survey.bendings.size(), " particles");
    const bool isReadAsMev = survey.provenance.gevPerUnit < 1;
    const double unitRatio = std::fabs(ratio) * (isReadAsMev ? 1000 : 0.001);
    if (unitRatio > 0.1 && unitRatio < 10 && std::fabs(ratio) > 5 * error) {
        const std::string_view unit = isReadAsMev ? "GeV" : "MeV";
        return Finding{
            FindingKind::MomentumUnit,
            concat("The particles' momenta (px, py, pz) seem to be in ", unit, ": as they are read, they are ",
                   roughText(std::fabs(ratio), 3),
                   " times what the hits' bending gives. The selection and every figure that uses them are wrong."),
            concat("the median of ", survey.bendings.size(), " particles"),
            {.columns = {concat("px_", unit, "=px,py_", unit, "=py,pz_", unit, "=pz")}}};
    }
    if (std::fabs(ratio) < 0.01 + 4 * error)
        return Finding{FindingKind::NoBending,
                       concat("Nothing bends: the particles run straight, though ", fieldText(field), " is ",
                              sourceText(source, survey),
                              ". The field was off, and the tracks' momenta and charges mean nothing."),
                       certainty};
    const double tesla = roundedField({ratio * centre, error * std::fabs(centre)});
    const bool isScaled = std::fabs(std::fabs(ratio) - 1) > 0.03;
    return Finding{
        FindingKind::Field,
        concat("The truth implies a field of about ", tesla, " T, but ", fieldText(field), " is ",
               sourceText(source, survey), ".",
               isScaled ? concat(" Every pT comes out ", roughText(1 / std::fabs(ratio), 2), " times the true one.")
                        : "",
               ratio < 0 ? " Every charge comes out reversed." : ""),
        certainty,
        {.fieldTesla = std::fabs(tesla) <= limits::fieldTesla ? std::optional(tesla) : std::nullopt}};
}

MaybeFinding checkClusters(const Survey& survey, const CellParameters& cuts) {
    constexpr std::size_t leastClusters = 20;
    const auto expected = [&](const ClusterLengths& clusters) { return 8 + cuts.dzdrFact * clusters.cotTheta; };
    const ClusterLengths& all = survey.clusters;
    const ClusterLengths& inclined = survey.inclinedClusters;
    const bool tooLong = all.count >= leastClusters && all.eighths > 3.5 * expected(all);
    const bool tooShort = inclined.count >= leastClusters && inclined.eighths < 0.35 * expected(inclined);
    if (!cuts.doClusterCut || (!tooLong && !tooShort))
        return std::nullopt;
    const ClusterLengths& seen = tooLong ? all : inclined;
    const bool inEighths = tooLong && seen.eighths < 16 * expected(seen);
    Finding finding{FindingKind::ClusterLengths,
                    concat("The cluster lengths in size_v cannot be: they are about ", roughText(seen.eighths / 8, 3),
                           " where the tracks' angles give ", roughText(expected(seen) / 8, 2), " pixels",
                           inEighths ? ", and seem to be in eighths of a pixel" : "",
                           ". The cuts on them lose tracks."),
                    concat("the median of ", seen.count, " clusters")};
    if (inEighths)
        finding.mend.columns = {"size_v_eighths=size_v"};
    else
        finding.mend.assignments = {"doClusterCut=false"};
    return finding;
}

MaybeFinding checkPreset(const Survey& survey, const std::string& chosen) {
    constexpr double densest = 2.5; // times the hits that a preset was tuned on
    const Detector& detector = *survey.detector;
    const std::string& name = chosen.empty() ? detector.defaultPreset : chosen;
    const auto purposeOf = [](const std::string& preset) {
        try {
            return purposeOfPreset(preset);
        } catch (const Error&) { // there is none, or its file is gone since it was loaded
            return PresetPurpose();
        }
    };
    const PresetPurpose purpose = purposeOf(name);
    // A derived detector is named after an event, so one detector may have many names.
    const std::string ending = derivedDetectorName("");
    const bool bothDerived = purpose.detector.ends_with(ending) && detector.name.ends_with(ending);
    const bool isOwn = name == detector.defaultPreset || purpose.detector == detector.name || bothDerived ||
                       purpose.detector == purposeOf(detector.defaultPreset).detector;
    if (!purpose.detector.empty() && !isOwn)
        return Finding{FindingKind::Preset,
                       concat("The preset ", name, " is another detector's: it was made for ", purpose.detector,
                              ", and these hits are of ", detector.name, "."),
                       "its key 'detector'",
                       {.preset = detector.defaultPreset}};
    if (purpose.typicalHits == 0 || survey.hitsPerEvent < densest * purpose.typicalHits)
        return std::nullopt;
    Finding finding{FindingKind::Occupancy,
                    concat("The preset ", name, " is for a much lower occupancy: it was tuned on about ",
                           std::lround(purpose.typicalHits), " hits an event, and these have ",
                           std::lround(survey.hitsPerEvent), ". Expect many fakes."),
                    concat("the mean of ", survey.events, survey.events == 1 ? " event" : " events")};
    double nearest = INFINITY;
    for (const std::string& other : bundledPresetNames(detector)) {
        const double hits = purposeOfPreset(other).typicalHits;
        if (const double distance = std::abs(std::log(hits / survey.hitsPerEvent));
            hits > purpose.typicalHits && distance < nearest) {
            nearest = distance;
            finding.mend.preset = other;
        }
    }
    return finding;
}

MaybeFinding checkSelectorSuits(const Survey& survey, const Conditions& conditions,
                                const SelectorParameters& selector) {
    if (!selector.use || selector.weights.empty())
        return std::nullopt;
    TrainingSample seen = survey.likeness;
    seen.field = std::abs(conditions.field.value.at(conditions.beamSpot.value).z);
    const std::vector<std::string> departures = departuresFrom(trainingSampleOf(selector), seen);
    if (departures.empty())
        return std::nullopt;
    return Finding{FindingKind::Selector,
                   concat("These events are unlike those that the selector was trained on: ", joined(departures, "; "),
                          ". Its scores may mislead. Train one on events like these, or take a preset of plain cuts."),
                   concat(survey.events, survey.events == 1 ? " event" : " events")};
}

MaybeFinding checkTrackLengths(const Detector& detector, const Parameters& parameters) {
    const auto longest = static_cast<int>(longestPath(detector));
    Finding finding{FindingKind::Preset, "", "the detector's layer pairs"};
    if (parameters.ntuplets.minHits > longest)
        finding.mend.assignments.push_back(concat("minHitsPerNtuplet=", longest));
    if (parameters.vertex.minLayers > longest)
        finding.mend.assignments.push_back(concat("vertex.minLayers=", longest));
    finding.seen =
        concat("No track can cross more than ", longest, " layers of this detector, and the cuts ask for more: no ",
               parameters.ntuplets.minHits > longest ? "track" : "vertex", " can be found.");
    return longest >= 3 && !finding.mend.empty() ? MaybeFinding(finding) : std::nullopt;
}

} // namespace

std::vector<Finding> findingsOf(const Survey& survey, const Conditions& conditions, const Parameters& parameters,
                                const std::string& preset) {
    std::vector<Finding> findings = survey.findings;
    for (const MaybeFinding& finding : {checkBeamSpot(survey, conditions, parameters), checkField(survey, conditions),
                                        checkClusters(survey, parameters.cells), checkPreset(survey, preset),
                                        checkTrackLengths(*survey.detector, parameters),
                                        checkSelectorSuits(survey, conditions, parameters.selector)}) {
        if (finding)
            findings.push_back(*finding);
    }
    std::ranges::stable_sort(findings, {}, &Finding::kind);
    return findings;
}

std::optional<double> fieldFromTruth(const Survey& survey) {
    if (survey.bendings.size() < leastBendings)
        return std::nullopt;
    const auto [tesla, error] = fieldRatio(survey.bendings, Field::alongZ(1));
    const bool isKnown = error < std::max(0.1, 0.1 * std::fabs(tesla)) && std::fabs(tesla) <= limits::fieldTesla;
    return isKnown ? std::optional(tesla) : std::nullopt;
}

std::optional<double> fieldToFollow(const Survey& survey, const Conditions& assumed) {
    if (const MaybeFinding finding = checkField(survey, assumed))
        return finding->mend.fieldTesla;
    if (!survey.provenance.detectorIsDerived || !fieldFromTruth(survey))
        return std::nullopt;
    const Estimate tesla = fieldRatio(survey.bendings, Field::alongZ(1));
    const double nominal = survey.detector->nominalField;
    return std::fabs(tesla.value - nominal) < std::max(0.03 * nominal, 2 * tesla.error) ? nominal : roundedField(tesla);
}

} // namespace tracklens
