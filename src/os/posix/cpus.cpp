// POSIX tells how many CPUs there are, and no more.
#include <unistd.h>

#include "src/os/os.hpp"

namespace hpc::os {

CpuSet process_affinity() {
    CpuSet cpus;
    for (Index cpu = min(sysconf(_SC_NPROCESSORS_ONLN), max_cpus); cpu-- > 0;) cpus.add(cpu);
    return cpus;
}

int get_thread_affinity(void* /*mask*/, std::size_t /*bytes*/) { return ENOSYS; }
int set_thread_affinity(const void* /*mask*/, std::size_t /*bytes*/) { return ENOSYS; }
unsigned current_cpu() { return 0; }
int configured_cpus() { return int(sysconf(_SC_NPROCESSORS_CONF)); }
int cpu_quota() { return 0; }
Index cache_bytes(int /*level*/) { return 0; }
bool can_identify_arm_cpu() { return false; }

}  // namespace hpc::os
