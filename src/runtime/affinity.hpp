// The CPUs that the process's threads may run on.
#pragma once

#include <sched.h>

#include <cstddef>

namespace hpc {

inline constexpr int max_cpus = 8192;  // Linux's own limit. It refuses a mask that is shorter than its own.

class CpuSet {
public:
    static constexpr std::size_t bytes = max_cpus / 8;

    cpu_set_t* data() { return parts_; }
    const cpu_set_t* data() const { return parts_; }
    int count() const { return CPU_COUNT_S(bytes, data()); }
    bool has(unsigned cpu) const { return CPU_ISSET_S(cpu, bytes, data()); }
    void add(unsigned cpu) { CPU_SET_S(cpu, bytes, data()); }
    void remove(unsigned cpu) { CPU_CLR_S(cpu, bytes, data()); }

private:
    cpu_set_t parts_[max_cpus / CPU_SETSIZE]{};
};

// The main thread's CPUs, which taskset and an MPI rank's binding set, with those that OpenMP has pinned it away from.
CpuSet process_cpus();

// The same, whichever thread asks. But a main thread that has pinned itself to one CPU and still wants workers cannot
// mean them to share it, so they then get the CPUs that the process started with.
CpuSet worker_cpus();

}  // namespace hpc
