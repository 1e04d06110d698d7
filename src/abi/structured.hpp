// Tridiagonal systems, definite band systems, and the semidefinite factorization.
#pragma once

#include "src/abi/work.hpp"
#include "src/lapack/band/cholesky.hpp"
#include "src/lapack/band/tridiagonal.hpp"
#include "src/lapack/cholesky/pivoted.hpp"

namespace hpc::abi {

template <class Int>
bool is_bad_right_side(const Checks<Int>& bad, Index n, Index nrhs, Index ldb) {
    return bad.size("n", n) || bad.size("nrhs", nrhs) || bad.leading("ldb", ldb, n, nrhs);
}

template <class T, class Int>
void gttrf(const Call& call, Index n, T* dl, T* d, T* du, T* du2, Int* ipiv, Int* info) {
    if (!Checks(call, info).size("n", n)) *info = Int(lapack::TridiagonalLu<T>{n, dl, d, du, du2}.factor(ipiv, dl));
}

template <class T, class Int>
void gttrs(const Call& call, Trans trans, Index n, Index nrhs, T* dl, T* d, T* du, T* du2, const Int* ipiv, T* b,
           Index ldb, Int* info) {
    const Checks bad(call, info);
    if (bad.option("trans", trans == Trans::conjugate ? Trans{} : trans) || is_bad_right_side(bad, n, nrhs, ldb))
        return;
    lapack::TridiagonalLu<T>{n, dl, d, du, du2}.solve(ipiv, op_of(trans), matrix_of(b, n, nrhs, ldb));
}

template <class T, class Int>
void gtsv(const Call& call, Index n, Index nrhs, T* dl, T* d, T* du, T* b, Index ldb, Int* info) {
    if (!is_bad_right_side(Checks(call, info), n, nrhs, ldb))
        *info = Int(lapack::solve_tridiagonal_system(dl, d, du, matrix_of(b, n, nrhs, ldb)));
}

template <class T, class Int>
void pttrf(const Call& call, Index n, Real<T>* d, T* e, Int* info) {
    if (!Checks(call, info).size("n", n)) *info = Int(lapack::TridiagonalLdl<T>{n, d, e}.factor([](Index, T) {}));
}

template <class T, class Int>
void pttrs(const Call& call, Letter uplo, Index n, Index nrhs, Real<T>* d, T* e, T* b, Index ldb, Int* info) {
    const Checks bad(call, info);
    if ((is_complex<T> && bad.letter("uplo", uplo, "ul")) || is_bad_right_side(bad, n, nrhs, ldb)) return;
    lapack::TridiagonalLdl<T>{n, d, e}.solve(uplo.is('u'), matrix_of(b, n, nrhs, ldb));
}

template <class T, class Int>
void ptsv(const Call& call, Index n, Index nrhs, Real<T>* d, T* e, T* b, Index ldb, Int* info) {
    if (is_bad_right_side(Checks(call, info), n, nrhs, ldb)) return;
    *info = Int(lapack::TridiagonalLdl<T>{n, d, e}.factor_and_solve(matrix_of(b, n, nrhs, ldb)));
}

template <class Int>
bool is_bad_band_system(const Checks<Int>& bad, Uplo uplo, Index n, Index kd, Index nrhs, Index ldab, Index ldb) {
    return bad.option("uplo", uplo) || bad.size("n", n) || bad.size("kd", kd) || bad.size("nrhs", nrhs) ||
           bad.at_least("ldab", ldab, kd + 1) || bad.leading("ldb", ldb, n, nrhs);
}

template <class T, class Int>
void pbtrs(const Call& call, Uplo uplo, Index n, Index kd, Index nrhs, const T* ab, Index ldab, T* b, Index ldb,
           Int* info) {
    if (is_bad_band_system(Checks(call, info), uplo, n, kd, nrhs, ldab, ldb)) return;
    lapack::solve_band_cholesky(half_band_of(ab, uplo, n, kd, ldab), kd, uplo == Uplo::lower,
                                matrix_of(b, n, nrhs, ldb));
}

// pbtrf is this with no right-hand sides.
template <class T, class Int>
void pbsv(const Call& call, Uplo uplo, Index n, Index kd, Index nrhs, T* ab, Index ldab, std::type_identity_t<T>* b,
          Index ldb, Int* info) {
    if (is_bad_band_system(Checks(call, info), uplo, n, kd, nrhs, ldab, ldb)) return;
    const Matrix<T> band = half_band_of(ab, uplo, n, kd, ldab);
    *info = Int(lapack::factor_band_cholesky(band, kd, uplo == Uplo::lower));
    if (*info == 0) lapack::solve_band_cholesky<T>(band, kd, uplo == Uplo::lower, matrix_of(b, n, nrhs, ldb));
}

template <class T, class Int>
void pstrf(const Call& call, Uplo uplo, Index n, T* a, Index lda, Int* piv, Int* rank, Real<T> tol, Real<T>* work,
           Int* info) {
    if (is_bad_triangle(Checks(call, info), uplo, n, lda) || n == 0) return;
    *rank = Int(lapack::factor_cholesky_with_pivoting(matrix_of(a, n, n, lda, uplo == Uplo::upper), piv, tol, work));
    *info = *rank < n ? 1 : 0;
}

}  // namespace hpc::abi
