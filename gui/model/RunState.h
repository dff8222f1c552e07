#pragma once

#include "engine/reco/Inspection.h"
#include "gui/model/Reconstructor.h"

namespace tracklens::gui {

class AppState;

/// The reconstruction of the current event, and its latest result.
///
/// In a crowded event the cells and the rejected tracks take longer to fetch than to find. So while a cut is dragged
/// there, runs give only previews, which leave the snapshot as it is. The whole result follows when the cut rests.
class RunState : public QObject {
    Q_OBJECT

public:
    RunState(AppState& state, const EngineOptions& options);

    void start();
    void cancel();
    /// Does now what waits for an event's first result, such as the rest of a session.
    void finishOpening();
    bool isBusy() const { return m_reconstructor.isBusy() || m_isFullRunDue; }
    /// Why the snapshot is out of date; empty unless a run failed or was cancelled.
    const QString& problem() const { return m_problem; }

    const EngineOptions& options() const { return m_options; }
    void setBackend(BackendChoice choice);
    /// The one that made the snapshot.
    const BackendInfo& backend() const { return m_backend; }

    const Snapshot& snapshot() const { return m_snapshot; }
    /// Of the snapshot's event among its sources; EventState::index() may have moved on.
    int eventIndex() const { return m_eventIndex; }
    /// For the snapshot, which must hold an event. Throws Error if its settings cannot be used.
    const Inspector& inspector() const;

    /// The latest preview if there is one, and else the snapshot. No index but its own refers to a preview.
    const Snapshot& shown() const { return m_preview ? *m_preview : m_snapshot; }
    bool isPreviewShown() const { return m_preview.has_value(); }
    /// Whether the highPurity tracks and the vertices are enough for what the user is watching.
    std::function<bool()> mayPreview = [] { return false; };

signals:
    void snapshotChanged(); ///< the selection already refers to the new snapshot
    void previewChanged();  ///< not when a snapshot takes its place

private:
    friend class AppState;
    friend class CutState;

    void request(bool isPreview);
    void followCuts();
    void finishPreviews();
    void receive(const Snapshot& done, const BackendInfo& backend, bool isPreview);
    void stop(const QString& problem);
    void publish(Snapshot snapshot);

    AppState& m_state;
    EngineOptions m_options;
    Snapshot m_snapshot;
    int m_eventIndex = -1;
    std::optional<Snapshot> m_preview;
    bool m_isFullRunDue = false; ///< the latest request was for a preview
    Delay m_fullRunDelay;
    mutable std::optional<Inspector> m_inspector;
    BackendInfo m_backend;
    QString m_problem;
    std::function<void()> m_whenShown; ///< called once, after the next snapshot
    Reconstructor m_reconstructor;
};

} // namespace tracklens::gui
