#include "engine/io/event/TruthChecks.h"

#include "engine/io/event/Geometry.h"

namespace tracklens {
namespace {

/// Counts how many particles pass a test that most real ones pass and few mismatched ones do.
struct Vote {
    std::size_t asked = 0;
    std::size_t passed = 0;

    void add(bool passes) {
        ++asked;
        passed += passes;
    }
    bool decided() const { return asked >= 20; }
    bool below(double share) const {
        return decided() && static_cast<double>(passed) < share * static_cast<double>(asked);
    }
};

constexpr double widestTurn = 0.5; // rad
constexpr double softestPt = 0.15; // GeV; softer particles curl and scatter

bool lineUp(const Vector3& a, const Vector3& b, const Vector3& c) {
    const double dr = radiusOf(c) - radiusOf(a);
    const double dz = c.z - a.z;
    const double area = (radiusOf(b) - radiusOf(a)) * dz - (b.z - a.z) * dr;
    // The middle hit is within 3 % of the r–z chord's length from it.
    return std::fabs(area) <= 0.03 * (dr * dr + dz * dz) && azimuthBetween(a, b) < widestTurn &&
           azimuthBetween(b, c) < widestTurn;
}

} // namespace

std::vector<std::vector<Index>> hitsOfParticles(const Truth& truth, const std::vector<Hit>& hits) {
    std::vector<std::vector<Index>> lists(truth.particles.size());
    for (Index hit = 0; hit < truth.particleOfHit.size(); ++hit) {
        if (truth.particleOfHit[hit] != noIndex && hits[hit].layer != noLayer)
            lists[truth.particleOfHit[hit]].push_back(hit);
    }
    const auto outward = [&](Index hit) { return std::pair(radiusOf(hits[hit].position), hit); };
    for (std::vector<Index>& list : lists) {
        std::ranges::sort(list, {}, [&](Index hit) { return std::pair(hits[hit].layer, outward(hit)); });
        list.erase(std::ranges::unique(list, {}, [&](Index hit) { return hits[hit].layer; }).begin(), list.end());
        std::ranges::sort(list, {}, outward);
    }
    return lists;
}

void checkTruth(const Truth& truth, const HitTable& hits, const HitOwners& owners, const std::string& particlesOrigin,
                std::vector<std::string>& notes) {
    Vote aligned;
    Vote pointing;
    Vote listed;
    const std::vector<std::vector<Index>> lists = hitsOfParticles(truth, hits.hits);
    std::vector<Index> hitCounts(lists.size());
    for (const Index particle : truth.particleOfHit) {
        if (particle != noIndex)
            ++hitCounts[particle];
    }
    for (std::size_t i = 0; i < lists.size(); ++i) {
        const Particle& particle = truth.particles[i];
        const auto position = [&](std::size_t nth) { return hits.hits[lists[i][nth]].position; };
        if (lists[i].empty())
            continue;
        listed.add(particle.hasKinematics);
        if (particle.hasKinematics && radiusOf(particle.momentum) < softestPt)
            continue;
        if (hitCounts[i] >= 3 && hits.layerIds.size() >= 3)
            aligned.add(lists[i].size() >= 3 && lineUp(position(0), position(1), position(2)));
        if (particle.hasKinematics && radiusOf(particle.origin) < 0.5 * radiusOf(position(0)))
            pointing.add(azimuthBetween(particle.momentum, position(0)) < widestTurn);
    }
    // Nine real particles in ten pass each test. By chance, 3 % line up and 17 % point at their hit.
    if (aligned.below(0.2))
        failIn(owners.origin, "this seems to be the truth of another event: the hits of only ", aligned.passed, " of ",
               aligned.asked, " particles line up in ", hits.origin);
    if (owners.strayRows > 0 && !aligned.decided())
        failAt(owners.origin, owners.firstStrayLine, "this seems to be the truth of another event: ", hits.origin,
               " has no such hit_id");
    if (owners.strayRows > 0)
        notes.push_back(concat(owners.origin, ": ", owners.strayRows, " rows are about hits that the event lacks"));
    if (!owners.particleIds.empty() && listed.asked == 0)
        notes.push_back(owners.origin + " gives no hit to any particle, so every track counts as a fake");
    if (pointing.below(0.4))
        failIn(particlesOrigin, "these seem to be the particles of another event: only ", pointing.passed, " of ",
               pointing.asked, " point at their first hit");
    const bool anyListed = !truth.particles.empty() && truth.particles[0].hasKinematics;
    if (anyListed && listed.decided() && listed.passed == 0)
        failIn(particlesOrigin, "these seem to be the particles of another event: none of the ", listed.asked,
               " ids in ", owners.origin, " is here");
}

} // namespace tracklens
