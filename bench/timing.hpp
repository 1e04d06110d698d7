#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>

namespace bench {

inline double seconds() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// The least time per call seen within the budget: other load on a machine only ever adds time. Short calls are timed in
// batches of up to `longest_batch`, and `prepare` runs untimed before each batch.
template <class Call, class Prepare>
double best_seconds(double budget, long longest_batch, Call call, Prepare prepare) {
    constexpr double shortest_batch_seconds = 1e-4;
    prepare();
    call();
    double best = HUGE_VAL;
    long batch = 1;
    for (const double end = seconds() + budget; best == HUGE_VAL || seconds() < end;) {
        prepare();
        const double start = seconds();
        for (long i = 0; i < batch; ++i) call();
        const double took = seconds() - start;
        if (took < shortest_batch_seconds && batch < longest_batch) batch *= 2;
        else best = std::min(best, took / double(batch));
    }
    return best;
}

template <class Call>
double best_seconds(double budget, Call call) {
    return best_seconds(budget, 1 << 20, call, [] {});
}

// One core's double-precision multiply-add rate in GFLOP/s, on the widest vectors that it has.
double measure_peak();

}  // namespace bench
