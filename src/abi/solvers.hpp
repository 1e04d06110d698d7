// Inverses, indefinite and banded systems, and the norms and condition numbers that come with a solve.
#pragma once

#include "src/abi/work.hpp"
#include "src/lapack/band/solve.hpp"
#include "src/lapack/cholesky/inverse.hpp"
#include "src/lapack/indefinite/solve.hpp"
#include "src/lapack/lu/inverse.hpp"
#include "src/lapack/norms.hpp"

namespace hpc::abi {

template <class T, class Int>
void getri(const Call& call, Index n, T* a, Index lda, const Int* ipiv, T* work, Index lwork, Int* info) {
    const Checks bad(call, info);
    if (bad.size("n", n) || bad.leading("lda", lda, n, n)) return;
    with_work(bad, work, blocked_work(lwork, n, n),
              [&] { *info = Int(lapack::invert_lu(matrix_of(a, n, n, lda), ipiv, work)); });
}

template <class T, class Int>
void potri(const Call& call, Uplo uplo, Index n, T* a, Index lda, Int* info) {
    if (is_bad_triangle(Checks(call, info), uplo, n, lda)) return;
    *info = Int(lapack::invert_cholesky(matrix_of(a, n, n, lda), uplo == Uplo::lower));
}

template <class T, class Int>
void lauum(const Call& call, Uplo uplo, Index n, T* a, Index lda, Int* info) {
    if (!is_bad_triangle(Checks(call, info), uplo, n, lda))
        lapack::square_triangle(matrix_of(a, n, n, lda), uplo == Uplo::lower);
}

template <class T, bool Hermitian, class Int>
void sytrf(const Call& call, Uplo uplo, Index n, T* a, Index lda, Int* ipiv, T* work, Index lwork, Int* info) {
    const Checks bad(call, info);
    if (is_bad_triangle(bad, uplo, n, lda)) return;
    with_work(bad, work, blocked_work(lwork, 1, 2 * n), [&] {
        *info = Int(lapack::factor_indefinite(matrix_of(a, n, n, lda), uplo == Uplo::lower, Hermitian, ipiv));
    });
}

template <class T, bool Hermitian, class Int>
void sytrs(const Call& call, Uplo uplo, Index n, Index nrhs, const T* a, Index lda, const Int* ipiv, T* b, Index ldb,
           Int* info) {
    const Checks bad(call, info);
    if (bad.option("uplo", uplo) || is_bad_system(bad, n, nrhs, lda, ldb)) return;
    lapack::solve_indefinite(matrix_of(a, n, n, lda), uplo == Uplo::lower, Hermitian, ipiv, matrix_of(b, n, nrhs, ldb));
}

template <class T, bool Hermitian, class Int>
void sysv(const Call& call, Uplo uplo, Index n, Index nrhs, T* a, Index lda, Int* ipiv, T* b, Index ldb, T* work,
          Index lwork, Int* info) {
    const Checks bad(call, info);
    if (bad.option("uplo", uplo) || is_bad_system(bad, n, nrhs, lda, ldb)) return;
    with_work(bad, work, blocked_work(lwork, 1, 2 * n), [&] {
        *info = Int(lapack::factor_and_solve_indefinite(matrix_of(a, n, n, lda), uplo == Uplo::lower, Hermitian, ipiv,
                                                        matrix_of(b, n, nrhs, ldb)));
    });
}

template <class T>
lapack::Banded<T> banded_of(T* ab, Index m, Index n, Index kl, Index ku, Index ldab) {
    return {matrix_of(ab + kl + ku, m, n, ldab - 1), kl, ku};
}

template <class Int>
bool is_bad_band(const Checks<Int>& bad, Index n, Index kl, Index ku, Index nrhs, Index ldab) {
    return bad.size("n", n) || bad.size("kl", kl) || bad.size("ku", ku) || bad.size("nrhs", nrhs) ||
           bad.leading_at_least("ldab", ldab, 2 * kl + ku + 1, n == 0);
}

template <class T, class Int>
void gbtrf(const Call& call, Index m, Index n, Index kl, Index ku, T* ab, Index ldab, Int* ipiv, Int* info) {
    const Checks bad(call, info);
    if (bad.size("m", m) || is_bad_band(bad, n, kl, ku, 0, ldab)) return;
    *info = Int(lapack::factor_band(banded_of(ab, m, n, kl, ku, ldab), ipiv));
}

template <class T, class Int>
void gbtrs(const Call& call, Trans trans, Index n, Index kl, Index ku, Index nrhs, const T* ab, Index ldab,
           const Int* ipiv, T* b, Index ldb, Int* info) {
    const Checks bad(call, info);
    if (bad.option("trans", trans == Trans::conjugate ? Trans{} : trans) || is_bad_band(bad, n, kl, ku, nrhs, ldab) ||
        bad.leading("ldb", ldb, n, nrhs))
        return;
    lapack::solve_band(banded_of(ab, n, n, kl, ku, ldab), op_of(trans), ipiv, matrix_of(b, n, nrhs, ldb));
}

template <class T, class Int>
void gbsv(const Call& call, Index n, Index kl, Index ku, Index nrhs, T* ab, Index ldab, Int* ipiv, T* b, Index ldb,
          Int* info) {
    const Checks bad(call, info);
    if (is_bad_band(bad, n, kl, ku, nrhs, ldab) || bad.leading("ldb", ldb, n, nrhs)) return;
    *info = Int(lapack::factor_and_solve_band(banded_of(ab, n, n, kl, ku, ldab), ipiv, matrix_of(b, n, nrhs, ldb)));
}

// It has no way to report an error, so an unknown norm gives NaN.
template <class T>
Real<T> lange(const Call&, Letter norm, Index m, Index n, const T* a, Index lda, Real<T>* work) {
    if (m <= 0 || n <= 0) return 0;
    const Matrix<const T> matrix = matrix_of(a, m, n, lda);
    if (norm.is('m')) return lapack::largest_modulus(matrix);
    if (norm.is_one_of("1o")) return lapack::largest_column_sum(matrix);
    if (norm.is('i')) return lapack::largest_row_sum(matrix, work);
    return norm.is_one_of("fe") ? lapack::frobenius_norm(matrix) : lapack::not_a_number<Real<T>>;
}

template <class Int, class R>
bool is_bad_norm(const Checks<Int>& bad, R anorm) {
    return bad.unless(!std::isless(anorm, R(0)), "anorm", "must not be negative");
}

// The last work array holds integers for real data and reals for complex, and is not needed.
template <class T, class Int>
void gecon(const Call& call, Letter norm, Index n, const T* a, Index lda, Real<T> anorm, Real<T>* rcond, T* work,
           void* /*more*/, Int* info) {
    const Checks bad(call, info);
    if (bad.letter("norm", norm, "1oi") || bad.size("n", n) || bad.leading("lda", lda, n, n) || is_bad_norm(bad, anorm))
        return;
    const Matrix<const T> factors = matrix_of(a, n, n, lda);
    *rcond = lapack::reciprocal_condition({unit_lower_of(factors), upper_of(factors)}, anorm, !norm.is('i'), work);
    if (n > 0 && !std::isfinite(anorm)) *info = -position_of(call, "anorm");
    else if (std::isnan(*rcond)) *info = 1;
}

template <class T, class Int>
void pocon(const Call& call, Uplo uplo, Index n, const T* a, Index lda, Real<T> anorm, Real<T>* rcond, T* work,
           void* /*more*/, Int* info) {
    const Checks bad(call, info);
    if (is_bad_triangle(bad, uplo, n, lda) || is_bad_norm(bad, anorm)) return;
    const Triangular<T> l =
        uplo == Uplo::lower ? lower_of(matrix_of(a, n, n, lda)) : upper_of(matrix_of(a, n, n, lda)).adjoint();
    *rcond = lapack::reciprocal_condition({l, l.adjoint()}, anorm, true, work);
}

template <class T, class Int>
void trcon(const Call& call, Letter norm, Uplo uplo, Diag diag, Index n, const T* a, Index lda, Real<T>* rcond, T* work,
           void* /*more*/, Int* info) {
    const Checks bad(call, info);
    if (bad.letter("norm", norm, "1oi") || bad.option("uplo", uplo) || bad.option("diag", diag) || bad.size("n", n) ||
        bad.leading("lda", lda, n, n))
        return;
    const Triangular<T> triangle = triangular_of(a, n, lda, Layout::column_major, uplo, Trans::none, diag);
    *rcond = lapack::reciprocal_condition({triangle}, lapack::triangle_norm(triangle, !norm.is('i'), as_reals(work)),
                                          !norm.is('i'), work);
}

}  // namespace hpc::abi
