#pragma once

#include "gui/model/GeneratorState.h"
#include "gui/model/SessionFile.h"

namespace tracklens::gui {

/// Captures and restores all work as one Session: for files, for crash recovery, and around a lesson.
class SessionState : public QObject {
    Q_OBJECT

public:
    SessionState(SceneState& scene, ViewState& views, GeneratorState& generator);

    Session capture();
    /// Reads the session's events, restores the rest once they are shown, and then calls `whenShown`. If its cuts
    /// are unsaved, they come as a change from their preset that can be undone. `origin` is named in errors.
    void open(const Session& session, const std::string& origin, const std::function<void()>& whenShown);

    /// Keeps the user's session in memory until resume(), or until other files are opened. What is done meanwhile
    /// is not worth saving, and has no findings.
    void suspend();
    void resume();
    bool isSuspended() const { return m_suspended.has_value(); }
    /// The suspended session, if there is one; else capture().
    Session ownWork() { return m_suspended ? *m_suspended : capture(); }

    /// Those of the parts that are unsaved in the user's own work; none if there is no event to save them with.
    WorkParts wouldLose(WorkParts parts = allWork);
    /// False if the user would rather keep them.
    bool mayDiscard(WorkParts parts = allWork) { return wouldLose(parts).none() || ask(wouldLose(parts)); }
    std::function<bool(WorkParts)> ask = [](WorkParts) { return true; };

signals:
    /// Whoever has state of its own writes and reads it under keys of its own, in `layout` or `trials`.
    void capturing(Session& session);
    void restoring(const Session& session);
    void suspended();
    void resumed();

private:
    void restore(const Session& session);
    bool mayReplace(const Loaded& next);

    AppState& m_state;
    SceneState& m_scene;
    ViewState& m_views;
    GeneratorState& m_generator;
    std::optional<Session> m_suspended;
};

} // namespace tracklens::gui
