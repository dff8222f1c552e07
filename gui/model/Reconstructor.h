#pragma once

#include "engine/reco/Pipeline.h"
#include "gui/model/Tasks.h"
#include "render/Snapshot.h"

namespace tracklens::gui {

/// Runs the pipeline off the GUI thread. The latest request wins. A run that is under way when the settings change
/// is given a moment to finish, so that the picture keeps following a drag.
class Reconstructor : public QObject {
    Q_OBJECT

public:
    explicit Reconstructor(TaskPool& tasks);
    ~Reconstructor() override { m_stop.request_stop(); }

    /// The result of a preview holds the highPurity tracks and the vertices alone, and no graph.
    void request(std::shared_ptr<const Event> event, const Settings& settings, const EngineOptions& options,
                 bool isPreview = false);
    /// Nothing more is reported until the next request.
    void cancel();
    bool isBusy() const { return m_waiting || (m_running && !m_stop.stop_requested()); }

signals:
    /// The event is that of the latest request; the settings may be older, and then isBusy() is still true.
    void finished(const Snapshot& snapshot, const BackendInfo& backend, bool isPreview);
    /// Concerns the latest request only.
    void failed(const QString& message);

private:
    struct Request {
        std::shared_ptr<const Event> event;
        Settings settings;
        EngineOptions options;
        bool isPreview = false;
    };

    void startNext();
    Job::Continuation run(const Request& request, const std::stop_token& stop);
    /// Starts the next run, and returns whether the outcome of this one is still wanted.
    bool endRun();

    std::optional<Request> m_waiting;
    std::shared_ptr<const Event> m_running;
    std::stop_source m_stop; ///< not the job's own, since a run that was stopped must still start the next
    QTimer m_gracePeriod;
    double m_lastMilliseconds = 0;
    std::optional<Pipeline> m_pipeline; ///< this and the next belong to the job
    BackendChoice m_pipelineChoice = BackendChoice::Auto;
    Pending m_pending;
    Job m_job;
};

} // namespace tracklens::gui
