// The CPUs that this process may use.
#pragma once

#include <sched.h>

#include <cstdint>

namespace hpc {

inline constexpr int max_cache_groups = 16;

struct Topology {
    int cpus;                         // in the affinity mask
    int cores;                        // physical cores among them
    int quota;                        // CPUs that the cgroups allow, or 0 for any number
    int cache_groups;                 // last-level caches among them
    std::uint8_t group[CPU_SETSIZE];  // of each CPU

    // How many threads can run at once.
    int capacity() const { return quota > 0 && quota < cpus ? quota : cpus; }
    int current_group() const { return group[unsigned(sched_getcpu()) % CPU_SETSIZE]; }
};

// Read at the first use, which takes some milliseconds. Never waits: a thread that comes while another is reading
// gets the affinity mask and quota alone.
const Topology& topology();

// Before a fork, so that the child does not inherit a half-loaded hwloc.
void wait_for_topology();

}  // namespace hpc
