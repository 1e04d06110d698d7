// The worker threads. A seat is a worker's mailbox: a caller leases it, writes a task in it, and invites the worker.
#pragma once

#include <atomic>
#include <cstdint>

#include "src/runtime/affinity.hpp"
#include "src/runtime/cpu.hpp"
#include "src/runtime/settings.hpp"

namespace hpc {

class Claims;
struct Job;

// The time spent spinning before sleep: by all idle workers together between calls, and by each during a call.
inline constexpr Index spin_nanoseconds = 800'000;

// A caller invites this many, and so does each worker that arrives, until all are invited. That wakes them as fast as a
// tree would, and one that is late holds up no branch.
inline constexpr int invitations_each = 3;

// The holder of a seat moves it to `invited`, back from that, and to `awaited`. All other moves are the worker's.
enum class State : std::uint32_t { absent, asleep, idle, invited, working, awaited };

// Unclaimed pieces: the first in the low half, and the end in the high half.
using Unclaimed = std::atomic<std::uint64_t>;

// All that an invitation needs is on one cache line, which then crosses between the cores once each way.
struct alignas(2 * cache_line) Seat {
    std::atomic<State> state;
    std::uint16_t member, members;
    void (*task)(Seat&);  // which ends with finish()
    void (*function)(const void* context, Claims& claims);
    const void* context;
    Job* job;
    Unclaimed run;
    FloatState float_state;  // the caller's on the way in, and the worker's on the way out
    bool has_one_piece, gave_way;
};

using SeatNumber = std::uint8_t;

Seat& seat_of(SeatNumber number);
SeatNumber number_of(const Seat& seat);

// The cache group that its worker last ran in.
int group_of(SeatNumber number);

// The threads that are computing are counted, so that callers together keep within their `room`.
struct Census {
    int callers, threads;
};

Census caller_arrives();
void caller_leaves();

// Returns how many it got.
int lease(int wanted, int room, SeatNumber* seats);
void give_back(const SeatNumber* seats, int count);

// Whether this worker should stop, because more callers have started than there is room for.
bool give_way(Seat& seat, int room);

void invite(Seat& seat);
void finish(Seat& seat);

// Withdraws an invitation, or else waits for the worker to finish. Returns the exception flags that it raised.
std::uint32_t dismiss(Seat& seat);

// Waits for another thread to signal(state), if that is `working`.
void await(std::atomic<State>& state);
void signal(std::atomic<State>& state);

// A short call is over before a sleeper wakes, so it wakes them only if such calls come close together.
bool worth_waking(Index cycles);

// From its next task on. Returns false if there is no memory.
bool bind_worker(int number, const CpuSet& cpus);
CpuSet cpus_of_worker(int number);

void reset_workers_after_fork();

}  // namespace hpc
