// What factoring and solving a symmetric or Hermitian indefinite matrix share. Both work on a lower triangle: an upper
// one is the lower one of the reversed view.
#pragma once

#include "src/lapack/dense.hpp"

namespace hpc::lapack {

// LAPACK's ipiv, indexed as that view is. A 2 x 2 pivot has the same negative entry twice.
class SymmetricPivots {
public:
    SymmetricPivots(Integers stored, Index n, bool reversed) : stored_(stored), last_(n - 1), reversed_(reversed) {}

    Index place(Index i) const { return reversed_ ? last_ - i : i; }
    Index width(Index j) const { return stored_[place(j)] > 0 ? 1 : 2; }
    // The row that was exchanged with the last row of the pivot block at column j.
    Index row(Index j) const { return place(std::abs(stored_[place(j)]) - 1); }

    void set(Index j, Index width, Index row) const {
        for (Index i = j; i < j + width; ++i) stored_.set(place(i), (width == 1 ? 1 : -1) * (place(row) + 1));
    }

private:
    Integers stored_;
    Index last_;
    bool reversed_;
};

// Solves with a block (a, b'; b, c) whose b is its largest entry. Everything is divided by b first, against overflow.
template <class T>
class PairSolver {
public:
    PairSolver(T a, T b, T c, bool hermitian)
        : below_(b),
          above_(conj(b, hermitian)),
          first_(divide(a, above_)),
          second_(divide(c, below_)),
          inverse_(divide(T(1), first_ * second_ - T(1))) {}

    void operator()(T& x, T& y) const {
        const T u = divide(x, above_);
        const T v = divide(y, below_);
        x = inverse_ * (second_ * u - v);
        y = inverse_ * (first_ * v - u);
    }

private:
    T below_, above_, first_, second_, inverse_;
};

template <class T>
void divide_all(Index n, Strided<T> x, T divisor) {
    if (x.step < 0 && n > 0) x = {&x[n - 1], -x.step};
    if (has_reciprocal(divisor)) return scale(n, divide(T(1), divisor), x);
    for (Index i = 0; i < n; ++i) x[i] = divide(x[i], divisor);
}

}  // namespace hpc::lapack
