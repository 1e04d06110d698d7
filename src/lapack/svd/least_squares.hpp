// The least-squares solution of least norm, for a matrix of any rank, by its singular values.
#pragma once

#include "src/lapack/svd/decompose.hpp"

namespace hpc::lapack {

template <class T>
class LeastNorm {
    using R = Real<T>;

public:
    // B has as many rows as A's longer side. Values up to `cutoff` times the largest count as zero.
    LeastNorm(const Matrix<T>& a, const Matrix<T>& b, R* values, R cutoff, const SvdRoom<T>& room)
        : is_wide_(a.rows < a.cols),
          tall_(is_wide_ ? a.transposed() : a),
          b_(b),
          given_(b.above(a.rows)),
          solution_(b.above(a.cols)),
          n_(tall_.cols),
          values_(values),
          cutoff_(cutoff),
          room_(room) {}

    Index rank() const { return rank_; }

    // If A is not finite, the results are NaN and it fails.
    bool solve() {
        if (n_ == 0) return true;
        const R size = largest_part<T>(tall_);
        if (!std::isfinite(size)) {
            std::fill_n(values_, n_, not_a_number<R>);
            fill(solution_, not_a_number<R>);
            return false;
        }
        const R b_size = largest_part<T>(given_);
        const R a_scale = safe_scale(size);
        const R b_scale = std::isfinite(b_size) ? safe_scale(b_size) : 1;
        level3::scale<T>(b_scale, given_);
        set_zero(b_.below(given_.rows));
        const std::optional<bool> outcome = solve_in_copy(a_scale);
        const bool solved = outcome ? *outcome : solve_in_place(a_scale);
        unscale_solution(solution_, a_scale, b_scale);
        level3::scale<T>(1 / b_scale, b_.below(solution_.rows));
        unscale(n_, values_, a_scale);
        return solved;
    }

private:
    void count_rank() {
        rank_ = std::partition_point(values_, values_ + n_, [&](R value) { return value > cutoff_ * values_[0]; }) -
                values_;
    }

    void divide_by_values(const Matrix<T>& c) const {
        for (Index j = 0; j < c.cols; ++j)
            for (Index i = 0; i < n_; ++i) c(i, j) = i < rank_ ? divide(c(i, j), T(values_[i])) : T(0);
    }

    // The tall one of A and its adjoint is Q B P'. Nothing if there is no memory.
    std::optional<bool> solve_in_copy(R factor) {
        // LAPACK's crossover, even for a few columns: with the least cutoff, the order of the steps can decide the
        // rank.
        const Reduction<T> reduction(tall_.rows, n_, values_, room_, true, tall_.rows >= 8 * n_ / 5);
        R* kept = nullptr;
        Matrix<R> bases[2];
        Matrix<T> basis;
        Matrix<T> middle;
        const Scratch scratch([&](Arena& arena) {
            kept = arena.array<R>(4 * n_);
            for (Matrix<R>& each : bases) each = arena.matrix<R>(n_, n_);
            basis = arena.matrix<T>(n_, n_);
            middle = arena.matrix<T>(n_, b_.cols);
        });
        if (!reduction.has_memory() || scratch.failed()) return {};
        reduction.reduce({tall_, is_wide_}, factor, true);
        const Matrix<T> c = b_.above(n_);
        is_wide_ ? reduction.p().adjoint().apply(c.below(1)) : reduction.apply_q_adjoint(b_);

        const Bidiagonal<R> original{n_, kept, kept + n_};
        std::copy_n(values_, n_, original.d);
        std::copy_n(room_.e, n_ - 1, original.e);
        reduction.bidiagonal().find_values(kept + 2 * n_);
        count_rank();
        bool solved = true;
        if (rank_ == n_) {
            substitute(original, c);
        } else {
            solved = original.solve(bases[0], bases[1]);
            copy_real(bases[is_wide_ ? 1 : 0], basis);
            level3::multiply(1, basis.transposed(), c, 0, middle);
            divide_by_values(middle);
            copy_real(bases[is_wide_ ? 0 : 1], basis);
            level3::multiply(1, basis, middle, 0, c);
        }
        is_wide_ ? reduction.apply_q(b_, n_) : reduction.p().apply(c.below(1));
        return solved;
    }

    // At full rank no vectors are needed.
    void substitute(const Bidiagonal<R>& b, const Matrix<T>& c) const {
        for (Index j = 0; j < c.cols; ++j) {
            for (Index done = 0; done < n_; ++done) {
                const Index i = is_wide_ ? done : n_ - 1 - done;
                const Index last = is_wide_ ? i - 1 : i + 1;
                c(i, j) = divide(done > 0 ? c(i, j) - b.e[min(i, last)] * c(last, j) : c(i, j), T(b.d[i]));
            }
        }
    }

    // The vectors of one side replace A, and the rotations of the other go straight to B.
    bool solve_in_place(R factor) {
        const BidiagonalForm<T> form{tall_, values_, room_.e, room_.taus, room_.taus + n_};
        const Matrix<T> c = b_.above(n_);
        level3::scale<T>(factor, tall_);
        bidiagonalize(form);
        is_wide_ ? form.p().transposed().apply(c.below(1)) : form.q().adjoint().apply(b_);
        is_wide_ ? generate_q(form, tall_) : generate_p_adjoint(form, tall_.above(n_));
        const Matrix<T> basis = is_wide_ ? tall_ : tall_.above(n_).transposed();
        const Matrix<T> u = is_wide_ ? basis : c.transposed();
        const Matrix<T> v = is_wide_ ? c.transposed() : basis;
        const R own_factor = normalize(n_, form.d, form.e);
        const bool solved = iterate_bidiagonal(n_, form.d, form.e, u, v);
        sort_values(n_, form.d, false, u, v);
        unscale(n_, form.d, own_factor);
        count_rank();
        divide_by_values(c);
        for (Index j = 0; j < c.cols; ++j) {
            std::copy_n(&c(0, j), n_, room_.taus);
            multiply_vector(1, {basis, true}, {room_.taus, 1}, 0, solution_.column(j));
        }
        return solved;
    }

    bool is_wide_;
    Matrix<T> tall_, b_, given_, solution_;
    Index n_;
    R* values_;
    R cutoff_;
    SvdRoom<T> room_;
    Index rank_ = 0;
};

}  // namespace hpc::lapack
