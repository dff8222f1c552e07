#pragma once

#include "engine/backend/Scratch.h"
#include "engine/reco/cells/Fishbone.h"

namespace tracklens {

/// The CPU's way to the findings of EarlyFishbone. It lists a chunk's linked cells with their directions, and then
/// compares each with eight of its siblings at a time.
class SweepTwins {
public:
    static constexpr Index chunkSize = 4096;

    explicit SweepTwins(const LinkWorkspace& workspace) : m_single{workspace} {}

    void operator()(Index firstCell, Index endCell, Counts& counts) const {
        const LinkWorkspace& w = m_single.w;
        if (w.summary->links.links.stored == 0)
            return;
        // The cells that end on one hit all go to the chunk that holds the last of them.
        const auto firstSibling = [&](Index cell) {
            return cell < w.summary->cells.stored ? w.cells.offsets[w.cells.outer[cell]] : cell;
        };
        const Listed list = listLinkedCells(firstSibling(firstCell), firstSibling(endCell));
        Index first = 0;
        for (Index k = 0; k < list.count; ++k) {
            first = list.ends[first] == list.ends[k] ? first : k;
            m_single.prepare(list.cells[k], counts, [&] { return compare(list, k, first); });
        }
    }

private:
    struct Lists {
        std::array<Scratch<Index>, 2> indices;
        std::array<Scratch<float>, 3> directions;
    };

    struct Listed {
        Index count;
        Index* cells;
        Index* ends; ///< of each one's siblings in this list
        float* x;
        float* y;
        float* z;

        Vector3 direction(Index k) const { return {x[k], y[k], z[k]}; }
        Vector3Of<Floats> direction(EightFrom k) const { return {load(x, k), load(y, k), load(z, k)}; }
    };

    /// Compares entry k of the list with its siblings, which begin at `first`.
    TwinFinding compare(const Listed& list, Index k, Index first) const {
        const Vector3 own = list.direction(k);
        const LinkWorkspace& w = m_single.w;
        const LayerCuts& cuts = w.layers[w.hits.layer[w.cells.outer[list.cells[k]]]];
        TwinJudge judge(w, list.cells[k]);
        for (Index block = first; block < list.ends[k]; block += floatLanes) {
            const Ints twins = areTwins(own, list.direction(EightFrom{block}), cuts);
            const std::uint32_t others =
                firstLanes(list.ends[k] - block) & ~(k - block < floatLanes ? 1U << (k - block) : 0);
            forEachBit(laneMask(twins) & others, block,
                       [&](Index twin) { judge.meet(list.cells[twin], own, list.direction(twin)); });
        }
        return judge.finding();
    }

    Listed listLinkedCells(Index firstCell, Index endCell) const {
        auto& [indices, directions] = ScratchSpace::current->get<Lists>();
        const LinkWorkspace& w = m_single.w;
        Index* const cells = indices[0].withRoomFor(endCell - firstCell + floatLanes);
        Index* next = cells;
        for (Index first = firstCell; first < endCell; first += floatLanes) {
            const std::uint32_t linked = eightFlagsAnywhere(w.links.linked + first) & firstLanes(endCell - first);
            next = appendLanes(next, linked, Ints{} + static_cast<std::int32_t>(first));
        }
        const Index count = next - cells;
        const Index room = count + floatLanes;
        const Listed list{count,
                          cells,
                          indices[1].withRoomFor(room),
                          directions[0].withRoomFor(room),
                          directions[1].withRoomFor(room),
                          directions[2].withRoomFor(room)};
        for (Index k = count, end = count, hit = noIndex; k-- > 0;) {
            __builtin_prefetch(w.links.record + cells[k], 1);
            const Index outer = w.cells.outer[cells[k]];
            const Vector3 direction = between(w.hits.point(outer), w.hits.point(w.cells.inner[cells[k]]));
            end = std::exchange(hit, outer) == outer ? end : k + 1;
            list.ends[k] = end;
            list.x[k] = direction.x;
            list.y[k] = direction.y;
            list.z[k] = direction.z;
        }
        return list;
    }

    EarlyFishbone m_single;
};

} // namespace tracklens
