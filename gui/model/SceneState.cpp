#include "gui/model/SceneState.h"

#include "engine/analysis/tables/Filter.h"
#include "engine/analysis/tables/ObjectTables.h"
#include "gui/model/Text.h"
#include "render/AutomatonShapes.h"
#include "render/SeedShapes.h"

#include <QElapsedTimer>

namespace tracklens::gui {

SceneState::SceneState(AppState& state) : m_state(state) {
    connect(&state.run(), &RunState::snapshotChanged, this, [this] {
        setHovered({});
        followSnapshot();
        rebuildScene();
        if (std::exchange(m_hasAdapted, false))
            emit optionsChanged();
    });
    connect(&state.run(), &RunState::previewChanged, this, &SceneState::rebuildScene);
    // Another preset may give several times the tracks.
    connect(&state.cuts(), &CutState::changed, this, [this, preset = QString()]() mutable {
        const QString& now = m_state.cuts().values().presetName;
        if (std::exchange(preset, now) != now && m_state.run().isBusy())
            m_adaptedTo.reset();
    });
    connect(&state.selection(), &SelectionState::changed, this, [this] {
        if (m_options.isolate)
            rebuildScene();
        rebuildHighlight();
    });
}

void SceneState::setOptions(const SceneOptions& options) {
    if (options == m_options)
        return;
    Filter(options.filter).check(*emptyTable(options.filterTable));
    const bool isRefiltered = options.filter != m_options.filter || options.filterTable != m_options.filterTable;
    m_options = isRefiltered && options.adaptive ? adapted(options) : options;
    rebuildScene();
    rebuildHighlight();
    emit optionsChanged();
}

void SceneState::change(const std::function<void(SceneOptions&)>& edit) {
    SceneOptions options = m_options;
    edit(options);
    const auto chosen = [](const SceneOptions& of) { return std::tie(of.minPt, of.cellStride, of.hitStates); };
    options.adaptive &= chosen(options) == chosen(m_options);
    options.leadingInFull &= options.minPt == m_options.minPt;
    setOptions(options);
}

void SceneState::adapt() {
    SceneOptions options = m_options;
    options.adaptive = true;
    setOptions(adapted(options));
}

SceneOptions SceneState::adapted(const SceneOptions& options) const {
    const Snapshot& snapshot = m_state.snapshot();
    return snapshot.result->graph ? adaptedTo(snapshot, options, m_builder.narrowingOf(snapshot, options)) : options;
}

void SceneState::setPalette(const Palette& palette) {
    m_palette = &palette;
    rebuildScene();
    rebuildHighlight();
    emit optionsChanged();
}

void SceneState::addColourMode(ColourMode mode) {
    m_builder.colourModes.push_back(std::move(mode));
    emit optionsChanged();
}

void SceneState::addOverlay(Overlay overlay) {
    m_builder.overlays.push_back(std::move(overlay));
    rebuildScene();
}

void SceneState::addHighlight(Overlay overlay) {
    m_highlights.push_back(std::move(overlay));
    rebuildHighlight();
}

void SceneState::setSubstitute(Overlay substitute) {
    m_builder.substitute = std::move(substitute);
    rebuildScene();
    rebuildHighlight();
}

void SceneState::rebuildScene() {
    m_scene.reset();
    emit sceneChanged();
}

void SceneState::rebuildHighlight() {
    m_highlight.reset();
    emit highlightChanged();
}

void SceneState::followSnapshot() {
    const Snapshot& snapshot = m_state.snapshot();
    if (m_builtFor.event == snapshot.event && m_builtFor.result == snapshot.result)
        return;
    m_builtFor = snapshot;
    // Once for each event and preset, or the picture would jump while a cut is dragged.
    const std::shared_ptr<const Event>& whole = m_state.events().whole();
    if (snapshot.result->graph && snapshot.event == m_state.currentEvent() &&
        std::exchange(m_adaptedTo, whole).lock() != whole && m_options.adaptive)
        m_hasAdapted = std::exchange(m_options, adapted(m_options)) != m_options;
    m_scene.reset();
    m_highlight.reset();
}

const Scene& SceneState::scene() {
    followSnapshot();
    if (!m_scene) {
        QElapsedTimer timer;
        timer.start();
        m_scene = drawn().result != m_state.snapshot().result
                      ? previewScene()
                      : m_builder.build(m_state.snapshot(), m_options, *m_palette, m_state.selection().objects());
        m_finish(*m_scene);
        m_buildMilliseconds = static_cast<double>(timer.nsecsElapsed()) / 1e6;
    }
    return *m_scene;
}

Scene SceneState::previewScene() {
    SceneOptions options = m_options;
    options.cells = options.links = false;
    Scene scene = m_builder.build(m_state.run().shown(), options, *m_palette);
    scene.notes.emplace_back("Cells, tables and plots follow when the cut rests");
    return scene;
}

const Scene& SceneState::highlight() {
    followSnapshot();
    if (m_highlight)
        return *m_highlight;
    m_highlight.emplace();
    const Snapshot& snapshot = m_state.snapshot();
    if (!snapshot.event || m_builder.substitute)
        return *m_highlight;
    const std::vector<ObjectRef>& selected = m_state.selection().objects();
    if (m_options.automaton && selected.size() == 1 && selected.front().kind == ObjectKind::Track) {
        m_highlight = automatonScene(snapshot, selected.front().index, *m_palette);
    } else if (!selected.empty()) {
        const TrackColouring colouring =
            m_builder.colourMode(m_options, *snapshot.event).make(snapshot, *m_palette, m_options);
        m_highlight = highlightScene(snapshot, selected, *m_palette, &colouring);
        if (snapshot.result->graph) // else no run finished, and the inspector may refuse the settings
            addSeedHelices(*m_highlight, snapshot, m_state.run().inspector(), selected, *m_palette);
    }
    for (const Overlay& overlay : m_highlights)
        overlay(*m_highlight, snapshot, *m_palette);
    m_finish(*m_highlight);
    return *m_highlight;
}

const Envelope& SceneState::extent() {
    scene();
    return m_builder.extent();
}

void SceneState::setHovered(ObjectRef object) {
    if (std::exchange(m_hovered, object) != object)
        emit hoveredChanged();
}

} // namespace tracklens::gui
