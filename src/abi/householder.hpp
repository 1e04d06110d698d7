// Reflectors, QR, LQ and least squares of full rank.
#pragma once

#include "src/abi/orthogonal.hpp"
#include "src/lapack/householder/least_squares.hpp"
#include "src/lapack/householder/pivoted.hpp"

namespace hpc::abi {

// These three check nothing, as LAPACK's do not.
template <class T>
void larfg(const Call&, Index n, T* alpha, T* x, Index incx, T* tau) {
    *tau = n > 0 ? lapack::make_reflector(*alpha, n - 1, Strided<T>{x, incx}) : T(0);
}

template <class T>
lapack::Block<T> block_of(Letter direct, Letter storev, Index length, Index k, const T* v, Index ldv) {
    return {matrix_of(v, length, k, ldv, !storev.is('c')), !direct.is('f'), !storev.is('c')};
}

template <class T>
void larft(const Call&, Letter direct, Letter storev, Index n, Index k, const T* v, Index ldv, const T* tau, T* t,
           Index ldt) {
    if (k <= 0 || n < k) return;
    for (Index j = 0; j < k; ++j) t[j + j * ldt] = tau[j];
    block_of(direct, storev, n, k, v, ldv).form_triangle(matrix_of(t, k, k, ldt));
}

template <class T>
void larfb(const Call&, Side side, Trans trans, Letter direct, Letter storev, Index m, Index n, Index k, const T* v,
           Index ldv, const T* t, Index ldt, T* c, Index ldc, T* work, Index /*ldwork*/) {
    const bool left = side == Side::left;
    if (m <= 0 || n <= 0 || k <= 0 || k > (left ? m : n)) return;
    multiply_by_block(block_of(direct, storev, left ? m : n, k, v, ldv), matrix_of(t, k, k, ldt), side, trans,
                      matrix_of(c, m, n, ldc), work);
}

template <class T, bool ByRows, class Int>
void geqrf(const Call& call, Index m, Index n, T* a, Index lda, T* tau, T* work, Index lwork, Int* info) {
    const Checks bad(call, info);
    if (bad.size("m", m) || bad.size("n", n) || bad.leading("lda", lda, m, n)) return;
    const Matrix<T> columns = ByRows ? matrix_of(a, m, n, lda).transposed() : matrix_of(a, m, n, lda);
    with_work(bad, work, blocked_work(lwork, columns.rows > 0 ? columns.cols : 1, columns.cols), [&] {
        lapack::Orthogonal<T>::factor(columns, tau);
        if (ByRows) lapack::conjugate(min(m, n), Strided<T>{tau, 1});
    });
}

template <class T, bool ByRows, class Int>
void orgqr(const Call& call, Index m, Index n, Index k, T* a, Index lda, const T* tau, T* work, Index lwork,
           Int* info) {
    const Checks bad(call, info);
    const Matrix<T> columns = ByRows ? matrix_of(a, m, n, lda).transposed() : matrix_of(a, m, n, lda);
    if (bad.size("m", m) || (ByRows ? bad.at_least("n", n, m) : bad.within("n", n, 0, m)) ||
        bad.within("k", k, 0, columns.cols) || bad.leading("lda", lda, m, n))
        return;
    with_work(bad, work, blocked_work(lwork, columns.cols, columns.cols),
              [&] { lapack::Orthogonal<T>::generate(columns, k, tau, ByRows); });
}

template <class T, bool ByRows, class Int>
void ormqr(const Call& call, Side side, Trans trans, Index m, Index n, Index k, const T* a, Index lda, const T* tau,
           T* c, Index ldc, T* work, Index lwork, Int* info) {
    const Checks bad(call, info);
    const Index order = side == Side::left ? m : n;
    const Matrix<const T> v = ByRows ? matrix_of(a, k, order, lda) : matrix_of(a, order, k, lda);
    if (bad.option("side", side) || is_bad_adjoint<T>(bad, trans) || bad.size("m", m) || bad.size("n", n) ||
        bad.within("k", k, 0, order) || bad.leading("lda", lda, v.rows, v.cols))
        return;
    multiply_by(bad, ByRows ? lapack::Orthogonal<T>::in_rows(v, tau) : lapack::Orthogonal<T>::in_columns(v, tau), 0,
                side, trans, matrix_of(c, m, n, ldc), work, lwork);
}

template <class T, class Int>
void geqp3(const Call& call, Index m, Index n, T* a, Index lda, Int* jpvt, T* tau, T* work, Index lwork, Real<T>* rwork,
           Int* info) {
    const Checks bad(call, info);
    if (bad.size("m", m) || bad.size("n", n) || bad.leading("lda", lda, m, n)) return;
    with_work(bad, work, blocked_work(lwork, min(m, n) == 0 ? 1 : (is_complex<T> ? n : 3 * n) + 1, n + 1), [&] {
        lapack::factor_qr_with_pivoting(matrix_of(a, m, n, lda), jpvt, tau, work,
                                        is_complex<T> ? rwork : as_reals(work) + n);
    });
}

template <class T, class Int>
void geqp3(const Call& call, Index m, Index n, T* a, Index lda, Int* jpvt, T* tau, T* work, Index lwork, Int* info) {
    geqp3<T>(call, m, n, a, lda, jpvt, tau, work, lwork, nullptr, info);
}

template <class T, class Int>
void gels(const Call& call, Trans trans, Index m, Index n, Index nrhs, T* a, Index lda, T* b, Index ldb, T* work,
          Index lwork, Int* info) {
    const Checks bad(call, info);
    if (is_bad_adjoint<T>(bad, trans) || bad.size("m", m) || bad.size("n", n) || bad.size("nrhs", nrhs) ||
        bad.leading("lda", lda, m, n) || bad.leading("ldb", ldb, max(m, n), nrhs))
        return;
    const Index order = min(m, n);
    with_work(bad, work, blocked_work(lwork, order + max(order, nrhs), max(order, nrhs)), [&] {
        *info = Int(lapack::solve_least_squares(matrix_of(a, m, n, lda), trans != Trans::none,
                                                matrix_of(b, max(m, n), nrhs, ldb), work));
    });
}

}  // namespace hpc::abi
