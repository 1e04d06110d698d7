#include "src/runtime/topology.hpp"

#include <dlfcn.h>
#include <hwloc.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>

#include "src/runtime/quota.hpp"

namespace hpc {
namespace {

enum class Stage { unread, reading, read };

constinit std::atomic<Stage> stage = Stage::unread;
constinit Topology plain{};
constinit Topology refined{};
constinit cpu_set_t allowed{};

void read_plain() {
    const bool known = sched_getaffinity(getpid(), sizeof allowed, &allowed) == 0;
    plain.cpus = plain.cores = known ? CPU_COUNT(&allowed) : int(sysconf(_SC_NPROCESSORS_ONLN));
    plain.quota = cpu_quota();
    plain.cache_groups = 1;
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

// hwloc lists CPUs so that those of one core or cache follow each other. A synthetic machine has no affinity mask.
void count_cores_and_caches(hwloc_obj_t cpu, bool is_this_machine) {
    Topology found = plain;
    found.cpus = found.cores = 0;
    int caches = 0;
    hwloc_obj_t last_core = nullptr;
    hwloc_obj_t last_cache = nullptr;
    for (; cpu != nullptr; cpu = cpu->next_cousin) {
        if (cpu->os_index >= CPU_SETSIZE || (is_this_machine && !CPU_ISSET(cpu->os_index, &allowed))) continue;
        hwloc_obj_t core = ancestor(cpu, HWLOC_OBJ_CORE);
        hwloc_obj_t cache = ancestor(cpu, HWLOC_OBJ_L3CACHE);
        found.cpus += 1;
        found.cores += core == nullptr || core != last_core ? 1 : 0;
        caches += caches == 0 || cache != last_cache ? 1 : 0;
        found.group[cpu->os_index] = (caches - 1) % max_cache_groups;
        last_core = core;
        last_cache = cache;
    }
    found.cache_groups = caches < max_cache_groups ? caches : max_cache_groups;
    if (!is_this_machine) found.quota = 0;
    if (found.cpus > 0) refined = found;
}

// hwloc does not check all of its allocations, so it is left alone when memory is short.
bool memory_is_plentiful() {
    constexpr std::size_t bytes = 16 << 20;
    void* probe = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return probe != MAP_FAILED && munmap(probe, bytes) == 0;
}

void refine_with_hwloc() {
    Hwloc hwloc;
    auto* init = hwloc.find<decltype(hwloc_topology_init)>("hwloc_topology_init");
    auto* set_flags = hwloc.find<decltype(hwloc_topology_set_flags)>("hwloc_topology_set_flags");
    auto* load = hwloc.find<decltype(hwloc_topology_load)>("hwloc_topology_load");
    auto* depth_of = hwloc.find<decltype(hwloc_get_type_depth)>("hwloc_get_type_depth");
    auto* object_at = hwloc.find<decltype(hwloc_get_obj_by_depth)>("hwloc_get_obj_by_depth");
    auto* is_this_machine = hwloc.find<decltype(hwloc_topology_is_thissystem)>("hwloc_topology_is_thissystem");
    auto* destroy = hwloc.find<decltype(hwloc_topology_destroy)>("hwloc_topology_destroy");
    hwloc_topology_t machine = nullptr;
    if (!hwloc.complete || init(&machine) != 0) return;
    // Without this flag, hwloc moves the calling thread from CPU to CPU.
    if (set_flags(machine, HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING) == 0 && load(machine) == 0)
        count_cores_and_caches(object_at(machine, depth_of(machine, HWLOC_OBJ_PU), 0), is_this_machine(machine) != 0);
    destroy(machine);
}

}  // namespace

const Topology& topology() {
    if (stage.load(std::memory_order_acquire) == Stage::read) return refined;
    static constinit pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_plain);
    if (Stage expected = Stage::unread; !stage.compare_exchange_strong(expected, Stage::reading)) return plain;
    refined = plain;
    if (memory_is_plentiful()) refine_with_hwloc();
    stage.store(Stage::read, std::memory_order_release);
    return refined;
}

void wait_for_topology() {
    // The wait is bounded, since the reader may need a lock that the forking thread holds.
    for (int milliseconds = 0; milliseconds < 1000 && stage == Stage::reading; ++milliseconds) usleep(1000);
}

}  // namespace hpc
