#pragma once

#include "engine/reco/cells/FindLinks.h"

namespace tracklens {

/// Among crowded cells, the CPU may search for many seconds before the links pass their limit. So it first searches a
/// sample, and gives up if that predicts 5/4 of the limit. No cell counts for more than a thousandth of the limit, so
/// by Chernoff's bound the chance that 4/5 of such a prediction exceeds the true count is below exp(−1000/36) = 10⁻¹².
template <class Backend>
void forecastLinks(Backend& backend, const LinkWorkspace& w) {
    constexpr Index stride = 256;         // one of this many cells is searched
    constexpr Index fewCells = 1U << 21U; // their whole search is quick
    const Index cellCount = w.summary->cells.stored;
    if (cellCount <= fewCells)
        return;
    const Index mostForCell = w.links.limit / stride / 1000;
    Counts sampled{};
    backend.sum({nullptr, cellCount / stride}, &sampled, [&](Index group, Counts& counts) {
        // Fibonacci hashing picks the group's cell, so that no regular pattern of hits lines up with the sample.
        const Index cell = group * stride + (group * 0x9E3779B9U >> 24U);
        Index links = 0;
        forEachInnerNeighbour(w, cell, [&](Index) { ++links; });
        counts[0] += lesser(links, mostForCell);
    });
    const std::uint64_t atLeast = std::uint64_t{sampled[0]} * stride * 4 / 5;
    if (atLeast > w.links.limit)
        OverflowGuard{&w.summary->links.links, w.links.limit}.admits(atLeast);
}

} // namespace tracklens
