#include "engine/cli/Progress.h"

#include "engine/cli/Command.h"
#include "engine/io/text/Strings.h"

#include <unistd.h>

#include <cstdio>

namespace tracklens {

Progress::Progress(std::size_t total, std::string unit, Findings findings)
    : m_total(total), m_unit(std::move(unit)), m_findings(findings), m_onTerminal(isatty(STDERR_FILENO) != 0) {
    draw();
}

Progress::~Progress() {
    erase();
}

void Progress::advance(double steps) {
    const std::lock_guard lock(m_mutex);
    m_done += steps;
    if (Clock::now() - m_drawn > std::chrono::milliseconds(100))
        draw();
}

void Progress::output(const std::string& text) {
    const std::lock_guard lock(m_mutex);
    erase();
    std::fputs(text.c_str(), stdout);
    std::fflush(stdout);
    draw();
}

void Progress::note(const std::string& message) {
    print(message, printNote);
}

void Progress::finding(const std::string& message) {
    if (m_findings == Findings::Print)
        print(message, printFinding);
}

void Progress::error(const std::string& message) {
    print(message, printError);
}

double Progress::seconds() const {
    return std::chrono::duration<double>(Clock::now() - m_start).count();
}

void Progress::print(const std::string& message, void (*printer)(std::string_view)) {
    const std::lock_guard lock(m_mutex);
    if (!m_printed.insert(message).second)
        return;
    erase();
    printer(message);
    draw();
}

void Progress::draw() {
    m_drawn = Clock::now();
    const auto total = static_cast<double>(m_total);
    const bool isUnderWay = m_done > 0 && m_done < total;
    if (!m_onTerminal || (m_total <= 1 && !isUnderWay))
        return;
    constexpr std::size_t width = 30;
    const auto filled = static_cast<std::size_t>(width * std::min(m_done / total, 1.0));
    const auto whole = static_cast<std::size_t>(m_done + 1e-6); // its parts may sum to just under a step
    std::string line = concat("\r[", std::string(filled, '#'), std::string(width - filled, '.'), "] ", whole, "/",
                              m_total, " ", m_unit);
    if (isUnderWay)
        line += concat(", ", std::lround(seconds() * (total - m_done) / m_done), " s left");
    std::fputs((line + "\x1b[K").c_str(), stderr);
}

void Progress::erase() const {
    if (m_onTerminal)
        std::fputs("\r\x1b[K", stderr);
}

} // namespace tracklens
