// For loops that take one element at a time. A complex number sits in one register, which halves the instructions, and
// rounds as Complex does. A real number stays as it is.
#pragma once

#include "kernels/scalar.hpp"

namespace hpc {

template <class R>
class PairedComplex {
    // A complex float fills the register twice, so that no idle lane raises a flag.
    static constexpr bool twice = sizeof(R) == 4;
    using V [[gnu::vector_size(16)]] = R;
    using Doubles [[gnu::vector_size(16)]] = double;

public:
    HPC_INLINE explicit PairedComplex(Complex<R> x) {
        if constexpr (twice) parts_ = V{x.re, x.im, x.re, x.im};
        else parts_ = V{x.re, x.im};
    }
    HPC_INLINE static PairedComplex at(const Complex<R>& place) {
        if constexpr (twice) {
            const auto both = __builtin_bit_cast(double, place);
            return {V(Doubles{both, both})};
        } else {
            return {__builtin_bit_cast(V, place)};
        }
    }
    HPC_INLINE friend void put(Complex<R>& place, PairedComplex x) {
        __builtin_memcpy(&place, &x.parts_, sizeof place);
    }

    HPC_INLINE friend PairedComplex operator+(PairedComplex a, PairedComplex b) { return {a.parts_ + b.parts_}; }
    HPC_INLINE friend PairedComplex operator-(PairedComplex a, PairedComplex b) { return {a.parts_ - b.parts_}; }
    HPC_INLINE friend PairedComplex operator*(R a, PairedComplex b) { return {a * b.parts_}; }
    // Put a loop-invariant factor on the left, where its shuffles are hoisted.
    HPC_INLINE friend PairedComplex operator*(PairedComplex a, PairedComplex b) {
        return {a.template pick<0, 0>() * b.parts_ +
                negated(a.template pick<1, 1>(), true, false) * b.template pick<1, 0>()};
    }
    HPC_INLINE friend PairedComplex conj(PairedComplex x, bool wanted) { return {negated(x.parts_, false, wanted)}; }
    HPC_INLINE friend PairedComplex scaled(Complex<R> factor, PairedComplex x) {
        return factor.im == 0 ? factor.re * x : PairedComplex(factor) * x;
    }

private:
    HPC_INLINE PairedComplex(V parts) : parts_(parts) {}

    template <int First, int Second>
    HPC_INLINE V pick() const {
        if constexpr (twice) return __builtin_shufflevector(parts_, parts_, First, Second, First, Second);
        else return __builtin_shufflevector(parts_, parts_, First, Second);
    }
    HPC_INLINE static V negated(V v, bool first, bool second) {
        using Words [[gnu::vector_size(16)]] = std::uint64_t;
        const std::uint64_t low = std::uint64_t{first} << (twice ? 31 : 63);
        const std::uint64_t high = std::uint64_t{second} << 63;
        return V(Words(v) ^ (twice ? Words{low | high, low | high} : Words{low, high}));
    }

    V parts_;
};

template <class T>
HPC_INLINE auto paired(T x) {
    if constexpr (is_complex<T>) return PairedComplex<Real<T>>(x);
    else return x;
}

// paired() of an array element, in one load. It would stall on a value whose two parts have only just been stored.
template <class T>
HPC_INLINE auto get(const T& place) {
    if constexpr (is_complex<T>) return PairedComplex<Real<T>>::at(place);
    else return place;
}

HPC_INLINE void put(float& place, float x) { place = x; }
HPC_INLINE void put(double& place, double x) { place = x; }

}  // namespace hpc
