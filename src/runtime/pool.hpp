// The worker threads. The caller always works too, and pieces are claimed one at a time, so a worker that is late,
// has no core, or could not be created delays nobody.
#pragma once

#include "src/core/split.hpp"
#include "src/runtime/dispatch.hpp"
#include "src/runtime/threads.hpp"

namespace hpc {

inline bool worth_threads(Index cycles) { return cycles >= 4 * Index{dispatch.tuning.costs.thread_cycles}; }

// One thread's way to claim pieces. It starts on a run of its own, the same in every call of the same shape, so it
// tends to find its data in its cache. Then it takes from the far end of the others' runs.
class Claims {
public:
    Claims(int member, int members, Index pieces) : member_(member), members_(members), pieces_(pieces) {}
    bool next(Index& piece);

private:
    int member_, members_;
    int runs_emptied_ = 0;
    Index pieces_, taken_alone_ = 0;
};

// The threads of one call. If the pool is serving another call, the team is the caller alone.
class Team {
public:
    explicit Team(Index cycles, Index most = max_threads) {
        if (worth_threads(cycles) && most > 1) assemble(cycles, most);
    }
    ~Team() {
        if (role_ != Role::small) disband();
    }
    Team(const Team&) = delete;
    Team& operator=(const Team&) = delete;

    int size() const { return size_; }

    // Calls work(Claims&) on each thread that turns up, and returns when all pieces are done.
    template <class Work>
    void run(Index pieces, const Work& work) const {
        run(pieces, &work, [](const void* context, Claims& claims) { (*static_cast<const Work*>(context))(claims); });
    }

    template <class Work>
    void for_each(Index pieces, const Work& work) const {
        run(pieces, [work](Claims& claims) {
            for (Index piece = 0; claims.next(piece);) work(piece);
        });
    }

    using Function = void (*)(const void* context, Claims& claims);

private:
    enum class Role { small, alone, owner };

    void assemble(Index cycles, Index most);
    void disband() const;
    void run(Index pieces, const void* context, Function function) const;

    Role role_ = Role::small;
    int size_ = 1;
};

// Calls work(part) for parts of the range whose results do not depend on where it is cut.
template <class Work>
void in_parallel(Range range, Index unit, Index cycles, const Work& work) {
    if (!worth_threads(cycles)) return work(range);
    const Team team(cycles, ceil_div(range.size(), unit));
    const Index count = team.size();
    team.for_each(count, [=](Index piece) { work(share(range, piece, count, unit)); });
}

// A factorization is a chain of steps that each read what the last one wrote. Handing that from core to core costs
// more than threads gain, unless the whole is long.
class OneThreadIfShort {
public:
    explicit OneThreadIfShort(Index cycles) {
        if (!worth_threads(2 * cycles) || worth_threads(cycles / handovers)) return;
        previous_ = local_thread_limit();
        set_local_thread_limit(1);
    }
    ~OneThreadIfShort() {
        if (previous_ >= 0) set_local_thread_limit(previous_);
    }
    OneThreadIfShort(const OneThreadIfShort&) = delete;
    OneThreadIfShort& operator=(const OneThreadIfShort&) = delete;

private:
    static constexpr Index handovers = 24;
    int previous_ = -1;
};

// The most threads that any one call has been split for since the last time this was asked.
int take_widest_team();

void reset_pool_after_fork();

}  // namespace hpc
