#include "src/runtime/pool.hpp"

#include <linux/futex.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "src/runtime/clock.hpp"
#include "src/runtime/threads.hpp"
#include "src/runtime/topology.hpp"

namespace hpc {
namespace {

using std::memory_order_acquire;
using std::memory_order_relaxed;

// All idle workers together spin for this long after a call, and then sleep.
constexpr Index spin_nanoseconds = 800'000;
// A worker that has slept this long ends, so that it cannot keep a process alive whose own threads have all ended.
constexpr timespec retirement{5, 0};
// Waking a sleeper costs the caller about this many times what a spinning worker does.
constexpr Index wake_cost_ratio = 32;

// The owner of the pool moves a worker to `invited`, back from it, and to `awaited`. All other moves are the worker's.
enum State : std::uint32_t { absent, asleep, idle, invited, working, awaited };

// All that an invitation needs is on one cache line, which then crosses between the cores once each way.
struct alignas(2 * cache_line) Seat {
    std::atomic<State> state;
    int members;
    Team::Function function;
    const void* context;
    FloatState float_state;          // the caller's on the way in, and the worker's on the way out
    std::atomic<std::uint64_t> run;  // unclaimed pieces: the first in the low half, and the end in the high half
};

struct Pool {
    std::atomic<pthread_t> owner;
    Index last_missed_wake;  // when a short call last ran alone because the workers slept
    std::atomic<int> widest_team;
    alignas(2 * cache_line) std::atomic<int> lone_callers;  // large calls that found the pool taken
    std::atomic<int> room;                                  // for the team and the lone callers together
    Seat seats[max_threads];                                // seat 0 is the owner's
};

constinit Pool pool{};

// Returns false on a time-out.
bool sleep_while(std::atomic<State>& state, State value, const timespec* limit) {
    return syscall(SYS_futex, &state, FUTEX_WAIT_PRIVATE, value, limit) == 0 || errno != ETIMEDOUT;
}

void wake(std::atomic<State>& state) { syscall(SYS_futex, &state, FUTEX_WAKE_PRIVATE, 1); }

bool change(std::atomic<State>& state, State from, State to) { return state.compare_exchange_strong(from, to); }

// Returns whether the state moved on in time. After the first moments it yields, in case that it holds the very core
// that the other thread needs.
bool spin_while(const std::atomic<State>& state, State value, Index nanoseconds) {
    constexpr Index selfish_nanoseconds = 30'000;
    for (Index start = 0;;) {
        for (int i = 0; i < 64; ++i) {
            if (state.load(memory_order_acquire) != value) return true;
            relax();
        }
        const Index time = now();
        if (start == 0) start = time;
        if (time - start > nanoseconds) return false;
        if (time - start > selfish_nanoseconds) sched_yield();
    }
}

void work(Seat& seat) {
    if (const FloatState wanted = seat.float_state.without_traps(); FloatState::current() != wanted) wanted.install();
    Claims claims(int(&seat - pool.seats), seat.members, 0);
    seat.function(seat.context, claims);
    seat.float_state = FloatState::current();
    if (seat.state.exchange(idle) == awaited) wake(seat.state);
}

void* worker_main(void* argument) {
    Seat& seat = *static_cast<Seat*>(argument);
    set_local_thread_limit(1);
    for (Index workers = 1;;) {
        if (change(seat.state, invited, working)) {
            workers = seat.members - 1;
            work(seat);
        }
        if (spin_while(seat.state, idle, spin_nanoseconds / workers) || !change(seat.state, idle, asleep)) continue;
        while (seat.state == asleep)
            if (!sleep_while(seat.state, asleep, &retirement) && change(seat.state, asleep, absent)) return nullptr;
    }
}

// A new thread often starts on its creator's CPU, and shares it for milliseconds before the scheduler notices.
void move_off_this_cpu(pthread_t thread) {
    cpu_set_t allowed;
    if (pthread_getaffinity_np(thread, sizeof allowed, &allowed) != 0) return;
    cpu_set_t others = allowed;
    CPU_CLR(sched_getcpu(), &others);
    if (pthread_setaffinity_np(thread, sizeof others, &others) == 0)
        pthread_setaffinity_np(thread, sizeof allowed, &allowed);
}

bool start_worker(Seat& seat) {
    // The thread inherits this mask. Faults stay unblocked, or they would kill the host without its handler.
    sigset_t blocked;
    sigset_t previous;
    sigfillset(&blocked);
    for (const int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE}) sigdelset(&blocked, fault);
    pthread_sigmask(SIG_SETMASK, &blocked, &previous);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 2 << 20);  // the host's thread-local data is taken from it too
    pthread_t thread{};
    const bool started = pthread_create(&thread, &attributes, worker_main, &seat) == 0;
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &previous, nullptr);
    if (started) {
        pthread_setname_np(thread, "hpcblas-worker");
        move_off_this_cpu(thread);
        pthread_detach(thread);
    }
    return started;
}

void invite(Seat& seat) {
    const State was = seat.state.exchange(invited);
    if (was == asleep) wake(seat.state);
    if (was == absent && !start_worker(seat)) seat.state = absent;
}

// Returns the exception flags that the worker raised.
std::uint32_t dismiss(Seat& seat) {
    if (seat.state.load(memory_order_relaxed) == invited && change(seat.state, invited, idle)) return 0;
    if (!spin_while(seat.state, working, spin_nanoseconds) && change(seat.state, working, awaited))
        while (seat.state == awaited) sleep_while(seat.state, awaited, nullptr);
    return seat.float_state.flags;
}

bool claim(std::atomic<std::uint64_t>& run, bool from_front, Index& piece) {
    constexpr std::uint64_t high_one = std::uint64_t{1} << 32;
    for (std::uint64_t old = run.load(memory_order_relaxed); old % high_one < old / high_one;) {
        if (run.compare_exchange_weak(old, from_front ? old + 1 : old - high_one, memory_order_relaxed)) {
            piece = Index(from_front ? old % high_one : old / high_one - 1);
            return true;
        }
    }
    return false;
}

// A short call is over before a sleeper wakes, so it wakes them only if such calls come close together.
bool worth_waking(Index cycles) {
    if (pool.seats[1].state.load(memory_order_relaxed) > asleep || worth_threads(cycles / wake_cost_ratio)) return true;
    const Index previous = pool.last_missed_wake;
    pool.last_missed_wake = now();
    return pool.last_missed_wake - previous < spin_nanoseconds;
}

}  // namespace

bool Claims::next(Index& piece) {
    if (members_ == 1) return (piece = taken_alone_++) < pieces_;
    // A worker gives up its core to a caller that has started computing since.
    if (member_ > 0 && member_ + pool.lone_callers.load(memory_order_relaxed) >= pool.room.load(memory_order_relaxed))
        return false;
    for (; runs_emptied_ < members_; ++runs_emptied_)
        if (claim(pool.seats[(member_ + runs_emptied_) % members_].run, runs_emptied_ == 0, piece)) return true;
    return false;
}

void Team::assemble(Index cycles, Index most) {
    const int limit = thread_limit().count;
    if (limit == 1) return;
    const int cpus = topology().capacity();
    if (pthread_t owner{}; !pool.owner.compare_exchange_strong(owner, pthread_self())) {
        if (owner == pthread_self()) return;  // a call from within a piece
        role_ = Role::alone;
        ++pool.lone_callers;
        return;
    }
    role_ = Role::owner;
    const int wanted = threads_for(cycles, limit, cpus);
    const int room = int(max(wanted, min(limit, cpus)));
    if (pool.room.load(memory_order_relaxed) != room) pool.room = room;
    if (worth_waking(cycles))
        size_ = int(clamp(room - pool.lone_callers.load(memory_order_relaxed), 1, min(wanted, most)));
}

void Team::disband() const {
    if (role_ == Role::alone) --pool.lone_callers;
    else pool.owner.store({}, std::memory_order_release);
}

void Team::run(Index pieces, const void* context, Function function) const {
    const int members = int(clamp(pieces, 1, size_));
    Claims claims(0, members, pieces);
    if (members == 1) return function(context, claims);

    if (members > pool.widest_team.load(memory_order_relaxed)) pool.widest_team = members;
    const FloatState caller = FloatState::current();
    for (int i = 0; i < members; ++i) {
        Seat& seat = pool.seats[i];
        seat.run.store(pieces * i / members | pieces * (i + 1) / members << 32, memory_order_relaxed);
        seat.members = members;
        seat.function = function;
        seat.context = context;
        seat.float_state = caller;
    }
    for (int i = 1; i < members; ++i) invite(pool.seats[i]);
    function(context, claims);
    std::uint32_t raised = 0;
    for (int i = 1; i < members; ++i) raised |= dismiss(pool.seats[i]);
    if ((raised & ~caller.flags) != 0) FloatState{caller.modes, FloatState::current().flags | raised}.install();
}

int take_widest_team() { return int(max(1, pool.widest_team.exchange(0))); }

// Only the forking thread lives on in the child, and it is in no call.
void reset_pool_after_fork() {
    pool.owner = pthread_t{};
    pool.lone_callers = 0;
    for (Seat& seat : pool.seats)
        if (seat.state != absent) seat.state = absent;
}

}  // namespace hpc
