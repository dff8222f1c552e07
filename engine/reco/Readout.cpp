#include "engine/reco/Readout.h"

#include <algorithm>

namespace tracklens {
namespace {

/// Valid until the next read.
template <class T>
std::span<const T> view(Memory& memory, const T* array, std::size_t count) {
    if (count == 0)
        return {};
    return {static_cast<const T*>(memory.read(array, count * sizeof(T))), count};
}

template <class T>
std::vector<T> copy(Memory& memory, const T* array, std::size_t count) {
    const std::span<const T> values = view(memory, array, count);
    return {values.begin(), values.end()};
}

/// Calls set(record, value) for each record and the element of `array` in the same place.
template <class Record, class T, class Set>
void readColumn(Memory& memory, std::vector<Record>& records, const T* array, const Set& set) {
    const std::span<const T> values = view(memory, array, records.size());
    for (std::size_t k = 0; k < records.size(); ++k)
        set(records[k], values[k]);
}

/// A copy of all that tells a cell's layer pair.
class HostHits {
public:
    HostHits(Memory& memory, const Workspace& w, const Summary& summary)
        : m_cuts(view(memory, w.cuts, 1).front()), m_pairs(copy(memory, w.pairs, w.pairCount)),
          m_pairOfLayers(copy(memory, w.pairOfLayers, square(w.layerCount))),
          m_layers(copy(memory, w.hits.layer, summary.hits.stored)) {
        m_w.cuts = &m_cuts;
        m_w.pairs = m_pairs.data();
        m_w.pairOfLayers = m_pairOfLayers.data();
        m_w.layerCount = w.layerCount;
        m_w.hits.layer = m_layers.data();
        if (std::ranges::all_of(m_pairs, [](const PairCuts& pair) { return pair.laterListing == noIndex; }))
            return;
        using H = HitArrays;
        for (const auto column : {&H::x, &H::y, &H::z, &H::r, &H::phi, &H::sizeY, &H::trustedSizeY})
            m_w.hits.*column = m_columns.emplace_back(copy(memory, w.hits.*column, summary.hits.stored)).data();
    }
    HostHits(const HostHits&) = delete;

    Index pairOf(Index inner, Index outer) const { return m_w.pairOf(inner, outer); }

private:
    Cuts m_cuts;
    std::vector<PairCuts> m_pairs;
    std::vector<Index> m_pairOfLayers;
    std::vector<std::uint16_t> m_layers;
    std::vector<std::vector<float>> m_columns;
    HitWorkspace m_w;
};

} // namespace

Summary readSummary(Memory& memory, const Workspace& w) {
    return view(memory, w.summary, 1).front();
}

void readTracksAndVertices(Memory& memory, const Workspace& w, const Summary& summary, const RunOptions& options,
                           Result& result) {
    const std::size_t count = summary.output.stored;
    result.tracks = copy(memory, w.output.tracks, count);
    result.trackHits = copy(memory, w.output.hits, count * w.tracks.stride);
    result.vertices = copy(memory, w.vertices.ranked, summary.vertices.found.stored);
    if (options.withSeeds)
        result.seeds = copy(memory, w.output.seeds, count);
    if (options.withGraph)
        result.trackCells = copy(memory, w.output.cells, count * w.tracks.stride);
}

std::vector<TrackFeatures> readFeatures(Memory& memory, const Workspace& w, const Summary& summary) {
    const std::vector<Index> written = copy(memory, w.output.ntuplet, summary.output.stored);
    const std::vector<float> scores = copy(memory, w.scores.score, summary.ntuplets.tracks.stored);
    const std::span<const StoredFeatures> all = view(memory, w.scores.features, scores.size());
    std::vector<TrackFeatures> features(written.size());
    for (std::size_t k = 0; k < written.size(); ++k) {
        if (scores[written[k]] != unscored)
            features[k] = all[written[k]];
    }
    return features;
}

CellGraph readGraph(Memory& memory, const Workspace& w, const Summary& summary) {
    const std::vector<Index> rows = copy(memory, w.hits.row, summary.hits.stored);
    const HostHits hits(memory, w, summary);
    CellGraph graph;
    graph.cells.resize(summary.cells.stored);
    readColumn(memory, graph.cells, w.cells.inner, [](Cell& cell, Index hit) { cell.inner = hit; });
    readColumn(memory, graph.cells, w.cells.outer, [&](Cell& cell, Index outer) {
        cell.pair = hits.pairOf(cell.inner, outer);
        cell.inner = rows[cell.inner];
        cell.outer = rows[outer];
    });
    readColumn(memory, graph.cells, w.links.linked, [](Cell& cell, std::uint8_t linked) { cell.linked = linked != 0; });
    readColumn(memory, graph.cells, w.links.record, [](Cell& cell, const CellRecord& record) {
        cell.killed = cell.linked && (record.marks.killed || record.marks.killedLate);
        cell.onTrack = cell.linked && record.longestTrack != noKey;
    });
    graph.links.resize(summary.links.links.stored);
    readColumn(memory, graph.links, w.links.inner, [](Link& link, Index cell) { link.inner = cell; });
    readColumn(memory, graph.links, w.links.outer, [](Link& link, Index cell) { link.outer = cell; });
    return graph;
}

Counters countersOf(const Summary& summary) {
    return {.nEvents = 1,
            .nHits = summary.hits.stored,
            .nCells = summary.cells.stored,
            .nTuples = summary.ntuplets.tracks.stored,
            .nFitTracks = summary.fit.tracks[0],
            .nLooseTracks = summary.quality[0],
            .nGoodTracks = summary.quality[1],
            .nUsedHits = summary.ntuplets.use[0],
            .nDupHits = summary.ntuplets.use[1],
            .nKilledCells = summary.links.cells[1] + summary.ntuplets.lateCells[0],
            .nEmptyCells = summary.cells.stored - summary.links.cells[0],
            .nZeroTrackCells = summary.ntuplets.use[2],
            .nFishCells = summary.links.cells[2]};
}

std::uint64_t countOf(const Summary& summary, Stage stage) {
    const std::array<Index, stageCount> counts{
        summary.hits.stored,          summary.cells.stored,
        summary.links.links.stored,   summary.ntuplets.tracks.stored,
        summary.fit.tracks[0],        summary.quality[2] - summary.vertices.missed[0],
        summary.vertices.found.stored};
    return counts[static_cast<std::size_t>(stage)];
}

} // namespace tracklens
