// The singular value decomposition, and the least-squares solutions that it gives.
#pragma once

#include "src/lapack/grading/grading.hpp"
#include "src/lapack/householder/orthogonal.hpp"
#include "src/lapack/scratch.hpp"
#include "src/lapack/spectral/problems.hpp"

namespace hpc::lapack {

// The caller's own work arrays.
template <class T>
struct SvdRoom {
    Real<T>* e;  // as many as the shorter side
    T* taus;     // twice that
    Spare spare;
};

// A = Q B P'. The reflectors of Q are left below the diagonal, and those of P beyond the superdiagonal, as an LQ's are.
template <class T>
struct BidiagonalForm {
    Matrix<T> a;
    Real<T>*d, *e;
    T *left_tau, *right_tau;
    // If this has room, the reduction exchanges two columns where a right reflector's pivot would be far smaller than
    // another entry of its row. Otherwise that reflector would mix the pivot's column into others of a smaller scale.
    Exchanges pivots = {};

    // dgebrd, for any shape. A wide matrix gives a lower bidiagonal one, by way of its transpose.
    void reduce() const;
    // The reduction of a tall matrix for singular values alone. Only d and e are defined afterwards.
    void reduce_for_values() const;

    Matrix<T> right_reflectors() const { return a.block({0, a.cols - 1}, {1, a.cols}); }
    Orthogonal<T> q() const { return Orthogonal<T>::in_columns(a, left_tau); }
    // P without its first row and column, in which it is the identity.
    Orthogonal<T> p() const { return Orthogonal<T>::in_rows(right_reflectors(), right_tau).adjoint(); }

    // dorgbr: turn a copy of the reflectors into Q, or into P'. One that overwrites A must come last.
    void generate_q(const Matrix<T>& u) const {
        if (u.data != a.data) copy(a, u.left_of(a.cols), lower_triangle);
        Orthogonal<T>::generate(u, a.cols, left_tau);
    }
    void generate_p_adjoint(const Matrix<T>& w) const {
        if (w.data != a.data) copy(a.above(w.rows), w, upper_triangle);
        Orthogonal<T>::generate_shifted(w.transposed(), right_tau, true);
    }
};

enum class Outcome { solved, has_nan, has_infinity, did_not_converge };

// A = U diag(values) W. U and W have no rows if they are not wanted, and one of them may be a part of A itself.
template <class T>
struct Svd {
    // For small matrices the two drivers give different signs, and gesvd guarantees more accurate vectors.
    enum Driver { gesvd, gesdd };

    Matrix<T> a;
    Real<T>* values;
    Matrix<T> u, w;
    SvdRoom<T> room;
    Driver driver;

    // Input that is not finite gives NaN results.
    Outcome decompose() const;

    Svd transposed() const { return {a.transposed(), values, w.transposed(), u.transposed(), room, driver}; }
};

// The solution of least norm, for a matrix of any rank, as in dgelsd. B has as many rows as A's longer side.
template <class T>
struct LeastNorm {
    Matrix<T> a, b;
    Real<T>* values;
    Real<T> cutoff;  // values up to this times the largest count as zero
    SvdRoom<T> room;

    // If A is not finite, the results are NaN and it fails.
    [[nodiscard]] bool solve(Index& rank) const;
};

}  // namespace hpc::lapack
