// dgbtrf: LU of a band matrix with partial pivoting. Row exchanges widen U by the number of subdiagonals.
#pragma once

#include "src/lapack/dense.hpp"
#include "src/lapack/scratch.hpp"

namespace hpc::lapack {

// Band storage is a full matrix with leading dimension ldab - 1. Only the band may be touched.
template <class T>
struct Banded {
    Matrix<T> a;
    Index below, above;  // kl and ku, before the fill-in

    Index widened() const { return below + above; }
    Index rows_under(Index j) const { return min(below, a.rows - 1 - j); }
};

template <class T>
class BandLu {
public:
    BandLu(const Banded<T>& band, Integers pivots) : band_(band), a_(band.a), pivots_(pivots) {}

    Failure one_by_one() {
        constexpr Index least_rows_for_vectors = 8;
        for (Index j = 0; j < min(a_.rows, a_.cols); ++j) {
            clear_up_to(j + band_.widened() + 1);
            const Index count = band_.rows_under(j);
            T* const column = &a_(j, j);
            const Index pivot = level1::best_in<true, T>({0, count + 1}, {column, 1}, [](T x) { return magnitude(x); });
            pivots_.set(j, j + pivot + 1);
            const T top = column[pivot];
            if (top == T(0)) {
                failure_ = first_of(failure_, j + 1);
                continue;
            }
            reached_ = max(reached_, min(j + pivot + band_.above + 1, a_.cols));
            column[pivot] = std::exchange(column[0], top);
            const bool by_reciprocal = has_reciprocal(top);
            const T reciprocal = by_reciprocal ? divide(T(1), top) : T(0);
            for (Index i = 1; i <= count; ++i)
                column[i] = by_reciprocal ? column[i] * reciprocal : divide(column[i], top);
            for (Index c = j + 1; c < reached_; ++c) {
                T* const target = &a_(j, c);
                const T factor = target[pivot];
                target[pivot] = std::exchange(target[0], factor);
                for (Index i = 1; count < least_rows_for_vectors && i <= count; ++i)
                    target[i] = target[i] - factor * column[i];
            }
            if (count >= least_rows_for_vectors)
                kernels<T>().columns.update[0]({level2::full(a_.data, a_.col_step),
                                                {j + 1, j + 1 + count},
                                                {j + 1, reached_},
                                                {{-1, column + 1, a_.row(j)}, {}},
                                                false,
                                                false});
        }
        return failure_;
    }

    // The panel and the rows beside it have corners outside the band, so both pass through copies.
    Failure by_panels(const Matrix<T>& panel_room, const Matrix<T>& rows_room) {
        for (const Range cols : Steps({0, min(a_.rows, a_.cols)}, panel_room.cols)) {
            clear_up_to(cols.end + band_.widened());
            const Range rows{cols.begin, min(cols.end + band_.below, a_.rows)};
            const Matrix<T> panel = panel_room.block({0, rows.size()}, {0, cols.size()});
            const Band stored{band_.below, band_.widened()};
            set_zero(panel);
            copy(a_.block(rows, cols), panel, stored);
            Index pivots[max_panel_cols];
            failure_ = first_of(
                failure_, shifted(kernels<T>().factors.lu(panel.rows, panel.cols, panel.data, panel.col_step, pivots),
                                  cols.begin));
            for (Index j = 0; j < panel.cols; ++j) {
                pivots_.set(cols.begin + j, cols.begin + pivots[j] + 1);
                reached_ = max(reached_, min(cols.begin + pivots[j] + band_.above + 1, a_.cols));
            }
            if (reached_ > cols.end) update(a_.block(rows, {cols.end, reached_}), panel, pivots, rows_room);
            // LAPACK keeps each column of L as it was before the later exchanges.
            for (Index j = panel.cols - 1; j > 0; --j)
                for (Index c = 0; c < j; ++c) std::swap(panel(j, c), panel(pivots[j], c));
            copy(panel, a_.block(rows, cols), stored);
        }
        return failure_;
    }

private:
    // The rows for the fill-in are not initialized on entry.
    void clear_up_to(Index end) {
        for (; cleared_ < min(end, a_.cols); ++cleared_)
            for (Index i = max(cleared_ - band_.widened(), 0); i < min(cleared_ - band_.above, a_.rows); ++i)
                a_(i, cleared_) = 0;
    }

    void update(const Matrix<T>& right, const Matrix<T>& panel, const Index* pivots, const Matrix<T>& room) const {
        const Index width = panel.cols;
        const Matrix<T> top = room.block({0, right.cols}, {0, width}).transposed();
        const auto first_stored = [&](Index c) { return max(width + c - band_.widened(), 0); };
        for (Index c = 0; c < right.cols; ++c) {
            T* const column = &right(0, c);
            // An exchange with a row outside the band would move only zeros.
            for (Index j = 0; j < first_stored(c); ++j) top(j, c) = 0;
            for (Index j = first_stored(c); j < width; ++j) top(j, c) = std::exchange(column[pivots[j]], column[j]);
        }
        level3::solve(unit_lower_of(panel.above(width)), top);
        level3::multiply(-1, panel.below(width), top, 1, right.below(width));
        for (Index c = 0; c < right.cols; ++c)
            for (Index j = first_stored(c); j < width; ++j) right(j, c) = top(j, c);
    }

    Banded<T> band_;
    Matrix<T> a_;
    Integers pivots_;
    Index cleared_ = 0;  // columns whose fill-in rows have been zeroed
    Index reached_ = 0;  // the last column that U reaches so far (ju in dgbtrf)
    Failure failure_ = 0;
};

template <class T>
Failure factor_band(const Banded<T>& band, Integers pivots) {
    const Index unit = crossovers().narrowest_panel;
    const Index width = band.below >= 4 * unit ? unit / 2 : max(unit / 4, 2);
    if (band.below < max(unit / 2, width) || band.a.empty()) return BandLu<T>(band, pivots).one_by_one();
    Matrix<T> panel;
    Matrix<T> rows;
    const Scratch scratch([&](Arena& arena) {
        panel = arena.matrix<T>(min(band.below, band.a.rows) + width, width);
        rows = arena.matrix<T>(min(band.widened(), band.a.cols), width);
    });
    const OneThreadIfShort serial(cycles_to_multiply<T>(band.below, band.widened(), width));
    return scratch.failed() ? BandLu<T>(band, pivots).one_by_one() : BandLu<T>(band, pivots).by_panels(panel, rows);
}

}  // namespace hpc::lapack
