// Two more least-squares solvers for a matrix of any rank, which leave their factorization in A.
#pragma once

#include <span>

#include "src/lapack/svd/svd.hpp"

namespace hpc::lapack {

// B has as many rows as A's longer side. If A is not finite, the solution is NaN.
template <class T>
struct DeficientProblem {
    using R = Real<T>;

    Matrix<T> a, b;
    R cutoff;  // on the reciprocal of the condition number

    // dgelsy: QR with pivoting, and then a complete orthogonal factorization. Returns the rank. `room` holds
    // min(m, n) + max(n, 2 min(m, n)) elements, and `lengths` 2 n numbers.
    Index solve_by_pivoting(Integers order, T* room, R* lengths) const;

    // dgelss, which leaves the right singular vectors in the rows of A. `room` holds a column of B, or more.
    [[nodiscard]] bool solve_by_svd(R* values, R* e, T* taus, std::span<T> room, Index& rank) const;
};

}  // namespace hpc::lapack
