#include "engine/reco/Storage.h"

#include "engine/backend/BitMasks.h"
#include "engine/reco/OutOfMemory.h"
#include "engine/reco/Pipeline.h"

#include <format>

namespace tracklens {
namespace {

/// Indices are 32 bits wide; this leaves room for a few elements for each item.
constexpr std::size_t maxElements = std::size_t{1} << trackBits;
constexpr std::string_view widestIndex = "an index of 32 bits";

/// Calls visit(array, elements for each item) with the arrays of all stages that are sized by `item`.
template <class Visit>
void forEachArrayPer(Per item, Workspace& w, const Visit& visit) {
    forEachStageArrays(w, [&](auto& stageArrays) {
        stageArrays.forEachArray([&](Per per, std::size_t count, auto*&... arrays) {
            const bool perTrackHit = per == Per::TrackHit;
            if ((perTrackHit ? Per::Track : per) == item)
                (visit(arrays, perTrackHit ? count * w.tracks.stride : count), ...);
        });
    });
}

std::size_t bytesPer(Per item, Workspace& w) {
    std::size_t bytes = 0;
    forEachArrayPer(item, w, [&]<class T>(T*, std::size_t count) { bytes += count * sizeof(T); });
    return bytes;
}

/// Each stage has a fixed share of the budget, so whether an event fits does not depend on those before it.
std::size_t shareOf(Stage stage, std::size_t budget) {
    constexpr std::array<std::size_t, 4> sixteenths{3, 4, 1, 8};
    return budget / 16 * sixteenths[static_cast<std::size_t>(stage)];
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
    throw BudgetExceeded(stage, std::format("{}: at least {} {}, but {} allows {}. {}{}.", stageName(stage), count,
                                            items[static_cast<std::size_t>(stage)], limitName, limit, adviceFor(stage),
                                            limitName == widestIndex ? "" : ", or raise that limit"));
}

} // namespace

std::string_view adviceFor(Stage stage) {
    constexpr std::array<std::string_view, 4> advice{
        "Use a smaller event", "Tighten phiCuts, z0Cut or ptCut",
        "Tighten CAThetaCutBarrel, CAThetaCutForward, hardCurvCut, dcaCutInnerTriplet or dcaCutOuterTriplet",
        "Tighten CAThetaCutBarrel, CAThetaCutForward or the dca cuts, raise minHitsPerNtuplet, turn earlyFishbone on"};
    return advice[static_cast<std::size_t>(std::min(stage, Stage::Ntuplets))];
}

Storage::Storage(Memory& memory, MemoryAccount& account) : m_memory(memory), m_account(account) {
    reallocate(m_workspace.summary, 1);
}

template <class T>
void Storage::reallocate(T*& array, std::size_t count) {
    Allocation& allocation = m_allocations[static_cast<const void*>(&array)];
    allocation = {};
    // Arrays that start at the same place in a page would compete for the same lines of the CPU's cache.
    // 21 steps of three lines fill a page of 4 KiB.
    const std::size_t stagger = m_allocationCount++ % 21 * 192;
    const std::size_t bytes = count * sizeof(T);
    Memory::Block charge(nullptr, [bytes](void* account) { static_cast<MemoryAccount*>(account)->giveBack(bytes); });
    m_account.take(bytes);
    charge.reset(&m_account);
    allocation = {std::move(charge), m_memory.allocate(stagger + bytes), bytes};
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

void Storage::resize(ArrayGroup& group, Per item, std::size_t capacity) {
    // The padding serves the total after the last offset, and SIMD loads past the end.
    forEachArrayPer(item, m_workspace,
                    [&](auto*& array, std::size_t count) { reallocate(array, capacity * count + 2 * maskBits); });
    group.capacity = capacity;
}

void Storage::allot(ArrayGroup& group, Per item, Stage stage, std::size_t maxItems, std::size_t expected) {
    group.limit = std::min(shareOf(stage, m_account.limit()) / bytesPer(item, m_workspace), maxItems);
    if (group.capacity == 0 || group.capacity > group.limit)
        allocatingFor(stage, [&] { resize(group, item, std::min<std::size_t>(withSlack(expected), group.limit)); });
}

bool Storage::grow(ArrayGroup& group, Per item, Stage stage, const Tally& tally) {
    if (tally.needed <= group.capacity)
        return false;
    if (tally.needed > group.limit) {
        const bool isBudget = group.limit == shareOf(stage, m_account.limit()) / bytesPer(item, m_workspace);
        refuse(stage, tally.needed, group.limit, isBudget ? m_account.describeLimit() : widestIndex);
    }
    const std::size_t capacity = nextCapacity(group.capacity, tally.needed, bytesPer(item, m_workspace));
    allocatingFor(stage, [&] { resize(group, item, std::min<std::size_t>(capacity, group.limit)); });
    return true;
}

void Storage::setCuts(CutTables tables, const Field& field) {
    if (field.map && field.map != m_fieldMap) {
        upload(m_fieldValues, field.map->values.data(), field.map->values.size());
        m_fieldMap = field.map;
    }
    tables.cuts.fit.field.values = m_fieldValues;
    Workspace& w = m_workspace;
    w.pairCount = tables.pairs.size();
    // The tables travel as one block, since each transfer waits for the driver. That whose size varies comes last.
    const auto forEachTable = [&](const auto& visit) {
        std::size_t offset = 0;
        const auto place = [&]<class T>(const T*& table, const T* values, std::size_t count) {
            visit(table, offset, std::as_bytes(std::span(values, count)));
            offset += (count * sizeof(T) / 64 + 1) * 64;
        };
        place(w.cuts, &tables.cuts, 1);
        place(w.layers, tables.layers.data(), tables.layers.size());
        place(w.pairs, tables.pairs.data(), tables.pairs.size());
        place(w.pairOfLayers, tables.pairOfLayers.data(), tables.pairOfLayers.size());
        if (tables.selector)
            place(w.selector, &*tables.selector, 1);
        place(w.builtPairs, tables.builtPairs.data(), tables.builtPairs.size());
    };
    std::vector<std::byte> block;
    forEachTable([&](const auto*, std::size_t offset, std::span<const std::byte> bytes) {
        block.resize(offset);
        block.insert(block.end(), bytes.begin(), bytes.end());
    });
    upload(m_tables, block.data(), block.size());
    forEachTable([&]<class T>(const T*& table, std::size_t offset, std::span<const std::byte>) {
        table = reinterpret_cast<const T*>(m_tables + offset);
    });
    if (tables.selector && w.scores.capacity == 0)
        resize(w.scores, Per::Slice, beamSlices);
}

void Storage::prepare(const Event& event, Index twinHits) {
    Workspace& w = m_workspace;
    if (event.detector != m_detector) {
        w.layerCount = event.detector->layers.size();
        m_longestPath = longestPath(*event.detector);
        if (w.bins.capacity != w.layerCount * binsPerLayer || !w.bins.offsets)
            resize(w.bins, Per::Bin, w.layerCount * binsPerLayer);
        m_detector = event.detector;
    }
    if (std::exchange(w.tracks.stride, m_longestPath + twinHits) != m_longestPath + twinHits)
        w.tracks.capacity = 0;
    if (event.modules != m_modules) {
        w.moduleCount = event.modules ? event.modules->size() : 0;
        upload(w.modules, event.modules ? event.modules->data() : nullptr, w.moduleCount);
        m_modules = event.modules;
    }

    const std::size_t hitCount = event.hits.size();
    allot(w.hits, Per::Hit, Stage::Hits, maxElements / sizeof(Hit), hitCount);
    grow(w.hits, Per::Hit, Stage::Hits, {.needed = hitCount});
    allot(w.cells, Per::Cell, Stage::Cells, maxElements, 0);
    allot(w.links, Per::Link, Stage::Links, maxElements, 0);
    allot(w.tracks, Per::Track, Stage::Ntuplets, maxElements / w.tracks.stride, 0);
}

std::optional<Stage> Storage::growAfter(const Summary& summary) {
    if (summary.cells.needed > m_workspace.maxCells)
        refuse(Stage::Cells, summary.cells.needed, m_workspace.maxCells, "maxNumberOfDoublets");
    if (grow(m_workspace.cells, Per::Cell, Stage::Cells, summary.cells))
        return Stage::Cells;
    if (grow(m_workspace.links, Per::Link, Stage::Links, summary.links.links))
        return Stage::Links;
    if (grow(m_workspace.tracks, Per::Track, Stage::Ntuplets, summary.ntuplets.tracks))
        return Stage::Ntuplets;
    return std::nullopt;
}

} // namespace tracklens
