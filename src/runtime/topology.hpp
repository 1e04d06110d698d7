// The cores, caches and memory that this process may use.
#pragma once

#include <cstdint>

#include "src/runtime/affinity.hpp"

namespace hpc {

struct Place {
    std::uint8_t group;  // its last-level cache
    std::uint8_t node;   // its memory
};

struct Topology {
    int cpus;          // that workers may run on
    int cores;         // physical ones, in the affinity mask
    int quota;         // CPUs that a container allows, or 0 for any number
    int cache_groups;  // last-level caches
    int nodes;
    bool is_synthetic;    // described by HWLOC_SYNTHETIC, for tests
    const Place* places;  // of each CPU

    // How many threads can run at once.
    int capacity() const { return quota > 0 && quota < cpus ? quota : cpus; }
};

// Read at the first use, which takes some milliseconds. Never waits: a thread that comes while another is reading
// gets the affinity mask alone.
const Topology& topology();

// 0 until it has been read.
int cpus_if_known();

// Where the calling thread runs now.
Place current_place();

// On a synthetic machine, a thread runs where it says that it does.
void pretend_to_run_on(int cpu);

}  // namespace hpc
