#include "src/lapack/householder/block.hpp"

#include "src/lapack/scratch.hpp"

namespace hpc::lapack {
namespace {

// dlarft's recurrence: turns V' V, in the strict upper triangle, into T.
template <class T>
void finish_upper(const Matrix<T>& t) {
    for (Index j = 1; j < t.cols; ++j) {
        for (Index i = 0; i < j; ++i) {
            T sum = 0;
            for (Index p = i; p < j; ++p) sum = sum + t(i, p) * t(p, j);
            t(i, j) = -(sum * t(j, j));
        }
    }
}

}  // namespace

template <class T>
void Block<T>::form_triangle(const Matrix<T>& t) const {
    constexpr Index leaf_cols = 8;
    const Index k = v.cols;
    if (k > leaf_cols) {
        const Index middle = halve(k, leaf_cols);
        for (const Range half : {Range{0, middle}, Range{middle, k}}) part(half).form_triangle(t.block(half, half));
        return join_triangles(t, middle);
    }
    if (k < 2) return;
    T room[leaf_cols * leaf_cols];
    const Matrix<T> products = column_major(room, k, k, leaf_cols);
    const Matrix<const T> rest = v.rows_in(other_rows());
    level3::multiply(1, {rest.transposed(), !conjugate}, {rest, conjugate}, 0, products);
    const Matrix<const T> top = backward ? v.reversed() : v;
    const Matrix<T> upper = backward ? t.reversed() : t;
    for (Index j = 1; j < k; ++j) {
        for (Index i = 0; i < j; ++i) {
            T sum = conj(top(j, i));
            for (Index p = j + 1; p < k; ++p) sum = sum + conj(top(p, i)) * top(p, j);
            upper(i, j) = conj(sum, conjugate) + (backward ? products.reversed() : products)(i, j);
        }
    }
    finish_upper(upper);
}

template <class T>
void Block<T>::join_triangles(const Matrix<T>& t, Index middle) const {
    const Range longer = backward ? Range{middle, v.cols} : Range{0, middle};
    const Range shorter = backward ? Range{0, middle} : Range{middle, v.cols};
    const Block inner = part(shorter);
    const Matrix<const T> outer = v.block(rows_of(shorter), longer);
    const Matrix<T> between = t.block(longer, shorter);
    level3::add<T>(1, {outer.rows_in(inner.triangle_rows()).transposed(), !conjugate}, 0, between);
    level3::apply_right(Apply::product, 1, inner.triangle(), between);
    level3::multiply(1, {outer.rows_in(inner.other_rows()).transposed(), !conjugate},
                     {inner.v.rows_in(inner.other_rows()), conjugate}, 1, between);
    level3::apply_left(Apply::product, -1, Triangular<T>{t.block(longer, longer), backward}, between);
    level3::apply_right(Apply::product, 1, Triangular<T>{t.block(shorter, shorter), backward}, between);
}

// dlarfb. The triangles of V and T are copied with their zeros, so that all the work is gemm.
template <class T>
bool Block<T>::apply(const Triangular<T>& s, const Matrix<T>& c, Index zero_from) const {
    if (c.empty() || v.cols == 0) return true;
    constexpr Index most_cols = 8192;  // bounds the memory
    const Index k = v.cols;
    const Index width = even_step(c.cols, most_cols);
    Matrix<T> top;
    Matrix<T> middle;
    Matrix<T> products[2];
    const Scratch scratch([&](Arena& arena) {
        top = arena.matrix<T>(k, k);
        middle = arena.matrix<T>(k, k);
        for (Matrix<T>& each : products)
            each = c.is_column_major() ? arena.matrix<T>(k, width) : arena.matrix<T>(width, k).transposed();
    });
    if (scratch.failed()) return false;
    copy(triangle(), top);
    if (!s.matrix.is_column_major()) middle = middle.transposed();
    s.matrix.is_column_major() ? copy(s, middle) : copy(s.transposed(), middle.transposed());
    const Range nonzero{other_rows().begin, clamp(zero_from, other_rows().begin, other_rows().end)};
    for (const Range cols : Steps({0, c.cols}, width)) {
        const Matrix<T> part = c.cols_in(cols);
        const Matrix<T> sums = products[0].left_of(cols.size());
        const Matrix<T> factors = products[1].left_of(cols.size());
        level3::multiply(1, {top.transposed(), !conjugate}, part.rows_in(triangle_rows()), 0, sums);
        level3::multiply(1, {v.rows_in(nonzero).transposed(), !conjugate}, part.rows_in(nonzero), 1, sums);
        level3::multiply(1, {middle, s.conjugate}, sums, 0, factors);
        level3::multiply(-1, {top, conjugate}, factors, 1, part.rows_in(triangle_rows()));
        level3::multiply(-1, {v.rows_in(other_rows()), conjugate}, factors, 1, part.rows_in(other_rows()));
    }
    return true;
}

template <class T>
void Block<T>::apply_without_memory(const Triangular<T>& s, const Matrix<T>& c, T* room) const {
    const Strided<T> w{room, 1};
    const Matrix<const T> rest = v.rows_in(other_rows());
    for (Index j = 0; j < c.cols && v.cols > 0; ++j) {
        const Strided<T> top = c.column(j).from(triangle_rows().begin);
        const Strided<T> others = c.column(j).from(other_rows().begin);
        level1::copy<T>(v.cols, top, w);
        level2::apply_triangle(Apply::product, triangle().adjoint(), w);
        multiply_vector(1, {rest.transposed(), !conjugate}, others, 1, w);
        level2::apply_triangle(Apply::product, s, w);
        multiply_vector(-1, {rest, conjugate}, w, 1, others);
        level2::apply_triangle(Apply::product, triangle(), w);
        axpy(v.cols, -1, w, top);
    }
}

template struct Block<float>;
template struct Block<double>;
template struct Block<Complex<float>>;
template struct Block<Complex<double>>;

}  // namespace hpc::lapack
