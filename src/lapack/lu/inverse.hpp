// dgetri: U is inverted, and X L = inverse(U) is solved a panel at a time.
#pragma once

#include "src/lapack/dense.hpp"
#include "src/lapack/scratch.hpp"
#include "src/lapack/tiny.hpp"
#include "src/lapack/triangular/inverse.hpp"

namespace hpc::lapack {

// X L = inverse(U) in registers, a row at a time, and then the exchanges of columns.
template <int N, class T>
[[gnu::noinline, gnu::flatten]] void finish_tiny_inverse(const Matrix<T> a, Integers pivots) {
    T l[N][N];  // by columns
    unroll<N>([&](int j) { unroll<N>([&](int i) { l[j][i] = i > j ? std::exchange(a(i, j), 0) : T(0); }); });
    T* targets[N];
    unroll<N>([&](int j) { targets[j] = &a(0, j); });
    for (int j = 0; j + 1 < N; ++j) std::swap(targets[j], targets[pivots[j] - 1]);
    for (int row = 0; row < N; ++row) {
        T x[N];
        unroll<N>([&](int from_end) {
            const int j = N - 1 - from_end;
            x[j] = a(row, j);
            unroll<N>([&](int i) {
                if (N - 1 - i > j) x[j] = x[j] - x[N - 1 - i] * l[j][N - 1 - i];
            });
        });
        unroll<N>([&](int j) { targets[j][row] = x[j]; });
    }
}

// `room` holds one column.
template <class T>
Failure invert_lu(const Matrix<T>& a, Integers pivots, T* room) {
    const Index n = a.rows;
    if (n == 0) return 0;
    if (const Failure failure = invert_triangle(a, false, false)) return failure;
    if (is_tiny_square(a))
        return with_tiny_order(a, [&](auto order) { return finish_tiny_inverse<order>(a, pivots), 0; });
    const OneThreadIfShort serial(cycles_to_multiply<T>(n, n, n) / 2);
    Matrix<T> l;
    const Scratch scratch(
        [&](Arena& arena) { l = arena.matrix<T>(n, even_step(n, crossovers().widest_panel / 2, 8)); });
    if (scratch.failed()) l = column_major(room, n, 1, n);
    for (Index first = (n - 1) / l.cols * l.cols; first >= 0; first -= l.cols) {
        const Range panel{first, min(first + l.cols, n)};
        const Matrix<T> own = l.left_of(panel.size());
        const Band strictly_lower = without_diagonal(lower_triangle, true);
        copy(a.cols_in(panel).below(first), own.below(first), strictly_lower);
        set_zero(a.cols_in(panel).below(first), strictly_lower);
        level3::multiply(-1, a.right_of(panel.end), own.below(panel.end), 1, a.cols_in(panel));
        level3::apply_right(Apply::inverse, 1, unit_lower_of(own.rows_in(panel)), a.cols_in(panel));
    }
    in_parallel({0, n}, 64, cycles_to_read<T>(4 * n * n), [&](Range rows) {
        for (Index j = n - 2; j >= 0; --j)
            if (pivots[j] != j + 1)
                kernels<T>().vectors.swap(rows.size(), &a(rows.begin, j), &a(rows.begin, pivots[j] - 1));
    });
    return 0;
}

}  // namespace hpc::lapack
