// Finds every way that a set of hits had of becoming a track: the n-tuplets that stand for them, and the paths
// through them that never became one.

#include "engine/analysis/explain/Explainer.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace tracklens {
namespace {

/// The most steps of the search for paths, which an ordinary particle ends within a few hundred. Steps that pass
/// their cuts are taken first, so the limit costs only hopeless paths.
constexpr std::size_t maxSteps = 20'000;
constexpr std::size_t shortestTrack = 3;

double shortfall(const Attempt& attempt) {
    double sum = 0;
    for (const PlacedCut& cut : attempt.failed)
        sum += marginOf(cut.check);
    return sum;
}

bool hasPassed(const PlacedCut& cut) {
    return cut.check.passed;
}

} // namespace

class Explainer::Search {
public:
    Search(const Explainer& explainer, std::span<const Index> hits)
        : m_explainer(explainer), m_event(*explainer.m_event), m_result(*explainer.m_result),
          m_isOwn(m_event.hits.size()) {
        for (const Index hit : hits) {
            if (m_event.hits.at(hit).layer != noLayer && !m_isOwn[hit]) {
                m_isOwn[hit] = true;
                m_hits.push_back(hit);
            }
        }
        std::ranges::sort(m_hits, {}, [&](Index hit) { return std::pair(distanceFromBeamSpot(hit), hit); });
    }

    std::vector<Attempt> run() {
        for (const Index hit : m_hits) {
            const std::span<const Index> tracks = m_explainer.m_tracksByHit[hit];
            m_nearTracks.insert(m_nearTracks.end(), tracks.begin(), tracks.end());
        }
        std::ranges::sort(m_nearTracks);
        m_nearTracks.erase(std::unique(m_nearTracks.begin(), m_nearTracks.end()), m_nearTracks.end());
        for (const Index track : m_nearTracks) {
            if (isOwn(track))
                m_attempts.push_back(attemptOfTrack(track));
        }
        if (std::ranges::count(m_attempts, LossStage::Found, &Attempt::stage) == 0) {
            for (const Index hit : m_hits) {
                m_stepsLeft = maxSteps / m_hits.size() + 1;
                extend({hit}, {});
            }
        }
        std::ranges::stable_sort(m_attempts, {}, [](const Attempt& attempt) {
            return std::tuple(attempt.rivalIsOwn, -static_cast<int>(attempt.stage), shortfall(attempt),
                              -static_cast<int>(attempt.path.size()));
        });
        if (m_attempts.empty() || m_attempts.front().stage < LossStage::StartingPair)
            m_attempts.insert(m_attempts.begin(), attemptWithoutPath());
        return std::move(m_attempts);
    }

private:
    double distanceFromBeamSpot(Index hit) const {
        const Vector3& at = m_event.hits[hit].position;
        const Vector3& spot = m_explainer.m_settings.beamSpot;
        return std::hypot(at.x - spot.x, at.y - spot.y, at.z - spot.z);
    }

    std::size_t minLayers() const { return m_explainer.m_settings.parameters.ntuplets.minHits; }

    std::size_t ownHitsOn(Index track) const {
        return std::ranges::count_if(m_result.hitsOf(m_result.tracks[track]), [&](Index hit) { return m_isOwn[hit]; });
    }

    bool isOwn(Index track) const {
        return m_explainer.m_rule.accepts(ownHitsOn(track), m_result.tracks[track].hitCount);
    }

    Attempt attemptOfTrack(Index index) const {
        const Track& track = m_result.tracks[index];
        const Quality wanted = m_explainer.m_rule.minQuality;
        Attempt attempt;
        attempt.path = m_explainer.pathOf(index);
        attempt.track = index;
        if (track.quality >= wanted)
            return attempt;
        // Cleaning hides the verdict of the cuts before it. The cut on the distance to a vertex comes after it.
        const auto failsBeforeCleaning = [&] {
            return !std::ranges::all_of(m_explainer.m_inspector.checkTrack(track), &CutCheck::passed);
        };
        if (track.verdict == Verdict::FailedCut || (wanted == Quality::HighPurity && failsBeforeCleaning())) {
            m_explainer.addTrackCuts(index, attempt.failed);
            std::erase_if(attempt.failed, hasPassed);
        }
        if (!attempt.failed.empty() || track.verdict == Verdict::FailedCut) {
            attempt.stage = LossStage::Quality;
            return attempt;
        }
        attempt.stage = track.verdict == Verdict::FitFailed      ? LossStage::Fit
                        : track.verdict == Verdict::LateFishbone ? LossStage::Fishbone
                                                                 : LossStage::Cleaning;
        attempt.rival = track.rival;
        attempt.rivalIsOwn = track.rival != noIndex && isOwn(track.rival);
        return attempt;
    }

    /// Stands for the hits as a whole, one to a layer, where no path through them is long enough.
    Attempt attemptWithoutPath() const {
        Attempt attempt;
        for (const Index hit : m_hits) {
            const auto sameLayer = [&](Index other) { return m_event.hits[other].layer == m_event.hits[hit].layer; };
            if (std::ranges::none_of(attempt.path, sameLayer))
                attempt.path.push_back(hit);
        }
        attempt.stage = attempt.path.size() < minLayers() ? LossStage::Layers : LossStage::LayerPair;
        return attempt;
    }

    void extend(const std::vector<Index>& path, const std::vector<PlacedCut>& failed) {
        if (path.size() >= shortestTrack)
            judge(path, failed);
        std::vector<std::pair<std::vector<Index>, std::vector<PlacedCut>>> steps;
        for (const Index next : m_hits) {
            if (m_stepsLeft == 0 || m_explainer.anyPairOf(path.back(), next) == noIndex)
                continue;
            auto& [longer, cuts] = steps.emplace_back(path, failed);
            longer.push_back(next);
            m_explainer.addLastCuts(longer, cuts);
            std::erase_if(cuts, hasPassed);
        }
        std::ranges::stable_sort(steps, {}, [](const auto& step) { return step.second.size(); });
        for (const auto& [longer, cuts] : steps) {
            if (m_stepsLeft == 0)
                return;
            --m_stepsLeft;
            extend(longer, cuts);
        }
    }

    void judge(const std::vector<Index>& path, const std::vector<PlacedCut>& failed) {
        const Inspector& inspector = m_explainer.m_inspector;
        Attempt attempt;
        attempt.path = path;
        attempt.failed = failed;
        std::ranges::stable_sort(attempt.failed, {}, &PlacedCut::stage);
        if (path.size() < minLayers())
            attempt.stage = LossStage::Layers;
        else if (!m_explainer.firstGapIn(path).empty())
            attempt.stage = LossStage::LayerPair;
        else if (!inspector.startsTracks(inspector.pairOf(path[0], path[1])))
            attempt.stage = LossStage::StartingPair;
        else if (!failed.empty())
            attempt.stage = attempt.failed.front().stage;
        else if (!meetsFishbone(attempt) && !isAbsorbed(attempt))
            return;
        m_attempts.push_back(std::move(attempt));
    }

    bool meetsFishbone(Attempt& attempt) const {
        for (std::size_t k = 1; k < attempt.path.size(); ++k) {
            const std::span<const Cell> cells = m_explainer.cellsEndingOn(attempt.path[k]);
            const auto cell = std::ranges::find(cells, attempt.path[k - 1], &Cell::inner);
            // The late fishbone shows in a track's verdict.
            if (cell == cells.end() || !wasKilledEarly(*cell))
                continue;
            const Index twin = m_explainer.closestWinningTwin(*cell);
            if (attempt.failed.empty())
                attempt.twinHit = twin;
            if (twin != noIndex) {
                attempt.failed.push_back({m_explainer.twinCheck(cell->inner, twin, cell->outer),
                                          LossStage::Fishbone,
                                          {cell->inner, cell->outer}});
            }
            attempt.stage = LossStage::Fishbone;
        }
        return attempt.stage == LossStage::Fishbone;
    }

    /// A path that passes everything is part of an n-tuplet. True if none of those stands for the hits.
    bool isAbsorbed(Attempt& attempt) const {
        for (const Index track : m_nearTracks) {
            const std::span<const Index> hits = m_result.hitsOf(m_result.tracks[track]);
            if (!std::ranges::all_of(attempt.path, [&](Index hit) { return std::ranges::count(hits, hit) > 0; }))
                continue;
            if (isOwn(track))
                return false;
            if (attempt.rival == noIndex || m_result.tracks[track].quality > m_result.tracks[attempt.rival].quality)
                attempt.rival = track;
        }
        attempt.stage = LossStage::WrongHit;
        return attempt.rival != noIndex;
    }

    const Explainer& m_explainer;
    const Event& m_event;
    const Result& m_result;
    std::vector<bool> m_isOwn;
    std::vector<Index> m_hits;       ///< inside out
    std::vector<Index> m_nearTracks; ///< those with one of the hits
    std::vector<Attempt> m_attempts;
    std::size_t m_stepsLeft = 0;
};

std::vector<Attempt> Explainer::attempts(std::span<const Index> hits) const {
    return Search(*this, hits).run();
}

} // namespace tracklens
