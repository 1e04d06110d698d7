#include "src/runtime/workers.hpp"

#include <cstdlib>

#include "src/runtime/cost.hpp"
#include "src/runtime/topology.hpp"

namespace hpc {
namespace {

using enum State;
using std::memory_order_acquire;
using std::memory_order_relaxed;

// Between calls, each worker spins at least for about as long as it would take to wake.
constexpr Index least_spin_nanoseconds = 50'000;
// A worker that has slept this long ends, so that it cannot keep a process alive whose own threads have all ended.
constexpr int retirement_seconds = 5;
// Waking a sleeper costs the caller about this many times what a spinning worker does.
constexpr Index wake_cost_ratio = 32;
constexpr int one_caller = 1 << 16;

struct Pool {
    std::atomic<int> census;  // the callers in the high half, and all threads in the low half
    std::atomic<std::uint64_t> leased[max_threads / 64];
    std::atomic<Index> last_missed_wake;  // when a short call last ran alone because the workers slept
    alignas(2 * cache_line) std::atomic<std::uint8_t> groups[max_threads];
    std::atomic<const CpuSet*> bindings[max_threads];  // never freed, since a worker may be reading one
    os::Worker threads[max_threads];
    Seat seats[max_threads];
};

constinit Pool pool{};

// Returns false on a time-out.
bool sleep_while(std::atomic<State>& state, State value, int seconds) {
    return os::sleep_while(&state, std::uint32_t(value), seconds);
}

bool change(std::atomic<State>& state, State from, State to) { return state.compare_exchange_strong(from, to); }

// Spins, and returns whether the state changed in time. After a moment it yields, in case it occupies the core
// that the other thread needs.
bool spin_while(const std::atomic<State>& state, State value, Index nanoseconds) {
    constexpr Index selfish_nanoseconds = 30'000;
    for (Index start = 0;;) {
        for (int i = 0; i < 64; ++i) {
            if (state.load(memory_order_acquire) != value) return true;
            relax();
        }
        const Index time = os::now();
        if (start == 0) start = time;
        if (time - start > nanoseconds) return false;
        if (time - start > selfish_nanoseconds) os::yield();
    }
}

bool spin_for_invitation(const Seat& seat, Index workers) {
    const Index between_calls = max(spin_nanoseconds / workers, least_spin_nanoseconds);
    if (spin_while(seat.state, idle, between_calls)) return true;
    return pool.census.load(memory_order_relaxed) != 0 &&
           spin_while(seat.state, idle, spin_nanoseconds - between_calls);
}

void worker_main(os::Worker& self) {
    const auto number = SeatNumber(&self - pool.threads);
    Seat& seat = seat_of(number);
    pretend_to_run_on(number + 1);
    const CpuSet* binding = nullptr;
    for (Index workers = 1;;) {
        if (change(seat.state, invited, working)) {
            if (const CpuSet* wanted = pool.bindings[number].load(memory_order_acquire); wanted != binding)
                os::set_thread_affinity(binding = wanted, sizeof(CpuSet));
            if (const FloatState wanted = seat.float_state.without_traps(); FloatState::current() != wanted)
                wanted.install();
            workers = max(seat.members - 1, 1);
            seat.task(seat);
        }
        if (const std::uint8_t group = current_place().group; group != group_of(number))
            pool.groups[number].store(group, memory_order_relaxed);
        if (spin_for_invitation(seat, workers) || !change(seat.state, idle, asleep)) continue;
        while (seat.state == asleep)
            if (!sleep_while(seat.state, asleep, retirement_seconds) && change(seat.state, asleep, absent)) return;
    }
}

[[gnu::noinline]] bool start_worker(const Seat& seat) {
    const os::KeepErrno unchanged;
    const SeatNumber number = number_of(seat);
    pool.threads[number].main = worker_main;
    return os::start_thread(pool.threads[number], cpus_of_worker(number), number);
}

// Only the lowest seats are used, so that no more threads start than could ever run at once.
int take_seats(int wanted, int limit, SeatNumber* seats) {
    int count = 0;
    for (int first = 0; first < limit && count < wanted; first += 64) {
        std::atomic<std::uint64_t>& word = pool.leased[first / 64];
        std::uint64_t chosen = 0;
        std::uint64_t free = ~word.load(memory_order_relaxed) & ~std::uint64_t{} >> (64 - min(64, limit - first));
        for (int more = count; free != 0 && more < wanted; free &= free - 1, ++more) chosen |= free & -free;
        for (chosen &= ~word.fetch_or(chosen, memory_order_acquire); chosen != 0; chosen &= chosen - 1)
            seats[count++] = SeatNumber(first + __builtin_ctzll(chosen));
    }
    return count;
}

}  // namespace

Seat& seat_of(SeatNumber number) { return pool.seats[number]; }
SeatNumber number_of(const Seat& seat) { return SeatNumber(&seat - pool.seats); }
int group_of(SeatNumber number) { return pool.groups[number].load(memory_order_relaxed); }

Census caller_arrives() {
    const int census = pool.census.fetch_add(one_caller + 1, memory_order_relaxed) + one_caller + 1;
    return {census / one_caller, census % one_caller};
}

void caller_leaves() { pool.census.fetch_sub(one_caller + 1, memory_order_relaxed); }

int lease(int wanted, int room, SeatNumber* seats) {
    int census = pool.census.load(memory_order_relaxed);
    int allowed = 0;
    do {
        allowed = int(min(wanted, room - census % one_caller));
        if (allowed <= 0) return 0;
    } while (!pool.census.compare_exchange_weak(census, census + allowed, memory_order_relaxed));
    const int count = take_seats(allowed, room - 1, seats);
    if (count < allowed) pool.census.fetch_sub(allowed - count, memory_order_relaxed);
    return count;
}

void give_back(const SeatNumber* seats, int count) {
    std::uint64_t words[max_threads / 64] = {};
    int counted = 0;
    for (int i = 0; i < count; ++i) {
        words[seats[i] / 64] |= std::uint64_t{1} << seats[i] % 64;
        counted += seat_of(seats[i]).gave_way ? 0 : 1;
    }
    for (int i = 0; i < max_threads / 64; ++i)
        if (words[i] != 0) pool.leased[i].fetch_and(~words[i], std::memory_order_release);
    pool.census.fetch_sub(counted, memory_order_relaxed);
}

bool give_way(Seat& seat, int room) {
    int census = pool.census.load(memory_order_relaxed);
    while (census % one_caller > room)
        if (pool.census.compare_exchange_weak(census, census - 1, memory_order_relaxed)) return seat.gave_way = true;
    return false;
}

void invite(Seat& seat) {
    const State was = seat.state.exchange(invited);
    if (was == asleep) os::wake_one(&seat.state);
    if (was == absent && !start_worker(seat)) seat.state = absent;
}

void finish(Seat& seat) {
    seat.float_state = FloatState::current();
    signal(seat.state);
}

std::uint32_t dismiss(Seat& seat) {
    if (seat.state.load(memory_order_relaxed) == invited && change(seat.state, invited, idle)) return 0;
    await(seat.state);
    return seat.float_state.flags;
}

void await(std::atomic<State>& state) {
    if (!spin_while(state, working, spin_nanoseconds) && change(state, working, awaited))
        while (state == awaited) sleep_while(state, awaited, os::forever);
}

void signal(std::atomic<State>& state) {
    if (state.exchange(idle) == awaited) os::wake_one(&state);
}

bool worth_waking(Index cycles) {
    if (pool.seats[0].state.load(memory_order_relaxed) > asleep || worth_threads(cycles / wake_cost_ratio)) return true;
    const Index time = os::now();
    return time - pool.last_missed_wake.exchange(time, memory_order_relaxed) < spin_nanoseconds;
}

bool bind_worker(int number, const CpuSet& cpus) {
    auto* copy = static_cast<CpuSet*>(std::malloc(sizeof cpus));
    if (copy == nullptr) return false;
    *copy = cpus;
    pool.bindings[number] = copy;
    return true;
}

CpuSet cpus_of_worker(int number) {
    const CpuSet* binding = pool.bindings[number];
    return binding != nullptr ? *binding : worker_cpus();
}

// Only the forking thread lives on in the child, and it is in no call.
void reset_workers_after_fork() {
    pool.census = 0;
    for (auto& word : pool.leased) word = 0;
    for (Seat& seat : pool.seats)
        if (seat.state != absent) seat.state = absent;
}

}  // namespace hpc
