#include "engine/backend/CudaBackend.cuh"

#include "engine/backend/DriverNote.h"

#include <atomic>
#include <fstream>
#include <thread>

namespace tracklens {
namespace {

/// Larger arrays are not worth pinned memory of their own, and are fetched when they are read.
constexpr Index largestDownload = 2 << 20;

std::atomic<int> liveBackends = 0;

bool isCardShared() {
    return liveBackends > 4;
}

[[noreturn]] void refuseDriver(int needed) {
    int found = 0;
    cudaDriverGetVersion(&found);
    std::string release;
    std::ifstream("/sys/module/nvidia/version") >> release;
    throw DeviceFailure(driverNote(found, release, needed));
}

void check(cudaError_t status) {
    if (status == cudaSuccess)
        return;
    cudaGetLastError();
    // Any driver of the runtime's major version runs machine code. PTX needs one as new as the compiler.
    if (status == cudaErrorInsufficientDriver)
        refuseDriver(CUDART_VERSION / 1000 * 1000);
    if (status == cudaErrorUnsupportedPtxVersion || status == cudaErrorCallRequiresNewerDriver)
        refuseDriver(CUDART_VERSION);
    throw DeviceFailure(std::string("CUDA: ") + cudaGetErrorString(status));
}

std::size_t wholeWords(std::size_t bytes) {
    return (bytes + 15) / 16 * 16;
}

} // namespace

CudaBackend::CudaBackend() {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, 0));
    m_deviceName = properties.name;
    cudaFuncAttributes compiled{}; // fails if this program has no code for the card
    check(cudaFuncGetAttributes(&compiled, kernels::end));
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    m_stream = {stream, cudaStreamDestroy};
    m_hasPools = properties.memoryPoolsSupported != 0;
    int driver = 0;
    check(cudaDriverGetVersion(&driver));
    m_launchesEarly = compiled.ptxVersion >= 90 && driver >= 12030;
    m_stamps = static_cast<std::uint64_t*>(m_blocks.emplace_back(allocate(sizeof m_receipt->stamps)).get());
    m_finishedBlocks = static_cast<Index*>(m_blocks.emplace_back(allocate(sizeof(Index))).get());
    m_receipt = new (m_blocks.emplace_back(allocatePinned(sizeof *m_receipt)).get()) kernels::Receipt{};
    ++liveBackends;
}

CudaBackend::~CudaBackend() {
    --liveBackends;
}

Memory::Block CudaBackend::allocate(std::size_t bytes) {
    void* address = nullptr;
    // Allocating in the stream's order does not stall the other pipelines.
    check(m_hasPools ? cudaMallocAsync(&address, wholeWords(bytes), m_stream.get())
                     : cudaMalloc(&address, wholeWords(bytes)));
    Block block(address, [stream = m_stream, pooled = m_hasPools](void* used) {
        pooled ? cudaFreeAsync(used, stream.get()) : cudaFree(used);
    });
    check(cudaMemsetAsync(address, 0, wholeWords(bytes), m_stream.get()));
    return block;
}

Memory::Block CudaBackend::allocatePinned(std::size_t bytes) {
    void* address = nullptr;
    check(cudaMallocHost(&address, wholeWords(bytes)));
    return {address, [](void* used) { cudaFreeHost(used); }};
}

void CudaBackend::write(void* target, const void* host, std::size_t bytes) {
    check(cudaMemcpyAsync(target, host, bytes, cudaMemcpyHostToDevice, m_stream.get()));
}

const void* CudaBackend::read(const void* source, std::size_t bytes) {
    for (int k = 0; k < m_downloaded.count; ++k) {
        if (m_downloaded.list[k].source == source && bytes <= m_downloaded.list[k].maxBytes)
            return m_downloaded.list[k].target;
    }
    m_readBuffer.resize(bytes);
    check(cudaMemcpyAsync(m_readBuffer.data(), source, bytes, cudaMemcpyDeviceToHost, m_stream.get()));
    check(cudaStreamSynchronize(m_stream.get()));
    return m_readBuffer.data();
}

std::size_t CudaBackend::freeBytes() const {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total));
    return free;
}

void CudaBackend::download(const void* source, Extent bytes) {
    if (m_capturing)
        return;
    const auto room =
        static_cast<Index>(std::min<std::uint64_t>(std::uint64_t{bytes.capacity} * bytes.factor, largestDownload));
    // Only a larger array needs more room, and that has ended the earlier recordings.
    auto& [landing, size] = m_landings[m_recording.downloads.count];
    if (size < room) {
        size = std::min(4 * room, largestDownload);
        landing = allocatePinned(size);
    }
    m_recording.downloads.list[m_recording.downloads.count++] = {source, landing.get(), bytes, room};
}

CudaBackend::Recording CudaBackend::record(const std::function<void()>& steps) {
    const auto pass = [&](bool capturing) {
        m_capturing = capturing;
        m_recording.markCount = 0;
        m_scratchUsed = 0;
        steps();
        launch(kernels::end, {dim3(16, m_recording.downloads.count + 1)}, m_recording.downloads, m_stamps,
               m_finishedBlocks, m_receipt);
    };
    m_downloaded = {};
    m_recording = {};
    pass(false);
    m_scratchWords = m_scratchUsed;
    m_recording.scratch = allocate(m_scratchWords * sizeof(std::uint64_t));
    m_scratch = static_cast<std::uint64_t*>(m_recording.scratch.get());

    check(cudaStreamBeginCapture(m_stream.get(), cudaStreamCaptureModeRelaxed));
    pass(true);
    cudaGraph_t graph = nullptr;
    check(cudaStreamEndCapture(m_stream.get(), &graph));
    cudaGraphExec_t executable = nullptr;
    const cudaError_t status = cudaGraphInstantiate(&executable, graph, cudaGraphInstantiateFlagUseNodePriority);
    cudaGraphDestroy(graph);
    check(status);
    m_recording.graph = {executable, cudaGraphExecDestroy};
    return std::move(m_recording);
}

CudaBackend::Grid CudaBackend::gridFor(std::uint64_t mostThreads) {
    // A small grid has small blocks, to spread over the card.
    constexpr std::uint64_t largeGrid = 1 << 14;
    constexpr Index smallBlock = 128;
    if (mostThreads < largeGrid)
        return {static_cast<Index>(mostThreads / smallBlock + 1), smallBlock};
    // Arrays are about half full. Where many streams share the card, fewer and busier threads waste less of it.
    const std::uint64_t threads = mostThreads / (isCardShared() ? 8 : 2);
    return {static_cast<Index>(std::max(threads, largeGrid) / kernels::blockSize + 1)};
}

void CudaBackend::launchKernel(const void* kernel, Grid grid, void** arguments) {
    if (m_capturing) {
        // Blocks that start early crowd onto the multiprocessors that are free first, which only a light kernel can
        // bear. Where streams share the card, they would hold room that others could use.
        cudaFuncAttributes compiled{};
        check(cudaFuncGetAttributes(&compiled, kernel));
        const bool startsEarly =
            m_launchesEarly && compiled.numRegs <= 32 && !isCardShared() && m_pendingStamp != m_stamps;
        cudaLaunchAttribute attributes[2]{};
        // The later a stage, the higher its priority, so that small kernels do not queue behind other streams' large
        // ones.
        attributes[0].id = cudaLaunchAttributePriority;
        attributes[0].val.priority = -std::max(m_recording.markCount - 2, 0);
        attributes[1].id = cudaLaunchAttributeProgrammaticStreamSerialization;
        attributes[1].val.programmaticStreamSerializationAllowed = 1;
        const cudaLaunchConfig_t config{grid.blocks,    grid.threads, 0,
                                        m_stream.get(), attributes,   startsEarly ? 2U : 1U};
        check(cudaLaunchKernelExC(&config, kernel, arguments));
    }
    m_pendingStamp = nullptr;
}

std::vector<double> CudaBackend::replay(const Recording& recording) {
    const std::atomic_ref<Index> hasEnded(m_receipt->hasEnded);
    hasEnded = 0;
    check(cudaGraphLaunch(recording.graph.get(), m_stream.get()));
    // The driver's own wait would keep this core from other pipelines. It is asked now and then, to learn of a failure.
    for (Index tries = 1; hasEnded == 0; ++tries) {
        std::this_thread::yield();
        const cudaError_t status = tries % 4096 == 0 ? cudaStreamQuery(m_stream.get()) : cudaErrorNotReady;
        if (status != cudaErrorNotReady)
            check(status);
    }
    m_downloaded = recording.downloads;
    std::vector<double> times(recording.markCount);
    for (std::size_t k = 0; k < times.size(); ++k)
        times[k] = 1e-6 * static_cast<double>(m_receipt->stamps[k] - m_receipt->stamps[0]);
    return times;
}

} // namespace tracklens
