#pragma once

#include "gui/MainWindow.h"

class QAction;
class QDockWidget;
class QMenu;

namespace tracklens {

class GeneratorPanel;
class LessonBar;
class LessonRunner;
class Presentation;

/// Adds the generator, the lessons and presentation mode to a window, with the Learn menu.
class Teaching : public QObject {
    Q_OBJECT

public:
    /// It belongs to `window`. The dock holds `generator`.
    Teaching(MainWindow& window, GeneratorPanel& generator, QDockWidget& dock);
    static Teaching& of(const MainWindow& window) { return *window.findChild<Teaching*>(Qt::FindDirectChildrenOnly); }

    LessonRunner& runner() const { return *m_runner; }
    GeneratorPanel& generator() const { return m_generator; }
    bool isBusy() const;

    /// A bundled lesson by its number from 1, or a file. Throws Error, and then changes nothing.
    void startLesson(const QString& numberOrFile);
    /// The same, once the event that is about to be opened is there to come back to.
    void queueLesson(const QString& numberOrFile);
    void setPresenting(bool on);
    /// Shows a line that offers the first lesson, unless this user has seen it before.
    void offerLessonOnce();

private:
    void addLessonActions(QMenu& menu);
    void addSwitches(QMenu& menu);
    /// Reads the lesson, and returns what starts it.
    std::function<void()> prepareLesson(const QString& numberOrFile);
    void tryLesson(const QString& numberOrFile);

    MainWindow& m_window;
    GeneratorPanel& m_generator;
    QDockWidget& m_dock;
    LessonRunner* m_runner;
    LessonBar* m_bar;
    Presentation* m_presentation;
    QAction* m_presenting = nullptr;
    std::function<void()> m_queued;
};

} // namespace tracklens
