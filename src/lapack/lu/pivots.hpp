// Row exchanges. Pivots are stored as LAPACK's: rows counted from 1, in integers of the caller's width.
#pragma once

#include <utility>

#include "src/core/matrix.hpp"
#include "src/runtime/pool.hpp"

namespace hpc::lapack {

inline Index cycles_to_swap(Range rows, Index cols) {
    constexpr Index cycles_per_exchange = 2;
    return cycles_per_exchange * rows.size() * cols;
}

// Exchanges each row i of `rows` with row pivots[i] - 1, first to last or last to first.
template <class T, class Int>
void swap_rows(Matrix<T> a, Range rows, Strided<const Int> pivots, bool forwards = true) {
    // A few columns at a time, which stay in the cache through all the exchanges and overlap their misses.
    const auto swap_in = [=, lda = a.col_step]<int Width>(T* columns) {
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
    in_parallel({0, a.cols}, 4, cycles_to_swap(rows, a.cols), [=](Range cols) {
        Index j = cols.begin;
        for (; j + 4 <= cols.end; j += 4) swap_in.template operator()<4>(&a(0, j));
        for (; j < cols.end; ++j) swap_in.template operator()<1>(&a(0, j));
    });
}

}  // namespace hpc::lapack
