#pragma once

#include "engine/reco/Workspace.h"

namespace tracklens {

/// What a stage's clear() is handed. All arrays are cleared side by side, in pieces of 16 cells or one other item;
/// this one does the pieces from `firstPiece` to before `endPiece`.
struct Clearing {
    const Workspace& w;
    Stage first; ///< of the run
    Index firstPiece;
    Index endPiece;
    Index mostPieces = 1; ///< of any array so far

    template <class... T>
    TL_HOST_DEVICE void zero(Per item, T*... arrays) {
        const Index end = endOf(item);
        if (firstPiece >= end)
            return;
        if (item == Per::Cell)
            (zeroPieces<cellsPerPiece>(arrays, end), ...);
        else
            (zeroPieces<1>(arrays, end), ...);
    }

    /// Calls visit(index) for each item, and for some in the arrays' padding.
    template <class Visit>
    TL_HOST_DEVICE void forEach(Per item, const Visit& visit) {
        const Index perPiece = item == Per::Cell ? cellsPerPiece : 1;
        const Index end = endOf(item) * perPiece;
        for (Index index = firstPiece * perPiece; index < end; ++index)
            visit(index);
    }

    template <class Part>
    TL_HOST_DEVICE void reset(Part Summary::* part) const {
        if (firstPiece == 0 && endPiece > 0)
            w.summary->*part = {};
    }

private:
    static constexpr Index cellsPerPiece = 16;

    TL_HOST_DEVICE Index endOf(Per item) {
        const Index pieces = item == Per::Cell ? w.cells.capacity / cellsPerPiece + 1 : w.capacityOf(item);
        mostPieces = greater(mostPieces, pieces);
        return lesser(endPiece, pieces);
    }

    template <Index PerPiece, class T>
    TL_HOST_DEVICE void zeroPieces(T* array, [[maybe_unused]] Index end) const {
        constexpr std::size_t pieceBytes = PerPiece * sizeof(T);
#ifdef __CUDA_ARCH__ // a thread has one piece, which it stores as whole words
        std::memset(__builtin_assume_aligned(array + firstPiece * PerPiece, PerPiece * alignof(T)), 0, pieceBytes);
#else
        std::memset(array + firstPiece * PerPiece, 0, (end - firstPiece) * pieceBytes);
#endif
    }
};

/// The first step of a run: each stage from `first` on clears its arrays. An item is one piece.
struct ClearCounts {
    Workspace w;
    Stage first;

    Extent extent() const { return {nullptr, clear(0, 0)}; }

    TL_HOST_DEVICE void operator()(Index piece) const { clear(piece, piece + 1); }

    /// Returns the number of all pieces.
    TL_HOST_DEVICE Index clear(Index firstPiece, Index endPiece) const {
        if (first == Stage::Hits && firstPiece == 0 && endPiece > 0)
            w.summary->inputCount = *w.inputCount;
        Clearing clearing{w, first, firstPiece, endPiece};
        forEachStageArrays(w, [&]<class Arrays>(const Arrays& arrays) {
            if (first <= Arrays::stage)
                arrays.clear(clearing);
        });
        return clearing.mostPieces;
    }
};

/// The same for the CPU, with one memset for many pieces.
struct ClearChunks {
    static constexpr Index chunkSize = 4096;
    ClearCounts single;

    void operator()(Index first, Index end) const { single.clear(first, end); }
};

} // namespace tracklens
