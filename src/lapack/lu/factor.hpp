// dgetrf: LU with partial pivoting, by panels, and recursively (Toledo, 1997) within each.
#pragma once

#include "src/lapack/look_ahead.hpp"
#include "src/lapack/lu/leaf.hpp"
#include "src/lapack/lu/pivots.hpp"
#include "src/lapack/lu/tiny.hpp"
#include "src/level3/triangular.hpp"

namespace hpc::lapack {

// A matrix part way through its factorization. Rows and columns are counted from its corner throughout.
template <class T, class Int>
class Lu {
public:
    Lu(Matrix<T> a, Int* pivots) : a_(a), pivots_(pivots) {}

    // Factors columns that have had the updates of all earlier columns.
    Failure factor(Range cols) const {
        const Matrix<T> panel = a_.cols_in(cols).below(cols.begin);
        const bool is_tiny = panel.rows * panel.cols <= tiny_elements && panel.cols <= max_panel_cols;
        if (panel.cols <= leaf_cols || is_tiny) {
            Index rows[max_panel_cols];
            const Failure failure = factor_leaf(panel, rows);
            for (Index j = 0; j < min(panel.cols, panel.rows); ++j)
                pivots_[cols.begin + j] = Int(cols.begin + rows[j] + 1);
            return shifted(failure, cols.begin);
        }
        const Index middle = cols.begin + min(halve(panel.cols, leaf_cols), panel.rows);
        const Range left{cols.begin, middle};
        const Range right{middle, cols.end};
        const Failure failure = factor(left);
        update(left, right);
        if (middle == a_.rows) return failure;
        const Failure later = factor(right);
        swap(right.within({0, a_.rows}), left);
        return first_of(failure, later);
    }

    // Applies a factored panel to later columns: laswp, trsm and gemm.
    void update(Range panel, Range cols) const {
        const Triangular<T> l = unit_lower_of(a_.block(panel, panel));
        const Matrix<T> top = a_.block(panel, cols);
        const Matrix<T> below = a_.below(panel.end);
        const Index cycles = cycles_to_multiply<T>(top.rows, top.rows, top.cols) / 2 + cycles_to_swap(panel, top.cols);
        in_parallel({0, top.cols}, kernels<T>().products.lanes, cycles, [&](Range some) {
            swap(panel, {cols.begin + some.begin, cols.begin + some.end});
            level3::apply_to_rows<T>(Apply::inverse, 1, l.transposed(), top.transposed(), some);
        });
        level3::multiply(-1, below.cols_in(panel), top, 1, below.cols_in(cols));
    }

    void swap(Range rows, Range cols) const { swap_rows<T, Int>(a_.cols_in(cols), rows, {pivots_, 1}); }

private:
    static constexpr Index leaf_cols = 8;
    static constexpr Index tiny_elements = 400;  // fewer than would repay a call into level 3

    Matrix<T> a_;
    Int* pivots_;
};

// Fails at the first pivot that is exactly zero, but factors all the same.
template <class T, class Int>
Failure factor_lu(Matrix<T> a, Int* pivots) {
    if (a.empty()) return 0;
    if (is_tiny_square(a)) return solve_tiny_system(a, pivots, a.left_of(0));
    const Lu<T, Int> lu(a, pivots);
    const Index order = min(a.rows, a.cols);
    const Index cycles = cycles_to_multiply<T>(a.rows, a.cols, order) / 3;
    const OneThreadIfShort serial(cycles);
    // A small or a tall matrix is nearly all panel, so its threads do better inside the recursion.
    constexpr Index tall_ratio = 4;
    if (order < crossovers().lu_by_panels || a.rows > tall_ratio * a.cols) return lu.factor({0, a.cols});

    const Index width = panel_width(order);
    Failure failure = 0;
    factor_by_panels(
        {.steps = order, .cols = a.cols, .width = width, .cycles = cycles, .panel_cost = 4},
        [&](Range panel) { return failure = first_of(failure, lu.factor(panel)), true; },
        [&](Range panel, Range cols) { lu.update(panel, cols); });
    // Each column still lacks the exchanges of the later panels.
    const Team team(cycles_to_swap({0, order}, order / 2));
    const Index group = width / 2;
    team.for_each(ceil_div(order, group), [&](Index i) {
        lu.swap({min((i / 2 + 1) * width, order), order}, {i * group, min((i + 1) * group, order)});
    });
    return failure;
}

}  // namespace hpc::lapack
