// The BLAS's three ways to store a matrix, each as column segments.
#pragma once

#include "src/core/matrix.hpp"

namespace hpc::level2 {

template <class T>
Columns<T> full(T* a, Index lda, Band band = {}) {
    return {a, lda, 0, band};
}

// Each column of the array holds a column of the matrix, shifted so that the diagonal is row `above`.
template <class T>
Columns<T> banded(T* a, Index lda, Band band) {
    return {a + band.above, lda - 1, 0, band};
}

template <class T>
Columns<T> packed_triangle(T* a, Index n, bool lower) {
    return {a, lower ? n - 1 : 1, lower ? -1 : 1, triangle_band(lower)};
}

// Kernels need the vectors that run along a column to be contiguous. Strided ones pass through the stack, this many
// elements at a time.
template <class T>
inline constexpr Index staged_elements = stack_bytes / 8 / sizeof(T);

// About how many elements a window of the band holds.
inline Index elements_in(Band band, Range rows, Range cols) {
    const Index all =
        min(rows.size(), band.below + band.above + 1) * min(cols.size(), band.cols_of(rows).within(cols).size());
    const bool is_triangle =
        rows.begin == cols.begin && min(band.below, band.above) <= 0 && max(band.below, band.above) >= rows.size() - 1;
    return is_triangle ? all / 2 : all;
}

}  // namespace hpc::level2
