// Which method serves which bidiagonal problem.
#include "src/lapack/spectral/bidiagonal_qr.hpp"
#include "src/lapack/spectral/bisection.hpp"
#include "src/lapack/spectral/divide.hpp"

namespace hpc::lapack {
namespace {

// The singular values are eigenvalues of the Golub-Kahan tridiagonal matrix, which has a zero diagonal and d and e in
// turn beside it. Bisection on that has high relative accuracy. `room` holds 2 n numbers.
template <class R>
void refine(const Bidiagonal<R>& b, R* values, R* room) {
    const Index n = b.n;
    for (Index i = 0; i < 2 * n - 1; ++i) room[i] = i % 2 == 0 ? b.d[i / 2] : b.e[i / 2];
    const Index small = values + n - std::partition_point(values, values + n, [&](R x) { return x > values[0] / 8; });
    const R zero = 0;
    Sturm<R>(2 * n, {&zero, 0}, room, largest_of(2 * n - 1, room)).refine({n, n + small}, {values + n - 1, -1});
    std::transform(values, values + n, values, [](R x) { return magnitude(x); });
    std::sort(values, values + n, std::greater());
}

// If divide and conquer has found every value to a small relative error, it has resolved their vectors too.
template <class R>
bool agree(Index n, const R* rough, const R* refined) {
    const Index rank = std::find(refined, refined + n, R(0)) - refined;
    for (Index i = 0; i < rank; ++i)
        if (magnitude(rough[i] - refined[i]) > R(n + 64) * epsilon<R> * refined[i]) return false;
    return rank == 0 || rank == n || rough[rank] <= epsilon<R> * refined[rank - 1];
}

// Returns false, with nothing changed, if there is no memory or the vectors would not be accurate enough.
template <class T>
bool divide_and_conquer(const Bidiagonal<Real<T>>& b, const Vectors<T>& u, const Vectors<T>& v) {
    using R = Real<T>;
    const Index n = b.n;
    Divider<R> divider(n, Divider<R>::singular_values, {.right = v.q.rows > 0, .left = u.q.rows > 0});
    R* room = nullptr;
    const Scratch scratch([&](Arena& arena) { room = arena.array<R>(b.noise == 0 ? 4 * n : 0); });
    if (!divider.has_memory() || scratch.failed() || !divider.solve(b.d, b.e, b.noise, b.noise == 0 ? room : b.d))
        return false;
    if (b.noise == 0) {
        R* const refined = std::copy_n(room, n, room + n) - n;
        refine(b, refined, room + 2 * n);
        if (b.resolves_every_gap && u.q.rows + v.q.rows > 0 && !agree(n, room, refined)) return false;
        std::copy_n(refined, n, b.d);
    }
    divider.apply(left_hand, u);
    divider.apply(right_hand, v);
    return true;
}

}  // namespace

template <class T>
bool solve(const Bidiagonal<Real<T>>& b, const Vectors<T>& u, const Vectors<T>& v) {
    if (b.n == 0) return true;
    // A lower bidiagonal matrix is the transpose of an upper one.
    if (b.n > crossovers().iterated_order && divide_and_conquer(b, b.lower ? v : u, b.lower ? u : v)) return true;
    for (const Vectors<T>* each : {&u, &v})
        if (!each->is_multiplied) set_identity(each->q);
    if (b.lower) make_upper(b.n, b.d, b.e, u.q);
    const bool has_signs = !b.is_graded && b.n <= crossovers().iterated_order;
    const bool solved =
        iterate_bidiagonal(b.n, b.d, b.e, u.q, v.q, has_signs ? Splitting::as_netlib : Splitting::strict);
    sort_values(b.n, b.d, false, u.q, v.q);
    return solved;
}

template <class T>
std::optional<bool> multiply_by_pseudoinverse(const Bidiagonal<Real<T>>& b, const Real<T>* values, Index rank,
                                              const Matrix<T>& c) {
    using R = Real<T>;
    Divider<R> divider(b.n, Divider<R>::singular_values, {.right = true, .left = true});
    if (!divider.has_memory()) return {};
    if (!divider.solve(b.d, b.e, 0, b.d)) return false;
    divider.apply(Divider<R>::multiply, b.lower ? right_hand : left_hand, c.transposed());
    for (Index j = 0; j < c.cols; ++j)
        for (Index i = 0; i < b.n; ++i) c(i, j) = i < rank ? divide(c(i, j), T(values[i])) : T(0);
    divider.apply(Divider<R>::multiply_by_transpose, b.lower ? left_hand : right_hand, c.transposed());
    return true;
}

template bool solve(const Bidiagonal<float>&, const Vectors<float>&, const Vectors<float>&);
template bool solve(const Bidiagonal<double>&, const Vectors<double>&, const Vectors<double>&);
template bool solve(const Bidiagonal<float>&, const Vectors<Complex<float>>&, const Vectors<Complex<float>>&);
template bool solve(const Bidiagonal<double>&, const Vectors<Complex<double>>&, const Vectors<Complex<double>>&);
template std::optional<bool> multiply_by_pseudoinverse(const Bidiagonal<float>&, const float*, Index,
                                                       const Matrix<float>&);
template std::optional<bool> multiply_by_pseudoinverse(const Bidiagonal<double>&, const double*, Index,
                                                       const Matrix<double>&);
template std::optional<bool> multiply_by_pseudoinverse(const Bidiagonal<float>&, const float*, Index,
                                                       const Matrix<Complex<float>>&);
template std::optional<bool> multiply_by_pseudoinverse(const Bidiagonal<double>&, const double*, Index,
                                                       const Matrix<Complex<double>>&);

}  // namespace hpc::lapack
