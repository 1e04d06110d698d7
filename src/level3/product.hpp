// The one operation under all of level 3: C = alpha A B + beta C, on all of C or on one triangle of it.
#pragma once

#include "src/core/matrix.hpp"

namespace hpc::level3 {

enum class Form : char {
    general,
    symmetric,  // the matrix's lower triangle is stored
    hermitian,
    prepacked,  // the matrix's row step is the depth, and its column step the width of a panel
};

template <class T>
struct Operand {
    Matrix<const T> matrix;
    bool conjugate;
    Form form;

    HPC_INLINE Operand(Matrix<const T> stored, bool conjugated = false, Form stored_as = Form::general)
        : matrix(stored), conjugate(conjugated), form(stored_as) {}
    HPC_INLINE Operand(Matrix<T> stored) : Operand(Matrix<const T>(stored)) {}

    HPC_INLINE bool is_mirrored() const { return form == Form::symmetric || form == Form::hermitian; }

    // These two are for the general form.
    HPC_INLINE Operand transposed() const { return {matrix.transposed(), conjugate}; }
    HPC_INLINE Operand block(Range rows, Range cols) const { return {matrix.block(rows, cols), conjugate}; }
};

template <class T>
HPC_INLINE Operand<std::remove_const_t<T>> conjugated(Matrix<T> a) {
    return {a, true};
}

template <class T>
HPC_INLINE Operand<std::remove_const_t<T>> adjoint(Matrix<T> a) {
    return conjugated(a.transposed());
}

struct BlockSums {
    BlockSum a, b, c;
};

// The part of a product that one thread computes.
struct Cell {
    Range rows, cols, depth;
};

// A is m x k. B is described by its transpose, n x k, so that the two are packed and addressed alike. The columns of C
// are contiguous.
template <class T>
struct Product {
    T alpha;
    Operand<T> a, b;
    T beta;
    Matrix<T> c;
    Band band = {};
    const BlockSums* sums = nullptr;  // if set, each operand is a sum, and each block of C receives the product

    HPC_INLINE Index m() const { return c.rows; }
    HPC_INLINE Index n() const { return c.cols; }
    HPC_INLINE Index k() const { return a.matrix.cols; }
    HPC_INLINE Cell whole() const { return {{0, m()}, {0, n()}, {0, k()}}; }
    HPC_INLINE T* c_at(Index i, Index j) const { return c.data + i + j * c.col_step; }

    // For general operands.
    Product block(Range rows, Range cols, Range depth) const {
        return {alpha, a.block(rows, depth), b.block(cols, depth),
                beta,  c.block(rows, cols),  band.is_whole() ? band : band.from(rows.begin, cols.begin),
                sums};
    }
};

// Builds the product for a C that may be row-major, as C' = B' A'.
template <class T>
HPC_INLINE Product<T> product_into(T alpha, Operand<T> a, Operand<T> b, T beta, Matrix<T> c, Band band = {}) {
    if (c.is_column_major()) return {alpha, a, b, beta, c, band};
    return {alpha, b, a, beta, c.transposed(), band.transposed()};
}

}  // namespace hpc::level3
