// Takes the place of src/runtime/pool.cpp and workers.cpp. Each member of a team runs its own pieces in turn, on this
// thread, and each piece is timed.
#include <utility>

#include "bench/scaling/trace.hpp"
#include "bench/timing.hpp"
#include "src/runtime/pool.hpp"
#include "src/runtime/topology.hpp"
#include "src/runtime/workers.hpp"

namespace {

bench::Trace trace;
double last_mark = 0, bytes_so_far = 0;

double lap() {
    const double time = bench::seconds();
    return time - std::exchange(last_mark, time);
}

void end_serial_part(bench::Event::Kind next, int threads = 1) {
    const double seconds = lap();
    trace.push_back({bench::Event::serial, 1, {seconds}});
    trace.push_back({next, threads, {}});
    lap();
}

}  // namespace

void bench::count_bytes(double bytes) { bytes_so_far += bytes; }

void bench::begin_trace() {
    trace.clear();
    trace.reserve(1 << 20);
    lap();
}

bench::Trace bench::end_trace() {
    trace.push_back({Event::serial, 1, {lap()}});
    return trace;
}

namespace hpc {

struct Job {
    Range run;
    std::vector<double>& seconds;
};

bool Claims::next_shared(Index& piece) {
    if (taken_ > 0) job_->seconds[job_->run.begin + taken_ - 1] = lap();
    piece = job_->run.begin + taken_++;
    return piece < job_->run.end;
}

void Team::run(Index pieces, const void* context, Function function) const {
    const Index members = clamp(pieces, 1, size_);
    if (members == 1) {
        Claims claims(pieces);
        return function(context, claims);
    }
    end_serial_part(bench::Event::run, int(members));
    trace.back().seconds.resize(pieces);
    const Budget alone(1);
    bytes_so_far = 0;
    for (Index member = 0; member < members; ++member) {
        Job job{{pieces * member / members, pieces * (member + 1) / members}, trace.back().seconds};
        Claims claims(&job, nullptr);
        pretend_to_run_on(int(member));
        lap();
        function(context, claims);
    }
    trace.back().bytes = bytes_so_far;
    pretend_to_run_on(0);
    lap();
}

void Team::overlap(int side_threads, Task side, Task main) const {
    side_threads = int(clamp(side_threads, 1, size_ - 1));
    end_serial_part(bench::Event::side_begins, side_threads);
    {
        const Budget budget(side_threads, budget_->room);
        side();
    }
    end_serial_part(bench::Event::main_begins, size_);
    {
        const std::atomic<int> lent = side_threads;
        const Budget budget(size_, budget_->room, &lent);
        main();
    }
    end_serial_part(bench::Event::overlap_ends);
}

// There is one caller, and there are no workers.
Census caller_arrives() { return {1, 1}; }
void caller_leaves() {}
bool worth_waking(Index /*cycles*/) { return true; }
void use_host_threads(HostThreads* /*callback*/) {}
bool bind_worker(int /*number*/, const CpuSet& /*cpus*/) { return false; }
CpuSet cpus_of_worker(int /*number*/) { return {}; }
void reset_workers_after_fork() {}

}  // namespace hpc
