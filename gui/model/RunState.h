#pragma once

#include "engine/reco/Inspection.h"
#include "gui/model/Reconstructor.h"

namespace tracklens::gui {

class AppState;

/// The reconstruction of the current event, and its latest result.
class RunState : public QObject {
    Q_OBJECT

public:
    RunState(AppState& state, const EngineOptions& options);

    void start();
    void cancel();
    bool isBusy() const { return m_reconstructor.isBusy(); }
    /// Why the snapshot is out of date; empty unless a run failed or was cancelled.
    const QString& problem() const { return m_problem; }

    const EngineOptions& options() const { return m_options; }
    void setBackend(BackendChoice choice);
    /// The one that made the snapshot.
    const BackendInfo& backend() const { return m_backend; }

    const Snapshot& snapshot() const { return m_snapshot; }
    /// For the snapshot, which must hold an event. Throws Error if its settings cannot be used.
    const Inspector& inspector() const;

signals:
    void snapshotChanged(); ///< the selection already refers to the new snapshot

private:
    friend class AppState;

    void stop(const QString& problem);
    void publish(Snapshot snapshot);

    AppState& m_state;
    EngineOptions m_options;
    Snapshot m_snapshot;
    mutable std::optional<Inspector> m_inspector;
    BackendInfo m_backend;
    QString m_problem;
    std::function<void()> m_whenShown; ///< called once, after the next snapshot
    Reconstructor m_reconstructor;
};

} // namespace tracklens::gui
