#pragma once

#include "engine/analysis/explain/Explainer.h"

namespace tracklens {

struct Fate {
    Index particle = noIndex;
    Explanation explanation;
    /// The name of the layer pair, or of the layer, whose cut lost it; empty for a loss after the search. A pair that
    /// the detector lacks is named too.
    std::string place = {};
};

/// Explains each selected particle that has no track, in the order of the particles.
std::vector<Fate> explainLosses(const Explainer& explainer, const PreparedTruth& truth, const Matching& matching);

/// How many particles each stage and cause loses. Those of several events add up.
class CutFlow {
public:
    struct Row {
        LossStage stage = LossStage::Found;
        std::string cause;
        std::size_t count = 0;
    };

    void add(LossStage stage, const std::string& cause, std::size_t count = 1);
    void add(std::span<const Fate> losses);
    CutFlow& operator+=(const CutFlow& other);

    /// The largest loss first.
    const std::vector<Row>& rows() const { return m_rows; }
    std::size_t lostAt(LossStage stage) const;
    std::size_t lostTo(LossStage stage, const std::string& cause) const;

private:
    std::vector<Row> m_rows;
};

} // namespace tracklens
