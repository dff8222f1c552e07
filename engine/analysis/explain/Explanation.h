#pragma once

#include "engine/analysis/explain/Change.h"

namespace tracklens {

/// Where the reconstruction loses a particle, in the order in which that can happen.
enum class LossStage : std::uint8_t {
    Layers,
    LayerPair,
    StartingPair,
    Cell,
    Link,
    Fishbone,
    WrongHit, ///< its hits reach an n-tuplet only together with too many others
    Fit,
    Quality,
    Cleaning,
    Found,
};

constexpr std::string_view lossStageName(LossStage stage) {
    constexpr std::array<std::string_view, 11> names{
        "too few layers", "no layer pair", "no starting pair", "cell",     "link", "fishbone",
        "wrong hit",      "fit",           "quality",          "cleaning", "found"};
    return names[static_cast<std::size_t>(stage)];
}

/// A cut as applied to one cell, link or track.
struct PlacedCut {
    CutCheck check;
    LossStage stage = LossStage::Cell;
    std::vector<Index> hits;   ///< inside out
    Index nearerHit = noIndex; ///< for skipsLayers: the hit that the path went on to instead
};

/// One way in which a set of hits might have become a track, and what stopped it.
struct Attempt {
    LossStage stage = LossStage::Found;
    std::vector<Index> path;       ///< one hit to a layer, inside out
    std::vector<PlacedCut> failed; ///< every cut that the path fails, the earliest first
    Index track = noIndex;         ///< the n-tuplet that the path became
    Index rival = noIndex;         ///< the n-tuplet that beat or absorbed it
    Index twinHit = noIndex;       ///< the inner hit of the cell that the fishbone kept instead
    bool rivalIsOwn = false;       ///< the rival is another attempt with the same hits
};

struct Explanation {
    Attempt attempt;    ///< the one that got furthest
    std::string cause;  ///< the key of the first cut that failed, else a few words
    std::string reason; ///< a sentence or two, with every value against its limit
    std::string note;   ///< why a longer path through the hits stopped earlier; may be empty

    LossStage stage() const { return attempt.stage; }
    bool found() const { return attempt.stage == LossStage::Found; }
};

struct FakeExplanation {
    struct Part {
        Index particle = noIndex; ///< noIndex for hits that no particle made
        std::vector<Index> hits;
    };
    std::vector<Part> parts;          ///< the largest first; empty without truth
    std::optional<PlacedCut> closest; ///< the cut that the track passed by the least margin
    std::optional<Change> removal;    ///< the change of that cut that the track would fail
};

} // namespace tracklens
