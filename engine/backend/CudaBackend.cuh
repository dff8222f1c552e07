#pragma once

#include "engine/backend/CudaKernels.cuh"
#include "engine/backend/Memory.h"

#include <functional>
#include <string>
#include <vector>

namespace tracklens {

/// Records steps (see Steps.h) as a CUDA graph, and replays it on a stream of its own.
/// Every failure of the device throws DeviceFailure.
class CudaBackend : public Memory {
public:
    /// A recorded run, valid while the memory that its steps name stays where it is.
    struct Recording {
        std::shared_ptr<CUgraphExec_st> graph;
        kernels::Transfers downloads;
        Block scratch;
        int markCount = 0;
    };

    CudaBackend();
    ~CudaBackend() override;

    Block allocate(std::size_t bytes) override;
    void write(void* target, const void* host, std::size_t bytes) override;
    const void* read(const void* source, std::size_t bytes) override;
    std::size_t freeBytes() const override;

    /// Host memory that kernels can reach.
    Block allocatePinned(std::size_t bytes);
    const std::string& deviceName() const { return m_deviceName; }

    /// `steps` is called twice, first only to measure. It starts with begin(), and ends with mark().
    Recording record(const std::function<void()>& steps);
    /// Returns the time of each mark(), in ms.
    std::vector<double> replay(const Recording& recording);

    void mark() { m_pendingStamp = m_stamps + m_recording.markCount++; }
    /// Brings an array to the host as part of the run, so that read() need not wait for it.
    void download(const void* source, Extent bytes);

    template <class Step>
    void begin(Extent extent, const Step& step) {
        launch(kernels::begin<Step>, gridFor<Step>(extent), m_scratch, m_scratchWords, extent, step);
    }

    template <class Step>
    void forEach(Extent extent, const Step& step) {
        launch(kernels::forEach<Step>, gridFor<Step>(extent), extent, step);
    }

    template <class Step>
    void sum(Extent extent, Counts* totals, const Step& step) {
        launch(kernels::sum<Step>, gridFor<Step>(extent), extent, totals, step);
    }

    template <class Step>
    void expand(Extent extent, const Expansion& output, const Step& step) {
        constexpr Index threads = kernels::blockSize;
        const Index blocks = extent.maxSize() / (threads / teamWidthOf<Step>()) + 1;
        launch(kernels::expand<Step>, {blocks, threads}, extent, output, m_scratch + m_scratchUsed, step);
        m_scratchUsed += kernels::expansionScratch(blocks);
    }

    template <class Step>
    void sort(const Segments& segments, const Step& step) {
        launch(kernels::sort<Step>, gridFor<Step>(segments.itemCount), segments, step);
    }

private:
    struct Grid {
        dim3 blocks;
        Index threads = kernels::blockSize;
    };

    /// Steps that take a warp or more for each item fill only a small part of their extent.
    template <class Step>
    static Grid gridFor(Extent extent) {
        if constexpr (SparseStep<Step>)
            return {extent.maxSize() / (kernels::blockSize * Step::sparsity) + 1};
        else if constexpr (teamWidthOf<Step>() == Crew::width)
            return {std::min<Index>(extent.maxSize() / 128 + 1, 256), Crew::width};
        else
            return gridFor(std::uint64_t{extent.maxSize()} * (teamWidthOf<Step>() < 32 ? teamWidthOf<Step>() : 4));
    }

    /// The kernels loop if the grid has fewer threads than they need.
    static Grid gridFor(std::uint64_t mostThreads);

    template <class... Parameters>
    void launch(void (*kernel)(std::uint64_t*, Parameters...), Grid grid, std::type_identity_t<Parameters>... values) {
        void* arguments[] = {static_cast<void*>(&m_pendingStamp), static_cast<void*>(&values)...};
        launchKernel(reinterpret_cast<const void*>(kernel), grid, arguments);
    }

    void launchKernel(const void* kernel, Grid grid, void** arguments);

    std::string m_deviceName;
    std::shared_ptr<CUstream_st> m_stream; ///< shared with the blocks, which are freed on it
    bool m_hasPools = false;
    std::vector<Block> m_blocks;
    std::uint64_t* m_stamps = nullptr;
    Index* m_finishedBlocks = nullptr;
    kernels::Receipt* m_receipt = nullptr;
    bool m_launchesEarly = false; ///< a kernel may be launched while the one before it still runs
    std::array<std::pair<Block, Index>, kernels::Transfers::capacity> m_landings; ///< pinned, with their sizes
    kernels::Transfers m_downloaded;                                              ///< by the last replay
    std::vector<std::byte> m_readBuffer;

    // The state of record().
    Recording m_recording;
    bool m_capturing = false;
    std::uint64_t* m_pendingStamp = nullptr;
    std::uint64_t* m_scratch = nullptr;
    Index m_scratchWords = 0;
    Index m_scratchUsed = 0;
};

} // namespace tracklens
