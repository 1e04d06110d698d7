// dpotf2 of a tiny matrix, in registers.
#pragma once

#include "src/lapack/policy.hpp"
#include "src/lapack/tiny.hpp"

namespace hpc::lapack {

template <int N, class T>
[[gnu::noinline, gnu::flatten]] Failure factor_tiny_cholesky(const Matrix<T> a) {
    using R = Real<T>;
    T l[N][N];  // by columns
    Failure failure = 0;
    unroll<N>([&](int j) {
        if (failure != 0) return;
        R square = real(a(j, j));
        unroll<N>([&](int c) {
            if (c < j) square -= squared_modulus(l[c][j]);
        });
        if (!std::isgreater(square, R(0))) {
            a(j, j) = square;
            failure = j + 1;
            return;
        }
        const R root = square_root(square);
        a(j, j) = root;
        unroll<N>([&](int i) {
            if (i <= j) return;
            T entry = a(i, j);
            unroll<N>([&](int c) {
                if (c < j) entry = entry - l[c][i] * conj(l[c][j]);
            });
            a(i, j) = l[j][i] = (1 / root) * entry;
        });
    });
    return failure;
}

}  // namespace hpc::lapack
