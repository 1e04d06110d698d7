// Small operations on whole matrices and vectors, with any steps.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <tuple>

#include "src/lapack/policy.hpp"
#include "src/level1/reduce.hpp"
#include "src/level2/level2.hpp"
#include "src/level3/rearrange.hpp"
#include "src/level3/triangular.hpp"

namespace hpc::lapack {

using level3::adjoint;
using level3::Operand;

template <class T>
using Same = std::type_identity_t<T>;

template <class R>
inline constexpr R epsilon = std::numeric_limits<R>::epsilon();
template <class R>
inline constexpr R unit_roundoff = epsilon<R> / 2;
template <class R>
inline constexpr R not_a_number = std::numeric_limits<R>::quiet_NaN();

template <class T>
Real<T> modulus(T x) {
    return imag(x) == 0 ? magnitude(real(x)) : std::hypot(real(x), imag(x));
}

// Pivots and permutations in the caller's width of integer, so that algorithms need not be compiled for each.
class Integers {
public:
    Integers(const int* data) : data_(const_cast<int*>(data)), is_wide_(false) {}
    Integers(const Index* data) : data_(const_cast<Index*>(data)), is_wide_(true) {}

    Index operator[](Index i) const { return is_wide_ ? static_cast<Index*>(data_)[i] : static_cast<int*>(data_)[i]; }
    void set(Index i, Index value) const {
        if (is_wide_) static_cast<Index*>(data_)[i] = value;
        else static_cast<int*>(data_)[i] = int(value);
    }

private:
    void* data_;
    bool is_wide_;
};

// Starting vectors for inverse iteration: numbers in [-1, 1) with no pattern, and the same in every run.
template <class R>
class Pseudorandom {
public:
    R next() { return R(std::int32_t(state_ = state_ * 1664525 + 1013904223)) * R(0x1p-31); }

private:
    std::uint32_t state_ = 1;
};

// Stands for a matrix that is not wanted.
template <class T>
Matrix<T> no_vectors() {
    static constinit T nothing{};
    return column_major(&nothing, 0, 0, 0);
}

// If both vectors run backwards, reverses both. That pairs the same elements, and the kernels can take it.
template <class X, class Y>
void make_forwards(Index n, Strided<X>& x, Strided<Y>& y) {
    if (x.step >= 0 || y.step >= 0 || n <= 0) return;
    x = {&x[n - 1], -x.step};
    y = {&y[n - 1], -y.step};
}

template <class T>
[[gnu::noinline]] void axpy(Index n, Same<T> alpha, Strided<const Same<T>> x, Strided<T> y) {
    make_forwards(n, x, y);
    level1::axpy(n, alpha, x, y);
}

template <class T>
[[gnu::noinline]] T dot(Index n, Strided<const T> x, Strided<const T> y, bool conjugate_x = true) {
    make_forwards(n, x, y);
    return n <= 0                         ? T(0)
           : is_complex<T> && conjugate_x ? level1::dot<is_complex<T>>(n, x, y)
                                          : level1::dot<false>(n, x, y);
}

template <class T>
[[gnu::noinline]] void swap(Index n, Strided<T> x, Strided<T> y) {
    make_forwards(n, x, y);
    level1::swap(n, x, y);
}

template <class T, class Scalar>
[[gnu::noinline]] void scale(Index n, Scalar alpha, Strided<T> x) {
    level1::scale<T>(n, alpha, x, x);
}

template <class T>
void conjugate(Index n, Strided<T> x) {
    for (Index i = 0; is_complex<T> && i < n; ++i) x[i] = conj(x[i]);
}

// y = alpha A x + beta y.
template <class T>
[[gnu::noinline]] void multiply_vector(Same<T> alpha, const Operand<Same<T>>& a, Strided<const Same<T>> x, Same<T> beta,
                                       Strided<T> y) {
    if (a.matrix.cols > 0) level2::multiply<T>(alpha, a.matrix, a.conjugate, x, beta, y);
    else if (a.matrix.rows > 0) level1::apply_beta(a.matrix.rows, beta, y);
}

// C = alpha A B + beta C for views with negative steps. A reversed dimension must be reversed in both matrices that
// have it.
template <class T>
[[gnu::noinline]] void multiply_forwards(Same<T> alpha, Operand<Same<T>> a, Operand<Same<T>> b, Same<T> beta,
                                         Matrix<T> c) {
    if (c.empty()) return;
    const auto flip_columns = [](auto& x) { x = x.mirrored(); };
    if (c.row_step < 0) c = c.flipped(), a.matrix = a.matrix.flipped();
    if (c.col_step < 0) flip_columns(c), flip_columns(b.matrix);
    if (a.matrix.col_step < 0) flip_columns(a.matrix), b.matrix = b.matrix.flipped();
    level3::multiply(alpha, a, b, beta, c);
}

// Reverses the order of the rows and of the columns.
template <class T>
[[gnu::noinline]] void reverse_in_place(const Matrix<T>& a) {
    for (Index j = 0; 2 * j < a.cols; ++j)
        for (Index i = 0; i < (2 * j + 1 < a.cols ? a.rows : a.rows / 2); ++i)
            std::swap(a(i, j), a(a.rows - 1 - i, a.cols - 1 - j));
}

template <class T>
[[gnu::noinline]] void copy(const Matrix<const Same<T>>& from, const Matrix<T>& to) {
    if (to.empty()) return;
    const auto is_plain = [](const auto& a) { return min(a.row_step, a.col_step) == 1; };
    if (to.is_column_major() && from.is_column_major()) {
        in_parallel({0, to.cols}, 1, cycles_to_read<T>(2 * to.rows * to.cols), [&](Range cols) {
            for (Index j = cols.begin; j < cols.end; ++j) kernels<T>().vectors.copy(to.rows, &from(0, j), &to(0, j));
        });
    } else if (is_plain(from) && is_plain(to) && min(to.rows, to.cols) > 4) {
        level3::add<T>(1, from, 0, to);
    } else {
        for (Index j = 0; j < to.cols; ++j)
            for (Index i = 0; i < to.rows; ++i) to(i, j) = from(i, j);
    }
}

// Copies the elements inside the band, as dlacpy does.
template <class T>
[[gnu::noinline]] void copy(const Matrix<const Same<T>>& from, const Matrix<T>& to, Band band) {
    for (Index j = 0; j < to.cols; ++j) {
        const Range rows = band.rows_of({j, j + 1}).within({0, to.rows});
        level1::copy<T>(rows.size(), from.column(j).from(rows.begin), to.column(j).from(rows.begin));
    }
}

template <class T>
void set_zero(const Matrix<T>& a, Band band = {}) {
    level3::scale<T>(0, a, band);
}

template <class T>
[[gnu::noinline]] void set_identity(const Matrix<T>& a) {
    set_zero(a);
    for (Index j = 0; j < min(a.rows, a.cols); ++j) a(j, j) = 1;
}

// Keeps the leading square of that order, and makes the rest that of the identity.
template <class T>
void extend_by_identity(const Matrix<T>& a, Index order) {
    if (order == a.rows) return;
    set_zero(a.above(order).right_of(order));
    set_zero(a.below(order).left_of(order));
    set_identity(a.trailing(order));
}

template <class T>
[[gnu::noinline]] void fill(const Matrix<T>& a, Same<T> value) {
    for (Index j = 0; j < a.cols; ++j)
        for (Index i = 0; i < a.rows; ++i) a(i, j) = value;
}

// Exchanges rows and columns i < later of a symmetric or Hermitian matrix in its lower triangle, leaving out the
// columns before `first`.
template <class T>
void exchange_symmetrically(const Matrix<T>& a, Index first, Index i, Index later, bool hermitian) {
    if (i == later) return;
    swap(i - first, a.row(i).from(first), a.row(later).from(first));
    swap(a.rows - later - 1, a.column(i).from(later + 1), a.column(later).from(later + 1));
    for (Index p = i + 1; p < later; ++p)
        a(p, i) = conj(std::exchange(a(later, p), conj(a(p, i), hermitian)), hermitian);
    a(later, i) = conj(a(later, i), hermitian);
    std::swap(a(i, i), a(later, later));
}

// A triangle with its zeros and ones written out, but not conjugated, so that gemm can take it.
template <class T>
[[gnu::noinline]] void copy(const Triangular<T>& from, const Matrix<T>& to) {
    set_zero(to, without_diagonal(triangle_band(!from.lower), !from.lower));
    copy(from.matrix, to,
         from.unit ? without_diagonal(triangle_band(from.lower), from.lower) : triangle_band(from.lower));
    for (Index j = 0; from.unit && j < to.cols; ++j) to(j, j) = 1;
}

// The larger of the two, or the first NaN.
template <class R>
R larger(R so_far, R next) {
    return level1::beats<true>(next, so_far) ? next : so_far;
}

// The largest magnitude of any real or imaginary part inside the band, or NaN if there is one.
template <class T>
[[gnu::noinline]] Real<T> largest_part(Matrix<const T> a, Band band = {}) {
    if (!a.is_column_major()) return largest_part(a.transposed(), band.transposed());
    if (band.is_whole() && a.col_step == a.rows && a.cols > 1) a = column_major(a.data, a.rows * a.cols, 1, 0);
    Real<T> largest = 0;
    for (Index j = 0; j < a.cols; ++j) {
        const Range rows = band.rows_of({j, j + 1}).within({0, a.rows});
        if (rows.empty()) continue;
        const Real<T>* reals = as_reals(&a(rows.begin, j));
        largest = larger(largest, magnitude(reals[kernels<Real<T>>().vectors.largest(rows.size() * parts<T>, reals)]));
    }
    return largest;
}

template <class R>
R largest_of(Index n, const R* x) {
    return largest_part(column_major(x, n, 1, n));
}

// A normal power of two that brings a finite size near 1. Multiplying by it is exact.
template <class R>
R normalizer(R size) {
    using Bits = std::conditional_t<sizeof(R) == 4, std::int32_t, std::int64_t>;
    constexpr int shift = std::numeric_limits<R>::digits - 1;
    constexpr Bits bias = std::numeric_limits<R>::max_exponent - 1;
    const Bits exponent = std::clamp<Bits>(2 * bias - (std::bit_cast<Bits>(size) >> shift), 1, 2 * bias - 1);
    return size > 0 ? std::bit_cast<R>(exponent << shift) : 1;
}

// A power of two after which sums of products of such numbers neither overflow nor underflow. A large matrix is scaled
// down no further than that needs, since its small entries would underflow.
template <class R>
R safe_scale(R size) {
    constexpr R largest = sizeof(R) == 4 ? R(0x1p48) : R(0x1p480);
    constexpr R least = sizeof(R) == 4 ? R(0x1p-12) : R(0x1p-100);
    return size >= largest ? normalizer(size / (largest / 2)) : size > least ? 1 : normalizer(size);
}

// Recovers X from the solution of (a_scale A) X = b_scale B. The ratio of the scales may overflow where X does not.
template <class T>
void unscale_solution(const Matrix<T>& x, Real<T> a_scale, Real<T> b_scale) {
    if ((a_scale > 1) == (b_scale > 1)) return level3::scale<T>(a_scale / b_scale, x);
    level3::scale<T>(a_scale, x);
    level3::scale<T>(1 / b_scale, x);
}

}  // namespace hpc::lapack
