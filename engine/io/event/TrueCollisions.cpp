#include "engine/io/event/TrueCollisions.h"

#include "engine/io/text/Strings.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>

namespace tracklens {

namespace {

using Labels = std::vector<std::optional<std::int64_t>>;

/// Collisions are counted from 1, so larger numbers come from ids that are mere hashes.
bool idsArePacked(const std::vector<Particle>& particles) {
    constexpr std::uint64_t mostCollisions = 1024;
    const auto packed = std::ranges::count_if(particles, [](const Particle& p) { return p.id >> 52 > 0; });
    return 2 * packed > std::ssize(particles) &&
           std::ranges::all_of(particles, [](const Particle& p) { return p.id >> 52 <= mostCollisions; });
}

/// Always one of the values: the mean of two could lie far from every start.
double upperMedian(std::vector<double> values) {
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    return *middle;
}

/// The particles that start at one point.
struct Start {
    Vector3 point;
    std::vector<std::size_t> particles;
};

/// The largest first.
std::vector<Start> startsOf(const std::vector<Particle>& particles) {
    std::map<std::array<float, 3>, std::vector<std::size_t>> byPoint;
    for (std::size_t i = 0; i < particles.size(); ++i)
        byPoint[{particles[i].origin.x, particles[i].origin.y, particles[i].origin.z}].push_back(i);
    std::vector<Start> starts;
    starts.reserve(byPoint.size());
    for (auto& [point, members] : byPoint)
        starts.push_back({{point[0], point[1], point[2]}, std::move(members)});
    std::ranges::stable_sort(starts, std::greater(), [](const Start& start) { return start.particles.size(); });
    return starts;
}

/// A point on the beam is a collision. A decay, which has few particles and lies beside the beam or close to a larger
/// collision, belongs to the nearest one. What starts further out belongs to none that is known.
Labels labelsByOrigin(const std::vector<Particle>& particles) {
    constexpr std::size_t largestDecay = 5;
    constexpr double decayLength = 0.02; // cm
    constexpr double reach = 0.5;        // cm from the beam
    constexpr double leastWidth = 0.005; // cm

    // Decays and showers are left out as far as they can be before the beam is known.
    const std::vector<Start> starts = startsOf(particles);
    const std::size_t leastSize = starts[0].particles.size() > largestDecay ? starts[0].particles.size() / 4 : 0;
    const auto typical = [&](auto valueOf) {
        std::vector<double> values;
        for (const Start& start : starts) {
            if (start.particles.size() >= leastSize)
                values.insert(values.end(), start.particles.size(), valueOf(start.point));
        }
        return upperMedian(std::move(values));
    };
    const double x = typical([](const Vector3& p) { return p.x; });
    const double y = typical([](const Vector3& p) { return p.y; });
    const auto offBeam = [&](const Vector3& p) { return std::hypot(p.x - x, p.y - y); };
    const double width = std::max(leastWidth, 4 * typical(offBeam));

    Labels labels(particles.size());
    std::multimap<float, std::int64_t> collisions; // by z
    for (const bool onBeam : {true, false}) {
        for (const Start& start : starts) {
            const double off = offBeam(start.point);
            if ((off <= width) != onBeam || off > std::max(reach, width))
                continue;
            const float z = start.point.z;
            auto nearest = collisions.lower_bound(z);
            if (nearest != collisions.begin() &&
                (nearest == collisions.end() || z - std::prev(nearest)->first < nearest->first - z))
                --nearest;
            const bool isDecay =
                !collisions.empty() &&
                (!onBeam || (start.particles.size() <= largestDecay && std::fabs(nearest->first - z) < decayLength));
            if (!isDecay)
                nearest = collisions.emplace(z, std::ssize(collisions));
            for (const std::size_t particle : start.particles)
                labels[particle] = nearest->second;
        }
    }
    return labels;
}

/// Returns the number of collisions.
std::size_t numberByHardness(std::vector<Particle>& particles, const Labels& labels) {
    std::map<std::int64_t, double> sums;
    for (std::size_t i = 0; i < particles.size(); ++i) {
        const Vector3& p = particles[i].momentum;
        if (labels[i])
            sums[*labels[i]] += particles[i].charge != 0 ? double{p.x} * p.x + double{p.y} * p.y : 0;
    }
    std::vector<std::pair<std::int64_t, double>> ranked(sums.begin(), sums.end());
    std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.second; });
    std::map<std::int64_t, Index> numbers;
    for (const auto& [label, sum] : ranked)
        numbers.emplace(label, numbers.size() + 1);
    for (std::size_t i = 0; i < particles.size(); ++i)
        particles[i].collisionNumber = labels[i] ? numbers[*labels[i]] : 0;
    return numbers.size();
}

} // namespace

bool idsHoldCollisions(const std::vector<Particle>& particles) {
    return std::ranges::all_of(particles, [](const Particle& p) { return p.collision() == p.id >> 52; });
}

std::string numberCollisions(std::vector<Particle>& particles, const CollisionLabels& labels) {
    if (particles.empty())
        return "";
    constexpr std::string_view hardness = ", and the hard one is taken to be that of the largest Σ pT²";
    const std::vector<std::int64_t>& values = labels.values;
    const auto isNumber = [](std::int64_t value) { return value >= 0 && value < noIndex; };
    // 0 stands for an unknown collision, unless a particle from the beam has it: then they are counted from 0.
    const auto startsOnBeam = [&](const Particle& p) {
        return values[&p - particles.data()] == 0 && std::hypot(p.origin.x, p.origin.y) < 0.01;
    };
    if (labels.firstIsHard && std::ranges::all_of(values, isNumber) && std::ranges::none_of(particles, startsOnBeam)) {
        for (std::size_t i = 0; i < particles.size(); ++i)
            particles[i].collisionNumber = static_cast<Index>(values[i]);
        return "";
    }
    if (std::ranges::adjacent_find(values, std::not_equal_to()) != values.end()) {
        Labels known(values.begin(), values.end());
        std::ranges::replace_if(known, [](const auto& value) { return value < 0; }, std::nullopt);
        numberByHardness(particles, known);
        return concat("Collisions are told by the column ", excerpt(labels.title), hardness);
    }
    if (idsArePacked(particles) || numberByHardness(particles, labelsByOrigin(particles)) == 1)
        return "";
    return concat("The particles name no collision: collisions are told by where they start", hardness);
}

} // namespace tracklens
