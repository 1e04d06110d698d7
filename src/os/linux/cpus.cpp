#include <pthread.h>
#include <sched.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "src/os/linux/quota.hpp"
#include "src/os/os.hpp"

namespace hpc::os {

CpuSet process_affinity() {
    CpuSet cpus;
    sched_getaffinity(getpid(), sizeof cpus, reinterpret_cast<cpu_set_t*>(&cpus));
    return cpus;
}

int get_thread_affinity(void* mask, std::size_t bytes) {
    return pthread_getaffinity_np(pthread_self(), bytes, static_cast<cpu_set_t*>(mask));
}

int set_thread_affinity(const void* mask, std::size_t bytes) {
    return pthread_setaffinity_np(pthread_self(), bytes, static_cast<const cpu_set_t*>(mask));
}

unsigned current_cpu() { return sched_getcpu(); }
int configured_cpus() { return int(sysconf(_SC_NPROCESSORS_CONF)); }
int cpu_quota() { return cgroup_quota("/proc/self"); }
Index cache_bytes(int level) { return max(sysconf(level == 1 ? _SC_LEVEL1_DCACHE_SIZE : _SC_LEVEL2_CACHE_SIZE), 0); }

bool can_identify_arm_cpu() {
    constexpr unsigned long hwcap_cpuid = 1 << 11;  // only Arm's headers name it
    return (getauxval(AT_HWCAP) & hwcap_cpuid) != 0;
}

}  // namespace hpc::os
