#include "engine/cli/EventLoop.h"

#include "engine/cli/Progress.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

namespace tracklens {
namespace {

ReadOptions readingFor(ReadOptions reading, const Pipeline& pipeline) {
    reading.hitMemory = pipeline.hitMemory();
    return reading;
}

class EventLoop {
public:
    EventLoop(const std::vector<EventSource>& sources, const CommonOptions& options, const RunOptions& run,
              const std::function<void(const ProcessedEvent&)>& consume)
        : m_sources(sources), m_options(options), m_run(run), m_consume(consume), m_alone{Pipeline(options.engine)},
          m_reader(readingFor(options.reading, m_alone.pipeline)), m_progress(sources.size(), "events") {}

    LoopReport run() {
        const std::size_t threads =
            m_options.engine.threads > 0 ? m_options.engine.threads : std::max(std::thread::hardware_concurrency(), 1U);
        const std::size_t workers = std::clamp<std::size_t>(m_sources.size(), 1, threads);
        EngineOptions share = m_options.engine;
        if (workers > 1) {
            share.threads = static_cast<int>(threads / workers);
            share.memoryBudget = m_alone.pipeline.memoryBudget() / workers;
        }
        std::vector<std::future<void>> running;
        running.reserve(workers);
        for (std::size_t i = 0; i < workers; ++i)
            running.push_back(std::async(std::launch::async, [&] { work(share, workers > 1); }));
        for (std::future<void>& worker : running)
            worker.wait();
        for (std::future<void>& worker : running)
            worker.get();
        // With the whole budget, so that the number of workers does not decide which events can be done.
        for (const std::size_t index : m_postponed)
            process(index, m_alone, false);
        m_report.seconds = m_progress.seconds();
        return m_report;
    }

private:
    struct Worker {
        Pipeline pipeline;
        std::shared_ptr<const Detector> detector = {};
        Settings settings = {};
    };

    void work(const EngineOptions& engine, bool mayPostpone) {
        try {
            Worker worker{Pipeline(engine)};
            for (std::size_t index = m_next++; index < m_sources.size(); index = m_next++)
                process(index, worker, mayPostpone);
        } catch (...) {
            m_next = m_sources.size();
            throw;
        }
    }

    void process(std::size_t index, Worker& worker, bool mayPostpone) {
        std::string context; // of an error that names no file
        bool optionsAtFault = false;
        try {
            const std::shared_ptr<const Event> event = m_reader.read(m_sources[index]);
            for (const std::string& note : event->notes)
                m_note(note);
            if (event->detector != worker.detector) {
                optionsAtFault = true;
                worker.settings = makeSettings(m_options, *event->detector);
                worker.detector = event->detector;
                optionsAtFault = false;
            }
            context = m_sources[index].hits.displayName() + ": ";
            const Result result = worker.pipeline.run(event, worker.settings, m_run);
            if (worker.pipeline.backend().name != "cuda" && !worker.pipeline.backend().note.empty())
                m_note("Running on the CPU: " + worker.pipeline.backend().note);
            context.clear();
            m_consume({index, event, worker.settings, result, m_note});
            const std::lock_guard lock(m_mutex);
            ++m_report.done;
            m_report.backend = worker.pipeline.backend().name;
        } catch (const Error& error) {
            if (optionsAtFault && index == 0) // a mistyped option fails every event
                m_next = m_sources.size();
            const std::lock_guard lock(m_mutex);
            if (mayPostpone && dynamic_cast<const BudgetExceeded*>(&error)) {
                m_postponed.insert(index);
                return;
            }
            ++m_report.failed;
            m_progress.error(context + error.what());
        }
        m_progress.advance();
    }

    const std::vector<EventSource>& m_sources;
    const CommonOptions& m_options;
    const RunOptions& m_run;
    const std::function<void(const ProcessedEvent&)>& m_consume;
    Worker m_alone; ///< with the whole budget and all threads
    const EventReader m_reader;
    Progress m_progress;
    const std::function<void(const std::string&)> m_note = [this](const std::string& text) { m_progress.note(text); };
    std::atomic<std::size_t> m_next = 0;
    std::mutex m_mutex; ///< guards the members below
    std::set<std::size_t> m_postponed;
    LoopReport m_report;
};

} // namespace

LoopReport processEvents(const std::vector<EventSource>& sources, const CommonOptions& options, const RunOptions& run,
                         const std::function<void(const ProcessedEvent&)>& consume) {
    return EventLoop(sources, options, run, consume).run();
}

} // namespace tracklens
