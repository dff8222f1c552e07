#pragma once

#include <thread>

namespace tracklens {

/// While it lives, Ctrl-C and SIGTERM ask for a stop and do not end the program. A second one does.
class Interruption {
public:
    static constexpr int exitStatus = 130;

    Interruption();
    ~Interruption();

    std::stop_token token() const { return m_source.get_token(); }

private:
    std::stop_source m_source;
    std::jthread m_watcher;
};

} // namespace tracklens
