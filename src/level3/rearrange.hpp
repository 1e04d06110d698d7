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
void store_block(Range rows, Range cols, T alpha, const T* block, T beta, T* c, Index ldc) {
    T* const corner = c + rows.begin + cols.begin * ldc;
    const ProductKernels<T>& kernel = kernels<T>().products;
    // A plain copy keeps every bit, even the sign of a zero.
    if (alpha == T(1) && beta == T(0))
        kernel.pack(rows.size(), cols.size(), column_major(block, rearranged_order), corner, ldc, 0);
    else kernel.merge(rows.size(), cols.size(), block, rearranged_order, alpha, beta, corner, ldc, {});
}

// C = alpha A + beta C, where C is m x n. A zero alpha or beta means that its matrix is not read.
template <class T>
void add(Index m, Index n, T alpha, const Operand<T>& a, T beta, T* c, Index ldc) {
    if (m == 0 || n == 0) return;
    if (alpha == T(0)) return scale(m, n, beta, c, ldc);
    in_parallel({0, n}, rearranged_order, cycles_to_read<T>(2 * m * n), [=](Range part) {
        alignas(cache_line) T block[rearranged_order * rearranged_order];
        for (const Range cols : Steps(part, rearranged_order)) {
            for (const Range rows : Steps({0, m}, rearranged_order)) {
                load_block(rows, cols, a, block);
                store_block(rows, cols, alpha, block, beta, c, ldc);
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
void transpose_square(Index n, T* a, Index lda) {
    const Operand<T> transposed{column_major<const T>(a, lda).transposed()};
    alignas(cache_line) T blocks[2][rearranged_order * rearranged_order];
    for (const Range cols : Steps({0, n}, rearranged_order)) {
        for (const Range rows : Steps({cols.begin, n}, rearranged_order)) {
            load_block(rows, cols, transposed, blocks[0]);
            load_block(cols, rows, transposed, blocks[1]);
            store_block<T>(rows, cols, 1, blocks[0], 0, a, lda);
            store_block<T>(cols, rows, 1, blocks[1], 0, a, lda);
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
        transpose_square(n, a, lda);
        change_leading_dimension(n, n, a, lda, ldb);
    } else if (T* copy = static_cast<T*>(std::malloc(m * n * sizeof(T)))) {
        // Not the workspace, which would keep its size.
        add<T>(n, m, 1, {column_major<const T>(a, lda).transposed()}, 0, copy, n);
        add<T>(n, m, 1, {column_major<const T>(copy, n)}, 0, a, ldb);
        std::free(copy);
    } else {
        transpose_by_cycles(m, n, a, lda, ldb);
    }
    if (transpose) std::swap(m, n);
    if (!(alpha == T(1)) || conjugate) add<T>(m, n, alpha, {column_major<const T>(a, ldb), conjugate}, 0, a, ldb);
}

}  // namespace hpc::level3
