// Matrices as the algorithms see them, with layout and transposition already turned into steps.
#pragma once

#include "kernels/kernel_set.hpp"

namespace hpc {

inline constexpr Band lower_triangle{Band::unlimited, 0};
inline constexpr Band upper_triangle{0, Band::unlimited};

inline Band triangle_band(bool lower) { return lower ? lower_triangle : upper_triangle; }

inline Band without_diagonal(Band triangle, bool lower) {
    return lower ? Band{triangle.below, -1} : Band{-1, triangle.above};
}

// A view with its extents. Kernels take the bare view.
template <class T>
struct Matrix {
    T* data;
    Index row_step, col_step;
    Index rows, cols;

    Matrix() = default;
    HPC_INLINE Matrix(View<T> view, Index m, Index n)
        : data(view.data), row_step(view.row_step), col_step(view.col_step), rows(m), cols(n) {}
    // Copies field by field. The default copy uses wide loads, which stall on the scalar stores that built the
    // original.
    HPC_INLINE Matrix(const Matrix& other) : Matrix(other, other.rows, other.cols) {}
    HPC_INLINE Matrix& operator=(const Matrix& other) = default;

    HPC_INLINE T& operator()(Index i, Index j) const { return data[i * row_step + j * col_step]; }
    HPC_INLINE View<T> from(Index i, Index j) const { return {&(*this)(i, j), row_step, col_step}; }
    HPC_INLINE Matrix block(Range i, Range j) const {
        HPC_EXPECT(i.empty() || j.empty() || (i.fits(rows) && j.fits(cols)));
        return {from(i.begin, j.begin), i.size(), j.size()};
    }
    HPC_INLINE Matrix rows_in(Range i) const { return block(i, {0, cols}); }
    HPC_INLINE Matrix cols_in(Range j) const { return block({0, rows}, j); }
    HPC_INLINE Matrix above(Index i) const { return rows_in({0, i}); }
    HPC_INLINE Matrix below(Index i) const { return rows_in({i, rows}); }
    HPC_INLINE Matrix left_of(Index j) const { return cols_in({0, j}); }
    HPC_INLINE Matrix right_of(Index j) const { return cols_in({j, cols}); }
    HPC_INLINE Matrix leading(Index order) const { return block({0, order}, {0, order}); }
    HPC_INLINE Matrix trailing(Index first) const { return block({first, rows}, {first, cols}); }
    HPC_INLINE Matrix transposed() const { return {{data, col_step, row_step}, cols, rows}; }
    HPC_INLINE Matrix flipped() const { return {{&(*this)(rows - 1, 0), -row_step, col_step}, rows, cols}; }
    // With the order of the columns reversed, as flipped() has that of the rows.
    HPC_INLINE Matrix mirrored() const { return transposed().flipped().transposed(); }
    // With the order of the rows and of the columns reversed, which makes an upper triangle lower.
    HPC_INLINE Matrix reversed() const { return {{&(*this)(rows - 1, cols - 1), -row_step, -col_step}, rows, cols}; }

    HPC_INLINE Strided<T> column(Index j) const { return {&(*this)(0, j), row_step}; }
    HPC_INLINE Strided<T> row(Index i) const { return {&(*this)(i, 0), col_step}; }
    HPC_INLINE bool empty() const { return rows == 0 || cols == 0; }
    HPC_INLINE bool is_column_major() const { return row_step == 1; }
    template <class Element>
    requires std::is_convertible_v<T*, Element*> HPC_INLINE operator View<Element>() const {
        return {data, row_step, col_step};
    }
    HPC_INLINE operator Matrix<const T>() const requires(!std::is_const_v<T>) {
        return {{data, row_step, col_step}, rows, cols};
    }
};

template <class T>
HPC_INLINE Matrix<T> column_major(T* data, Index rows, Index cols, Index ld) {
    return {{data, 1, ld}, rows, cols};
}

// One triangle of a square matrix, one of whose steps is 1.
template <class T>
struct Triangular {
    Matrix<const T> matrix;
    bool lower;
    bool conjugate = false, unit = false;

    Index order() const { return matrix.rows; }
    Triangular transposed() const { return {matrix.transposed(), !lower, conjugate, unit}; }
    Triangular adjoint() const { return {matrix.transposed(), !lower, !conjugate, unit}; }
    Triangular block(Range span) const { return {matrix.block(span, span), lower, conjugate, unit}; }
};

template <class T>
Triangular<std::remove_const_t<T>> upper_of(Matrix<T> a) {
    return {.matrix = a, .lower = false};
}

template <class T>
Triangular<std::remove_const_t<T>> lower_of(Matrix<T> a) {
    return {.matrix = a, .lower = true};
}

template <class T>
Triangular<std::remove_const_t<T>> unit_lower_of(Matrix<T> a) {
    return {.matrix = a, .lower = true, .unit = true};
}

// Whether a triangle is applied, or its inverse.
enum class Apply { product, inverse };

// The most that one routine keeps on the stack. Only routines that call no other such routine may use it, so that
// everything runs on a stack of 64 KiB.
inline constexpr Index stack_bytes = 32 << 10;

}  // namespace hpc
