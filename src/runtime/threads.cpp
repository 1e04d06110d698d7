#include "src/runtime/threads.hpp"

#include <bit>
#include <cmath>

#include "src/runtime/dispatch.hpp"
#include "src/runtime/neighbours.hpp"
#include "src/runtime/per_thread.hpp"
#include "src/runtime/topology.hpp"

namespace hpc {
namespace {

constinit std::atomic<int> process_limit = 0;
constinit PerThread local_limit;

ThreadLimit limit_of_process() {
    if (const int count = process_limit.load(std::memory_order_relaxed)) return {count, "set by the program"};
    if (dispatch.threads.count > 0) return {dispatch.threads.count, dispatch.threads.variable};
    const Topology& machine = topology();
    if (machine.capacity() < machine.cores) return {int(min(machine.quota, max_threads)), "the cgroup's CPU quota"};
    return {int(min(machine.cores, max_threads)), "one for each physical core in the affinity mask"};
}

// The work, in units of the overhead of a second thread.
double work_of(Index cycles) { return double(cycles) / dispatch.tuning.costs.thread_cycles; }

// Each thread needs two such units of work. With many threads, the caller's polling of each one dominates, at a
// sixteenth of a unit each, and the square root minimizes work / threads + polling.
Index paying_threads(Index cycles) { return Index(std::fmin(work_of(cycles) / 2, std::sqrt(16 * work_of(cycles)))); }

}  // namespace

void set_process_thread_limit(int count) { process_limit = int(clamp(count, 0, max_threads)); }
void set_local_thread_limit(int count) { local_limit.set(clamp(count, 0, max_threads)); }
int local_thread_limit() { return int(local_limit.get()); }

ThreadLimit thread_limit() {
    if (const int count = local_thread_limit()) return {count, "set for this thread"};
    const ThreadLimit own = limit_of_process();
    const int lowered = own.count > 1 ? limit_of_neighbours() : own.count;
    return lowered < own.count ? ThreadLimit{lowered, "the limit on the process's other BLAS"} : own;
}

int threads_for(Index cycles, int limit, int cpus) {
    // A thread with no CPU of its own costs two context switches, which only a long share of work hides.
    constexpr Index cycles_per_surplus_thread = 1'000'000;
    // Enough that a small count which a program asks for is really used, and too few to thrash.
    constexpr Index most_surplus_threads = 6;
    const Index with_cpus = min(paying_threads(cycles), cpus);
    const Index with_surplus = min(cycles / cycles_per_surplus_thread, cpus + most_surplus_threads);
    return int(clamp(max(with_cpus, with_surplus), 1, limit));
}

Index fixed_chunks(Index cycles, Index most) {
    // Chunks cost something on one thread too, so there are fewer than the threads that would pay.
    // There are 2 from 4 units of work, 16 from 112, and 64 from 1792.
    const double work = work_of(cycles);
    const auto wanted = Index(std::sqrt(work * (work < 112 ? 1 : 2.3)));
    return Index(std::bit_floor(std::uint64_t(clamp(wanted, 1, min(most, max_fixed_chunks)))));
}

}  // namespace hpc
