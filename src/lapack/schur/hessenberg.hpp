// The steps that come before the QR iteration: balancing, and the reduction to Hessenberg form.
#pragma once

#include "src/lapack/householder/orthogonal.hpp"

namespace hpc::lapack {

// dgebal's `scale` array. Outside the span, each entry is the row that was exchanged with that one, counted from 1.
// Inside, it is the power of two that the row was divided by, and the column multiplied by.
template <class R>
struct Balance {
    Index n;
    R* record;
    Range span{0, n};

    // Moves the eigenvalues that zeros already isolate out of the span.
    template <class T>
    void permute(const Matrix<T>& a);
    // Evens out the norms of rows and columns. It stops at a NaN.
    template <class T>
    void scale(const Matrix<T>& a) const;

    // dgebak, on right or left vectors.
    template <class T>
    void undo_scaling(const Matrix<T>& v, bool is_left) const {
        for (Index j = 0; j < v.cols && span.size() > 1; ++j)
            for (Index i = span.begin; i < span.end; ++i) v(i, j) = (is_left ? 1 / record[i] : record[i]) * v(i, j);
    }
    template <class T>
    void undo_permutation(const Matrix<T>& v) const {
        for (Index done = 0; done < n - span.size() && !v.empty(); ++done) {
            const Index i = done < span.begin ? span.begin - 1 - done : done + span.size();
            if (const Index other = Index(record[i]) - 1; other != i) swap(v.cols, v.row(i), v.row(other));
        }
    }
};

// The same exchanges for a pencil, whose rows and columns each have their own, as in dggbal.
template <class T>
void permute_pencil(const Matrix<T>& a, const Matrix<T>& b, Balance<Real<T>>& rows, Balance<Real<T>>& cols);

// A = Q H Q', where the reflectors of Q are left below the subdiagonal. They act on the span, less its first row.
template <class T>
struct HessenbergForm {
    Matrix<T> a;
    Range span;
    T* tau;

    // dgehrd.
    void reduce() const;

    Range reflected() const { return {min(span.begin + 1, span.end), span.end}; }
    Orthogonal<T> q() const {
        return Orthogonal<T>::in_columns(a.block(reflected(), {span.begin, span.begin + reflected().size()}),
                                         tau + span.begin);
    }

    // dorghr. Q may be A itself.
    void generate(const Matrix<T>& q) const;
};

}  // namespace hpc::lapack
