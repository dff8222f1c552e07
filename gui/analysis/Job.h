#pragma once

#include "gui/state/Worker.h"

#include <stop_token>

namespace tracklens {

/// Work off the GUI thread, of which only the latest counts. Its owner's last member, as the destructor waits.
class Job {
public:
    enum class Pace : std::uint8_t {
        Prompt,
        Yielding, ///< takes only the processor time that reconstruction and drawing leave
    };
    using Work = std::function<Worker::Continuation(const std::stop_token&)>;

    explicit Job(Pace pace) : m_pace(pace) {}
    ~Job() { m_stop.request_stop(); }

    /// Cancels the work before it. If `work` throws, `failed` gets the message in place of the continuation.
    void start(Work work, std::function<void(const QString&)> failed);
    void cancel();
    bool isBusy() const { return m_busy; }

private:
    Pace m_pace;
    bool m_busy = false;
    std::stop_source m_stop;
    Worker m_worker;
};

} // namespace tracklens
