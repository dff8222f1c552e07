#include "engine/reco/Storage.h"

#include "engine/backend/Team.h"
#include "engine/reco/Pipeline.h"
#include "engine/reco/ntuplets/FindNtuplets.h"

#include <format>

namespace tracklens {
namespace {

/// Indices are 32 bits wide; this leaves room for a few elements for each item.
constexpr std::size_t maxElements = std::size_t{1} << trackBits;

template <class Group>
std::size_t bytesPerItem(Group& group) {
    std::size_t bytes = 0;
    group.forEachArray([&](std::size_t count, auto*&... arrays) { bytes += count * (sizeof(*arrays) + ...); });
    return bytes;
}

std::size_t withSlack(std::size_t count) {
    return count + count / 4 + 256;
}

/// Loose cuts raise the counts by leaps, and each growth repeats a stage. So an array that is already large doubles.
std::size_t nextCapacity(std::size_t capacity, std::size_t needed, std::size_t itemBytes) {
    constexpr std::size_t largeBytes = 16 << 20;
    return std::max(withSlack(needed), capacity * itemBytes > largeBytes ? 2 * capacity : 0);
}

[[noreturn]] void refuse(Stage stage, std::uint64_t count, Index limit, std::string_view limitName) {
    constexpr std::array<std::string_view, 4> items{"hits", "cells", "links", "n-tuplets"};
    constexpr std::array<std::string_view, 4> advice{
        "Use a smaller event", "Tighten phiCuts, z0Cut or ptCut",
        "Tighten CAThetaCutBarrel, CAThetaCutForward, hardCurvCut, dcaCutInnerTriplet or dcaCutOuterTriplet",
        "Tighten CAThetaCutBarrel, CAThetaCutForward or the dca cuts, raise minHitsPerNtuplet, turn earlyFishbone on"};
    const auto index = static_cast<std::size_t>(stage);
    throw BudgetExceeded(stage, std::format("{}: at least {} {}, but {} allows {}. {}, or raise that limit.",
                                            stageName(stage), count, items[index], limitName, limit, advice[index]));
}

} // namespace

Storage::Storage(Memory& memory, std::size_t budget)
    : m_memory(memory), m_budget(budget > 0 ? budget : memory.freeBytes() / 2) {
    reallocate(m_workspace.summary, 1);
}

template <class T>
void Storage::reallocate(T*& array, std::size_t count) {
    Allocation& allocation = m_allocations[static_cast<const void*>(&array)];
    m_bytes -= allocation.bytes;
    allocation = {};
    // Arrays that start at the same place in a page would compete for the same lines of the CPU's cache.
    const std::size_t stagger = m_allocationCount++ % 21 * 192;
    allocation = {m_memory.allocate(stagger + count * sizeof(T)), count * sizeof(T)};
    m_bytes += allocation.bytes;
    m_peakBytes = std::max(m_peakBytes, m_bytes);
    array = reinterpret_cast<T*>(static_cast<std::byte*>(allocation.block.get()) + stagger);
}

template <class T>
void Storage::upload(const T*& array, const T* values, std::size_t count) {
    if (count == 0)
        return;
    const Allocation& allocation = m_allocations[static_cast<const void*>(&array)];
    if (allocation.bytes < count * sizeof(T))
        reallocate(array, count);
    m_memory.write(const_cast<T*>(array), values, count * sizeof(T));
}

template <class Group>
void Storage::resize(Group& group, std::size_t capacity) {
    // The padding serves the total after the last offset, and SIMD loads past the end.
    group.forEachArray(
        [&](std::size_t count, auto*&... arrays) { (reallocate(arrays, capacity * count + 2 * maskBits), ...); });
    group.capacity = capacity;
}

template <class Group>
void Storage::allot(Group& group, std::size_t bytes, std::size_t maxItems, std::size_t expected) {
    group.limit = std::min(bytes / bytesPerItem(group), maxItems);
    if (group.capacity == 0 || group.capacity > group.limit)
        resize(group, std::min<std::size_t>(withSlack(expected), group.limit));
}

template <class Group>
bool Storage::grow(Group& group, const Tally& tally, Stage stage) {
    if (tally.needed <= group.capacity)
        return false;
    if (tally.needed > group.limit)
        refuse(stage, tally.needed, group.limit, std::format("the memory budget of {} MB", m_budget >> 20));
    resize(group, std::min<std::size_t>(nextCapacity(group.capacity, tally.needed, bytesPerItem(group)), group.limit));
    return true;
}

void Storage::setCuts(CutTables tables, const Field& field) {
    if (field.map && field.map != m_fieldMap) {
        upload(m_fieldValues, field.map->values.data(), field.map->values.size());
        m_fieldMap = field.map;
    }
    tables.cuts.fit.field.values = m_fieldValues;
    Workspace& w = m_workspace;
    upload(w.cuts, &tables.cuts, 1);
    upload(w.layers, tables.layers.data(), tables.layers.size());
    upload(w.pairs, tables.pairs.data(), tables.pairs.size());
    upload(w.pairOfLayers, tables.pairOfLayers.data(), tables.pairOfLayers.size());
    upload(w.builtPairs, tables.builtPairs.data(), tables.builtPairs.size());
}

void Storage::prepare(const Event& event) {
    Workspace& w = m_workspace;
    if (event.detector != m_detector) {
        w.layerCount = event.detector->layers.size();
        const Index stride = longestPath(*event.detector) + maxTwinHits;
        if (w.tracks.stride != stride)
            w.tracks.capacity = 0;
        w.tracks.stride = stride;
        if (w.bins.capacity != w.layerCount * binsPerLayer || !w.bins.offsets)
            resize(w.bins, w.layerCount * binsPerLayer);
        m_detector = event.detector;
    }
    if (event.modules != m_modules) {
        w.moduleCount = event.modules ? event.modules->size() : 0;
        upload(w.modules, event.modules ? event.modules->data() : nullptr, w.moduleCount);
        m_modules = event.modules;
    }

    // Each stage has a fixed share of the budget, so whether an event fits does not depend on those before it.
    const std::size_t hitCount = event.hits.size();
    const std::size_t share = m_budget / 16;
    allot(w.hits, 3 * share, maxElements / sizeof(Hit), hitCount);
    grow(w.hits, {.needed = hitCount}, Stage::Hits);
    allot(w.cells, 4 * share, maxElements, 0);
    allot(w.links, share, maxElements, 0);
    allot(w.tracks, 8 * share, maxElements / w.tracks.stride, 0);
}

std::optional<Stage> Storage::growAfter(const Summary& summary) {
    if (summary.cells.needed > m_workspace.maxCells)
        refuse(Stage::Cells, summary.cells.needed, m_workspace.maxCells, "maxNumberOfDoublets");
    if (grow(m_workspace.cells, summary.cells, Stage::Cells))
        return Stage::Cells;
    if (grow(m_workspace.links, summary.links.links, Stage::Links))
        return Stage::Links;
    if (grow(m_workspace.tracks, summary.ntuplets.tracks, Stage::Ntuplets))
        return Stage::Ntuplets;
    return std::nullopt;
}

} // namespace tracklens
