#include "engine/backend/PinnedMemory.h"

#ifdef TRACKLENS_HAS_CUDA
#include <cuda_runtime_api.h>
#endif

namespace tracklens {

#ifdef TRACKLENS_HAS_CUDA
namespace {

/// If pages cannot be locked they still serve; transfers from them are only slower.
class LockedPages : public std::pmr::memory_resource {
    static constexpr std::size_t pageSize = 4096;

    static std::size_t wholePages(std::size_t bytes) { return (bytes / pageSize + 1) * pageSize; }

    void* do_allocate(std::size_t bytes, std::size_t alignment) override {
        void* pages = std::pmr::new_delete_resource()->allocate(wholePages(bytes), std::max(alignment, pageSize));
        cudaHostRegister(pages, wholePages(bytes), cudaHostRegisterPortable);
        return pages;
    }

    void do_deallocate(void* pages, std::size_t bytes, std::size_t alignment) override {
        cudaHostUnregister(pages);
        std::pmr::new_delete_resource()->deallocate(pages, wholePages(bytes), std::max(alignment, pageSize));
    }

    bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

} // namespace

std::pmr::memory_resource* pinnedMemory() {
    // Locking takes longer than a whole event, hence the pool. It is never destroyed, so events may outlive main().
    static auto* const pool = new std::pmr::synchronized_pool_resource(
        {.max_blocks_per_chunk = 4, .largest_required_pool_block = 4 << 20}, new LockedPages);
    return pool;
}
#else
std::pmr::memory_resource* pinnedMemory() {
    return std::pmr::get_default_resource();
}
#endif

} // namespace tracklens
