#include "src/runtime/topology.hpp"

#include <dlfcn.h>
#include <hwloc.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "src/runtime/loaded.hpp"
#include "src/runtime/quota.hpp"
#include "src/runtime/system.hpp"

namespace hpc {
namespace {

enum class Stage { unread, reading, read };

constinit std::atomic<Stage> stage = Stage::unread;
constinit Place places[max_cpus]{};
constinit Topology machine{};
constinit PerThread pretended_cpu;

Topology from_masks(const CpuSet& own, const CpuSet& for_workers) {
    return {int(max(for_workers.count(), 1)), int(max(own.count(), 1)), 0, 1, 1, false, places};
}

// hwloc is opened at run time and privately. Linked, it would enter every preloaded program beside that one's own.
struct Hwloc {
    template <class Function>
    Function* find(const char* name) {
        void* address = library != nullptr ? dlsym(library, name) : nullptr;
        complete = complete && address != nullptr;
        return reinterpret_cast<Function*>(address);
    }

    void* library = dlopen("libhwloc.so.15", RTLD_NOW | RTLD_LOCAL);
    bool complete = true;
};

hwloc_obj_t ancestor(hwloc_obj_t object, hwloc_obj_type_t type) {
    while (object != nullptr && object->type != type) object = object->parent;
    return object;
}

// hwloc lists CPUs so that those of one core, cache or node follow each other. A synthetic machine has no affinity
// mask. One from HWLOC_XMLFILE has, and is believed if it lists all the CPUs in it.
void count_cores_and_caches(hwloc_obj_t cpu, decltype(hwloc_bitmap_first)* first_of, const CpuSet& allowed) {
    Topology found = machine;
    found.is_synthetic = std::getenv("HWLOC_SYNTHETIC") != nullptr;
    found.cores = found.cache_groups = found.nodes = 0;
    int cpus = 0;
    hwloc_obj_t last_core = nullptr;
    hwloc_obj_t last_cache = nullptr;
    int last_node = 0;
    for (; cpu != nullptr; cpu = cpu->next_cousin) {
        if (cpu->os_index >= max_cpus || !(found.is_synthetic || allowed.has(cpu->os_index))) continue;
        hwloc_obj_t core = ancestor(cpu, HWLOC_OBJ_CORE);
        hwloc_obj_t cache = ancestor(cpu, HWLOC_OBJ_L3CACHE);
        const int node = first_of(cpu->nodeset);
        found.cores += core == nullptr || core != last_core ? 1 : 0;
        found.cache_groups += cpus == 0 || cache != last_cache ? 1 : 0;
        found.nodes += cpus == 0 || node != last_node ? 1 : 0;
        places[cpu->os_index] = {std::uint8_t(found.cache_groups - 1), std::uint8_t(node)};
        ++cpus;
        last_core = core;
        last_cache = cache;
        last_node = node;
    }
    if (found.is_synthetic) {
        found.cpus = cpus;
        found.quota = 0;
    }
    if (found.is_synthetic ? cpus > 0 : cpus == allowed.count()) machine = found;
}

// hwloc does not check all of its allocations, so it is left alone when memory is short.
bool memory_is_plentiful() {
    constexpr std::size_t bytes = 16 << 20;
    void* probe = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return probe != MAP_FAILED && munmap(probe, bytes) == 0;
}

void refine_with_hwloc(const CpuSet& allowed) {
    Hwloc hwloc;
    auto* init = hwloc.find<decltype(hwloc_topology_init)>("hwloc_topology_init");
    auto* set_flags = hwloc.find<decltype(hwloc_topology_set_flags)>("hwloc_topology_set_flags");
    auto* load = hwloc.find<decltype(hwloc_topology_load)>("hwloc_topology_load");
    auto* depth_of = hwloc.find<decltype(hwloc_get_type_depth)>("hwloc_get_type_depth");
    auto* object_at = hwloc.find<decltype(hwloc_get_obj_by_depth)>("hwloc_get_obj_by_depth");
    auto* first_of = hwloc.find<decltype(hwloc_bitmap_first)>("hwloc_bitmap_first");
    auto* destroy = hwloc.find<decltype(hwloc_topology_destroy)>("hwloc_topology_destroy");
    hwloc_topology_t tree = nullptr;
    if (!hwloc.complete || init(&tree) != 0) return;
    // Without this flag, hwloc moves the calling thread from CPU to CPU. Before 2.5 it has no name, and is refused.
    constexpr unsigned long dont_change_binding = 1UL << 6;
    if (set_flags(tree, dont_change_binding) == 0 && load(tree) == 0)
        count_cores_and_caches(object_at(tree, depth_of(tree, HWLOC_OBJ_PU), 0), first_of, allowed);
    destroy(tree);
}

// Asks nothing of the loader, so other threads may wait for it.
const Topology& provisional() {
    static constinit Topology plain{};
    static constinit pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, [] {
        CpuSet own;
        sched_getaffinity(getpid(), CpuSet::bytes, own.data());
        plain = from_masks(own, own);
        plain.quota = cpu_quota();
    });
    return plain;
}

[[gnu::noinline]] const Topology& read_topology() {
    const KeepErrno unchanged;
    const InLoader marked;
    const Topology& plain = provisional();
    if (Stage expected = Stage::unread; !stage.compare_exchange_strong(expected, Stage::reading)) return plain;
    const CpuSet own = process_cpus();
    machine = from_masks(own, worker_cpus());
    machine.quota = plain.quota;
    if (memory_is_plentiful()) refine_with_hwloc(own);
    stage.store(Stage::read, std::memory_order_release);
    return machine;
}

}  // namespace

const Topology& topology() { return stage.load(std::memory_order_acquire) == Stage::read ? machine : read_topology(); }

int cpus_if_known() { return stage.load(std::memory_order_acquire) == Stage::read ? machine.cpus : 0; }

Place current_place() {
    if (stage.load(std::memory_order_acquire) != Stage::read || machine.cache_groups + machine.nodes == 2) return {};
    return places[machine.is_synthetic ? pretended_cpu.get() % machine.cpus : unsigned(sched_getcpu()) % max_cpus];
}

void pretend_to_run_on(int cpu) { pretended_cpu.set(cpu); }

}  // namespace hpc
