#pragma once

#include "engine/cli/Command.h"

namespace tracklens {

/// One reconstructed event, valid during the call that receives it.
struct ProcessedEvent {
    std::size_t index; ///< into the sources
    const std::shared_ptr<const Event>& event;
    const Settings& settings;
    const Result& result;
    const std::function<void(const std::string&)>& note; ///< prints without disturbing the progress bar
};

struct LoopReport {
    std::size_t done = 0;
    std::size_t failed = 0;
    double seconds = 0;
    std::string backend; ///< "cpu" or "cuda"
};

/// Reads and reconstructs the events, and hands each to `consume`, in any order and on several threads at once.
/// Each worker has its own pipeline and holds one event, so reading, reconstruction and consuming overlap in flat
/// memory. A bad event is reported on standard error and the others go on. Throws Error if the options cannot be used.
LoopReport processEvents(const std::vector<EventSource>& sources, const CommonOptions& options, const RunOptions& run,
                         const std::function<void(const ProcessedEvent&)>& consume);

} // namespace tracklens
