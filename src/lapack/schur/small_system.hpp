// The few equations that one or two diagonal blocks of a Schur form give, as in dlaln2, dlasy2 and dgesc2.
#pragma once

#include "src/lapack/dense.hpp"

namespace hpc::lapack {

template <class R>
struct Safeguards {
    R least_pivot;  // a smaller pivot is raised to this (smin)
    R limit;        // the largest size of a solution (bignum)
    bool perturbed = false;
};

// Far enough below overflow that long sums of such numbers are safe.
template <class R>
inline constexpr R huge = std::numeric_limits<R>::max() * epsilon<R>;

template <class T, int Most>
struct SmallSystem {
    using R = Real<T>;

    // By complete pivoting. x is the right-hand side, and then the solution times the result: a power of two that is 1
    // unless the solution would pass the limit.
    HPC_INLINE R solve(Safeguards<R>& guards) {
        int order[Most] = {};
        R least = std::numeric_limits<R>::max();
        for (int j = 0; j < n; ++j) {
            int row = j;
            order[j] = j;
            for (int i = j; i < n; ++i)
                for (int k = j; k < n; ++k)
                    if (magnitude(m[i][k]) > magnitude(m[row][order[j]])) row = i, order[j] = k;
            std::swap(m[j], m[row]);
            std::swap(x[j], x[row]);
            for (int i = 0; i < n; ++i) std::swap(m[i][j], m[i][order[j]]);
            if (magnitude(m[j][j]) < guards.least_pivot) m[j][j] = guards.least_pivot, guards.perturbed = true;
            least = std::min(least, magnitude(m[j][j]));
            for (int i = j + 1; i < n; ++i) {
                const T factor = divide(m[i][j], m[j][j]);
                for (int k = j + 1; k < n; ++k) m[i][k] = m[i][k] - factor * m[j][k];
                x[i] = x[i] - factor * x[j];
            }
        }
        R largest = 0;
        for (int i = 0; i < n; ++i) largest = std::max(largest, magnitude(x[i]));
        R scale = 1;
        // Scales further than needed, so that the caller seldom has to rescale everything again.
        if (const R bound = guards.limit / R(2 << n); largest / bound > least && std::isfinite(largest)) [[unlikely]] {
            const int exponent = std::ilogb(least) + std::ilogb(bound) - std::ilogb(largest) - 8;
            // In two steps, since the scale itself may underflow.
            for (const int half : {exponent / 2, exponent - exponent / 2}) {
                scale *= std::ldexp(R(1), half);
                for (int i = 0; i < n; ++i) x[i] = std::ldexp(R(1), half) * x[i];
            }
        }
        for (int j = n - 1; j >= 0; --j) {
            x[j] = divide(x[j], m[j][j]);
            for (int k = j + 1; k < n; ++k) x[j] = x[j] - divide(m[j][k], m[j][j]) * x[k];
        }
        for (int j = n - 1; j >= 0; --j) std::swap(x[j], x[order[j]]);
        return scale;
    }

    R least_row_size() const {
        R least = std::numeric_limits<R>::max();
        for (const auto& row : m)
            least = std::min(least, magnitude(std::ranges::max(row, {}, [](T entry) { return magnitude(entry); })));
        return least;
    }

    int n = Most;
    T m[Most][Most] = {};
    T x[Most] = {};
};

// Adds A X + Y B to the p q equations from `row` on. The unknowns of X and Y, both p x q, start at those two columns.
template <class T, int Most, class OfA, class OfB>
HPC_INLINE void add_sylvester_terms(SmallSystem<T, Most>& system, int p, int q, int row, std::pair<int, int> cols,
                                    const OfA& a, const OfB& b) {
    for (int j = 0; j < q; ++j) {
        for (int i = 0; i < p; ++i) {
            T* const equation = system.m[row + i + j * p];
            for (int k = 0; k < p; ++k) equation[cols.first + k + j * p] = equation[cols.first + k + j * p] + a(i, k);
            for (int k = 0; k < q; ++k) equation[cols.second + i + k * p] = equation[cols.second + i + k * p] + b(k, j);
        }
    }
}

}  // namespace hpc::lapack
