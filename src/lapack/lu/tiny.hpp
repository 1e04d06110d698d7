// dgesv of order up to 3 in scalars, with the matrix in registers. The general path would spend its time on calls and
// masks. The factors are those that the LU kernel gives.
#pragma once

#include <utility>

#include "src/lapack/policy.hpp"
#include "src/level1/reduce.hpp"

namespace hpc::lapack {

template <int N, class T, class Int>
[[gnu::noinline, gnu::flatten]] Failure solve_tiny_system(const Matrix<T>& stored, Int* pivots, const Matrix<T>& b) {
    T a[N][N];  // by columns
    int partners[N];
    // With constant indices alone, the arrays stay in registers.
    const auto exchange = [&](int j, T(&column)[N]) {
#pragma GCC unroll 4
        for (int i = j + 1; i < N; ++i)
            if (i == partners[j]) std::swap(column[j], column[i]);
    };
    const auto each = [](auto body) {
        [&]<int... I>(std::integer_sequence<int, I...>) { (body(I), ...); }
        (std::make_integer_sequence<int, N>{});
    };
    each([&](int j) { each([&](int i) { a[j][i] = stored.data[i + j * stored.col_step]; }); });
    Failure failure = 0;
    each([&](int j) {
        partners[j] = j;
        Real<T> largest = magnitude(a[j][j]);
        each([&](int i) {
            if (i > j && level1::beats<true>(magnitude(a[j][i]), largest))
                partners[j] = i, largest = magnitude(a[j][i]);
        });
        pivots[j] = partners[j] + 1;
        each([&](int c) { exchange(j, a[c]); });
        const T pivot = a[j][j];
        if (pivot == T(0)) failure = first_of(failure, j + 1);
        const bool by_reciprocal = j + 1 < N && has_reciprocal(pivot);
        const T reciprocal = by_reciprocal ? divide(T(1), pivot) : T(1);
        each([&](int i) {
            if (i <= j) return;
            a[j][i] = by_reciprocal || pivot == T(0) ? reciprocal * a[j][i] : divide(a[j][i], pivot);
            each([&](int c) {
                if (c > j) a[c][i] = a[c][i] - a[c][j] * a[j][i];
            });
        });
    });
    each([&](int j) { each([&](int i) { stored.data[i + j * stored.col_step] = a[j][i]; }); });
    for (Index c = 0; c < b.cols && failure == 0; ++c) {
        T* const column = b.data + c * b.col_step;
        T x[N];
        each([&](int i) { x[i] = column[i]; });
        each([&](int j) { exchange(j, x); });
        each([&](int j) {
            each([&](int i) {
                if (i > j) x[i] = x[i] - x[j] * a[j][i];
            });
        });
        each([&](int from_end) {
            const int j = N - 1 - from_end;
            column[j] = x[j] = divide(x[j], a[j][j]);
            each([&](int i) {
                if (i < j) x[i] = x[i] - x[j] * a[j][i];
            });
        });
    }
    return failure;
}

}  // namespace hpc::lapack
