// Level 2 for any storage. Vectors are indexed as the whole matrix is, even where only a window of it is used.
#pragma once

#include "src/level1/update.hpp"
#include "src/level2/storage.hpp"

namespace hpc::level2 {

template <class T>
Index longest_whole_triangle() {
    return whole_triangle_vectors * kernels<T>().products.lanes;
}

// Whether a band on one side of the diagonal is a full triangle, small enough for the WholeTriangle kernels.
template <class T>
bool is_whole_triangle(Band band, Index order) {
    return order <= longest_whole_triangle<T>() && max(band.below, band.above) >= order - 1;
}

// y += alpha op(A) x, for a window of A.
template <class T>
struct MatrixVector {
    Columns<const T> a;
    Range rows, cols;
    bool transpose, conjugate;
    T alpha;
    Strided<const T> x;
    Strided<T> y;
};

template <class T>
void multiply(const MatrixVector<T>& product);

// y = alpha op(A) x + beta y, for all of A.
template <class T>
HPC_INLINE void multiply(const MatrixVector<T>& p, T beta) {
    if (p.rows.empty() || p.cols.empty()) return;
    if (!(beta == T(1))) level1::apply_beta((p.transpose ? p.cols : p.rows).size(), beta, p.y);
    if (!(p.alpha == T(0))) multiply(p);
}

// gemv for a view, one of whose steps is 1.
template <class T>
void multiply(T alpha, Matrix<const T> a, bool conjugate, Strided<const T> x, T beta, Strided<T> y) {
    const bool transpose = !a.is_column_major();
    if (transpose) a = a.transposed();
    multiply<T>({full(a.data, a.col_step), {0, a.rows}, {0, a.cols}, transpose, conjugate, alpha, x, y}, beta);
}

// symv or hemv: y += alpha A x, where `a` holds one triangle.
template <class T>
void multiply_mirrored(const MatrixVector<T>& product);

// x = op(A) x, or x = inverse(op(A)) x.
template <class T>
void apply_triangle(Apply apply, const TriangularColumns<T>& triangle, Index n, Strided<T> x);

template <class T>
void apply_triangle(Apply apply, const Triangular<T>& a, Strided<T> x) {
    const bool transpose = !a.matrix.is_column_major();
    const Triangular<T> stored = transpose ? a.transposed() : a;
    const Columns<const T> columns = full(stored.matrix.data, stored.matrix.col_step, triangle_band(stored.lower));
    apply_triangle<T>(apply, {columns, stored.lower, transpose, a.conjugate, a.unit}, a.order(), x);
}

// A += alpha x transpose(y), on all of A or on a triangle. With `mirrored`, a triangle also gets conj(alpha) y
// transpose(x).
template <class T>
struct OuterProduct {
    Columns<T> a;
    Index m, n;
    T alpha;
    Strided<const T> x, y;
    bool conjugate_left, conjugate_right;
    bool mirrored;
};

template <class T>
void update(const OuterProduct<T>& product);

}  // namespace hpc::level2
