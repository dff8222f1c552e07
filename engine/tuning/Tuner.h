#pragma once

#include "engine/tuning/Search.h"

#include <optional>

namespace tracklens {

/// Runs a search by NSGA-II (Deb, Pratap, Agarwal and Meyarivan, 2002), with its rule for constraints.
/// Unless time is an objective, the search depends on the plan and the events alone.
class Tuner {
public:
    /// Begins `search`, or goes on with it; its plan overrides the testbed's cuts and selection. Measures the starting
    /// cuts. Throws Cancelled, or Error if the search was begun under other conditions.
    Tuner(Testbed testbed, Search search, const std::stop_token& stop = {});

    /// Runs one generation. If that throws Error or Cancelled, the search stays as it was.
    void advance(const std::stop_token& stop = {});

    const Search& search() const { return m_search; }
    const BackendInfo& backend() const { return m_tunedOn->backend(); }
    /// Over the generations that this object ran, held-out measurements included.
    double trialsPerSecond() const { return m_seconds > 0 ? m_trialsRun / m_seconds : 0; }

private:
    void measureStart(const std::stop_token& stop);
    void measureHeldOut(std::span<Trial> trials, const std::stop_token& stop);
    /// The best `count` of `known` and `fresh`, best first; with `frontOnly`, only those that no other beats.
    std::vector<Trial> survivors(std::vector<Trial> known, const std::vector<Trial>& fresh, std::size_t count,
                                 bool frontOnly) const;

    Search m_search;
    std::optional<TrialRunner> m_tunedOn;
    std::optional<TrialRunner> m_heldOut;
    std::uint64_t m_trialsRun = 0;
    double m_seconds = 0;
};

} // namespace tracklens
