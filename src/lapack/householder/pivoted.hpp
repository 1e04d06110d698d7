// dgeqp3: QR with column pivoting. Within a panel only the pivot row and column are updated (Quintana-Orti, Sun and
// Bischof, 1998). A column's norm is recomputed once downdating has cancelled too much of it (Drmac and Bujanovic,
// 2008).
#pragma once

#include "src/lapack/householder/orthogonal.hpp"
#include "src/lapack/householder/reflector.hpp"
#include "src/lapack/scratch.hpp"

namespace hpc::lapack {

template <class T>
class PivotedQr {
    using R = Real<T>;

public:
    static constexpr Index widest = 24;

    // `lengths` has room for twice the columns, and `f` has a row for each.
    PivotedQr(const Matrix<T>& a, Integers order, T* tau, R* lengths, const Matrix<T>& f)
        : a_(a), order_(order), tau_(tau), lengths_(lengths), exact_lengths_(lengths + a.cols), f_(f) {}

    void factor_from(Index first) {
        for (Index j = first; j < a_.cols; ++j) measure(j, first);
        while (first < min(a_.rows, a_.cols)) {
            Index end = first;
            for (bool lengths_hold = true; lengths_hold && end < min(first + f_.cols, min(a_.rows, a_.cols)); ++end) {
                step(first, end);
                lengths_hold = shorten(end);
            }
            level3::multiply(-1, a_.cols_in({first, end}).below(end), adjoint(f_.left_of(end - first).below(end)), 1,
                             a_.trailing(end));
            for (Index j = end; j < a_.cols; ++j)
                if (std::isless(exact_lengths_[j], R(0))) measure(j, end);
            first = end;
        }
    }

private:
    void measure(Index j, Index top) {
        lengths_[j] = exact_lengths_[j] = top < a_.rows ? level1::norm<T>(a_.rows - top, a_.column(j).from(top)) : 0;
    }

    // The trailing matrix is A - V F', where V has the panel's reflectors so far.
    void step(Index first, Index j) {
        const Index done = j - first;
        if (const Index pivot = j + level1::extreme<true, R>(a_.cols - j, {lengths_ + j, 1}); pivot != j) {
            swap(a_.rows, a_.column(j), a_.column(pivot));
            swap(done, f_.row(j), f_.row(pivot));
            lengths_[pivot] = lengths_[j];
            exact_lengths_[pivot] = exact_lengths_[j];
            const Index moved = order_[pivot];
            order_.set(pivot, order_[j]);
            order_.set(j, moved);
        }
        const Matrix<T> v = a_.cols_in({first, j}).below(j);
        const Matrix<T> f = f_.below(j + 1);
        const Strided<T> column = a_.column(j).from(j);
        T room[widest];
        const Strided<T> small{room, 1};
        for (Index p = 0; p < done; ++p) small[p] = conj(f_(j, p));
        multiply_vector(-1, v, small, 1, column);
        tau_[j] = make_reflector(v.rows, column);
        const T diagonal = std::exchange(column[0], T(1));
        multiply_vector(tau_[j], adjoint(a_.below(j).right_of(j + 1)), column, 0, f.column(done));
        multiply_vector(-tau_[j], adjoint(v), column, 0, small);
        multiply_vector(1, f.left_of(done), small, 1, f.column(done));
        multiply_vector(-1, level3::conjugated(f.left_of(done + 1)), a_.row(j).from(first), 1, a_.row(j).from(j + 1));
        column[0] = diagonal;
    }

    // Downdates the column norms by a finished row. Returns false, and marks the column, where one has lost its
    // accuracy.
    bool shorten(Index row) {
        bool all_hold = true;
        for (Index j = row + 1; j < a_.cols && row + 1 < a_.rows; ++j) {
            if (lengths_[j] == 0) continue;
            const R ratio = modulus(a_(row, j)) / lengths_[j];
            const R left = larger(R(0), (1 + ratio) * (1 - ratio));
            const R since_measured = lengths_[j] / exact_lengths_[j];
            if (std::islessequal(left * since_measured * since_measured, square_root(epsilon<R>))) {
                exact_lengths_[j] = -1;
                all_hold = false;
            }
            lengths_[j] *= square_root(left);
        }
        return all_hold;
    }

    Matrix<T> a_;
    Integers order_;
    T* tau_;
    R *lengths_, *exact_lengths_;
    Matrix<T> f_;
};

// Columns whose entry in `order` is not 0 come first. Afterwards it has each column's old place, from 1. `room` holds
// one element for each column, and `lengths` two.
template <class T>
void factor_qr_with_pivoting(const Matrix<T>& a, Integers order, T* tau, T* room, Real<T>* lengths) {
    Index fixed = 0;
    for (Index j = 0; j < a.cols; ++j) {
        const bool is_fixed = order[j] != 0;
        order.set(j, j + 1);
        if (!is_fixed) continue;
        if (j != fixed) swap(a.rows, a.column(j), a.column(fixed));
        order.set(j, order[fixed]);
        order.set(fixed++, j + 1);
    }
    fixed = min(fixed, a.rows);
    Orthogonal<T>::factor(a.left_of(fixed), tau);
    Orthogonal<T>::in_columns(a.left_of(fixed), tau).adjoint().apply(a.right_of(fixed));
    if (fixed == min(a.rows, a.cols)) return;
    const bool by_panels = a.rows * a.cols > crossovers().unblocked_elements / 4;
    Matrix<T> f;
    const Scratch scratch([&](Arena& arena) {
        f = arena.matrix<T>(a.cols, by_panels ? min(PivotedQr<T>::widest, crossovers().narrowest_panel) : 0);
    });
    PivotedQr<T>(a, order, tau, lengths, by_panels && !scratch.failed() ? f : column_major(room, a.cols, 1, a.cols))
        .factor_from(fixed);
}

}  // namespace hpc::lapack
