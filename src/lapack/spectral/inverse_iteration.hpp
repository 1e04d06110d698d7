// Eigenvectors of a tridiagonal matrix, whose norm is near 1, from its eigenvalues (Peters and Wilkinson, 1971).
#pragma once

#include "src/lapack/spectral/solvers.hpp"

namespace hpc::lapack {

// The LU factorization of T - shift with partial pivoting, in 5 n numbers. Tiny pivots are raised.
template <class R>
class ShiftedLu {
public:
    ShiftedLu(const Tridiagonal<R>& t, R shift, R* room)
        : n_(t.n), inverses_(room), next_(room + n_), after_(next_ + n_), factors_(after_ + n_), swaps_(factors_ + n_) {
        const auto raised = [](R pivot) { return std::copysign(std::fmax(magnitude(pivot), epsilon<R> / 4), pivot); };
        R pivot = t.d[0] - shift;
        R beside = n_ > 1 ? t.e[0] : 0;
        for (Index i = 0; i + 1 < n_; ++i) {
            const R rows[2][3] = {{pivot, beside, 0}, {t.e[i], t.d[i + 1] - shift, i + 2 < n_ ? t.e[i + 1] : 0}};
            const int first = magnitude(t.e[i]) > magnitude(pivot) ? 1 : 0;
            swaps_[i] = R(first);
            inverses_[i] = 1 / raised(rows[first][0]);
            next_[i] = rows[first][1];
            after_[i] = rows[first][2];
            factors_[i] = rows[1 - first][0] * inverses_[i];
            pivot = rows[1 - first][1] - factors_[i] * next_[i];
            beside = rows[1 - first][2] - factors_[i] * after_[i];
        }
        inverses_[n_ - 1] = 1 / raised(pivot);
    }

    // Only the direction counts, so x is scaled down whenever it grows large.
    void solve(R* x) const {
        for (Index i = 0; i + 1 < n_; ++i) {
            if (swaps_[i] != 0) std::swap(x[i], x[i + 1]);
            x[i + 1] -= factors_[i] * x[i];
        }
        constexpr R large = R(0x1p60);
        for (Index i = n_ - 1; i >= 0; --i) {
            x[i] = (x[i] - (i + 2 < n_ ? after_[i] * x[i + 2] : 0) - (i + 1 < n_ ? next_[i] * x[i + 1] : 0)) *
                   inverses_[i];
            if (magnitude(x[i]) > large) scale(n_, 1 / large, Strided<R>{x, 1});
        }
    }

private:
    Index n_;
    R *inverses_, *next_, *after_, *factors_, *swaps_;
};

template <class R>
R largest_residual(const Tridiagonal<R>& t, R value, const R* x) {
    R largest = 0;
    for (Index i = 0; i < t.n; ++i)
        largest = larger(largest, magnitude((t.d[i] - value) * x[i] + (i > 0 ? t.e[i - 1] * x[i - 1] : 0) +
                                            (i + 1 < t.n ? t.e[i] * x[i + 1] : 0)));
    return largest;
}

// Returns whether every residual came out small. Each vector is made orthogonal to all the earlier ones.
template <class R>
bool iterate_inversely(const Tridiagonal<R>& t, const R* values, const Matrix<R>& z, R* room) {
    constexpr int least_steps = 2;
    constexpr int most_steps = 12;
    const R acceptable = (8 + square_root(R(t.n))) * epsilon<R>;
    std::uint32_t random = 1;
    bool all_are_small = true;
    R shift = 0;
    for (Index j = 0; j < z.cols; ++j) {
        // Equal shifts would favour the same vector each time.
        shift = j > 0 ? std::fmin(std::fmax(values[j], shift + 2 * epsilon<R>), values[j] + acceptable / 2) : values[j];
        const ShiftedLu<R> lu(t, shift, room);
        const Strided<R> x = z.column(j);
        for (Index i = 0; i < t.n; ++i) x[i] = R(std::int32_t(random = random * 1664525 + 1013904223)) * R(0x1p-31);
        const auto set_length = [&] {
            const R length = level1::norm<R>(t.n, x);
            if (has_reciprocal(length)) scale(t.n, 1 / length, x);
            return length;
        };
        bool is_small = false;
        for (int step = 1; step <= most_steps && !is_small; ++step) {
            lu.solve(x.data);
            set_length();
            // Once more if the earlier vectors made up most of it, since the rest is then inaccurate.
            for (int pass = 0; pass < 3; ++pass) {
                for (Index earlier = 0; earlier < j; ++earlier)
                    axpy(t.n, -dot<R>(t.n, z.column(earlier), x), z.column(earlier), x);
                if (set_length() > R(0.7)) break;
            }
            is_small = step >= least_steps && largest_residual(t, values[j], x.data) <= acceptable;
        }
        all_are_small = all_are_small && is_small;
    }
    return all_are_small;
}

}  // namespace hpc::lapack
