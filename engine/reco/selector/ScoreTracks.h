#pragma once

// A track is scored twice: by itself, and then with what those first scores tell of its rivals and of the collisions
// along the beam. All sums over tracks are of whole numbers, so their order does not matter.

#include "engine/reco/quality/TrackCuts.h"
#include "engine/reco/selector/Network.h"
#include "engine/reco/selector/OwnFeatures.h"

namespace tracklens {

/// A higher score makes a smaller key, and then the earlier track. The top three bits are free.
TL_HOST_DEVICE inline MinKey scoreKey(float score, Index track) {
    return MinKey{orderedBits(-score) >> 1} << trackBits | track;
}

/// From this score up a track is as good as certain.
inline constexpr float sureScore = 2.5F;

/// 31 bits, of which fewer win: the higher score, but among sure tracks the longer and then the likelier fit.
TL_HOST_DEVICE inline std::uint32_t rankByScore(float score, const TrackFit& fit, Index layerCount) {
    return score >= sureScore ? rankByFit(fit, layerCount) >> 1 : 1U << 30 | orderedBits(-score) >> 2;
}

/// A probability of 1, in the fixed point in which they are summed.
inline constexpr float probabilityScale = 256;

/// The logistic function 1 / (1 + exp(−score)) in fixed point, with exp(−x) ≈ (1 − x/32)³².
TL_HOST_DEVICE inline Index scaledProbability(float score) {
    float odds = 1 - lesser(score, 10.0F) / 32;
    for (int k = 0; k < 5; ++k)
        odds *= odds;
    return static_cast<Index>(probabilityScale / (1 + odds));
}

TL_HOST_DEVICE inline Index sliceOf(float z) {
    return static_cast<Index>(lesser(greater(0.0F, z * slicesPerCm + beamSlices / 2.0F), beamSlices - 1.0F));
}

/// What a track adds to the profile along the beam: nothing unless it is the best on all its hits, and less if its
/// error in z is above 100 µm.
TL_HOST_DEVICE inline Index profileWeight(const QualityWorkspace& w, Index track) {
    const auto isWon = [&](Index hit) { return indexIn(w.scores.onHit[hit].best) == track; };
    if (!leastOnHits(w.tracks, track, isWon))
        return 0;
    const float precision = lesser(1.0F, 0.01F / std::sqrt(w.fit.result[track].covariance.zip));
    return static_cast<Index>(static_cast<float>(scaledProbability(w.scores.firstScore[track])) * precision);
}

struct ClearHitDemand {
    QualityWorkspace w;

    TL_HOST_DEVICE void operator()(Index hit) const {
        if (w.fit.entryCount[hit] > 0)
            w.scores.onHit[hit] = {noKey, noKey, 0, noIndex};
    }
};

struct ScoreAlone {
    QualityWorkspace w;

    TL_HOST_DEVICE void operator()(Index track) const {
        w.scores.firstScore[track] = unscored;
        if (w.tracks.state[track].quality != Quality::HighPurity)
            return;
        const TrackFeatures features = OwnFeatures(w, track).measure();
        const float score = scoreAlone(*w.selector, features);
        w.scores.features[track] = {features};
        w.scores.firstScore[track] = score;
        if (score < hopelessScore)
            return;
        const MinKey key = scoreKey(score, track);
        const Index probability = scaledProbability(score);
        forEachHitOf(w.tracks, track, [&](Index hit) {
            fetchMin(w.scores.onHit[hit].best, key);
            fetchAdd(w.scores.onHit[hit].demand, probability);
        });
    }
};

/// Histograms the likely tracks in z.
struct FillBeamProfile {
    QualityWorkspace w;

    TL_HOST_DEVICE void operator()(Index track) const {
        if (w.scores.firstScore[track] < hopelessScore)
            return;
        if (const Index weight = profileWeight(w, track); weight > 0)
            fetchAdd(w.scores.inSlice[sliceOf(w.fit.result[track].helix.zip)], weight);
    }
};

/// Also applies minScore.
struct ScoreInContext {
    QualityWorkspace w;

    TL_HOST_DEVICE void operator()(Index track) const {
        float score = w.scores.firstScore[track];
        if (score >= hopelessScore) {
            StoredFeatures features = w.scores.features[track];
            addRivals(track, features);
            addNeighbours(track, features);
            w.scores.features[track] = features;
            score = scoreInContext(*w.selector, features, score);
        }
        w.scores.score[track] = score;
        AllPass all;
        visitScoreCut(score, w.cuts->selector, all);
        TrackState& state = w.tracks.state[track];
        if (!all.passed) {
            state.quality = Quality::Tight;
            state.verdict = Verdict::FailedCut;
        }
        w.scores.isUndecided[track] = state.quality == Quality::HighPurity;
        if (state.quality == Quality::HighPurity)
            w.quality.rank[track] = rankByScore(score, w.fit.result[track], state.layerCount);
    }

private:
    TL_HOST_DEVICE void addRivals(Index track, TrackFeatures& f) const {
        const float score = w.scores.firstScore[track];
        const Index own = scaledProbability(score);
        MinKey best = noKey;
        Index won = 0;
        Index least = noIndex;
        float sum = 0;
        forEachHitOf(w.tracks, track, [&](Index hit) {
            const HitDemand& onHit = w.scores.onHit[hit];
            best = lesser(best, onHit.best);
            won += indexIn(onHit.best) == track;
            least = lesser(least, onHit.demand - own);
            // A hit that is surely wanted by others counts 1, however many they are.
            const auto others = static_cast<float>(onHit.demand - own);
            sum += others / (others + probabilityScale / 2);
        });
        const auto count = static_cast<float>(w.tracks.state[track].hitCount);
        at(f, Feature::HitsWon) = static_cast<float>(won) / count;
        at(f, Feature::BestRival) = w.scores.firstScore[indexIn(best)] - score;
        at(f, Feature::LeastDemand) = logarithm(static_cast<float>(least) / probabilityScale + 0.05F);
        at(f, Feature::MeanDemand) = sum / count;
    }

    TL_HOST_DEVICE void addNeighbours(Index track, TrackFeatures& f) const {
        const TrackFit& fit = w.fit.result[track];
        const Index own = profileWeight(w, track);
        const auto within = [&](float reach) {
            const Index* below = w.scores.belowSlice;
            const Index weight =
                below[sliceOf(fit.helix.zip + reach) + 1] - below[sliceOf(fit.helix.zip - reach)] - own;
            return logarithm(static_cast<float>(weight) / probabilityScale + 0.2F);
        };
        const float sigma = std::sqrt(fit.covariance.zip + square(0.005F));
        at(f, Feature::TracksVeryNear) = within(sigma);
        at(f, Feature::TracksNear) = within(2.5F * sigma);
        at(f, Feature::TracksAround) = within(1);
    }
};

template <class Backend>
void scoreTracks(Backend& backend, const QualityWorkspace& w) {
    backend.forEach(w.allHits(), ClearHitDemand{w});
    backend.forEach(w.allTracks(), ScoreAlone{w});
    backend.forEach(w.allTracks(), FillBeamProfile{w});
    backend.expand({nullptr, beamSlices}, {&w.summary->beamProfile, noIndex, noIndex, w.scores.belowSlice},
                   OffsetsOf{w.scores.inSlice});
    backend.forEach(w.allTracks(), ScoreInContext{w});
}

} // namespace tracklens
