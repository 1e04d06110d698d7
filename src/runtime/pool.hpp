// Teams of threads. The caller always works too, and pieces are claimed one at a time, so a worker that is late, has no
// core, or could not be created delays nobody.
#pragma once

#include "src/core/split.hpp"
#include "src/runtime/cost.hpp"
#include "src/runtime/threads.hpp"

namespace hpc {

struct Job;
struct Seat;

// Work stealing. A thread starts on its own range of pieces, the same in every call of the same shape, so it
// tends to find its data in its cache. Then it steals from the far end of the others' ranges, neighbours first.
// Neighbours share a cache group, as far as that can be arranged.
class Claims {
public:
    Claims(Job* job, Seat* seat) : job_(job), seat_(seat) {}
    explicit Claims(Index pieces) : pieces_(pieces) {}

    bool next(Index& piece) { return job_ != nullptr ? next_shared(piece) : (piece = taken_++) < pieces_; }

private:
    bool next_shared(Index& piece);

    Job* job_ = nullptr;
    [[maybe_unused]] Seat* seat_ = nullptr;  // null for the caller; the scaling model needs neither of these
    [[maybe_unused]] int runs_emptied_ = 0;
    Index pieces_ = 0, taken_ = 0;
};

// The threads that calls made from this thread may use, while it lives. Inside a piece, that is one.
class Budget {
public:
    explicit Budget(int count, int shared_room = 1, const std::atomic<int>* lent_out = nullptr);
    ~Budget();
    Budget(const Budget&) = delete;
    Budget& operator=(const Budget&) = delete;

    int available() const { return threads - (lent != nullptr ? lent->load(std::memory_order_relaxed) : 0); }

    const int threads;
    const int room;                      // for the threads of all callers together
    const std::atomic<int>* const lent;  // to a side task, until that ends

private:
    Index outer_;
};

// The threads of one call. Workers are leased for each run, and join a run that is under way as they become free.
class Team {
public:
    explicit Team(Index cycles, Index most = max_threads) {
        if (worth_threads(cycles) && most > 1) assemble(cycles, most);
    }
    ~Team() {
        if (is_outermost_) disband();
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

    // Calls both, at once if it can. Their own calls share the team: `side` has so many threads, which go to `main`
    // when it ends.
    template <class Side, class Main>
    void overlap(int side_threads, const Side& side, const Main& main) const {
        if (size_ > 1) return overlap(side_threads, task_of(side), task_of(main));
        side();
        main();
    }

    // How many pieces to cut even work into. A long share is cut further, so that fast cores take more than slow ones.
    // `most` bounds only that.
    Index pieces_for(Index cycles, Index most) const {
        constexpr Index most_per_thread = 8;
        constexpr Index least_cycles_in_wakes = 200;
        const Index per_thread = cycles / size_ / (least_cycles_in_wakes * dispatch.tuning.costs.thread_cycles);
        if (size_ == 1) return 1;
        // Threads that return from a side task need small pieces, so that some are left to steal.
        const Index least_per_thread = budget_->available() < size_ && worth_threads(cycles / size_ / 3) ? 3 : 1;
        return size_ * clamp(min(per_thread, most / size_), least_per_thread, most_per_thread);
    }

    using Function = void (*)(const void* context, Claims& claims);
    struct Task {
        void (*function)(const void*);
        const void* context;
        void operator()() const { function(context); }
    };

private:
    template <class Work>
    static Task task_of(const Work& work) {
        return {[](const void* context) { (*static_cast<const Work*>(context))(); }, &work};
    }

    void assemble(Index cycles, Index most);
    void disband();
    void run(Index pieces, const void* context, Function function) const;
    void overlap(int side_threads, Task side, Task main) const;

    bool is_outermost_ = false;
    int size_ = 1;
    const Budget* budget_ = nullptr;
    union {
        Budget own_budget_;  // of the outermost team
    };
};

// Calls work(part) for parts of the range whose results do not depend on where it is cut.
template <class Work>
void in_parallel(Range range, Index unit, Index cycles, const Work& work) {
    if (!worth_threads(cycles)) return work(range);
    const Index units = ceil_div(range.size(), unit);
    const Team team(cycles, units);
    constexpr Index units_in_a_long_piece = 64;
    const Index count = clamp(units, 1, team.pieces_for(cycles, units / units_in_a_long_piece));
    team.for_each(count, [=](Index piece) { work(share(range, piece, count, unit)); });
}

// The most threads that any one call has been split for since the last time this was asked.
int take_widest_team();

// OpenBLAS's way for a host to run the jobs on threads of its own. Null brings the workers back.
using HostThreads = void(int wait, void (*do_job)(int thread, void* job, int extra), int jobs, std::size_t job_bytes,
                         void* first_job, int extra);
void use_host_threads(HostThreads* callback);

}  // namespace hpc
