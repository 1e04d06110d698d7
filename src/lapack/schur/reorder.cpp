// Reorders the eigenvalues of a Schur form, by exchanging neighbouring blocks (Bai and Demmel, 1993; Kagstrom, 1993).
// Many are moved together through a window, whose transformations gemm then applies (Kressner, 2006).
#include "src/lapack/schur/pencil.hpp"
#include "src/lapack/schur/small_system.hpp"

namespace hpc::lapack {
namespace {

// A unitary matrix whose first columns span those of the basis.
template <class T>
Small<T> spanning(Small<T> basis, Index count) {
    Small<T> q(basis.order);
    const Real<T> factor = normalizer(largest_part<T>(basis.view().left_of(count)));
    for (T& entry : std::span(basis.entries, count * max_mixed_lines)) entry = factor * entry;
    for (Index j = 0; j < count; ++j) {
        for (Index i = basis.order - 2; i >= j; --i) {
            const Turn<T> g = turn_into_first(basis(i, j), basis(i + 1, j));
            apply_step(g, false, basis.view().transposed(), i, {j + 1, count});
            apply_step(g, true, q.view(), i, {0, q.order});
        }
    }
    return q;
}

// spanning() for (-X; I) of order 3 or 4, with the reflectors of dlaexc. They decide the signs of a 2 x 2 block's
// off-diagonal entries.
template <class R>
Small<R> spanning_by_reflectors(Small<R> basis, Index count) {
    Small<R> q(basis.order);
    const R factor = normalizer(largest_part<R>(basis.view().left_of(count)));
    for (R& entry : std::span(basis.entries, count * max_mixed_lines)) entry *= factor;
    if (basis.order == 3 && count == 2) {
        // The reflector maps the subspace's normal to the last axis.
        R last = -basis(0, 1);
        apply_step(reflect_into_first(last, -basis(0, 0), basis(1, 0)), false, q.view().reversed(), 0, {0, 3}, false);
        return q;
    }
    for (Index j = 0; j < count; ++j) {
        const Reflector3<R> h = reflect_into_first(basis(j, j), basis(j + 1, j), basis(j + 2, j));
        apply_step(h, false, basis.view().transposed(), j, {j + 1, count}, false);
        apply_step(h, false, q.view(), j, {0, q.order}, false);
    }
    return q;
}

template <class T>
Small<T> product(const Small<T>& x, const Small<T>& y, bool takes_adjoint_of_x = false) {
    Small<T> result(x.order);
    for (Index j = 0; j < x.order; ++j) {
        for (Index i = 0; i < x.order; ++i) {
            T sum = 0;
            for (Index k = 0; k < x.order; ++k) sum = sum + (takes_adjoint_of_x ? conj(x(k, i)) : x(i, k)) * y(k, j);
            result(i, j) = sum;
        }
    }
    return result;
}

// dlaexc and dtgex2: two adjacent blocks of orders p and q, copied out and scaled.
template <class T>
class Exchange {
    using R = Real<T>;

public:
    Exchange(const Pencil<T>& whole, Index first, Index p, Index q)
        : whole_(whole), span_{first, first + p + q}, p_(int(p)), q_(int(q)), a_(p + q), b_(p + q) {
        take(whole.a, 1, a_, a_factor_);
        if (whole.has_b()) take(whole.b, 0, b_, b_factor_);
    }

    // Fails, with nothing changed, if the entries that should be zero exceed rounding errors.
    bool run() {
        Small<T> left(a_.order);
        Small<T> right(a_.order);
        find_bases(left, right);
        Small<T> z = right_basis(right);
        Small<T> turned[] = {product(a_, z), whole_.has_b() ? product(b_, z) : b_};
        Small<T> q = whole_.has_b() ? best_left_basis(left, turned) : z;
        Small<T> a = product(q, turned[0], true);
        Small<T> b = whole_.has_b() ? product(q, turned[1], true) : b_;
        if (!(std::max(neglected(a), whole_.has_b() ? neglected(b) : 0) <= 40 * epsilon<R>)) return false;
        for (Index j = 0; j < q_; ++j)
            for (Index i = q_; i < a.order; ++i) a(i, j) = b(i, j) = 0;
        if (!whole_.has_b() && q_ == 1) a(0, 0) = a_(p_, p_);
        if (!whole_.has_b() && p_ == 1) a(q_, q_) = a_(0, 0);
        Pencil<T> own{a.view()};
        own.z = z.view();
        if (whole_.has_b()) own.b = b.view(), own.q = q.view();
        for (const auto& [first, size] : {std::pair(0, q_), std::pair(q_, p_)}) {
            if (whole_.has_b() && size == 2) own.restore_b_by_rows(first, first);
            own.standardize(first, size);
        }
        give_back(a, 1, whole_.a, a_factor_);
        if (whole_.has_b()) give_back(b, 0, whole_.b, b_factor_);
        whole_.mix_rows(whole_.has_b() ? q : z, span_.begin, span_.end);
        whole_.mix_columns(z, span_.begin, span_.begin);
        return true;
    }

private:
    // Copies a block of which only `below` subdiagonals are stored.
    void take(const Matrix<T>& from, Index below, Small<T>& to, R& factor) const {
        R size = 0;
        for (Index j = 0; j < to.order; ++j)
            for (Index i = 0; i < to.order; ++i)
                size = std::max(size, magnitude(to(i, j) = i <= j + (is_complex<T> ? 0 : below)
                                                               ? from(span_.begin + i, span_.begin + j)
                                                               : T(0)));
        factor = normalizer(size);
        for (T& entry : to.entries) entry = factor * entry;
    }
    void give_back(const Small<T>& from, Index below, const Matrix<T>& to, R factor) const {
        const R inverse = 1 / factor;
        for (Index j = 0; j < from.order; ++j)
            for (Index i = 0; i < min(j + 1 + (is_complex<T> ? 0 : below), from.order); ++i)
                to(span_.begin + i, span_.begin + j) = inverse * from(i, j);
    }

    R neglected(const Small<T>& x) const {
        R largest = 0;
        for (Index j = 0; j < q_; ++j)
            for (Index i = q_; i < x.order; ++i) largest = larger(largest, magnitude(x(i, j)));
        return largest;
    }

    // Bases of the lower block's invariant or deflating subspaces: (-X; I), where X solves a Sylvester equation.
    void find_bases(Small<T>& left, Small<T>& right) const {
        if (p_ + q_ == 2) {
            right(0, 0) = b_(1, 1) * a_(0, 1) - a_(1, 1) * b_(0, 1);
            right(1, 0) = a_(1, 1) * b_(0, 0) - b_(1, 1) * a_(0, 0);
            // For a singular pencil any vector would do, but only this one moves its 0 / 0 eigenvalue.
            if (whole_.has_b() && right(0, 0) == T(0) && right(1, 0) == T(0)) right(1, 0) = 1;
        } else if constexpr (!is_complex<T>) {
            whole_.has_b() ? solve_for_bases<8>(left, right) : solve_for_bases<4>(left, right);
        }
    }

    template <int Most>
    void solve_for_bases(Small<T>& left, Small<T>& right) const {
        const int count = p_ * q_;
        const int others = whole_.has_b() ? count : 0;
        SmallSystem<T, Most> system{count + others};
        for (int row = 0; row < system.n; row += count) {
            const Small<T>& x = row == 0 ? a_ : b_;
            add_sylvester_terms(system, p_, q_, row, {0, others}, x, [&](int i, int j) { return -x(p_ + i, p_ + j); });
            for (int i = 0; i < count; ++i) system.x[row + i] = x(i % p_, p_ + i / p_);
        }
        Safeguards<R> guards{epsilon<R> * epsilon<R>, huge<R>};
        const R scale = system.solve(guards);
        for (int j = 0; j < q_; ++j) {
            for (int i = 0; i < p_ + q_; ++i) {
                right(i, j) = i < p_ ? -system.x[i + j * p_] : i - p_ == j ? scale : 0;
                left(i, j) = i < p_ ? -system.x[others + i + j * p_] : right(i, j);
            }
        }
    }

    Small<T> right_basis(const Small<T>& right) const {
        if constexpr (!is_complex<T>)
            if (right.order > 2 && !whole_.has_b()) return spanning_by_reflectors(right, q_);
        return spanning(right, q_);
    }

    // In exact arithmetic A Z, B Z and the left basis span one subspace. This takes whichever leaves the least
    // residual.
    Small<T> best_left_basis(const Small<T>& left, const Small<T> (&turned)[2]) const {
        Small<T> best(left.order);
        R least = std::numeric_limits<R>::infinity();
        for (const Small<T>* basis : {&turned[1], &turned[0], &left}) {
            const Small<T> q = spanning(*basis, q_);
            const R error = std::max(neglected(product(q, turned[0], true)), neglected(product(q, turned[1], true)));
            if (error < least) least = error, best = q;
            if (error <= 2 * epsilon<R>) break;
        }
        return best;
    }

    const Pencil<T>& whole_;
    Range span_;
    int p_, q_;
    Small<T> a_, b_;
    R a_factor_ = 1, b_factor_ = 1;
};

// Moves the chosen blocks in the span to row `placed` and on, and advances that. Row 0 is the choice's row `offset`.
template <class T>
bool gather(const Pencil<T>& p, const Choice& choice, Index offset, Range span, Index& placed) {
    for (Index i = span.begin, size = 0; i < span.end; i += size) {
        size = block_at(p.a, i);
        if (!choice.has_block(offset + i, size)) continue;
        if (Index here = i; !p.move_block(here, placed)) return false;
        placed += size;
    }
    return true;
}

}  // namespace

template <class T>
bool Pencil<T>::move_block(Index& here, Index to) const {
    const Index size = block_at(a, here);
    while (here != to) {
        const bool goes_up = to < here;
        const Index other = goes_up ? block_before(a, here) : block_at(a, here + size);
        if (!(goes_up ? Exchange<T>(*this, here - other, other, size) : Exchange<T>(*this, here, size, other)).run())
            return false;
        here += goes_up ? -other : other;
        if (size == block_at(a, here)) continue;
        // Rounding has split the pair into two real eigenvalues, which move on one by one.
        Index second = here + 1;
        return goes_up ? move_block(here, to) && move_block(second, to + 1)
                       : move_block(second, to + 1) && move_block(here, to);
    }
    return true;
}

template <class T>
bool Pencil<T>::move_to_top(const Choice& choice) const {
    const Index widest = Index{3} * crossovers().narrowest_panel;
    const bool by_windows = order() > widest;
    Window<T> window;
    const Scratch scratch([&](Arena& arena) {
        if (by_windows) window.lay_out(arena, *this, widest + 1);
    });
    Index placed = 0;
    if (!by_windows || scratch.failed()) return gather(*this, choice, 0, {0, order()}, placed);
    // Up to half a window of chosen eigenvalues move up together, through overlapping windows, collecting members on
    // the way.
    for (Index next = 0; next < order();) {
        const Index start = next;  // no chosen block lies before this row
        Index end = placed;
        for (Index count = 0, size = 0; next < order() && count + 2 <= widest / 2; next += size) {
            size = block_at(a, next);
            if (choice.has_block(next, size)) count += size, end = next + size;
        }
        Range carried{end, end};
        while (carried.begin > placed) {
            Index top = max(placed, carried.end - widest);
            top -= top > placed ? block_at(a, top - 1) - 1 : 0;
            const Range span{top, carried.end};
            const Pencil own = window.open(*this, span);
            Index gathered = 0;
            const bool moved = gather(own, choice, top, {max(start - top, 0), carried.begin - top}, gathered) &&
                               gather(own, Choice{}, top, {carried.begin - top, span.size()}, gathered);
            window.close(*this, span, own, 0);
            if (!moved) return false;
            carried = {top, top + gathered};
        }
        placed += carried.size();
    }
    return true;
}

template bool Pencil<float>::move_block(Index&, Index) const;
template bool Pencil<double>::move_block(Index&, Index) const;
template bool Pencil<Complex<float>>::move_block(Index&, Index) const;
template bool Pencil<Complex<double>>::move_block(Index&, Index) const;
template bool Pencil<float>::move_to_top(const Choice&) const;
template bool Pencil<double>::move_to_top(const Choice&) const;
template bool Pencil<Complex<float>>::move_to_top(const Choice&) const;
template bool Pencil<Complex<double>>::move_to_top(const Choice&) const;

}  // namespace hpc::lapack
