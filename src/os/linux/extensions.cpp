#include "src/os/posix/extensions.hpp"

#include <sys/auxv.h>
#include <sys/mman.h>

#include "src/os/linux/elf.hpp"

namespace hpc::os {

void prefer_huge_pages(void* memory, Index bytes) { madvise(memory, bytes, MADV_HUGEPAGE); }

// glibc puts the host's thread-local data there.
std::size_t stack_overhead() { return round_up(thread_local_bytes(), 64 << 10); }

// A thread inherits the mask of its creator, which may be pinned. It also often starts on that one's CPU, and shares it
// for milliseconds before the scheduler notices.
void place_thread(pthread_t thread, const CpuSet& cpus) {
    const auto bind = [=](const CpuSet& set) {
        pthread_setaffinity_np(thread, sizeof set, reinterpret_cast<const cpu_set_t*>(&set));
    };
    pthread_setname_np(thread, "hpcblas-worker");
    if (const unsigned here = current_cpu(); cpus.has(here) && cpus.count() > 1) {
        CpuSet others = cpus;
        others.remove(here);
        bind(others);
    }
    bind(cpus);
}

bool is_privileged() { return getauxval(AT_SECURE) != 0; }

}  // namespace hpc::os
