#pragma once

#include "render/ColourModes.h"
#include "render/DisplayFilter.h"
#include "render/Highlight.h"
#include "render/Shapes.h"

namespace tracklens {

/// Adds extra lines, points, labels or legends to a scene, on top of the event.
using Overlay = std::function<void(Scene&, const Snapshot&, const Palette&)>;

/// Makes the scene of a snapshot. It keeps the detector and the field, which seldom change.
class SceneBuilder {
public:
    std::vector<ColourMode> colourModes = standardColourModes();
    std::vector<Overlay> overlays;
    Overlay substitute; ///< if set, it is drawn in place of the event and the overlays
    /// What a SceneOptions::filter that is not empty means.
    std::function<Narrowing(const Snapshot&, const SceneOptions&)> narrow;

    Narrowing narrowingOf(const Snapshot& snapshot, const SceneOptions& options) const {
        return narrow && !options.filter.empty() ? narrow(snapshot, options) : Narrowing();
    }

    /// `selection` matters only with SceneOptions::isolate.
    Scene build(const Snapshot& snapshot, const SceneOptions& options, const Palette& palette,
                const std::vector<ObjectRef>& selection = {});

    /// The mode that the options name; the first if that is unknown, or needs truth that the event lacks.
    const ColourMode& colourMode(const SceneOptions& options, const Event& event) const;

    /// That of the event last built.
    const Envelope& extent() const { return m_extent; }

private:
    void updateSurroundings(const Snapshot& snapshot, const SceneOptions& options, const Palette& palette);

    std::shared_ptr<const Event> m_event;
    Envelope m_extent;
    const Palette* m_palette = nullptr;
    DetectorOptions m_detectorOptions;
    std::optional<Field> m_field;
    Scene m_detectorScene;
    Scene m_fieldScene;
};

} // namespace tracklens
