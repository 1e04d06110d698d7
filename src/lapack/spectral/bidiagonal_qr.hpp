// Singular values of an upper bidiagonal matrix, each to a small relative error, by the QR iteration of Demmel and
// Kahan (1990). The tests, the direction and the 2 x 2 formula are those of dbdsqr, which gives the vectors Netlib's
// signs.
#pragma once

#include "src/lapack/spectral/chain.hpp"

namespace hpc::lapack {

template <class R>
inline constexpr R netlib_tolerance = (sizeof(R) == 4 ? R(10) : R(98.70149282610821)) * unit_roundoff<R>;

// The test for a negligible off-diagonal entry. dbdsqr's gives its number of sweeps, and so its signs. But it looks
// only at the larger neighbour, which costs a graded matrix's small vector components their digits.
enum class Splitting { as_netlib, strict };

// dlas2: the smaller singular value of (f, g; 0, h), where g is not 0.
template <class R>
R smaller_singular_value(R f, R g, R h) {
    const auto [small, large] = std::minmax({magnitude(f), magnitude(h)});
    return 2 * small * (large / (length_of(large + small, g) + length_of(large - small, g)));
}

// The SVD of the block at rows i and i + 1, with the signs of dlasv2. Every result has a small relative error.
template <class R, class T>
void decompose_pair(R* d, R* e, Index i, const Matrix<T>& u, const Matrix<T>& v) {
    const bool is_rising = magnitude(d[i + 1]) > magnitude(d[i]);  // then this works on the reversed transpose
    const R f = d[is_rising ? i + 1 : i];
    const R h = d[is_rising ? i : i + 1];
    const R g = std::exchange(e[i], R(0));
    Givens<R> right{};
    Givens<R> left{};
    if (magnitude(f) < unit_roundoff<R> * magnitude(g)) {
        right = {f / g, 1};
        left = {1, h / g};
        d[i] = g;
    } else {
        const R slope = g / f;
        const R gap = (magnitude(f) - magnitude(h)) / magnitude(f);
        const R lengths[] = {length_of(2 - gap, slope), length_of(gap, slope)};
        const R growth = (lengths[0] + lengths[1]) / 2;
        right = Givens<R>::zeroing(2, (slope / (lengths[0] + 2 - gap) + slope / (lengths[1] + gap)) * (1 + growth));
        left = {(right.c + right.s * slope) / growth, h / f * right.s / growth};
        d[i] = f * growth;
    }
    d[i + 1] = f / d[i] * h;
    (is_rising ? Givens<R>{right.s, right.c} : left).turn_columns(u, i, i + 1);
    (is_rising ? Givens<R>{left.s, left.c} : right).turn_columns(v, i, i + 1);
}

// With no shift there is no subtraction, so every entry keeps a small relative error.
template <class R, class T>
void sweep_without_shift(const Chain<R>& chain, Index last, const Matrix<T>& u, const Matrix<T>& v) {
    const Strided<R> d = chain.d;
    const Strided<R> e = chain.e;
    Givens<R> right{};
    Givens<R> left{};
    for (Index i = 0; i < last; ++i) {
        right = Givens<R>::zeroing(d[i] * right.c, e[i]);
        if (i > 0) e[i - 1] = left.s * right.r;
        left = Givens<R>::zeroing(left.c * right.r, d[i + 1] * right.s);
        d[i] = left.r;
        right.turn_columns(v, chain.column(i), chain.column(i + 1));
        left.turn_columns(u, chain.column(i), chain.column(i + 1));
    }
    e[last - 1] = d[last] * right.c * left.s;
    d[last] = d[last] * right.c * left.c;
}

template <class R, class T>
void sweep_with_shift(const Chain<R>& chain, Index last, R shift, const Matrix<T>& u, const Matrix<T>& v) {
    const Strided<R> d = chain.d;
    const Strided<R> e = chain.e;
    R x = (magnitude(d[0]) - shift) * (std::copysign(R(1), d[0]) + shift / d[0]);
    R bulge = e[0];
    for (Index i = 0; i < last; ++i) {
        const auto right = Givens<R>::zeroing(x, bulge);
        if (i > 0) e[i - 1] = right.r;
        const R above = right.c * e[i] - right.s * d[i];
        const R corner = right.c * d[i + 1];
        const auto left = Givens<R>::zeroing(right.c * d[i] + right.s * e[i], right.s * d[i + 1]);
        d[i] = left.r;
        x = e[i] = left.c * above + left.s * corner;
        d[i + 1] = left.c * corner - left.s * above;
        if (i + 1 < last) {
            bulge = left.s * e[i + 1];
            e[i + 1] *= left.c;
        }
        right.turn_columns(v, chain.column(i), chain.column(i + 1));
        left.turn_columns(u, chain.column(i), chain.column(i + 1));
    }
}

// Estimates the least singular value, within a factor of sqrt(n). It stops, with a negative result, at the first
// off-diagonal entry for which splits(i, the estimate so far) holds.
template <class R, class Splits>
R least_value_unless(const Chain<R>& chain, Index last, const Splits& splits) {
    R estimate = magnitude(chain.d[0]);
    R least = estimate;
    for (Index i = 0; i < last; ++i) {
        if (splits(i, estimate)) return -1;
        if (estimate > 0) estimate = magnitude(chain.d[i + 1]) * (estimate / (estimate + magnitude(chain.e[i])));
        least = std::min(least, estimate);
    }
    return least;
}

// U and V receive the rotations. The values are left in no order. Returns whether it converged.
template <class R, class T>
bool iterate_bidiagonal(Index n, R* d, R* e, const Matrix<T>& u, const Matrix<T>& v, Splitting splitting) {
    const R tolerance = splitting == Splitting::strict ? epsilon<Real<T>> : netlib_tolerance<Real<T>>;
    const R factor = scale_chain(n, d, e, safe_scale<R>);
    const R least = least_value_unless(Chain<R>(d, e, {0, n}, false), n - 1, [](Index, R) { return false; });
    const R negligible = std::max(tolerance * least / square_root(R(n)), R(6 * n * n) * std::numeric_limits<R>::min());
    Index sweeps_left = most_sweeps_per_value * n;
    Range swept{0, 0};
    bool upwards = false;
    for (Index end = n; end > 1;) {
        Range block{end - 1, end};
        R largest = magnitude(d[block.begin]);
        for (; block.begin > 0 && magnitude(e[block.begin - 1]) > negligible; --block.begin)
            largest = std::max({largest, magnitude(d[block.begin - 1]), magnitude(e[block.begin - 1])});
        if (block.begin > 0) e[block.begin - 1] = 0;
        if (block.size() == 2) decompose_pair(d, e, block.begin, u, v);
        if (block.size() <= 2) {
            end = block.begin;
            continue;
        }
        // A new block is swept from its larger end. An upward sweep is a downward one on the reversed transpose.
        if (block.within(swept).empty()) upwards = magnitude(d[block.begin]) < magnitude(d[end - 1]);
        const Chain<R> chain(d, e, block, upwards);
        const Index last = block.size() - 1;
        const auto splits = [&](Index i, R size) {
            if (splitting == Splitting::strict)
                size = std::min({size, magnitude(chain.d[i]), magnitude(chain.d[i + 1])});
            if (magnitude(chain.e[i]) <= tolerance * size) chain.e[i] = 0;
            return chain.e[i] == 0;
        };
        const R smallest = splits(last - 1, magnitude(chain.d[last])) ? -1 : least_value_unless(chain, last, splits);
        if (smallest < 0) continue;
        if (--sweeps_left < 0) return false;
        swept = block;
        // A shift makes errors of epsilon times the largest value, so it is used only if the smallest can tolerate
        // that.
        const bool may_shift = R(n) * netlib_tolerance<Real<T>> * smallest > unit_roundoff<Real<T>> * largest;
        const R shift = may_shift ? smaller_singular_value(chain.d[last - 1], chain.e[last - 1], chain.d[last]) : 0;
        if (shift > square_root(R(unit_roundoff<Real<T>>)) * magnitude(chain.d[0]))
            sweep_with_shift(chain, last, shift, upwards ? v : u, upwards ? u : v);
        else sweep_without_shift(chain, last, upwards ? v : u, upwards ? u : v);
    }
    for (Index j = 0; j < n; ++j) {
        if (d[j] < 0) scale(v.rows, Real<T>(-1), v.column(j));
        d[j] = magnitude(d[j]);
    }
    unscale(n, d, factor);
    return true;
}

// Rotations from the left make a lower bidiagonal matrix upper. U receives them.
template <class R, class T>
void make_upper(Index n, R* d, R* e, const Matrix<T>& u) {
    const R factor = scale_chain(n, d, e, safe_scale<R>);
    for (Index i = 0; i + 1 < n; ++i) {
        const auto g = Givens<R>::zeroing(d[i], e[i]);
        d[i] = g.r;
        e[i] = g.s * d[i + 1];
        d[i + 1] *= g.c;
        g.turn_columns(u, i, i + 1);
    }
    unscale(n, d, factor);
    unscale(n - 1, e, factor);
}

}  // namespace hpc::lapack
