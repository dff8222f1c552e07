#include "render/Highlight.h"

#include "render/BeamLine.h"
#include "render/Relatives.h"
#include "render/Shapes.h"

namespace tracklens {

Scene highlightScene(const Snapshot& snapshot, const std::vector<ObjectRef>& objects, const Palette& palette,
                     const TrackColouring* colouring) {
    constexpr std::size_t mostObjects = 5000;
    Scene scene;
    std::vector<ObjectRef> all = objects;
    for (const ObjectRef& object : objects) {
        if (object.kind == ObjectKind::Vertex) {
            for (const Index track : tracksOf(snapshot, object))
                all.push_back({ObjectKind::Track, track});
        }
    }
    if (all.size() > mostObjects) {
        scene.notes.push_back("Highlighting " + groupedDigits(mostObjects) + " of " + groupedDigits(all.size()));
        all.resize(mostObjects);
    }
    const bool few = all.size() <= 12;
    Collection lines{"highlighted lines", Shape::Lines, few ? 2.5F : all.size() <= 100 ? 1.6F : 1};
    Collection hits{"highlighted hits", Shape::Points, few ? 7.F : 3.F};
    Collection vertices{"highlighted vertices", Shape::Points, 11};
    Collection beamLines{"highlighted errors along the beam", Shape::Lines, few ? 2.F : 1.F, beamLineOnly};
    Collection beamPoints{"highlighted points along the beam", Shape::Points, few ? 8.F : 5.F, beamLineOnly};
    for (const ObjectRef& object : all) {
        const bool isTrack = object.kind == ObjectKind::Track;
        const Rgba colour = isTrack && colouring ? colouring->colourOf(object.index).withOpacity(1) : palette.selection;
        const std::vector<Vector3> outline = outlineOf(snapshot, object);
        addPath(lines, outline, colour, object);
        for (const Index hit : hitsOf(snapshot, object))
            hits.add({snapshot.hitPosition(hit)}, palette.selection, {ObjectKind::Hit, hit});
        if (isTrack) {
            addTrackOnBeamLine(beamPoints, beamLines, snapshot, object.index, colour);
        } else if (object.kind == ObjectKind::Vertex) {
            vertices.add({outline.front()}, colour, object);
            addVertexOnBeamLine(beamPoints, beamLines, snapshot, object.index, colour);
        }
    }
    for (Collection* collection : {&lines, &hits, &vertices, &beamLines, &beamPoints})
        scene.add(std::move(*collection));
    return scene;
}

} // namespace tracklens
