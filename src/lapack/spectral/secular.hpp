// The roots of the secular equation 1 + sum of z^2 / (pole - x) = 0, by rational interpolation inside a bracket
// (Li, LAPACK Working Note 89, 1994). For singular values, the poles and x are squares.
#pragma once

#include "kernels/kernel_set.hpp"

namespace hpc::lapack {

// Poles are ascending and distinct, and no z is zero. All are doubles, whatever the matrix is.
struct Secular {
    Index n;
    const double *poles, *z;
    bool squared;

    // The root after pole i, as a shift from the nearer pole.
    Root root(Index i) const;
};

}  // namespace hpc::lapack
