#pragma once

#include "gui/model/AppState.h"
#include "render/SceneBuilder.h"

namespace tracklens::gui {

/// How the snapshot is shown: display filters, colours, and the scene that all views draw.
class SceneState : public QObject {
    Q_OBJECT

public:
    explicit SceneState(AppState& state);

    AppState& state() const { return m_state; }
    const SceneOptions& options() const { return m_options; }
    /// Throws Error, and then changes nothing, if their filter is wrong.
    void setOptions(const SceneOptions& options);
    /// Such as change([](SceneOptions& options) { options.links = true; }). The user's own choice of what the scene
    /// would adapt holds for later events too.
    void change(const std::function<void(SceneOptions&)>& edit);
    /// Narrows the scene to suit this event, and every later one.
    void adapt();

    const Palette& palette() const { return *m_palette; }
    void setPalette(const Palette& palette);

    /// A mode or an overlay is called on the GUI thread whenever the scene is built.
    void addColourMode(ColourMode mode);
    void addOverlay(Overlay overlay);
    /// Like an overlay, but drawn with the selection: above the dimmed event, and without drawing that again.
    void addHighlight(Overlay overlay);
    /// Is drawn in place of the event, the overlays and the highlight, until an empty one is set.
    void setSubstitute(Overlay substitute);
    void setNarrowing(decltype(SceneBuilder::narrow) narrow) { m_builder.narrow = std::move(narrow); }
    /// Has the last word on both the scene and the highlight.
    void setFinish(std::function<void(Scene&)> finish) { m_finish = std::move(finish); }
    const std::vector<ColourMode>& colourModes() const { return m_builder.colourModes; }
    /// To be called when a colour mode or an overlay would now draw something else.
    void rebuildScene();
    void rebuildHighlight();

    /// RunState::shown(), unless there is a substitute: that is made from the snapshot.
    const Snapshot& drawn() const { return m_builder.substitute ? m_state.snapshot() : m_state.run().shown(); }
    /// Of drawn(); the highlight is always of the snapshot.
    const Scene& scene();
    const Scene& highlight();
    const Envelope& extent();
    double buildMilliseconds() const { return m_buildMilliseconds; }

    /// The object under the pointer, which every view marks.
    ObjectRef hovered() const { return m_hovered; }
    void setHovered(ObjectRef object);

signals:
    void optionsChanged(); ///< also for the palette and the list of colour modes
    void sceneChanged();
    void highlightChanged();
    void hoveredChanged();

private:
    SceneOptions adapted(const SceneOptions& options) const;
    void followSnapshot();
    Scene previewScene();

    AppState& m_state;
    SceneOptions m_options;
    const Palette* m_palette = &Palette::dark();
    SceneBuilder m_builder;
    std::vector<Overlay> m_highlights;
    std::function<void(Scene&)> m_finish = [](Scene&) {};
    Snapshot m_builtFor;
    std::weak_ptr<const Event> m_adaptedTo;
    bool m_hasAdapted = false; ///< and has not yet said so
    std::optional<Scene> m_scene;
    std::optional<Scene> m_highlight;
    double m_buildMilliseconds = 0;
    ObjectRef m_hovered;
};

} // namespace tracklens::gui
