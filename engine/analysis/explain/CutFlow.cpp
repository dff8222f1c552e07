#include "engine/analysis/explain/CutFlow.h"

#include <algorithm>
#include <tuple>

namespace tracklens {
namespace {

std::string placeOfLoss(const Explainer& explainer, const Attempt& attempt) {
    const Event& event = *explainer.event();
    const auto pairOf = [&](std::span<const Index> hits) {
        const Index pair = explainer.anyPairOf(hits[0], hits[1]);
        return pair == noIndex ? layerNames(event, hits.first(2)) : pairName(*event.detector, pair);
    };
    if (attempt.stage == LossStage::LayerPair) {
        const std::span<const Index> gap = explainer.firstGapIn(attempt.path);
        return gap.empty() ? "" : pairOf(gap);
    }
    if (attempt.stage == LossStage::StartingPair)
        return pairOf(attempt.path);
    if (attempt.failed.empty() || attempt.stage < LossStage::Cell || attempt.stage > LossStage::Fishbone)
        return {};
    const PlacedCut& cut = attempt.failed.front();
    const std::span<const Index> hits = cut.hits;
    if (cut.stage == LossStage::Cell || cut.nearerHit != noIndex)
        return pairOf(hits.last(2));
    // The layer by which the cut can be set.
    const bool isMissDistance = cut.check.key.starts_with("dcaCut") || cut.check.key == "caDCACuts";
    return layerNames(event, hits.size() != 3 ? hits.last(1) : hits.subspan(isMissDistance ? 0 : 1, 1));
}

} // namespace

std::vector<Fate> explainLosses(const Explainer& explainer, const PreparedTruth& truth, const Matching& matching) {
    std::vector<Fate> losses;
    for (const Index particle : truth.selected()) {
        if (matching.trackOfParticle[particle] != noIndex)
            continue;
        Fate& fate = losses.emplace_back(particle, explainer.explain(truth.hitsOf(particle)));
        fate.place = placeOfLoss(explainer, fate.explanation.attempt);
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
