// dpotri and dlauum, recursively.
#pragma once

#include "src/lapack/triangular/inverse.hpp"

namespace hpc::lapack {

template <class T>
void square_upper_by_halves(const Matrix<T>& u) {
    constexpr Index leaf_order = 8;
    if (u.rows <= leaf_order) {
        for (Index j = 0; j < u.cols; ++j) {
            for (Index i = 0; i <= j; ++i) {
                T sum = 0;
                for (Index p = j; p < u.cols; ++p) sum = sum + u(i, p) * conj(u(j, p));
                u(i, j) = sum;
            }
        }
        return;
    }
    const Index middle = halve(u.rows, leaf_order);
    const Matrix<T> corner = u.above(middle).right_of(middle);
    square_upper_by_halves(u.leading(middle));
    level3::multiply(1, corner, level3::adjoint(corner), 1, u.leading(middle), upper_triangle);
    level3::apply_right(Apply::product, 1, upper_of(u.trailing(middle)).adjoint(), corner);
    square_upper_by_halves(u.trailing(middle));
}

// U U', or L' L, in the same triangle.
template <class T>
void square_triangle(const Matrix<T>& a, bool lower) {
    const OneThreadIfShort serial(cycles_to_multiply<T>(a.rows, a.rows, a.rows) / 6);
    square_upper_by_halves(lower ? a.transposed() : a);
    for (Index j = 0; is_complex<T> && j < a.rows; ++j) a(j, j) = real(a(j, j));
}

template <class T>
Failure invert_cholesky(const Matrix<T>& a, bool lower) {
    const Failure failure = invert_triangle(a, lower, false);
    if (failure == 0) square_triangle(a, lower);
    return failure;
}

}  // namespace hpc::lapack
