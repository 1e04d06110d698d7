// Level 1 routines that make one number of a vector. All need n > 0.
#pragma once

#include <bit>
#include <limits>

#include "src/runtime/pool.hpp"
#include "src/runtime/threads.hpp"

namespace hpc::level1 {

template <class Part, class Combine>
[[gnu::noinline]] auto reduce_in_chunks(Index n, Index cycles, Part part, Combine combine) {
    const Index chunks = fixed_chunks(cycles, max_fixed_chunks);
    decltype(part(Range{})) results[max_fixed_chunks];
    Team(cycles, chunks).for_each(chunks, [=, &results](Index i) { results[i] = part(share({0, n}, i, chunks, 16)); });
    auto total = results[0];
    for (Index i = 1; i < chunks; ++i) total = combine(total, results[i]);
    return total;
}

// Combines part(range) over chunks that depend on n alone, whatever the number of threads.
template <class Part, class Combine>
[[gnu::always_inline]] inline auto reduce(Index n, Index cycles, Part part, Combine combine) {
    return worth_threads(cycles) ? reduce_in_chunks(n, cycles, part, combine) : part({0, n});
}

// The sum of term(i), or of contiguous(first, count) if there is a kernel for the steps.
template <class Contiguous, class Term>
[[gnu::always_inline]] inline auto add_up(Index n, Index cycles, bool unit_steps, Contiguous contiguous, Term term) {
    using Sum = decltype(term(0));
    const auto part = [=](Range range) -> Sum {
        if (unit_steps) return contiguous(range.begin, range.size());
        constexpr int chains = 4;
        Sum sums[chains] = {};
        Index i = range.begin;
        for (; i + chains <= range.end; i += chains) {
#pragma GCC unroll chains
            for (int c = 0; c < chains; ++c) sums[c] = sums[c] + term(i + c);
        }
        for (; i < range.end; ++i) sums[0] = sums[0] + term(i);
        return (sums[0] + sums[2]) + (sums[1] + sums[3]);
    };
    return reduce(n, cycles, part, [](Sum a, Sum b) { return a + b; });
}

template <bool Conjugate, class T>
T dot(Index n, Strided<const T> x, Strided<const T> y) {
    return add_up(
        n, cycles_to_read<T>(2 * n), x.step == 1 && y.step == 1,
        [=](Index first, Index count) {
            return kernels<T>().vectors.dot(count, x.data + first, y.data + first, Conjugate);
        },
        [=](Index i) { return conj(x[i], Conjugate) * y[i]; });
}

inline double dot_in_double(Index n, Strided<const float> x, Strided<const float> y) {
    return add_up(
        n, cycles_to_read<double>(2 * n), x.step == 1 && y.step == 1,
        [=](Index first, Index count) {
            return kernels<float>().vectors.dot_in_double(count, x.data + first, y.data + first);
        },
        [=](Index i) { return double{x[i]} * double{y[i]}; });
}

// The sum of term(r) over every real number r in x, which `kernel` computes for a contiguous run.
template <class T, class Term>
Real<T> add_parts(Index n, Strided<const T> x, Real<T> (*kernel)(Index, const Real<T>*), Term term) {
    return add_up(
        n, cycles_to_read<T>(n), x.step == 1,
        [=](Index first, Index count) { return kernel(count * parts<T>, as_reals(x.data + first)); },
        [=](Index i) { return is_complex<T> ? term(real(x[i])) + term(imag(x[i])) : term(real(x[i])); });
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
    return reduce(n, cycles_to_read<T>(n), part, [=](Index a, Index b) { return better_place<Largest>(x, a, b); });
}

// For a vector whose plain sum of squares came to `rough`, and is out of range. One power of two brings every square
// that matters into range: an overflow hides no square that it would flush, and an underflow none that it would
// inflate.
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

// Saving and restoring the flags takes longer than a short vector does, so its squares are summed if that is sure to
// raise none. Otherwise the result is negative.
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

// Sums the squares as they are, which nearly always works. The flags of that attempt are not the caller's to see.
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
    const double squares = harmless_squares(n, x);
    return std::isgreaterequal(squares, 0) ? Real<T>(square_root(squares)) : attempted_norm(n, x);
}

}  // namespace hpc::level1
