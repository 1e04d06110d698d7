// Eigenvalues and eigenvectors of a symmetric or Hermitian matrix: a reduction to tridiagonal form, that problem, and
// the way back. Input that is not finite gives NaN results, and fails.
#pragma once

#include "src/lapack/eigen/tridiagonalize.hpp"
#include "src/lapack/eigen/two_stage.hpp"
#include "src/lapack/spectral/rotations.hpp"
#include "src/lapack/spectral/solvers.hpp"

namespace hpc::lapack {

// The Q of tridiagonalize(), without the row and the column in which it is the identity.
template <class T>
Orthogonal<T> tridiagonal_basis(const Matrix<const T>& a, bool lower, const T* tau) {
    const Index n = a.rows;
    return {{lower ? a.block({1, n}, {0, n - 1}) : a.block({0, n - 1}, {1, n}), !lower}, tau};
}

template <class T>
class HermitianProblem {
    using R = Real<T>;

public:
    // An upper triangle is the lower one of the conjugate matrix, in the transposed view. `tau` has room for n - 1
    // elements.
    HermitianProblem(const Matrix<T>& a, bool lower, T* tau)
        : whole_(a), a_(lower ? a : a.transposed()), n_(a.rows), is_conjugate_(!lower), tau_(tau) {
        for (Index j = 0; j < n_ && is_complex<T>; ++j) a(j, j) = real(a(j, j));
        const R size = largest_part<T>(a_, lower_triangle);
        factor_ = std::isfinite(size) ? safe_scale(size) : not_a_number<R>;
        if (is_finite()) level3::scale<T>(factor_, a_, lower_triangle);
    }

    // With vectors, they replace all of A. `e` has room for n - 1 numbers.
    bool solve(bool with_vectors, R* values, R* e) const {
        if (!is_finite()) return give_up(n_, values, with_vectors ? whole_ : no_vectors<T>());
        bool solved = false;
        if (with_vectors) {
            const std::optional<bool> outcome = solve_beside(values, e);
            solved = outcome ? *outcome : solve_in_place(values, e);
        } else {
            reduce_for_values(values, e);
            solved = Tridiagonal<R>{n_, values, e}.solve(no_vectors<R>());
        }
        unscale(n_, values, factor_);
        return solved;
    }

    // Those of some ranks that also lie in (low, high]. Z has room for their vectors, or no rows. `room` holds 7 n
    // numbers.
    bool solve_some(Range ranks, R low, R high, Index& count, R* values, const Matrix<T>& z, R* room) const {
        count = 0;
        const bool is_by_rank = std::isinf(low) && std::isinf(high);
        if (!is_finite())
            return give_up(count = is_by_rank ? ranks.size() : 0, values, z.left_of(is_by_rank ? ranks.size() : 0));
        const Tridiagonal<R> t{n_, room, room + n_};
        z.rows > 0 ? tridiagonalize(a_, t.d, t.e, tau_) : reduce_for_values(t.d, t.e);
        const R factor = normalize(n_, t.d, t.e);
        if (!is_by_rank) {
            const QuietAttempt quiet;  // a bound may overflow, to no harm
            ranks = ranks.within({t.count_up_to(low * factor_ * factor), t.count_up_to(high * factor_ * factor)});
        }
        if (ranks.empty()) return true;
        count = ranks.size();
        const Matrix<T> vectors = z.rows > 0 ? z.left_of(count) : z;
        const bool solved = count == n_ ? t.solve(real_part_room(vectors))
                                        : t.solve_some(ranks, values, real_part_room(vectors), room + 2 * n_);
        if (count == n_) std::copy_n(t.d, n_, values);
        unscale(count, values, factor);
        unscale(count, values, factor_);
        if (z.rows > 0) transform_back(a_, vectors);
        return solved;
    }

private:
    bool is_finite() const { return !std::isnan(factor_); }

    static bool give_up(Index count, R* values, const Matrix<T>& z) {
        std::fill_n(values, count, not_a_number<R>);
        fill(z, not_a_number<R>);
        return false;
    }

    void reduce_for_values(R* d, R* e) const {
        if (n_ * parts<T> >= crossovers().two_stage_order) {
            Matrix<T> columns;
            const Scratch scratch([&](Arena& arena) { columns = is_conjugate_ ? arena.matrix<T>(n_, n_) : a_; });
            if (!scratch.failed() && is_conjugate_) copy(a_, columns, lower_triangle);
            if (!scratch.failed() && tridiagonalize_in_two_stages(columns, d, e)) return;
        }
        tridiagonalize(a_, d, e, tau_);
    }

    void transform_back(const Matrix<T>& reduced, const Matrix<T>& z) const {
        widen(z);
        const Orthogonal<T> q = tridiagonal_basis<T>(reduced, true, tau_);
        (is_conjugate_ ? q.conjugated() : q).apply(z.below(1));
    }

    // The reflectors are kept in a copy. Nothing if the order is small or there is no memory.
    std::optional<bool> solve_beside(R* values, R* e) const {
        if (n_ <= crossovers().leaf_order * 3 / 2) return {};
        Matrix<T> reduced;
        const Scratch scratch([&](Arena& arena) { reduced = arena.matrix<T>(n_, n_); });
        if (scratch.failed()) return {};
        copy(a_, reduced, lower_triangle);
        tridiagonalize(reduced, values, e, tau_);
        const bool solved = Tridiagonal<R>{n_, values, e}.solve(real_part_room(whole_));
        transform_back(reduced, whole_);
        return solved;
    }

    bool solve_in_place(R* values, R* e) const {
        for (Index j = 0; j < n_ && is_conjugate_; ++j)
            for (Index i = j + 1; i < n_; ++i) whole_(i, j) = conj(whole_(j, i));
        tridiagonalize(whole_, values, e, tau_);
        Orthogonal<T>::generate_shifted(whole_, tau_);
        const R factor = normalize(n_, values, e);
        const bool solved = iterate_tridiagonal(n_, values, e, whole_);
        sort_values(n_, values, true, whole_, no_vectors<T>());
        unscale(n_, values, factor);
        return solved;
    }

    Matrix<T> whole_, a_;
    Index n_;
    bool is_conjugate_;
    T* tau_;
    R factor_;  // that A has been multiplied by; NaN if it is not finite
};

// A tridiagonal problem for a Z of any type. With `updates`, Z is multiplied by the vectors instead of replaced.
template <class T>
bool solve_tridiagonal(const Tridiagonal<Real<T>>& t, const Matrix<T>& z, bool updates) {
    using R = Real<T>;
    const R factor = normalize(t.n, t.d, t.e);
    if (std::isnan(factor)) {
        std::fill_n(t.d, t.n, factor);
        return false;
    }
    // A complex Z times a real matrix is a real product with twice the rows.
    const Matrix<R> real_z = column_major(as_reals(z.data), z.rows * parts<T>, z.cols, z.col_step * parts<T>);
    Matrix<R> vectors;
    Matrix<R> old;
    const Scratch scratch([&](Arena& arena) {
        vectors = updates ? arena.matrix<R>(t.n, t.n) : real_part_room(z);
        old = arena.matrix<R>(real_z.rows, updates ? t.n : 0);
    });
    const bool solved = scratch.failed() ? iterate_tridiagonal(t.n, t.d, t.e, z) : t.solve(vectors);
    if (scratch.failed()) {
        sort_values(t.n, t.d, true, z, no_vectors<T>());
    } else if (updates) {
        copy(real_z, old);
        level3::multiply(1, old, vectors, 0, real_z);
    } else {
        widen(z);
    }
    unscale(t.n, t.d, factor);
    return solved;
}

}  // namespace hpc::lapack
