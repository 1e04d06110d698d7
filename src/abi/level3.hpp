// Level 3.
#pragma once

#include "src/abi/gemm.hpp"
#include "src/level3/symmetric_update.hpp"
#include "src/level3/three_products.hpp"
#include "src/level3/triangular.hpp"

namespace hpc::abi {

template <class T>
HPC_INLINE void gemm(const Call& call, Layout layout, Trans transa, Trans transb, Index m, Index n, Index k, T alpha,
                     const T* a, Index lda, const T* b, Index ldb, T beta, T* c, Index ldc) {
    const Checks bad(call);
    if (bad.option("layout", layout)) return;
    const GemmShape shape{layout, transa, transb, m, n, k, lda, ldb, ldc};
    if (shape.is_bad(bad)) return;
    if (const int levels = dispatch.strassen_levels.load(std::memory_order_relaxed)) [[unlikely]]
        return level3::multiply_by_strassen(shape.product(alpha, a, b, beta, c), levels);
    level3::multiply(shape.product(alpha, a, b, beta, c));
}

template <class T>
void gemm3m(const Call& call, Layout layout, Trans transa, Trans transb, Index m, Index n, Index k, T alpha, const T* a,
            Index lda, const T* b, Index ldb, T beta, T* c, Index ldc) {
    const Checks bad(call);
    const GemmShape shape{layout, transa, transb, m, n, k, lda, ldb, ldc};
    if (bad.option("layout", layout) || shape.is_bad(bad)) return;
    level3::multiply_by_three_products(shape.product(alpha, a, b, beta, c));
}

template <class T>
void gemmtr(const Call& call, Layout layout, Uplo uplo, Trans transa, Trans transb, Index n, Index k, T alpha,
            const T* a, Index lda, const T* b, Index ldb, T beta, T* c, Index ldc) {
    const Checks bad(call);
    const GemmShape shape{layout, transa, transb, n, n, k, lda, ldb, ldc};
    if (bad.option("layout", layout) || bad.option("uplo", uplo) || shape.is_bad(bad, "n")) return;
    level3::multiply(shape.product(alpha, a, b, beta, c, triangle_band(uplo == Uplo::lower)));
}

template <class T, bool Hermitian>
void symm(const Call& call, Layout layout, Side side, Uplo uplo, Index m, Index n, T alpha, const T* a, Index lda,
          const T* b, Index ldb, T beta, T* c, Index ldc) {
    const Checks bad(call);
    const bool left = side == Side::left;
    const Index order = left ? m : n;
    if (bad.option("layout", layout) || bad.option("side", side) || bad.option("uplo", uplo) || bad.size("m", m) ||
        bad.size("n", n) || bad.leading("lda", lda, order, order) || bad.leading("ldb", ldb, m, n, by_rows(layout)) ||
        bad.leading("ldc", ldc, m, n, by_rows(layout)))
        return;
    // An upper triangle is the lower one of the transpose, and an operand on the right is described by its transpose.
    // For a Hermitian matrix each of those is a conjugation.
    const level3::Operand<T> mirrored{matrix_of(a, order, order, lda, !stored_lower(layout, uplo)),
                                      Hermitian && (uplo == Uplo::upper) == left,
                                      Hermitian ? level3::Form::hermitian : level3::Form::symmetric};
    const level3::Operand<T> general = operand_of(b, m, n, ldb, layout, Trans::none);
    level3::multiply(level3::product_into(alpha, left ? mirrored : general, left ? general.transposed() : mirrored,
                                          beta, matrix_of(c, m, n, ldc, by_rows(layout))));
}

template <class T, bool Hermitian>
void update_triangle(const Call& call, Layout layout, Uplo uplo, Trans trans, Index n, Index k, T alpha, const T* a,
                     Index lda, const T* b, Index ldb, T beta, T* c, Index ldc, bool rank_two) {
    const Checks bad(call);
    const bool suits =
        !is_complex<T> || trans == Trans::none || trans == (Hermitian ? Trans::adjoint : Trans::transpose);
    if (bad.option("layout", layout) || bad.option("uplo", uplo) || bad.option("trans", suits ? trans : Trans{}) ||
        bad.size("n", n) || bad.size("k", k) || bad.leading("lda", lda, n, k, by_rows(layout, trans)) ||
        bad.leading("ldb", ldb, n, k, by_rows(layout, trans)) || bad.leading("ldc", ldc, n, n))
        return;
    level3::update<T>({alpha, operand_of(a, n, k, lda, layout, trans), operand_of(b, n, k, ldb, layout, trans), beta,
                       matrix_of(c, n, n, ldc, by_rows(layout)), uplo == Uplo::lower, Hermitian, rank_two});
}

template <class T, bool Hermitian>
void syrk(const Call& call, Layout layout, Uplo uplo, Trans trans, Index n, Index k, T alpha, const T* a, Index lda,
          T beta, T* c, Index ldc) {
    update_triangle<T, Hermitian>(call, layout, uplo, trans, n, k, alpha, a, lda, a, lda, beta, c, ldc, false);
}

template <class T, bool Hermitian>
void syr2k(const Call& call, auto... arguments) {
    update_triangle<T, Hermitian>(call, arguments..., true);
}

template <class T, Apply Mode>
void trmm(const Call& call, Layout layout, Side side, Uplo uplo, Trans transa, Diag diag, Index m, Index n, T alpha,
          const T* a, Index lda, T* b, Index ldb) {
    const Checks bad(call);
    const Index order = side == Side::left ? m : n;
    if (bad.option("layout", layout) || bad.option("side", side) || bad.option("uplo", uplo) ||
        bad.option("transa", transa) || bad.option("diag", diag) || bad.size("m", m) || bad.size("n", n) ||
        bad.leading("lda", lda, order, order) || bad.leading("ldb", ldb, m, n, by_rows(layout)))
        return;
    const Triangular<T> triangle = triangular_of(a, order, lda, layout, uplo, transa, diag);
    const Matrix<T> x = matrix_of(b, m, n, ldb, by_rows(layout));
    if (side == Side::left) level3::apply_left(Mode, alpha, triangle, x);
    else level3::apply_right(Mode, alpha, triangle, x);
}

}  // namespace hpc::abi
