#include "gui/lessons/LessonRunner.h"

#include "engine/config/ParameterAccess.h"
#include "gui/MainWindow.h"
#include "gui/Text.h"
#include "gui/analysis/Analysis.h"
#include "gui/cuts/CutsPanel.h"
#include "gui/generator/GeneratorPanel.h"
#include "gui/playback/FitPanel.h"
#include "gui/playback/PlaybackBar.h"
#include "gui/playback/Player.h"
#include "gui/views/ViewArea.h"

#include <QDockWidget>
#include <QLineEdit>
#include <QSplitter>
#include <QTabWidget>

namespace tracklens {
namespace {

/// Empty if the step's focus is not on a cut.
QString focusedCut(const LessonStep& step) {
    return step.focus.startsWith("cut.") ? toQString(findParameter(step.focus.mid(4).toStdString()).key) : QString();
}

void searchCuts(MainWindow& window, const QString& text) {
    window.cuts().findChild<QLineEdit*>("cut search")->setText(text);
}

} // namespace

LessonRunner::LessonRunner(MainWindow& window, GeneratorPanel& generator)
    : QObject(&window), m_window(window), m_state(window.state()), m_generator(generator) {
    m_check.setSingleShot(true);
    connect(&m_check, &QTimer::timeout, this, &LessonRunner::check);
    const auto checkSoon = [this] {
        if (m_lesson)
            m_check.start(0);
    };
    connect(&m_state, &AppState::activityChanged, this, checkSoon);
    connect(&m_state, &AppState::selectionChanged, this, checkSoon);
    connect(&generator.generator(), &GeneratorState::changed, this, checkSoon);
    connect(&playerOf(window), &Player::changed, this, checkSoon);
    connect(&window.tabs(), &QTabWidget::currentChanged, this, checkSoon);
    connect(window.findChild<FitPanel*>(), &FitPanel::pageChanged, this, checkSoon);
    connect(&m_state, &AppState::eventChanged, this, [this] {
        if (m_lesson && !m_state.isWorkAside())
            finish();
    });
}

void LessonRunner::start(Lesson lesson) {
    playerOf(m_window).close();
    if (!m_lesson) {
        m_before = {{}, m_generator.generator().settings(), m_state.wholeEvent(), m_state.isTruthHidden()};
        Session& picture = m_before.picture;
        picture.scene = m_window.scene().options();
        picture.shownViews = m_window.views().shownViews();
        picture.cameras = m_window.views().cameras();
        if (m_state.snapshot().event == m_state.currentEvent())
            picture.selection = m_state.anchors();
        picture.layout = m_window.saveLayout();
        picture.trials = m_window.saveTrials();
        m_window.files().setWorkAside();
        m_window.restoreTrials({});
    }
    m_lesson = std::move(lesson);
    m_window.analysis().state().setSelection({});
    m_window.analysis().state().setBaseline({});
    goTo(0);
}

void LessonRunner::goTo(int step) {
    if (!m_lesson || step < 0 || step >= std::ssize(m_lesson->steps))
        return;
    m_position = step;
    m_isStaged = false;
    m_answer = NAN;
    const LessonStep& next = this->step();
    m_progress = {withMeasures(next.text, nullptr), withMeasures(next.task, nullptr), withMeasures(next.done, nullptr)};
    playerOf(m_window).close();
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
        return m_generator.generator().generateWith(stage.generator, m_lesson->detector, stage.cuts, whenShown);
    m_generator.generator().reset(stage.generator);
    m_job.start(
        [this, whenShown, stage, detector = m_lesson->detector](const std::stop_token&) -> Worker::Continuation {
            const auto event = EventReader().read(*stage.event);
            if (event->detector->name != detector->name || event->detector->layers.size() != detector->layers.size())
                throw Error(stage.event->hits.displayName() + " is not an event of the lesson's detector, " +
                            detector->name);
            return
                [this, ready = ReadyEvent{event, *stage.event, false, stage.cuts, whenShown}] { m_state.show(ready); };
        },
        [this](const QString& problem) { emit m_state.failed(problem); });
}

void LessonRunner::arrangePanels() {
    const LessonStage& stage = step().stage;
    for (QDockWidget* dock : m_window.findChildren<QDockWidget*>())
        dock->setVisible(stage.panels.contains(dock->windowTitle().toLower()));
    searchCuts(m_window, focusedCut(step()));
    QTabWidget& tabs = m_window.tabs();
    tabs.setVisible(!stage.tab.isEmpty());
    for (int tab = 0; tab < tabs.count(); ++tab) {
        if (tabs.widget(tab)->objectName() == stage.tab)
            tabs.setCurrentIndex(tab);
    }
    m_window.findChild<FitPanel*>()->setPage(static_cast<FitPage>(stage.fitPage));
    const int below = stage.tab == "fits" ? 7200 : 4000;
    static_cast<QSplitter*>(tabs.parentWidget())->setSizes({10000 - below, below});
    m_window.fitDocks();
    m_window.views().resetLayout();
    m_window.views().setShownViews(stage.views);
}

void LessonRunner::arrangePicture() {
    const LessonStage& stage = step().stage;
    m_window.analysis().setLostDrawn(stage.lostParticles);
    m_window.scene().setOptions(stage.scene);
    ViewArea& views = m_window.views();
    views.resetCameras();
    views.setCameraPreset(stage.camera);
    views.setShownViews(stage.views);
    for (const ViewKind kind : allViews) {
        Camera camera = views.view(kind).camera();
        camera.halfWidth /= stage.zoom;
        if (kind != ViewKind::BeamLine)
            camera.halfHeight /= stage.zoom;
        if (stage.zoom != 1 && kind == ViewKind::BeamLine)
            camera.target.x = stage.centre.z;
        else if (stage.zoom != 1)
            camera.target = Projection{kind, 0, m_window.scene().extent()}.apply(stage.centre);
        views.view(kind).setCamera(camera);
    }
    const QString& focus = step().focus;
    if (focus.startsWith("generator.")) {
        m_generator.parentWidget()->raise();
        m_generator.reveal(focus.section(u'.', 1).toStdString());
    } else if (!focus.isEmpty()) {
        m_window.cuts().reveal(focus == "field" ? focus : focusedCut(step()));
    }
    m_selectedIn.reset();
    m_isStaged = true;
    m_check.start(0);
}

void LessonRunner::setAnswer(double answer) {
    m_answer = answer;
    check();
}

void LessonRunner::check() {
    if (!m_lesson || !m_isStaged || m_state.activity() != Activity::Current || m_generator.generator().isBusy())
        return;
    if (step().selectsTrack && std::exchange(m_selectedIn, m_state.wholeEvent()).lock() != m_state.wholeEvent()) {
        if (const Index track = hardestTrack(*m_state.snapshot().result); track != noIndex)
            m_state.select({{ObjectKind::Track, track}});
    }
    Observation now(m_window, m_generator.generator().settings(), m_answer);
    const bool holds = std::ranges::all_of(step().until, [&](const StepCondition& condition) {
        const double value = condition.measure.value(now);
        return !std::isnan(value) && condition.compare(value, condition.value);
    });
    m_progress = {withMeasures(step().text, &now), withMeasures(step().task, &now), withMeasures(step().done, &now),
                  holds, holds || m_progress.wasDone};
    emit progressed();
}

void LessonRunner::leave() {
    if (m_lesson)
        m_state.resumeWork();
    if (m_lesson) // no event is open, so none has changed
        finish();
}

void LessonRunner::finish() {
    m_lesson.reset();
    m_job.cancel();
    playerOf(m_window).close();
    m_generator.generator().reset(m_before.generator);
    searchCuts(m_window, {});
    m_state.setTruthHidden(m_before.isTruthHidden);
    m_window.scene().setOptions(m_before.picture.scene);
    m_window.views().setShownViews(m_before.picture.shownViews);
    m_window.restoreLayout(m_before.picture.layout);
    m_window.restoreTrials(m_before.picture.trials);
    // The cameras and the selection wait for the event that they belong to, unless another is opened first.
    const auto restore = [this, ticket = ++m_ticket] {
        if (ticket != m_ticket)
            return;
        if (m_before.event.lock() != m_state.wholeEvent())
            return m_window.views().resetCameras();
        m_window.views().setCameras(m_before.picture.cameras);
        m_state.selectAnchors(m_before.picture.selection);
    };
    connect(&m_state, &AppState::snapshotChanged, this, restore, Qt::SingleShotConnection);
    emit stepChanged();
}

} // namespace tracklens
