#include "gui/model/Reconstructor.h"

namespace tracklens::gui {

Reconstructor::Reconstructor(TaskPool& tasks)
    : m_pending(tasks, Need::Picture, [this] { return isBusy(); }), m_job(tasks, Need::Nothing) {
    m_gracePeriod.setSingleShot(true);
    connect(&m_gracePeriod, &QTimer::timeout, this, [this] { m_stop.request_stop(); });
}

void Reconstructor::request(std::shared_ptr<const Event> event, const Settings& settings, const EngineOptions& options,
                            bool isPreview) {
    m_waiting = Request{std::move(event), settings, options, isPreview};
    if (!m_running)
        startNext();
    else if (m_running != m_waiting->event)
        m_stop.request_stop();
    else if (!m_gracePeriod.isActive()) // ms: enough for a run like the last, but a runaway one must not hold up a drag
        m_gracePeriod.start(static_cast<int>(std::clamp(2 * m_lastMilliseconds, 250.0, 1000.0)));
}

void Reconstructor::cancel() {
    m_waiting.reset();
    m_stop.request_stop();
}

void Reconstructor::startNext() {
    if (!m_waiting)
        return;
    m_running = m_waiting->event;
    m_stop = {};
    m_job.start(
        [this, request = std::move(*m_waiting), stop = m_stop.get_token()](auto&) { return run(request, stop); },
        [this](const QString& message) {
            if (endRun() && !isBusy())
                emit failed(message);
        });
    m_waiting.reset();
}

Job::Continuation Reconstructor::run(const Request& request, const std::stop_token& stop) {
    if (!m_pipeline || m_pipelineChoice != request.options.backend) {
        m_pipeline = Pipeline(request.options);
        m_pipelineChoice = request.options.backend;
    }
    const RunOptions options{.minQuality = request.isPreview ? Quality::HighPurity : Quality::Bad,
                             .withGraph = !request.isPreview,
                             .stop = stop};
    const Snapshot snapshot{request.event, request.settings,
                            std::make_shared<const Result>(m_pipeline->run(request.event, request.settings, options))};
    return [this, snapshot, backend = m_pipeline->backend(), isPreview = request.isPreview] {
        m_lastMilliseconds = snapshot.result->milliseconds;
        if (endRun())
            emit finished(snapshot, backend, isPreview);
    };
}

bool Reconstructor::endRun() {
    const bool wanted = !m_stop.stop_requested();
    m_gracePeriod.stop();
    m_running.reset();
    startNext();
    return wanted;
}

} // namespace tracklens::gui
