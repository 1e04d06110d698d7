#include "src/lapack/eigen/banded.hpp"

#include "src/lapack/eigen/two_stage.hpp"
#include "src/lapack/schur/steps.hpp"

namespace hpc::lapack {
namespace {

// Schwarz's reduction (1968) of a lower band, as in dsbtrd. It needs no workspace, and rotations never mix a large
// row's rounding errors into a small row, as a reflector may.
template <class T>
void reduce_by_rotations(const Matrix<T>& a, Index width, const Matrix<T>& q, bool conjugate) {
    const Index n = a.rows;
    for (Index j = 0; j + 2 < n; ++j) {
        for (Index start = min(j + width, n - 1); start > j + 1; --start) {
            // The entry to be zeroed is in row i and that column. Each rotation makes a new bulge, one bandwidth
            // further down.
            T bulge = std::exchange(a(start, j), T(0));
            for (Index i = start, column = j; !(bulge == T(0)); column = i - 1, i += width) {
                const Turn<T> g = turn_into_first(a(i - 1, column), bulge);
                apply_step(g, false, a.transposed(), i - 1, {column + 1, i - 1});
                T corner[] = {a(i - 1, i - 1), a(i, i - 1), conj(a(i, i - 1)), a(i, i)};
                apply_step(g, false, column_major(corner, 2, 2, 2).transposed(), 0, {0, 2});
                apply_step(g, true, column_major(corner, 2, 2, 2), 0, {0, 2});
                a(i - 1, i - 1) = real(corner[0]), a(i, i - 1) = corner[1], a(i, i) = real(corner[3]);
                apply_step(g, true, a, i - 1, {i + 1, min(i + width, n)});
                apply_run(Run<Turn<T>>{&g, i - 1, 1}, !conjugate, q);
                if (i + width >= n) break;
                bulge = conj(g.s) * a(i + width, i);
                a(i + width, i) = g.c * a(i + width, i);
            }
        }
    }
}

// A diagonal of phases makes a Hermitian tridiagonal matrix real.
template <class T>
void read_tridiagonal(const Matrix<T>& a, Index width, Real<T>* d, Real<T>* e, const Matrix<T>& q, bool conjugate) {
    T phase = 1;
    for (Index j = 0; j < a.rows; ++j) {
        d[j] = real(a(j, j));
        if (j + 1 == a.rows) break;
        const T below = width > 0 ? phase * a(j + 1, j) : T(0);
        e[j] = is_complex<T> ? modulus(below) : real(below);
        const T large = normalizer(magnitude(below)) * below;
        phase = is_complex<T> && e[j] > 0 ? divide(large, T(modulus(large))) : T(1);
        if (is_complex<T> && q.rows > 0) scale(q.rows, conj(phase, conjugate), q.column(j + 1));
    }
}

// The largest entry if the rows are evenly scaled, and otherwise 0.
template <class T>
Real<T> size_if_even(const Matrix<T>& a, Index width) {
    Real<T> least = std::numeric_limits<Real<T>>::max();
    Real<T> largest = 0;
    for (Index j = 0; j < a.rows; ++j) {
        Real<T> own = 0;
        for (Index i = max(j - width, 0); i < min(j + width + 1, a.rows); ++i)
            own = std::max(own, magnitude(i < j ? a(j, i) : a(i, j)));
        least = std::min(least, own), largest = std::max(largest, own);
    }
    constexpr Real<T> harmless_spread = 32;
    return least >= largest / harmless_spread ? largest : 0;
}

}  // namespace

// An upper band is the lower one of the conjugate.
template <class T>
Real<T> HermitianBand<T>::tridiagonalize(Real<T>* d, Real<T>* e, const Matrix<T>& q) const {
    const Index n = a.rows;
    const Index inner = min(width, n - 1);
    const Matrix<T> band = lower ? a : a.transposed();
    level3::make_diagonal_real(band);
    const Real<T> noise = inner > 1 ? size_if_even(band, inner) : 0;
    BandChase<T> chase;
    const Scratch scratch([&](Arena& arena) {
        if (noise > 0) chase.lay_out(arena, n, inner);
    });
    if (noise > 0 && !scratch.failed()) {
        chase.reduce(band, d, e, q, !lower);
    } else {
        reduce_by_rotations(band, inner, q, !lower);
        read_tridiagonal(band, inner, d, e, q, !lower);
    }
    for (Index j = 0; j < n; ++j) {
        band(j, j) = d[j];
        if (inner > 0 && j + 1 < n) band(j + 1, j) = e[j];
    }
    return noise;
}

template <class T>
bool HermitianBand<T>::solve(Real<T>* values, const Matrix<T>& z, Real<T>* e, T* tau) const {
    const Index n = a.rows;
    if (z.rows > 0 && width > 1) {
        // Accumulating the band's many small reflectors would take longer than a dense reduction.
        set_zero(z);
        copy(a, z, stored());
        return Hermitian<T>{z, lower, tau}.solve(true, values, e);
    }
    level3::make_diagonal_real(a);
    const Real<T> largest = largest_part<T>(a, stored());
    if (!std::isfinite(largest))
        return std::fill_n(values, n, not_a_number<Real<T>>), fill(z, not_a_number<Real<T>>), false;
    const Real<T> factor = safe_scale(largest);
    for (Index j = 0; j < n && factor != 1; ++j) {
        const Range rows = stored().rows_of({j, j + 1}).within({0, n});
        scale(rows.size(), factor, a.column(j).from(rows.begin));
    }
    set_identity(z);
    const Real<T> noise = tridiagonalize(values, e, z);
    const bool solved = lapack::solve<T>({n, values, e, noise}, multiplied(z));
    unscale(n, values, factor);
    return solved;
}

template struct HermitianBand<float>;
template struct HermitianBand<double>;
template struct HermitianBand<Complex<float>>;
template struct HermitianBand<Complex<double>>;

}  // namespace hpc::lapack
