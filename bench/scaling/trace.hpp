// What a call did on the stand-in for the pool, and how long that would take on many cores.
#pragma once

#include <vector>

namespace bench {

struct Event {
    enum Kind { serial, run, side_begins, main_begins, overlap_ends };

    Kind kind;
    int threads = 1;              // that a run was cut for, or that a side task has
    std::vector<double> seconds;  // of each piece
};

using Trace = std::vector<Event>;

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

double schedule(const Trace& trace, int cores, const Latencies& latencies);

}  // namespace bench
