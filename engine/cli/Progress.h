#pragma once

#include <chrono>
#include <mutex>
#include <set>
#include <string>

namespace tracklens {

/// Standard error during a job of many steps: messages, and below them a progress bar if it is a terminal.
/// Any thread may call it.
class Progress {
public:
    /// They are hidden by a command that has them in its own output.
    enum class Findings : std::uint8_t { Print, Hide };

    /// `unit` names the steps, such as "events".
    Progress(std::size_t total, std::string unit, Findings findings = Findings::Print);
    ~Progress();

    void advance(double steps = 1);
    /// Writes to standard output at once.
    void output(const std::string& text);
    /// A message that was printed before is not printed again.
    void note(const std::string& message);
    void finding(const std::string& message);
    void error(const std::string& message);
    double seconds() const;

private:
    using Clock = std::chrono::steady_clock;

    void print(const std::string& message, void (*printer)(std::string_view));
    void draw();
    void erase() const;

    std::size_t m_total;
    std::string m_unit;
    Findings m_findings;
    bool m_onTerminal;
    double m_done = 0;
    Clock::time_point m_start = Clock::now();
    Clock::time_point m_drawn;
    std::set<std::string> m_printed;
    std::mutex m_mutex;
};

} // namespace tracklens
