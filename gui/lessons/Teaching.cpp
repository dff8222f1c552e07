#include "gui/lessons/Teaching.h"

#include "gui/Menus.h"
#include "gui/Text.h"
#include "gui/generator/GeneratorPanel.h"
#include "gui/lessons/LessonBar.h"
#include "gui/lessons/LessonRunner.h"
#include "gui/lessons/Presentation.h"
#include "gui/style/Theme.h"

#include <QBoxLayout>
#include <QDockWidget>
#include <QFileDialog>
#include <QMenuBar>
#include <QSettings>
#include <QToolBar>

namespace tracklens {
namespace {

void addAboveViews(MainWindow& window, QWidget* widget) {
    static_cast<QBoxLayout*>(window.centralWidget()->layout())->insertWidget(0, widget);
}

} // namespace

Teaching::Teaching(MainWindow& window, GeneratorPanel& generator, QDockWidget& dock)
    : QObject(&window), m_window(window), m_generator(generator), m_dock(dock),
      m_runner(new LessonRunner(window, generator)), m_bar(new LessonBar(*m_runner)),
      m_presentation(new Presentation(window)) {
    addAboveViews(window, m_bar);
    auto* menu = new QMenu("&Learn", &window);
    window.menuBar()->insertMenu(window.menuBar()->actions().back(), menu);
    addLessonActions(*menu);
    menu->addSeparator();
    addSwitches(*menu);
    connect(&generator, &GeneratorPanel::saved, this,
            [this](const QString& folder) { m_window.announce("Saved " + folder); });
}

bool Teaching::isBusy() const {
    return m_queued || m_runner->isBusy() || m_generator.generator().isBusy();
}

void Teaching::addLessonActions(QMenu& menu) {
    try {
        for (int number = 1; const BundledLesson& lesson : bundledLessons()) {
            const QString name = QString::number(number++);
            menu.addAction("&" + name + "  " + QString(lesson.title).replace("&", "&&"), this,
                           [this, name] { tryLesson(name); })
                ->setObjectName("Lesson " + name);
        }
    } catch (const std::exception&) {
        menu.addAction("The bundled lessons are missing")->setEnabled(false);
    }
    addNamedAction(menu, "&Open a lesson…", {}, *this, [this] {
        const QString file =
            QFileDialog::getOpenFileName(&m_window, "Open a lesson", {}, "Lessons (*.toml);;All files (*)");
        if (!file.isEmpty())
            tryLesson(file);
    });
    QAction* leave = addNamedAction(menu, "&Leave the lesson", {}, *this, [this] { m_runner->leave(); });
    leave->setEnabled(false);
    connect(m_runner, &LessonRunner::stepChanged, leave, [this, leave] { leave->setEnabled(m_runner->lesson()); });
}

void Teaching::addSwitches(QMenu& menu) {
    QAction* generate = addNamedAction(menu, "&Generate an event", {"Ctrl+G"}, *this, [this] {
        m_dock.show();
        m_dock.raise();
        m_window.fitDocks();
        m_generator.generator().change(m_generator.generator().settings());
    });
    generate->setIcon(themedIcon("generate"));
    generate->setToolTip("Generate an event (Ctrl+G)");
    m_window.toolBar().insertAction(m_window.toolBar().actions().value(1), generate);

    m_presenting = addNamedSwitch(menu, "&Presentation mode", {"F11"});
    connect(m_presenting, &QAction::toggled, m_presentation, &Presentation::setOn);

    QAction* hide = addNamedSwitch(menu, "&Hide the truth", {"Ctrl+Shift+T"});
    AppState& state = m_window.state();
    connect(hide, &QAction::triggered, &state, &AppState::setTruthHidden);
    connect(&state, &AppState::eventChanged, hide, [hide, &state] { hide->setChecked(state.isTruthHidden()); });
}

std::function<void()> Teaching::prepareLesson(const QString& numberOrFile) {
    bool isNumber = false;
    const int number = numberOrFile.toInt(&isNumber);
    const std::vector<BundledLesson> bundled = isNumber ? bundledLessons() : std::vector<BundledLesson>();
    if (isNumber && (number < 1 || number > std::ssize(bundled)))
        throw Error("the bundled lessons are numbered from 1 to " + std::to_string(bundled.size()));
    return [this, number, hasSequel = isNumber && number < std::ssize(bundled),
            lesson = loadLesson(isNumber ? bundled[number - 1].file : toPath(numberOrFile), m_window)] {
        m_bar->setSequel({});
        if (hasSequel)
            m_bar->setSequel([this, number] { tryLesson(QString::number(number + 1)); });
        if (auto* offer = m_window.findChild<QWidget*>("lesson offer"))
            offer->hide();
        m_runner->start(lesson);
    };
}

void Teaching::startLesson(const QString& numberOrFile) {
    prepareLesson(numberOrFile)();
}

void Teaching::queueLesson(const QString& numberOrFile) {
    m_queued = prepareLesson(numberOrFile);
    const auto startIfIdle = [this] {
        if (m_queued && !m_window.state().isBusy())
            std::exchange(m_queued, {})();
    };
    connect(&m_window.state(), &AppState::activityChanged, this, startIfIdle, Qt::QueuedConnection);
    QTimer::singleShot(0, this, startIfIdle);
}

void Teaching::tryLesson(const QString& numberOrFile) {
    m_window.files().attempt([&] { startLesson(numberOrFile); });
}

void Teaching::setPresenting(bool on) {
    m_presenting->setChecked(on);
}

void Teaching::offerLessonOnce() {
    constexpr auto key = "lessonOffered";
    if (QSettings().value(key).toBool())
        return;
    QSettings().setValue(key, true);
    addAboveViews(m_window, makeLessonOffer([this] { tryLesson("1"); }));
}

} // namespace tracklens
