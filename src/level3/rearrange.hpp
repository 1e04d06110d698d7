// Scaled copies and sums of matrices, with transposition: omatcopy, imatcopy and geadd.
#pragma once

#include <cstdlib>
#include <cstring>

#include "src/level1/update.hpp"
#include "src/level3/packing.hpp"

namespace hpc::level3 {

// Square blocks of this order pass through the stack.
inline constexpr Index rearranged_order = 32;

template <class T>
void load_block(Range rows, Range cols, const Operand<T>& a, T* block) {
    pack(a, nullptr, rows, cols, rearranged_order, block);
    for (Index j = 0; a.conjugate && j < cols.size(); ++j)
        conjugate_in_place(rows.size(), block + j * rearranged_order);
}

template <class T>
void store_block(T alpha, const T* block, T beta, Matrix<T> c) {
    // A plain copy keeps every bit, even the sign of a zero.
    if (alpha == T(1) && beta == T(0)) copy_block(column_major(block, c.rows, c.cols, rearranged_order), c);
    else kernels<T>().products.merge(c.rows, c.cols, block, rearranged_order, alpha, beta, c.data, c.col_step, {});
}

// C = alpha A + beta C. A zero alpha or beta means that its matrix is not read.
template <class T>
void add(T alpha, const Operand<T>& a, T beta, Matrix<T> c) {
    if (c.empty()) return;
    if (alpha == T(0)) return scale(beta, c);
    if (!c.is_column_major()) return add(alpha, a.transposed(), beta, c.transposed());
    in_parallel({0, c.cols}, rearranged_order, cycles_to_read<T>(2 * c.rows * c.cols), [=](Range part) {
        alignas(cache_line) T block[rearranged_order * rearranged_order];
        for (const Range cols : Steps(part, rearranged_order)) {
            for (const Range rows : Steps({0, c.rows}, rearranged_order)) {
                load_block(rows, cols, a, block);
                store_block(alpha, block, beta, c.block(rows, cols));
            }
        }
    });
}

template <class T>
void change_leading_dimension(Index m, Index n, T* a, Index from, Index to) {
    for (Index done = 1; done < n && from != to; ++done) {
        const Index j = to < from ? done : n - done;
        std::memmove(a + j * to, a + j * from, m * sizeof(T));
    }
}

template <class T>
void transpose_square(Matrix<T> a) {
    const Index n = a.rows;
    const Operand<T> transposed = a.transposed();
    alignas(cache_line) T blocks[2][rearranged_order * rearranged_order];
    for (const Range cols : Steps({0, n}, rearranged_order)) {
        for (const Range rows : Steps({cols.begin, n}, rearranged_order)) {
            load_block(rows, cols, transposed, blocks[0]);
            load_block(cols, rows, transposed, blocks[1]);
            store_block<T>(1, blocks[0], 0, a.block(rows, cols));
            store_block<T>(1, blocks[1], 0, a.block(cols, rows));
        }
    }
}

// Moves every element of A (m x n, lda) to its place in the transpose (ldb) without workspace, and touches no padding.
// The moves form chains, which start at a place that nothing moves into, and cycles, led by their lowest place.
template <class T>
void transpose_by_cycles(Index m, Index n, T* a, Index lda, Index ldb) {
    const auto is_source = [&](Index place) { return place % lda < m && place / lda < n; };
    const auto is_target = [&](Index place) { return place % ldb < n && place / ldb < m; };
    const auto target = [&](Index place) { return place / lda + place % lda * ldb; };
    const auto leads = [&](Index start) {
        if (!is_target(start)) return true;
        Index place = target(start);
        while (place > start && is_source(place)) place = target(place);
        return place == start;
    };
    for (Index j = 0; j < n; ++j) {
        for (Index start = j * lda; start < j * lda + m; ++start) {
            if (!leads(start)) continue;
            T carried = a[start];
            Index place = start;
            do {
                place = target(place);
                std::swap(carried, a[place]);
            } while (place != start && is_source(place));
        }
    }
}

// A = alpha op(A), where A is m x n with leading dimension lda before, and has ldb after.
template <class T>
void rearrange_in_place(Index m, Index n, T alpha, bool transpose, bool conjugate, T* a, Index lda, Index ldb) {
    if (m == 0 || n == 0) return;
    if (!transpose) {
        change_leading_dimension(m, n, a, lda, ldb);
    } else if (m == n) {
        transpose_square(column_major(a, n, n, lda));
        change_leading_dimension(n, n, a, lda, ldb);
    } else if (T* copy = static_cast<T*>(std::malloc(m * n * sizeof(T)))) {
        // The copy is not in the workspace, which would stay that large after the call.
        add<T>(1, column_major(a, m, n, lda).transposed(), 0, column_major(copy, n, m, n));
        add<T>(1, column_major(copy, n, m, n), 0, column_major(a, n, m, ldb));
        std::free(copy);
    } else {
        transpose_by_cycles(m, n, a, lda, ldb);
    }
    if (transpose) std::swap(m, n);
    const Matrix<T> b = column_major(a, m, n, ldb);
    if (!(alpha == T(1)) || conjugate) add<T>(alpha, {b, conjugate}, 0, b);
}

}  // namespace hpc::level3
