// The reduction to bidiagonal form through a band (Grosser and Lang, 1999). Nearly all of its work is in level 3. The
// reflectors are not kept, so it serves singular values alone.
#pragma once

#include "src/lapack/householder/orthogonal.hpp"
#include "src/lapack/householder/reflector.hpp"
#include "src/lapack/scratch.hpp"
#include "src/lapack/wavefront.hpp"

namespace hpc::lapack {

// Each sweep reduces one row, and chases the first row and column of its bulges off the end.
template <class T>
void chase_upper_bulges(const Matrix<T>& band, Index width, Real<T>* d, Real<T>* e) {
    const Index n = band.rows;
    const auto eliminate = [](const Matrix<T>& block) {
        eliminate_first_column(block);
        for (Index i = 1; i < block.rows; ++i) block(i, 0) = 0;
    };
    Wavefront{n, width, cycles_to_multiply<T>(width, width, 24)}.run([&](Index sweep, Range cols) {
        eliminate(band.block({max(sweep, cols.begin - width), cols.end}, cols).transposed());
        eliminate(band.block(cols, {cols.begin, min(cols.end + width, n)}));
    });
    for (Index j = 0; j < n; ++j) d[j] = modulus(band(j, j));
    for (Index j = 0; j + 1 < n; ++j) e[j] = modulus(band(j, j + 1));
}

// Destroys A, which is tall. Returns false, with A untouched, if there is no memory.
template <class T>
bool bidiagonalize_in_two_stages(const Matrix<T>& a, Real<T>* d, Real<T>* e) {
    const Index n = a.cols;
    const Index width = crossovers().narrowest_panel;
    Matrix<T> diagonals;
    T* tau = nullptr;
    const Scratch scratch([&](Arena& arena) {
        tau = arena.array<T>(width);
        diagonals = column_major(arena.array<T>((3 * width + 1) * n), 3 * width + 1, n, 3 * width + 1);
    });
    if (scratch.failed()) return false;
    const auto eliminate = [&](const Matrix<T>& block, Index count) {
        Orthogonal<T>::factor(block.left_of(count), tau);
        Orthogonal<T>::in_columns(block.left_of(min(count, block.rows)), tau).adjoint().apply(block.right_of(count));
    };
    for (const Range panel : Steps({0, n}, width)) {
        eliminate(a.trailing(panel.begin), panel.size());
        if (panel.end < n) eliminate(a.below(panel.begin).right_of(panel.end).transposed(), panel.size());
    }
    const Matrix<T> band = column_major(diagonals.data + 2 * width, n, n, diagonals.col_step - 1);
    set_zero(diagonals);
    copy(a.above(n), band, {0, width});
    chase_upper_bulges(band, width, d, e);
    return true;
}

}  // namespace hpc::lapack
