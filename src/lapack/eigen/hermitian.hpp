// Eigenvalues and eigenvectors of a symmetric or Hermitian matrix: tridiagonal reduction, the tridiagonal problem, and
// the back-transformation. Input that is not finite gives NaN results, and fails.
#pragma once

#include "src/lapack/householder/orthogonal.hpp"
#include "src/lapack/scratch.hpp"
#include "src/lapack/spectral/problems.hpp"

namespace hpc::lapack {

// Eigenvalues selected by index, or by the interval (low, high], as in dsyevr.
template <class R>
struct Selection {
    Range ranks;
    R low = -std::numeric_limits<R>::infinity(), high = std::numeric_limits<R>::infinity();
    R tolerance = 0;  // the absolute error that is acceptable, or 0 for a rounding unit of the norm

    bool is_by_rank() const { return std::isinf(low) && std::isinf(high); }
    R clamped(R value) const { return value > low ? std::min(value, high) : std::nextafter(low, high); }
};

template <class T>
struct Hermitian {
    Matrix<T> a;
    bool lower;
    T* tau;  // room for n - 1 elements
    Spare spare = {};

    // All eigenvalues, ascending. With vectors, those overwrite A. `e` has room for n - 1 numbers.
    [[nodiscard]] bool solve(bool with_vectors, Real<T>* values, Real<T>* e) const;

    // The selected eigenvalues. Z has room for their vectors, or no rows. `room` holds 7 n numbers.
    [[nodiscard]] bool solve_some(const Selection<Real<T>>& selection, Index& count, Real<T>* values,
                                  const Matrix<T>& z, Real<T>* room) const;

    // dsytrd: A = Q T Q', where the reflectors of Q are left in A and tau.
    void tridiagonalize(Real<T>* d, Real<T>* e) const;
};

// The Q of dsytrd, without the row and the column in which it is the identity.
template <class T>
Orthogonal<T> tridiagonal_basis(const Matrix<const T>& a, bool lower, const T* tau) {
    const Index n = a.rows;
    return {{lower ? a.block({1, n}, {0, n - 1}) : a.block({0, n - 1}, {1, n}), !lower}, tau};
}

template <class R>
void make_peaks_positive(const Matrix<R>& z) {
    for (Index j = 0; j < z.cols; ++j)
        if (z(kernels<R>().vectors.largest(z.rows, &z(0, j)), j) < 0) scale(z.rows, R(-1), z.column(j));
}

// Solves for a selection on the tridiagonal matrix, which is `factor` times the user's. The vectors have the signs that
// dstein and dstemr give them. `room` holds 5 n numbers.
template <class R>
bool solve_selected(Tridiagonal<R> t, R factor, const Selection<R>& selection, Index& count, R* values,
                    const Matrix<R>& z, R* room) {
    Range ranks = selection.ranks;
    {
        const QuietAttempt quiet;  // a bound may overflow, to no harm
        if (!selection.is_by_rank())
            ranks = ranks.within({t.count_up_to(selection.low * factor), t.count_up_to(selection.high * factor)});
        // Only bisection guarantees that a value lies on the side of a bound that the Sturm count puts it on.
        if (!selection.is_by_rank()) t.noise = 0;
        if (selection.tolerance > 0 && selection.tolerance * factor < epsilon<R> * t.noise) t.noise = 0;
    }
    count = max(ranks.size(), 0);
    if (count == 0) return true;
    const Matrix<R> vectors = z.left_of(z.rows > 0 ? count : 0);
    const bool solved = t.solve_some(ranks, values, vectors, room);
    unscale(count, values, factor);
    for (Index j = 0; j < count && !selection.is_by_rank(); ++j) values[j] = selection.clamped(values[j]);
    // dstemr solves order 2 by the formula that the QR iteration uses.
    if (t.n > 2 || count < t.n) make_peaks_positive(vectors);
    return solved;
}

}  // namespace hpc::lapack
