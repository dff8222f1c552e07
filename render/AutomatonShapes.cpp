#include "render/AutomatonShapes.h"

#include "render/Relatives.h"
#include "render/Shapes.h"

#include <algorithm>
#include <set>

namespace tracklens {

Surroundings surroundingsOf(const Snapshot& snapshot, Index track) {
    const ObjectRef subject{ObjectKind::Track, track};
    const CellGraph& graph = snapshot.graph();
    const std::vector<Index> hits = hitsOf(snapshot, subject);
    Surroundings found{cellsOf(snapshot, subject), {}, {}, tracksOf(snapshot, subject)};
    std::erase(found.rivals, track);
    std::ranges::sort(found.rivals);
    std::ranges::sort(found.own);
    const auto isOwn = [&](Index cell) { return std::ranges::binary_search(found.own, cell); };
    std::set<Index> linked;
    for (const Link& link : graph.links) {
        if (isOwn(link.inner) != isOwn(link.outer))
            linked.insert(isOwn(link.inner) ? link.outer : link.inner);
    }
    found.neighbours.assign(linked.begin(), linked.end());
    for (Index index = 0; index < graph.cells.size(); ++index) {
        const Cell& cell = graph.cells[index];
        const auto touches = [&](Index hit) { return hit == cell.inner || hit == cell.outer; };
        if (std::ranges::any_of(hits, touches) && !isOwn(index) && !linked.contains(index))
            found.competitors.push_back(index);
    }
    return found;
}

Scene automatonScene(const Snapshot& snapshot, Index track, const Palette& palette) {
    const Surroundings around = surroundingsOf(snapshot, track);
    Scene scene;
    Legend legend{"Around track " + std::to_string(track), {}, false, spatialViews};
    const auto draw = [&](const std::vector<Index>& indices, ObjectKind kind, const std::string& name, Rgba colour,
                          float width, float dot) {
        Collection lines{name, Shape::Lines, width};
        Collection ends{"hits of " + name, Shape::Points, dot};
        const Rgba shade =
            colour.withOpacity(colour.alpha / 255.0 * std::clamp(8 / std::sqrt(indices.size() + 1.0), 0.25, 1.0));
        for (const Index index : indices) {
            std::vector<Vector3> path;
            for (const Index hit : hitsOf(snapshot, {kind, index}))
                ends.add({path.emplace_back(snapshot.hitPosition(hit))}, colour, {ObjectKind::Hit, hit});
            addPath(lines, path, shade, {kind, index});
        }
        scene.add(std::move(lines));
        scene.add(std::move(ends));
        legend.entries.insert(legend.entries.begin(), {name + ": " + groupedDigits(indices.size()), colour,
                                                       kind == ObjectKind::Cell ? Glyph::Cell : Glyph::Line});
    };
    // A rival nearly coincides with the track, so it is a broad band beneath.
    draw(around.rivals, ObjectKind::Track, "rival n-tuplets", palette.vermilion.withOpacity(0.5), 9, 8);
    draw(around.competitors, ObjectKind::Cell, "competing cells", palette.cell, 1, 4);
    draw(around.neighbours, ObjectKind::Cell, "linked neighbours", palette.green, 5, 7);
    draw(around.own, ObjectKind::Cell, "its cells", palette.selection, 2, 7);
    scene.legends.push_back(legend);
    return scene;
}

} // namespace tracklens
