#pragma once

#include "engine/tuning/Search.h"

namespace tracklens {

/// What one of a trial's changes adds to the others: the trial's figures less those without that change.
struct Contribution {
    std::size_t cut = 0; ///< into SearchPlan::cuts
    double efficiency = 0;
    double fakes = 0; ///< with duplicates
};

/// A second look at a trial, on all events.
struct Review {
    CutValues values; ///< with the changes that alter no count taken back, unless time is an objective
    std::vector<Contribution> contributions; ///< of the others, the largest first
    /// The efficiency from a third of the selection's least pT up to that, which the search does not see.
    Share softAtStart;
    Share soft;

    /// A sentence if that has fallen by more than 0.01; else empty.
    std::string warning(const SearchPlan& plan) const;
};

/// The plan overrides the testbed's cuts and selection. Throws Error or Cancelled.
std::vector<Review> reviewTrials(Testbed testbed, const SearchPlan& plan, std::span<const Trial> trials,
                                 const std::stop_token& stop = {});

/// Such as "z0Cut 12 → 9.5: efficiency −0.1 %, fakes −2.3 %", a line for each contribution.
std::vector<std::string> contributionLines(const SearchPlan& plan, const Review& review);

/// Takes out the cuts that a switch keeps from having any effect, unless that is varied too. Returns a line on each.
std::vector<std::string> dropSwitchedOffCuts(SearchPlan& plan);

} // namespace tracklens
