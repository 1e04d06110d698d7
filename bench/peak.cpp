// Compiled with -ffp-contract=fast, so that each step is one fused instruction where the target has it.
#include "bench/timing.hpp"
#include "kernels/simd/native.hpp"

namespace bench {
namespace {

constexpr long steps = 200'000;
constexpr int chains = 12;

// Returns the operations done.
template <int Bytes>
[[gnu::always_inline]] inline double multiply_and_add() {
    using Vector = typename hpc::NativeVector<double, Bytes>::type;
    static volatile double unknown = 0.5;
    const Vector factor = Vector{} + unknown;
    Vector sums[chains];
#pragma GCC unroll chains
    for (Vector& sum : sums) sum = Vector{} + unknown;
    for (long step = 0; step < steps; ++step) {
#pragma GCC unroll chains
        for (Vector& sum : sums) sum = sum * factor + factor;
    }
#pragma GCC unroll chains
    for (const Vector& sum : sums) unknown = sum[0] * sum[Bytes / 8 - 1] / 2;
    return 2.0 * steps * chains * Bytes / 8;
}

}  // namespace

#ifdef __x86_64__
[[gnu::target("default")]] double burn() { return multiply_and_add<16>(); }
[[gnu::target("fma")]] double burn() { return multiply_and_add<32>(); }
[[gnu::target("avx512f")]] double burn() { return multiply_and_add<64>(); }
#else
double burn() { return multiply_and_add<16>(); }
#endif

double measure_peak() {
    double operations = 0;
    const double time = best_seconds(0.03, [&] { operations = burn(); });
    return operations / time / 1e9;
}

}  // namespace bench
