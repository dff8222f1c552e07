#pragma once

#include "engine/model/CellGraph.h"
#include "engine/model/Counters.h"
#include "engine/model/Seed.h"
#include "engine/model/Stage.h"
#include "engine/model/Track.h"
#include "engine/model/TrackFeatures.h"
#include "engine/model/Vertex.h"

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace tracklens {

struct StageReport {
    /// Hits, cells, links, n-tuplets, fitted n-tuplets, highPurity tracks or vertices.
    std::uint64_t count = 0;
    double milliseconds = 0; ///< when it last ran
    bool cached = false;     ///< kept from an earlier run
};

/// What is particular to tracks that were read from a file.
struct ImportFacts {
    std::vector<Index> lackingHits; ///< by track: how many of its ids name no hit of the event
    bool hasVertices = false;
    std::vector<std::string> notes; ///< what did not suit the event, for the user
};

/// What one run found. Its order and every number in it, times apart, depend on the input alone.
struct Result {
    std::vector<Track> tracks;    ///< those of the quality that was asked for, or better
    std::vector<Vertex> vertices; ///< in descending order of Σ pT²
    std::vector<Seed> seeds;      ///< of each track's innermost three layers; only if asked for
    std::vector<Index> trackHits;
    std::vector<Index> trackCells; ///< only with `graph`
    /// Null unless asked for. Results share one graph for as long as no stage before Fit runs again.
    std::shared_ptr<const CellGraph> graph;
    Counters counters; ///< zero without doStats
    std::array<StageReport, stageCount> stages;
    double milliseconds = 0;                          ///< the whole run, with transfers
    std::shared_ptr<const ImportFacts> imported = {}; ///< null unless another tracker found it
    /// What each track's score was made from. Only under useSelector, with `graph` or RunOptions::withFeatures;
    /// zeros for an unscored track.
    std::vector<TrackFeatures> features = {};

    bool hasVertices() const { return !imported || imported->hasVertices; }

    /// Indices into Event::hits, inside out.
    std::span<const Index> hitsOf(const Track& track) const {
        return {trackHits.data() + track.firstHit, track.hitCount};
    }

    /// Indices into graph->cells, inside out.
    std::span<const Index> cellsOf(const Track& track) const {
        return {&trackCells[track.firstHit], track.layerCount - std::size_t{1}};
    }

    const StageReport& stage(Stage which) const { return stages[static_cast<std::size_t>(which)]; }
};

} // namespace tracklens
