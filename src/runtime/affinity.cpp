#include "src/runtime/affinity.hpp"

#include <atomic>
#include <cstdlib>
#include <cstring>

#include "src/runtime/loaded.hpp"

namespace hpc {
namespace {

constinit CpuSet at_start;

[[gnu::constructor]] void remember_cpus() {
    const os::KeepErrno unchanged;
    at_start = os::process_affinity();
}

// libgomp pins the main thread as it loads, which may be before we do. Its places are the CPUs that it found. Other
// OpenMP libraries are not asked, since the question would make them start and pin this thread.
void add_openmp_places(CpuSet& cpus) {
    int object = 0;
    while (void* found = next_definition("omp_get_num_places", object)) {
        const os::LoadedObject library = os::object_at(found);
        if (std::strstr(library.path, "libgomp") == nullptr || library.defined("__kmpc_fork_call") != nullptr) continue;
        auto* size_of = reinterpret_cast<int (*)(int)>(library.defined("omp_get_place_num_procs"));
        auto* members_of = reinterpret_cast<void (*)(int, int*)>(library.defined("omp_get_place_proc_ids"));
        for (int place = reinterpret_cast<int (*)()>(found)(); place-- > 0;) {
            const int size = size_of(place);
            auto* members = static_cast<int*>(std::calloc(size, sizeof(int)));
            if (members == nullptr) return;
            members_of(place, members);
            for (int i = 0; i < size; ++i) cpus.add(members[i]);
            std::free(members);
        }
    }
}

}  // namespace

CpuSet process_cpus() {
    CpuSet cpus = os::process_affinity();
    if (cpus.count() == 0) cpus = at_start;
    static constinit CpuSet places;
    static constinit std::atomic<int> stage = 0;  // of the first reading: 0 before, 1 during, 2 after
    if (int unread = 0; stage.compare_exchange_strong(unread, 1)) {
        add_openmp_places(places);
        stage = 2;
    }
    if (stage == 2)
        for (int i = 0; i < os::max_cpus / 64; ++i) cpus.words[i] |= places.words[i];
    return cpus;
}

CpuSet worker_cpus() {
    const CpuSet cpus = process_cpus();
    return cpus.count() == 1 && at_start.count() > 1 ? at_start : cpus;
}

}  // namespace hpc
