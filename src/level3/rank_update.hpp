// syrk, herk, syr2k and her2k: products into one triangle of C.
#pragma once

#include "src/level3/product.hpp"

namespace hpc::level3 {

template <class T>
void make_diagonal_real(Index n, View<T> c) {
    for (Index j = 0; j < n; ++j) c(j, j) = real(c(j, j));
}

// C = alpha A B' + beta C, and with `mirrored` also + conj(alpha) B A'. Both operands are n x k, and the prime
// conjugates if C is Hermitian.
template <class T>
struct RankUpdate {
    Index n, k;
    T alpha;
    Operand<T> a, b;
    T beta;
    View<T> c;
    bool lower, hermitian, mirrored;
};

template <class T>
void update(const RankUpdate<T>& u) {
    if (u.n == 0 || ((u.k == 0 || u.alpha == T(0)) && u.beta == T(1))) return;
    const bool hermitian = is_complex<T> && u.hermitian;
    const auto add = [&](T alpha, Operand<T> left, Operand<T> right, T beta) {
        right.conjugate = right.conjugate != hermitian;
        multiply(product_into(u.n, u.n, u.k, alpha, left, right, beta, u.c, triangle_band(u.lower)));
    };
    // The imaginary parts of the diagonal are not input, and rounding must leave none in the output.
    if (hermitian && !(u.beta == T(0))) make_diagonal_real(u.n, u.c);
    add(u.alpha, u.a, u.b, u.beta);
    if (u.mirrored) add(conj(u.alpha, hermitian), u.b, u.a, 1);
    if (hermitian) make_diagonal_real(u.n, u.c);
}

}  // namespace hpc::level3
