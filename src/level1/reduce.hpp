// The reductions of level 1: dot, nrm2, asum and iamax. All need n > 0.
#pragma once

#include <bit>
#include <limits>

#include "src/runtime/pool.hpp"
#include "src/runtime/threads.hpp"

namespace hpc::level1 {

// Combines part(range) over chunks that depend on n alone, whatever the number of threads.
template <class Part, class Combine>
[[gnu::noinline]] auto reduce_in_chunks(Index n, Index cycles, Part part, Combine combine) {
    const Index chunks = fixed_chunks(cycles, max_fixed_chunks);
    decltype(part(Range{})) results[max_fixed_chunks];
    Team(cycles, chunks).for_each(chunks, [=, &results](Index i) { results[i] = part(share({0, n}, i, chunks, 16)); });
    auto total = results[0];
    for (Index i = 1; i < chunks; ++i) total = combine(total, results[i]);
    return total;
}

template <class T, class Term>
[[gnu::noinline]] auto add_one_by_one(Index n, Strided<const T> x, Strided<const T> y, Term term) {
    constexpr int chains = 4;
    decltype(term(x[0], y[0])) sums[chains] = {};
    Index i = 0;
    for (; i + chains <= n; i += chains) {
#pragma GCC unroll chains
        for (int c = 0; c < chains; ++c) sums[c] = sums[c] + term(x[i + c], y[i + c]);
    }
    for (; i < n; ++i) sums[0] = sums[0] + term(x[i], y[i]);
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

template <class T, class Contiguous, class Term>
HPC_INLINE auto add_up_alone(KernelTables set, Index n, Strided<const T> x, Strided<const T> y, Contiguous contiguous,
                             Term term) {
    if (x.step == 1 && y.step == 1) [[likely]]
        return contiguous(set, n, x.data, y.data);
    return add_one_by_one(n, x, y, term);
}

template <Index Bytes, class T, class Contiguous, class Term>
[[gnu::noinline]] auto add_up_shared(Index n, Strided<const T> x, Strided<const T> y, Contiguous contiguous,
                                     Term term) {
    const auto part = [=](Range range) {
        return add_up_alone(kernels_for_streams_of(n * Bytes), range.size(), x.from(range.begin), y.from(range.begin),
                            contiguous, term);
    };
    return reduce_in_chunks(n, cycles_to_read<char>(n * Bytes), part, [](auto a, auto b) { return a + b; });
}

// The sum of term(x[i], y[i]), or of contiguous(set, count, x, y) for unit steps. `Bytes` is what a term costs, as
// bytes read.
template <Index Bytes, class T, class Contiguous, class Term>
HPC_INLINE auto add_up(Index n, Strided<const T> x, Strided<const T> y, Contiguous contiguous, Term term) {
    constexpr Index least_for_vectors = 4;
    if (n < least_for_vectors) {
        decltype(term(x[0], y[0])) sum{};
        for (Index i = 0; i < n; ++i) sum = sum + term(x[i], y[i]);
        return sum;
    }
    if (worth_threads(cycles_to_read<char>(n * Bytes))) [[unlikely]]
        return add_up_shared<Bytes>(n, x, y, contiguous, term);
    return add_up_alone(dispatch.kernels, n, x, y, contiguous, term);
}

template <bool Conjugate, class T>
T dot(Index n, Strided<const T> x, Strided<const T> y) {
    return add_up<2 * sizeof(T)>(
        n, x, y,
        [](KernelTables set, Index count, const T* a, const T* b) {
            return set.of<T>().vectors.dot(count, a, b, Conjugate);
        },
        [](T a, T b) { return conj(a, Conjugate) * b; });
}

inline double dot_in_double(Index n, Strided<const float> x, Strided<const float> y) {
    return add_up<2 * sizeof(double)>(
        n, x, y,
        [](KernelTables set, Index count, const float* a, const float* b) {
            return set.of<float>().vectors.dot_in_double(count, a, b);
        },
        [](double a, double b) { return a * b; });
}

// The sum of term(r) over every real number r in x, which `kernel` computes for a contiguous run.
template <class T, class Term>
HPC_INLINE Real<T> add_parts(Index n, Strided<const T> x, Real<T> (*kernel)(Index, const Real<T>*), Term term) {
    return add_up<sizeof(T)>(
        n, x, x,
        [kernel](KernelTables, Index count, const T* run, const T*) { return kernel(count * parts<T>, as_reals(run)); },
        [term](T a, T) { return is_complex<T> ? term(real(a)) + term(imag(a)) : term(real(a)); });
}

template <class T>
Real<T> sum(Index n, Strided<const T> x) {
    return add_parts(n, x, kernels<T>().vectors.sum, [](Real<T> r) { return r; });
}

template <class T>
Real<T> sum_of_magnitudes(Index n, Strided<const T> x) {
    return add_parts(n, x, kernels<T>().vectors.sum_of_magnitudes, [](Real<T> r) { return magnitude(r); });
}

template <bool Largest, class R>
bool beats(R later, R earlier) {
    const bool no_better = Largest ? std::islessequal(later, earlier) : std::isgreaterequal(later, earlier);
    return !no_better && !std::isnan(earlier);
}

// The first NaN, or else the first element whose key is the largest or the smallest.
template <bool Largest, class T, class Key>
Index best_in(Range range, Strided<const T> x, Key key) {
    Index place = range.begin;
    Real<T> best = key(x[place]);
    for (Index i = place + 1; i < range.end; ++i) {
        if (!beats<Largest>(key(x[i]), best)) [[likely]]
            continue;
        place = i;
        best = key(x[i]);
    }
    return place;
}

template <bool Largest, class T>
Index signed_extreme(Index n, Strided<const T> x) {
    return best_in<Largest>({0, n}, x, [](T value) { return value; });
}

template <bool Largest, class T>
HPC_INLINE Index best_of_run(Index n, const T* x) {
    return (Largest ? kernels<T>().vectors.largest : kernels<T>().vectors.smallest)(n, x);
}

template <bool Largest, class T>
Index better_place(Strided<const T> x, Index earlier, Index later) {
    return beats<Largest>(magnitude(x[later]), magnitude(x[earlier])) ? later : earlier;
}

template <bool Largest, class T>
[[gnu::noinline]] Index best_of_copies(Range range, Strided<const T> x) {
    constexpr Index run = 2048 / sizeof(T);
    Index best = range.begin;
    for (const Range some : Steps(range, run)) {
        alignas(cache_line) T copy[run];
        const Index count = some.size();
#pragma GCC unroll 8
        for (Index i = 0; i < count; ++i) copy[i] = x[some.begin + i];
        best = better_place<Largest>(x, best, some.begin + best_of_run<Largest>(count, copy));
    }
    return best;
}

template <bool Largest, class T>
Index extreme(Index n, Strided<const T> x) {
    const auto part = [=](Range range) __attribute__((always_inline)) {
        constexpr Index least_for_vectors = 5;
        constexpr Index least_to_copy = 24;
        if (range.size() < (x.step == 1 ? least_for_vectors : least_to_copy))
            return best_in<Largest>(range, x, [](T value) { return magnitude(value); });
        if (x.step != 1) return best_of_copies<Largest>(range, x);
        return range.begin + best_of_run<Largest>(range.size(), x.data + range.begin);
    };
    const Index cycles = cycles_to_read<T>(n);
    if (!worth_threads(cycles)) return part({0, n});
    return reduce_in_chunks(n, cycles, part, [=](Index a, Index b) { return better_place<Largest>(x, a, b); });
}

// nrm2 where the plain sum of squares, `rough`, is out of range. One power of two brings every square that matters into
// range: after an overflow the tiny ones are negligible, and after an underflow there are no large ones.
template <class T>
[[gnu::noinline]] Real<T> rescaled_norm(Index n, Strided<const T> x, Real<T> rough) {
    using R = Real<T>;
    constexpr R up = sizeof(R) == 4 ? R(0x1p90) : R(0x1p600);
    constexpr R down = sizeof(R) == 4 ? R(0x1p-85) : R(0x1p-600);
    const R factor = std::isless(rough, R(1)) ? up : down;
    constexpr Index run = 256;
    double total = 0;
    for (const Range part : Steps({0, n}, run)) {
        T copy[run];
        if (x.step == 1)
            kernels<R>().vectors.scale(part.size() * parts<T>, factor, as_reals(&x[part.begin]), as_reals(copy));
        else
            for (Index i = 0; i < part.size(); ++i) copy[i] = factor * x[part.begin + i];
        total += kernels<T>().vectors.sum_of_squares(part.size() * parts<T>, as_reals(copy));
    }
    return R(std::sqrt(total)) / factor;
}

// The sum of squares of a short vector, if that is sure to raise no flag, and otherwise negative. It avoids saving and
// restoring the flags, which would take longer.
template <class T>
HPC_INLINE double harmless_squares(Index n, Strided<const T> x) {
    constexpr Index least_for_vectors = 8, most_in_scalars = 48;
    constexpr std::uint64_t least = std::bit_cast<std::uint64_t>(0x1p-500) << 1;
    constexpr std::uint64_t most = std::bit_cast<std::uint64_t>(0x1p500) << 1;
    const Index reals = n * parts<T>;
    if (x.step == 1 && reals >= least_for_vectors && reals <= most_harmless_squares)
        return kernels<T>().vectors.harmless_squares(reals, as_reals(x.data));
    if (reals > most_in_scalars) return -1;
    double total = 0;
    for (Index i = 0; i < n; ++i) {
        for (int part = 0; part < parts<T>; ++part) {
            const double value = as_reals(&x[i])[part];
            const std::uint64_t size = std::bit_cast<std::uint64_t>(value) << 1;
            if (sizeof(Real<T>) == 8 && size - least > most - least && size != 0) [[unlikely]]
                return -1;
            total += value * value;
        }
    }
    return total;
}

// Sums the squares unscaled, which nearly always works. Flags that the attempt raises are hidden from the caller.
template <class T>
[[gnu::noinline]] Real<T> attempted_norm(Index n, Strided<const T> x) {
    using R = Real<T>;
    using Limits = std::numeric_limits<R>;
    const QuietAttempt quiet;
    const R squares = add_parts(n, x, kernels<T>().vectors.sum_of_squares, [](R r) { return r * r; });
    // Each square may have lost up to the least normal number, if the caller flushes to zero.
    const bool in_range =
        std::isgreater(squares, Limits::min() / Limits::epsilon() * R(n)) && std::isless(squares, Limits::max() / 2);
    const volatile R result = in_range ? square_root(squares) : rescaled_norm(n, x, squares);
    return result;
}

template <class T>
Real<T> norm(Index n, Strided<const T> x) {
    if (!is_complex<T> && n == 1) return magnitude(x[0]);
    const double squares = harmless_squares(n, x);
    return std::isgreaterequal(squares, 0) ? Real<T>(square_root(squares)) : attempted_norm(n, x);
}

}  // namespace hpc::level1
