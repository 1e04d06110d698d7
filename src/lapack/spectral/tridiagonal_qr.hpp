// Eigenvalues of a tridiagonal matrix by the implicit QL or QR iteration (Bowdler, Martin, Reinsch and Wilkinson,
// 1968). The tests, the direction and the 2 x 2 formula are those of dsteqr, which gives the vectors Netlib's signs.
#pragma once

#include "src/lapack/spectral/chain.hpp"

namespace hpc::lapack {

// Diagonalizes the block at rows i and i + 1, with the eigenvalue of larger magnitude first, as dlaev2 does.
template <class R, class T>
void diagonalize_pair(R* d, R* e, Index i, const Matrix<T>& q) {
    const R sum = d[i] + d[i + 1];
    const R difference = d[i] - d[i + 1];
    const R coupling = std::exchange(e[i], R(0));
    const R root = length_of(difference, 2 * coupling);
    const R larger = (sum < 0 ? sum - root : sum + root) / 2;
    // The other comes from the determinant, since sum - root would cancel.
    const auto [small, large] = std::minmax(d[i], d[i + 1], [](R a, R b) { return magnitude(a) < magnitude(b); });
    const R smaller = sum == 0 ? -larger : large / larger * small - coupling / larger * coupling;
    d[i] = larger;
    d[i + 1] = smaller;
    if (q.rows == 0) return;
    const R pivot = difference < 0 ? difference - root : difference + root;
    const R length =
        std::copysign(length_of(pivot, 2 * coupling), magnitude(pivot) > magnitude(2 * coupling) ? pivot : -coupling);
    const R c = -2 * coupling / length;
    const R s = pivot / length;
    ((sum < 0) == (difference < 0) ? Givens<R>{-s, c} : Givens<R>{c, s}).turn_columns(q, i, i + 1);
}

// One QL sweep from `last` up to `first`, with Wilkinson's shift.
template <class R, class T>
void sweep_tridiagonal(const Chain<R>& chain, Index first, Index last, const Matrix<T>& q) {
    const Strided<R> d = chain.d;
    const Strided<R> e = chain.e;
    const R half = (d[first + 1] - d[first]) / 2;
    R x = d[last] - d[first] + e[first] * (e[first] / (half + std::copysign(length_of(half, e[first]), half)));
    Givens<R> g{1, 1};
    R moved = 0;  // from the diagonal of one row to that of the next
    for (Index i = last - 1; i >= first; --i) {
        const R coupling = g.c * e[i];
        g = Givens<R>::zeroing(x, g.s * e[i]);
        if (i + 1 < last) e[i + 1] = g.r;
        const R below = d[i + 1] - moved;
        const R mixed = (d[i] - below) * g.s + 2 * g.c * coupling;
        moved = g.s * mixed;
        d[i + 1] = below + moved;
        x = g.c * mixed - coupling;
        g.turn_columns(q, chain.column(i + 1), chain.column(i));
    }
    d[first] -= moved;
    e[first] = x;
}

// Sweeps start at the larger end, and values converge at the smaller, which keeps those of a graded block accurate.
template <class R, class T>
bool iterate_on_block(R* d, R* e, Range block, const Matrix<T>& q) {
    constexpr R unit = unit_roundoff<Real<T>>;
    const Index n = block.size();
    const Chain<R> chain(d, e, block, magnitude(d[block.end - 1]) < magnitude(d[block.begin]));
    const auto is_coupled = [&](Index i) {
        return chain.e[i] * chain.e[i] >
               unit * unit * magnitude(chain.d[i]) * magnitude(chain.d[i + 1]) + std::numeric_limits<R>::min();
    };
    Index sweeps_left = most_sweeps_per_value * n;
    for (Index first = 0; first < n;) {
        Index last = first;
        while (last + 1 < n && is_coupled(last)) ++last;
        if (last + 1 < n) chain.e[last] = 0;
        if (last == first + 1) diagonalize_pair(d, e, min(chain.column(first), chain.column(last)), q);
        if (last <= first + 1) first = last + 1;
        else if (--sweeps_left < 0) return false;
        else sweep_tridiagonal(chain, first, last, q);
    }
    return true;
}

// Q receives the rotations. The values are left in no order. Returns whether it converged.
template <class R, class T>
bool iterate_tridiagonal(Index n, R* d, R* e, const Matrix<T>& q) {
    bool converged = true;
    for (Index first = 0; first < n;) {
        const Range block{first, end_of_block<Real<T>>(n, d, e, first)};
        const R factor = scale_chain(block.size(), d + first, e + first, safe_scale<R>);
        converged = iterate_on_block(d, e, block, q) && converged;
        unscale(block.size(), d + first, factor);
        first = block.end;
    }
    return converged;
}

}  // namespace hpc::lapack
