// Level 2. A row-major matrix is the transpose of the column-major one in the same memory.
#pragma once

#include <utility>

#include "src/abi/call.hpp"
#include "src/level2/narrow.hpp"

namespace hpc::abi {

// The three ways to pass one triangle. Each checks its own arguments.
template <class T>
struct FullTriangle {
    T* a;
    Index lda;
    bool is_bad(const Checks<>& bad, Index n) const { return bad.leading("lda", lda, n, n); }
    Columns<T> columns(Index /*n*/, bool lower) const { return level2::full(a, lda, triangle_band(lower)); }
};

template <class T>
struct BandTriangle {
    Index k;
    T* a;
    Index lda;
    bool is_bad(const Checks<>& bad, Index n) const {
        return bad.size("k", k) || bad.leading_at_least("lda", lda, k + 1, n == 0);
    }
    Columns<T> columns(Index /*n*/, bool lower) const {
        return level2::banded(a, lda, lower ? Band{k, 0} : Band{0, k});
    }
};

template <class T>
struct PackedTriangle {
    T* a;
    bool is_bad(const Checks<>& /*bad*/, Index /*n*/) const { return false; }
    Columns<T> columns(Index n, bool lower) const { return level2::packed_triangle(a, n, lower); }
};

// y = alpha op(A) x + beta y, where A is m x n in the given layout.
template <class T>
HPC_INLINE void multiply_vector(Layout layout, Trans trans, Index m, Index n, T alpha, Columns<const T> a, const T* x,
                                Index incx, T beta, T* y, Index incy) {
    const Strided<const T> in = vector_of(x, transposes(trans) ? m : n, incx);
    const Strided<T> out = vector_of(y, transposes(trans) ? n : m, incy);
    if (by_rows(layout)) std::swap(m, n);
    level2::multiply<T>({a, {0, m}, {0, n}, by_rows(layout, trans), conjugates(trans), alpha, in, out}, beta);
}

template <class T>
HPC_INLINE void gemv(const Call& call, Layout layout, Trans trans, Index m, Index n, T alpha, const T* a, Index lda,
                     const T* x, Index incx, T beta, T* y, Index incy) {
    const Checks bad(call);
    if (bad.option("layout", layout) || bad.option("trans", trans) || bad.size("m", m) || bad.size("n", n) ||
        bad.leading("lda", lda, m, n, by_rows(layout)) || bad.increment("incx", incx) || bad.increment("incy", incy))
        return;
    multiply_vector(layout, trans, m, n, alpha, level2::full(a, lda), x, incx, beta, y, incy);
}

template <class T>
void gbmv(const Call& call, Layout layout, Trans trans, Index m, Index n, Index kl, Index ku, T alpha, const T* a,
          Index lda, const T* x, Index incx, T beta, T* y, Index incy) {
    const Checks bad(call);
    if (bad.option("layout", layout) || bad.option("trans", trans) || bad.size("m", m) || bad.size("n", n) ||
        bad.size("kl", kl) || bad.size("ku", ku) || bad.leading_at_least("lda", lda, kl + ku + 1, m == 0 || n == 0) ||
        bad.increment("incx", incx) || bad.increment("incy", incy))
        return;
    const Band band = by_rows(layout) ? Band{ku, kl} : Band{kl, ku};
    multiply_vector(layout, trans, m, n, alpha, level2::banded(a, lda, band), x, incx, beta, y, incy);
}

template <class T, class Storage>
[[gnu::noinline]] void multiply_mirrored(const Call& call, Layout layout, Uplo uplo, Index n, T alpha, Storage a,
                                         const T* x, Index incx, T beta, T* y, Index incy) {
    const Checks bad(call);
    if (bad.option("layout", layout) || bad.option("uplo", uplo) || bad.size("n", n) || a.is_bad(bad, n) ||
        bad.increment("incx", incx) || bad.increment("incy", incy))
        return;
    level2::multiply_mirrored<T>({a.columns(n, stored_lower(layout, uplo)),
                                  {0, n},
                                  {0, n},
                                  false,
                                  by_rows(layout),
                                  alpha,
                                  vector_of(x, n, incx),
                                  vector_of(y, n, incy)},
                                 beta);
}

template <class T>
void symv(const Call& call, Layout layout, Uplo uplo, Index n, T alpha, const T* a, Index lda, auto... vectors) {
    multiply_mirrored(call, layout, uplo, n, alpha, FullTriangle<const T>{a, lda}, vectors...);
}

template <class T>
void sbmv(const Call& call, Layout layout, Uplo uplo, Index n, Index k, T alpha, const T* a, Index lda,
          auto... vectors) {
    multiply_mirrored(call, layout, uplo, n, alpha, BandTriangle<const T>{k, a, lda}, vectors...);
}

template <class T>
void spmv(const Call& call, Layout layout, Uplo uplo, Index n, T alpha, const T* ap, auto... vectors) {
    multiply_mirrored(call, layout, uplo, n, alpha, PackedTriangle<const T>{ap}, vectors...);
}

template <class T, class Storage>
void apply_to_vector(const Call& call, Apply apply, Layout layout, Uplo uplo, Trans trans, Diag diag, Index n,
                     Storage a, T* x, Index incx) {
    const Checks bad(call);
    if (bad.option("layout", layout) || bad.option("uplo", uplo) || bad.option("trans", trans) ||
        bad.option("diag", diag) || bad.size("n", n) || a.is_bad(bad, n) || bad.increment("incx", incx))
        return;
    const bool lower = stored_lower(layout, uplo);
    level2::apply_triangle<T>(
        apply, {a.columns(n, lower), lower, by_rows(layout, trans), conjugates(trans), diag == Diag::unit}, n,
        vector_of(x, n, incx));
}

template <class T, Apply Mode>
void trmv(const Call& call, Layout layout, Uplo uplo, Trans trans, Diag diag, Index n, const T* a, Index lda, T* x,
          Index incx) {
    apply_to_vector(call, Mode, layout, uplo, trans, diag, n, FullTriangle<const T>{a, lda}, x, incx);
}

template <class T, Apply Mode>
void tbmv(const Call& call, Layout layout, Uplo uplo, Trans trans, Diag diag, Index n, Index k, const T* a, Index lda,
          T* x, Index incx) {
    apply_to_vector(call, Mode, layout, uplo, trans, diag, n, BandTriangle<const T>{k, a, lda}, x, incx);
}

template <class T, Apply Mode>
void tpmv(const Call& call, Layout layout, Uplo uplo, Trans trans, Diag diag, Index n, const T* ap, T* x, Index incx) {
    apply_to_vector(call, Mode, layout, uplo, trans, diag, n, PackedTriangle<const T>{ap}, x, incx);
}

template <class T, bool Conjugate>
void ger(const Call& call, Layout layout, Index m, Index n, T alpha, const T* x, Index incx, const T* y, Index incy,
         T* a, Index lda) {
    const Checks bad(call);
    if (bad.option("layout", layout) || bad.size("m", m) || bad.size("n", n) || bad.increment("incx", incx) ||
        bad.increment("incy", incy) || bad.leading("lda", lda, m, n, by_rows(layout)))
        return;
    const Strided<const T> left = vector_of(x, m, incx);
    const Strided<const T> right = vector_of(y, n, incy);
    const bool swaps = by_rows(layout);
    level2::update<T>({.a = level2::full(a, lda),
                       .m = swaps ? n : m,
                       .n = swaps ? m : n,
                       .alpha = alpha,
                       .x = swaps ? right : left,
                       .y = swaps ? left : right,
                       .conjugate_left = Conjugate && swaps,
                       .conjugate_right = Conjugate && !swaps,
                       .mirrored = false});
}

// The transpose of a Hermitian update is its conjugate.
template <class T, bool RankTwo, class Storage>
[[gnu::noinline]] void update_triangle(const Call& call, Layout layout, Uplo uplo, Index n, T alpha, const T* x,
                                       Index incx, const T* y, Index incy, Storage a) {
    const Checks bad(call);
    if (bad.option("layout", layout) || bad.option("uplo", uplo) || bad.size("n", n) || bad.increment("incx", incx) ||
        bad.increment("incy", incy) || a.is_bad(bad, n))
        return;
    const bool transposed = by_rows(layout);
    level2::update_triangle<RankTwo, T>({a.columns(n, stored_lower(layout, uplo)), n, n, conj(alpha, transposed),
                                         vector_of(x, n, incx), vector_of(y, n, incy), transposed, !transposed,
                                         RankTwo});
}

template <class T>
void syr(const Call& call, Layout layout, Uplo uplo, Index n, Real<T> alpha, const T* x, Index incx, T* a, Index lda) {
    update_triangle<T, false>(call, layout, uplo, n, alpha, x, incx, x, incx, FullTriangle<T>{a, lda});
}

template <class T>
void spr(const Call& call, Layout layout, Uplo uplo, Index n, Real<T> alpha, const T* x, Index incx, T* ap) {
    update_triangle<T, false>(call, layout, uplo, n, alpha, x, incx, x, incx, PackedTriangle<T>{ap});
}

template <class T>
void syr2(const Call& call, Layout layout, Uplo uplo, Index n, T alpha, const T* x, Index incx, const T* y, Index incy,
          T* a, Index lda) {
    update_triangle<T, true>(call, layout, uplo, n, alpha, x, incx, y, incy, FullTriangle<T>{a, lda});
}

template <class T>
void spr2(const Call& call, Layout layout, Uplo uplo, Index n, T alpha, const T* x, Index incx, const T* y, Index incy,
          T* ap) {
    update_triangle<T, true>(call, layout, uplo, n, alpha, x, incx, y, incy, PackedTriangle<T>{ap});
}

}  // namespace hpc::abi
