// Plays a trace on virtual cores, by the rules of the real pool.
#include <unistd.h>

#include <atomic>
#include <queue>
#include <thread>

#include "bench/scaling/trace.hpp"
#include "bench/timing.hpp"
#include "src/runtime/workers.hpp"

namespace bench {
namespace {

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values.empty() ? 0 : values[values.size() / 2];
}

// A caller, and the cores after it that it may lease: some of them only once a side task has ended.
struct Cores {
    int first, at_once, in_all;
    double all_free_at;
};

class Player {
public:
    Player(const Trace& trace, int cores, const Latencies& latencies)
        : next_(trace.begin()), end_(trace.end()), cost_(latencies), idle_since_(cores, 0) {}

    // Up to the end of the trace or of the branch. Returns the time then.
    double play(double time, const Cores& cores) {
        while (next_ != end_) {
            const Event& event = *next_++;
            if (event.kind == Event::serial) time += event.seconds[0];
            else if (event.kind == Event::run) time = play_run(time, event, cores);
            else if (event.kind == Event::side_begins) time = play_overlap(time, event.threads, cores);
            else break;
        }
        return time;
    }

private:
    // A core keeps about this many misses in flight, when their addresses are known.
    static constexpr double misses_in_flight = 8;

    bool sleeps(int core, double time) const { return time - idle_since_[core] > hpc::spin_nanoseconds * 1e-9; }

    // Advances the inviter's clock, and returns when the worker starts: it reads its seat, and then the task.
    double invite(double& inviter, int core) const {
        const bool asleep = sleeps(core, inviter);
        inviter += cost_.transfer + (asleep ? cost_.waking : 0);
        return inviter + 2 * cost_.transfer + (asleep ? cost_.wake_up : 0);
    }

    double play_overlap(double time, int side_threads, const Cores& cores) {
        const int side_first = cores.first + cores.in_all - side_threads;
        const double side_start = invite(time, side_first);
        const double side_end = play(side_start, {side_first, side_threads, side_threads, 0});
        idle_since_[side_first] = side_end;
        const double main_end = play(time, {cores.first, cores.in_all - side_threads, cores.in_all, side_end});
        return std::max(main_end, side_end + cost_.transfer);
    }

    // What a member's first piece took beyond its second: packing, which it must do again when it takes over a run.
    static double setting_up(const Event& run) {
        std::vector<double> extras;
        const std::size_t pieces = run.seconds.size();
        for (int member = 0; member < run.threads; ++member)
            if (const std::size_t first = pieces * member / run.threads;
                first + 1 < pieces * (member + 1) / run.threads)
                extras.push_back(std::max(run.seconds[first] - run.seconds[first + 1], 0.0));
        return median(extras);
    }

    // What the caches of those cores cannot hold comes from memory.
    static double memory_seconds(double bytes, int cores) {
        const auto groups = double(hpc::ceil_div(cores, cores_per_cache));
        const auto packages = double(hpc::ceil_div(cores, cores_per_package));
        return std::max(bytes - groups * cache_bytes, 0.0) /
               std::min(groups * cache_group_bandwidth, packages * package_bandwidth);
    }

    double play_run(double time, const Event& run, const Cores& cores) {
        const auto pieces = long(run.seconds.size());
        const int widest = std::min(run.threads, cores.in_all);
        const int members = std::min(widest, time >= cores.all_free_at ? cores.in_all : cores.at_once);
        std::vector<hpc::Range> runs(widest, {0, 0});
        for (int i = 0; i < members; ++i) runs[i] = {pieces * i / members, pieces * (i + 1) / members};
        std::vector<double> clocks(widest, time + members * cost_.transfer / misses_in_flight);
        for (int i = 1; i < members; ++i)
            clocks[i] = invite(clocks[(i - 1) / hpc::invitations_each], cores.first + i) +
                        (members > 1 + hpc::invitations_each ? cost_.transfer : 0);

        using Turn = std::pair<double, int>;
        std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
        for (int i = 0; i < members; ++i) turns.emplace(clocks[i], i);
        const double extra = setting_up(run);
        std::vector<int> emptied(widest, 0);
        std::vector<bool> has_worked(widest, false);
        double end = 0;
        for (int joined = members; !turns.empty(); turns.pop()) {
            auto [clock, i] = turns.top();
            // The caller recruits between its own pieces.
            for (; i == 0 && joined < widest && clock > cores.all_free_at && !runs[0].empty(); ++joined)
                turns.emplace(invite(clock, cores.first + joined), joined);
            const int looks = i > 0 && pieces == members ? 1 : joined;
            const int before = emptied[i];
            while (emptied[i] < looks && runs[(i + emptied[i]) % joined].empty()) ++emptied[i];
            if (looks > 1) clock += (emptied[i] - before) * cost_.transfer / misses_in_flight;
            if (emptied[i] == looks) {
                if (i == 0 || has_worked[i]) end = std::max(end, clock + (i > 0 ? cost_.transfer : 0));
                idle_since_[cores.first + i] = clock;
                continue;
            }
            hpc::Range& from = runs[(i + emptied[i]) % joined];
            clock +=
                emptied[i] == 0 ? cost_.claim + run.seconds[from.begin++] : cost_.transfer + run.seconds[--from.end];
            has_worked[i] = true;
            turns.emplace(clock + (emptied[i] != before ? extra : 0), i);
        }
        return std::max(end + members * cost_.transfer / misses_in_flight, time + memory_seconds(run.bytes, widest));
    }

    Trace::const_iterator next_, end_;
    Latencies cost_;
    std::vector<double> idle_since_;
};

}  // namespace

double schedule(const Trace& trace, int cores, const Latencies& latencies) {
    return Player(trace, cores, latencies).play(0, {0, cores, cores, 0});
}

Latencies measure_latencies() {
    constexpr int rounds = 200;
    constexpr int batch = 500;
    alignas(128) static std::atomic<int> turn;
    alignas(128) static std::atomic<double> woken_at;
    // Each on a CPU of its own, or a sleeper would wake on the waker's.
    const hpc::CpuSet allowed = hpc::process_cpus();
    if (allowed.count() < 2) throw std::runtime_error("two CPUs are needed");
    const auto pin = [&](int rank) {
        hpc::CpuSet one;
        for (int cpu = 0; one.count() == 0; ++cpu)
            if (allowed.has(cpu) && rank-- == 0) one.add(cpu);
        hpc::os::set_thread_affinity(&one, sizeof one);
    };
    pin(0);
    const std::jthread other([&] {
        pin(1);
        for (int i = 0; i < rounds * batch; ++i) {
            while (turn.load() != 2 * i + 1) hpc::relax();
            turn = 2 * i + 2;
        }
        for (int i = 0; i < rounds; ++i) {
            while (turn.load() != -1 - i)
                hpc::os::sleep_while(&turn, i == 0 ? 2 * rounds * batch : -i, hpc::os::forever);
            woken_at = seconds();
        }
    });
    std::vector<double> transfers;
    std::vector<double> wakings;
    std::vector<double> wake_ups;
    for (int round = 0; round < rounds; ++round) {
        const double start = seconds();
        for (int i = round * batch; i < (round + 1) * batch; ++i) {
            turn = 2 * i + 1;
            while (turn.load() != 2 * i + 2) hpc::relax();
        }
        transfers.push_back((seconds() - start) / batch / 2);
    }
    for (int i = 0; i < rounds; ++i) {
        usleep(1000);
        const double start = seconds();
        turn = -1 - i;
        hpc::os::wake_one(&turn);
        wakings.push_back(seconds() - start);
        while (woken_at.load() < start) hpc::relax();
        wake_ups.push_back(std::max(woken_at - start - wakings.back(), 0.0));
    }
    hpc::os::set_thread_affinity(&allowed, sizeof allowed);
    std::atomic<long> own = 0;
    return {median(transfers), best_seconds(0.01, [&] { ++own; }), median(wakings), median(wake_ups)};
}

}  // namespace bench
