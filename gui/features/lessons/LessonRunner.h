#pragma once

#include "gui/features/lessons/Lesson.h"

namespace tracklens::gui {

/// Takes a window through a lesson: sets the stage of each step, and notices when its task is done. The user's own
/// session is suspended meanwhile.
class LessonRunner : public QObject {
    Q_OBJECT

public:
    LessonRunner(Model& model, Shell& shell);

    void start(Lesson lesson);
    void goTo(int step);
    /// Gives the user's work back.
    void leave() { m_model.session.resume(); }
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

signals:
    void stepChanged();
    void progressed();

private:
    void showEvent();
    void arrangePanels();
    void arrangePicture();
    void sampleCandidates();
    void check();
    void finish();

    Model& m_model;
    AppState& m_state;
    Shell& m_shell;
    std::optional<Lesson> m_lesson;
    int m_position = 0;
    int m_ticket = 0; ///< counts the steps that were begun or left
    bool m_isStaged = false;
    std::weak_ptr<const Event> m_selectedIn;
    double m_answer = NAN;
    Progress m_progress;
    std::optional<CandidatesInRange> m_candidates; ///< of the cut that the step draws
    std::weak_ptr<const Event> m_candidatesOf;
    Delay m_check{m_state.tasks(), Need::Picture, 0, [this] { check(); }};
    Job m_job{m_state.tasks(), Need::Picture};
};

} // namespace tracklens::gui
