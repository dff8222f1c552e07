#include "engine/analysis/explain/CutFlow.h"

#include <algorithm>
#include <tuple>

namespace tracklens {

std::vector<Fate> explainLosses(const Explainer& explainer, const PreparedTruth& truth, const Matching& matching) {
    std::vector<Fate> losses;
    for (const Index particle : truth.selected()) {
        if (matching.trackOfParticle[particle] == noIndex)
            losses.push_back({particle, explainer.explain(truth.hitsOf(particle))});
    }
    return losses;
}

void CutFlow::add(LossStage stage, const std::string& cause, std::size_t count) {
    const auto row = std::ranges::find_if(m_rows, [&](const Row& r) { return r.stage == stage && r.cause == cause; });
    if (row == m_rows.end())
        m_rows.push_back({stage, cause, count});
    else
        row->count += count;
    std::ranges::sort(m_rows, [](const Row& a, const Row& b) {
        return std::tie(b.count, a.stage, a.cause) < std::tie(a.count, b.stage, b.cause);
    });
}

void CutFlow::add(std::span<const Fate> losses) {
    for (const Fate& fate : losses)
        add(fate.explanation.stage(), fate.explanation.cause);
}

CutFlow& CutFlow::operator+=(const CutFlow& other) {
    for (const Row& row : other.m_rows)
        add(row.stage, row.cause, row.count);
    return *this;
}

std::size_t CutFlow::lostAt(LossStage stage) const {
    std::size_t count = 0;
    for (const Row& row : m_rows)
        count += row.stage == stage ? row.count : 0;
    return count;
}

std::size_t CutFlow::lostTo(LossStage stage, const std::string& cause) const {
    const auto row = std::ranges::find_if(m_rows, [&](const Row& r) { return r.stage == stage && r.cause == cause; });
    return row == m_rows.end() ? 0 : row->count;
}

} // namespace tracklens
