// dgelsd. It works on M, which is whichever of A and its transpose is tall. In the transposed case the rows of M belong
// to the unknowns, and its columns to the equations.
#include "src/lapack/svd/svd.hpp"

namespace hpc::lapack {
namespace {

template <class T>
class Solver {
    using R = Real<T>;

public:
    Solver(const LeastNorm<T>& problem, Index& rank)
        : is_wide_(problem.a.rows < problem.a.cols),
          n_(min(problem.a.rows, problem.a.cols)),
          problem_(problem),
          c_(problem.b.above(n_)),
          values_(problem.values),
          room_(problem.room),
          rank_(rank) {}

    bool solve(const Matrix<T>& m, R largest) const {
        // LAPACK's crossover, even for a few columns: with the least cutoff, the order of the steps can decide the
        // rank.
        const bool is_very_tall = m.rows > n_ && m.rows >= 8 * n_ / 5;
        const Grading<T> grading(m, is_very_tall ? Grading<T>::tall : Grading<T>::square, largest);
        grading.rows.apply_to_rows(m);
        grading.cols.apply_to_rows(m.transposed());
        (is_wide_ ? grading.cols : grading.rows).apply_to_rows(problem_.b);
        const std::optional<bool> outcome = is_very_tall ? solve_by_qr(m) : std::nullopt;
        const bool solved = outcome ? *outcome : solve_directly(m, grading.room_for_pivots());
        if (!is_wide_) grading.room_for_pivots().undo_in_rows(problem_.b);
        (is_wide_ ? grading.rows : grading.cols).undo_in_rows(problem_.b);
        return solved;
    }

private:
    // A wide problem needs Q at the end, so R is copied. Empty if there is no memory.
    std::optional<bool> solve_by_qr(const Matrix<T>& m) const {
        Matrix<T> r;
        Matrix<T> triangles;
        T* tau = nullptr;
        const bool keeps_triangles = c_.cols >= crossovers().narrowest_panel / 4;
        const Scratch scratch([&](Arena& arena) {
            r = is_wide_ ? arena.matrix<T>(n_, n_) : m.above(n_);
            tau = arena.array<T>(n_);
            triangles = arena.matrix<T>(keeps_triangles ? Orthogonal<T>::block_width(m.rows, n_) : 0, n_);
        });
        if (scratch.failed()) return {};
        Orthogonal<T>::factor(m, tau, triangles);
        const Orthogonal<T> q{.all = {m}, .tau = tau, .triangles = triangles};
        if (!is_wide_) q.adjoint().apply(problem_.b);
        is_wide_ ? copy(upper_of(m.above(n_)), r) : set_zero(r, without_diagonal(lower_triangle, true));
        const bool solved = solve(r, largest_part<T>(r));
        if (is_wide_) q.conjugated().apply(problem_.b, n_);
        return solved;
    }

    // M = Q B P', so its transpose is conj(P) transpose(B) transpose(Q).
    bool solve_directly(const Matrix<T>& m, const Exchanges& pivots) const {
        const BidiagonalForm<T> form{m, values_, room_.e, room_.taus, room_.taus + n_, pivots};
        const Matrix<T> b = problem_.b.above(m.rows);
        form.reduce();
        if (is_wide_) pivots.apply_to_rows(c_);
        is_wide_ ? form.p().transposed().apply(c_.below(1)) : form.q().adjoint().apply(b);
        const std::optional<bool> solved = solve_bidiagonal();
        if (!solved) return solve_without_memory(form);
        is_wide_ ? form.q().conjugated().apply(b, n_) : form.p().apply(c_.below(1));
        return *solved;
    }

    void count_rank() const {
        const R bound = problem_.cutoff * values_[0];
        rank_ = std::partition_point(values_, values_ + n_, [=](R value) { return value > bound; }) - values_;
    }

    // Empty, with d and e unchanged, if there is no memory.
    std::optional<bool> solve_bidiagonal() const {
        R* kept = nullptr;
        const Scratch scratch([&](Arena& arena) { kept = arena.array<R>(2 * n_); });
        if (scratch.failed()) return {};
        const Bidiagonal<R> original{n_, kept, kept + n_, 0, is_wide_};
        std::copy_n(values_, n_, original.d);
        std::copy_n(room_.e, n_ - 1, original.e);
        if (!lapack::solve<R>({n_, values_, room_.e}, {no_vectors<R>()}, {no_vectors<R>()})) return false;
        count_rank();
        if (rank_ == n_) return substitute(original), true;
        const std::optional<bool> solved = multiply_by_pseudoinverse(original, values_, rank_, c_);
        if (!solved) std::copy_n(original.d, n_, values_), std::copy_n(original.e, n_ - 1, room_.e);
        return solved;
    }

    // At full rank no vectors are needed.
    void substitute(const Bidiagonal<R>& b) const {
        for (Index j = 0; j < c_.cols; ++j) {
            for (Index done = 0; done < n_; ++done) {
                const Index i = b.lower ? done : n_ - 1 - done;
                const Index last = b.lower ? i - 1 : i + 1;
                c_(i, j) = divide(done > 0 ? c_(i, j) - b.e[min(i, last)] * c_(last, j) : c_(i, j), T(b.d[i]));
            }
        }
    }

    // The vectors of one side replace M, and those of the other go straight to B.
    bool solve_without_memory(const BidiagonalForm<T>& form) const {
        is_wide_ ? form.generate_q(form.a) : form.generate_p_adjoint(form.a.above(n_));
        const Vectors<T> basis = multiplied(is_wide_ ? form.a : form.a.above(n_).transposed());
        const Vectors<T> sides = multiplied(c_.transposed());
        const bool solved = lapack::solve<T>({n_, form.d, form.e}, is_wide_ ? basis : sides, is_wide_ ? sides : basis);
        count_rank();
        for (Index j = 0; j < c_.cols; ++j) {
            for (Index i = 0; i < n_; ++i) room_.taus[i] = i < rank_ ? divide(c_(i, j), T(values_[i])) : T(0);
            multiply_vector(1, level3::conjugated(basis.q), {room_.taus, 1}, 0, problem_.b.column(j));
        }
        return solved;
    }

    bool is_wide_;
    Index n_;
    const LeastNorm<T>& problem_;
    Matrix<T> c_;  // the first n rows of B
    R* values_;
    SvdRoom<T> room_;
    Index& rank_;
};

}  // namespace

template <class T>
bool LeastNorm<T>::solve(Index& rank) const {
    using R = Real<T>;
    rank = 0;
    if (a.empty()) return true;
    const Matrix<T> given = b.above(a.rows);
    const Matrix<T> solution = b.above(a.cols);
    const Index n = min(a.rows, a.cols);
    const R size = largest_part<T>(a);
    if (!std::isfinite(size)) {
        std::fill_n(values, n, not_a_number<R>);
        fill(solution, not_a_number<R>);
        return false;
    }
    const R b_size = largest_part<T>(given);
    const R a_scale = safe_scale(size);
    const R b_scale = std::isfinite(b_size) ? safe_scale(b_size) : 1;
    level3::scale<T>(a_scale, a);
    level3::scale<T>(b_scale, given);
    set_zero(b.below(given.rows));
    const bool solved = Solver<T>(*this, rank).solve(a.rows < a.cols ? a.transposed() : a, a_scale * size);
    unscale_solution(solution, a_scale, b_scale);
    level3::scale<T>(1 / b_scale, b.below(solution.rows));
    unscale(n, values, a_scale);
    return solved;
}

template struct LeastNorm<float>;
template struct LeastNorm<double>;
template struct LeastNorm<Complex<float>>;
template struct LeastNorm<Complex<double>>;

}  // namespace hpc::lapack
