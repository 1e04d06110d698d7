// LU with partial pivoting, by halves (Toledo, 1997) within panels.
#pragma once

#include "src/lapack/lu/pivots.hpp"
#include "src/lapack/policy.hpp"
#include "src/level3/triangular.hpp"

namespace hpc::lapack {

// A matrix part way through its factorization. Rows and columns are counted from its corner throughout.
template <class T, class Int>
class Lu {
public:
    Lu(Matrix<T> a, Int* pivots) : a_(a), pivots_(pivots) {}

    // Factors columns that are up to date with all those before them.
    Failure factor(Range cols) const {
        const Index height = a_.rows - cols.begin;
        const bool is_tiny = height * cols.size() <= tiny_elements && cols.size() <= max_panel_cols;
        if (cols.size() <= leaf_cols || is_tiny) return factor_leaf(cols);
        const Index middle = cols.begin + min(halve(cols.size(), leaf_cols), height);
        const Range left{cols.begin, middle};
        const Range right{middle, cols.end};
        const Failure failure = factor(left);
        update(left, right, right);
        if (middle == a_.rows) return failure;
        const Failure later = factor(right);
        swap(right.within({0, a_.rows}), left);
        return first_of(failure, later);
    }

    // Panel by panel, with look-ahead: while the others update the columns further right, one thread updates the next
    // panel and factors it. Each thread stays on much the same columns from step to step.
    Failure factor_by_panels(Index width, const Team& team) const {
        const Index n = a_.cols;
        const Index steps = min(a_.rows, n);
        Failure failure = factor({0, width});
        for (const Range panel : Steps({0, steps}, width)) {
            const Range next{panel.end, min(panel.end + width, steps)};
            const Range trailing{panel.end, n};
            // Factoring a panel takes about as long as updating as many columns.
            const Range load{trailing.begin - next.size(), n};
            team.for_each(team.size(), [&](Index i) {
                Range own = share(load, i, team.size(), 2).within({next.end, n});
                if (i == 0) own = {next.begin, max(own.end, next.end)};
                if (!own.empty()) update(panel, trailing, own);
                if (i == 0 && !next.empty()) failure = first_of(failure, factor(next));
            });
        }
        team.for_each(ceil_div(steps, width), [&](Index i) {
            swap({min((i + 1) * width, steps), steps}, {i * width, min((i + 1) * width, steps)});
        });
        return failure;
    }

private:
    static constexpr Index leaf_cols = 8;
    static constexpr Index tiny_elements = 400;  // fewer than would repay a call into level 3

    Failure factor_leaf(Range cols) const {
        const Index first = cols.begin;
        Index rows[max_panel_cols];
        const Failure failure =
            kernels<T>().factors.lu(a_.rows - first, cols.size(), &a_(first, first), a_.col_step, rows);
        for (Index j = first; j < min(cols.end, a_.rows); ++j) pivots_[j] = Int(first + rows[j - first] + 1);
        return shifted(failure, first);
    }

    void swap(Range rows, Range cols) const { swap_rows<T, Int>(a_.cols_in(cols), rows, {pivots_, 1}); }

    // Brings `some` of the columns up to date with a factored panel, with bits that do not depend on which.
    void update(Range panel, Range cols, Range some) const {
        const Matrix<T> top = a_.block(panel, cols).transposed();
        const Matrix<T> below = a_.below(panel.end);
        const Range part{some.begin - cols.begin, some.end - cols.begin};
        swap(panel, some);
        level3::apply_to_rows<T>(Apply::inverse, 1, unit_lower_of(a_.block(panel, panel)).transposed(), top, part);
        level3::multiply_part<T>({-1, below.cols_in(panel), top, 1, below.cols_in(cols)}, {0, below.rows}, part);
    }

    Matrix<T> a_;
    Int* pivots_;
};

template <class T, class Int>
Failure factor_lu(Matrix<T> a, Int* pivots) {
    if (a.empty()) return 0;
    const Lu<T, Int> lu(a, pivots);
    const Index order = min(a.rows, a.cols);
    const Index cycles = cycles_to_multiply<T>(a.rows, a.cols, order) / 3;
    const OneThreadIfShort serial(cycles);
    // A small or a tall matrix is nearly all panel, so its threads do better inside the recursion.
    constexpr Index least_order = 192;
    constexpr Index tall_ratio = 4;
    if (order < least_order || a.rows > tall_ratio * a.cols) return lu.factor({0, a.cols});
    // Narrow panels make slow updates, and wide ones leave threads idle at the start and the end.
    constexpr Index panels = 10;
    constexpr Range widths{32, 256};
    return lu.factor_by_panels(clamp(round_up(order / panels, 16), widths.begin, widths.end), Team(cycles));
}

}  // namespace hpc::lapack
