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

template <class R>
class Mask {
    using V = Vec<R>;

public:
    explicit Mask(unsigned bits) : lanes_(bits & ((1U << vector_bytes / sizeof(R)) - 1)) {
        const __m256i own =
            sizeof(R) == 4 ? _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128) : _mm256_setr_epi32(1, 1, 2, 2, 4, 4, 8, 8);
        bits_ = _mm256_cmpeq_epi32(_mm256_set1_epi32(int(bits)) & own, own);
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
    V fma(V a, V b, V c) const { return choose(avx2::fma(a, V(__m256i(b) & bits_), c), c); }
    V choose(V inside, V outside) const { return V(_mm256_blendv_ps(__m256(outside), __m256(inside), __m256(bits_))); }

private:
    unsigned lanes_;
    __m256i bits_;
};

}  // namespace hpc::avx2
