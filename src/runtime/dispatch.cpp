#include "src/runtime/dispatch.hpp"

#include <pthread.h>
#include <unistd.h>

#include "src/runtime/clock.hpp"
#include "src/runtime/pool.hpp"
#include "src/runtime/profile.hpp"
#include "src/runtime/threads.hpp"
#include "src/runtime/topology.hpp"
#include "src/runtime/workspace.hpp"

namespace hpc {

constinit Dispatch dispatch{};

namespace {

void set_up() {
    dispatch.identity = std::uint64_t(now()) * 0x9e37'79b9'7f4a'7c15 + (std::uint64_t(getpid()) << 8);
    dispatch.cpu = detect_cpu();
    dispatch.caches = detect_caches();
    const KernelSet& set = kernel_set_setting(dispatch.cpu);
    dispatch.vector_bytes = set.vector_bytes;
    dispatch.kernels.each([&]<class T>(T, Kernels<T>& tables) {
        tables = {set.vectors->of<T>(), set.columns->of<T>(), set.products->of<T>(), set.triangles->of<T>(),
                  set.factors->of<T>()};
    });
    dispatch.tuning = find_tuning(dispatch.cpu.microarchitecture, set, dispatch.caches);
    dispatch.blocks_from_setting = apply_blocks_setting(dispatch.tuning.blocks);
    dispatch.strassen_levels = strassen_setting();
    dispatch.threads = thread_setting();
    set_up_thread_limits();
    pthread_atfork(wait_for_topology, nullptr, [] {
        reset_pool_after_fork();
        reset_workspace_after_fork();
    });
    dispatch.direct.store(!profile::start(), std::memory_order_release);
}

}  // namespace

void initialize() {
    static constinit pthread_once_t once = PTHREAD_ONCE_INIT;
    static constinit std::atomic<bool> to_describe = false;
    pthread_once(&once, [] {
        set_up();
        to_describe = verbose_setting();
    });
    // Outside the once: counting cores opens hwloc, and no other caller should wait on the dynamic loader's lock.
    if (to_describe.load(std::memory_order_relaxed) && to_describe.exchange(false)) describe(stderr, "hpcblas: ");
}

void describe(std::FILE* stream, const char* prefix) {
    const char* origin = dispatch.blocks_from_setting ? "HPCBLAS_BLOCKS"
                         : dispatch.tuning.measured   ? "measured"
                                                      : "derived";
    std::fprintf(stream, "%sversion " HPCBLAS_VERSION "\n", prefix);
    std::fprintf(stream, "%sCPU: %s (%s)\n", prefix, dispatch.cpu.name, dispatch.cpu.microarchitecture);
    std::fprintf(stream, "%skernel set: %s\n", prefix, dispatch.tuning.kernel_set);
    const char* letter = "sdcz";
    dispatch.tuning.blocks.each([&](auto, const Blocks& b) {
        std::fprintf(stream, "%s%c blocks: mr=%d nr=%d kc=%d mc=%d nc=%d (%s)\n", prefix, *letter++, b.mr, b.nr, b.kc,
                     b.mc, b.nc, origin);
    });
    if (const int levels = dispatch.strassen_levels) std::fprintf(stream, "%sStrassen levels: %d\n", prefix, levels);
    const ThreadLimit limit = thread_limit();
    std::fprintf(stream, "%sthreads: %d (%s)\n", prefix, limit.count, limit.reason);
}

}  // namespace hpc
