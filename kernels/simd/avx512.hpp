#pragma once

#include <immintrin.h>

#include "kernels/simd/native.hpp"

namespace hpc::avx512 {

inline constexpr int vector_bytes = 64;
inline constexpr int vector_registers = 32;
inline constexpr bool has_fma = true;

template <class T>
using Vec = typename NativeVector<Real<T>, vector_bytes>::type;

inline Vec<float> fma(Vec<float> a, Vec<float> b, Vec<float> c) { return _mm512_fmadd_ps(a, b, c); }
inline Vec<double> fma(Vec<double> a, Vec<double> b, Vec<double> c) { return _mm512_fmadd_pd(a, b, c); }

template <class V>
V in_register(V v) {
    asm("" : "+v"(v));
    return v;
}

// Half or a quarter of a vector, repeated. The unmasked forms make GCC 12 warn of its own undefined value.
template <class R, class Piece>
Vec<R> repeated(Piece piece) {
    if constexpr (sizeof piece == 16) return Vec<R>(_mm512_maskz_broadcast_f32x4(0xffff, __m128(piece)));
    else return Vec<R>(_mm512_maskz_broadcast_f32x8(0xffff, __m256(piece)));
}

// A bit for each lane in which the integers are equal.
template <class V>
unsigned equal_lanes(V a, V b) {
    if constexpr (sizeof(a[0]) == 4) return _mm512_cmpeq_epi32_mask(__m512i(a), __m512i(b));
    else return _mm512_cmpeq_epi64_mask(__m512i(a), __m512i(b));
}

template <class R>
class Mask {
    static constexpr bool single = sizeof(R) == 4;
    using V = Vec<R>;

public:
    explicit Mask(unsigned bits) : bits_(bits) {}

    V load(const R* p) const { return load_over(V{}, p); }
    V load_padded(const R* p) const { return load_over(V(_mm512_set1_epi32(-1)), p); }
    void store(R* p, V v) const {
        if constexpr (single) _mm512_mask_storeu_ps(p, bits_, v);
        else _mm512_mask_storeu_pd(p, bits_, v);
    }
    V fma(V a, V b, V c) const {
        if constexpr (single) c = _mm512_mask3_fmadd_ps(a, b, c, bits_);
        else c = _mm512_mask3_fmadd_pd(a, b, c, bits_);
        // Before a store with the same mask, GCC would drop the FMA's mask, and the other lanes could raise flags.
        return in_register(c);
    }
    V choose(V inside, V outside) const {
        if constexpr (single) return _mm512_mask_mov_ps(outside, bits_, inside);
        else return _mm512_mask_mov_pd(outside, bits_, inside);
    }

private:
    V load_over(V rest, const R* p) const {
        if constexpr (single) return _mm512_mask_loadu_ps(rest, bits_, p);
        else return _mm512_mask_loadu_pd(rest, bits_, p);
    }

    std::conditional_t<single, __mmask16, __mmask8> bits_;
};

}  // namespace hpc::avx512
