// dsytrf and zhetrf: A = L D L' with Bunch and Kaufman's pivots (1977). Within a panel, only the candidate pivot
// columns are updated, as in dlasyf.
#pragma once

#include "src/lapack/indefinite/pivots.hpp"
#include "src/lapack/scratch.hpp"

namespace hpc::lapack {

template <class T>
class BunchKaufman {
    using R = Real<T>;

public:
    static constexpr Index widest = 48;

    BunchKaufman(const Matrix<T>& a, const SymmetricPivots& pivots, bool hermitian)
        : a_(a), n_(a.rows), pivots_(pivots), hermitian_(is_complex<T> && hermitian) {}

    // The trailing matrix is A - L W', where W = L D for the panel so far.
    Failure by_panels(const Matrix<T>& w) {
        for (Index first = 0, j = 0; first < n_; first = j) {
            while (j < n_ && j - first + 2 <= w.cols) j += delayed_step(first, j, w);
            level3::multiply(-1, a_.cols_in({first, j}).below(j),
                             {w.left_of(j - first).below(j).transposed(), hermitian_}, 1, a_.trailing(j),
                             lower_triangle);
            // LAPACK keeps each column of L as it was before the later exchanges.
            for (Index last = j - 1; last > first;) {
                const Index step = last + 1 - pivots_.width(last);
                if (pivots_.row(step) != last)
                    swap(step - first, a_.row(last).from(first), a_.row(pivots_.row(step)).from(first));
                last = step - 1;
            }
        }
        return failure_;
    }

    // dsytf2, for any steps. It needs no workspace.
    Failure one_by_one() {
        for (Index j = 0; j < n_;) {
            const auto candidate = [&](Index other) {
                R largest = 0;
                for (Index i = j; i < n_; ++i)
                    if (i != other) largest = larger(largest, magnitude(i < other ? a_(other, i) : a_(i, other)));
                return std::pair(diagonal(a_(other, other)), largest);
            };
            const auto [width, row] = choose(j, a_.column(j), candidate);
            exchange_symmetrically(a_, j, j + width - 1, row, hermitian_);
            for (Index c = j + width; c < n_ && !is_skipped_; ++c) {
                T l[2] = {a_(c, j), width == 2 ? a_(c, j + 1) : T(0)};
                if (width == 1) l[0] = divide(l[0], diagonal(a_(j, j)));
                else pair_at(j)(l[0], l[1]);
                for (Index p = 0; p < width; ++p)
                    axpy(n_ - c, -conj(l[p], hermitian_), a_.column(j + p).from(c), a_.column(c).from(c));
                for (Index p = 0; p < width; ++p) a_(c, j + p) = l[p];
            }
            for (const Index end = j + width; j < end; ++j) a_(j, j) = diagonal(a_(j, j));
        }
        return failure_;
    }

private:
    struct Choice {
        Index width, row;
    };

    T diagonal(T entry) const { return hermitian_ ? T(real(entry)) : entry; }

    // The solver that multiplies rows of L from the right by the inverse of a 2 x 2 pivot.
    PairSolver<T> pair_at(Index j) const {
        return {diagonal(a_(j, j)), conj(a_(j + 1, j), hermitian_), diagonal(a_(j + 1, j + 1)), hermitian_};
    }

    // candidate(i) gives the diagonal of column i, and its largest other entry.
    template <class Candidate>
    Choice choose(Index j, Strided<const T> column, const Candidate& candidate) {
        constexpr R threshold = R(0.6403882032022076);  // (1 + sqrt(17)) / 8, which bounds the growth best
        const R own = magnitude(diagonal(column[j]));
        const Index other = j + 1 < n_ ? j + 1 + level1::extreme<true>(n_ - j - 1, column.from(j + 1)) : j;
        const R largest = other > j ? magnitude(column[other]) : 0;
        Choice choice{1, j};
        is_skipped_ = (own == 0 && largest == 0) || std::isnan(own);
        if (is_skipped_) {
            failure_ = first_of(failure_, pivots_.place(j) + 1);
        } else if (std::isless(own, threshold * largest)) {
            const auto [corner, largest_there] = candidate(other);
            if (std::isless(own, threshold * largest * (largest / largest_there)) || own == 0)
                choice = {std::isgreaterequal(magnitude(corner), threshold * largest_there) ? 1 : 2, other};
        }
        pivots_.set(j, choice.width, choice.row);
        return choice;
    }

    Index delayed_step(Index first, Index j, const Matrix<T>& w) {
        const Index done = j - first;
        const auto fetch = [&](Index c, Strided<T> column) {
            for (Index i = j; i < c; ++i) column[i] = conj(a_(c, i), hermitian_);
            level1::copy<T>(n_ - c, a_.column(c).from(c), column.from(c));
            column[c] = diagonal(column[c]);
            multiply_vector(-1, w.left_of(done).below(j), conjugated_row(c, {first, j}), 1, column.from(j));
            column[c] = diagonal(column[c]);
        };
        const Strided<T> own = w.column(done);
        const Strided<T> next = w.column(done + 1);
        fetch(j, own);
        const auto [width, row] = choose(j, own, [&](Index other) {
            fetch(other, next);
            const T corner = std::exchange(next[other], T(0));
            const R largest = magnitude(next[j + level1::extreme<true, T>(n_ - j, next.from(j))]);
            return std::pair(next[other] = corner, largest);
        });
        if (width == 1 && row != j) level1::copy<T>(n_ - j, next.from(j), own.from(j));
        if (const Index last = j + width - 1; row != last) {
            exchange_symmetrically(a_, first, last, row, hermitian_);
            swap(done + width, w.row(last), w.row(row));
        }
        copy(w.cols_in({done, done + width}).below(j), a_.cols_in({j, j + width}).below(j), lower_triangle);
        if (width == 2) {
            const PairSolver<T> solve = pair_at(j);
            for (Index i = j + 2; i < n_; ++i) solve(a_(i, j), a_(i, j + 1));
        } else if (!is_skipped_) {
            divide_all(n_ - j - 1, a_.column(j).from(j + 1), a_(j, j));
        }
        return width;
    }

    Strided<const T> conjugated_row(Index i, Range cols) {
        for (Index p = 0; p < cols.size(); ++p) row_[p] = conj(a_(i, cols.begin + p), hermitian_);
        return {row_, 1};
    }

    Matrix<T> a_;
    Index n_;
    SymmetricPivots pivots_;
    bool hermitian_;
    bool is_skipped_ = false;  // the last column was zero, or NaN on the diagonal
    Failure failure_ = 0;
    T row_[widest];
};

// Mirrors the upper triangle across the antidiagonal, by strips that stay in the cache.
template <class T>
void mirror_across_antidiagonal(const Matrix<T>& a) {
    const Index last = a.rows - 1;
    for (const Range rows : Steps({0, a.rows / 2}, level3::rearranged_order))
        for (Index j = rows.begin; j < last - rows.begin; ++j)
            for (Index i = rows.begin; i < min(rows.end, min(j + 1, last - j)); ++i)
                std::swap(a(i, j), a(last - j, last - i));
}

// Fails at the first block of D that is exactly zero, but factors all the same.
template <class T>
Failure factor_indefinite(const Matrix<T>& a, bool lower, bool hermitian, Integers stored_pivots) {
    const Index n = a.rows;
    if (n == 0) return 0;
    const SymmetricPivots pivots(stored_pivots, n, !lower);
    const Matrix<T> view = lower ? a : a.reversed();
    const Index unit = crossovers().narrowest_panel / 2;
    if (n <= unit / 2) return BunchKaufman<T>(view, pivots, hermitian).one_by_one();
    Matrix<T> w;
    const Scratch scratch([&](Arena& arena) {
        w = arena.matrix<T>(n, clamp(round_up(n / 16, unit), unit, BunchKaufman<T>::widest) + 1);
    });
    if (scratch.failed()) return BunchKaufman<T>(view, pivots, hermitian).one_by_one();
    const OneThreadIfShort serial(cycles_to_multiply<T>(n, n, n) / 6);
    if (lower) return BunchKaufman<T>(a, pivots, hermitian).by_panels(w);
    // gemm cannot take the reversed view's negative steps. If no copy can be had, the triangle is mirrored in place
    // into the transposed view.
    Matrix<T> columns;
    const Scratch copied(Scratch::for_speed, {}, [&](Arena& arena) { columns = arena.matrix<T>(n, n); });
    copied.failed() ? mirror_across_antidiagonal(a) : copy(view, columns, lower_triangle);
    const Failure failure = BunchKaufman<T>(copied.failed() ? a.transposed() : columns, pivots, hermitian).by_panels(w);
    copied.failed() ? mirror_across_antidiagonal(a) : copy(columns, view, lower_triangle);
    return failure;
}

}  // namespace hpc::lapack
