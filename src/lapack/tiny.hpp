// Tiny matrices are factored and inverted in scalars, by loops that are unrolled for each order. The vector kernels
// would spend their time on calls and masks.
#pragma once

#include "kernels/unroll.hpp"
#include "src/core/matrix.hpp"

namespace hpc::lapack {

template <class T>
inline constexpr int largest_tiny_order = is_complex<T> ? 5 : 7;

template <class T>
bool is_tiny_square(const Matrix<T>& a) {
    return a.rows == a.cols && a.rows >= 2 && a.rows <= largest_tiny_order<T>;
}

// Returns body(order), where the order of a tiny square matrix has become a constant.
template <int Order = 2, class T, class Body>
auto with_tiny_order(const Matrix<T>& a, const Body& body) {
    if constexpr (Order < largest_tiny_order<T>)
        if (a.rows > Order) return with_tiny_order<Order + 1>(a, body);
    return body(std::integral_constant<int, Order>{});
}

}  // namespace hpc::lapack
