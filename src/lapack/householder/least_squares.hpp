// dgels: least squares and least norm for a matrix of full rank, by QR.
#pragma once

#include "src/lapack/householder/orthogonal.hpp"
#include "src/lapack/triangular/inverse.hpp"

namespace hpc::lapack {

// Solves op(A) X = B, where B has as many rows as A's longer side. A receives its QR or LQ factorization, scaled if its
// size is extreme. Fails at a zero on the triangle's diagonal.
template <class T>
Failure solve_least_squares(const Matrix<T>& a, bool is_adjoint, const Matrix<T>& b, T* tau) {
    using R = Real<T>;
    const Matrix<T> given = b.above(is_adjoint ? a.cols : a.rows);
    const Matrix<T> solution = b.above(is_adjoint ? a.rows : a.cols);
    const R size = b.cols > 0 ? largest_part<T>(a) : 0;
    if (size == 0) return set_zero(b), 0;
    if (!std::isfinite(size)) return fill(solution, not_a_number<R>), 0;
    const auto scale_of = [](R largest) {
        constexpr R limit = epsilon<R> / std::numeric_limits<R>::min();
        return std::isfinite(largest) && (largest > limit || largest < 1 / limit) ? normalizer(largest) : 1;
    };
    const R a_scale = scale_of(size);
    const R b_scale = scale_of(largest_part<T>(given));
    level3::scale<T>(a_scale, a);
    level3::scale<T>(b_scale, given);

    // Whichever of A and its adjoint is tall is factored as Q R.
    const bool is_wide = a.rows < a.cols;
    const Matrix<T> tall = is_wide ? a.transposed() : a;
    Orthogonal<T>::factor(tall, tau);
    const Orthogonal<T> stored = Orthogonal<T>::in_columns(tall, tau);
    const Orthogonal<T> q = is_wide ? stored.conjugated() : stored;
    const Triangular<T> r{tall.above(tall.cols), false, is_wide};
    if (const Failure failure = first_zero_on_diagonal(r)) return failure;
    if (is_wide == is_adjoint) {
        q.adjoint().apply(b);
        level3::solve(r, solution);
        level3::scale<T>(1 / b_scale, b.below(solution.rows));
    } else {
        level3::solve(r.adjoint(), given);
        set_zero(b.below(given.rows));
        q.apply(b, given.rows);
    }
    unscale_solution(solution, a_scale, b_scale);
    return 0;
}

}  // namespace hpc::lapack
