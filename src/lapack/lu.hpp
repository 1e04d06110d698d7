// LU with partial pivoting. Pivots are LAPACK's: rows counted from 1, in integers of the caller's width.
#pragma once

#include <utility>

#include "src/level3/product.hpp"
#include "src/level3/triangular.hpp"
#include "src/runtime/pool.hpp"

namespace hpc::lapack {

// Exchanges each row i of `rows` with row pivots[i] - 1, first to last or last to first.
template <class T, class Int>
void swap_rows(Index n, T* a, Index lda, Range rows, Strided<const Int> pivots, bool forwards = true) {
    // A few columns at a time: they stay in the cache through all the exchanges, whose misses then overlap.
    const auto swap_in = [=]<int Width>(T* columns) {
        for (Index done = 0; done < rows.size(); ++done) {
            const Index i = forwards ? rows.begin + done : rows.end - 1 - done;
            const Index other = pivots[i] - 1;
            if (other == i) continue;
#pragma GCC unroll 4
            for (int j = 0; j < Width; ++j) {
                __builtin_prefetch(columns + other + (j + Width) * lda, 1);
                std::swap(columns[i + j * lda], columns[other + j * lda]);
            }
        }
    };
    constexpr Index cycles_per_exchange = 2;
    in_parallel({0, n}, 4, cycles_per_exchange * n * rows.size(), [=](Range cols) {
        Index j = cols.begin;
        for (; j + 4 <= cols.end; j += 4) swap_in.template operator()<4>(a + j * lda);
        for (; j < cols.end; ++j) swap_in.template operator()<1>(a + j * lda);
    });
}

// A matrix part way through its factorization. Rows and columns are counted from its corner throughout.
template <class T, class Int>
class Lu {
public:
    Lu(Index m, T* a, Index lda, Int* pivots) : m_(m), a_(column_major(a, lda)), pivots_(pivots) {}

    // Factors columns that are up to date with all those before them. Returns LAPACK's info.
    Index factor(Range cols) const {
        const Index height = m_ - cols.begin;
        const bool is_tiny = height * cols.size() <= tiny_elements && cols.size() <= max_panel_cols;
        if (cols.size() <= leaf_cols || is_tiny) return factor_leaf(cols);
        const Index middle = cols.begin + min(halve(cols.size(), leaf_cols), height);
        const Range left{cols.begin, middle};
        const Range right{middle, cols.end};
        const Index info = factor(left);
        update(left, right, right);
        if (middle == m_) return info;
        const Index later_info = factor(right);
        swap(right.within({0, m_}), left);
        return first_of(info, later_info);
    }

    // Panel by panel, with look-ahead: while the others update the columns further right, one thread updates the next
    // panel and factors it. Each thread stays on much the same columns from step to step.
    Index factor_by_panels(Index n, Index width, const Team& team) const {
        const Index steps = min(m_, n);
        Index info = factor({0, width});
        for (const Range panel : Steps({0, steps}, width)) {
            const Range next{panel.end, min(panel.end + width, steps)};
            const Range trailing{panel.end, n};
            // Factoring a panel takes about as long as updating as many columns.
            const Range load{trailing.begin - next.size(), n};
            team.for_each(team.size(), [&](Index i) {
                Range own = share(load, i, team.size(), 2).within({next.end, n});
                if (i == 0) own = {next.begin, max(own.end, next.end)};
                if (!own.empty()) update(panel, trailing, own);
                if (i == 0 && !next.empty()) info = first_of(info, factor(next));
            });
        }
        team.for_each(ceil_div(steps, width), [&](Index i) {
            swap({min((i + 1) * width, steps), steps}, {i * width, min((i + 1) * width, steps)});
        });
        return info;
    }

private:
    static Index first_of(Index info, Index later_info) { return info != 0 ? info : later_info; }

    static constexpr Index leaf_cols = 8;
    static constexpr Index tiny_elements = 400;  // fewer than would repay a call into level 3

    Index factor_leaf(Range cols) const {
        const Index first = cols.begin;
        Index rows[max_panel_cols];
        const Index info = kernels<T>().factors.lu(m_ - first, cols.size(), &a_(first, first), a_.col_step, rows);
        for (Index j = first; j < min(cols.end, m_); ++j) pivots_[j] = Int(first + rows[j - first] + 1);
        return info != 0 ? first + info : 0;
    }

    void swap(Range rows, Range cols) const {
        swap_rows<T, Int>(cols.size(), &a_(0, cols.begin), a_.col_step, rows, {pivots_, 1});
    }

    // Brings `some` of the columns up to date with a factored panel, with bits that do not depend on which.
    void update(Range panel, Range cols, Range some) const {
        const View<T> top = a_.from(panel.begin, cols.begin).transposed();
        const Range part{some.begin - cols.begin, some.end - cols.begin};
        const Triangular<T> l{a_.from(panel.begin, panel.begin), true, false, true};
        swap(panel, some);
        level3::apply_to_rows<T>(Apply::inverse, cols.size(), part, panel.size(), 1, l.transposed(), top);
        level3::multiply_part<T>({m_ - panel.end,
                                  cols.size(),
                                  panel.size(),
                                  -1,
                                  {a_.from(panel.end, panel.begin)},
                                  {top},
                                  1,
                                  &a_(panel.end, cols.begin),
                                  a_.col_step},
                                 {0, m_ - panel.end}, part);
    }

    Index m_;
    View<T> a_;
    Int* pivots_;
};

template <class T, class Int>
Index factor_lu(Index m, Index n, T* a, Index lda, Int* pivots) {
    if (m == 0 || n == 0) return 0;
    const Lu<T, Int> lu(m, a, lda, pivots);
    const Index order = min(m, n);
    const Index cycles = cycles_to_multiply<T>(m, n, order) / 3;
    const OneThreadIfShort serial(cycles);
    // A tall matrix is nearly all panel, so its threads do better inside the recursion.
    constexpr Index least_order = 192;
    if (order < least_order || m > 4 * n) return lu.factor({0, n});
    return lu.factor_by_panels(n, clamp(round_up(order / 10, 16), 32, 256), Team(cycles));
}

template <class T, class Int>
void solve_lu(bool transpose, bool conjugate, Index n, Index count, const T* a, Index lda, const Int* pivots, T* b,
              Index ldb) {
    const Triangular<T> l{column_major(a, lda), true, conjugate, true};
    const Triangular<T> u{column_major(a, lda), false, conjugate, false};
    if (!transpose) swap_rows<T, Int>(count, b, ldb, {0, n}, {pivots, 1});
    level3::apply_left<T>(Apply::inverse, n, count, 1, transpose ? u.transposed() : l, column_major(b, ldb));
    level3::apply_left<T>(Apply::inverse, n, count, 1, transpose ? l.transposed() : u, column_major(b, ldb));
    if (transpose) swap_rows<T, Int>(count, b, ldb, {0, n}, {pivots, 1}, false);
}

}  // namespace hpc::lapack
