#pragma once

#include "gui/features/lessons/LessonBar.h"
#include "gui/features/lessons/LessonRunner.h"

#include <QPointer>

namespace tracklens::gui {

/// The lessons, with their entries in the Learn menu.
class Teaching : public QObject {
public:
    Teaching(Model& model, Shell& shell);

    LessonRunner& runner() { return m_runner; }

    /// A bundled lesson by its number from 1, or a file. Throws Error, and then changes nothing.
    void startLesson(const QString& numberOrFile) { prepareLesson(numberOrFile)(); }
    /// The same, once the event that is about to be opened is there to come back to.
    void queueLesson(const QString& numberOrFile);
    /// Shows a line that offers the first lesson, unless this user has seen it before.
    void offerLessonOnce();

private:
    /// Reads the lesson, and returns what starts it.
    std::function<void()> prepareLesson(const QString& numberOrFile);
    void tryLesson(const QString& numberOrFile);

    Model& m_model;
    Shell& m_shell;
    LessonRunner m_runner;
    LessonBar* m_bar;
    QPointer<QWidget> m_offer;
    std::function<void()> m_queued;
    Pending m_pending{m_model.state.tasks(), Need::Picture, [this] { return m_queued != nullptr; }};
};

/// Adds the switch for a projector: the views alone on the full screen, with large type and thick lines.
QAction* addPresentationMode(SceneState& scene, Shell& shell);

} // namespace tracklens::gui
