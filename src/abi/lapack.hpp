// LU, Cholesky and triangles.
#pragma once

#include "src/abi/work.hpp"
#include "src/lapack/cholesky/factor.hpp"
#include "src/lapack/lu/solve.hpp"
#include "src/lapack/triangular/inverse.hpp"

namespace hpc::abi {

template <class T, class Int>
void getrf(const Call& call, Index m, Index n, T* a, Index lda, Int* ipiv, Int* info) {
    const Checks bad(call, info);
    if (bad.size("m", m) || bad.size("n", n) || bad.leading("lda", lda, m, n)) return;
    *info = Int(lapack::factor_lu(matrix_of(a, m, n, lda), ipiv));
}

template <class T, class Int>
void getrs(const Call& call, Trans trans, Index n, Index nrhs, const T* a, Index lda, const Int* ipiv, T* b, Index ldb,
           Int* info) {
    const Checks bad(call, info);
    if (bad.option("trans", trans) || is_bad_system(bad, n, nrhs, lda, ldb)) return;
    lapack::solve_lu(matrix_of(a, n, n, lda), op_of(trans), ipiv, matrix_of(b, n, nrhs, ldb));
}

template <class T, class Int>
void gesv(const Call& call, Index n, Index nrhs, T* a, Index lda, Int* ipiv, T* b, Index ldb, Int* info) {
    if (is_bad_system(Checks(call, info), n, nrhs, lda, ldb)) return;
    *info = Int(lapack::factor_and_solve_lu(matrix_of(a, n, n, lda), ipiv, matrix_of(b, n, nrhs, ldb)));
}

// Row k1's pivot is ipiv(k1), and those of the later rows follow |incx| apart, whichever way they are applied.
template <class T, class Int>
void laswp(const Call&, Index n, T* a, Index lda, Index k1, Index k2, const Int* ipiv, Index incx) {
    if (incx == 0 || n <= 0 || k2 < k1) return;
    const Index step = incx > 0 ? incx : -incx;
    lapack::swap_rows<T, Int>(matrix_of(a, lda, n, lda), {k1 - 1, k2}, {ipiv + (k1 - 1) * (1 - step), step}, incx > 0);
}

template <class T, class Int>
void potrf(const Call& call, Uplo uplo, Index n, T* a, Index lda, Int* info) {
    if (is_bad_triangle(Checks(call, info), uplo, n, lda)) return;
    *info = Int(lapack::factor_cholesky(matrix_of(a, n, n, lda), uplo == Uplo::lower));
}

template <class T, class Int>
void potrs(const Call& call, Uplo uplo, Index n, Index nrhs, const T* a, Index lda, T* b, Index ldb, Int* info) {
    const Checks bad(call, info);
    if (bad.option("uplo", uplo) || is_bad_system(bad, n, nrhs, lda, ldb)) return;
    lapack::solve_cholesky<T>({matrix_of(a, n, n, lda), uplo == Uplo::lower}, matrix_of(b, n, nrhs, ldb));
}

template <class T, class Int>
void posv(const Call& call, Uplo uplo, Index n, Index nrhs, T* a, Index lda, T* b, Index ldb, Int* info) {
    const Checks bad(call, info);
    if (bad.option("uplo", uplo) || is_bad_system(bad, n, nrhs, lda, ldb)) return;
    *info = Int(
        lapack::factor_and_solve_cholesky(matrix_of(a, n, n, lda), uplo == Uplo::lower, matrix_of(b, n, nrhs, ldb)));
}

template <class T, class Int>
void trtri(const Call& call, Uplo uplo, Diag diag, Index n, T* a, Index lda, Int* info) {
    const Checks bad(call, info);
    if (bad.option("uplo", uplo) || bad.option("diag", diag) || bad.size("n", n) || bad.leading("lda", lda, n, n))
        return;
    *info = Int(lapack::invert_triangle(matrix_of(a, n, n, lda), uplo == Uplo::lower, diag == Diag::unit));
}

template <class T, class Int>
void trtrs(const Call& call, Uplo uplo, Trans trans, Diag diag, Index n, Index nrhs, const T* a, Index lda, T* b,
           Index ldb, Int* info) {
    const Checks bad(call, info);
    if (bad.option("uplo", uplo) || bad.option("trans", trans) || bad.option("diag", diag) ||
        is_bad_system(bad, n, nrhs, lda, ldb))
        return;
    const Triangular<T> triangle = triangular_of(a, n, lda, Layout::column_major, uplo, trans, diag);
    *info = Int(lapack::solve_if_regular(triangle, matrix_of(b, n, nrhs, ldb)));
}

}  // namespace hpc::abi
