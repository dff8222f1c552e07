#include "engine/backend/Process.h"

#include <algorithm>
#include <cstdlib>

#include <malloc.h>
#include <sys/resource.h>

namespace tracklens {

void prepareProcess() {
    // By default the streams of all pipelines would share eight hardware queues.
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "32", 0);

    // malloc reserves 64 MiB of addresses for each thread's arena. Under ulimit -v they get an eighth in all.
    constexpr rlim_t arenaBytes = 64 << 20;
    if (rlimit addresses{}; getrlimit(RLIMIT_AS, &addresses) == 0 && addresses.rlim_cur != RLIM_INFINITY)
        mallopt(M_ARENA_MAX, static_cast<int>(std::min<rlim_t>(1 + addresses.rlim_cur / 8 / arenaBytes, 1024)));
}

} // namespace tracklens
