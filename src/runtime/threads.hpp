// How many threads a call may use, and how many pay.
#pragma once

#include "kernels/scalar.hpp"

namespace hpc {

struct ThreadLimit {
    int count;
    const char* reason;
};

// The limit for the calling thread.
ThreadLimit thread_limit();

// For these two, 0 or less removes the limit that an earlier call set.
void set_process_thread_limit(int count);
void set_local_thread_limit(int count);
int local_thread_limit();

// The threads that finish work of `cycles` soonest, given the limit and the CPUs that they would have to share.
int threads_for(Index cycles, int limit, int cpus);

// A power of two, of at most `most`: how many chunks a sum of `cycles` is formed in. It does not depend on the thread
// limit, so neither does the order of the additions.
Index fixed_chunks(Index cycles, Index most);

inline constexpr Index max_fixed_chunks = 64;

}  // namespace hpc
