// The four scalar types and index ranges. Everything here is always inlined: an out-of-line copy compiled for AVX-512
// would be a weak symbol, which the linker may hand to code that runs on any CPU.
#pragma once

#include <cstdint>
#include <type_traits>

#define HPC_INLINE [[gnu::always_inline]] inline

// A precondition, which debug and sanitizer builds check.
#ifndef HPC_CHECKS
#define HPC_CHECKS 0
#endif
#define HPC_EXPECT(condition) (HPC_CHECKS && !(condition) ? __builtin_trap() : void())

namespace hpc {

using Index = std::int64_t;

HPC_INLINE constexpr Index min(Index a, Index b) { return a < b ? a : b; }
HPC_INLINE constexpr Index max(Index a, Index b) { return a < b ? b : a; }
HPC_INLINE constexpr Index clamp(Index x, Index low, Index high) { return max(low, min(x, high)); }
HPC_INLINE constexpr Index ceil_div(Index a, Index b) { return (a + b - 1) / b; }
HPC_INLINE constexpr Index round_up(Index a, Index b) { return ceil_div(a, b) * b; }

struct Range {
    Index begin, end;
    HPC_INLINE constexpr Index size() const { return end - begin; }
    HPC_INLINE constexpr bool empty() const { return end <= begin; }
    HPC_INLINE constexpr bool fits(Index extent) const { return begin >= 0 && end <= extent; }
    HPC_INLINE constexpr Range within(Range other) const { return {max(begin, other.begin), min(end, other.end)}; }
};

// Stands in for std::complex, whose multiplication is a library call.
template <class R>
struct Complex {
    R re, im;

    Complex() = default;
    HPC_INLINE constexpr Complex(R real, R imaginary = 0) : re(real), im(imaginary) {}
    HPC_INLINE friend constexpr bool operator==(Complex a, Complex b) { return a.re == b.re && a.im == b.im; }
    HPC_INLINE friend constexpr Complex operator-(Complex a) { return {-a.re, -a.im}; }
    HPC_INLINE friend constexpr Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
    HPC_INLINE friend constexpr Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
    HPC_INLINE friend constexpr Complex operator*(R a, Complex b) { return {a * b.re, a * b.im}; }
    HPC_INLINE friend constexpr Complex operator*(Complex a, Complex b) {
        return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
    }
};

template <class T>
inline constexpr bool is_complex = !std::is_floating_point_v<T>;

// Real numbers in one element.
template <class T>
inline constexpr int parts = is_complex<T> ? 2 : 1;

template <class T>
HPC_INLINE constexpr auto real(T x) {
    if constexpr (is_complex<T>) return x.re;
    else return x;
}

template <class T>
using Real = decltype(real(T{}));

template <class T>
HPC_INLINE constexpr Real<T> imag(T x) {
    if constexpr (is_complex<T>) return x.im;
    else return 0;
}

template <class T>
HPC_INLINE constexpr T conj(T x, bool wanted = true) {
    if constexpr (is_complex<T>) return {x.re, wanted ? -x.im : x.im};
    else return x;
}

template <class T>
HPC_INLINE auto* as_reals(T* x) {
    using R = Real<std::remove_const_t<T>>;
    return reinterpret_cast<std::conditional_t<std::is_const_v<T>, const R, R>*>(x);
}

HPC_INLINE float magnitude(float x) { return __builtin_fabsf(x); }
HPC_INLINE double magnitude(double x) { return __builtin_fabs(x); }
HPC_INLINE float square_root(float x) { return __builtin_sqrtf(x); }
HPC_INLINE double square_root(double x) { return __builtin_sqrt(x); }

// The BLAS's size of a complex number is |re| + |im|.
template <class R>
HPC_INLINE R magnitude(Complex<R> x) {
    return magnitude(x.re) + magnitude(x.im);
}

template <class T>
HPC_INLINE Real<T> squared_modulus(T x) {
    return is_complex<T> ? real(x) * real(x) + imag(x) * imag(x) : real(x) * real(x);
}

// factor * x. A factor with no imaginary part keeps the parts of x apart, so that 1 * (Inf, 0) has no NaN.
template <class T>
HPC_INLINE T scaled(T factor, T x) {
    return imag(factor) == 0 ? real(factor) * x : factor * x;
}

// Smith's method: the squares of b's parts, which could overflow or underflow, are never formed.
template <class T>
HPC_INLINE T divide(T a, T b) {
    if constexpr (is_complex<T>) {
        if (b.im == 0) return {a.re / b.re, a.im / b.re};
        if (__builtin_isless(magnitude(b.re), magnitude(b.im))) {
            a = {a.im, -a.re};
            b = {b.im, -b.re};
        }
        const double ratio = double{b.im} / b.re;  // double also for floats, whose result is then rounded once
        const double size = b.re + b.im * ratio;
        return {Real<T>((a.re + a.im * ratio) / size), Real<T>((a.im - a.re * ratio) / size)};
    } else {
        return a / b;
    }
}

// Whether 1 / x is a normal number, so that multiplying by it can replace division.
template <class T>
HPC_INLINE bool has_reciprocal(T x) {
    using R = Real<T>;
    constexpr R limit = sizeof(R) == 4 ? R(0x1p124) : R(0x1p1020);
    const R re = magnitude(real(x));
    const R im = magnitude(imag(x));
    return __builtin_isless(re, limit) && __builtin_isless(im, limit) && __builtin_isgreater(re + im, 1 / limit);
}

}  // namespace hpc
