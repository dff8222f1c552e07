#include "engine/conditions/TruthSurvey.h"

#include "engine/analysis/Arc.h"
#include "engine/conditions/Statistics.h"
#include "engine/io/event/Geometry.h"
#include "engine/io/event/TruthChecks.h"
#include "engine/io/text/Strings.h"
#include "engine/model/Mask.h"

namespace tracklens {

namespace {

/// Either test may fail by the very fault that is looked for, so one is enough.
bool comesFromBeam(const TrueTrack& track, const Vector3& beam) {
    const Event& event = *track.event;
    const Arc arc(event, track.hits);
    const Vector3& origin = track.particle->origin;
    const bool runsOutward =
        azimuthBetween(event.hits[track.hits.front()].position, event.hits[track.hits.back()].position) < 1;
    return runsOutward && std::isfinite(arc.curvature() + arc.cotTheta()) && arc.length() > 0 &&
           (std::hypot(origin.x - beam.x, origin.y - beam.y) < 0.1 || std::fabs(arc.placeOf(beam).left) < 0.03);
}

/// Whether more than 3/4 of the hits are of one particle, if the truth of each is taken from `shift` hits further on.
/// Nothing if one of them has no particle, since truth may be given for only some.
std::optional<bool> isOfOneParticle(const SurveyTrack& track, int shift) {
    const std::vector<Index>& owners = track.event->truth.particleOfHit;
    std::vector<Index> particles;
    for (const Index hit : track.hits) {
        const Index other = hit + shift;
        if (other >= owners.size() || owners[other] == noIndex)
            return std::nullopt;
        particles.push_back(owners[other]);
    }
    std::ranges::sort(particles);
    return 4 * std::ranges::count(particles, particles[particles.size() / 2]) > 3 * std::ssize(particles);
}

} // namespace

std::vector<TrueTrack> trueTracksOf(EventSpan events, const Vector3& beam) {
    constexpr std::size_t mostHits = 8; // the field is least uniform far out
    constexpr std::size_t few = 40;
    std::vector<TrueTrack> tracks;
    for (const auto& event : events) {
        std::vector<std::vector<Index>> lists = hitsOfParticles(event->truth, {event->hits.begin(), event->hits.end()});
        for (std::size_t i = 0; i < lists.size(); ++i) {
            const Particle& particle = event->truth.particles[i];
            if (lists[i].size() < 3 || !particle.hasKinematics || particle.charge == 0)
                continue;
            lists[i].resize(std::min(lists[i].size(), mostHits));
            if (TrueTrack track{event.get(), &particle, std::move(lists[i])}; comesFromBeam(track, beam))
                tracks.push_back(std::move(track));
        }
    }
    std::ranges::stable_sort(tracks, std::greater(), [](const TrueTrack& t) { return radiusOf(t.particle->momentum); });
    tracks.resize(std::max(std::min(tracks.size(), few), tracks.size() / 2));
    return tracks;
}

std::vector<Bending> bendingsOf(const std::vector<TrueTrack>& tracks) {
    std::vector<Bending> bendings;
    for (const auto& [event, particle, hits] : tracks) {
        const Arc arc(*event, hits);
        const Hit& middle = event->hits[hits[hits.size() / 2]];
        const double teslaCm = radiusOf(particle->momentum) / (gevPerTeslaCm * particle->charge);
        // The sagitta is k·L²/8, and is known to about 1.25 times a hit's error.
        const double curvatureError = 10 * surveyErrors(middle, *event->detector).first / (arc.length() * arc.length());
        bendings.push_back({arc.curvature() * teslaCm, middle.position, curvatureError * std::fabs(teslaCm)});
    }
    return bendings;
}

std::optional<Finding> checkOrigins(const std::vector<TrueTrack>& tracks, const std::optional<BeamFit>& beam) {
    if (tracks.size() < 3)
        return std::nullopt;
    const Vector3 centre = beam ? beam->position : Vector3{};
    const auto missAt = [&](double scale) {
        return medianOf(tracks, [&](const TrueTrack& track) {
            const Vector3& v = track.particle->origin;
            const Arc arc(*track.event, track.hits);
            const Vector3 origin{static_cast<float>(scale * v.x), static_cast<float>(scale * v.y),
                                 static_cast<float>(scale * v.z)};
            // The beam is the sharper test, but a wide one has collisions away from its centre.
            const double across = std::min<double>(std::hypot(origin.x - centre.x, origin.y - centre.y),
                                                   2 * std::fabs(arc.placeOf(origin).left));
            return std::hypot(arc.placeOf({centre.x, centre.y, origin.z}).above, beam ? across : 0);
        });
    };
    const double miss = missAt(1);
    const auto missText = [&](double cm) { return roughText(10 * cm, 2) + " mm"; };
    const std::string certainty = concat("the median of ", tracks.size(), " particles");
    const double unitInUse = tracks[0].event->provenance.cmPerVertexUnit;
    for (const std::string_view unit : lengthUnits) {
        const double scaled = miss > 0.03 ? missAt(*unitSize(unit, Dimension::Length) / unitInUse) : miss;
        if (scaled < miss / 4 && missAt(0) > 2 * scaled)
            return Finding{FindingKind::VertexUnit,
                           concat("The particles' vertices (vx, vy, vz) seem to be in ", unit,
                                  ": as they are read, they lie ", missText(miss),
                                  " from where the hits point, and in ", unit, " only ", missText(scaled),
                                  ". The figures of vertices and impact parameters are wrong."),
                           certainty,
                           {.columns = {concat("vx_", unit, "=vx,vy_", unit, "=vy,vz_", unit, "=vz")}}};
    }
    const double resolution = medianOf(tracks, [](const TrueTrack& track) {
        return surveyErrors(track.event->hits[track.hits[0]], *track.event->detector).second;
    });
    if (miss < std::max(0.09, 10 * resolution))
        return std::nullopt;
    return Finding{FindingKind::Truth,
                   concat("The truth does not line up with the hits: the particles start (vx, vy, vz) ", missText(miss),
                          " from where their hits point. Give both in the same frame."),
                   certainty};
}

std::optional<Finding> checkOwners(const BeamSearch& search) {
    // Without a beam spot, the tracks may be mere chance.
    if (!search.beam)
        return std::nullopt;
    const auto countAt = [&](int shift) {
        std::pair<std::size_t, std::size_t> counts;
        for (const SurveyTrack& track : search.tracks) {
            const std::optional<bool> matches = isOfOneParticle(track, shift);
            counts.first += matches.value_or(false);
            counts.second += matches.has_value();
        }
        return counts;
    };
    const auto [matched, asked] = countAt(0);
    if (asked < leastBeamTracks || 8 * matched >= asked)
        return std::nullopt;
    std::string advice = "Check that hit_id is counted alike in both, and that they are of one event.";
    for (const int shift : {-1, 1}) {
        if (countAt(shift).first > 3 * (matched + 1))
            advice = concat("They would if every hit_id of the truth were one ", shift < 0 ? "higher" : "lower",
                            ": one file counts from 0, and the other from 1.");
    }
    return Finding{FindingKind::Truth,
                   "The truth does not line up with the hits: the hits of a track do not belong to one particle, so "
                   "efficiency and fake rate are wrong. " +
                       advice,
                   concat(matched, " of ", asked, " tracks match a particle")};
}

} // namespace tracklens
