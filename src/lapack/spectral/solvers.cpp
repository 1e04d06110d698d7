// Which method serves which problem.
#include "src/lapack/spectral/solvers.hpp"

#include "src/lapack/spectral/bisection.hpp"
#include "src/lapack/spectral/divide.hpp"
#include "src/lapack/spectral/inverse_iteration.hpp"

namespace hpc::lapack {
namespace {

// No eigenvalue of a normalized matrix lies further out.
template <class R>
constexpr R outer_bound = 8;

// Nothing if the order is small or there is no memory.
template <class R>
std::optional<bool> divide_and_conquer(Index n, R* d, const R* e, bool singular, const Matrix<R>& u,
                                       const Matrix<R>& v) {
    if (n <= crossovers().leaf_order * 3 / 2) return {};
    const OneThreadIfShort serial(16 * n * n);
    Divider<R> divider(n, singular, u, v);
    return divider.has_memory() ? std::optional(divider.solve(d, e)) : std::nullopt;
}

}  // namespace

template <class R>
bool Tridiagonal<R>::solve(const Matrix<R>& z) const {
    const R factor = normalize(n, d, e);
    if (std::isnan(factor)) return false;
    std::optional<bool> solved = divide_and_conquer(n, d, e, false, no_vectors<R>(), z);
    if (!solved) {
        set_identity(z);
        solved = iterate_tridiagonal(n, d, e, z);
        sort_values(n, d, true, z, no_vectors<R>());
    }
    unscale(n, d, factor);
    return *solved;
}

template <class R>
Index Tridiagonal<R>::count_up_to(R bound) const {
    const R bounds[bisection_width] = {std::clamp(bound, -outer_bound<R>, outer_bound<R>)};
    typename Sturm<R>::Count counts[bisection_width];
    Sturm<R>{n, {d, 1}, e}.count(bounds, counts);
    return counts[0];
}

template <class R>
bool Tridiagonal<R>::solve_some(Range ranks, R* values, const Matrix<R>& z, R* room) const {
    const auto pick_from_all = [&] {
        Matrix<R> all;
        const Scratch scratch([&](Arena& arena) { all = z.rows > 0 ? arena.matrix<R>(n, n) : z; });
        if (scratch.failed()) return false;
        std::copy_n(d, n, room);
        std::copy_n(e, n - 1, room + n);
        if (!Tridiagonal{n, room, room + n}.solve(all)) return false;
        std::copy_n(room + ranks.begin, ranks.size(), values);
        if (z.rows > 0) copy(all.cols_in(ranks), z);
        return true;
    };
    // Beyond this share, finding all costs less than finding each.
    constexpr Index one_in = 10;
    if (ranks.size() * one_in > n && pick_from_all()) return true;
    const std::pair<R, R> all{-outer_bound<R>, outer_bound<R>};
    if (largest_of(n - 1, e) == 0) {
        // Bisection would blur values that are exact already, and leave a zero matrix with some that are not zero.
        std::sort(room, std::copy_n(d, n, room));
        std::copy_n(room + ranks.begin, ranks.size(), values);
    } else {
        Sturm<R>{n, {d, 1}, e}.bisect(ranks, {values, 1}, epsilon<R> / 16, all, [&](Index) { return all; });
    }
    std::sort(values, values + ranks.size());
    if (z.rows == 0 || iterate_inversely(*this, values, z, room) || pick_from_all()) return true;
    // In a large cluster the residuals may be some times larger than was hoped.
    for (Index j = 0; j < z.cols; ++j)
        if (!(largest_residual(*this, values[j], &z(0, j)) <= 20 * R(n) * epsilon<R>)) return false;
    return true;
}

template <class R>
bool Bidiagonal<R>::solve(const Matrix<R>& u, const Matrix<R>& v) const {
    const R factor = normalize(n, d, e);
    if (std::isnan(factor)) return false;
    std::optional<bool> solved = divide_and_conquer(n, d, e, true, u, v);
    if (!solved) {
        set_identity(u);
        set_identity(v);
        solved = iterate_bidiagonal(n, d, e, u, v);
        sort_values(n, d, false, u, v);
    }
    unscale(n, d, factor);
    return *solved;
}

// An error that is small beside the largest value is small beside those near it too. The others are refined by
// bisection on the tridiagonal matrix with a zero diagonal that has them as its eigenvalues, which is accurate to the
// last bits.
template <class R>
void Bidiagonal<R>::find_values(R* room) const {
    const R factor = normalize(n, d, e);
    for (Index i = 0; i < 2 * n - 1; ++i) room[i] = i % 2 == 0 ? d[i / 2] : e[i / 2];
    // A block of order 1 is exact already.
    const bool is_diagonal = largest_of(n - 1, e) == 0;
    if (is_diagonal) {
        std::transform(d, d + n, d, [](R x) { return magnitude(x); });
        std::sort(d, d + n, std::greater());
    }
    if (!is_diagonal) {
        if (!solve(no_vectors<R>(), no_vectors<R>())) std::fill_n(d, n, R(0));
        constexpr R share_of_largest = R(0.125);
        const Index count = d + n - std::partition_point(d, d + n, [&](R x) { return x > share_of_largest * d[0]; });
        const R error = 16 * epsilon<R> * d[0];
        const R zero = 0;
        Sturm<R>{2 * n, {&zero, 0}, room}.bisect({n, n + count}, {d + n - 1, -1}, 0, {0, outer_bound<R>},
                                                 [&](Index rank) {
                                                     const R rough = d[2 * n - 1 - rank];
                                                     return std::pair(std::fmax(rough - error, R(0)), rough + error);
                                                 });
        std::sort(d, d + n, std::greater());
    }
    unscale(n, d, factor);
}

template struct Tridiagonal<float>;
template struct Tridiagonal<double>;
template struct Bidiagonal<float>;
template struct Bidiagonal<double>;

}  // namespace hpc::lapack
