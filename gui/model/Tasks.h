#pragma once

#include <QThreadPool>
#include <QTimer>

#include <array>
#include <condition_variable>
#include <functional>
#include <list>
#include <stop_token>

namespace tracklens::gui {

/// What waits for a piece of work, the most urgent first.
enum class Need : std::uint8_t {
    Picture,
    Figures, ///< efficiencies, histograms and explanations
    Nothing, ///< the user watches its progress
};

enum class Pace : std::uint8_t {
    Prompt,
    Yielding, ///< takes only the processor time that reconstruction and drawing leave
    Drawing,  ///< always the same thread, as OpenGL asks
};

/// Owns the window's threads and its memory budget, and knows all work that is under way or due.
class TaskPool {
public:
    /// The budget is in bytes; 0 is half of what is free.
    explicit TaskPool(std::size_t memoryBudget = 0);

    /// Whether no work of this urgency, or of a higher one, is pending.
    bool isIdle(Need need = Need::Picture) const;
    std::size_t memoryBudget() const { return m_memoryBudget; }
    QThreadPool& threads(Pace pace) { return m_threads[static_cast<std::size_t>(pace)]; }

private:
    friend class Pending;

    std::size_t m_memoryBudget;
    std::list<std::pair<Need, std::function<bool()>>> m_pending;
    std::array<QThreadPool, 3> m_threads;
};

/// Keeps the pool from being idle whenever `isPending` holds.
class Pending {
public:
    Pending(TaskPool& pool, Need need, std::function<bool()> isPending)
        : m_pool(pool), m_entry(pool.m_pending.emplace(pool.m_pending.end(), need, std::move(isPending))) {}
    Pending(const Pending&) = delete;
    ~Pending() { m_pool.m_pending.erase(m_entry); }

private:
    TaskPool& m_pool;
    decltype(TaskPool::m_pending)::iterator m_entry;
};

/// A single-shot timer for work that is put off.
class Delay : public QTimer {
public:
    Delay(TaskPool& pool, Need need, int milliseconds, const std::function<void()>& then);

private:
    Pending m_pending;
};

/// Work off the GUI thread, of which only the latest counts; two pieces never overlap. It should be its owner's last
/// member, as the destructor waits.
class Job {
public:
    /// What is left to be done on the GUI thread.
    using Continuation = std::function<void()>;
    using Work = std::function<Continuation(const std::stop_token&)>;

    Job(TaskPool& pool, Need need, Pace pace = Pace::Prompt)
        : m_threads(pool.threads(pace)), m_pace(pace), m_pending(pool, need, [this] { return m_isBusy; }) {}
    ~Job();

    /// Cancels the work before it. If `work` throws, `failed` gets the message in place of the continuation.
    void start(Work work, std::function<void(const QString&)> failed);
    void cancel();
    bool isBusy() const { return m_isBusy; }

private:
    void drain();

    QThreadPool& m_threads;
    Pace m_pace;
    bool m_isBusy = false;
    Pending m_pending;
    std::stop_source m_stop;
    QObject m_receiver;
    std::condition_variable m_drained;
    std::mutex m_mutex; ///< guards the two below
    std::function<void()> m_next;
    bool m_hasThread = false;
};

} // namespace tracklens::gui
