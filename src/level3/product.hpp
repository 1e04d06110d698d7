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

// A signed sum of equally shaped blocks of one matrix, for Strassen's method.
struct BlockSum {
    int count;
    Index offsets[1 << max_strassen_levels];
    int signs[1 << max_strassen_levels];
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
};

// The same product, with C in a view that may be row-major.
template <class T>
Product<T> product_into(Index m, Index n, Index k, T alpha, Operand<T> a, Operand<T> b, T beta, View<T> c,
                        Band band = {}) {
    if (c.row_step == 1) return {m, n, k, alpha, a, b, beta, c.data, c.col_step, band};
    return {n, m, k, alpha, b, a, beta, c.data, c.row_step, band.transposed()};
}

// C = beta C inside the band. A beta of zero means that C is not read.
template <class T>
void scale(Index m, Index n, T beta, T* c, Index ldc, Band band = {});

template <class T>
void multiply(const Product<T>& product);

// By up to `levels` of Strassen's method, where the product is large enough to gain by them.
template <class T>
void multiply_by_strassen(const Product<T>& product, int levels);

// gemm, for general operands and all of C. A product that is one tile goes straight to the kernel.
template <class T>
[[gnu::always_inline]] inline void gemm(const Product<T>& p) {
    const ProductKernels<T>& kernel = kernels<T>().products;
    const auto last_vector = std::uint64_t(p.m - 1) >> __builtin_ctz(kernel.lanes);
    if (last_vector < std::uint64_t(kernel.vectors) && p.n > 0 && p.n <= kernel.cols[last_vector] && p.k > 0 &&
        p.k <= 4 * kernel.lanes && p.a.view.row_step == 1 && !(p.alpha == T(0))) {
        const TileArgs<T> args{p.k,    p.a.view.col_step, p.b.view.col_step, p.b.view.row_step, p.ldc, p.alpha,
                               p.beta, p.a.conjugate,     p.b.conjugate};
        return kernel.tile(p.m, p.n)(args, p.a.view.data, p.b.view.data, p.c, p.m, nullptr);
    }
    const Product<T> copy = p;  // only this path needs the product in memory
    const int levels = dispatch.strassen_levels.load(std::memory_order_relaxed);
    if (levels > 0)
        multiply_by_strassen(copy, levels);
    else
        multiply(copy);
}

}  // namespace hpc::level3
