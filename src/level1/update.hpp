// Level 1 routines that write a vector. A vector starts at its first element, whatever the sign of its step.
#pragma once

#include <utility>

#include "src/core/paired.hpp"
#include "src/runtime/pool.hpp"

namespace hpc::level1 {

template <class X, class T, class Single>
[[gnu::noinline]] void one_by_one(Index n, Strided<X> x, Strided<T> y, const Single& single) {
    const Single own = single;  // a copy, which the stores cannot alias
#pragma GCC unroll 4
    for (Index i = 0; i < n; ++i) own(x[i], y[i]);
}

template <class X, class T, class Contiguous, class Single>
HPC_INLINE void elementwise_alone(KernelTables set, Index n, Strided<X> x, Strided<T> y, Contiguous contiguous,
                                  Single single) {
    if (x.step == 1 && y.step == 1) [[likely]]
        return contiguous(set, n, x.data, y.data);
    one_by_one(n, x, y, single);
}

template <class X, class T, class Contiguous, class Single>
[[gnu::noinline]] void elementwise_shared(Index n, Strided<X> x, Strided<T> y, Contiguous contiguous, Single single) {
    in_parallel({0, n}, 64, cycles_to_read<T>(2 * n), [=](Range range) {
        elementwise_alone(kernels_for_streams_of(2 * n * sizeof(T)), range.size(), x.from(range.begin),
                          y.from(range.begin), contiguous, single);
    });
}

// Calls contiguous(set, count, x, y) on runs of unit step, or else single(x[i], y[i]). With a step of zero each element
// sees the one before, so the order is kept.
template <class X, class T, class Contiguous, class Single>
HPC_INLINE void elementwise(Index n, Strided<X> x, Strided<T> y, Contiguous contiguous, Single single) {
    if (n <= 0) return;
    if (worth_threads(cycles_to_read<T>(2 * n)) && x.step != 0 && y.step != 0) [[unlikely]]
        return elementwise_shared(n, x, y, contiguous, single);
    elementwise_alone(dispatch.kernels, n, x, y, contiguous, single);
}

template <class T>
void copy(Index n, Strided<const T> x, Strided<T> y) {
    if (n == 1) return put(y[0], get(x[0]));
    elementwise(
        n, x, y, [](KernelTables set, Index count, const T* from, T* to) { set.of<T>().vectors.copy(count, from, to); },
        [](const T& from, T& to) { to = from; });
}

template <class T>
void swap(Index n, Strided<T> x, Strided<T> y) {
    elementwise(
        n, x, y, [](KernelTables set, Index count, T* a, T* b) { set.of<T>().vectors.swap(count, a, b); },
        [](T& a, T& b) {
            const auto old_a = get(a);
            put(a, get(b));
            put(b, old_a);
        });
}

// y = alpha x, even for alpha = 0. A real alpha keeps the parts of a complex x apart.
template <class T, class Scalar>
void scale(Index n, Scalar alpha, Strided<const T> x, Strided<T> y) {
    constexpr Index pieces = parts<T> / parts<Scalar>;
    elementwise(
        n, x, y,
        [alpha](KernelTables set, Index count, const T* from, T* to) {
            set.of<Scalar>().vectors.scale(count * pieces, alpha, reinterpret_cast<const Scalar*>(from),
                                           reinterpret_cast<Scalar*>(to));
        },
        [alpha](const T& from, T& to) { put(to, paired(alpha) * get(from)); });
}

// y = beta y, where a beta of zero means that y is not read.
template <class T>
void apply_beta(Index n, T beta, Strided<T> y) {
    if (beta == T(1)) return;
    if (beta == T(0)) {
        if (y.step == 1) __builtin_memset(static_cast<void*>(y.data), 0, n * sizeof(T));
        else
            for (Index i = 0; i < n; ++i) y[i] = 0;
    } else if (imag(beta) == 0) {
        scale<T>(n, real(beta), y, y);
    } else {
        scale<T>(n, beta, y, y);
    }
}

template <class T>
void axpy(Index n, T alpha, Strided<const T> x, Strided<T> y) {
    if (alpha == T(0)) return;
    elementwise(
        n, x, y,
        [alpha](KernelTables set, Index count, const T* from, T* to) {
            set.of<T>().vectors.axpy(count, alpha, from, to);
        },
        [alpha](const T& from, T& to) { put(to, get(to) + paired(alpha) * get(from)); });
}

// y += alpha conj(x), which is a rank-one update of a matrix with one column.
template <class T>
void axpy_conjugated(Index n, T alpha, Strided<const T> x, Strided<T> y) {
    if (alpha == T(0)) return;
    const auto contiguous = [alpha](KernelTables set, Index count, const T* from, T* to) {
        const T one = 1;
        set.of<T>().columns.update[0]({.a = {to, 0, 0, {}},
                                       .rows = {0, count},
                                       .cols = {0, 1},
                                       .terms = {{alpha, from, {&one, 0}}, {}},
                                       .conjugate_x = true,
                                       .conjugate_y = false});
    };
    elementwise(n, x, y, contiguous,
                [alpha](const T& from, T& to) { put(to, get(to) + paired(alpha) * conj(get(from), true)); });
}

// y += x, with no multiplication that could turn a complex infinity into NaN.
template <class T>
void add(Index n, const T* x, Strided<T> y) {
    using R = Real<T>;
    if (y.step == 1) return kernels<R>().vectors.axpy(n * parts<T>, 1, as_reals(x), as_reals(y.data));
#pragma GCC unroll 4
    for (Index i = 0; i < n; ++i) put(y[i], get(y[i]) + get(x[i]));
}

// A zero alpha or beta means that its vector is not read.
template <class T>
void axpby(Index n, T alpha, Strided<const T> x, T beta, Strided<T> y) {
    if (n <= 0) return;
    if (alpha == T(0)) return apply_beta(n, beta, y);
    if (beta == T(0)) return scale(n, alpha, x, y);
    elementwise(
        n, x, y,
        [=](KernelTables set, Index count, const T* from, T* to) {
            set.of<T>().vectors.axpby(count, alpha, from, beta, to);
        },
        [=](const T& from, T& to) { put(to, paired(alpha) * get(from) + paired(beta) * get(to)); });
}

template <class T>
HPC_INLINE void rotate(Index n, Strided<T> x, Strided<T> y, Rotation<Real<T>> by) {
    elementwise(
        n, x, y,
        [by](KernelTables set, Index count, T* a, T* b) {
            set.of<T>().vectors.rotate(count * parts<T>, as_reals(a), as_reals(b), by.xx, by.xy, by.yx, by.yy);
        },
        [by](T& a, T& b) {
            const auto old_a = get(a);
            const auto old_b = get(b);
            put(b, by.yx * old_a + by.yy * old_b);
            put(a, by.xx * old_a + by.xy * old_b);
        });
}

}  // namespace hpc::level1
