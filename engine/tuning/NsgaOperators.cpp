#include "engine/tuning/NsgaOperators.h"

#include <algorithm>
#include <set>

namespace tracklens {
namespace {

/// Distribution indices: the lower, the further a child lies from its parents.
constexpr double crossoverIndex = 3;
constexpr double mutationIndex = 10;
constexpr double crossoverChance = 0.9;
/// A child that repeats a known trial is drawn again, unless the ranges seem to hold no other.
constexpr int attempts = 20;

} // namespace

NsgaOperators::NsgaOperators(std::span<const VariedCut> cuts, std::uint32_t seed, std::uint32_t generation)
    : m_cuts(cuts), m_random(std::uint64_t{seed} << 32 | generation) {}

/// The standard's distributions differ between libraries; its engines do not.
double NsgaOperators::uniform() {
    return static_cast<double>(m_random() >> 11) * 0x1p-53;
}

std::vector<CutValues> NsgaOperators::founders(const Parameters& start, std::size_t count) {
    std::vector<CutValues> trials(count);
    for (const VariedCut& cut : m_cuts) {
        const double first = std::clamp(cut.valueIn(start), cut.range.min, cut.range.max);
        trials[0].push_back(first);
        for (std::size_t k = 1; k < count; ++k)
            trials[k].push_back(k % 2 == 0 ? mutated(cut, first) : cut.valueAt(uniform()));
    }
    return trials;
}

const CutValues& NsgaOperators::tournament(std::span<const CutValues> parents) {
    const std::size_t first = m_random() % parents.size();
    const std::size_t second = m_random() % parents.size();
    return parents[std::min(first, second)];
}

double NsgaOperators::crossed(const VariedCut& cut, double own, double other) {
    if (own == other || uniform() < 0.5)
        return own;
    const double u = uniform();
    const double spread = std::pow(u < 0.5 ? 2 * u : 1 / (2 * (1 - u)), 1 / (crossoverIndex + 1));
    const double a = cut.positionOf(own);
    const double b = cut.positionOf(other);
    return cut.valueAt((a + b) / 2 + (uniform() < 0.5 ? spread : -spread) * (a - b) / 2);
}

double NsgaOperators::mutated(const VariedCut& cut, double value) {
    const double u = uniform();
    const double direction = u < 0.5 ? -1 : 1;
    const double step = 1 - std::pow(2 * std::min(u, 1 - u), 1 / (mutationIndex + 1));
    const double moved = cut.valueAt(cut.positionOf(value) + direction * step);
    // Switches and small counts would be rounded back.
    return cut.isDiscrete() && moved == value ? std::clamp(value + direction, cut.range.min, cut.range.max) : moved;
}

std::vector<CutValues> NsgaOperators::children(std::span<const CutValues> parents, std::size_t count) {
    std::set<CutValues> known(parents.begin(), parents.end());
    std::vector<CutValues> trials(count);
    for (CutValues& child : trials) {
        for (int attempt = 0; attempt < attempts; ++attempt) {
            child = tournament(parents);
            const CutValues& mate = tournament(parents);
            const bool crosses = uniform() < crossoverChance;
            for (std::size_t k = 0; k < m_cuts.size(); ++k) {
                if (crosses)
                    child[k] = crossed(m_cuts[k], child[k], mate[k]);
                if (uniform() * m_cuts.size() < 1)
                    child[k] = mutated(m_cuts[k], child[k]);
            }
            if (known.insert(child).second)
                break;
        }
    }
    return trials;
}

} // namespace tracklens
