// Eigenvectors of a tridiagonal matrix from its eigenvalues, as in dstein (Peters and Wilkinson, 1971).
#pragma once

#include "src/lapack/spectral/problems.hpp"

namespace hpc::lapack {

// A tridiagonal matrix, read as if it were scaled to a norm near 1.
template <class R>
struct Normalized {
    Normalized(Index order, const R* diagonal, const R* beside, R given_noise)
        : n(order),
          factor(normalizer(largest_in_chain(n, diagonal, beside))),
          noise(std::min(given_noise, 1 / factor) * factor),
          d_(diagonal),
          e_(beside) {}

    R d(Index i) const { return factor * d_[i]; }
    R e(Index i) const { return factor * e_[i]; }

    Index n;
    R factor, noise;

private:
    const R *d_, *e_;
};

// dlagtf: the LU factorization of T - shift with partial pivoting, in 5 n numbers. A pivot below the rounding errors of
// its own row is raised to their size.
template <class R>
class ShiftedLu {
public:
    ShiftedLu(const Normalized<R>& t, R shift, R* room)
        : n_(t.n), inverses_(room), next_(room + n_), after_(next_ + n_), factors_(after_ + n_), swaps_(factors_ + n_) {
        const auto raised = [&](R pivot, Index i) {
            const R error = epsilon<R> / 4 * std::max(magnitude(t.d(i)) + magnitude(shift), t.noise);
            return std::copysign(std::max({magnitude(pivot), error, least_pivot}), pivot);
        };
        R pivot = t.d(0) - shift;
        R beside = n_ > 1 ? t.e(0) : 0;
        for (Index i = 0; i + 1 < n_; ++i) {
            const R rows[2][3] = {{pivot, beside, 0}, {t.e(i), t.d(i + 1) - shift, i + 2 < n_ ? t.e(i + 1) : 0}};
            const int first = magnitude(t.e(i)) > magnitude(pivot) ? 1 : 0;
            swaps_[i] = R(first);
            inverses_[i] = 1 / raised(rows[first][0], i);
            next_[i] = rows[first][1];
            after_[i] = rows[first][2];
            factors_[i] = rows[1 - first][0] * inverses_[i];
            pivot = rows[1 - first][1] - factors_[i] * next_[i];
            beside = rows[1 - first][2] - factors_[i] * after_[i];
        }
        inverses_[n_ - 1] = 1 / raised(pivot, n_ - 1);
    }

    // Only the direction counts, so x is scaled down whenever it grows large.
    void solve(R* x) const {
        for (Index i = 0; i + 1 < n_; ++i) {
            if (swaps_[i] != 0) std::swap(x[i], x[i + 1]);
            x[i + 1] -= factors_[i] * x[i];
        }
        for (Index i = n_ - 1; i >= 0; --i) {
            x[i] = (x[i] - (i + 2 < n_ ? after_[i] * x[i + 2] : 0) - (i + 1 < n_ ? next_[i] * x[i + 1] : 0)) *
                   inverses_[i];
            if (magnitude(x[i]) > large) scale(n_, 1 / magnitude(x[i]), Strided<R>{x, 1});
        }
    }

private:
    static constexpr R large = R(0x1p30);
    static constexpr R least_pivot = 64 * large / std::numeric_limits<R>::max();

    Index n_;
    R *inverses_, *next_, *after_, *factors_, *swaps_;
};

template <class R>
R largest_residual(const Normalized<R>& t, R value, const R* x) {
    R largest = 0;
    for (Index i = 0; i < t.n; ++i)
        largest = larger(largest, magnitude((t.d(i) - value) * x[i] + (i > 0 ? t.e(i - 1) * x[i - 1] : 0) +
                                            (i + 1 < t.n ? t.e(i) * x[i + 1] : 0)));
    return largest;
}

template <class R>
R hoped_residual(Index n) {
    return (8 + square_root(R(n))) * epsilon<R>;
}

// |x|' |T| |x|: how far relative errors in the entries move the eigenvalue of x.
template <class R>
R sensitivity(const Normalized<R>& t, const R* x) {
    R sum = 0;
    for (Index i = 0; i < t.n; ++i)
        sum += magnitude(x[i]) * (magnitude(t.d(i) * x[i]) + (i + 1 < t.n ? magnitude(2 * t.e(i) * x[i + 1]) : 0));
    return std::min(std::max(sum, t.noise), R(1));
}

// Returns the largest residual, over the norm. Each vector is made orthogonal to all the earlier ones.
template <class R>
R iterate_inversely(const Normalized<R>& t, const R* values, const Matrix<R>& z, R* room) {
    constexpr int least_steps = 2;
    constexpr int most_steps = 12;
    const R hoped = hoped_residual<R>(t.n);
    Pseudorandom<R> random;
    R worst = 0;
    R shift = 0;
    for (Index j = 0; j < z.cols; ++j) {
        const R value = values[j] * t.factor;
        // Shifts that differ by less than the rounding errors would favour the same vector each time.
        const R unit = j > 0 ? sensitivity(t, &z(0, j - 1)) : 0;
        shift = std::clamp(shift + 2 * epsilon<R> * unit, value, value + hoped / 2 * unit);
        const ShiftedLu<R> lu(t, shift, room);
        const Strided<R> x = z.column(j);
        for (Index i = 0; i < t.n; ++i) x[i] = random.next();
        const auto set_length = [&] {
            const R length = level1::norm<R>(t.n, x);
            if (has_reciprocal(length)) scale(t.n, 1 / length, x);
            return length;
        };
        R residual = 1;
        for (int step = 1; step <= most_steps && !(residual <= hoped); ++step) {
            lu.solve(x.data);
            set_length();
            // Orthogonalize again after heavy cancellation, which leaves the remainder inaccurate.
            bool is_independent = false;
            for (int pass = 0; pass < 3 && !is_independent; ++pass) {
                for (Index earlier = 0; earlier < j; ++earlier)
                    axpy(t.n, -dot<R>(t.n, z.column(earlier), x), z.column(earlier), x);
                is_independent = set_length() > R(0.7);
            }
            if (step >= least_steps && is_independent) residual = largest_residual(t, value, x.data);
        }
        worst = larger(worst, residual);
    }
    return worst;
}

}  // namespace hpc::lapack
