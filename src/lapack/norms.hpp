// Norms of a matrix, and estimates of the norm of its inverse (Hager, 1984; Higham, 1988).
#pragma once

#include "src/lapack/dense.hpp"

namespace hpc::lapack {

// |x|, avoiding hypot where the squares are in range.
template <class T>
Real<T> quick_modulus(T x) {
    using R = Real<T>;
    constexpr R limit = sizeof(R) == 4 ? R(0x1p60) : R(0x1p500);
    const R size = larger(magnitude(real(x)), magnitude(imag(x)));
    const bool in_range = is_complex<T> && std::isless(size, limit) && std::isgreater(size, 1 / limit);
    return in_range ? square_root(squared_modulus(x)) : modulus(x);
}

template <class T>
Real<T> sum_of_moduli(Index n, const T* x) {
    if constexpr (!is_complex<T>) return kernels<T>().vectors.sum_of_magnitudes(max(n, 0), x);
    Real<T> sum = 0;
    for (Index i = 0; i < n; ++i) sum += quick_modulus(x[i]);
    return sum;
}

// The norms below are NaN if an element is. A unit diagonal lies outside the band, and `extra` is its contribution.
template <class T>
Real<T> largest_column_sum(const Matrix<const T>& a, Band band = {}, Real<T> extra = 0) {
    Real<T> largest = 0;
    for (Index j = 0; j < a.cols; ++j) {
        const Range rows = band.rows_of({j, j + 1}).within({0, a.rows});
        largest = larger(largest, extra + sum_of_moduli(rows.size(), &a(rows.begin, j)));
    }
    return largest;
}

template <class T>
Real<T> largest_row_sum(const Matrix<const T>& a, Real<T>* sums, Band band = {}, Real<T> extra = 0) {
    std::fill_n(sums, a.rows, extra);
    for (Index j = 0; j < a.cols; ++j) {
        const Range rows = band.rows_of({j, j + 1}).within({0, a.rows});
        for (Index i = rows.begin; i < rows.end; ++i) sums[i] += quick_modulus(a(i, j));
    }
    return largest_of(a.rows, sums);
}

template <class T>
Real<T> triangle_norm(const Triangular<T>& a, bool by_columns, Real<T>* room) {
    const Band band = a.unit ? without_diagonal(triangle_band(a.lower), a.lower) : triangle_band(a.lower);
    const Real<T> extra = a.unit ? 1 : 0;
    return by_columns ? largest_column_sum(a.matrix, band, extra) : largest_row_sum(a.matrix, room, band, extra);
}

template <class T>
Real<T> largest_modulus(const Matrix<const T>& a) {
    if constexpr (!is_complex<T>) return largest_part(a);
    Real<T> largest = 0;
    for (Index j = 0; j < a.cols; ++j)
        for (Index i = 0; i < a.rows; ++i) largest = larger(largest, quick_modulus(a(i, j)));
    return largest;
}

template <class T>
Real<T> frobenius_norm(const Matrix<const T>& a) {
    Real<T> norm = 0;
    for (Index j = 0; j < a.cols && a.rows > 0 && !std::isnan(norm); ++j) {
        const Real<T> own = level1::norm(a.rows, a.column(j));
        norm = std::isnan(own) ? own : std::hypot(norm, own);
    }
    return norm;
}

// dlacn2: a lower bound on `size` times the 1-norm of the matrix that solve(is_adjoint, x) applies. It is rarely off by
// more than a factor of 3. `x` has room for two vectors.
template <class T, class Solve>
Real<T> estimate_norm(Index n, Real<T> size, T* x, const Solve& solve) {
    using R = Real<T>;
    T* const signs = x + n;
    const auto image = [&] {
        solve(false, Strided<T>{x, 1});
        return sum_of_moduli(n, x);
    };
    std::fill_n(x, n, T(size / R(n)));
    R estimate = image();
    if (n == 1) return estimate;
    constexpr int most_steps = 4;
    for (Index step = 0, chosen = -1; step < most_steps && std::isfinite(estimate); ++step) {
        bool repeats = step > 0 && !is_complex<T>;
        for (Index i = 0; i < n; ++i) {
            const R length = quick_modulus(x[i]);
            const T sign =
                length > std::numeric_limits<R>::min() ? divide(x[i], T(length)) : T(real(x[i]) < 0 ? -1 : 1);
            repeats = repeats && sign == signs[i];
            signs[i] = sign;
            x[i] = size * sign;
        }
        if (repeats) break;
        solve(true, Strided<T>{x, 1});
        const Index best = level1::best_in<true, T>({0, n}, {x, 1}, quick_modulus<T>);
        if (!std::isfinite(quick_modulus(x[best]))) return quick_modulus(x[best]);
        if (chosen >= 0 && quick_modulus(x[chosen]) == quick_modulus(x[best])) break;
        std::fill_n(x, n, T(0));
        x[chosen = best] = size;
        const R previous = std::exchange(estimate, image());
        if (estimate <= previous) {
            estimate = previous;
            break;
        }
    }
    // A vector of alternating signs catches the matrices that mislead the steps above.
    for (Index i = 0; i < n; ++i) x[i] = (i % 2 == 0 ? size : -size) * (1 + R(i) / R(n - 1));
    return larger(estimate, 2 * image() / R(3 * n));
}

// dgecon and its relatives: the reciprocal condition number of a product of triangles with the given norm, in the
// 1-norm or the infinity norm. It is 0 where the inverse overflows, and NaN if a factor holds one.
template <class T>
Real<T> reciprocal_condition(std::initializer_list<Triangular<T>> factors, Real<T> norm, bool by_columns, T* room) {
    using R = Real<T>;
    const Index n = factors.begin()->order();
    if (n == 0) return 1;
    if (std::isnan(norm)) return norm;
    if (norm == 0 || std::isinf(norm)) return 0;
    const QuietAttempt quiet;
    // Scale by sqrt(norm) against overflow and underflow.
    const R size = square_root(norm);
    const R estimate = estimate_norm(n, size, room, [&](bool is_adjoint, Strided<T> x) {
        if (is_adjoint != by_columns)
            for (const Triangular<T>& factor : factors) level2::apply_triangle(Apply::inverse, factor, x);
        else
            for (auto factor = std::rbegin(factors); factor != std::rend(factors); ++factor)
                level2::apply_triangle(Apply::inverse, factor->adjoint(), x);
    });
    if (std::isfinite(estimate) && estimate > 0) return 1 / estimate / (norm / size);
    const auto has_nan = [](const Triangular<T>& each) {
        const Band band = triangle_band(each.lower);
        return std::isnan(largest_part(each.matrix, each.unit ? without_diagonal(band, each.lower) : band));
    };
    return std::ranges::any_of(factors, has_nan) ? not_a_number<R> : 0;
}

}  // namespace hpc::lapack
