#include "render/MaskShapes.h"

#include "engine/model/Mask.h"

namespace tracklens {

void markMaskedHits(Scene& scene, const Snapshot& snapshot, const Palette& palette) {
    const Collection* leftOut = scene.find("hits not reconstructed");
    if (!snapshot.event->unmasked || !leftOut)
        return;
    Collection masked{"masked hits", Shape::Points};
    for (std::size_t k = 0; k < leftOut->count(); ++k) {
        if (isMasked(*snapshot.event, leftOut->objects[k].index))
            masked.add({leftOut->corners[k]}, palette.purple, leftOut->objects[k]);
    }
    if (masked.count() == 0)
        return;
    if (const auto legend = std::ranges::find(scene.legends, "Hits", &Legend::title); legend != scene.legends.end()) {
        if (masked.count() == leftOut->count())
            legend->entries.clear();
        legend->entries.push_back({groupedDigits(masked.count()) + " masked", palette.purple});
    }
    // A few must be found in a crowded event, so they get a rim; a whole layer should not hide the rest.
    const bool few = masked.count() <= 40;
    masked.size = few ? 7 : leftOut->size + 1;
    if (few) {
        Collection rims = masked;
        rims.name = "rims of masked hits";
        rims.size = 10;
        std::ranges::fill(rims.colours, palette.text);
        scene.add(std::move(rims));
    }
    scene.add(std::move(masked));
}

} // namespace tracklens
