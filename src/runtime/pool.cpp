// How a team shares out its pieces.
#include "src/runtime/pool.hpp"

#include <algorithm>

#include "src/runtime/topology.hpp"
#include "src/runtime/workers.hpp"

namespace hpc {

using std::memory_order_acquire;
using std::memory_order_relaxed;

// One run of a team, on its caller's stack. Member 0 is the caller.
struct Job {
    Team::Function function;
    const void* context;
    const Budget& budget;
    const int widest;
    const FloatState caller = FloatState::current();
    std::atomic<int> members = 1, invited = 1;
    std::atomic<std::uint32_t> raised = 0;
    alignas(cache_line) Unclaimed own_run = 0;
    SeatNumber seats[max_threads];  // by member; the first is unused

    Unclaimed& run_of(int member) { return member == 0 ? own_run : seat_of(seats[member]).run; }

    void invite_some() {
        int first = invited.load(memory_order_relaxed);
        int last = 0;
        do {
            last = int(min(first + invitations_each, members.load(memory_order_acquire)));
            if (first >= last) return;
        } while (!invited.compare_exchange_weak(first, last));
        for (int member = first; member < last; ++member) invite(seat_of(seats[member]));
    }

    // Leases what workers it can, and shares these pieces among them and the caller.
    void recruit(Index pieces);
};

namespace {

constinit std::atomic<int> widest_team = 0;
constinit std::atomic<HostThreads*> host_threads = nullptr;

std::uint64_t run_from(Range pieces) { return pieces.begin | pieces.end << 32; }

bool is_empty(std::uint64_t run) { return std::uint32_t(run) >= run >> 32; }

bool claim(Unclaimed& run, bool from_front, Index& piece) {
    constexpr std::uint64_t high_one = std::uint64_t{1} << 32;
    for (std::uint64_t old = run.load(memory_order_relaxed); !is_empty(old);) {
        if (run.compare_exchange_weak(old, from_front ? old + 1 : old - high_one, memory_order_relaxed)) {
            piece = Index(from_front ? old % high_one : old / high_one - 1);
            return true;
        }
    }
    return false;
}

void raise_flags(std::uint32_t flags) {
    if (const FloatState own = FloatState::current(); (flags & ~own.flags) != 0)
        FloatState{own.modes, own.flags | flags}.install();
}

void note_width(int members) {
    if (members > widest_team.load(memory_order_relaxed)) widest_team = members;
}

void work_on_job(Seat& seat) {
    if (seat.members > 1 + invitations_each) seat.job->invite_some();
    {
        const Budget alone(1);
        Claims claims(seat.job, &seat);
        seat.function(seat.context, claims);
    }
    finish(seat);
}

// The caller's group comes first.
void order_by_cache_group(SeatNumber* seats, int count) {
    const auto key = [own = current_place().group](SeatNumber seat) {
        return std::uint8_t(group_of(seat) - own) << 8 | seat;
    };
    std::uint16_t keys[max_threads];
    std::transform(seats, seats + count, keys, key);
    std::sort(keys, keys + count);
    std::copy_n(keys, count, seats);
}

void run_on_host_threads(HostThreads& callback, Job& job) {
    const auto do_job = [](int /*thread*/, void* shared, int /*extra*/) {
        Job& own = *static_cast<Job*>(shared);
        const FloatState hosts = FloatState::current();
        own.caller.without_traps().install();
        const Budget alone(1);
        Claims claims(&own, nullptr);
        own.function(own.context, claims);
        own.raised |= FloatState::current().flags;
        hosts.install();
    };
    callback(1, do_job, job.widest, 0, &job, 0);
    raise_flags(job.raised);
}

// A side task. Its worker gives its own seat back, for the main task to lease.
struct Errand {
    Team::Task task;
    int threads, room;
    std::atomic<int> lent;
    std::atomic<bool> taken = false;
    std::atomic<State> state = State::working;
    std::uint32_t raised = 0;
};

void run_errand(Seat& seat) {
    Errand& errand = *const_cast<Errand*>(static_cast<const Errand*>(seat.context));
    if (errand.taken.exchange(true)) return finish(seat);
    {
        const Budget budget(errand.threads, errand.room);
        errand.task();
    }
    errand.raised = FloatState::current().flags;
    finish(seat);
    const SeatNumber number = number_of(seat);
    give_back(&number, 1);
    errand.lent = 0;
    signal(errand.state);
}

}  // namespace

void Job::recruit(Index pieces) {
    const int before = members.load(memory_order_relaxed);
    const int wanted = int(min(widest, budget.available())) - before;
    const int count = before + (wanted > 0 ? lease(wanted, budget.room, seats + before) : 0);
    if (pieces > 0) own_run.store(run_from({0, pieces / count}), memory_order_relaxed);
    if (count == before) return;
    if (pieces > count && topology().cache_groups > 1) order_by_cache_group(seats + before, count - before);
    for (int member = before; member < count; ++member) {
        Seat& seat = seat_of(seats[member]);
        seat.member = member;
        seat.members = count;
        seat.task = work_on_job;
        seat.function = function;
        seat.context = context;
        seat.job = this;
        seat.run.store(run_from({pieces * member / count, pieces * (member + 1) / count}), memory_order_relaxed);
        seat.float_state = caller;
        seat.gave_way = false;
        seat.has_one_piece = pieces == count;
    }
    members.store(count, std::memory_order_release);
    note_width(count);
}

bool Claims::next_shared(Index& piece) {
    const int member = seat_ != nullptr ? seat_->member : 0;
    if (seat_ != nullptr) {
        // A worker's first piece needs no shared cache line. With one piece each, only the caller steals.
        if (taken_++ == 0 && claim(seat_->run, true, piece)) return true;
        if (seat_->has_one_piece || give_way(*seat_, job_->budget.room)) return false;
    } else if (job_->invited.load(memory_order_relaxed) > 0) {
        if (taken_++ > 0 && !is_empty(job_->own_run.load(memory_order_relaxed))) job_->recruit(0);
        job_->invite_some();
    }
    const int members = job_->members.load(memory_order_acquire);
    for (; runs_emptied_ < members; ++runs_emptied_)
        if (claim(job_->run_of((member + runs_emptied_) % members), runs_emptied_ == 0, piece)) return true;
    return false;
}

void Team::run(Index pieces, const void* context, Function function) const {
    const int widest = int(clamp(pieces, 1, size_));
    if (widest == 1) {
        Claims claims(pieces);
        return function(context, claims);
    }
    Job job{.function = function, .context = context, .budget = *budget_, .widest = widest, .seats = {}};
    if (HostThreads* callback = host_threads.load(memory_order_relaxed)) {
        job.own_run = run_from({0, pieces});
        job.invited = 0;  // so that no more workers are invited
        return run_on_host_threads(*callback, job);
    }
    job.recruit(pieces);
    job.invite_some();
    {
        const Budget alone(1);
        Claims claims(&job, nullptr);
        function(context, claims);
    }
    // A worker invites only later members, so each has been invited by its turn here, or never will be.
    const int members = job.members.load(memory_order_relaxed);
    std::uint32_t raised = 0;
    for (int member = 1; member < members; ++member) raised |= dismiss(seat_of(job.seats[member]));
    if (members > 1) give_back(job.seats + 1, members - 1);
    raise_flags(raised);
}

void Team::overlap(int side_threads, Task side, Task main) const {
    SeatNumber number = 0;
    if (host_threads.load(memory_order_relaxed) != nullptr || budget_->available() < 2 ||
        lease(1, budget_->room, &number) == 0) {
        side();
        return main();
    }
    side_threads = int(clamp(side_threads, 1, size_ - 1));
    Errand errand{side, side_threads, budget_->room, side_threads};
    Seat& seat = seat_of(number);
    seat.members = size_;
    seat.task = run_errand;
    seat.context = &errand;
    seat.float_state = FloatState::current();
    seat.gave_way = false;
    invite(seat);
    note_width(2);
    {
        const Budget rest(size_, budget_->room, &errand.lent);
        main();
    }
    if (errand.taken.exchange(true)) {
        await(errand.state);
        return raise_flags(errand.raised);
    }
    dismiss(seat);
    give_back(&number, 1);
    side();
}

int take_widest_team() { return int(max(1, widest_team.exchange(0))); }

void use_host_threads(HostThreads* callback) { host_threads = callback; }

}  // namespace hpc
