// The compiler's own 16-byte vectors: SSE2 on x86-64, which has no fused multiply-add.
#pragma once

#include "kernels/simd/native.hpp"

namespace hpc::portable {

inline constexpr int vector_bytes = 16;
inline constexpr int vector_registers = 15;  // without FMA, the sixteenth holds each product
inline constexpr bool has_fma = false;

template <class T>
using Vec = typename NativeVector<Real<T>, vector_bytes>::type;

template <class V>
V fma(V a, V b, V c) {
    return a * b + c;
}

}  // namespace hpc::portable

#include "kernels/simd/lanewise.hpp"
