#pragma once

#include <immintrin.h>

#include "kernels/simd/native.hpp"

namespace hpc::avx2 {

inline constexpr int vector_bytes = 32;
inline constexpr int vector_registers = 16;
inline constexpr bool has_fma = true;

template <class T>
using Vec = typename NativeVector<Real<T>, vector_bytes>::type;

inline Vec<float> fma(Vec<float> a, Vec<float> b, Vec<float> c) { return _mm256_fmadd_ps(a, b, c); }
inline Vec<double> fma(Vec<double> a, Vec<double> b, Vec<double> c) { return _mm256_fmadd_pd(a, b, c); }

template <class V>
V in_register(V v) {
    asm("" : "+x"(v));
    return v;
}

template <class R, class Half>
Vec<R> repeated(Half half) {
    const auto floats = __m128(half);
    return Vec<R>(_mm256_broadcast_ps(&floats));
}

template <class V>
unsigned equal_lanes(V a, V b) {
    if constexpr (sizeof(a[0]) == 4) return _mm256_movemask_ps(__m256(a == b));
    else return _mm256_movemask_pd(__m256d(a == b));
}

// A table from each pattern of bits to its vector mask. A load is quicker than computing the mask.
template <class Lane, int Lanes>
struct Patterns {
    alignas(Lanes * sizeof(Lane)) Lane of[1 << Lanes][Lanes] = {};

    consteval Patterns() {
        for (int bits = 0; bits < 1 << Lanes; ++bits)
            for (int i = 0; i < Lanes; ++i) of[bits][i] = Lane(-(bits >> i & 1));
    }
};
inline constexpr Patterns<std::int8_t, 8> float_patterns;
inline constexpr Patterns<std::int64_t, 4> double_patterns;

template <class R>
class Mask {
    using V = Vec<R>;

public:
    explicit Mask(unsigned bits) : lanes_(bits & ((1U << vector_bytes / sizeof(R)) - 1)) {
        if constexpr (sizeof(R) == 4) bits_ = _mm256_cvtepi8_epi32(_mm_loadu_si64(float_patterns.of[lanes_]));
        else bits_ = _mm256_load_si256(reinterpret_cast<const __m256i*>(double_patterns.of[lanes_]));
    }

    V load(const R* p) const { return V(_mm256_maskload_ps(reinterpret_cast<const float*>(p), bits_)); }
    V load_padded(const R* p) const { return V(__m256i(load(p)) | ~bits_); }
    // A masked store takes a dozen cycles or more on Zen 2 and 3, so leading lanes are stored in plain pieces.
    void store(R* p, V v) const {
        auto* to = reinterpret_cast<float*>(p);
        if ((lanes_ & (lanes_ + 1)) != 0) {
            if constexpr (sizeof(R) == 4) return _mm256_maskstore_ps(p, bits_, v);
            else return _mm256_maskstore_pd(p, bits_, v);
        }
        const unsigned bytes = __builtin_ctz(~lanes_) * sizeof(R);
        if (bytes == vector_bytes) return _mm256_storeu_ps(to, __m256(v));
        __m128 rest = _mm256_castps256_ps128(__m256(v));
        if (bytes & 16) {
            _mm_storeu_ps(to, rest);
            rest = _mm256_extractf128_ps(__m256(v), 1);
            to += 4;
        }
        if (bytes & 8) {
            _mm_storeu_si64(to, __m128i(rest));
            rest = _mm_movehl_ps(rest, rest);
            to += 2;
        }
        if (bytes & 4) _mm_store_ss(to, rest);
    }
    // The masked-off lanes of a are +0, so they add -0, which leaves c unchanged.
    V fma(V a, V b, V c) const { return avx2::fma(a, choose(b, -V{}), c); }
    V choose(V inside, V outside) const { return V(_mm256_blendv_ps(__m256(outside), __m256(inside), __m256(bits_))); }

private:
    unsigned lanes_;
    __m256i bits_;
};

}  // namespace hpc::avx2
