// dgbtrs: linear systems by the LU factorization of a band matrix.
#pragma once

#include "src/lapack/band/factor.hpp"

namespace hpc::lapack {

template <class T>
void solve_band_column(const Banded<const T>& band, Op op, Integers pivots, T* x) {
    const bool transpose = op.transpose, conjugate = op.conjugate;
    constexpr Index least_rows_for_vectors = 8;
    const Matrix<const T>& a = band.a;
    const VectorKernels<T>& kernel = kernels<T>().vectors;
    const auto solve_with_u = [&] {
        level2::apply_triangle<T>(Apply::inverse,
                                  {.a = {a.data, a.col_step, 0, {0, band.widened()}},
                                   .lower = false,
                                   .transpose = transpose,
                                   .conjugate = conjugate,
                                   .unit = false},
                                  a.cols, {x, 1});
    };
    if (transpose) solve_with_u();
    for (Index done = 0; done + 1 < a.cols && band.below > 0; ++done) {
        const Index j = transpose ? a.cols - 2 - done : done;
        const Index count = band.rows_under(j);
        const T* const l = &a(j + 1, j);
        T* const rest = x + j + 1;
        if (transpose) {
            T sum = count >= least_rows_for_vectors ? kernel.dot(count, l, rest, conjugate) : T(0);
            for (Index i = 0; count < least_rows_for_vectors && i < count; ++i)
                sum = sum + conj(l[i], conjugate) * rest[i];
            x[j] = x[j] - sum;
        }
        std::swap(x[j], x[pivots[j] - 1]);
        if (transpose) continue;
        const T factor = -x[j];
        if (count >= least_rows_for_vectors) kernel.axpy(count, factor, l, rest);
        else
            for (Index i = 0; i < count; ++i) rest[i] = rest[i] + factor * l[i];
    }
    if (!transpose) solve_with_u();
}

template <class T>
void solve_band(const Banded<const T>& band, Op op, Integers pivots, const Matrix<T>& b) {
    if (b.empty()) return;
    constexpr Index cycles_per_row = 30;
    in_parallel({0, b.cols}, 1, b.cols * b.rows * (cycles_per_row + cycles_to_read<T>(2 * band.below + band.above)),
                [&](Range cols) {
                    for (Index c = cols.begin; c < cols.end; ++c) solve_band_column(band, op, pivots, &b(0, c));
                });
}

template <class T>
Failure factor_and_solve_band(const Banded<T>& band, Integers pivots, const Matrix<T>& b) {
    const Failure failure = factor_band(band, pivots);
    if (failure == 0) solve_band<T>({band.a, band.below, band.above}, Op{}, pivots, b);
    return failure;
}

}  // namespace hpc::lapack
