// Which method serves which tridiagonal problem.
#include "src/lapack/spectral/bisection.hpp"
#include "src/lapack/spectral/divide.hpp"
#include "src/lapack/spectral/inverse_iteration.hpp"
#include "src/lapack/spectral/tails.hpp"
#include "src/lapack/spectral/tridiagonal_qr.hpp"

namespace hpc::lapack {
namespace {

template <class R>
Tridiagonal<R> copy_into(R* room, const Tridiagonal<R>& t) {
    std::copy_n(t.d, t.n, room);
    std::copy_n(t.e, t.n - 1, room + t.n);
    return {t.n, room, room + t.n, t.noise};
}

// Refines by bisection. Values near the norm already have a small relative error, so they are left out.
template <class R>
void refine(const Tridiagonal<R>& t, Range ranks, R* values) {
    const R large = largest_in_chain(t.n, t.d, t.e) / 4;
    R* const end = values + ranks.size();
    const Range small{std::lower_bound(values, end, -large) - values, std::upper_bound(values, end, large) - values};
    sturm_of<R>(t.d, t.e, {0, t.n})
        .refine({ranks.begin + small.begin, ranks.begin + small.end}, {values + small.begin, 1});
    std::sort(values, end);
}

template <class R>
bool suits_iteration(const Tridiagonal<R>& t) {
    if (t.n > crossovers().iterated_order) return false;
    return is_graded(t.n, magnitude(t.d[t.n - 1]) >= magnitude(t.d[0]),
                     [&](Index i) { return std::max<double>(row_scale(t.n, t.d, t.e, i), t.noise); });
}

template <class T>
bool solve_unrefined(const Tridiagonal<Real<T>>& t, const Vectors<T>& z) {
    using R = Real<T>;
    if (!suits_iteration(t)) {
        Divider<R> divider(t.n, Divider<R>::eigenvalues, {.right = z.q.rows > 0});
        if (divider.has_memory() && divider.solve(t.d, t.e, t.noise, t.d)) return divider.apply(right_hand, z), true;
    }
    if (!z.is_multiplied) set_identity(z.q);
    const bool solved = iterate_tridiagonal(t.n, t.d, t.e, z.q);
    sort_values(t.n, t.d, true, z.q, no_vectors<T>());
    return solved;
}

template <class T>
bool is_identity(const Matrix<T>& q) {
    for (Index j = 0; j < q.cols; ++j)
        for (Index i = 0; i < q.rows; ++i)
            if (!(q(i, j) == T(i == j ? 1 : 0))) return false;
    return q.rows == q.cols;
}

// Returns false if there is no memory.
template <class R>
bool pick_from_all(const Tridiagonal<R>& t, Range ranks, R* values, const Matrix<R>& z, R* room) {
    Divider<R> divider(t.n, Divider<R>::eigenvalues, {.right = z.rows > 0});
    if (!divider.has_memory() || !divider.solve(t.d, t.e, t.noise, room)) return false;
    std::copy_n(room + ranks.begin, ranks.size(), values);
    if (t.noise == 0) refine(t, ranks, values);
    if (z.rows == 0) return true;
    set_zero(z);
    set_identity(z.rows_in(ranks));
    divider.apply(Divider<R>::multiply_by_transpose, right_hand, z.transposed());
    return true;
}

template <class R>
bool find_each(const Tridiagonal<R>& t, Range ranks, R* values, const Matrix<R>& z, R* room) {
    if (largest_of(t.n - 1, t.e) == 0) {
        // Bisection would blur values that are exact already.
        std::sort(room, std::copy_n(t.d, t.n, room));
        std::copy_n(room + ranks.begin, ranks.size(), values);
    } else {
        sturm_of<R>(t.d, t.e, {0, t.n}).find(ranks, {values, 1}, epsilon<R> / 16 * t.noise);
        std::sort(values, values + ranks.size());
    }
    if (z.rows == 0) return true;
    const R residual = iterate_inversely<R>({t.n, t.d, t.e, t.noise}, values, z, room);
    // In a large cluster, somewhat larger residuals are accepted.
    return residual <= hoped_residual<R>(t.n) || pick_from_all(t, ranks, values, z, room) ||
           residual <= 20 * R(t.n) * epsilon<R>;
}

}  // namespace

template <class T>
bool solve(const Tridiagonal<Real<T>>& t, const Vectors<T>& z) {
    using R = Real<T>;
    if (t.n == 0) return true;
    if (t.noise > 0 || t.n == 1) return solve_unrefined(t, z);
    R* room = nullptr;
    const Scratch scratch([&](Arena& arena) { room = arena.array<R>(2 * t.n); });
    if (scratch.failed()) return solve_unrefined(t, z);
    const Tridiagonal<R> original = copy_into(room, t);
    const bool has_own_vectors = z.q.rows > 0 && z.q.is_column_major() && (!z.is_multiplied || is_identity(z.q));
    if (!(has_own_vectors ? solve_unrefined<R>(t, {real_part_room(z.q)}) : solve_unrefined(t, z))) return false;
    refine(original, {0, t.n}, t.d);
    if (has_own_vectors) {
        recompute_tails(original, t.d, real_part_room(z.q));
        widen(z.q);
    }
    return true;
}

template <class R>
Index Tridiagonal<R>::count_up_to(R bound) const {
    return sturm_of<R>(d, e, {0, n}).count_up_to(bound);
}

template <class R>
bool Tridiagonal<R>::solve_some(Range ranks, R* values, const Matrix<R>& z, R* room) const {
    if (ranks.size() == n) {
        const Tridiagonal all = copy_into(room, *this);
        const bool solved = solve<R>(all, {z});
        std::copy_n(all.d, n, values);
        return solved;
    }
    // For more than a tenth of the values, divide and conquer on all is cheaper than bisection and inverse iteration.
    constexpr Index one_in = 10;
    const bool solved = (ranks.size() * one_in > n && pick_from_all(*this, ranks, values, z, room)) ||
                        find_each(*this, ranks, values, z, room);
    if (solved && noise == 0 && z.rows > 0) recompute_tails(*this, values, z);
    return solved;
}

template struct Tridiagonal<float>;
template struct Tridiagonal<double>;
template bool solve(const Tridiagonal<float>&, const Vectors<float>&);
template bool solve(const Tridiagonal<double>&, const Vectors<double>&);
template bool solve(const Tridiagonal<float>&, const Vectors<Complex<float>>&);
template bool solve(const Tridiagonal<double>&, const Vectors<Complex<double>>&);

}  // namespace hpc::lapack
