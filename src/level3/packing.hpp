// Where tiles find an operand: in the caller's memory, or in packed panels. Packing absorbs symmetry and Strassen's
// sums, so that the loops see only general matrices.
#pragma once

#include "src/core/split.hpp"
#include "src/level3/multiply.hpp"

namespace hpc::level3 {

inline constexpr Index page_bytes = 4096;  // also the distance between lines that share a set of L1

// ProductKernels::pack. A thin block of floats takes the 32-byte kernels, since it would leave a 16 x 16 transposition
// mostly empty.
template <class T>
HPC_INLINE void copy_to_panels(Index rows, Index depth, View<const T> source, T* panels, Index width,
                               Index panel_step) {
    const Index thin_side = dispatch.tuning.costs.half_vectors != 0 ? 24 : 8;
    const bool is_thin = sizeof(T) == 4 && source.row_step != 1 && min(min(rows, width), depth) <= thin_side;
    (is_thin ? dispatch.half_kernels : dispatch.kernels)
        .of<T>()
        .products.pack(rows, depth, source, panels, width, panel_step);
}

// Whether `depth` cache lines that lie `step` bytes apart overflow the sets of L1 that they map to. A tile that reads
// an operand in place needs one line for each step of k. Callers add one if other data shares those sets.
inline bool has_conflict_misses(Index step, Index depth) {
    const Index rounded = (step + cache_line / 2) & -cache_line;
    const Index period = min(rounded & -rounded, page_bytes);
    // A step that is not a whole number of lines drifts from set to set.
    return depth * period > dispatch.caches.level1 &&
           2 * cache_line * period >= std::abs(step - rounded) * dispatch.caches.level1;
}

template <class T>
struct Panels {
    const T* data;
    Index first;    // the row of the operand that `data` points at
    Index advance;  // from one panel to the next, for each row of the panel
    Index row_step, depth_step;

    // The panel that starts at this row.
    const T* at(Index row) const { return data + (row - first) * advance; }
};

template <class T>
Panels<T> in_place(const Operand<T>& operand, Index depth_begin) {
    const View<const T> view = operand.matrix;
    return {&view(0, depth_begin), 0, view.row_step, operand.form == Form::prepacked ? 1 : view.row_step,
            view.col_step};
}

template <class T>
Panels<T> packed_at(const T* buffer, Range rows, Range depth, Index width) {
    return {buffer, rows.begin, depth.size(), 1, width};
}

// Copies or transposes a matrix that is small enough to stay in the cache.
template <class T>
HPC_INLINE void copy_block(Matrix<const T> from, Matrix<T> to) {
    if (!to.is_column_major()) {
        from = from.transposed();
        to = to.transposed();
    }
    copy_to_panels<T>(to.rows, to.cols, from, to.data, max(to.col_step, to.rows), 0);
}

template <class T>
void conjugate_in_place(Index count, T* x) {
    if constexpr (is_complex<T>)
        for (Index i = 0; i < count; ++i) x[i].im = -x[i].im;
}

// Left of the diagonal a panel is a copy of the stored triangle, and right of it a transposed copy.
template <class T>
void pack_mirrored(const Operand<T>& operand, Range rows, Range depth, Index width, T* panel) {
    const bool hermitian = is_complex<T> && operand.form == Form::hermitian;
    const auto column = [&](Index p) { return panel + (p - depth.begin) * width; };
    const auto copy = [&](View<const T> view, Range part) {
        if (!part.empty())
            copy_to_panels<T>(rows.size(), part.size(), view.from(rows.begin, part.begin), column(part.begin), width,
                              0);
    };
    const View<const T> stored = operand.matrix;
    const Range right = depth.within({rows.end, depth.end});
    copy(stored, depth.within({0, rows.begin}));
    copy(stored.transposed(), right);
    for (Index p = right.begin; hermitian && p < right.end; ++p) conjugate_in_place(rows.size(), column(p));
    const Range crossing = depth.within(rows);
    for (Index p = crossing.begin; p < crossing.end; ++p) {
        T* const to = column(p) - rows.begin;
        for (Index i = rows.begin; i < p; ++i) to[i] = conj(stored(p, i), hermitian);
        to[p] = hermitian ? T(real(stored(p, p))) : stored(p, p);
        for (Index i = p + 1; i < rows.end; ++i) to[i] = stored(i, p);
    }
}

// The first block of a sum has the sign +1.
template <class T>
Panels<T> pack(const Operand<T>& operand, const BlockSum* sum, Range rows, Range depth, Index width, T* buffer) {
    const ProductKernels<T>& kernel = kernels<T>().products;
    const Index panel_step = width * depth.size();
    if (operand.form != Form::general) {
        for (const Range panel : Steps(rows, width))
            pack_mirrored(operand, panel, depth, width, buffer + (panel.begin - rows.begin) * depth.size());
        return packed_at<T>(buffer, rows, depth, width);
    }
    const auto block = [&](int term) {
        View<const T> view = operand.matrix.from(rows.begin, depth.begin);
        view.data += sum != nullptr ? sum->offsets[term] : 0;
        return view;
    };
    copy_to_panels<T>(rows.size(), depth.size(), block(0), buffer, width, panel_step);
    for (int term = 1; sum != nullptr && term < sum->count; ++term)
        kernel.pack_add(rows.size(), depth.size(), block(term), buffer, width, panel_step, Real<T>(sum->signs[term]));
    return packed_at<T>(buffer, rows, depth, width);
}

}  // namespace hpc::level3
