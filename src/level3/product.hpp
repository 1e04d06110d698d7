// The one operation under all of level 3: C = alpha A B + beta C, on all of C or on one triangle of it.
#pragma once

#include "src/core/matrix.hpp"
#include "src/runtime/dispatch.hpp"

namespace hpc::level3 {

enum class Form : char {
    general,
    symmetric,  // the view's lower triangle is stored
    hermitian,
    packed,  // the view's row step is the depth, and its column step the width of a panel
};

// A is m x k. B is described by its transpose, n x k, so that the two are packed and addressed alike.
template <class T>
struct Operand {
    View<const T> view;
    bool conjugate = false;
    Form form = Form::general;

    Operand transposed() const { return {view.transposed(), conjugate}; }
    Operand from(Index i, Index p) const { return {view.from(i, p), conjugate}; }
};

struct BlockSums {
    BlockSum a, b, c;
};

template <class T>
struct Product {
    Index m, n, k;
    T alpha;
    Operand<T> a, b;
    T beta;
    T* c;
    Index ldc;
    Band band = {};
    const BlockSums* sums = nullptr;  // if set, each operand is a sum, and each block of C receives the product

    // For general operands and all of C.
    Product block(Range rows, Range cols, Range depth) const {
        return {rows.size(),
                cols.size(),
                depth.size(),
                alpha,
                a.from(rows.begin, depth.begin),
                b.from(cols.begin, depth.begin),
                beta,
                c + rows.begin + cols.begin * ldc,
                ldc};
    }
};

// The same product, with C in a view that may be row-major.
template <class T>
Product<T> product_into(Index m, Index n, Index k, T alpha, Operand<T> a, Operand<T> b, T beta, View<T> c,
                        Band band = {}) {
    if (c.row_step == 1) return {m, n, k, alpha, a, b, beta, c.data, c.col_step, band};
    return {n, m, k, alpha, b, a, beta, c.data, c.row_step, band.transposed()};
}

template <class T>
[[gnu::always_inline]] inline TileArgs<T> tile_args(const Product<T>& p, Index a_step) {
    return {p.k, a_step, p.b.view.col_step, p.b.view.row_step, p.ldc, p.alpha, p.beta, p.a.conjugate, p.b.conjugate};
}

// C = beta C inside the band. A beta of zero means that C is not read.
template <class T>
void scale(Index m, Index n, T beta, T* c, Index ldc, Band band = {});

template <class T>
void multiply_planned(const Product<T>& product);

// For general operands and all of C, with A small enough for the stack.
template <class T>
void multiply_small(const Product<T>& product);

// Some rows and columns of a general product with k > 0, with bits that do not depend on which. That lets a caller
// divide a whole sequence of products among threads once.
template <class T>
void multiply_part(const Product<T>& whole, Range rows, Range cols);

// Whether planning the product would cost more than it could save.
template <class T>
[[gnu::always_inline]] inline bool is_small(const Product<T>& p) {
    constexpr Index small_side = 48;
    const auto is_short = [](Index side) { return std::uint64_t(side - 1) < small_side / parts<T>; };
    return is_short(p.m) && is_short(p.n) && is_short(p.k) && p.a.form == Form::general && p.b.form == Form::general &&
           p.band.is_whole() && p.sums == nullptr && !(p.alpha == T(0));
}

template <class T>
[[gnu::always_inline]] inline void multiply(const Product<T>& p) {
    if (!is_small(p)) return multiply_planned(Product<T>(p));  // a copy: only these paths need the product in memory
    const ProductKernels<T>& kernel = kernels<T>().products;
    const Index vectors = kernel.vectors_for(p.m);
    if (vectors > kernel.vectors || p.n > kernel.cols[vectors - 1] || p.a.view.row_step != 1)
        return multiply_small(Product<T>(p));
    kernel.tile(p.m, p.n)(tile_args(p, p.a.view.col_step), p.a.view.data, p.b.view.data, p.c, p.m, nullptr);
}

// By up to `levels` of Strassen's method, where the product is large enough to gain by them.
template <class T>
void multiply_by_strassen(const Product<T>& product, int levels);

}  // namespace hpc::level3
