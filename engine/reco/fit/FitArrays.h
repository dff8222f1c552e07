#pragma once

#include "engine/reco/ntuplets/NtupletArrays.h"

namespace tracklens {

/// One use of a hit by a fitted track, with what the search for duplicates compares. Sorted by hit, then by cot θ.
struct alignas(16) HitEntry {
    Index hit;
    Index track;
    Index cell; ///< the track's cell that ends on this hit, or noIndex
    float cotTheta;
};

/// Aligned, so that the GPU moves it in a few wide words.
struct alignas(16) StoredFit : TrackFit {};

struct FitArrays {
    static constexpr Stage stage = Stage::Fit;

    StoredFit* result;
    Index* longerTrack; ///< that removed it before the fit, or noIndex
    Index* entrySlots;  ///< for each hit of a track, its place among the entries of that hit
    SortItem* unsorted; ///< free after this stage, so Vertices sorts in it too
    HitEntry* entries;
    Index* entryCount; ///< by hit
    Index* entryOffsets;
    float* lastCurvature; ///< of its last three layers; set only under earlyDuplicatesByCurvature

    void forEachArray(const auto& visit) {
        visit(Per::Track, 1, result, longerTrack, lastCurvature);
        visit(Per::TrackHit, 1, entrySlots, unsorted, entries);
        visit(Per::Hit, 1, entryCount, entryOffsets);
    }

    TL_HOST_DEVICE void clear(auto& clearing) const {
        clearing.zero(Per::Hit, entryCount);
        clearing.reset(&Summary::fit);
    }

    bool operator==(const FitArrays&) const = default;
};

struct FitWorkspace : NtupletWorkspace {
    FitArrays fit{};

    Extent allEntries() const { return {&summary->fit.entries.stored, tracks.capacity * tracks.stride}; }

    bool operator==(const FitWorkspace&) const = default;
};

} // namespace tracklens
