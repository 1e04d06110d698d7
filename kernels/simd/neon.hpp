#pragma once

#include <arm_neon.h>

#include "kernels/simd/native.hpp"

namespace hpc::neon {

inline constexpr int vector_bytes = 16;
inline constexpr int vector_registers = 32;
inline constexpr bool has_fma = true;

template <class T>
using Vec = typename NativeVector<Real<T>, vector_bytes>::type;

template <class V>
V fma(V a, V b, V c) {
    if constexpr (sizeof(a[0]) == 4) c = vfmaq_f32(c, a, b);
    else c = vfmaq_f64(c, a, b);
    asm("" : "+w"(c));  // keeps a sum in one register through an unrolled loop
    return c;
}

}  // namespace hpc::neon

#include "kernels/simd/lanewise.hpp"
