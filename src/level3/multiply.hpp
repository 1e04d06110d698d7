// The entry points of the product C = alpha A B + beta C.
#pragma once

#include "src/level3/product.hpp"
#include "src/runtime/cost.hpp"

namespace hpc::level3 {

template <class T>
HPC_INLINE TileArgs<T> tile_args(const Product<T>& p, Index a_step) {
    return {.k = p.k(),
            .a_step = a_step,
            .b_row_step = p.b.matrix.col_step,
            .b_col_step = p.b.matrix.row_step,
            .c_step = p.c.col_step,
            .alpha = p.alpha,
            .beta = p.beta,
            .conjugate_a = p.a.conjugate,
            .conjugate_b = p.b.conjugate};
}

// C = beta C inside the band. A beta of zero means that C is not read.
template <class T>
void scale(T beta, Matrix<T> c, Band band = {});

template <class T>
void multiply_planned(const Product<T>& product);

// For a product that is_small.
template <class T>
void multiply_small(const Product<T>& product);

// Computes some rows and columns of a general product with k > 0. The bits are those of the whole product's plan, so a
// caller can divide a whole sequence of products among threads once.
template <class T>
void multiply_part(const Product<T>& whole, Range rows, Range cols);

// Whether planning the product would cost more than it could save.
template <class T>
HPC_INLINE bool is_small(const Product<T>& p) {
    constexpr Index small_side = 48;
    const auto is_short = [](Index side) { return std::uint64_t(side - 1) < small_side / parts<T>; };
    return is_short(p.m()) && is_short(p.n()) && is_short(p.k()) && p.a.form == Form::general &&
           p.b.form == Form::general && p.band.is_whole() && p.sums == nullptr && !(p.alpha == T(0));
}

// Whether the product is in L1, and either tiles that read A in place are sure to be its route, or they would take
// little longer than planning does.
template <class T>
bool needs_no_plan(const Product<T>& p) {
    constexpr Index brief_cycles = 400, cycles_per_step = 4;
    if (p.a.form != Form::general || p.b.form != Form::general || !p.band.is_whole() || p.sums != nullptr) return false;
    const Index footprint = ((p.m() + p.n()) * p.k() + p.m() * p.n()) * Index{sizeof(T)};
    if (p.a.matrix.row_step != 1 || footprint > dispatch.caches.level1) return false;
    const Index lanes = kernels<T>().products.lanes;
    const bool is_shallow = p.k() <= max_shallow_depth;
    const bool suits_tiles = p.m() >= lanes ? !(is_complex<T> && is_shallow) : is_shallow && p.b.matrix.row_step != 1;
    const Index cycles = cycles_to_multiply<T>(max(p.m(), lanes), p.n(), p.k());
    return suits_tiles ? !worth_threads(cycles) : max(cycles, cycles_per_step * p.k()) <= brief_cycles;
}

template <class T>
HPC_INLINE void multiply(const Product<T>& p) {
    if (!is_small(p)) return multiply_planned(Product<T>(p));  // a copy: only these paths need the product in memory
    const ProductKernels<T>& kernel = kernels<T>().products;
    const Index vectors = kernel.vectors_for(p.m());
    if (vectors > kernel.vectors || p.n() > kernel.cols[vectors - 1] || !p.a.matrix.is_column_major())
        return multiply_small(Product<T>(p));
    tile_for<T>(p.m(), p.n())(tile_args(p, p.a.matrix.col_step), p.a.matrix.data, p.b.matrix.data, p.c.data, p.m(),
                              nullptr);
}

// C = alpha A B + beta C, with B as k x n. The scalar type is deduced from C alone.
template <class T>
[[gnu::noinline]] void multiply(std::type_identity_t<T> alpha, const std::type_identity_t<Operand<T>>& a,
                                const std::type_identity_t<Operand<T>>& b, std::type_identity_t<T> beta, Matrix<T> c,
                                Band band = {}) {
    multiply(product_into(alpha, a, b.transposed(), beta, c, band));
}

// By up to `levels` of Strassen's method, where the product is large enough to gain by them.
template <class T>
void multiply_by_strassen(const Product<T>& product, int levels);

}  // namespace hpc::level3
