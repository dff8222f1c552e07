#include "render/PairShapes.h"

#include "engine/analysis/ListedCuts.h"
#include "engine/io/text/Strings.h"
#include "render/DisplayFilter.h"
#include "render/Shapes.h"

#include <numbers>

namespace tracklens {
namespace {

constexpr std::size_t mostCellsOfAKind = 80;

/// The part of a layer within a window along it: of z in the barrel, and of r on a disk.
void addLayerPart(Collection& sections, Collection& rims, const Layer& layer, Interval window, Rgba colour) {
    const bool isBarrel = layer.kind == LayerKind::Barrel;
    const double across = isBarrel ? (layer.minR + layer.maxR) / 2 : (layer.minZ + layer.maxZ) / 2;
    const double from = std::max(window.min, isBarrel ? layer.minZ : layer.minR);
    const double to = std::min(window.max, isBarrel ? layer.maxZ : layer.maxR);
    if (from > to)
        return;
    const auto at = [&](double along, double phi) {
        const double r = isBarrel ? across : along;
        return Vector3{static_cast<float>(r * std::cos(phi)), static_cast<float>(r * std::sin(phi)),
                       static_cast<float>(isBarrel ? along : across)};
    };
    constexpr double pi = std::numbers::pi;
    for (const double phi : {pi / 2, -pi / 2})
        sections.add({at(from, phi), at(to, phi)}, colour);
    constexpr int steps = 48;
    for (const double along : {from, to}) {
        for (int step = 0; step < steps; ++step)
            rims.add({at(along, 2 * pi * step / steps), at(along, 2 * pi * (step + 1) / steps)}, colour);
    }
}

void addLayerParts(Scene& scene, const Snapshot& snapshot, const Palette& palette, const PairPicture& picture) {
    const Detector& detector = *snapshot.event->detector;
    const CellParameters& cuts = snapshot.settings.parameters.cells;
    constexpr Interval open{-HUGE_VAL, HUGE_VAL};
    Collection sections{"chosen layers", Shape::Lines, 3, bit(ViewKind::Space) | bit(ViewKind::RZ)};
    Collection rims{"rims of the chosen layers", Shape::Lines, 1.2F, bit(ViewKind::Space) | bit(ViewKind::RPhi)};
    const auto add = [&](Index index, Interval window) {
        const Layer& layer = detector.layers[index];
        const double shift = layer.kind == LayerKind::Barrel ? snapshot.settings.beamSpot.z : 0;
        addLayerPart(sections, rims, layer, {window.min + shift, window.max + shift}, palette.text);
    };
    for (const Index k : picture.elements) {
        if (picture.shape == ParameterShape::PerLayer) {
            add(k, open);
            continue;
        }
        const LayerPair& pair = detector.pairs[k];
        add(pair.inner, detector.layers[pair.inner].kind == LayerKind::Barrel ? Interval{cuts.minZ[k], cuts.maxZ[k]}
                        : cuts.doWindowCuts ? Interval{cuts.minInnerR[k], cuts.maxInnerR[k]}
                                            : open);
        add(pair.outer, cuts.doWindowCuts ? Interval{cuts.minOuter[k], cuts.maxOuter[k]} : open);
    }
    scene.add(std::move(rims));
    scene.add(std::move(sections));
}

void addCellsOfPairs(Scene& scene, const Snapshot& snapshot, const Palette& palette, const PairPicture& picture,
                     const std::string& title) {
    const std::vector<Cell>& cells = snapshot.graph().cells;
    std::array<std::vector<Index>, 2> byKind; // all others, and those of the selected particles
    for (Index index = 0; index < cells.size(); ++index) {
        const Cell& cell = cells[index];
        if (cell.pair != picture.elements.front() && cell.pair != picture.elements.back())
            continue;
        const Index particle = picture.truth ? picture.truth->particleOf(std::array{cell.inner, cell.outer}) : noIndex;
        byKind[particle != noIndex && picture.truth->facts(particle).selected].push_back(index);
    }
    for (std::size_t kind = 0; kind < (picture.truth ? 2 : 1); ++kind) {
        const std::size_t count = byKind[kind].size();
        thinOut(byKind[kind], mostCellsOfAKind);
        const Rgba colour = kind == 1 ? palette.skyBlue : palette.cell;
        const std::string name = kind == 1 ? "true cells" : picture.truth ? "other cells" : "cells";
        Collection lines{name + " of the pair", Shape::Lines, 1};
        for (const Index index : byKind[kind])
            lines.add({snapshot.hitPosition(cells[index].inner), snapshot.hitPosition(cells[index].outer)},
                      colour.withOpacity(kind == 1 ? 0.9 : 0.55), {ObjectKind::Cell, index});
        const std::string drawn = lines.count() < count ? ", " + groupedDigits(lines.count()) + " drawn" : "";
        scene.addToLegend(title, {concat(groupedDigits(count), " ", name, drawn), colour});
        scene.add(std::move(lines));
    }
}

void addLossesOfPairs(Scene& scene, const Snapshot& snapshot, const Palette& palette, const PairPicture& picture,
                      const std::string& title) {
    Collection lines{"lost at the pair", Shape::Lines, 2};
    std::size_t count = 0;
    for (const Index element : picture.elements) {
        const std::string name = elementName(picture.shape, *snapshot.event->detector, element);
        for (const Fate& fate : picture.losses) {
            if (fate.place != name)
                continue;
            ++count;
            const Attempt& attempt = fate.explanation.attempt;
            std::vector<Vector3> points;
            for (const Index hit : attempt.failed.empty() ? attempt.path : attempt.failed.front().hits)
                points.push_back(snapshot.hitPosition(hit));
            addPath(lines, points, palette.vermilion, {ObjectKind::Particle, fate.particle});
        }
    }
    if (count > 0)
        scene.addToLegend(title, {groupedDigits(count) + " lost here", palette.vermilion});
    scene.add(std::move(lines));
}

} // namespace

void addPairShapes(Scene& scene, const Snapshot& snapshot, const Palette& palette, const PairPicture& picture) {
    const bool isPair = picture.shape == ParameterShape::PerPair;
    const std::string title = elementName(picture.shape, *snapshot.event->detector, picture.elements.front()) +
                              (picture.elements.size() > 1 ? ", mirrored" : "");
    scene.addToLegend(title, {isPair ? "within the windows" : "the layer", palette.text});
    if (picture.withCells && isPair)
        addCellsOfPairs(scene, snapshot, palette, picture, title);
    addLayerParts(scene, snapshot, palette, picture);
    if (picture.withCells)
        addLossesOfPairs(scene, snapshot, palette, picture, title);
}

} // namespace tracklens
