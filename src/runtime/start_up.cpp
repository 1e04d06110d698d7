#include "src/runtime/start_up.hpp"

#include "src/os/os.hpp"
#include "src/runtime/describe.hpp"
#include "src/runtime/profile.hpp"
#include "src/runtime/workers.hpp"
#include "src/runtime/workspace.hpp"

namespace hpc {

constinit Dispatch dispatch{};

namespace {

void copy_tables(const KernelSet& set, PerPrecision<Kernels>& copies) {
    copies.each([&]<class T>(T, Kernels<T>& tables) {
        tables = {set.vectors->of<T>(), set.columns->of<T>(),    set.products->of<T>(), set.triangles->of<T>(),
                  set.factors->of<T>(), set.reflectors->of<T>(), set.sequences->of<T>()};
    });
}

// Narrower sets than these lack fused multiply-adds.
const KernelSet& half_of(const KernelSet& set, const Cpu& cpu) {
    for (const KernelSet* other : cpu.kernel_sets)
        if (set.vector_bytes == 64 && other->vector_bytes == 32) return *other;
    return set;
}

void set_up() {
    dispatch.identity = std::uint64_t(os::now()) * 0x9e37'79b9'7f4a'7c15 + (os::process_id() << 8);
    dispatch.cpu = detect_cpu();
    dispatch.caches = detect_caches();
    const KernelSet& set = kernel_set_setting(dispatch.cpu);
    dispatch.vector_bytes = set.vector_bytes;
    copy_tables(set, dispatch.kernels);
    copy_tables(half_of(set, dispatch.cpu), dispatch.half_kernels);
    dispatch.spectra = *set.spectra;
    dispatch.tuning = find_tuning(dispatch.cpu.microarchitecture, set, dispatch.caches);
    dispatch.blocks_from_setting = apply_blocks_setting(dispatch.tuning);
    dispatch.cycles_per_kibibyte = int(dispatch.tuning.rates.stream * 1024 / cache_line);
    if (switch_setting("HPCBLAS_SMALLEST_BLOCKS")) {
        dispatch.crossovers = Crossovers::smallest();
        dispatch.tuning.costs.thread_cycles /= 50;
    }
    dispatch.strassen_levels = strassen_setting();
    dispatch.threads = thread_setting();
    os::after_fork([] {
        reset_workers_after_fork();
        reset_workspace_after_fork();
    });
    dispatch.direct.store(!profile::start(), std::memory_order_release);
}

}  // namespace

void initialize() {
    static constinit std::atomic<bool> is_new = false;
    static constinit bool is_verbose = false;
    os::run_once(os::Once::start_up, [] {
        const os::KeepErrno unchanged;
        set_up();
        is_verbose = switch_setting("HPCBLAS_VERBOSE");
        is_new = true;
    });
    if (!is_new.load(std::memory_order_relaxed) || !is_new.exchange(false)) return;
    // These call the dynamic loader, and no other caller should have to wait for its lock.
    if (!dispatch.direct) profile::current();
    if (is_verbose) describe(stderr, "hpcblas: ");
}

}  // namespace hpc
