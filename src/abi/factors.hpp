// RQ, QR in compact WY form (geqrt), and the least-squares drivers gelsy and gelss.
#pragma once

#include "src/abi/orthogonal.hpp"
#include "src/lapack/svd/deficient.hpp"

namespace hpc::abi {

// RQ is LQ with the order of the rows and of the columns reversed.
template <class T, class Int>
void gerqf(const Call& call, Index m, Index n, T* a, Index lda, T* tau, T* work, Index lwork, Int* info) {
    const Checks bad(call, info);
    if (bad.size("m", m) || bad.size("n", n) || bad.leading("lda", lda, m, n)) return;
    with_work(bad, work, blocked_work(lwork, n > 0 ? m : 1, m), [&] {
        const Matrix<T> matrix = matrix_of(a, m, n, lda);
        lapack::reverse_in_place(matrix);
        lapack::Orthogonal<T>::factor(matrix.transposed(), tau);
        lapack::reverse_in_place(matrix);
        lapack::conjugate(min(m, n), Strided<T>{tau, 1});
        std::reverse(tau, tau + min(m, n));
    });
}

template <class T, class Int>
void orgrq(const Call& call, Index m, Index n, Index k, T* a, Index lda, const T* tau, T* work, Index lwork,
           Int* info) {
    const Checks bad(call, info);
    if (bad.size("m", m) || bad.at_least("n", n, m) || bad.within("k", k, 0, m) || bad.leading("lda", lda, m, n))
        return;
    with_work(bad, work, blocked_work(lwork, m, m), [&] {
        const Matrix<T> matrix = matrix_of(a, m, n, lda);
        std::reverse_copy(tau, tau + k, work);
        lapack::reverse_in_place(matrix);
        lapack::Orthogonal<T>::generate(matrix.transposed(), k, work, true);
        lapack::reverse_in_place(matrix);
    });
}

template <class T, class Int>
void ormrq(const Call& call, Side side, Trans trans, Index m, Index n, Index k, const T* a, Index lda, const T* tau,
           T* c, Index ldc, T* work, Index lwork, Int* info) {
    const Checks bad(call, info);
    const Index order = side == Side::left ? m : n;
    if (bad.option("side", side) || is_bad_adjoint<T>(bad, trans) || bad.size("m", m) || bad.size("n", n) ||
        bad.within("k", k, 0, order) || bad.leading("lda", lda, k, order))
        return;
    lapack::Orthogonal<T> q = lapack::Orthogonal<T>::in_rows(matrix_of(a, k, order, lda), tau);
    q.all.backward = true;
    multiply_by(bad, q, 0, side, trans, matrix_of(c, m, n, ldc), work, lwork);
}

// The factorization chooses its own block size, and the caller's T factors are formed afterwards.
template <class T, class Int>
void geqrt(const Call& call, Index m, Index n, Index nb, T* a, Index lda, T* t, Index ldt, T* work, Int* info) {
    const Checks bad(call, info);
    const Index k = min(m, n);
    if (bad.size("m", m) || bad.size("n", n) || bad.within("nb", nb, 1, k > 0 ? k : nb) ||
        bad.leading("lda", lda, m, n) || bad.at_least("ldt", ldt, nb))
        return;
    lapack::Orthogonal<T>::factor(matrix_of(a, m, n, lda), work);
    for (const Range some : Steps({0, k}, nb)) {
        const Matrix<T> triangle = matrix_of(t + some.begin * ldt, some.size(), some.size(), ldt);
        for (Index j = 0; j < some.size(); ++j) triangle(j, j) = work[some.begin + j];
        lapack::Block<T>{matrix_of(a, m, k, lda)}.part(some).form_triangle(triangle);
    }
}

template <class T, class Int>
void gemqrt(const Call& call, Side side, Trans trans, Index m, Index n, Index k, Index nb, const T* v, Index ldv,
            const T* t, Index ldt, T* c, Index ldc, T* work, Int* info) {
    const Checks bad(call, info);
    const bool left = side == Side::left;
    const Index order = left ? m : n;
    if (bad.option("side", side) || is_bad_adjoint<T>(bad, trans) || bad.size("m", m) || bad.size("n", n) ||
        bad.within("k", k, 0, order) || bad.within("nb", nb, 1, k > 0 ? k : nb) || bad.leading("ldv", ldv, order, k) ||
        bad.at_least("ldt", ldt, nb) || bad.leading("ldc", ldc, m, n) || m == 0 || n == 0)
        return;
    const Index blocks = ceil_div(k, nb);
    for (Index done = 0; done < blocks; ++done) {
        const Index first = nb * (left == (trans != Trans::none) ? done : blocks - 1 - done);
        const Range some{first, min(first + nb, k)};
        const Matrix<T> all = matrix_of(c, m, n, ldc);
        multiply_by_block(lapack::Block<T>{matrix_of(v, order, k, ldv)}.part(some),
                          matrix_of(t + first * ldt, some.size(), some.size(), ldt), side, trans,
                          left ? all.below(first) : all.right_of(first), work);
    }
}

template <class Int>
bool is_bad_fit(const Checks<Int>& bad, Index m, Index n, Index nrhs, Index lda, Index ldb) {
    return bad.size("m", m) || bad.size("n", n) || bad.size("nrhs", nrhs) || bad.leading("lda", lda, m, n) ||
           bad.leading("ldb", ldb, max(m, n), nrhs);
}

template <class T, class Int>
void gelsy(const Call& call, Index m, Index n, Index nrhs, T* a, Index lda, T* b, Index ldb, Int* jpvt, Real<T> rcond,
           Int* rank, T* work, Index lwork, Real<T>* rwork, Int* info) {
    const Checks bad(call, info);
    if (is_bad_fit(bad, m, n, nrhs, lda, ldb)) return;
    const Index k = min(m, n);
    const Index least =
        !is_complex<T> && (k == 0 || nrhs == 0) ? 1 : k + std::max({2 * k, (is_complex<T> ? n : 3 * n) + 1, k + nrhs});
    with_work(bad, work, blocked_work(lwork, least, max(n + 1, nrhs)), [&] {
        const lapack::DeficientProblem<T> problem{matrix_of(a, m, n, lda), matrix_of(b, max(m, n), nrhs, ldb), rcond};
        *rank =
            nrhs == 0 ? 0 : Int(problem.solve_by_pivoting(jpvt, work, is_complex<T> ? rwork : as_reals(work) + k + n));
    });
}

template <class T, class Int>
void gelss(const Call& call, Index m, Index n, Index nrhs, T* a, Index lda, T* b, Index ldb, Real<T>* s, Real<T> rcond,
           Int* rank, T* work, Index lwork, Real<T>* rwork, Int* info) {
    const Checks bad(call, info);
    if (is_bad_fit(bad, m, n, nrhs, lda, ldb)) return;
    const Index k = min(m, n);
    const Index used = (is_complex<T> ? 2 : 3) * k;
    with_work(bad, work,
              blocked_work(lwork, k == 0 ? 1 : used + std::max({is_complex<T> ? 0 : 2 * k, m, n, nrhs}), 2 * k), [&] {
                  const lapack::DeficientProblem<T> problem{matrix_of(a, m, n, lda), matrix_of(b, max(m, n), nrhs, ldb),
                                                            rcond < 0 ? lapack::epsilon<Real<T>> : rcond};
                  Index found = 0;
                  *info = problem.solve_by_svd(s, is_complex<T> ? rwork : as_reals(work) + 2 * k, work,
                                               {work + used, std::size_t(lwork - used)}, found)
                              ? 0
                              : 1;
                  *rank = Int(found);
              });
}

}  // namespace hpc::abi
