// gemm3m: a complex product from three real ones (Higham, 1992). With P = Ar Br, Q = Ai Bi and S = (Ar + Ai)(Br + Bi),
// the real part is P - Q and the imaginary part S - P - Q. That saves a quarter of the work, but the error of a small
// imaginary part is small only relative to the real one.
#pragma once

#include "src/level3/multiply.hpp"
#include "src/runtime/pool.hpp"
#include "src/runtime/workspace.hpp"

namespace hpc::level3 {

// The real part, the imaginary part and their sum, or the three products.
template <class R>
struct Planes {
    R* data;
    Index room;  // of each

    Matrix<R> plane(int which, Index rows, Index cols) const {
        return column_major(data + which * room, rows, cols, rows);
    }
};

// The planes keep the operand's storage order.
template <class R>
void split_into(const Planes<R>& planes, const Operand<Complex<R>>& x) {
    const Matrix<const Complex<R>> from = x.matrix.is_column_major() ? x.matrix : x.matrix.transposed();
    const R sign = x.conjugate ? -1 : 1;
    in_parallel({0, from.cols}, 1, 2 * from.rows * from.cols, [&](Range cols) {
        for (Index j = cols.begin; j < cols.end; ++j) {
            const Complex<R>* const column = &from(0, j);
            R* const to = planes.data + j * from.rows;
            for (Index i = 0; i < from.rows; ++i) {
                const R re = column[i].re, im = sign * column[i].im;
                to[i] = re;
                to[i + planes.room] = im;
                to[i + 2 * planes.room] = re + im;
            }
        }
    });
}

template <class R>
void combine(const Planes<R>& products, Complex<R> alpha, Complex<R> beta, const Matrix<Complex<R>>& c) {
    in_parallel({0, c.cols}, 1, 3 * c.rows * c.cols, [&](Range cols) {
        for (Index j = cols.begin; j < cols.end; ++j) {
            const R* const from = products.data + j * c.rows;
            for (Index i = 0; i < c.rows; ++i) {
                const R p = from[i], q = from[i + products.room];
                const Complex<R> term = scaled(alpha, Complex<R>(p - q, from[i + 2 * products.room] - p - q));
                c(i, j) = beta == Complex<R>(0) ? term : term + scaled(beta, c(i, j));
            }
        }
    });
}

// A product that is too small to repay the copies is an ordinary one.
template <class R>
[[gnu::noinline]] void multiply_by_three_products(const Product<Complex<R>>& p) {
    const Index least = dispatch.crossovers.three_products_order;
    if (min(p.m(), min(p.n(), p.k())) < least || p.alpha == Complex<R>(0)) return multiply(p);
    const Index mc = even_step(p.m(), 4 * least, 16), nc = even_step(p.n(), 4 * least, 16),
                kc = even_step(p.k(), 2 * least, 16);
    const Workspace workspace(3 * (mc * nc + (mc + nc) * kc) * sizeof(R));
    if (workspace.failed()) return multiply(p);
    const Planes<R> c{workspace.as<R>(), mc * nc}, a{c.data + 3 * c.room, mc * kc}, b{a.data + 3 * a.room, nc * kc};
    const auto plane_of = [](const Planes<R>& planes, int which, const Matrix<const Complex<R>>& like) {
        return like.is_column_major() ? planes.plane(which, like.rows, like.cols)
                                      : planes.plane(which, like.cols, like.rows).transposed();
    };
    for (const Range cols : Steps({0, p.n()}, nc)) {
        for (const Range rows : Steps({0, p.m()}, mc)) {
            for (const Range depth : Steps({0, p.k()}, kc)) {
                const Product<Complex<R>> part = p.block(rows, cols, depth);
                split_into(a, part.a);
                split_into(b, part.b);
                for (int which = 0; which < 3; ++which)
                    multiply_planned<R>({1, plane_of(a, which, part.a.matrix), plane_of(b, which, part.b.matrix),
                                         R(depth.begin > 0 ? 1 : 0), c.plane(which, rows.size(), cols.size())});
            }
            combine(c, p.alpha, p.beta, p.c.block(rows, cols));
        }
    }
}

}  // namespace hpc::level3
