// Eigenvalues of a tridiagonal matrix by the implicit QL iteration (Bowdler, Martin, Reinsch and Wilkinson, 1968), and
// singular values of a bidiagonal one by Golub and Kahan's (1965). They serve small orders, and any without memory.
// The matrix must have a norm near 1.
#pragma once

#include <algorithm>

#include "src/lapack/dense.hpp"

namespace hpc::lapack {

// The rotation that turns (x, y) into (length, 0).
template <class R>
struct Givens {
    Givens(R x, R y) {
        constexpr R least_square = std::numeric_limits<R>::min() / epsilon<R>;
        const R square = x * x + y * y;
        length = square > least_square ? square_root(square) : std::hypot(x, y);
        if (length == 0) return;
        c = x / length;
        s = y / length;
    }

    template <class T>
    void turn_columns(const Matrix<T>& q, Index i, Index j) const {
        using Part = Real<T>;
        const Rotation<Part> by{Part(c), Part(s), Part(-s), Part(c)};
        // A few elements are quicker without vectors, whose masked stores the next rotation would wait for.
        constexpr Index least_for_vectors = 8;
        const Index in_vectors = q.is_column_major() ? q.rows & -least_for_vectors : 0;
        if (in_vectors > 0)
            kernels<T>().vectors.rotate(in_vectors * parts<T>, as_reals(&q(0, i)), as_reals(&q(0, j)), by.xx, by.xy,
                                        by.yx, by.yy);
        for (Index row = in_vectors; row < q.rows; ++row) {
            const T first = q(row, i);
            q(row, i) = by.xx * first + by.xy * q(row, j);
            q(row, j) = by.yx * first + by.yy * q(row, j);
        }
    }

    R c = 1, s = 0, length;
};

// Two or three sweeps find a value, so this many are never needed.
inline constexpr Index most_sweeps_per_value = 60;

// Within a cluster a shift is as inexact as the gaps are small, and a coupling may stall at a few rounding errors.
// So what counts as zero grows a little once the usual sweeps have not found a value.
constexpr int leniency(Index fruitless_sweeps) { return 1 << std::clamp<Index>(fruitless_sweeps / 2 - 2, 0, 6); }

// Q receives the rotations. The values are left in no order. Returns whether it converged.
template <class R, class T>
bool iterate_tridiagonal(Index n, R* d, R* e, const Matrix<T>& q) {
    Index sweeps_left = most_sweeps_per_value * n;
    for (Index top = 0, fruitless = 0; top < n; ++fruitless) {
        const R unit = R(epsilon<Real<T>> / 4) * R(leniency(fruitless));
        Index bottom = top;
        while (bottom + 1 < n && magnitude(e[bottom]) > unit * (magnitude(d[bottom]) + magnitude(d[bottom + 1]) + unit))
            ++bottom;
        if (bottom + 1 < n) e[bottom] = 0;
        if (bottom == top) {
            ++top;
            fruitless = 0;
            continue;
        }
        if (--sweeps_left < 0) return false;
        // Wilkinson's shift, from the top corner.
        const R half = (d[top + 1] - d[top]) / 2;
        R x = d[bottom] - d[top] + e[top] * (e[top] / (half + std::copysign(Givens<R>(half, e[top]).length, half)));
        R bulge = e[bottom - 1];
        for (Index i = bottom - 1; i >= top; --i) {
            const Givens<R> g(x, bulge);
            if (i + 1 < bottom) e[i + 1] = g.length;
            const R mixed = g.s * (d[i] - d[i + 1]) + 2 * g.c * e[i];
            d[i + 1] += g.s * mixed;
            d[i] -= g.s * mixed;
            x = e[i] = g.c * mixed - e[i];
            if (i > top) {
                bulge = g.s * e[i - 1];
                e[i - 1] *= g.c;
            }
            g.turn_columns(q, i + 1, i);
        }
    }
    return true;
}

// With no shift, a zero on the diagonal comes out at the bottom (Demmel and Kahan, 1990).
template <class R, class T>
void sweep_without_shift(Index top, Index bottom, R* d, R* e, const Matrix<T>& u, const Matrix<T>& v) {
    Givens<R> right(1, 0);
    Givens<R> left(1, 0);
    for (Index i = top; i < bottom; ++i) {
        right = {d[i] * right.c, e[i]};
        if (i > top) e[i - 1] = left.s * right.length;
        left = {left.c * right.length, d[i + 1] * right.s};
        d[i] = left.length;
        right.turn_columns(v, i, i + 1);
        left.turn_columns(u, i, i + 1);
    }
    e[bottom - 1] = d[bottom] * right.c * left.s;
    d[bottom] *= right.c * left.c;
}

template <class R, class T>
void sweep_with_shift(Index top, Index bottom, R* d, R* e, const Matrix<T>& u, const Matrix<T>& v) {
    // The smaller singular value of the bottom corner.
    const R a = magnitude(d[bottom - 1]);
    const R b = magnitude(d[bottom]);
    const R shift = 2 * a * b / (Givens<R>(a + b, e[bottom - 1]).length + Givens<R>(a - b, e[bottom - 1]).length);
    R x = (d[top] - shift) * (d[top] + shift);
    R bulge = d[top] * e[top];
    for (Index i = top; i < bottom; ++i) {
        const Givens<R> right(x, bulge);
        if (i > top) e[i - 1] = right.length;
        const R above = right.c * e[i] - right.s * d[i];
        const R corner = right.c * d[i + 1];
        const Givens<R> left(right.c * d[i] + right.s * e[i], right.s * d[i + 1]);
        d[i] = left.length;
        x = e[i] = left.c * above + left.s * corner;
        d[i + 1] = left.c * corner - left.s * above;
        if (i + 1 < bottom) {
            bulge = left.s * e[i + 1];
            e[i + 1] *= left.c;
        }
        right.turn_columns(v, i, i + 1);
        left.turn_columns(u, i, i + 1);
    }
}

// For an upper bidiagonal matrix. U and V receive the rotations. The values are left in no order.
template <class R, class T>
bool iterate_bidiagonal(Index n, R* d, R* e, const Matrix<T>& u, const Matrix<T>& v) {
    R negligible = 0;
    for (Index i = 0; i < n; ++i)
        negligible = std::fmax(negligible, magnitude(d[i]) + (i + 1 < n ? magnitude(e[i]) : 0));
    negligible *= R(epsilon<Real<T>> / 4);
    Index sweeps_left = most_sweeps_per_value * n;
    for (Index bottom = n - 1, fruitless = 0; bottom > 0; ++fruitless) {
        Index top = bottom;
        while (top > 0 && magnitude(e[top - 1]) > negligible * R(leniency(fruitless))) --top;
        if (top > 0) e[top - 1] = 0;
        if (top == bottom) {
            --bottom;
            fruitless = 0;
            continue;
        }
        if (--sweeps_left < 0) return false;
        bool is_singular = false;
        for (Index i = top; i <= bottom; ++i) {
            if (magnitude(d[i]) > negligible) continue;
            d[i] = 0;
            is_singular = true;
        }
        is_singular ? sweep_without_shift(top, bottom, d, e, u, v) : sweep_with_shift(top, bottom, d, e, u, v);
    }
    for (Index j = 0; j < n; ++j) {
        if (std::signbit(d[j])) scale(v.rows, Real<T>(-1), v.column(j));
        d[j] = magnitude(d[j]);
    }
    return true;
}

// With the columns of two matrices, and no memory.
template <class R, class T>
void sort_values(Index n, R* d, bool ascending, const Matrix<T>& u, const Matrix<T>& v) {
    for (Index j = 0; j + 1 < n; ++j) {
        const Index best = (ascending ? std::min_element(d + j, d + n) : std::max_element(d + j, d + n)) - d;
        if (best == j) continue;
        std::swap(d[j], d[best]);
        for (const Matrix<T>* q : {&u, &v})
            if (q->rows > 0) swap(q->rows, q->column(j), q->column(best));
    }
}

}  // namespace hpc::lapack
