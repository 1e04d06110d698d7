// An orthogonal or unitary matrix that is kept as its reflectors.
#pragma once

#include "src/lapack/householder/block.hpp"

namespace hpc::lapack {

// Every other form is one of these: LQ's Q is the transpose of the one in the transposed view, with tau conjugated, and
// a product from the right is one from the left on transposes.
template <class T>
struct Orthogonal {
    Block<T> all;
    const T* tau;
    bool conjugate_tau = false;
    bool is_adjoint = false;
    // The blocks' T factors side by side, if the factorization kept them.
    Matrix<const T> triangles = {{}, 0, 0};

    static Orthogonal in_columns(const Matrix<const T>& v, const T* tau) { return {{v}, tau}; }
    static Orthogonal in_rows(const Matrix<const T>& v, const T* tau) {
        return Orthogonal{.all = {v.transposed()}, .tau = tau, .conjugate_tau = true}.transposed();
    }

    Orthogonal adjoint(bool wanted = true) const { return {all, tau, conjugate_tau, is_adjoint != wanted, triangles}; }
    Orthogonal conjugated() const {
        return {{all.v, all.backward, !all.conjugate}, tau, !conjugate_tau, is_adjoint, triangles};
    }
    Orthogonal transposed() const { return conjugated().adjoint(); }

    // C = Q C. Rows of C from `zero_from` on are known to be zero.
    void apply(const Matrix<T>& c, Index zero_from = Band::unlimited) const;
    void apply_from_right(const Matrix<T>& c) const { transposed().apply(c.transposed()); }

    // dorgqr: overwrites a matrix, whose first `count` columns hold reflectors, with the leading columns of their
    // product.
    static void generate(const Matrix<T>& a, Index count, const T* tau, bool conjugate_tau = false);
    // dorghr and dorgtr: generate() for a square whose reflectors start one row below the diagonal.
    static void generate_shifted(const Matrix<T>& a, const T* tau, bool conjugate_tau = false);

    // dgeqrf. If `triangles` has rows, it has block_width(A) of them, and receives the blocks' T factors.
    static void factor(const Matrix<T>& a, T* tau, const Matrix<T>& triangles = {{}, 0, 0});
    static Index block_width(Index rows, Index cols);
};

}  // namespace hpc::lapack
