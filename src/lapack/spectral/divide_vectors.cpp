// The vectors of divide and conquer are a product: the leaves' vectors, then each merge from the bottom up, and last
// the permutation that sorts the values.
#include "src/lapack/spectral/divide.hpp"

namespace hpc::lapack {
namespace {

template <class R>
void copy_column(const Matrix<R>& from, Index i, const Matrix<R>& to, Index j) {
    kernels<R>().vectors.copy(to.rows, &from(0, i), &to(0, j));
}

template <class R>
Matrix<R> panel_at(R* memory, Index rows, Index cols) {
    return column_major(memory, rows, cols, rows);
}

// Some rows of the secular eigenvectors of some roots, as in dlaed3.
template <class R>
Matrix<R> vectors_of(const Merge& merge, Hand hand, Range places, Range roots, R* memory) {
    const Matrix<R> vectors = panel_at(memory, places.size(), roots.size());
    in_parallel(roots, 1, 2 * roots.size() * (places.size() + 32), [&](Range some) {
        for (Index i = some.begin; i < some.end; ++i)
            merge.vector_entries(hand, i, places, &vectors(0, i - roots.begin));
    });
    return vectors;
}

}  // namespace

template <class R>
void Divider<R>::run(const Job& job) const {
    const OneThreadIfShort serial(16 * n_ * max(n_, job.q.rows));
    if (job.action == form) set_zero(job.q);
    if (job.action == multiply_by_transpose) permute(job);
    for (Index first = 0; first < n_; first = block_ends_[first])
        walk(job, {.span = {first, block_ends_[first]}, .level = 0, .has_extra_column = false});
    if (job.action != multiply_by_transpose) permute(job);
}

template <class R>
void Divider<R>::walk(const Job& job, const Node& node) const {
    if (is_leaf(node)) return apply_leaf(job, node);
    if (job.action == multiply_by_transpose) apply_transposed_merge(job, node);
    visit_halves(node, [&](const Node& half, int /*which*/) { walk(job, half); });
    if (job.action != multiply_by_transpose) apply_merge(job, node);
}

template <class R>
[[gnu::noinline]] void Divider<R>::apply_leaf(const Job& job, const Node& node) const {
    const Range cols = node.cols(job.hand);
    const Matrix<R> leaf = leaves_[job.hand].block({0, cols.size()}, cols);
    if (job.action == form) return copy(leaf, job.q.block(cols, cols));
    for (const Range rows : Steps({0, job.q.rows}, panel_)) {
        const Matrix<R> old = panel_at(panels_[0] + cols.begin * panel_, rows.size(), cols.size());
        copy(job.q.block(rows, cols), old);
        level3::multiply(1, old, job.action == multiply ? leaf : leaf.transposed(), 0, job.q.block(rows, cols));
    }
}

template <class R>
[[gnu::noinline]] void Divider<R>::apply_merge(const Job& job, const Node& node) const {
    const Merge& merge = merges_[split_of(node)];
    const Range cols = node.cols(job.hand);
    const Index middle = split_of(node) - cols.begin;
    const Matrix<R> q = job.action == form ? job.q.block(cols, cols) : job.q.cols_in(cols);
    if (job.action == form && job.hand == left_hand) q(middle, middle) = 1;
    if (cols.size() > node.span.size()) merge.extra.turn_columns(q, middle, q.cols - 1);
    for (Index i = 0; i < merge.turn_count; ++i) {
        const Merge::Deflation& turn = merge.arrays.turns[i];
        turn.by.turn_columns(q, turn.kept, turn.deflated);
    }
    if (merge.count == 0) return;
    // Only the poles in `places` have columns that are not zero in these rows.
    const auto multiply_rows = [&](Range all_rows, Range places) {
        for (const Range rows : Steps(all_rows, even_step(all_rows.size(), panel_))) {
            const Matrix<R> part = q.rows_in(rows);
            const Matrix<R> old = panel_at(panels_[0] + cols.begin * panel_, part.rows, places.size());
            in_parallel({0, old.cols}, 1, cycles_to_read<R>(2 * old.rows * old.cols), [&](Range some) {
                for (Index j = some.begin; j < some.end; ++j)
                    copy_column(part, merge.arrays.sources[places.begin + j], old, j);
            });
            merge.move_deflated([&](Index from, Index to) { copy_column(part, from, part, to); });
            for (const Range roots : Steps({0, merge.count}, even_step(merge.count, panel_)))
                level3::multiply(1, old, vectors_of(merge, job.hand, places, roots, panels_[1] + cols.begin * panel_),
                                 0, part.cols_in(roots));
        }
    };
    if (job.action == multiply) return multiply_rows({0, q.rows}, {0, merge.count});
    const Index top_rows = singular_ ? middle + 1 : middle;
    multiply_rows({0, top_rows}, {0, merge.bottom_begin});
    multiply_rows({top_rows, q.rows}, {merge.both_begin, merge.count});
}

// The steps of apply_merge(), transposed and in reverse.
template <class R>
[[gnu::noinline]] void Divider<R>::apply_transposed_merge(const Job& job, const Node& node) const {
    const Merge& merge = merges_[split_of(node)];
    const Range cols = node.cols(job.hand);
    const Matrix<R> q = job.q.cols_in(cols);
    const Range places{0, merge.count};
    for (const Range rows : Steps({0, places.empty() ? 0 : q.rows}, even_step(q.rows, panel_))) {
        const Matrix<R> part = q.rows_in(rows);
        const Matrix<R> sums = panel_at(panels_[0] + cols.begin * panel_, part.rows, merge.count);
        for (const Range roots : Steps(places, even_step(merge.count, panel_))) {
            const Matrix<R> vectors = vectors_of(merge, job.hand, places, roots, panels_[1] + cols.begin * panel_);
            level3::multiply(1, part.cols_in(roots), vectors.transposed(), roots.begin == 0 ? 0 : 1, sums);
        }
        merge.move_deflated([&](Index from, Index to) { copy_column(part, to, part, from); });
        for (Index j = 0; j < merge.count; ++j) copy_column(sums, j, part, merge.arrays.sources[j]);
    }
    for (Index i = merge.turn_count - 1; i >= 0; --i) {
        const Merge::Deflation& turn = merge.arrays.turns[i];
        turn.by.inverse().turn_columns(q, turn.kept, turn.deflated);
    }
    if (cols.size() > node.span.size()) merge.extra.inverse().turn_columns(q, split_of(node) - cols.begin, q.cols - 1);
}

// Column j takes what column order[j] has, or the other way round for the transpose, cycle by cycle.
template <class R>
void Divider<R>::permute(const Job& job) const {
    Index* const order = room_.order;
    for (Index j = 0; j < n_; ++j) {
        if (job.action == multiply_by_transpose) order[order_[j]] = j;
        else order[j] = order_[j];
    }
    for (const Range all_rows : Steps({0, job.q.rows}, panel_ * n_)) {
        in_parallel(all_rows, 64, cycles_to_read<R>(2 * all_rows.size() * n_), [&](Range rows) {
            const Matrix<R> q = job.q.rows_in(rows);
            const Matrix<R> held = panel_at(panels_[0] + rows.begin - all_rows.begin, q.rows, 1);
            for (Index start = 0; start < n_; ++start) {
                Index j = order[start];
                while (j > start) j = order[j];
                if (j < start || order[start] == start) continue;
                copy_column(q, start, held, 0);
                for (; order[j] != start; j = order[j]) copy_column(q, order[j], q, j);
                copy_column(held, 0, q, j);
            }
        });
    }
}

template void Divider<float>::run(const Job&) const;
template void Divider<double>::run(const Job&) const;

}  // namespace hpc::lapack
