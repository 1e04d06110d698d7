// symm and hemm where packing the whole symmetric operand would take longer than multiplying by it.
#pragma once

#include "src/level3/packing.hpp"

namespace hpc::level3 {

// The order up to which a symmetric block is expanded to both triangles on the stack.
template <class T>
inline constexpr Index widest_expanded = 32 / parts<T>;

template <class T>
bool suits_halving(const Product<T>& p) {
    constexpr Index thin_side = 24;
    if (!p.a.is_mirrored() && !p.b.is_mirrored()) return false;
    return p.k() <= widest_expanded<T> || (p.a.is_mirrored() ? p.n() : p.m()) <= thin_side / parts<T>;
}

template <class T>
[[gnu::noinline]] void multiply_expanded(T alpha, const Operand<T>& mirrored, Range span, const Operand<T>& other,
                                         T beta, Matrix<T> c) {
    alignas(cache_line) T whole[widest_expanded<T> * widest_expanded<T>];
    const Index n = span.size();
    const Index step = round_up(n, cache_line / sizeof(T));
    pack_mirrored(mirrored, span, span, step, whole);
    multiply<T>(alpha, {column_major<const T>(whole, n, n, step), mirrored.conjugate}, other, beta, c);
}

// The rows `span` of C = alpha S B + beta C, for the block of S on the diagonal there. The block between its halves is
// read in place, once as it is and once transposed.
template <class T>
void multiply_by_halves(T alpha, const Operand<T>& s, const Operand<T>& b, T beta, const Matrix<T>& c, Range span) {
    const auto rows_of_b = [&](Range rows) { return b.block(rows, {0, c.cols}); };
    if (span.size() <= widest_expanded<T>)
        return multiply_expanded(alpha, s, span, rows_of_b(span), beta, c.rows_in(span));
    const Range top{span.begin, span.begin + halve(span.size(), widest_expanded<T> / 2)};
    const Range bottom{top.end, span.end};
    multiply_by_halves(alpha, s, b, beta, c, top);
    multiply_by_halves(alpha, s, b, beta, c, bottom);
    const Operand<T> below = s.block(bottom, top);
    const Operand<T> above{below.matrix.transposed(), s.conjugate != (s.form == Form::hermitian)};
    multiply<T>(alpha, below, rows_of_b(top), 1, c.rows_in(bottom));
    multiply<T>(alpha, above, rows_of_b(bottom), 1, c.rows_in(top));
}

template <class T>
[[gnu::noinline]] void multiply_by_halves(const Product<T>& p) {
    if (p.a.is_mirrored()) multiply_by_halves(p.alpha, p.a, p.b.transposed(), p.beta, p.c, {0, p.k()});
    else multiply_by_halves(p.alpha, p.b, p.a.transposed(), p.beta, p.c.transposed(), {0, p.k()});
}

}  // namespace hpc::level3
