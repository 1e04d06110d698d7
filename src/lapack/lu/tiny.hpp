// dgesv of a tiny matrix, in registers, or dgetrf if B has no columns. The factors are those that the LU kernel gives.
#pragma once

#include "src/lapack/policy.hpp"
#include "src/lapack/tiny.hpp"
#include "src/level1/reduce.hpp"

namespace hpc::lapack {

template <int N, class T, class Int>
[[gnu::noinline, gnu::flatten]] Failure solve_tiny_system(const Matrix<T>& stored, Int* pivots, const Matrix<T>& b) {
    T a[N][N];  // by columns
    int partners[N];
    const auto exchange = [&](int j, T(&column)[N]) {
#pragma GCC unroll 8
        for (int i = j + 1; i < N; ++i)
            if (i == partners[j]) std::swap(column[j], column[i]);
    };
    unroll<N>([&](int j) { unroll<N>([&](int i) { a[j][i] = stored.data[i + j * stored.col_step]; }); });
    Failure failure = 0;
    unroll<N>([&](int j) {
        partners[j] = j;
        Real<T> largest = magnitude(a[j][j]);
        unroll<N>([&](int i) {
            if (i > j && level1::beats<true>(magnitude(a[j][i]), largest))
                partners[j] = i, largest = magnitude(a[j][i]);
        });
        pivots[j] = partners[j] + 1;
        unroll<N>([&](int c) { exchange(j, a[c]); });
        const T pivot = a[j][j];
        if (pivot == T(0)) failure = first_of(failure, j + 1);
        const bool by_reciprocal = j + 1 < N && has_reciprocal(pivot);
        const T reciprocal = by_reciprocal ? divide(T(1), pivot) : T(1);
        unroll<N>([&](int i) {
            if (i <= j) return;
            a[j][i] = by_reciprocal || pivot == T(0) ? reciprocal * a[j][i] : divide(a[j][i], pivot);
            unroll<N>([&](int c) {
                if (c > j) a[c][i] = a[c][i] - a[c][j] * a[j][i];
            });
        });
    });
    unroll<N>([&](int j) { unroll<N>([&](int i) { stored.data[i + j * stored.col_step] = a[j][i]; }); });
    for (Index c = 0; c < b.cols && failure == 0; ++c) {
        T* const column = b.data + c * b.col_step;
        T x[N];
        unroll<N>([&](int i) { x[i] = column[i]; });
        unroll<N>([&](int j) { exchange(j, x); });
        unroll<N>([&](int j) {
            unroll<N>([&](int i) {
                if (i > j) x[i] = x[i] - x[j] * a[j][i];
            });
        });
        unroll<N>([&](int from_end) {
            const int j = N - 1 - from_end;
            column[j] = x[j] = divide(x[j], a[j][j]);
            unroll<N>([&](int i) {
                if (i < j) x[i] = x[i] - x[j] * a[j][i];
            });
        });
    }
    return failure;
}

template <class T, class Int>
Failure solve_tiny_system(const Matrix<T>& a, Int* pivots, const Matrix<T>& b) {
    return with_tiny_order(a, [&](auto order) { return solve_tiny_system<order>(a, pivots, b); });
}

}  // namespace hpc::lapack
