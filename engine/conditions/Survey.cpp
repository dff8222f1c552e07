#include "engine/conditions/Survey.h"

#include "engine/conditions/HitSurvey.h"
#include "engine/conditions/LayerResiduals.h"
#include "engine/conditions/MissedLayer.h"
#include "engine/conditions/SelectorCheck.h"
#include "engine/conditions/TruthSurvey.h"
#include "engine/model/Error.h"

#include <algorithm>
#include <ranges>

namespace tracklens {

namespace {

// A sample's first events are those up to either number. They give the beam to a few µm.
constexpr std::size_t surveyedHits = 24'000;
constexpr std::size_t surveyedEvents = 200;

constexpr std::size_t mostResidualTracks = 1500;

/// From the particles' own origins, or else from `start`.
std::optional<Finding> checkLayersOn(const std::vector<TrueTrack>& trueTracks, const std::optional<Vector3>& start) {
    std::vector<ResidualTrack> tracks;
    for (const TrueTrack& track : trueTracks | std::views::take(mostResidualTracks))
        tracks.push_back({track.event, track.hits, start.value_or(track.particle->origin)});
    return checkLayers(tracks);
}

std::vector<ResidualTrack> fromBeam(const std::vector<SurveyTrack>& found, const std::optional<BeamFit>& beam) {
    std::vector<ResidualTrack> tracks;
    for (const SurveyTrack& track : found | std::views::take(beam ? mostResidualTracks : 0))
        tracks.push_back({track.event, track.hits, beam->position});
    return tracks;
}

std::optional<Finding> checkLayersOn(const BeamSearch& search, EventSpan events, const std::stop_token& stop) {
    if (!search.beam)
        return std::nullopt;
    const auto retrack = [&](Index layer, const Vector3& shift, const auto& use) {
        std::vector<std::shared_ptr<const Event>> shifted;
        for (const auto& event : events) {
            const auto own = std::make_shared<Event>(*event);
            own->unmasked = nullptr; // so that its masks stay
            shifted.push_back(withMasks(
                own, {{.kind = MaskKind::Shift, .owner = own->detector->layers[layer].name, .shift = shift}}));
        }
        const BeamSearch again = searchBeam(shifted, stop);
        use(fromBeam(again.tracks, again.beam));
    };
    const std::vector<SurveyTrack> completed = tracksAcrossMissedLayer(search, events, stop);
    return checkLayers(fromBeam(completed.empty() ? search.tracks : completed, search.beam), retrack);
}

/// Truth that cannot be read is no reason to do without the hits.
std::shared_ptr<const Event> readIfPossible(const EventReader& reader, const EventSource& source) {
    for (const bool withTruth : {true, false}) {
        try {
            return reader.read(source, withTruth);
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): reported when the event's own turn comes
        }
    }
    return nullptr;
}

} // namespace

Survey surveyEvents(EventSpan events, const std::stop_token& stop) {
    Survey survey;
    survey.detector = events[0]->detector;
    survey.provenance = events[0]->provenance;
    survey.events = events.size();
    survey.likeness = describeSample(events);
    survey.hitsPerEvent = meanHitsOnLayers(events);
    const auto keep = [&](std::optional<Finding> finding) {
        if (finding)
            survey.findings.push_back(std::move(*finding));
        return finding.has_value();
    };

    const BeamSearch search = searchBeam(events, stop);
    survey.beam = search.beam;
    survey.straight = checkBending(search);
    survey.clusters = clusterLengthsOf(search, 0);
    survey.inclinedClusters = clusterLengthsOf(search, 1);
    keep(checkDerivation(*std::ranges::max(events, {}, [](const auto& event) { return event->hits.size(); })));
    keep(checkErrors(search, events));

    const Vector3 beam = search.beam ? search.beam->position : Vector3{};
    std::vector<TrueTrack> trueTracks;
    if (!keep(checkOwners(search)))
        trueTracks = trueTracksOf(events, beam);
    survey.bendings = bendingsOf(trueTracks);
    const std::optional<Finding> origins = checkOrigins(trueTracks, search.beam);
    if (4 * trueTracks.size() <= search.tracks.size()) {
        keep(origins);
        keep(checkLayersOn(search, events, stop));
    } else if (origins && origins->kind == FindingKind::VertexUnit) {
        keep(origins);
        keep(checkLayersOn(trueTracks, beam));
    } else if ((origins && !checkLayersOn(trueTracks, beam)) || !keep(checkLayersOn(trueTracks, std::nullopt))) {
        keep(origins); // it is no displaced layer that misdirects the hits
    }
    return survey;
}

bool areNeighbours(const EventSource& a, const EventSource& b) {
    const auto stated = [](const EventSource& s) {
        return s.ownConditions ? std::string_view(*s.ownConditions.text) : std::string_view();
    };
    return stated(a) == stated(b) && folderOf(a) == folderOf(b);
}

Survey surveySample(const EventReader& reader, std::span<const EventSource> sources, const EventSource& source,
                    const std::shared_ptr<const Event>& event, const std::stop_token& stop) {
    std::vector<std::shared_ptr<const Event>> events;
    std::size_t hits = 0;
    std::size_t tried = 0;
    for (const EventSource& other : sources) {
        if (hits >= surveyedHits || tried >= surveyedEvents)
            break;
        if (stop.stop_requested())
            throw Cancelled();
        if (!areNeighbours(other, source))
            continue;
        ++tried;
        const bool isAtHand = other.hits == source.hits && other.key == source.key && event->hasTruth();
        const std::shared_ptr<const Event> read = isAtHand ? event : readIfPossible(reader, other);
        if (read && read->detector->name == event->detector->name) {
            events.push_back(read);
            hits += read->hits.size();
        }
    }
    if (events.empty())
        events.push_back(event);
    return surveyEvents(events, stop);
}

} // namespace tracklens
