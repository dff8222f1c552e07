#include "engine/backend/CudaBackend.cuh"
#include "engine/reco/Executor.h"
#include "engine/reco/Stages.h"

#include <map>

namespace tracklens {
namespace {

class CudaExecutor : public Executor {
public:
    Memory& memory() override { return m_backend; }
    std::string device() const override { return m_backend.deviceName(); }

    void setUp(Workspace& workspace) const override { workspace.cells.blocksPerHit = SearchCells::blocksPerHit; }

    void setInput(Workspace& workspace, std::span<const Hit> hits) override {
        m_backend.write(workspace.hits.uploaded, hits.data(), hits.size_bytes());
        Index* count = static_cast<Index*>(m_hitCount.get());
        *count = hits.size();
        workspace.input = workspace.hits.uploaded;
        workspace.inputCount = count;
    }

    std::vector<double> run(const Workspace& workspace, const Plan& plan, const std::stop_token&) override {
        if (workspace != m_recordedFor) {
            m_recordings.clear();
            m_recordedFor = workspace;
        }
        auto found = m_recordings.find(plan);
        if (found == m_recordings.end())
            found = m_recordings.emplace(plan, m_backend.record([&] { steps(workspace, plan); })).first;
        return m_backend.replay(found->second);
    }

private:
    void steps(const Workspace& w, const Plan& plan) {
        runStages(m_backend, w, plan);
        const Index* trackCount = &w.summary->output.stored;
        const Index room = w.tracks.capacity;
        m_backend.download(w.summary, {nullptr, sizeof(Summary)});
        m_backend.download(w.output.tracks, {trackCount, room, sizeof(Track)});
        m_backend.download(w.output.hits, {trackCount, room, w.tracks.stride * Index{sizeof(Index)}});
        m_backend.download(w.vertices.ranked, {&w.summary->vertices.found.stored, room, sizeof(Vertex)});
    }

    CudaBackend m_backend;
    Memory::Block m_hitCount = m_backend.allocatePinned(sizeof(Index));
    Workspace m_recordedFor;
    std::map<Plan, CudaBackend::Recording> m_recordings;
};

} // namespace

std::unique_ptr<Executor> makeCudaExecutor() {
    return std::make_unique<CudaExecutor>();
}

} // namespace tracklens
