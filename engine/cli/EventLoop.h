#pragma once

#include "engine/cli/Command.h"
#include "engine/cli/GpuStarter.h"
#include "engine/cli/SettledSamples.h"
#include "engine/io/TracksFile.h"

#include <utility>

namespace tracklens {

/// One reconstructed event, valid during the call that receives it.
struct ProcessedEvent {
    std::size_t index; ///< into the sources
    const std::shared_ptr<const Event>& event;
    const Settings& settings;
    const Result& result;
    const std::vector<Finding>& findings;
    Pipeline& pipeline; ///< for further runs
    Progress& progress; ///< prints without disturbing its bar
    double& shareDone;

    /// Long work on one event may tell how far it has got, from 0 to 1.
    void reach(double share) const { progress.advance(share - std::exchange(shareDone, share)); }
};

struct LoopReport {
    std::size_t done = 0;
    std::size_t failed = 0;
    std::string backend;      ///< "cuda" if the GPU took any event, else "cpu"
    std::vector<bool> isDone; ///< by index into the sources
    std::vector<std::shared_ptr<const Sample>> samples;
    bool optionsFailed = false; ///< they suit no event, so that none was tried
};

/// Thrown by `consume` for a fault that every further event would meet too, such as a full disk.
class FatalError : public Error {
public:
    using Error::Error;
};

/// Reads the events, settles their conditions, reconstructs them, and hands each to `consume`, in any order and on
/// several threads at once. Each worker has its own pipeline and holds one event, so reading, reconstruction and
/// consuming overlap in flat memory. A bad event is reported on standard error and the others go on. Throws Error if
/// the options cannot be used. With `tracks`, those take the place of the reconstruction.
LoopReport processEvents(const std::vector<EventSource>& sources, const CommonOptions& options, const RunOptions& run,
                         const std::function<void(const ProcessedEvent&)>& consume, const TrackFiles* tracks = nullptr,
                         GpuStart gpuStart = GpuStart::IfItPays);

} // namespace tracklens
