#include "src/lapack/spectral/by_blocks.hpp"

#include "src/lapack/spectral/bisection.hpp"
#include "src/lapack/spectral/inverse_iteration.hpp"

namespace hpc::lapack {
namespace {

template <class R>
Index count_in(const SplitTridiagonal<R>& t, Range rows, R bound) {
    return rows.size() == 1 ? t.d[rows.begin] <= bound : sturm_of(t.d, t.e, rows).count_up_to(bound);
}

// A bound just below or just above the eigenvalue of that index. `excess` is how many tied eigenvalues it includes
// besides.
template <class R>
R bound_beside(const SplitTridiagonal<R>& t, Index blocks, const R* split_e, Index rank, bool is_above, Index& excess) {
    R value = 0;
    sturm_of(t.d, split_e, {0, t.n}).find({rank, rank + 1}, {&value, 1}, 0);
    const QuietAttempt quiet;  // an infinite margin ends the search
    for (R margin = 4 * epsilon<R> * magnitude(value) + std::numeric_limits<R>::min();; margin *= 16) {
        const R bound = is_above ? value + margin : value - margin;
        Index count = 0;
        for (Index block = 0; block < blocks; ++block) count += count_in(t, t.rows_of(block), bound);
        excess = is_above ? count - rank - 1 : rank - count;
        if (excess >= 0 || !std::isfinite(margin)) return bound;
    }
}

}  // namespace

template <class R>
Index SplitTridiagonal<R>::split() const {
    Index blocks = 0;
    for (Index end = 0; end < n;) ends.set(blocks++, end = end_of_block<R>(n, d, e, end));
    return blocks;
}

template <class R>
Index SplitTridiagonal<R>::find_values(Index blocks, const Selection<R>& selection, R* values, R* room) const {
    R bounds[] = {selection.low, selection.high};
    Index excess[2] = {};
    if (blocks > 1 && selection.ranks.size() < n) {
        std::copy_n(e, n - 1, room);
        for (Index block = 0; block + 1 < blocks; ++block) room[ends[block] - 1] = 0;
        bounds[0] = bound_beside(*this, blocks, room, selection.ranks.begin, false, excess[0]);
        bounds[1] = bound_beside(*this, blocks, room, selection.ranks.end - 1, true, excess[1]);
    }
    Index count = 0;
    for (Index block = 0; block < blocks; ++block) {
        const Range rows = rows_of(block);
        Range ranks{count_in(*this, rows, bounds[0]), count_in(*this, rows, bounds[1])};
        if (blocks == 1) ranks = ranks.within(selection.ranks);
        if (ranks.empty()) continue;
        if (rows.size() == 1) values[count] = d[rows.begin];
        else sturm_of(d, e, rows).find(ranks, {values + count, 1}, std::max(selection.tolerance, R(0)));
        std::sort(values + count, values + count + ranks.size());
        for (const Index end = count + ranks.size(); count < end; ++count) {
            block_of.set(count, block + 1);
            if (!selection.is_by_rank()) values[count] = selection.clamped(values[count]);
        }
    }
    for (const int side : {0, 1}) {
        for (; excess[side] > 0; --excess[side], --count) {
            for (Index i =
                     (side == 0 ? std::min_element(values, values + count) : std::max_element(values, values + count)) -
                     values;
                 i + 1 < count; ++i)
                values[i] = values[i + 1], block_of.set(i, block_of[i + 1]);
        }
    }
    return count;
}

template <class R>
Index SplitTridiagonal<R>::find_vectors(const R* values, const Matrix<R>& z, Integers failed, R* room) const {
    set_zero(z);
    Index failures = 0;
    for (Range cols{0, 0}; cols.end < z.cols;) {
        for (cols.begin = cols.end; cols.end < z.cols && block_of[cols.end] == block_of[cols.begin];) ++cols.end;
        const Range rows = rows_of(block_of[cols.begin] - 1).within({0, n});
        const Matrix<R> part = z.block(rows, cols);
        constexpr R hopeless_residual = R(0.0625);
        const bool can_start =
            !rows.empty() && std::isfinite(larger(largest_in_chain(rows.size(), d + rows.begin, e + rows.begin),
                                                  largest_of(cols.size(), values + cols.begin)));
        if (can_start && rows.size() == 1) {
            fill(part, R(1));
        } else if (can_start && iterate_inversely<R>({rows.size(), d + rows.begin, e + rows.begin, 0},
                                                     values + cols.begin, part, room) < hopeless_residual) {
            make_peaks_positive(part);
        } else {
            for (Index j = cols.begin; j < cols.end; ++j) failed.set(failures++, j + 1);
        }
    }
    return failures;
}

template struct SplitTridiagonal<float>;
template struct SplitTridiagonal<double>;

}  // namespace hpc::lapack
