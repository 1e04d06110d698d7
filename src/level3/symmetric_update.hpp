// syrk, herk, syr2k and her2k: products into one triangle of C.
#pragma once

#include "src/level3/packing.hpp"
#include "src/level3/square.hpp"
#include "src/runtime/workspace.hpp"

namespace hpc::level3 {

template <class T>
void make_diagonal_real(Matrix<T> c) {
    for (Index j = 0; j < c.rows; ++j) c(j, j) = real(c(j, j));
}

// C = alpha A B' + beta C, and with `mirrored` also + conj(alpha) B A'. Both operands are n x k, and the prime
// conjugates if C is Hermitian.
template <class T>
struct SymmetricUpdate {
    T alpha;
    Operand<T> a, b;
    T beta;
    Matrix<T> c;
    bool lower, hermitian, mirrored;

    Index n() const { return c.rows; }
    Index k() const { return a.matrix.cols; }
};

// A B' + B A' is [A B] [B A]', which passes over C once instead of twice. That repays a copy of A, B and A if k is
// short.
template <class T>
Index joined_bytes(const SymmetricUpdate<T>& u, Index step) {
    constexpr Index least_order = 48;
    const Index bytes = 3 * step * u.k() * Index{sizeof(T)};
    const bool possible = u.mirrored && !(u.alpha == T(0)) && (!u.hermitian || imag(u.alpha) == 0);
    return possible && u.n() >= max(least_order, 2 * u.k()) && 2 * u.k() <= blocks<T>().kc && bytes <= partial_sum_bytes
               ? bytes
               : 0;
}

template <class T>
[[gnu::noinline]] void update_by_triangles(const SymmetricUpdate<T>& u) {
    const bool hermitian = is_complex<T> && u.hermitian;
    const auto add = [&](T alpha, Operand<T> left, Operand<T> right, T beta) {
        right.conjugate = right.conjugate != hermitian;
        multiply(product_into(alpha, left, right, beta, u.c, triangle_band(u.lower)));
    };
    constexpr Index line = cache_line / sizeof(T);
    const Index step = round_up(u.n(), line) | line;  // an odd number of lines, so that columns never collide
    const Workspace joined(joined_bytes(u, step));
    if (T* const copy = joined.as<T>()) {
        for (Index i = 0; i < 3; ++i)
            copy_to_panels<T>(u.n(), u.k(), (i == 1 ? u.b : u.a).matrix, copy + i * u.k() * step, step, 0);
        const Operand<T> all{column_major<const T>(copy, u.n(), 3 * u.k(), step), u.a.conjugate};
        add(u.alpha, all.block({0, u.n()}, {0, 2 * u.k()}), all.block({0, u.n()}, {u.k(), 3 * u.k()}), u.beta);
    } else {
        add(u.alpha, u.a, u.b, u.beta);
        if (u.mirrored) add(conj(u.alpha, hermitian), u.b, u.a, 1);
    }
}

template <class T>
void update(const SymmetricUpdate<T>& u) {
    if (u.n() == 0 || ((u.k() == 0 || u.alpha == T(0)) && u.beta == T(1))) return;
    const bool hermitian = is_complex<T> && u.hermitian;
    // The imaginary parts of the diagonal are not input, and rounding must leave none in the output.
    if (hermitian && !(u.beta == T(0))) make_diagonal_real(u.c);
    const Product<T> first =
        product_into<T>(u.alpha, u.a, {u.b.matrix, u.b.conjugate != hermitian}, u.beta, u.c, triangle_band(u.lower));
    const Mirror mirror = !u.mirrored ? Mirror::none : hermitian ? Mirror::adjoint : Mirror::transpose;
    if (suits_square(first, mirror)) multiply_through_square(first, mirror);
    else update_by_triangles(u);
    if (hermitian) make_diagonal_real(u.c);
}

// her2k on the lower triangle, with beta = 1.
template <class T>
void add_hermitian_pair(T alpha, const std::type_identity_t<Operand<T>>& a, const std::type_identity_t<Operand<T>>& b,
                        const Matrix<T>& c) {
    update<T>({.alpha = alpha, .a = a, .b = b, .beta = 1, .c = c, .lower = true, .hermitian = true, .mirrored = true});
}

}  // namespace hpc::level3
