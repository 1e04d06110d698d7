// What can be read from a Schur form: eigenvectors, and how sensitive they and the eigenvalues are.
#pragma once

#include "src/lapack/schur/pencil.hpp"

namespace hpc::lapack {

enum class Hand { right, left };

template <class T>
struct SchurForm {
    using R = Real<T>;

    Matrix<const T> a, b = no_vectors<T>();

    // dtrevc3 and dtgevc. The chosen vectors go side by side into V, or with `is_multiplied` V is multiplied by all.
    // The largest entry of each has |real| + |imaginary| = 1. `room` holds 2 n reals.
    void find_vectors(Hand hand, const Choice& choice, const Matrix<T>& v, bool is_multiplied, T* room) const;

    // dtrsna. The second takes room for a copy of A and for two vectors of complex numbers.
    void condition_of_values(const Choice& choice, const Matrix<const T>& left, const Matrix<const T>& right,
                             R* s) const;
    void condition_of_vectors(const Choice& choice, const Matrix<T>& copy_room, T* room, R* sep) const;

    // The condition numbers of dtrsen and dtgsen, for the cluster in the first m rows. `room` holds an m x (n - m)
    // matrix for each of A and B, and twice that for an estimate in the 1-norm.
    std::array<R, 2> reciprocal_projections(Index m, T* room) const;
    R separation(Index m, T* room) const;
    std::array<R, 2> separations(Index m, bool in_one_norm, T* room) const;
};

// dtgsyl's Dif: an upper bound on the least singular value of the generalized Sylvester operator. C and F are
// workspace.
template <class T>
Real<T> estimate_dif(const SchurForm<T>& first, const SchurForm<T>& second, const Matrix<T>& c, const Matrix<T>& f);

// Entry i of a complex vector that is stored as one complex column, or as one or two real ones.
template <class T>
Complex<Real<T>> entry_of(const Matrix<T>& columns, Index i) {
    return {real(columns(i, 0)), columns.cols == 2 ? real(columns(i, 1)) : imag(columns(i, 0))};
}

// The real block that multiplies such columns by a complex value.
template <class T>
Small<T> as_block(Complex<Real<T>> value, Index size) {
    Small<T> block(size);
    if constexpr (is_complex<T>) block(0, 0) = value;
    else block(0, 0) = block(1, 1) = value.re, block(0, 1) = value.im, block(1, 0) = -value.im;
    return block;
}

}  // namespace hpc::lapack
