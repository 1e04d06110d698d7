// Condition numbers of eigenvalues, eigenvectors and invariant subspaces (Bai, Demmel and McKenney, 1993; Kagstrom and
// Poromaa, 1996). Each comes from a Sylvester equation, or from an estimate of the norm of its inverse.
#include "src/lapack/schur/form.hpp"
#include "src/lapack/schur/sylvester.hpp"

namespace hpc::lapack {
namespace {

// Calls visit(row, size, column) for each chosen block, where `column` counts the chosen rows before it.
template <class T, class Visit>
void for_chosen(const Matrix<const T>& a, const Choice& choice, const Visit& visit) {
    for (Index i = 0, column = 0, size = 0; i < a.rows; i += size) {
        size = block_at(a, i);
        if (choice.has_block(i, size)) visit(i, size, std::exchange(column, column + size));
    }
}

// An estimate of sep: the reciprocal of the 1-norm of the inverse that solve(is_adjoint, x) applies. `solve` returns
// the factor by which it scaled x.
template <class V, class Solve>
Real<V> least_gain(Index n, Real<V> size, V* room, const Solve& solve) {
    const QuietAttempt quiet;
    const Real<V> root = square_root(size);
    const Real<V> estimate = estimate_norm(n, root, room, [&](bool is_adjoint, Strided<V> x) {
        if (const Real<V> factor = solve(is_adjoint, x.data); factor != 1) scale(n, 1 / factor, x);
    });
    return std::isnan(size) ? size : std::isfinite(estimate) && estimate > 0 ? root / estimate : 0;
}

// The separation of the eigenvalue in T's first block from all others, its own conjugate included.
template <class T>
Real<T> separation_of_first(const Matrix<T>& t, T* room) {
    using R = Real<T>;
    using C = Complex<R>;
    const Index size = block_at(t, 0);
    const Matrix<T> rest = t.trailing(size);
    const C value = eigenvalue_of<T>(t, no_vectors<T>(), 0, size).alpha;
    Small<T> shift = as_block<T>(value, size);
    Sylvester<T> equations[] = {{{rest, true}, -1, {shift.view(), true}}, {{rest}, -1, {shift.view()}}};
    for (Sylvester<T>& each : equations) each.guards.least_pivot = std::numeric_limits<R>::min();
    const R norm =
        std::max(largest_part<T>(t, {is_complex<T> ? 0 : 1, Band::unlimited}), std::numeric_limits<R>::min());
    if (size == 1)
        return least_gain(rest.rows, norm, room, [&](bool plain, T* x) {
            return equations[plain].solve(column_major(x, rest.rows, 1, rest.rows));
        });
    if constexpr (!is_complex<T>) {
        // In the 2 x 2 block's complex Schur form, the conjugate is on the diagonal, with this row beside it.
        const R length = std::hypot(value.im, t(1, 0));
        const auto coupling = [&](Index j) {
            return C{value.im / length * t(1, 2 + j), 0} + C{0, t(1, 0) / length * t(0, 2 + j)};
        };
        const C corner{0, -2 * value.im};
        return least_gain(rest.rows + 1, norm, reinterpret_cast<C*>(room), [&](bool plain, C* x) {
            if (!plain) x[0] = divide(x[0], conj(corner));
            for (Index j = 0; !plain && j < rest.rows; ++j) x[1 + j] = x[1 + j] - conj(coupling(j)) * x[0];
            const R factor = equations[plain].solve(column_major(as_reals(x + 1), 2, rest.rows, 2).transposed());
            x[0] = factor * x[0];
            for (Index j = 0; plain && j < rest.rows; ++j) x[0] = x[0] - coupling(j) * x[1 + j];
            if (plain) x[0] = divide(x[0], corner);
            return factor;
        });
    }
    return 0;
}

template <class T>
struct Split {
    Split(const SchurForm<T>& form, Index m, T* room)
        : first{form.a.leading(m)},
          second{form.a.trailing(m)},
          c(column_major(room, m, form.a.rows - m, m)),
          f(no_vectors<T>()) {
        if (form.b.rows == 0) return;
        first.b = form.b.leading(m), second.b = form.b.trailing(m);
        f = column_major(room + c.rows * c.cols, c.rows, c.cols, m);
    }

    Sylvester<T> equation(bool is_adjoint = false) const {
        if (first.b.rows == 0) return {{first.a, is_adjoint}, -1, {second.a, is_adjoint}};
        return {{first.a, first.b}, {second.a, second.b}, is_adjoint};
    }

    // The 1-norm estimate of Dif, for the operator on C and F together, which are stored side by side.
    Real<T> least_gain_in_one_norm() const {
        Sylvester<T> equations[] = {equation(false), equation(true)};
        const Real<T> size = std::max({largest_part<T>(first.a, upper_triangle),
                                       largest_part<T>(second.a, upper_triangle), std::numeric_limits<Real<T>>::min()});
        return least_gain(c.rows * (c.cols + f.cols), size, c.data,
                          [&](bool is_adjoint, T*) { return equations[is_adjoint].solve(c, f); });
    }

    void exchange_sides() {
        std::swap(first, second);
        for (Matrix<T>* each : {&c, &f}) *each = column_major(each->data, each->cols, each->rows, each->cols);
    }

    SchurForm<T> first, second;
    Matrix<T> c, f;
};

}  // namespace

template <class T>
void SchurForm<T>::condition_of_values(const Choice& choice, const Matrix<const T>& left, const Matrix<const T>& right,
                                       R* s) const {
    for_chosen(a, choice, [&](Index, Index size, Index column) {
        const Matrix<const T> u = left.cols_in({column, column + size});
        const Matrix<const T> v = right.cols_in({column, column + size});
        const auto product = [&](Index i, Index j) { return dot<T>(a.rows, u.column(i), v.column(j)); };
        const R overlap = size == 1
                              ? modulus(product(0, 0))
                              : std::hypot(real(product(0, 0) + product(1, 1)), real(product(0, 1) - product(1, 0)));
        std::fill_n(s + column, size, a.rows == 1 ? 1 : overlap / frobenius_norm(u) / frobenius_norm(v));
    });
}

template <class T>
void SchurForm<T>::condition_of_vectors(const Choice& choice, const Matrix<T>& copy_room, T* room, R* sep) const {
    for_chosen(a, choice, [&](Index row, Index size, Index column) {
        copy(a, copy_room, {is_complex<T> ? 0 : 1, Band::unlimited});
        const bool moved = Pencil<T>{copy_room}.move_block(row, 0);
        std::fill_n(sep + column, size,
                    a.rows == 1 ? modulus(a(0, 0))
                    : moved     ? separation_of_first(copy_room, room)
                                : 0);
    });
}

template <class T>
std::array<Real<T>, 2> SchurForm<T>::reciprocal_projections(Index m, T* room) const {
    if (m == 0 || m == a.rows) return {1, 1};
    const Split<T> split(*this, m, room);
    copy(a.above(m).right_of(m), split.c);
    if (b.rows > 0) copy(b.above(m).right_of(m), split.f);
    const R factor = split.equation().solve(split.c, split.f);
    return {factor / std::hypot(factor, frobenius_norm<T>(split.c)),
            factor / std::hypot(factor, frobenius_norm<T>(split.f))};
}

template <class T>
Real<T> SchurForm<T>::separation(Index m, T* room) const {
    if (m == 0 || m == a.rows) return largest_column_sum(a, {is_complex<T> ? 0 : 1, Band::unlimited});
    return Split<T>(*this, m, room).least_gain_in_one_norm();
}

template <class T>
std::array<Real<T>, 2> SchurForm<T>::separations(Index m, bool in_one_norm, T* room) const {
    std::array<R, 2> found{};
    if (m == 0 || m == a.rows) return found.fill(std::hypot(frobenius_norm(a), frobenius_norm(b))), found;
    Split<T> split(*this, m, room);
    for (R& each : found) {
        each = in_one_norm ? split.least_gain_in_one_norm() : estimate_dif(split.first, split.second, split.c, split.f);
        split.exchange_sides();
    }
    return found;
}

// One step of inverse iteration, from pseudorandom signs.
template <class T>
Real<T> estimate_dif(const SchurForm<T>& first, const SchurForm<T>& second, const Matrix<T>& c, const Matrix<T>& f) {
    using R = Real<T>;
    Pseudorandom<R> random;
    for (const Matrix<T>* each : {&c, &f})
        for (Index j = 0; j < c.cols; ++j)
            for (Index i = 0; i < c.rows; ++i) (*each)(i, j) = random.next();
    const auto length = [&] { return std::hypot(frobenius_norm<T>(c), frobenius_norm<T>(f)); };
    R factor = 1;
    for (const bool is_adjoint : {true, false}) {
        const R before = length();
        if (!has_reciprocal(before)) return std::isnan(before) ? before : 0;
        for (const Matrix<T>* each : {&c, &f}) level3::scale<T>(1 / before, *each);
        factor = Sylvester<T>({first.a, first.b}, {second.a, second.b}, is_adjoint).solve(c, f);
    }
    return factor / length();
}

template struct SchurForm<float>;
template struct SchurForm<double>;
template struct SchurForm<Complex<float>>;
template struct SchurForm<Complex<double>>;
template float estimate_dif(const SchurForm<float>&, const SchurForm<float>&, const Matrix<float>&,
                            const Matrix<float>&);
template double estimate_dif(const SchurForm<double>&, const SchurForm<double>&, const Matrix<double>&,
                             const Matrix<double>&);
template float estimate_dif(const SchurForm<Complex<float>>&, const SchurForm<Complex<float>>&,
                            const Matrix<Complex<float>>&, const Matrix<Complex<float>>&);
template double estimate_dif(const SchurForm<Complex<double>>&, const SchurForm<Complex<double>>&,
                             const Matrix<Complex<double>>&, const Matrix<Complex<double>>&);

}  // namespace hpc::lapack
