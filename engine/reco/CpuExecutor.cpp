#include "engine/backend/CpuBackend.h"
#include "engine/reco/Executor.h"
#include "engine/reco/Stages.h"

namespace tracklens {
namespace {

class CpuExecutor : public Executor {
public:
    CpuExecutor(int threads, std::pmr::memory_resource* scratch) : m_backend(threads, scratch) {}

    Memory& memory() override { return m_backend; }

    std::string device() const override {
        return std::to_string(m_backend.threads()) + (m_backend.threads() == 1 ? " thread" : " threads");
    }

    void setInput(Workspace& workspace, std::span<const Hit> hits) override {
        m_hitCount = hits.size();
        workspace.input = hits.data();
        workspace.inputCount = &m_hitCount;
    }

    std::vector<double> run(const Workspace& workspace, const Plan& plan, const std::stop_token& stop) override {
        return m_backend.run(stop, [&] { runStages(m_backend, workspace, plan); });
    }

private:
    CpuBackend m_backend;
    Index m_hitCount = 0;
};

} // namespace

std::unique_ptr<Executor> makeCpuExecutor(int threads, std::pmr::memory_resource* scratch) {
    return std::make_unique<CpuExecutor>(threads, scratch);
}

#ifndef TRACKLENS_HAS_CUDA
std::unique_ptr<Executor> makeCudaExecutor() {
    throw DeviceFailure("this program was built without CUDA");
}
#endif

} // namespace tracklens
