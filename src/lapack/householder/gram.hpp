// QR of a tall panel through its Gram matrix, with Householder's reflectors rebuilt from it (Ballard, Demmel, Grigori,
// Jacquelin, Nguyen and Solomonik, 2014). It reads the panel twice, in level 3. It is used only where the Gram matrix
// shows that the columns are far enough from dependent, if need be after one step of orthogonalization (Yamamoto,
// Nakatsukasa, Yanagisawa and Fukaya, 2015).
#pragma once

#include "src/lapack/cholesky/factor.hpp"
#include "src/lapack/dense.hpp"
#include "src/lapack/scratch.hpp"

namespace hpc::lapack {

enum class Independence { poor, fair, good };

// For unit columns, Cholesky QR magnifies rounding errors by the reciprocal of the Gram matrix's least eigenvalue. That
// exceeds a bound if the matrix shifted by the bound is still definite. Unless the result is `poor`, `l` receives the
// Cholesky factor.
template <class T>
Independence factor_gram_matrix(const Matrix<T>& a, const Matrix<T>& l, const Matrix<T>& spare) {
    using R = Real<T>;
    const QuietAttempt quiet;
    level3::multiply(1, adjoint(a), a, 0, l, lower_triangle);
    constexpr R limit = sizeof(R) == 4 ? R(0x1p70) : R(0x1p800);
    for (Index j = 0; j < l.cols; ++j)
        if (!(real(l(j, j)) > 1 / limit && real(l(j, j)) < limit)) return Independence::poor;
    const auto exceeds = [&](R bound) {
        copy(l, spare, lower_triangle);
        for (Index j = 0; j < l.cols; ++j) spare(j, j) = (1 - bound) * real(l(j, j));
        return factor_cholesky_by_halves(spare) == 0;
    };
    const Independence found = exceeds(R(0.125))                      ? Independence::good
                               : exceeds(8 * square_root(epsilon<R>)) ? Independence::fair
                                                                      : Independence::poor;
    return found != Independence::poor && factor_cholesky_by_halves(l) == 0 ? found : Independence::poor;
}

// The LU factorization Q - S = V U of dorhr_col, where S has Householder's signs. Returns false if a column may have
// needed no reflection, since LAPACK then keeps its sign.
template <class T>
bool factor_with_signs(const Matrix<T>& q, T* tau, Real<T>* signs) {
    using R = Real<T>;
    constexpr Index leaf_order = 16;
    if (q.cols > leaf_order) {
        const Index done = halve(q.cols, leaf_order);
        if (!factor_with_signs(q.leading(done), tau, signs)) return false;
        level3::solve(unit_lower_of(q.leading(done)), q.above(done).right_of(done));
        level3::apply_right(Apply::inverse, 1, upper_of(q.leading(done)), q.below(done).left_of(done));
        level3::multiply(-1, q.below(done).left_of(done), q.above(done).right_of(done), 1, q.trailing(done));
        return factor_with_signs(q.trailing(done), tau + done, signs + done);
    }
    for (Index j = 0; j < q.cols; ++j) {
        if (magnitude(real(q(j, j))) > R(0.999)) return false;
        signs[j] = -std::copysign(R(1), real(q(j, j)));
        tau[j] = T(1) - signs[j] * q(j, j);
        q(j, j) = q(j, j) - T(signs[j]);
        T pivot_row[leaf_order];
        for (Index c = j; c < q.cols; ++c) pivot_row[c] = q(j, c);
        if (j + 1 < q.cols)
            kernels<T>().factors.eliminate({j + 1, q.rows}, q.cols - j, &q(0, j), q.col_step, pivot_row + j);
    }
    return true;
}

// Leaves A as it was if it returns false.
template <class T>
bool rebuild_reflectors(const Matrix<T>& a, const Matrix<T>& l, const Matrix<T>& q, Real<T>* signs, T* tau,
                        const Matrix<T>& t) {
    const Index n = a.cols;
    const Triangular<T> r = lower_of(l).adjoint();
    copy(a.above(n), q);
    level3::apply_right(Apply::inverse, 1, r, q);
    if (!factor_with_signs(q, tau, signs)) return false;
    copy(upper_of(q), t);
    level3::apply_right(Apply::product, 1, r, t);
    level3::apply_right(Apply::inverse, 1, upper_of(t), a.below(n));
    for (Index j = 0; j < n; ++j) {
        for (Index i = 0; i <= j; ++i) {
            t(i, j) = -signs[j] * q(i, j);
            q(i, j) = signs[i] * conj(l(j, i));
        }
    }
    copy(q, a.above(n));
    set_zero(t, without_diagonal(lower_triangle, true));
    level3::apply_right(Apply::inverse, 1, unit_lower_of(q).adjoint(), t);
    return true;
}

// Returns false, with A untouched, if it does not apply. otherwise() must factor A by other means.
template <class T, class Otherwise>
bool factor_by_gram_matrix(const Matrix<T>& a, T* tau, const Matrix<T>& t, const Otherwise& otherwise) {
    const Index n = a.cols;
    Matrix<T> first;
    Matrix<T> second;
    Matrix<T> spare;
    Real<T>* signs = nullptr;
    const Scratch scratch([&](Arena& arena) {
        for (Matrix<T>* each : {&first, &second, &spare}) *each = arena.matrix<T>(n, n);
        signs = arena.array<Real<T>>(n);
    });
    if (scratch.failed()) return false;
    const Independence independence = factor_gram_matrix(a, first, spare);
    if (independence != Independence::fair)
        return independence == Independence::good && rebuild_reflectors(a, first, spare, signs, tau, t);

    level3::apply_right(Apply::inverse, 1, lower_of(first).adjoint(), a);
    if (factor_gram_matrix(a, second, spare) != Independence::good ||
        !rebuild_reflectors(a, second, spare, signs, tau, t))
        otherwise();
    copy(upper_of(a.above(n)), spare);
    level3::apply_right(Apply::product, 1, lower_of(first).adjoint(), spare);
    copy(spare, a.above(n), upper_triangle);
    return true;
}

}  // namespace hpc::lapack
