#pragma once

#include "gui/analysis/Job.h"
#include "gui/files/SessionFile.h"
#include "gui/lessons/Lesson.h"

#include <QTimer>

namespace tracklens {

class GeneratorPanel;

/// Takes a window through a lesson: sets the stage of each step, and notices when its task is done. The user's own
/// event, cuts and layout are kept aside meanwhile.
class LessonRunner : public QObject {
    Q_OBJECT

public:
    /// It belongs to `window`.
    LessonRunner(MainWindow& window, GeneratorPanel& generator);

    void start(Lesson lesson);
    void goTo(int step);
    /// Gives the user's work back.
    void leave();
    void setAnswer(double answer);

    /// Null outside a lesson.
    const Lesson* lesson() const { return m_lesson ? &*m_lesson : nullptr; }
    int position() const { return m_position; }
    const LessonStep& step() const { return m_lesson->steps[m_position]; }

    /// What the step says, with the figures of the last result.
    struct Progress {
        QString text;
        QString task;
        QString done;
        bool holds = false;   ///< its conditions hold now
        bool wasDone = false; ///< they have held since the step began
    };
    const Progress& progress() const { return m_progress; }
    bool isBusy() const { return m_job.isBusy() || m_check.isActive(); }

signals:
    void stepChanged();
    void progressed();

private:
    struct Before {
        Session picture; ///< without the event and the cuts, which the application's state keeps
        GeneratorSettings generator;
        std::weak_ptr<const Event> event;
        bool isTruthHidden = false;
    };

    void showEvent();
    void arrangePanels();
    void arrangePicture();
    void check();
    void finish();

    MainWindow& m_window;
    AppState& m_state;
    GeneratorPanel& m_generator;
    std::optional<Lesson> m_lesson;
    Before m_before;
    int m_position = 0;
    int m_ticket = 0; ///< counts the steps that were begun or left
    bool m_isStaged = false;
    std::weak_ptr<const Event> m_selectedIn;
    double m_answer = NAN;
    Progress m_progress;
    QTimer m_check;
    Job m_job{Job::Pace::Prompt};
};

} // namespace tracklens
