#include "gui/features/lessons/LessonRunner.h"

#include "engine/config/ParameterAccess.h"
#include "render/CutShapes.h"
#include "render/Projection.h"

namespace tracklens::gui {
namespace {

/// Empty if the step's focus is not on a cut.
QString focusedCut(const LessonStep& step) {
    return step.focus.startsWith("cut.") ? toQString(findParameter(step.focus.mid(4).toStdString()).key) : QString();
}

} // namespace

LessonRunner::LessonRunner(Model& model, Shell& shell) : m_model(model), m_state(model.state), m_shell(shell) {
    const auto checkSoon = [this] {
        if (m_lesson)
            m_check.start();
    };
    connect(&m_state, &AppState::activityChanged, this, checkSoon);
    connect(&m_state.selection(), &SelectionState::changed, this, checkSoon);
    connect(&model.generator, &GeneratorState::changed, this, checkSoon);
    connect(&model.player, &Player::changed, this, checkSoon);
    connect(&model.views, &ViewState::layoutChanged, this, checkSoon);
    connect(&shell.panels().tabs(), &QTabWidget::currentChanged, this, checkSoon);
    connect(&model.session, &SessionState::resumed, this, &LessonRunner::finish);
    model.scene.addOverlay([this](Scene& scene, const Snapshot& snapshot, const Palette& palette) {
        if (m_candidates && m_candidatesOf.lock() == snapshot.event)
            addCutShapes(scene, snapshot, palette, *step().drawn, *m_candidates);
    });
}

void LessonRunner::start(Lesson lesson) {
    m_model.player.close();
    m_model.session.suspend();
    m_candidates.reset();
    m_lesson = std::move(lesson);
    m_model.analysis.setSelection({});
    m_model.analysis.setBaseline({});
    goTo(0);
}

void LessonRunner::goTo(int step) {
    if (!m_lesson || step < 0 || step >= std::ssize(m_lesson->steps))
        return;
    m_position = step;
    m_isStaged = false;
    m_candidates.reset();
    m_answer = NAN;
    const LessonStep& next = this->step();
    m_progress = {withMeasures(next.text, nullptr), withMeasures(next.task, nullptr), withMeasures(next.done, nullptr)};
    m_model.player.close();
    m_state.setTruthHidden(!next.stage.truth);
    showEvent();
    emit stepChanged();
    arrangePanels();
}

void LessonRunner::showEvent() {
    const LessonStage& stage = step().stage;
    const auto whenShown = [this, ticket = ++m_ticket] {
        if (ticket == m_ticket)
            arrangePicture();
    };
    m_job.cancel();
    if (!stage.event)
        return m_model.generator.generateWith(stage.generator, m_lesson->detector, stage.cuts, whenShown);
    m_model.generator.reset(stage.generator);
    m_job.start(
        [this, whenShown, stage, detector = m_lesson->detector](const std::stop_token&) -> Job::Continuation {
            const auto event = EventReader().read(*stage.event);
            if (event->detector->name != detector->name || event->detector->layers.size() != detector->layers.size())
                throw Error(stage.event->hits.displayName() + " is not an event of the lesson's detector, " +
                            detector->name);
            validate(stage.cuts.settings.parameters, *event->detector);
            Loaded loaded = Loaded::of(event, *stage.event);
            loaded.cuts = stage.cuts;
            loaded.whenShown = whenShown;
            return [this, loaded] { m_state.show(loaded); };
        },
        [this](const QString& problem) { emit m_state.failed(problem); });
}

void LessonRunner::arrangePanels() {
    const LessonStage& stage = step().stage;
    Panels& panels = m_shell.panels();
    m_model.views.setWorkspace(WorkspaceKind::Display);
    emit m_shell.cutSearchWanted(focusedCut(step()));
    panels.spotlight().choose(focusedCut(step()).isEmpty() ? step().focus : "cut." + focusedCut(step()));
    panels.showOnlyDocks(stage.panels);
    panels.showTab(stage.tab);
    m_model.views.setTabsShown(!stage.tab.isEmpty());
    m_model.views.setFitPage(stage.fitPage);
    panels.setTabsShare(stage.tab == "fits" ? 0.72 : 0.4);
    panels.fitDocks();
    panels.views().resetLayout();
    m_model.views.setShownViews(stage.views);
}

void LessonRunner::arrangePicture() {
    const LessonStage& stage = step().stage;
    if (QAction* lost = m_shell.actions().find("analysis.lost"))
        lost->setChecked(stage.lostParticles);
    m_model.scene.setOptions(stage.scene);
    ViewState& views = m_model.views;
    views.resetCameras();
    views.setCameraPreset(stage.camera);
    views.setShownViews(stage.views);
    for (const ViewKind kind : allViews) {
        Camera camera = views.camera(kind);
        camera.halfWidth /= stage.zoom;
        if (kind != ViewKind::BeamLine)
            camera.halfHeight /= stage.zoom;
        if (stage.zoom != 1 && kind == ViewKind::BeamLine)
            camera.target.x = stage.centre.z;
        else if (stage.zoom != 1)
            camera.target = Projection{kind, 0, m_model.scene.extent()}.apply(stage.centre);
        views.setCamera(kind, camera);
    }
    const QString& focus = step().focus;
    if (focus.startsWith("generator."))
        emit m_model.generator.settingWanted(focus.section(u'.', 1));
    else if (!focus.isEmpty())
        emit m_state.parameterWanted(focus == "field" ? focus : focusedCut(step()));
    m_selectedIn.reset();
    m_isStaged = true;
    m_check.start();
    if (step().drawn)
        sampleCandidates();
}

/// Once for a step: the same ones then change sides as the cut moves.
void LessonRunner::sampleCandidates() {
    constexpr std::size_t most = 40;
    const Snapshot snapshot = m_state.snapshot();
    m_model.scene.rebuildScene();
    if (!snapshot.result->graph)
        return;
    m_job.start(
        [this, snapshot, range = *step().drawn](const std::stop_token& stop) {
            return
                [this, event = snapshot.event,
                 found = candidatesInRange({snapshot.event, snapshot.settings, snapshot.result}, range, most, stop)] {
                    m_candidates = found;
                    m_candidatesOf = event;
                    m_model.scene.rebuildScene();
                };
        },
        [this](const QString& problem) { emit m_state.failed(problem); });
}

void LessonRunner::setAnswer(double answer) {
    m_answer = answer;
    check();
}

void LessonRunner::check() {
    if (!m_lesson || !m_isStaged || m_state.activity() != Activity::Current || m_model.generator.isBusy())
        return;
    if (step().selectsTrack &&
        std::exchange(m_selectedIn, m_state.events().whole()).lock() != m_state.events().whole()) {
        if (const Index track = hardestTrack(*m_state.snapshot().result); track != noIndex)
            m_state.selection().set({{ObjectKind::Track, track}});
    }
    Observation now(m_model, m_shell.panels(), m_answer);
    const bool holds = std::ranges::all_of(step().until, [&](const StepCondition& condition) {
        const double value = condition.measure.value(now);
        return !std::isnan(value) && condition.compare(value, condition.value);
    });
    m_progress = {withMeasures(step().text, &now), withMeasures(step().task, &now), withMeasures(step().done, &now),
                  holds, holds || m_progress.wasDone};
    emit progressed();
}

void LessonRunner::finish() {
    m_lesson.reset();
    m_candidates.reset();
    m_shell.panels().spotlight().choose({});
    ++m_ticket;
    m_job.cancel();
    m_model.player.close();
    emit m_shell.cutSearchWanted({});
    emit stepChanged();
}

} // namespace tracklens::gui
