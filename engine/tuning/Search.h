#pragma once

#include "engine/tuning/TrialRunner.h"

namespace tracklens {

/// The counts of a measurement that a search keeps, in the order of its file.
inline constexpr std::array scoreCounts{&Score::events,       &Score::particles,       &Score::particlesFound,
                                        &Score::tracks,       &Score::fakes,           &Score::duplicates,
                                        &Score::collisions,   &Score::collisionsFound, &Score::vertices,
                                        &Score::fakeVertices, &Score::leadingRight};

inline constexpr std::size_t minPopulation = 4;
inline constexpr std::size_t maxPopulation = 256;
inline constexpr std::size_t maxTunedCuts = 150;

/// What a search is asked to do. It cannot change once the search has begun.
struct SearchPlan {
    Parameters start;
    std::vector<VariedCut> cuts;
    std::vector<Objective> objectives = {Objective::Efficiency, Objective::Fakes};
    /// Any trial within these two bounds is preferred to any outside them.
    double minEfficiency = 0;
    double maxFakes = 1;
    TruthSelection selection = {};
    double holdOut = 0.25; ///< the share of the events that judge the front, but do not steer the search
    std::size_t population = 48;
    std::uint32_t seed = 1;

    bool operator==(const SearchPlan&) const = default;
};

/// Throws Error, naming what is out of range.
void validate(const SearchPlan& plan);

struct Trial {
    std::uint64_t number = 0; ///< from 1; 0 for the starting cuts
    CutValues values;
    Measurement tuned;
    Measurement heldOut; ///< of no events unless it has been on the front
};

/// All there is to a search between two generations.
struct Search {
    SearchPlan plan;
    std::vector<std::string> eventNames = {};
    std::uint32_t generations = 0; ///< that are complete
    Trial start = {};
    std::vector<Trial> population = {}; ///< best first
    std::vector<Trial> front = {};      ///< the trials that no other beats, by the first objective, worst first

    std::uint64_t trialCount() const { return std::uint64_t{generations} * plan.population; }
    Parameters parametersOf(const Trial& trial) const { return withValues(plan.start, plan.cuts, trial.values); }
    /// How far a measurement misses the plan's bounds; 0 if it keeps them.
    double violationOf(const Measurement& measurement) const;
};

/// How many of `eventCount` events are held out: at least one if the plan asks for any, and never all.
std::size_t heldOutCount(const SearchPlan& plan, std::size_t eventCount);

/// Spreads `heldOut` of `eventCount` events evenly, ending with the last: a sample may be one kind after another.
inline bool isHeldOut(std::size_t event, std::size_t heldOut, std::size_t eventCount) {
    return (event + 1) * heldOut / eventCount > event * heldOut / eventCount;
}

/// A row for each trial of the front, with its figures and its values.
std::string formatFrontCsv(const Search& search);

} // namespace tracklens
