#include "render/SeedShapes.h"

#include "engine/reco/Inspection.h"

namespace tracklens {

Seed seedOf(const Snapshot& snapshot, const Inspector& inspector, ObjectRef object) {
    Link link;
    if (object.kind == ObjectKind::Link) {
        link = snapshot.graph().links[object.index];
    } else if (object.kind == ObjectKind::Track) {
        const auto cells = snapshot.result->cellsOf(snapshot.result->tracks[object.index]);
        link = {cells[0], cells[1]};
    } else {
        return {};
    }
    const Cell& inner = snapshot.graph().cells[link.inner];
    return inspector.seed(inner.inner, inner.outer, snapshot.graph().cells[link.outer].outer);
}

void addSeedHelices(Scene& scene, const Snapshot& snapshot, const Inspector& inspector,
                    const std::vector<ObjectRef>& objects, const Palette& palette) {
    constexpr std::size_t mostObjects = 12;
    constexpr int dashes = 24;
    constexpr double overshoot = 1.3;
    if (objects.size() > mostObjects)
        return;
    Collection lines{"seed helices", Shape::Lines, 1.6F};
    for (const ObjectRef object : objects) {
        const Seed seed = seedOf(snapshot, inspector, object);
        if (!seed.valid)
            continue;
        const Helix helix = seed.helix(snapshot.settings.beamSpot);
        const double from = helix.arcLengthTo(snapshot.fromBeamSpot(seed.position));
        const double to =
            helix.arcLengthTo(snapshot.fromBeamSpot(snapshot.hitPosition(hitsOf(snapshot, object).back())));
        const auto at = [&](double dash) {
            return snapshot.toDetectorFrame(helix.positionAt(from + overshoot * (to - from) * dash / dashes));
        };
        for (int dash = 0; dash < dashes; ++dash)
            lines.add({at(dash), at(dash + 0.6)}, palette.text, object);
    }
    if (lines.count() > 0)
        scene.addToLegend("", {"seed", palette.text, Glyph::Dashes});
    scene.add(std::move(lines));
}

} // namespace tracklens
