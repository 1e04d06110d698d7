// One Householder reflector, H = I - tau v v', where the first element of v is an implied 1.
#pragma once

#include "src/lapack/dense.hpp"

namespace hpc::lapack {

// dlarfg: finds the H whose adjoint turns (alpha, tail) into (beta, 0), with beta real and of the other sign than
// alpha. Leaves beta in alpha and the rest of v in the tail, and returns tau.
template <class T>
[[gnu::noinline]] T make_reflector(T& alpha, Index count, Strided<T> tail, int rescalings_left = 2) {
    using R = Real<T>;
    if (tail.step < 0 && count > 0) tail = {&tail[count - 1], -tail.step};
    const R norm = count > 0 ? level1::norm<T>(count, tail) : 0;
    if (norm == 0 && imag(alpha) == 0) return 0;
    constexpr R limit = sizeof(R) == 4 ? R(0x1p50) : R(0x1p450);
    const R size = larger(larger(norm, magnitude(real(alpha))), magnitude(imag(alpha)));
    if (rescalings_left > 0 && (std::isgreater(size, limit) || std::isless(size, 1 / limit))) {
        constexpr R step = sizeof(R) == 4 ? R(0x1p70) : R(0x1p600);
        const R factor = size < 1 ? step : 1 / step;
        scale(count, factor, tail);
        alpha = factor * alpha;
        const T tau = make_reflector(alpha, count, tail, rescalings_left - 1);
        alpha = (1 / factor) * alpha;
        return tau;
    }
    const R beta = -std::copysign(square_root(squared_modulus(alpha) + norm * norm), real(alpha));
    const T difference = alpha - T(beta);
    scale(count, divide(T(1), difference), tail);
    alpha = beta;
    return divide(-difference, T(beta));
}

// dlarfg for a vector whose first element is alpha.
template <class T>
T make_reflector(Index length, Strided<T> x) {
    return make_reflector(x[0], length - 1, x.from(1));
}

// dlarf: C = H C. With `conjugate`, v is the conjugate of what is stored.
template <class T>
[[gnu::noinline]] void reflect(Strided<const Same<T>> v, Same<T> tau, const Matrix<T>& c, bool conjugate = false) {
    if (tau == T(0) || c.empty()) return;
    const ReflectorKernels<T>& kernel = kernels<T>().reflectors;
    if (c.row_step == 1 && v.step == 1)
        return kernel.reflect_columns({c.rows, c.cols, v, conjugate, tau, c.data, c.col_step});
    if (c.col_step == 1) return kernel.reflect_rows({c.rows, c.cols, v, conjugate, tau, c.data, c.row_step});
    for (Index j = 0; j < c.cols; ++j) {
        const T factor = -(tau * (c(0, j) + dot<T>(c.rows - 1, v.from(1), c.column(j).from(1), !conjugate)));
        c(0, j) = c(0, j) + factor;
        for (Index i = 1; i < c.rows; ++i) c(i, j) = c(i, j) + factor * conj(v[i], conjugate);
    }
}

// Zeroes the first column below its top, and applies the adjoint of that reflector to the others. Returns tau.
template <class T>
T eliminate_first_column(const Matrix<T>& a) {
    const T tau = make_reflector(a.rows, a.column(0));
    reflect(a.column(0), conj(tau), a.right_of(1));
    return tau;
}

}  // namespace hpc::lapack
