// Cores, caches and nodes, from hwloc. It is opened at run time and privately. Linked, it would enter every preloaded
// program beside that one's own.
#include <dlfcn.h>
#include <hwloc.h>
#include <sys/mman.h>

#include <cstdlib>

#include "src/os/posix/extensions.hpp"

namespace hpc::os {
namespace {

struct Hwloc {
    template <class Function>
    Function* find(const char* name) {
        void* address = library != nullptr ? dlsym(library, name) : nullptr;
        complete = complete && address != nullptr;
        return reinterpret_cast<Function*>(address);
    }

    void* library = dlopen(HPCBLAS_HWLOC, RTLD_NOW | RTLD_LOCAL);
    bool complete = true;
};

std::uintptr_t ancestor(hwloc_obj_t object, hwloc_obj_type_t type) {
    while (object != nullptr && object->type != type) object = object->parent;
    return std::bit_cast<std::uintptr_t>(object);
}

// hwloc does not check all of its allocations, so it is left alone when memory is short.
bool memory_is_plentiful() {
    constexpr std::size_t bytes = 16 << 20;
    void* probe = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return probe != MAP_FAILED && munmap(probe, bytes) == 0;
}

}  // namespace

void for_each_processor(void (*visit)(const Processor& processor, void* context), void* context) {
    if (!memory_is_plentiful()) return;
    const InLoader marked;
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
    if (set_flags(tree, dont_change_binding) == 0 && load(tree) == 0) {
        const bool is_synthetic = std::getenv("HWLOC_SYNTHETIC") != nullptr;
        for (hwloc_obj_t cpu = object_at(tree, depth_of(tree, HWLOC_OBJ_PU), 0); cpu != nullptr; cpu = cpu->next_cousin)
            visit({.cpu = cpu->os_index,
                   .core = ancestor(cpu, HWLOC_OBJ_CORE),
                   .cache = ancestor(cpu, HWLOC_OBJ_L3CACHE),
                   .node = first_of(cpu->nodeset),
                   .is_synthetic = is_synthetic},
                  context);
    }
    destroy(tree);
}

}  // namespace hpc::os
