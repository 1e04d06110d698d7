#include "src/lapack/svd/deficient.hpp"

#include "src/lapack/householder/pivoted.hpp"
#include "src/lapack/spectral/bidiagonal_qr.hpp"

namespace hpc::lapack {
namespace {

template <class T>
class Scaled {
    using R = Real<T>;

public:
    explicit Scaled(const DeficientProblem<T>& p) : size(largest_part<T>(p.a)), p_(p) {
        if (size == 0) set_zero(p.b);
        if (!std::isfinite(size)) fill(p.b.above(p.a.cols), not_a_number<R>);
        if (is_settled()) return;
        const R b_size = largest_part<T>(p.b.above(p.a.rows));
        level3::scale<T>(a_factor = safe_scale(size), p.a);
        level3::scale<T>(b_factor_ = std::isfinite(b_size) ? safe_scale(b_size) : 1, p.b.above(p.a.rows));
    }

    bool is_settled() const { return size == 0 || !std::isfinite(size); }
    void undo() const {
        unscale_solution(p_.b.above(p_.a.cols), a_factor, b_factor_);
        level3::scale<T>(1 / b_factor_, p_.b.below(p_.a.cols));
    }

    R size, a_factor = 1;

private:
    const DeficientProblem<T>& p_;
    R b_factor_ = 1;
};

// Incremental condition estimation (Bischof, 1990), as in dlaic1: one rotation for each new column keeps unit vectors x
// that make x' R as long and as short as it can.
template <class T>
Index estimate_rank(const Matrix<T>& r, Real<T> cutoff, T* room) {
    using R = Real<T>;
    const auto phase = [](T x) { return has_reciprocal(x) ? divide(x, T(modulus(x))) : T(real(x) < 0 ? -1 : 1); };
    R extremes[] = {modulus(r(0, 0)), modulus(r(0, 0))};
    if (extremes[0] == 0) return 0;
    room[0] = room[r.rows] = 1;
    for (Index j = 1; j < r.rows; ++j) {
        for (const int which : {0, 1}) {
            const Strided<T> x{room + which * r.rows, 1};
            const T overlap = dot<T>(j, x, r.column(j));
            R d[] = {extremes[which], modulus(r(j, j))};
            R e = modulus(overlap);
            R u[] = {1, 0, 0, 1};
            decompose_pair(d, &e, 0, column_major(u, 2, 2, 2), no_vectors<R>());
            const int chosen = magnitude(d[0]) >= magnitude(d[1]) ? which : 1 - which;
            extremes[which] = magnitude(d[chosen]);
            scale(j, u[2 * chosen] * phase(overlap), x);
            x[j] = u[2 * chosen + 1] * phase(r(j, j));
        }
        if (!(extremes[0] * cutoff <= extremes[1]) || extremes[1] == 0) return j;
    }
    return r.rows;
}

template <class T>
void flip_rows(const Matrix<T>& a) {
    for (Index j = 0; j < a.cols; ++j) std::reverse(&a(0, j), &a(0, j) + a.rows);
}

// The solution of least norm for an upper trapezoid. With its triangle reversed, LQ does what dtzrzf does: each
// reflector has a diagonal entry as its pivot.
template <class T>
void solve_trapezoid(const Matrix<T>& a, const Matrix<T>& x, T* tau) {
    const Index rank = a.rows;
    set_zero(a, {Band::unlimited, -1});
    const auto reverse = [&] {
        reverse_in_place(a.left_of(rank));
        flip_rows(a.right_of(rank));
        flip_rows(x.above(rank));
    };
    reverse();
    Orthogonal<T>::factor(a.transposed(), tau);
    level3::solve(lower_of(a.left_of(rank)), x.above(rank));
    Orthogonal<T>::in_columns(a.transposed(), tau).conjugated().apply(x, rank);
    reverse();
}

}  // namespace

template <class T>
Index DeficientProblem<T>::solve_by_pivoting(Integers order, T* room, R* lengths) const {
    const Index n = a.cols;
    const Index least = min(a.rows, n);
    const Scaled<T> scaled(*this);
    if (scaled.is_settled()) return 0;
    T* const tau = std::exchange(room, room + least);
    factor_qr_with_pivoting(a, order, tau, room, lengths);
    const Index rank = estimate_rank(a.leading(least), cutoff, room);
    if (rank == 0) return set_zero(b), 0;
    Orthogonal<T>::in_columns(a.left_of(least), tau).adjoint().apply(b.above(a.rows));
    const Matrix<T> x = b.above(n);
    set_zero(x.below(rank));
    if (rank == n) level3::solve(upper_of(a.leading(n)), x);
    else solve_trapezoid(a.above(rank), x, tau);
    for (Index j = 0; j < x.cols; ++j) {
        for (Index i = 0; i < n; ++i) room[order[i] - 1] = x(i, j);
        std::copy_n(room, n, &x(0, j));
    }
    scaled.undo();
    level3::scale<T>(1 / scaled.a_factor, a.leading(rank), upper_triangle);
    return rank;
}

template <class T>
bool DeficientProblem<T>::solve_by_svd(R* values, R* e, T* taus, std::span<T> room, Index& rank) const {
    const Index n = a.cols;
    const Index least = min(a.rows, n);
    const Scaled<T> scaled(*this);
    rank = 0;
    if (scaled.is_settled()) return std::fill_n(values, least, scaled.size - scaled.size), scaled.size == 0;
    Matrix<T> rest = a;
    if (3 * a.rows >= 5 * n) {
        Orthogonal<T>::factor(a, taus);
        Orthogonal<T>::in_columns(a, taus).adjoint().apply(b);
        set_zero(rest = a.above(n), {Band::unlimited, -1});
    }
    // A wide matrix is reduced by way of its transpose, which exchanges the roles of Q and P.
    const bool is_wide = a.rows < n;
    const BidiagonalForm<T> form{is_wide ? a.transposed() : rest, values, e, taus, taus + least};
    const Matrix<T> w = a.above(least);
    const Matrix<T> y = b.above(least);
    form.reduce();
    if (is_wide) form.p().transposed().apply(y.below(1)), form.generate_q(form.a);
    else form.q().adjoint().apply(b.above(rest.rows)), form.generate_p_adjoint(w);
    if (!lapack::solve<T>({.n = least, .d = values, .e = e, .lower = is_wide, .resolves_every_gap = true},
                          multiplied(y.transposed()), multiplied(w.transposed())))
        return false;
    const R threshold = std::max(cutoff * values[0], std::numeric_limits<R>::min());
    rank = std::partition_point(values, values + least, [&](R value) { return value > threshold; }) - values;
    for (const Range cols : Steps({0, b.cols}, Index(room.size()) / least)) {
        const Matrix<T> quotients = column_major(room.data(), rank, cols.size(), least);
        for (Index j = 0; j < cols.size(); ++j)
            for (Index i = 0; i < rank; ++i) quotients(i, j) = divide(y(i, cols.begin + j), T(values[i]));
        level3::multiply(1, adjoint(w.above(rank)), quotients, 0, b.above(n).cols_in(cols));
    }
    scaled.undo();
    unscale(least, values, scaled.a_factor);
    return true;
}

template struct DeficientProblem<float>;
template struct DeficientProblem<double>;
template struct DeficientProblem<Complex<float>>;
template struct DeficientProblem<Complex<double>>;

}  // namespace hpc::lapack
