// dpotrf, by panels and recursively within each. An upper triangle is the lower one of the transposed view.
#pragma once

#include "src/lapack/cholesky/tiny.hpp"
#include "src/lapack/look_ahead.hpp"
#include "src/level3/triangular.hpp"

namespace hpc::lapack {

template <class T>
Failure factor_cholesky_by_halves(Matrix<T> a) {
    if (a.rows <= max_cholesky_order) return kernels<T>().factors.cholesky(a.rows, a);
    const Index done = halve(a.rows, 16);
    if (const Failure failure = factor_cholesky_by_halves(a.leading(done))) return failure;
    const Matrix<T> below = a.left_of(done).below(done);
    level3::apply_right(Apply::inverse, 1, lower_of(a.leading(done)).adjoint(), below);
    level3::multiply(-1, below, level3::adjoint(below), 1, a.trailing(done), lower_triangle);
    return shifted(factor_cholesky_by_halves(a.trailing(done)), done);
}

template <class T>
Failure factor_cholesky_by_panels(Matrix<T> a, Index cycles) {
    Failure failure = 0;
    const auto factor = [&](Range panel) {
        const Matrix<T> corner = a.block(panel, panel);
        failure = shifted(factor_cholesky_by_halves(corner), panel.begin);
        if (failure != 0) return false;
        level3::apply_right(Apply::inverse, 1, lower_of(corner).adjoint(), a.cols_in(panel).below(panel.end));
        return true;
    };
    const auto update = [&](Range panel, Range cols) {
        const Matrix<T> l = a.cols_in(panel).below(cols.begin);
        level3::multiply(-1, l, level3::adjoint(l.above(cols.size())), 1, a.cols_in(cols).below(cols.begin),
                         lower_triangle);
    };
    // The trailing update is triangular, so a panel is twice as tall as the average updated column.
    factor_by_panels({.steps = a.rows, .cols = a.rows, .width = panel_width(a.rows), .cycles = cycles, .panel_cost = 6},
                     factor, update);
    return failure;
}

// Fails at the first leading minor that is not positive.
template <class T>
Failure factor_cholesky(Matrix<T> a, bool lower) {
    if (!lower) a = a.transposed();
    if (is_tiny_square(a)) return with_tiny_order(a, [&](auto order) { return factor_tiny_cholesky<order>(a); });
    const Index cycles = cycles_to_multiply<T>(a.rows, a.rows, a.rows) / 6;
    const OneThreadIfShort serial(cycles);
    return a.rows < crossovers().cholesky_by_panels ? factor_cholesky_by_halves(a)
                                                    : factor_cholesky_by_panels(a, cycles);
}

template <class T>
void solve_cholesky(const Triangular<T>& factor, Matrix<T> b) {
    const Triangular<T> l = factor.lower ? factor : factor.adjoint();
    level3::solve(l, b);
    level3::solve(l.adjoint(), b);
}

template <class T>
Failure factor_and_solve_cholesky(Matrix<T> a, bool lower, Matrix<T> b) {
    const Failure failure = factor_cholesky(a, lower);
    if (failure == 0) solve_cholesky<T>({a, lower}, b);
    return failure;
}

}  // namespace hpc::lapack
