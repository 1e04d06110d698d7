#pragma once

#include <arm_neon.h>

#include "kernels/simd/native.hpp"

namespace hpc::neon {

inline constexpr int vector_bytes = 16;
inline constexpr int vector_registers = 32;

template <class T>
using Vec = typename NativeVector<Real<T>, vector_bytes>::type;

inline Vec<float> fma(Vec<float> a, Vec<float> b, Vec<float> c) { return vfmaq_f32(c, a, b); }
inline Vec<double> fma(Vec<double> a, Vec<double> b, Vec<double> c) { return vfmaq_f64(c, a, b); }

}  // namespace hpc::neon

#include "kernels/simd/lanewise.hpp"
