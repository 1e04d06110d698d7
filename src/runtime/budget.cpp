// How many threads a team gets.
#include <new>

#include "src/runtime/per_thread.hpp"
#include "src/runtime/pool.hpp"
#include "src/runtime/topology.hpp"
#include "src/runtime/workers.hpp"

namespace hpc {
namespace {

constinit PerThread innermost;

}  // namespace

Budget::Budget(int count, int shared_room, const std::atomic<int>* lent_out)
    : threads(count), room(shared_room), lent(lent_out), outer_(innermost.get()) {
    innermost.set(std::bit_cast<Index>(this));
}

Budget::~Budget() { innermost.set(outer_); }

void Team::assemble(Index cycles, Index most) {
    budget_ = std::bit_cast<const Budget*>(innermost.get());
    const int limit = budget_ != nullptr ? budget_->threads : thread_limit().count;
    if (limit == 1) return;
    const int cpus = topology().capacity();
    const int wanted = threads_for(cycles, limit, cpus);
    if (budget_ == nullptr) {
        // A caller plans for the threads that are free, or for its fair share, since others will end meanwhile.
        const int room = int(max(wanted, min(limit, cpus)));
        const Census census = caller_arrives();
        const int share = int(max(1, max(1 + room - census.threads, room / census.callers)));
        budget_ = new (&own_budget_) Budget(share, room);
        is_outermost_ = true;
    }
    if (worth_waking(cycles)) size_ = int(min(min(wanted, most), budget_->threads));
}

void Team::disband() {
    own_budget_.~Budget();
    caller_leaves();
}

}  // namespace hpc
