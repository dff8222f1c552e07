#include "engine/cli/EventLoop.h"

#include "engine/analysis/ImportedTracks.h"
#include "engine/backend/MemoryBudget.h"
#include "engine/backend/ThreadPool.h"
#include "engine/cli/Progress.h"

#include <algorithm>
#include <atomic>
#include <utility>

namespace tracklens {
namespace {

class EventLoop {
public:
    EventLoop(const std::vector<EventSource>& sources, const CommonOptions& options, const RunOptions& run,
              const std::function<void(const ProcessedEvent&)>& consume, const TrackFiles* tracks, GpuStart gpuStart)
        : m_sources(sources), m_options(options), m_run(run), m_consume(consume), m_tracks(tracks),
          m_workers(std::clamp<std::size_t>(sources.size(), 1, threadsOf(options.engine))),
          m_gpu(options.engine.backend, gpuStart, m_workers), m_reader(options.reading),
          m_progress(sources.size(), "events") {}

    LoopReport run() {
        m_report.isDone.resize(m_sources.size());
        EngineOptions share = m_options.engine;
        if (m_workers > 1)
            share.threads = threadsOf(share) / static_cast<int>(m_workers);
        runOnThreads(m_workers, [&] { work(share); });
        m_report.samples = m_samples.all();
        m_report.optionsFailed &= m_report.done == 0;
        return m_report;
    }

private:
    void work(EngineOptions engine) {
        try {
            std::optional<Pipeline> pipeline;
            for (std::size_t index = m_next++; index < m_sources.size(); index = m_next++) {
                if (const BackendChoice before = std::exchange(engine.backend, m_gpu.backend());
                    !pipeline || before != engine.backend)
                    pipeline.emplace(engine);
                process(index, *pipeline);
            }
        } catch (...) {
            m_next = m_sources.size();
            throw;
        }
    }

    void process(std::size_t index, Pipeline& pipeline) {
        std::string context; // of an error that names no file
        double shareDone = 0;
        try {
            const std::shared_ptr<const Event> event = m_reader.read(m_sources[index]);
            for (const std::string& note : event->notes)
                m_note(note);
            const std::shared_ptr<const Sample> sample = m_samples.of(index, event);
            context = m_tracks ? "" : m_sources[index].hits.displayName() + ": ";
            const Result result = m_tracks ? importTracks(m_tracks->read(m_sources[index]), event, sample->settings)
                                           : pipeline.run(event, sample->settings, m_run);
            if (result.imported)
                std::ranges::for_each(result.imported->notes, m_note);
            else if (pipeline.backend().name != "cuda" && !pipeline.backend().note.empty())
                m_note("Running on the CPU: " + pipeline.backend().note);
            context.clear();
            m_gpu.record(result, m_sources.size() - std::min<std::size_t>(m_next, m_sources.size()));
            m_consume({index, event, sample->settings, result, sample->findings, pipeline, m_progress, shareDone});
            const std::lock_guard lock(m_mutex);
            ++m_report.done;
            m_report.isDone[index] = true;
            if (m_report.backend != "cuda")
                m_report.backend = pipeline.backend().name;
        } catch (const Error& error) {
            const bool optionsAtFault = dynamic_cast<const UnsuitableOptions*>(&error) != nullptr;
            const bool isFatal = dynamic_cast<const FatalError*>(&error) != nullptr;
            if (isFatal || (optionsAtFault && index == 0)) // a mistyped option fails every event
                m_next = m_sources.size();
            const std::lock_guard lock(m_mutex);
            ++m_report.failed;
            m_report.optionsFailed |= optionsAtFault;
            if (!isFatal || !std::exchange(m_sawFatal, true))
                m_progress.error(context + error.what());
        }
        m_progress.advance(1 - shareDone);
    }

    const std::vector<EventSource>& m_sources;
    const CommonOptions& m_options;
    const RunOptions& m_run;
    const std::function<void(const ProcessedEvent&)>& m_consume;
    const TrackFiles* m_tracks;
    const std::size_t m_workers;
    GpuStarter m_gpu;
    const EventReader m_reader;
    Progress m_progress;
    SettledSamples m_samples{m_sources, m_reader, m_options, m_progress};
    const std::function<void(const std::string&)> m_note = [this](const std::string& text) { m_progress.note(text); };
    std::atomic<std::size_t> m_next = 0;
    std::mutex m_mutex; ///< guards the members below
    bool m_sawFatal = false;
    LoopReport m_report;
};

} // namespace

LoopReport processEvents(const std::vector<EventSource>& sources, const CommonOptions& options, const RunOptions& run,
                         const std::function<void(const ProcessedEvent&)>& consume, const TrackFiles* tracks,
                         GpuStart gpuStart) {
    setProcessMemoryBudget(options.engine.memoryBudget);
    return EventLoop(sources, options, run, consume, tracks, gpuStart).run();
}

} // namespace tracklens
