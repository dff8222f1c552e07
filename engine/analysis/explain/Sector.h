#pragma once

#include "engine/analysis/explain/Explainer.h"
#include "engine/reco/Pipeline.h"

namespace tracklens {

/// The hits of an event within a range of azimuth, as an event of their own. Tracks well inside it come out much as in
/// the whole event, in a small part of the time.
class Sector {
public:
    /// In radians about the beam spot.
    struct Range {
        double centre = 0;
        double halfWidth = 0;
    };

    /// The range that holds these hits, and most of the tracks that share one.
    static Range rangeAround(const Explainer& whole, std::span<const Index> hits);

    /// `whole` and `pipeline` must outlive it.
    Sector(const Explainer& whole, Range range, Pipeline& pipeline);

    const std::shared_ptr<const Event>& event() const { return m_event; }

    /// Those of the whole event's hits that it holds, as indices into its own.
    std::vector<Index> ownHits(std::span<const Index> hits) const;

    /// A sector has too few tracks for vertices, so it takes those of the whole event. Throws as Pipeline::run.
    std::shared_ptr<const Result> run(const Settings& settings, const RunOptions& options) const;

private:
    const Explainer& m_whole;
    Pipeline& m_pipeline;
    std::vector<Index> m_hits; ///< of the whole event, in ascending order
    std::shared_ptr<const Event> m_event;
};

} // namespace tracklens
