// Symmetric and Hermitian band matrices: their reduction to tridiagonal form, and their eigenproblem.
#pragma once

#include "src/lapack/eigen/hermitian.hpp"

namespace hpc::lapack {

template <class T>
struct HermitianBand {
    Matrix<T> a;  // of which only the band may be touched
    Index width;
    bool lower;

    // dsbtrd. Q, if it has rows, is multiplied by the transformation. Returns the `noise` of the tridiagonal matrix.
    Real<T> tridiagonalize(Real<T>* d, Real<T>* e, const Matrix<T>& q) const;

    // dsbevd. `e` and `tau` have room for n - 1 numbers, and only vectors need the second.
    [[nodiscard]] bool solve(Real<T>* values, const Matrix<T>& z, Real<T>* e, T* tau) const;

    Band stored() const { return lower ? Band{width, 0} : Band{0, width}; }
};

}  // namespace hpc::lapack
