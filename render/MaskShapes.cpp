#include "render/MaskShapes.h"

#include "engine/model/Mask.h"

namespace tracklens {

void markMaskedHits(Scene& scene, const Snapshot& snapshot, const Palette& palette) {
    const Event& event = *snapshot.event;
    Collection masked{"masked hits", Shape::Points};
    for (Index hit = 0; event.unmasked && hit < event.hits.size(); ++hit) {
        if (isMasked(event, hit))
            masked.add({snapshot.hitPosition(hit)}, palette.maskedHit, {ObjectKind::Hit, hit});
    }
    if (masked.count() == 0)
        return;
    scene.addToLegend("", {groupedDigits(masked.count()) + " masked", palette.maskedHit, Glyph::Dot});
    // A few must be found in a crowded event, so they get a rim; a whole layer should not hide the rest.
    const bool few = masked.count() <= 40;
    masked.size = few ? 7 : masked.count() < 2000 ? 4 : 2;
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
