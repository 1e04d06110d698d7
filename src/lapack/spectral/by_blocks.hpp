// dstebz and dstein, which number the eigenvalues of a tridiagonal matrix by its independent blocks.
#pragma once

#include "src/lapack/eigen/hermitian.hpp"

namespace hpc::lapack {

template <class R>
struct SplitTridiagonal {
    Index n;
    const R *d, *e;
    Integers block_of;  // iblock: each value's block, counted from 1
    Integers ends;      // isplit

    // Returns the number of blocks.
    Index split() const;
    // Ascending within each block. Returns how many there are. `room` holds n numbers.
    Index find_values(Index blocks, const Selection<R>& selection, R* values, R* room) const;
    // Returns how many failed, whose numbers go into `failed`. `room` holds 5 n numbers.
    Index find_vectors(const R* values, const Matrix<R>& z, Integers failed, R* room) const;

    Range rows_of(Index block) const { return {block > 0 ? ends[block - 1] : 0, ends[block]}; }
};

}  // namespace hpc::lapack
