#include "src/runtime/topology.hpp"

#include "src/runtime/per_thread.hpp"

namespace hpc {
namespace {

enum class Stage { unread, reading, read };

constinit std::atomic<Stage> stage = Stage::unread;
constinit Place places[os::max_cpus]{};
constinit Topology machine{};
constinit PerThread pretended_cpu;

Topology from_masks(const CpuSet& own, const CpuSet& for_workers) {
    return {.cpus = int(max(for_workers.count(), 1)),
            .cores = int(max(own.count(), 1)),
            .quota = 0,
            .cache_groups = 1,
            .nodes = 1,
            .is_synthetic = false,
            .places = places};
}

// A synthetic machine has no affinity mask. Any other description is believed if it lists all the CPUs in the mask.
void count_cores_and_caches(const CpuSet& allowed) {
    struct Census {
        const CpuSet& allowed;
        os::Processor last{};
        int cpus = 0, cores = 0, cache_groups = 0, nodes = 0;
    } all{allowed};
    const auto count = [](const os::Processor& each, void* context) {
        Census& census = *static_cast<Census*>(context);
        if (each.cpu >= os::max_cpus || !(each.is_synthetic || census.allowed.has(each.cpu))) return;
        const bool is_first = census.cpus++ == 0;
        census.cores += each.core == 0 || each.core != census.last.core ? 1 : 0;
        census.cache_groups += is_first || each.cache != census.last.cache ? 1 : 0;
        census.nodes += is_first || each.node != census.last.node ? 1 : 0;
        places[each.cpu] = {std::uint8_t(census.cache_groups - 1), std::uint8_t(each.node)};
        census.last = each;
    };
    os::for_each_processor(count, &all);
    if (all.cpus == 0 || (!all.last.is_synthetic && all.cpus != allowed.count())) return;
    machine.cores = all.cores;
    machine.cache_groups = all.cache_groups;
    machine.nodes = all.nodes;
    machine.is_synthetic = all.last.is_synthetic;
    if (!machine.is_synthetic) return;
    machine.cpus = all.cpus;
    machine.quota = 0;
}

// Asks nothing of the loader, so other threads may wait for it.
const Topology& provisional() {
    static constinit Topology plain{};
    os::run_once(os::Once::affinity, [] {
        const CpuSet own = os::process_affinity();
        plain = from_masks(own, own);
        plain.quota = os::cpu_quota();
    });
    return plain;
}

[[gnu::noinline]] const Topology& read_topology() {
    const os::KeepErrno unchanged;
    const Topology& plain = provisional();
    if (Stage expected = Stage::unread; !stage.compare_exchange_strong(expected, Stage::reading)) return plain;
    const CpuSet own = process_cpus();
    machine = from_masks(own, worker_cpus());
    machine.quota = plain.quota;
    count_cores_and_caches(own);
    stage.store(Stage::read, std::memory_order_release);
    return machine;
}

}  // namespace

const Topology& topology() { return stage.load(std::memory_order_acquire) == Stage::read ? machine : read_topology(); }

int cpus_if_known() { return stage.load(std::memory_order_acquire) == Stage::read ? machine.cpus : 0; }

Place current_place() {
    if (stage.load(std::memory_order_acquire) != Stage::read || machine.cache_groups + machine.nodes == 2) return {};
    return places[machine.is_synthetic ? pretended_cpu.get() % machine.cpus : os::current_cpu() % os::max_cpus];
}

void pretend_to_run_on(int cpu) { pretended_cpu.set(cpu); }

}  // namespace hpc
