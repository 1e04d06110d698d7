// The way from views to the library's kernels, for the four BLAS types.
#pragma once

#include <algorithm>
#include <complex>
#include <cstdint>
#include <optional>

#include "views.hpp"

namespace hpcblas::detail {

using Int = std::int64_t;

// CBLAS's values.
inline constexpr int column_major_order = 102, no_transpose = 111, with_transpose = 112, already_packed = 151,
                     operand_a = 161;

template <class T>
concept BlasType = std::same_as<T, float> || std::same_as<T, double> || std::same_as<T, std::complex<float>> ||
    std::same_as<T, std::complex<double>>;

// A complex scalar is passed by address.
template <class T>
using Scalar = std::conditional_t<std::is_floating_point_v<T>, T, const T&>;

template <class T>
using Gemm = void(int, int, int, Int, Int, Int, Scalar<T>, const T*, Int, const T*, Int, Scalar<T>, T*, Int);
template <class T>
using Pack = void(int, int, int, Int, Int, Int, Scalar<T>, const T*, Int, T*);
template <class T>
using Compute = void(int, Int, Int, Int, Int, Int, const T*, Int, const T*, Int, Scalar<T>, T*, Int);
using PackedSize = std::size_t(int, Int, Int, Int);

// Declared under names of their own, so that they clash with no cblas.h that the program includes.
template <BlasType T>
struct Blas;

template <>
struct Blas<float> {
    static Gemm<float> gemm __asm__("cblas_sgemm_64");
    static PackedSize packed_size __asm__("cblas_sgemm_pack_get_size_64");
    static Pack<float> pack __asm__("cblas_sgemm_pack_64");
    static Compute<float> compute __asm__("cblas_sgemm_compute_64");
};

template <>
struct Blas<double> {
    static Gemm<double> gemm __asm__("cblas_dgemm_64");
    static PackedSize packed_size __asm__("cblas_dgemm_pack_get_size_64");
    static Pack<double> pack __asm__("cblas_dgemm_pack_64");
    static Compute<double> compute __asm__("cblas_dgemm_compute_64");
};

template <>
struct Blas<std::complex<float>> {
    static Gemm<std::complex<float>> gemm __asm__("cblas_cgemm_64");
    static PackedSize packed_size __asm__("cblas_cgemm_pack_get_size_64");
    static Pack<std::complex<float>> pack __asm__("cblas_cgemm_pack_64");
    static Compute<std::complex<float>> compute __asm__("cblas_cgemm_compute_64");
};

template <>
struct Blas<std::complex<double>> {
    static Gemm<std::complex<double>> gemm __asm__("cblas_zgemm_64");
    static PackedSize packed_size __asm__("cblas_zgemm_pack_get_size_64");
    static Pack<std::complex<double>> pack __asm__("cblas_zgemm_pack_64");
    static Compute<std::complex<double>> compute __asm__("cblas_zgemm_compute_64");
};

// A matrix as the column-major BLAS takes it.
template <class T>
struct BlasMatrix {
    T* data;
    int trans;
    Int ld;
};

template <class T, class View>
std::optional<BlasMatrix<T>> as_blas(const View& m) {
    if constexpr (is_strided<View>) {
        const Int rows = std::max<Int>(Int(m.rows()), 1);
        const Int cols = std::max<Int>(Int(m.cols()), 1);
        if (m.rows() == 0 || m.cols() == 0) return {{m.data, no_transpose, rows}};
        if ((m.row_step == 1 || rows == 1) && (m.col_step >= rows || cols == 1))
            return {{m.data, no_transpose, std::max<Int>(m.col_step, rows)}};
        if ((m.col_step == 1 || cols == 1) && (m.row_step >= cols || rows == 1))
            return {{m.data, with_transpose, std::max<Int>(m.row_step, cols)}};
    }
    return std::nullopt;
}

// C += A B, if the BLAS can address all three. Returns whether it could.
template <BlasType T, class A, class B, class C>
bool multiply_in_place(const A& a, const B& b, const C& c) {
    auto left = as_blas<const T>(a);
    auto right = as_blas<const T>(b);
    const auto out = as_blas<T>(c);
    if (!left || !right || !out) return false;
    Int m = Int(c.rows());
    Int n = Int(c.cols());
    if (out->trans == with_transpose) {
        std::swap(m, n);
        std::swap(left, right);
        left->trans ^= no_transpose ^ with_transpose;
        right->trans ^= no_transpose ^ with_transpose;
    }
    Blas<T>::gemm(column_major_order, left->trans, right->trans, m, n, Int(a.cols()), T(1), left->data, left->ld,
                  right->data, right->ld, T(1), out->data, out->ld);
    return true;
}

}  // namespace hpcblas::detail
