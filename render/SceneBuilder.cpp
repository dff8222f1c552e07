#include "render/SceneBuilder.h"

#include "render/DetectorShapes.h"
#include "render/EventShapes.h"
#include "render/SideViewShapes.h"

#include <algorithm>

namespace tracklens {
namespace {

void append(Scene& scene, const Scene& part) {
    scene.collections.insert(scene.collections.end(), part.collections.begin(), part.collections.end());
    scene.legends.insert(scene.legends.end(), part.legends.begin(), part.legends.end());
}

} // namespace

const ColourMode& SceneBuilder::colourMode(const SceneOptions& options, const Event& event) const {
    const auto mode = std::ranges::find(colourModes, options.colourMode, &ColourMode::id);
    return mode == colourModes.end() || (mode->needsTruth && !event.hasTruth()) ? colourModes.front() : *mode;
}

void SceneBuilder::updateSurroundings(const Snapshot& snapshot, const SceneOptions& options, const Palette& palette) {
    const Event& event = *snapshot.event;
    const bool sameDetector = m_event && m_event->detector == event.detector && m_event->modules == event.modules;
    const Envelope extentBefore = m_extent;
    if (m_event != snapshot.event) {
        // The extent only grows within one detector, so that the fisheye does not shift from event to event.
        const Envelope extent = extentOf(event);
        m_extent = sameDetector ? Envelope{std::max(extent.radius, m_extent.radius),
                                           std::max(extent.halfLength, m_extent.halfLength)}
                                : extent;
    }
    const bool allStale = !sameDetector || m_palette != &palette;
    if (allStale || m_detectorOptions != options.detector)
        m_detectorScene = options.detector.visible ? detectorScene(event, options.detector, palette) : Scene();
    const auto field = options.field ? std::optional(snapshot.settings.field) : std::nullopt;
    if (allStale || m_field != field || m_extent != extentBefore)
        m_fieldScene = field ? fieldScene(*field, m_extent, palette) : Scene();
    m_event = snapshot.event;
    m_palette = &palette;
    m_detectorOptions = options.detector;
    m_field = field;
}

Scene SceneBuilder::build(const Snapshot& snapshot, const SceneOptions& options, const Palette& palette,
                          const std::vector<ObjectRef>& selection) {
    Scene scene;
    if (!snapshot.event)
        return scene;
    updateSurroundings(snapshot, options, palette);
    append(scene, m_fieldScene);
    append(scene, m_detectorScene);
    Scene guides;
    if (options.etaGuides)
        addEtaGuides(guides, extentOfLayers(*snapshot.event->detector), snapshot.settings.beamSpot, palette);
    append(scene, guides);
    if (substitute) {
        substitute(scene, snapshot, palette);
    } else {
        addEventShapes(scene, snapshot, options, palette, colourMode(options, *snapshot.event),
                       DisplayFilter(snapshot, options, selection, narrowingOf(snapshot, options)));
        for (const Overlay& overlay : overlays)
            overlay(scene, snapshot, palette);
    }
    // These get the places that the event's labels leave.
    for (const Scene* part : {&guides, &m_detectorScene})
        scene.labels.insert(scene.labels.end(), part->labels.begin(), part->labels.end());
    return scene;
}

} // namespace tracklens
