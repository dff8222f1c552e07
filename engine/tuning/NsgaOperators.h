#pragma once

#include "engine/tuning/TrialRunner.h"

#include <random>

namespace tracklens {

/// Proposes the trials of one generation, as a function of the seed, the generation's number and the parents alone.
class NsgaOperators {
public:
    NsgaOperators(std::span<const VariedCut> cuts, std::uint32_t seed, std::uint32_t generation);

    /// The starting cuts, some trials near them, and the others anywhere in the ranges.
    std::vector<CutValues> founders(const Parameters& start, std::size_t count);

    /// NSGA-II's binary tournament, simulated binary crossover and polynomial mutation. `parents` are sorted best
    /// first.
    std::vector<CutValues> children(std::span<const CutValues> parents, std::size_t count);

private:
    double uniform();
    const CutValues& tournament(std::span<const CutValues> parents);
    double crossed(const VariedCut& cut, double own, double other);
    double mutated(const VariedCut& cut, double value);

    std::span<const VariedCut> m_cuts;
    std::mt19937_64 m_random;
};

} // namespace tracklens
