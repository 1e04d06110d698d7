// dpbtrf. An upper band is the lower one of the transposed view.
#pragma once

#include "src/lapack/cholesky/factor.hpp"
#include "src/lapack/scratch.hpp"

namespace hpc::lapack {

// dpbtf2. The updates divide by the pivot itself, so that the next column need not wait for the square root.
template <class T>
Failure factor_narrow_band(const Matrix<T>& a, Index width) {
    for (Index j = 0; j < a.rows; ++j) {
        const Real<T> pivot = real(a(j, j));
        if (!(pivot > 0)) return a(j, j) = pivot, j + 1;
        const Real<T> root = square_root(pivot);
        const Index count = min(width, a.rows - 1 - j);
        const Strided<T> below = a.column(j).from(j + 1);
        for (Index c = 0; c < count; ++c) {
            const T factor = divide(conj(below[c]), T(pivot));
            const Strided<T> target = a.column(j + 1 + c).from(j + 1);
            for (Index i = c; i < count; ++i) target[i] = target[i] - factor * below[i];
        }
        a(j, j) = root;
        const Real<T> inverse = 1 / root;
        for (Index i = 0; i < count; ++i) below[i] = inverse * below[i];
    }
    return 0;
}

// A panel has a corner outside the band, so it passes through a copy.
template <class T>
Failure factor_band_cholesky(Matrix<T> a, Index width, bool lower) {
    if (!lower) a = a.transposed();
    width = min(width, a.rows - 1);
    const Index unit = crossovers().narrowest_panel;
    const Index cols = width >= 4 * unit ? unit : max(unit / 2, 2);
    if (width * parts<T> < cols) return factor_narrow_band(a, width);
    Matrix<T> room;
    const Scratch scratch([&](Arena& arena) { room = arena.matrix<T>(width + cols, cols); });
    if (scratch.failed()) return factor_narrow_band(a, width);
    const OneThreadIfShort serial(cycles_to_multiply<T>(width, width, cols));
    for (const Range some : Steps({0, a.rows}, cols)) {
        const Range rows{some.begin, min(some.end + width, a.rows)};
        const Matrix<T> panel = room.block({0, rows.size()}, {0, some.size()});
        const Matrix<T> below = panel.below(some.size());
        set_zero(panel);
        copy(a.block(rows, some), panel, {width, 0});
        const Failure failure = factor_cholesky_by_halves(panel.above(some.size()));
        if (failure == 0 && !below.empty()) {
            level3::apply_right(Apply::inverse, 1, lower_of(panel.above(some.size())).adjoint(), below);
            level3::multiply(-1, below, level3::adjoint(below), 1, a.block({some.end, rows.end}, {some.end, rows.end}),
                             lower_triangle);
        }
        copy(panel, a.block(rows, some), {width, 0});
        if (failure != 0) return some.begin + failure;
    }
    return 0;
}

template <class T>
void solve_band_cholesky(const Matrix<const T>& a, Index width, bool lower, const Matrix<T>& b) {
    if (b.empty()) return;
    constexpr Index cycles_per_row = 30;
    in_parallel({0, b.cols}, 1, b.cols * b.rows * (cycles_per_row + cycles_to_read<T>(2 * width)), [&](Range cols) {
        for (Index c = cols.begin; c < cols.end; ++c)
            for (const bool is_adjoint : {!lower, lower})
                level2::apply_triangle<T>(Apply::inverse,
                                          {{a.data, a.col_step, 0, lower ? Band{width, 0} : Band{0, width}},
                                           lower,
                                           is_adjoint,
                                           is_adjoint,
                                           false},
                                          a.cols, b.column(c));
    });
}

}  // namespace hpc::lapack
