// What a call did on the stand-in for the pool, and how long that would take on many cores.
#pragma once

#include <vector>

namespace bench {

struct Event {
    enum Kind { serial, run, side_begins, main_begins, overlap_ends };

    Kind kind;
    int threads = 1;              // that a run was cut for, or that a side task has
    std::vector<double> seconds;  // of each piece
    double bytes = 0;             // that a run's kernels read or wrote
};

using Trace = std::vector<Event>;

// Adds to the traffic of the event that is under way.
void count_bytes(double bytes);

// Around one call.
void begin_trace();
Trace end_trace();

// In seconds, as measured between two threads of this machine.
struct Latencies {
    double transfer;  // of a cache line
    double claim;     // of a piece whose line is at hand
    double waking;    // what a sleeper costs the thread that wakes it
    double wake_up;   // until the sleeper runs
};

Latencies measure_latencies();

// Assumed, not measured: those of a server with eight channels of DDR4 for each package of 64 cores.
inline constexpr int cores_per_cache = 8, cores_per_package = 64;
inline constexpr double cache_bytes = 32 << 20;
inline constexpr double cache_group_bandwidth = 50e9, package_bandwidth = 170e9;  // bytes per second

double schedule(const Trace& trace, int cores, const Latencies& latencies);

}  // namespace bench
