// Symmetric-definite pencils. With B = L L', each is an ordinary eigenproblem in another basis.
#pragma once

#include "src/lapack/dense.hpp"

namespace hpc::lapack {

// LAPACK's `itype`.
enum class Pairing { ax_lambda_bx = 1, abx_lambda_x, bax_lambda_x };

template <class T>
struct DefinitePencil {
    Pairing pairing;
    Matrix<T> a;
    Triangular<T> factor;  // of B, in the same triangle as A

    // dsygst: A becomes inverse(L) A inverse(L') for the first pairing, and L' A L for the others.
    void reduce() const;

    void transform_back(const Matrix<T>& z) const {
        const Triangular<T> l = factor.lower ? factor : factor.adjoint();
        if (z.empty()) return;
        if (pairing == Pairing::bax_lambda_x) level3::apply_left(Apply::product, 1, l, z);
        else level3::solve(l.adjoint(), z);
    }
};

}  // namespace hpc::lapack
