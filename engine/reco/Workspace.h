#pragma once

// The flat arrays that the steps work on, as pointers into the back end's memory. Each group lists its arrays in
// forEachArray(), with the number of elements for each item, and Storage allocates them from that.

#include "engine/backend/Steps.h"
#include "engine/model/Module.h"
#include "engine/model/Seed.h"
#include "engine/model/Vertex.h"
#include "engine/reco/hits/HitPoint.h"

namespace tracklens {

/// Each layer's hits are sorted into this many bins of azimuth.
inline constexpr Index binsPerLayer = 512;
inline constexpr Index unitsPerBin = 2 * halfTurn / binsPerLayer;

/// A claim by a track, of which the smallest wins. Its low bits hold the track.
using Bid = std::uint64_t;
inline constexpr Bid noBid = ~Bid{0};
inline constexpr int trackBits = 30;

TL_HOST_DEVICE inline Index bidder(Bid bid) {
    return static_cast<Index>(bid & ((Bid{1} << trackBits) - 1));
}

struct ArrayGroup {
    Index capacity = 0;
    Index limit = 0; ///< the capacity that the memory budget allows

    bool operator==(const ArrayGroup&) const = default;
};

/// The hits, sorted by layer and azimuth. Within the steps, a hit is an index into these.
struct HitArrays : ArrayGroup {
    Hit* uploaded;
    SortItem* binned; ///< by input row
    SortItem* unsorted;
    Index* row; ///< in Event::hits
    float* x;
    float* y;
    float* z;
    float* r;
    float* phi;
    float* sizeY;
    float* trustedSizeY;
    Index* module;
    std::uint16_t* layer;
    Index* cellOffsets; ///< of the cells that end on each hit
    Index* trackCount;  ///< 0, 1, or any larger number for more
    Index* entryCount;
    Index* entryOffsets;
    Bid* longestPure;
    Bid* bestRanked;
    std::uint8_t* hasLongTrack;

    template <class Visit>
    void forEachArray(const Visit& visit) {
        visit(1, uploaded, binned, unsorted, row, x, y, z, r, phi, sizeY, trustedSizeY, module, layer);
        visit(1, cellOffsets, trackCount, entryCount, entryOffsets, longestPure, bestRanked, hasLongTrack);
    }

    template <class At>
    TL_HOST_DEVICE PointOf<RealAt<At>> point(At hit) const {
        return {load(x, hit), load(y, hit), load(z, hit), load(r, hit), load(phi, hit), load(sizeY, hit)};
    }

    bool operator==(const HitArrays&) const = default;
};

struct BinArrays : ArrayGroup {
    Index* counts;
    Index* offsets;

    template <class Visit>
    void forEachArray(const Visit& visit) {
        visit(1, counts, offsets);
    }

    bool operator==(const BinArrays&) const = default;
};

struct alignas(4) CellMarks {
    bool starts; ///< a track may begin with it
    bool killed;
    bool killedLate;
};

/// A cell's links to the cells further in.
struct alignas(8) CellLinks {
    Index first; ///< link; until the links are stored, the first of those cells
    Index count;
};

/// Set only for linked cells. They lie far apart, so each keeps all that is known of it in one cache line.
struct alignas(32) CellRecord {
    CellLinks links;
    CellMarks marks;
    Index twinHit;
    Bid longestTrack;
    union {
        std::uint64_t linkMask; ///< until the links are stored, which of the 64 cells from links.first on are linked
        Bid bestTrack;
    };
};

struct CellArrays : ArrayGroup {
    Index* inner;
    Index* outer;
    float* innerR; ///< copies, so that the search for links reads contiguous memory
    float* innerZ;
    std::uint8_t* linkedInward;
    std::uint8_t* linked;
    std::uint8_t* continued; ///< by a live cell further out
    CellRecord* record;

    template <class Visit>
    void forEachArray(const Visit& visit) {
        visit(1, inner, outer, innerR, innerZ, linkedInward, linked, continued, record);
    }

    bool operator==(const CellArrays&) const = default;
};

struct LinkArrays : ArrayGroup {
    Index* inner;
    Index* outer;

    template <class Visit>
    void forEachArray(const Visit& visit) {
        visit(1, inner, outer);
    }

    bool operator==(const LinkArrays&) const = default;
};

struct alignas(4) TrackState {
    std::uint8_t hitCount;
    std::uint8_t layerCount;
    Quality quality;
    Verdict verdict;
};

/// One use of a hit by a fitted track, with what the search for duplicates compares. Sorted by hit, then by cot θ.
struct alignas(16) HitEntry {
    Index hit;
    Index track;
    Index cell; ///< the track's cell that ends on this hit, or noIndex
    float cotTheta;
};

/// A candidate for a vertex, in the peak search.
struct alignas(16) VertexPeak {
    float z;
    float keptZ;  ///< before the peak that is on trial was added
    Index seed;   ///< the position of the track that it started from
    Index vertex; ///< the peak of its cluster that it has joined, or itself
};

struct TrackArrays : ArrayGroup {
    Index stride = 0; ///< the most hits that a track of this detector can have
    TrackState* state;
    Index* hits;
    Index* cells;
    Index* entrySlots; ///< each hit's place among the entries of that hit
    TrackFit* fit;
    Index* longerTrack; ///< that removed it before the fit, or noIndex
    Index* rival;
    std::uint32_t* rank; ///< among rivals of one quality
    Bid* challenger;
    bool* missesVertices;
    SortItem* unsorted;
    HitEntry* entries;

    // The tracks that are used for vertices, by their position in z.
    float* z;
    float* variance;
    float* weight;
    float* pt2;
    float* worth;
    float* cost;
    Index* peak;
    VertexPeak* peaks; ///< each cluster takes a run of them
    float* density;
    Index* parent;
    Index* root;
    Index* reachBelow; ///< a cluster's first position
    Index* reachAbove; ///< the complement of its last
    Index* label;      ///< by position: of its vertex, below twice the number of tracks; or noIndex
    Index* positionOf; ///< by track, or noIndex
    Vertex* labelled;
    Index* rankOfLabel;
    Vertex* vertices;

    Track* output;
    Index* outputHits;
    Index* outputCells;
    Seed* outputSeeds;

    template <class Visit>
    void forEachArray(const Visit& visit) {
        visit(1, state, fit, longerTrack, rival, rank, challenger, missesVertices, output, outputSeeds);
        visit(1, z, variance, weight, pt2, worth, cost, peak, peaks);
        visit(1, density, parent, root, reachBelow, reachAbove, label, positionOf, vertices);
        visit(2, labelled, rankOfLabel);
        visit(stride, hits, cells, entrySlots, unsorted, entries, outputHits, outputCells);
    }

    TL_HOST_DEVICE Index* hitsOf(Index track) const { return hits + track * stride; }
    TL_HOST_DEVICE Index* cellsOf(Index track) const { return cells + track * stride; }

    bool operator==(const TrackArrays&) const = default;
};

/// Everything that the steps count. Each stage's part is zeroed before the stage runs.
struct Summary {
    Index inputCount;
    Tally hits;
    Tally cells;
    struct {
        Tally links;
        Counts cells; ///< linked, killed, with a twin hit
    } links;
    struct {
        Tally tracks;
        Counts lateCells; ///< killed
        Counts use;       ///< hits used, hits used twice, cells with neither hit used
    } ntuplets;
    struct {
        Counts tracks; ///< fitted
        Tally entries;
    } fit;
    Counts quality; ///< tracks that are at least loose, strict, highPurity
    struct {
        Tally tracks;
        Tally found;
        Index peakSlots; ///< of TrackArrays::peaks that clusters have taken
        Counts missed;   ///< highPurity triplets that point at no vertex
    } vertices;
    Tally output;
};

struct Workspace {
    const Hit* input = nullptr;
    const Index* inputCount = nullptr; ///< on the host; read once, into the summary
    const Module* modules = nullptr;
    Index moduleCount = 0;
    Index layerCount = 0;
    Index maxCells = noIndex; ///< maxNumberOfDoublets
    const Cuts* cuts = nullptr;
    const LayerCuts* layers = nullptr;
    const PairCuts* pairs = nullptr;
    const Index* builtPairs = nullptr;
    const Index* pairOfLayers = nullptr;
    Summary* summary = nullptr;
    HitArrays hits{};
    BinArrays bins{};
    CellArrays cells{};
    LinkArrays links{};
    TrackArrays tracks{};

    TL_HOST_DEVICE Index pairOf(Index inner, Index outer) const {
        return pairOfLayers[hits.layer[inner] * layerCount + hits.layer[outer]];
    }

    Extent allHits() const { return {&summary->hits.stored, hits.capacity}; }
    Extent allCells() const { return {&summary->cells.stored, cells.capacity}; }
    Extent allLinks() const { return {&summary->links.links.stored, links.capacity}; }
    Extent allTracks() const { return {&summary->ntuplets.tracks.stored, tracks.capacity}; }
    Extent allEntries() const { return {&summary->fit.entries.stored, tracks.capacity * tracks.stride}; }

    bool operator==(const Workspace&) const = default;
};

} // namespace tracklens
