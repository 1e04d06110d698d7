// What ormqr and its relatives share after their own checks: the workspace query and the product.
#pragma once

#include "src/abi/work.hpp"
#include "src/lapack/householder/orthogonal.hpp"

namespace hpc::abi {

// Q acts on as many rows or columns of C as it has, from `first` on.
template <class T, class Int>
void multiply_by(const Checks<Int>& bad, const lapack::Orthogonal<T>& q, Index first, Side side, Trans trans,
                 const Matrix<T>& c, T* work, Index lwork) {
    if (bad.leading("ldc", c.col_step, c.rows, c.cols)) return;
    const Index others = side == Side::left ? c.cols : c.rows;
    with_work(bad, work, blocked_work(lwork, others, others), [&] {
        const Range span{first, first + q.all.v.rows};
        if (c.empty() || q.all.v.empty()) return;
        if (side == Side::left) q.adjoint(trans != Trans::none).apply(c.rows_in(span));
        else q.adjoint(trans != Trans::none).apply_from_right(c.cols_in(span));
    });
}

// dlarfb. A product from the right is one from the left on transposes.
template <class T>
void multiply_by_block(lapack::Block<T> block, const Matrix<const T>& t, Side side, Trans trans, Matrix<T> c, T* work) {
    Triangular<T> s{t, block.backward};
    if (trans != Trans::none) s = s.adjoint();
    if (side == Side::right) s = s.transposed(), c = c.transposed(), block.conjugate = !block.conjugate;
    if (!block.apply(s, c)) block.apply_without_memory(s, c, work);
}

}  // namespace hpc::abi
