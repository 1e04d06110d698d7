// dsytrs: linear systems by Bunch and Kaufman's factorization, whose row exchanges are interleaved with the columns of
// L.
#pragma once

#include <algorithm>

#include "src/lapack/indefinite/factor.hpp"

namespace hpc::lapack {

template <class T>
class IndefiniteSolver {
public:
    IndefiniteSolver(const Matrix<const T>& a, const SymmetricPivots& pivots, bool hermitian)
        : a_(a), n_(a.rows), pivots_(pivots), hermitian_(is_complex<T> && hermitian) {}

    // Column by column, for any steps. It needs no workspace.
    void one_by_one(const Matrix<T>& b) const {
        for (Index j = 0, end = 0; j < n_; j = end) {
            end = j + pivots_.width(j);
            exchange(j, b);
            for (Index c = 0; c < b.cols; ++c)
                for (Index p = j; p < end; ++p) axpy(n_ - end, -b(p, c), a_.column(p).from(end), b.column(c).from(end));
            divide_by_block(j, b);
        }
        for (Index end = n_, j = 0; end > 0; end = j) {
            j = end - pivots_.width(end - 1);
            for (Index c = 0; c < b.cols; ++c)
                for (Index p = j; p < end; ++p)
                    b(p, c) = b(p, c) - dot<T>(n_ - end, a_.column(p).from(end), b.column(c).from(end), hermitian_);
            exchange(j, b);
        }
    }

    // A copy of each panel gets its exchanges applied, as dsyconv does, which leaves a plain trsm and gemm.
    void by_panels(const Matrix<T>& b, const Matrix<T>& room) const {
        for (Range panel{0, 0}; panel.end < n_;) {
            for (panel.begin = panel.end; panel.end < n_ && panel.size() + 2 <= room.cols;)
                panel.end += pivots_.width(panel.end);
            const Matrix<T> l = straighten(panel, room);
            for (Index j = panel.begin; j < panel.end; j += pivots_.width(j)) exchange(j, b);
            level3::solve(unit_lower_of(l.rows_in(panel)), b.rows_in(panel));
            level3::multiply(-1, l.below(panel.end), b.rows_in(panel), 1, b.below(panel.end));
            for (Index j = panel.begin; j < panel.end; j += pivots_.width(j)) divide_by_block(j, b);
        }
        for (Range panel{n_, n_}; panel.begin > 0;) {
            for (panel.end = panel.begin; panel.begin > 0 && panel.size() + 2 <= room.cols;)
                panel.begin -= pivots_.width(panel.begin - 1);
            const Matrix<T> l = straighten(panel, room);
            level3::multiply(-1, {l.below(panel.end).transposed(), hermitian_}, b.below(panel.end), 1,
                             b.rows_in(panel));
            level3::solve(
                Triangular<T>{
                    .matrix = l.rows_in(panel).transposed(), .lower = false, .conjugate = hermitian_, .unit = true},
                b.rows_in(panel));
            for (Index end = panel.end; end > panel.begin;) exchange(end -= pivots_.width(end - 1), b);
        }
    }

private:
    void exchange(Index j, const Matrix<T>& b) const {
        if (const Index last = j + pivots_.width(j) - 1; pivots_.row(j) != last)
            swap(b.cols, b.row(last), b.row(pivots_.row(j)));
    }

    void divide_by_block(Index j, const Matrix<T>& b) const {
        const auto diagonal = [&](Index i) { return hermitian_ ? T(real(a_(i, i))) : a_(i, i); };
        if (pivots_.width(j) == 1) return divide_all(b.cols, b.row(j), diagonal(j));
        const PairSolver<T> solve(diagonal(j), a_(j + 1, j), diagonal(j + 1), hermitian_);
        for (Index c = 0; c < b.cols; ++c) solve(b(j, c), b(j + 1, c));
    }

    Matrix<T> straighten(Range panel, const Matrix<T>& room) const {
        const Matrix<T> l = room.left_of(panel.size());
        copy(a_.cols_in(panel).below(panel.begin), l.below(panel.begin), lower_triangle);
        for (Index j = panel.begin; j < panel.end; j += pivots_.width(j)) {
            if (pivots_.width(j) == 2) l(j + 1, j - panel.begin) = 0;
            exchange(j, l.left_of(j - panel.begin));
        }
        return l;
    }

    Matrix<const T> a_;
    Index n_;
    SymmetricPivots pivots_;
    bool hermitian_;
};

template <class T>
void solve_indefinite(const Matrix<const T>& a, bool lower, bool hermitian, Integers pivots, const Matrix<T>& b) {
    if (b.empty()) return;
    const IndefiniteSolver<T> solver(lower ? a : a.reversed(), {pivots, a.rows, !lower}, hermitian);
    // Copying L pays only for more than a few right-hand sides.
    const bool by_panels = b.cols >= crossovers().narrowest_panel / 4 && a.rows >= crossovers().narrowest_panel;
    Matrix<T> room;
    const Scratch scratch(
        [&](Arena& arena) { room = arena.matrix<T>(a.rows, by_panels ? 2 * crossovers().narrowest_panel + 1 : 0); });
    if (!by_panels || scratch.failed()) return solver.one_by_one(lower ? b : b.flipped());
    const auto reverse_rows = [&] {
        for (Index c = 0; c < b.cols && !lower; ++c) std::reverse(&b(0, c), &b(0, c) + b.rows);
    };
    reverse_rows();
    solver.by_panels(b, room);
    reverse_rows();
}

template <class T>
Failure factor_and_solve_indefinite(const Matrix<T>& a, bool lower, bool hermitian, Integers pivots,
                                    const Matrix<T>& b) {
    const Failure failure = factor_indefinite(a, lower, hermitian, pivots);
    if (failure == 0) solve_indefinite<T>(a, lower, hermitian, pivots, b);
    return failure;
}

}  // namespace hpc::lapack
