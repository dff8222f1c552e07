#pragma once

#include "engine/backend/Memory.h"
#include "engine/reco/Plan.h"
#include "engine/reco/Workspace.h"

#include <memory_resource>
#include <span>
#include <stop_token>
#include <string>

namespace tracklens {

/// The stages, compiled for one back end.
class Executor {
public:
    virtual ~Executor() = default;

    virtual Memory& memory() = 0;
    virtual std::string device() const = 0;

    /// Before any array of the workspace is allocated.
    virtual void setUp(Workspace&) const {}

    /// Points the workspace at the hits for a run from the first stage. They must outlive all runs that use them.
    virtual void setInput(Workspace& workspace, std::span<const Hit> hits) = 0;

    /// Returns the time, in ms, at the start, after each stage that ran, and after the output.
    virtual std::vector<double> run(const Workspace& workspace, const Plan& plan, const std::stop_token& stop) = 0;
};

/// The steps' working arrays come from `scratch`.
std::unique_ptr<Executor> makeCpuExecutor(int threads,
                                          std::pmr::memory_resource* scratch = std::pmr::get_default_resource());

/// Throws DeviceFailure with the reason if there is no usable GPU.
std::unique_ptr<Executor> makeCudaExecutor();

} // namespace tracklens
