#include "gui/features/lessons/Teaching.h"

#include <QFileDialog>
#include <QSettings>

namespace tracklens::gui {

void addLessons(Model& model, Shell& shell) {
    auto* teaching = new Teaching(model, shell);
    QAction* presenting = addPresentationMode(model.scene, shell);
    QAction* hide = shell.actions().addSwitch({"truth.hide", Group::Teaching, "&Hide the truth", {"Ctrl+Shift+T"}},
                                              [&](bool on) { model.state.setTruthHidden(on); });
    const EventState& events = model.state.events();
    QObject::connect(&events, &EventState::changed, hide,
                     [hide, &events] { hide->setChecked(events.isTruthHidden()); });
    shell.launchSteps.emplace_back([=](const LaunchOptions& options) {
        presenting->setChecked(options.presentation);
        if (!options.lesson.empty())
            teaching->queueLesson(toQString(options.lesson));
        else if (options.isInteractive() && !options.presentation)
            teaching->offerLessonOnce();
    });
}

Teaching::Teaching(Model& model, Shell& shell)
    : QObject(&shell), m_model(model), m_shell(shell), m_runner(model, shell),
      m_bar(new LessonBar(m_runner, model.player)) {
    shell.panels().addToSlot("window.top", m_bar);
    Actions& actions = shell.actions();
    try {
        for (int number = 1; const BundledLesson& lesson : bundledLessons()) {
            const QString name = QString::number(number++);
            const QString text = "&" + name + "  " + QString(lesson.title).replace("&", "&&");
            actions.add({"lesson." + name, Group::Lessons, text}, [this, name] { tryLesson(name); })
                ->setObjectName("Lesson " + name);
        }
    } catch (const std::exception&) {
        actions.add({"lesson.missing", Group::Lessons, "The bundled lessons are missing"}, [] {})->setEnabled(false);
    }
    actions.add({"lesson.open", Group::Lessons, "&Open a lesson…"}, [this] {
        const QString file =
            QFileDialog::getOpenFileName(&m_shell.window(), "Open a lesson", {}, "Lessons (*.toml);;All files (*)");
        if (!file.isEmpty())
            tryLesson(file);
    });
    QAction* leave = actions.add({"lesson.leave", Group::Lessons, "&Leave the lesson"}, [this] { m_runner.leave(); });
    keepUpdated(m_runner, &LessonRunner::stepChanged, *this, [this, leave] { leave->setEnabled(m_runner.lesson()); });
}

std::function<void()> Teaching::prepareLesson(const QString& numberOrFile) {
    bool isNumber = false;
    const int number = numberOrFile.toInt(&isNumber);
    const std::vector<BundledLesson> bundled = isNumber ? bundledLessons() : std::vector<BundledLesson>();
    if (isNumber && (number < 1 || number > std::ssize(bundled)))
        throw Error("the bundled lessons are numbered from 1 to " + std::to_string(bundled.size()));
    return [this, number, hasSequel = isNumber && number < std::ssize(bundled),
            lesson = loadLesson(isNumber ? bundled[number - 1].file : toPath(numberOrFile), m_model, m_shell)] {
        m_bar->setSequel({});
        if (hasSequel)
            m_bar->setSequel([this, number] { tryLesson(QString::number(number + 1)); });
        if (m_offer)
            m_offer->hide();
        m_runner.start(lesson);
    };
}

void Teaching::queueLesson(const QString& numberOrFile) {
    m_queued = prepareLesson(numberOrFile);
    const auto startIfIdle = [this] {
        if (m_queued && !m_model.state.isBusy())
            std::exchange(m_queued, {})();
    };
    connect(&m_model.state, &AppState::activityChanged, this, startIfIdle, Qt::QueuedConnection);
    QTimer::singleShot(0, this, startIfIdle);
}

void Teaching::tryLesson(const QString& numberOrFile) {
    m_model.state.attempt([&] { startLesson(numberOrFile); });
}

void Teaching::offerLessonOnce() {
    constexpr auto key = "lessonOffered";
    if (QSettings().value(key).toBool())
        return;
    QSettings().setValue(key, true);
    m_shell.panels().addToSlot("window.top", m_offer = makeLessonOffer([this] { tryLesson("1"); }));
}

} // namespace tracklens::gui
