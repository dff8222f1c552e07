#include "engine/analysis/explain/Explainer.h"

#include "engine/model/Error.h"
#include "engine/reco/CutRecorder.h"
#include "engine/reco/cells/TwinCut.h"
#include "engine/reco/quality/DuplicateCut.h"

#include <algorithm>

namespace tracklens {
namespace {

/// A HitPoint of which only x, y and z are set.
HitPoint positionOf(const Event& event, const Settings& settings, Index hit) {
    const Vector3& at = event.hits[hit].position;
    return {at.x - settings.beamSpot.x, at.y - settings.beamSpot.y, at.z - settings.beamSpot.z, 0, 0, 0};
}

double quotient(Ratio cos2) {
    return cos2.denominator > 0 ? std::min(double{cos2.numerator} / cos2.denominator, 1.0) : 1;
}

} // namespace

Explainer::Explainer(std::shared_ptr<const Event> event, const Settings& settings, std::shared_ptr<const Result> result,
                     const MatchRule& rule)
    : m_event(std::move(event)), m_settings(settings), m_result(std::move(result)), m_rule(rule),
      m_inspector(m_event, settings), m_cellsEndingOn(m_event->hits.size()),
      m_tracksByHit(*m_result, m_event->hits.size()) {
    if (!m_result->graph)
        throw Error("an explanation needs a finished reconstruction with its cells and links");
    for (const Cell& cell : m_result->graph->cells) {
        std::span<const Cell>& group = m_cellsEndingOn[cell.outer];
        group = {group.empty() ? &cell : group.data(), group.size() + 1};
    }
    const std::vector<double>& skips = m_settings.parameters.ntuplets.skipsLayers;
    if (std::ranges::count(skips, 1.0) == 0)
        return;
    std::ranges::copy_if(m_result->graph->links, std::back_inserter(m_directLinks), [&](const Link& link) {
        const Cell& next = m_result->graph->cells[link.outer];
        return skips[next.pair] == 0 && !wasKilledEarly(next);
    });
    std::ranges::stable_sort(m_directLinks, {}, &Link::inner);
}

Index Explainer::nearerContinuation(std::span<const Index, 4> hits) const {
    const Index pair = m_inspector.pairOf(hits[2], hits[3]);
    const std::span<const Cell> ending = cellsEndingOn(hits[2]);
    const auto cell = std::ranges::find(ending, hits[1], &Cell::inner);
    if (pair == noIndex || m_settings.parameters.ntuplets.skipsLayers[pair] == 0 || cell == ending.end())
        return noIndex;
    const std::vector<Cell>& cells = m_result->graph->cells;
    const auto id = static_cast<Index>(&*cell - cells.data());
    for (const Link& link : std::ranges::equal_range(m_directLinks, id, {}, &Link::inner)) {
        const std::array step{hits[0], hits[1], hits[2], cells[link.outer].outer};
        if (std::ranges::all_of(m_inspector.checkStep(step), &CutCheck::passed))
            return step.back();
    }
    return noIndex;
}

Index Explainer::anyPairOf(Index inner, Index outer) const {
    if (const Index built = m_inspector.pairOf(inner, outer); built != noIndex)
        return built;
    const std::vector<LayerPair>& pairs = m_event->detector->pairs;
    for (Index id = 0; id < pairs.size(); ++id) {
        if (pairs[id].built != PairUse::Never && pairs[id].inner == m_event->hits[inner].layer &&
            pairs[id].outer == m_event->hits[outer].layer)
            return id;
    }
    return noIndex;
}

std::span<const Index> Explainer::firstGapIn(std::span<const Index> path) const {
    const auto gap = std::ranges::adjacent_find(
        path, [&](Index inner, Index outer) { return m_inspector.pairOf(inner, outer) == noIndex; });
    return gap == path.end() ? std::span<const Index>() : std::span<const Index>(gap, 2);
}

std::vector<Index> Explainer::pathOf(Index track) const {
    const std::vector<Cell>& cells = m_result->graph->cells;
    const std::span<const Index> own = m_result->cellsOf(m_result->tracks[track]);
    std::vector<Index> path{cells[own.front()].inner};
    for (const Index cell : own)
        path.push_back(cells[cell].outer);
    return path;
}

void Explainer::addLastCuts(std::span<const Index> path, std::vector<PlacedCut>& cuts) const {
    const auto add = [&](const std::vector<CutCheck>& checks, LossStage stage, std::span<const Index> hits) {
        for (const CutCheck& check : checks)
            cuts.push_back({check, stage, {hits.begin(), hits.end()}});
    };
    if (path.size() >= 2) {
        const std::span<const Index> cell = path.last(2);
        add(m_inspector.checkCell(cell[0], cell[1], anyPairOf(cell[0], cell[1])), LossStage::Cell, cell);
    }
    if (path.size() >= 3) {
        const std::span<const Index> link = path.last(3);
        add(m_inspector.checkLink(link[0], link[1], link[2]), LossStage::Link, link);
    }
    if (path.size() >= 4) {
        const std::span<const Index, 4> step = path.last<4>();
        add(m_inspector.checkStep(step), LossStage::Link, step);
        if (const Index nearer = nearerContinuation(step); nearer != noIndex) {
            const Index pair = m_inspector.pairOf(step[2], step[3]);
            cuts.push_back({{"skipsLayers", pair, "nearer continuations", 1, 0},
                            LossStage::Link,
                            {step.begin(), step.end()},
                            nearer});
        }
    }
}

void Explainer::addTrackCuts(Index track, std::vector<PlacedCut>& cuts) const {
    const std::vector<Index> path = pathOf(track);
    for (const CutCheck& check : m_inspector.checkTrack(m_result->tracks[track], *m_result))
        cuts.push_back({check, LossStage::Quality, path});
}

std::vector<PlacedCut> Explainer::cutsAlong(std::span<const Index> path, Index track) const {
    std::vector<PlacedCut> cuts;
    for (std::size_t length = 2; length <= path.size(); ++length)
        addLastCuts(path.first(length), cuts);
    if (track != noIndex)
        addTrackCuts(track, cuts);
    std::ranges::stable_sort(cuts, {}, &PlacedCut::stage);
    return cuts;
}

CutCheck Explainer::twinCheck(Index inner, Index twin, Index outer) const {
    return m_inspector.checkTwins(inner, twin, outer);
}

Index Explainer::closestWinningTwin(const Cell& cell) const {
    const auto fromEnd = [&](Index hit) {
        return between(positionOf(*m_event, m_settings, cell.outer), positionOf(*m_event, m_settings, hit));
    };
    const Hit& ownHit = m_event->hits[cell.inner];
    const Vector3 own = fromEnd(cell.inner);
    Index twin = noIndex;
    double closest = -1;
    for (const Cell& other : cellsEndingOn(cell.outer)) {
        if (&other == &cell || !other.linked)
            continue;
        const Hit& theirHit = m_event->hits[other.inner];
        const Vector3 theirs = fromEnd(other.inner);
        const bool sameLayer = ownHit.layer == theirHit.layer;
        if (!sameLayer && m_settings.parameters.links.onlySameLayersFishbone)
            continue;
        if (sameLayer && ownHit.module == theirHit.module && ownHit.module != noIndex)
            continue;
        // Between layers the shorter twin lives, and on one layer the longer.
        const float excess = dot(own, own) - dot(theirs, theirs);
        const bool wins = excess == 0 ? &other < &cell : (excess < 0) == sameLayer;
        if (const double cos2 = quotient(twinAlignment(own, theirs)); wins && cos2 > closest) {
            closest = cos2;
            twin = other.inner;
        }
    }
    return twin;
}

FakeExplanation Explainer::explainFake(Index track) const {
    FakeExplanation fake;
    if (m_event->hasTruth()) {
        for (const Index hit : m_result->hitsOf(m_result->tracks[track])) {
            const Index particle = m_event->truth.particleOfHit[hit];
            const auto part = std::ranges::find(fake.parts, particle, &FakeExplanation::Part::particle);
            if (part == fake.parts.end())
                fake.parts.push_back({particle, {hit}});
            else
                part->hits.push_back(hit);
        }
        std::ranges::stable_sort(fake.parts, std::greater{}, [](const auto& part) { return part.hits.size(); });
    }
    for (const PlacedCut& cut : cutsAlong(pathOf(track), track)) {
        if (!cut.check.passed || (fake.closest && marginOf(cut.check) >= marginOf(fake.closest->check)))
            continue;
        if (const auto removal = tightened(m_settings.parameters, cut.check)) {
            fake.closest = cut;
            fake.removal = removal;
        }
    }
    return fake;
}

double duplicateChi2Of(const TrackFit& a, const TrackFit& b) {
    return measuredValue(chi2Between(a, b));
}

} // namespace tracklens
