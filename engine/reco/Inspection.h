#pragma once

// The engine's own cuts and fits, applied on the host to hits of the caller's choice.

#include "engine/config/Parameters.h"
#include "engine/model/Event.h"
#include "engine/model/Result.h"

#include <span>

namespace tracklens {

/// One cut applied to one candidate.
struct CutCheck {
    std::string_view key;    ///< the parameter that holds the limit
    Index element = noIndex; ///< its element, for a per-layer or per-pair parameter
    std::string_view what;   ///< the measured quantity in words
    double value = 0;        ///< in the parameter's unit, so that it compares with the parameter itself
    double limit = 0;
    bool isUpperLimit = true;
    bool passed = false;
};

/// Build one for an event and its settings, then ask it many times, from any thread. Hits are indices into the event.
class Inspector {
public:
    Inspector(std::shared_ptr<const Event> event, const Settings& settings);
    Inspector(Inspector&&) noexcept;
    ~Inspector();

    /// The pair that joins the layers of two hits and is built under these settings, or noIndex. Among
    /// several, the first of those whose cuts the two hits fail least often.
    Index pairOf(Index inner, Index outer) const;
    bool startsTracks(Index pair) const;

    /// Every cut that applies. The cell, link or highPurity track exists if all have passed.
    std::vector<CutCheck> checkCell(Index inner, Index outer, Index pair) const;
    std::vector<CutCheck> checkLink(Index first, Index middle, Index last) const;
    /// Of four hits that follow each other on a path.
    std::vector<CutCheck> checkStep(std::span<const Index, 4> hits) const;
    std::vector<CutCheck> checkTrack(const Track& track) const;
    /// Also the cut that needs the vertices of the track's result.
    std::vector<CutCheck> checkTrack(const Track& track, const Result& result) const;

    /// Of two cells that end on `outer`. It passes unless the fishbone takes them for twins.
    CutCheck checkTwins(Index inner, Index twin, Index outer) const;
    /// It passes if the cleaning takes the two for one track, provided that they share a cell or a hit.
    CutCheck checkDuplicates(const TrackFit& a, const TrackFit& b) const;

    /// Of the last three hits of two paths. It passes if the longer may remove the other before the fit; there is none
    /// without earlyDuplicatesByCurvature.
    std::vector<CutCheck> checkEarlyDuplicate(std::span<const Index, 3> hits, std::span<const Index, 3> ofLonger) const;

    /// Fits three or more hits, ordered inside out, exactly as the pipeline would with that method.
    TrackFit fit(std::span<const Index> hits, bool useRiemannFit) const;

    /// Of any three hits, ordered inside out.
    Seed seed(Index bottom, Index middle, Index top) const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace tracklens
