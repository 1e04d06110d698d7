#include "src/lapack/schur/drivers.hpp"

#include "src/lapack/schur/sylvester.hpp"

namespace hpc::lapack {
namespace {

// Keeps A and B in a safe range, by powers of two.
template <class T>
class Scaling {
    using R = Real<T>;

public:
    explicit Scaling(const Eigenproblem<T>& p) : p_(p) {
        const R sizes[] = {largest_part<T>(p.a), largest_part<T>(p.b)};
        is_finite = std::isfinite(sizes[0]) && std::isfinite(sizes[1]);
        for (const int k : {0, 1}) {
            factors[k] = is_finite ? safe_scale(sizes[k]) : 1;
            if (factors[k] != 1) level3::scale<T>(factors[k], k == 0 ? p.a : p.b);
        }
    }

    Failure give_up() const {
        for (Index j = 0; j < p_.a.rows; ++j) p_.spectrum.set(j, {{not_a_number<R>, not_a_number<R>}, not_a_number<R>});
        for (const Matrix<T>* each : {&p_.left, &p_.right}) fill(*each, not_a_number<R>);
        return p_.a.rows;
    }

    bool has_scaled() const { return factors[0] != 1 || factors[1] != 1; }

    void undo() const {
        if (!has_scaled()) return;
        for (Index j = 0; j < p_.a.rows; ++j)
            p_.spectrum.set(j, {(1 / factors[0]) * p_.spectrum[j].alpha, (1 / factors[1]) * p_.spectrum[j].beta});
        for (const int k : {0, 1}) level3::scale<T>(1 / factors[k], k == 0 ? p_.a : p_.b);
    }

    bool is_finite;
    R factors[2];

private:
    const Eigenproblem<T>& p_;
};

template <class R>
Balance<R> no_balance(Index n, R* record) {
    std::fill_n(record, n, R(1));
    return {n, record};
}

template <class T>
Failure reduce_matrix(const Matrix<T>& a, Range span, const Matrix<T>& z, bool wants_form, const Spectrum<T>& spectrum,
                      T* tau) {
    const HessenbergForm<T> form{a, span, tau};
    form.reduce();
    if (z.rows > 0) form.generate(z);
    if (wants_form) set_zero(a, {Band::unlimited, -2});
    Pencil<T> pencil{a};
    pencil.z = z;
    return pencil.iterate(span, wants_form, spectrum);
}

template <class T>
Failure reduce_pencil(const Eigenproblem<T>& p, bool wants_form, Balance<Real<T>>& rows, Balance<Real<T>>& cols) {
    permute_pencil(p.a, p.b, rows, cols);
    const Range span = rows.span;
    const Range onwards{span.begin, p.a.rows};
    Orthogonal<T>::factor(p.b.block(span, onwards), p.room);
    const Matrix<T> v = p.b.block(span, span);
    Orthogonal<T>::in_columns(v, p.room).adjoint().apply(p.a.block(span, onwards));
    for (const Matrix<T>* each : {&p.left, &p.right}) set_identity(*each);
    if (p.left.rows > 0) {
        copy(v, p.left.block(span, span), lower_triangle);
        Orthogonal<T>::generate(p.left.block(span, span), span.size(), p.room);
    }
    set_zero(v, {Band::unlimited, -1});
    const Pencil<T> pencil{p.a, p.b, p.left, p.right};
    pencil.reduce_with_b(span);
    return pencil.iterate(span, wants_form, p.spectrum);
}

// Calls visit(columns, j) for the one or two columns of each eigenvector.
template <class T, class Visit>
void for_each_vector(const Matrix<T>& v, const Spectrum<T>& spectrum, const Visit& visit) {
    for (Index j = 0, size = 0; j < v.cols; j += size) {
        size = !is_complex<T> && spectrum[j].alpha.im != 0 && j + 1 < v.cols ? 2 : 1;
        visit(v.cols_in({j, j + size}), j);
    }
}

// Normalizes as dgeev and zgeev do: length 1, with the largest component real.
template <class T>
void normalize(const Matrix<T>& v) {
    using R = Real<T>;
    const R length = v.cols == 1 ? level1::norm<T>(v.rows, v.column(0)) : frobenius_norm<T>(v);
    if (!has_reciprocal(length)) return;
    for (Index j = 0; j < v.cols; ++j) scale(v.rows, 1 / length, v.column(j));
    if (v.cols * parts<T> == 1) return;
    Index peak = 0;
    for (Index i = 1; i < v.rows; ++i)
        if (squared_modulus(entry_of(v, i)) > squared_modulus(entry_of(v, peak))) peak = i;
    if constexpr (is_complex<T>) {
        const R height = square_root(squared_modulus(v(peak, 0)));
        scale(v.rows, (1 / height) * conj(v(peak, 0)), v.column(0));
        v(peak, 0) = height;
    } else {
        R height = v(peak, 0);
        Small<R>(turn_into_first(height, v(peak, 1))).mix(v, 0);
        v(peak, 1) = 0;
    }
}

// Undoing a balance can magnify the errors of a vector until its residual is large (Watkins, 2006). Such a vector is
// found again by inverse iteration on the matrix as it was given. The eigenvalues keep the digits that balancing gave
// them.
template <class T>
class Repair {
    using R = Real<T>;

public:
    void lay_out(Arena& arena, Index n) {
        for (Matrix<T>* each : {&original, &t_, &z_}) *each = arena.matrix<T>(n, n);
        products_ = arena.matrix<T>(n, min(n, panel + 1));
        y_ = arena.matrix<T>(n, 2);
        values_ = {arena.array<T>(n), arena.array<R>(n), nullptr};
    }

    // Returns false if an eigenvalue is too far off to have any vector with a small residual.
    bool run(const Eigenproblem<T>& p, Hand hand) {
        const Matrix<T> v = hand == Hand::left ? p.left : p.right;
        const Operand<T> a = hand == Hand::left ? adjoint(original) : original;
        const R tolerance =
            2 * R(v.rows + 8) * epsilon<R> *
            (hand == Hand::left ? largest_row_sum<T>(original, values_.imaginary) : largest_column_sum<T>(original));
        bool is_sound = true;
        Range multiplied{0, 0};
        for_each_vector(v, p.spectrum, [&](const Matrix<T>& x, Index j) {
            if (j + x.cols > multiplied.end) {
                multiplied = {j, min(j + products_.cols, v.cols)};
                level3::multiply(1, a, v.cols_in(multiplied), 0, products_.left_of(multiplied.size()));
            }
            const Matrix<T> product = products_.right_of(j - multiplied.begin).left_of(x.cols);
            const Complex<R> value = conj(p.spectrum[j].alpha, hand == Hand::left);
            const auto is_good = [&] {
                R sum = 0;
                for (Index i = 0; i < x.rows; ++i) sum += magnitude(entry_of(product, i) - value * entry_of(x, i));
                return sum <= tolerance;
            };
            if (!is_sound || is_good()) return;
            is_sound = iterate_inversely(x, p.spectrum[j].alpha, hand, p.room);
            level3::multiply(1, a, x, 0, product);
            is_sound = is_sound && is_good();
        });
        return is_sound;
    }

    Matrix<T> original;

private:
    static constexpr Index panel = 64;

    // A solve with the adjoint and one without give the least singular vector, whose residual is the least possible.
    bool iterate_inversely(const Matrix<T>& x, Complex<R> value, Hand hand, T* tau) {
        if (!std::exchange(has_form_, true)) {
            copy(original, t_);
            if (reduce_matrix(t_, {0, t_.rows}, z_, true, values_, tau) != 0) return false;
        }
        const Matrix<T> y = y_.left_of(x.cols);
        Small<T> shift = as_block<T>(value, x.cols);
        level3::multiply(1, adjoint(z_), x, 0, y);
        for (const bool is_adjoint : {hand == Hand::right, hand == Hand::left}) {
            Sylvester<T>({t_, is_adjoint}, -1, {shift.view(), is_adjoint}).solve(y);
            level3::scale<T>(normalizer(largest_part<T>(y)), y);
        }
        level3::multiply(1, z_, y, 0, x);
        normalize(x);
        return true;
    }

    Matrix<T> t_, z_, products_, y_;
    Spectrum<T> values_{};
    bool has_form_ = false;
};

// The rest of dgeevx, for a matrix that has been scaled and permuted.
template <class T>
Failure solve_balanced(const Eigenproblem<T>& p, typename Eigenproblem<T>::Expert& expert,
                       const Balance<Real<T>>& balance) {
    const Matrix<T> z = p.right.rows > 0 ? p.right : p.left;
    if (expert.norm != nullptr) *expert.norm = largest_column_sum<T>(p.a);
    if (const Failure failure =
            reduce_matrix(p.a, balance.span, z, z.rows > 0 || expert.sep != nullptr, p.spectrum, p.room))
        return failure;
    const SchurForm<T> form{p.a};
    if (p.left.rows > 0 && p.right.rows > 0) copy(p.right, p.left);
    if (p.left.rows > 0) form.find_vectors(Hand::left, {}, p.left, true, p.room);
    if (p.right.rows > 0) form.find_vectors(Hand::right, {}, p.right, true, p.room);
    const Index n = p.a.rows;
    if (expert.s != nullptr) form.condition_of_values({}, p.left, p.right, expert.s);
    if (expert.sep != nullptr) form.condition_of_vectors({}, column_major(p.room, n, n, n), p.room + n * n, expert.sep);
    for (const Matrix<T>* v : {&p.left, &p.right}) {
        balance.undo_scaling(*v, v == &p.left);
        for_each_vector(*v, p.spectrum, [](const Matrix<T>& x, Index) { normalize(x); });
    }
    return 0;
}

}  // namespace

template <class T>
Failure Eigenproblem<T>::find_schur_form() const {
    const Index n = a.rows;
    if (n == 0) return 0;
    const Scaling<T> scaling(*this);
    if (!scaling.is_finite) return scaling.give_up();
    Balance<R> cols = no_balance(n, records);
    Balance<R> rows = b.rows > 0 ? no_balance(n, records + n) : cols;
    if (b.rows == 0) cols.permute(a);
    const Failure failure =
        b.rows > 0 ? reduce_pencil(*this, true, rows, cols) : reduce_matrix(a, cols.span, right, true, spectrum, room);
    rows.undo_permutation(left);
    cols.undo_permutation(right);
    scaling.undo();
    if (failure == 0 && scaling.has_scaled()) {
        // An entry of a 2 x 2 block may have underflowed.
        const Pencil<T> form{a, b, left, right};
        for (Index i = 0; i < n && b.rows == 0; i += block_at(a, i)) form.standardize(i, block_at(a, i));
        if (b.rows == 0) form.list_eigenvalues({0, n}, spectrum);
    }
    return failure;
}

template <class T>
Failure Eigenproblem<T>::find_pencil_vectors() const {
    const Index n = a.rows;
    if (n == 0) return 0;
    const Scaling<T> scaling(*this);
    if (!scaling.is_finite) return scaling.give_up();
    Balance<R> cols = no_balance(n, records);
    Balance<R> rows = no_balance(n, records + n);
    const Failure failure = reduce_pencil(*this, left.rows + right.rows > 0, rows, cols);
    if (failure == 0 && left.rows > 0) SchurForm<T>{a, b}.find_vectors(Hand::left, {}, left, true, room);
    if (failure == 0 && right.rows > 0) SchurForm<T>{a, b}.find_vectors(Hand::right, {}, right, true, room);
    rows.undo_permutation(left);
    cols.undo_permutation(right);
    scaling.undo();
    return failure;
}

template <class T>
Failure Eigenproblem<T>::find_vectors(Expert& expert) const {
    const Index n = a.rows;
    expert.span = {0, n};
    if (n == 0) return 0;
    Balance<R> balance = no_balance(n, records);
    const Scaling<T> scaling(*this);
    if (!scaling.is_finite) return scaling.give_up();
    if (expert.permutes) balance.permute(a);
    expert.span = balance.span;
    R* const factors = records + balance.span.begin;
    if (expert.scales) balance.scale(a);
    constexpr R harmless_spread = 16;
    const auto [least, most] = std::minmax_element(factors, factors + balance.span.size());
    const bool checks = left.rows + right.rows > 0 && std::max(*most, R(1)) > harmless_spread * std::min(*least, R(1));
    Repair<T> repair;
    const Scratch scratch([&](Arena& arena) {
        if (checks) repair.lay_out(arena, n);
    });
    const bool can_check = checks && !scratch.failed();
    const auto factor_of = [&](Index i) { return i >= balance.span.begin && i < balance.span.end ? records[i] : 1; };
    for (Index j = 0; j < n && can_check; ++j)
        for (Index i = 0; i < n; ++i) repair.original(i, j) = (1 / factor_of(j)) * (factor_of(i) * a(i, j));
    Failure failure = solve_balanced(*this, expert, balance);
    if (failure == 0 && can_check && !(repair.run(*this, Hand::left) && repair.run(*this, Hand::right))) {
        copy(repair.original, a);
        std::fill_n(factors, balance.span.size(), R(1));
        failure = solve_balanced(*this, expert, balance);
    }
    for (const Matrix<T>* v : {&left, &right}) balance.undo_permutation(*v);
    scaling.undo();
    if (expert.norm != nullptr) *expert.norm /= scaling.factors[0];
    for (Index j = 0; j < n && expert.sep != nullptr && failure == 0; ++j) expert.sep[j] /= scaling.factors[0];
    return failure;
}

template struct Eigenproblem<float>;
template struct Eigenproblem<double>;
template struct Eigenproblem<Complex<float>>;
template struct Eigenproblem<Complex<double>>;

}  // namespace hpc::lapack
