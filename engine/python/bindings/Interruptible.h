#pragma once

#include "engine/io/event/ImporterProcess.h"

#include <nanobind/nanobind.h>

namespace tracklens::python {

/// While it lives in the main thread, Ctrl-C requests its stop, besides reaching Python's handler. That alone would
/// only be noticed after the call. In any other thread it does nothing, as Python interrupts none of those.
class CtrlC {
public:
    CtrlC();
    CtrlC(const CtrlC&) = delete;
    CtrlC& operator=(const CtrlC&) = delete;
    ~CtrlC();

    std::stop_token token() const { return m_stop.get_token(); }

private:
    std::stop_source m_stop;
    bool m_isListening = false;
};

/// Runs `work(stop)` without the GIL. After Ctrl-C it raises what Python's handler raises, or else starts again.
template <class Work>
auto interruptible(const Work& work) {
    while (true) {
        std::stop_token stop;
        try {
            const CtrlC ctrlC;
            stop = ctrlC.token();
            const nanobind::gil_scoped_release release;
            const ImportStop importStop(stop);
            auto done = work(stop);
            if (!stop.stop_requested())
                return done;
        } catch (...) {
            if (!stop.stop_requested())
                throw;
        }
        if (PyErr_CheckSignals() != 0)
            throw nanobind::python_error();
    }
}

} // namespace tracklens::python
