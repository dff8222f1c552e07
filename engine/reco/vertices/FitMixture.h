#pragma once

// The fit starts with too many candidates. Each round moves them all by one step of expectation–maximisation, and
// drops or merges those that the likelihood does not need. Every step looks only at its neighbourhood in z.

#include "engine/reco/vertices/MixtureModel.h"
#include "engine/reco/vertices/RankVertices.h"

namespace tracklens {

/// The state of an expansion into none or one candidate.
struct NextCandidate {
    Index count;
    float z;
    float tracks;

    TL_HOST_DEVICE void store(const VertexWorkspace& w, Index round, Index place) const {
        if (count == 0)
            return;
        const auto firstAbove = [&](float edge) {
            return firstPast(w.summary->vertices.tracks.stored, [&](Index i) { return w.vertices.z[i] > edge; });
        };
        w.vertices.candidatesBefore(round)[place] = {z, tracks, firstAbove(z - fitReach(w)),
                                                     firstAbove(z + fitReach(w))};
        w.vertices.reachBelow[place] = w.vertices.reachAbove[place] = noIndex;
        // The atomic minimum of the complement is the maximum of a positive float.
        if (const Index key = ~bitsAs<Index>(tracks); key < loadShared(w.summary->vertices.largest))
            fetchMin(w.summary->vertices.largest, key);
    }
};

/// The first track of each slice makes its candidate.
struct SeedCandidates {
    VertexWorkspace w;

    TL_HOST_DEVICE NextCandidate count(Index position, OverflowGuard) const {
        const auto perCm = static_cast<float>(1 / w.cuts->vertex.seedSpacing);
        const auto sliceOf = [&](Index i) { return std::floor(w.vertices.z[i] * perCm); };
        const float slice = sliceOf(position);
        if (position > 0 && sliceOf(position - 1) == slice)
            return {0, 0, 0};
        const Index tracks = firstPast(w.summary->vertices.tracks.stored - position,
                                       [&](Index k) { return sliceOf(position + k) > slice; });
        constexpr Index mostSamples = 16; // enough for a start, and one thread adds them
        float weight = 0;
        float shift = 0;
        for (Index i = position; i < position + tracks; i += tracks / mostSamples + 1) {
            weight += w.vertices.steepness[i];
            shift += w.vertices.steepness[i] * (w.vertices.z[i] - w.vertices.z[position]);
        }
        return {1, w.vertices.z[position] + (weight > 0 ? shift / weight : 0), static_cast<float>(tracks)};
    }

    TL_HOST_DEVICE void fill(Index, const NextCandidate& seed, Index place) const { seed.store(w, 0, place); }
};

/// Finds the density f of MixtureModel.h. An item is a run of 32 tracks, which share their candidates.
struct SumDensity {
    static constexpr Index teamWidth = Warp::width;
    VertexWorkspace w;
    Index round;

    TL_HOST_DEVICE void operator()(Index run) const {
        const Index first = run * Warp::width;
        const Index end = lesser(first + Warp::width, w.summary->vertices.tracks.stored);
        const Mixture mixture(w, round);
        const Index low = mixture.firstAbove(w.vertices.z[first] - densityReach(w));
        const Index high = mixture.firstAbove(w.vertices.z[end - 1] + densityReach(w));
        fillLanes(w.vertices.density, first, end, [&](auto track) {
            auto density = mixture.outliers(track);
            for (Index k = low; k < high; ++k)
                density += mixture.densityFrom(mixture[k], track);
            return density;
        });
    }
};

/// Gives each candidate its next z and number of tracks, and the gains by which it is pruned.
struct TryCandidates {
    static constexpr Index teamWidth = Warp::width;
    VertexWorkspace w;
    Index round;

    TL_HOST_DEVICE void operator()(Index k) const {
        const Mixture mixture(w, round);
        const VertexCandidate own = mixture[k];
        AllPass isLargeEnough;
        visitShareCut(own.tracks, mixture.tracksOfLargest(), w.cuts->vertexCuts, isLargeEnough);
        CandidateTrial trial{own.z, 0, 0, -INFINITY, INFINITY};
        if (isLargeEnough.passed) {
            const auto [tracks, weight, shift, gain] = sumLanes<4>(own.first, own.end, [&](auto track) {
                const auto all = load(w.vertices.density, track);
                const auto part = mixture.densityFrom(own, track);
                const auto trackWeight =
                    part / all * load(w.vertices.steepness, track) * mixture.robustWeight(track, own.z);
                return std::array<RealAt<decltype(track)>, 4>{
                    part / all, trackWeight, trackWeight * (load(w.vertices.z, track) - own.z),
                    logarithm(all / greater(all - part, mixture.outliers(track)))};
            });
            if (weight > 0) {
                const float price = priceAt(mixture, own.z);
                // The event has some collision, so the largest candidates need not be likely.
                const bool isLarge = 2 * own.tracks > mixture.tracksOfLargest();
                trial = {own.z + shift / weight, tracks, weight, gain - own.tracks - (isLarge ? 0 : price),
                         gainOverOne(mixture, k, weight) - price};
            }
        }
        if (Warp::leads())
            w.vertices.trials[k] = trial;
    }

private:
    /// One more vertex is less likely where there are few: 2 ln(8 per cm / their density), if that is positive.
    TL_HOST_DEVICE float priceAt(const Mixture& mixture, float z) const {
        const float reach = 20 * fitReach(w);
        const Index low = mixture.firstAbove(z - reach);
        const Index around = greater(mixture.firstAbove(z + reach), low + 1) - low;
        return 2 * logarithm(greater(8 * 2 * reach / static_cast<float>(around), 1.0F));
    }

    /// The gain of candidates k and k + 1 over one at their weighted mean. Infinite if they are too far apart to merge.
    TL_HOST_DEVICE float gainOverOne(const Mixture& mixture, Index k, float weight) const {
        const VertexCandidate own = mixture[k];
        if (k + 1 == mixture.size() || !(absolute(mixture[k + 1].z - own.z) < fitReach(w)))
            return INFINITY;
        const VertexCandidate next = mixture[k + 1];
        const float nextWeight = sumLanes<1>(next.first, next.end, [&](auto track) {
            return std::array<RealAt<decltype(track)>, 1>{
                mixture.densityFrom(next, track) / load(w.vertices.density, track) * load(w.vertices.steepness, track) *
                mixture.robustWeight(track, next.z)};
        })[0];
        const VertexCandidate one{own.z + (next.z - own.z) * nextWeight / (weight + nextWeight),
                                  own.tracks + next.tracks, lesser(own.first, next.first), greater(own.end, next.end)};
        const float gain = sumLanes<1>(one.first, one.end, [&](auto track) {
            const auto all = load(w.vertices.density, track);
            const auto others = all - mixture.densityFrom(own, track) - mixture.densityFrom(next, track);
            return std::array<RealAt<decltype(track)>, 1>{
                logarithm(all / (greater(others, mixture.outliers(track)) + mixture.densityFrom(one, track)))};
        })[0];
        // No error model is exact, so halving a true vertex gains in proportion to its tracks. The price grows faster.
        const float size = one.tracks / 50;
        return gain - static_cast<float>(w.cuts->vertex.splitCost) * size * std::sqrt(size);
    }
};

/// A trial holds only while the neighbours stay. So of the changes that touch a candidate, only the best is made.
struct PruneCandidates {
    VertexWorkspace w;
    Index round;

    TL_HOST_DEVICE NextCandidate count(Index k, OverflowGuard) const {
        const CandidateTrial own = w.vertices.trials[k];
        const Choice choice = choiceOf(k);
        AllPass isNeeded;
        visitGainCut(choice.gain, w.cuts->vertexCuts, isNeeded);
        if (!isNeeded.passed) {
            const bool isMutual = choice.partner != k && choiceOf(choice.partner).partner == k;
            if (own.weight == 0 || (isMutual ? choice.partner < k : choice.partner == k && isWeakest(k, choice.gain)))
                return {0, 0, 0};
            if (isMutual) {
                const CandidateTrial next = w.vertices.trials[k + 1];
                return {1, own.z + (next.z - own.z) * next.weight / (own.weight + next.weight),
                        own.tracks + next.tracks};
            }
        }
        return {1, own.z, own.tracks};
    }

    TL_HOST_DEVICE void fill(Index, const NextCandidate& kept, Index place) const { kept.store(w, round + 1, place); }

    struct Choice {
        float gain;
        Index partner; ///< to merge with; or itself, to be dropped
    };

    /// The change that loses least.
    TL_HOST_DEVICE Choice choiceOf(Index k) const {
        const CandidateTrial* trials = w.vertices.trials;
        Choice choice{trials[k].gainOverNone, k};
        if (trials[k].gainOverOne < choice.gain)
            choice = {trials[k].gainOverOne, k + 1};
        if (k > 0 && trials[k - 1].gainOverOne <= choice.gain)
            choice = {trials[k - 1].gainOverOne, k - 1};
        return choice;
    }

private:
    /// Among its neighbours within reach. The lower one goes first in a tie.
    TL_HOST_DEVICE bool isWeakest(Index k, float gain) const {
        const auto isNear = [&](Index other) {
            return absolute(w.vertices.trials[other].z - w.vertices.trials[k].z) < fitReach(w);
        };
        return !(k > 0 && isNear(k - 1) && choiceOf(k - 1).gain <= gain) &&
               !(k + 1 < w.summary->vertices.candidates[round].stored && isNear(k + 1) && choiceOf(k + 1).gain < gain);
    }
};

/// Labels each track with its likeliest vertex, if it passes the cuts.
struct AssignTracks {
    VertexWorkspace w;

    TL_HOST_DEVICE void operator()(Index track) const {
        const Mixture mixture(w, mixtureRounds);
        const float z = w.vertices.z[track];
        const float reach = greater(densityReach(w), 2 / std::sqrt(w.vertices.steepness[track])); // 4.5 σ
        float all = mixture.outliers(track);
        float most = 0;
        Index label = noIndex;
        for (Index k = mixture.firstAbove(z - reach); k < mixture.size() && mixture[k].z <= z + reach; ++k) {
            const float part = mixture.densityFrom(mixture[k], track);
            all += part;
            label = part > most ? k : label;
            most = greater(most, part);
        }
        w.vertices.probability[track] = most / all;
        w.vertices.label[track] = noIndex;
        if (label == noIndex)
            return;
        AllPass joins;
        visitProbabilityCut(most / all, w.cuts->vertexCuts, joins);
        visitOutlierCut(chi2ToVertex(z, w.vertices.weight[track], mixture[label].z), w.cuts->vertexCuts.finalFitChi2,
                        joins);
        if (!joins.passed)
            return;
        w.vertices.label[track] = label;
        fetchMin(w.vertices.reachBelow[label], track);
        fetchMin(w.vertices.reachAbove[label], ~track);
    }
};

/// A vertex keeps the z of the mixture; its other figures are those of the tracks that joined it.
struct SumVertices {
    static constexpr Index teamWidth = Warp::width;
    VertexWorkspace w;

    TL_HOST_DEVICE void operator()(Index label) const {
        const VertexArrays& arrays = w.vertices;
        const float z = arrays.candidatesBefore(mixtureRounds)[label].z;
        const Index end = ~arrays.reachAbove[label] + 1;
        const auto sums = Warp::sum<4>(lesser(arrays.reachBelow[label], end), end, [&](Index track, auto& own) {
            if (arrays.label[track] != label)
                return;
            own[0] += arrays.weight[track];
            own[1] += chi2ToVertex(arrays.z[track], arrays.weight[track], z);
            own[2] += 1;
            own[3] += arrays.pt2[track];
        });
        if (Warp::leads())
            storeVertex(w, label, {z, sums[0], sums[1], sums[2], sums[3]});
    }
};

template <class Backend>
void fitMixture(Backend& backend, const VertexWorkspace& w, Extent positions) {
    const Index room = positions.capacity;
    Tally* tallies = w.summary->vertices.candidates;
    const auto candidates = [&](Index round) { return Extent{&tallies[round].stored, room}; };
    const Extent runs{&w.summary->vertices.trackRuns, room / Warp::width + 1};
    backend.expand(positions, {tallies, room, room}, SeedCandidates{w});
    for (Index round = 0; round < mixtureRounds; ++round) {
        backend.forEach(runs, SumDensity{w, round});
        backend.forEach(candidates(round), TryCandidates{w, round});
        backend.expand(candidates(round), {tallies + round + 1, room, room}, PruneCandidates{w, round});
    }
    backend.forEach(positions, AssignTracks{w});
    backend.forEach(candidates(mixtureRounds), SumVertices{w});
}

} // namespace tracklens
