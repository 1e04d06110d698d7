// Level 2 for any storage. Vectors are indexed as the whole matrix is, even where only a window of it is used.
#pragma once

#include "src/level2/storage.hpp"

namespace hpc::level2 {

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

// The same where `a` holds one triangle, and the other mirrors it: conjugated, if T is complex.
template <class T>
void multiply_mirrored(const MatrixVector<T>& product);

// x = op(A) x, or x = inverse(op(A)) x.
template <class T>
void apply_triangle(Apply apply, const Triangle<T>& triangle, Index n, Strided<T> x);

// A += alpha x transpose(y), and with `mirrored` also conj(alpha) y transpose(x).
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
