// Vector operations that every kernel is written in. The build compiles each kernel once per instruction set, with
// HPC_ISA as its namespace and HPC_ISA_HEADER as its file in simd/.
#pragma once

#include <utility>

#include "kernels/kernel_set.hpp"
#include "kernels/unroll.hpp"
#include HPC_ISA_HEADER

// A kernel's helpers and lambdas must all be inlined, or its accumulators would live in memory. Sanitizer builds
// do without, since checks on every unrolled copy take many minutes to compile.
#ifndef HPC_KERNEL
#define HPC_KERNEL [[gnu::flatten, gnu::noinline]]
#endif

namespace hpc::HPC_ISA {

extern const PerPrecision<ProductKernels> product_kernels;
extern const PerPrecision<TriangleKernels> triangle_kernels;
extern const PerPrecision<ColumnKernels> column_kernels;
extern const PerPrecision<VectorKernels> vector_kernels;
extern const PerPrecision<FactorKernels> factor_kernels;
extern const PerPrecision<ReflectorKernels> reflector_kernels;
extern const PerPrecision<SequenceKernels> sequence_kernels;
extern const SpectrumKernels spectrum_kernels;

template <class T>
inline constexpr int lanes = vector_bytes / sizeof(T);

template <class V>
inline constexpr int lanes_of = sizeof(V) / sizeof(V{}[0]);

// Pins the value in a register. GCC would otherwise reload it for each use, and a load that splits a cache line costs
// double.
template <class T>
Vec<T> load(const T* p) {
    return in_register<Vec<T>>(*reinterpret_cast<const typename NativeVector<Real<T>, vector_bytes>::unaligned*>(p));
}

template <class T>
void store(T* p, Vec<T> v) {
    *reinterpret_cast<typename NativeVector<Real<T>, vector_bytes>::unaligned*>(p) = v;
}

// a b + c in scalars.
template <class T>
T multiply_add(T a, T b, T c) {
    if constexpr (is_complex<T>)
        return {multiply_add(a.re, b.re, multiply_add(-a.im, b.im, c.re)),
                multiply_add(a.re, b.im, multiply_add(a.im, b.re, c.im))};
    else if constexpr (!has_fma) return a * b + c;
    else if constexpr (sizeof(T) == 4) return __builtin_fmaf(a, b, c);
    else return __builtin_fma(a, b, c);
}

// How many elements p lies past a vector boundary.
template <class T>
Index misalignment(const T* p) {
    return Index(reinterpret_cast<std::uintptr_t>(p) % vector_bytes / sizeof(T));
}

// Lane i of the result is lane source(i) of a followed by b.
template <class V, class Source>
V shuffle(V a, V b, Source /*source*/) {
    return [&]<int... I>(std::integer_sequence<int, I...>) { return __builtin_shufflevector(a, b, Source{}(I)...); }
    (std::make_integer_sequence<int, lanes_of<V>>{});
}

template <class R>
Vec<R> broadcast(R x) {
    return x - Vec<R>{};  // exact for every x, and compiled as a plain broadcast
}

template <class R>
Vec<R> alternate(R even, R odd) {
    return shuffle(broadcast(even), broadcast(odd), [](int i) { return i + i % 2 * lanes<R>; });
}

// Exchanges each lane with the one `Distance` away.
template <int Distance, class V>
V exchange(V v) {
    return shuffle(v, v, [](int i) { return i ^ Distance; });
}

// One stage of a transposition: in each block of 2 * Distance lanes, the upper half of a is swapped with the lower half
// of b.
template <int Distance, class V>
void interleave(V& a, V& b) {
    const V low = shuffle(a, b, [](int i) { return i & Distance ? lanes_of<V> + i - Distance : i; });
    b = shuffle(a, b, [](int i) { return i & Distance ? lanes_of<V> + i : i + Distance; });
    a = low;
}

template <class T, int Distance = 1>
void transpose(Vec<T> (&rows)[lanes<T>]) {
    if constexpr (Distance < lanes<T>) {
        unroll<lanes<T>>([&](int i) {
            if ((i & Distance) == 0) interleave<Distance * parts<T>>(rows[i], rows[i | Distance]);
        });
        transpose<T, Distance * 2>(rows);
    }
}

// Horizontal sums of Count vectors, a power of two. Halves are added to halves, so the result is the same under any
// rotation of the lanes. That is what lets a kernel start at an aligned address.
template <class T, int Count, int Distance = lanes<T> / 2>
Vec<T> fold_together(Vec<T>* sums) {
    if constexpr (Distance == 0) {
        return sums[0];
    } else if constexpr (Count == 1) {
        sums[0] += exchange<Distance * parts<T>>(sums[0]);
        return fold_together<T, 1, Distance / 2>(sums);
    } else {
        unroll<Count / 2>([&](int i) {
            interleave<Distance * parts<T>>(sums[i], sums[i + Count / 2]);
            sums[i] += sums[i + Count / 2];
        });
        return fold_together<T, Count / 2, Distance / 2>(sums);
    }
}

// Element i of the result is the sum of sums[i].
template <class T, int Count>
Vec<T> fold_each(Vec<T> (&sums)[Count]) {
    const Vec<T> spread = fold_together<T, Count>(sums);
    return shuffle(spread, spread,
                   [](int i) { return i / parts<T> % Count * (lanes<Real<T>> / Count) + i % parts<T>; });
}

template <class T>
T element(Vec<T> v, int i) {
    if constexpr (is_complex<T>) return {v[2 * i], v[2 * i + 1]};
    else return v[i];
}

template <class T>
T fold(Vec<T> v) {
    return element<T>(fold_together<T, 1>(&v), 0);
}

template <class V>
auto magnitude_bits(V v) {
    using B = Bits<decltype(+v[0])>;
    using Integers = typename NativeVector<B, vector_bytes>::type;
    return Integers(v) & B(~std::make_unsigned_t<B>{} >> 1);
}

template <class V>
V magnitudes(V v) {
    return V(magnitude_bits(v));
}

// Kernels take AllLanes or SomeLanes as a parameter, so that one body serves whole vectors and masked edges.
template <class T>
struct AllLanes {
    Vec<T> load(const T* p) const { return HPC_ISA::load(p); }
    Vec<T> load_padded(const T* p) const { return HPC_ISA::load(p); }
    void store(T* p, Vec<T> v) const { HPC_ISA::store(p, v); }
    Vec<T> fma(Vec<T> a, Vec<T> b, Vec<T> c) const { return HPC_ISA::fma(a, b, c); }
    Vec<T> choose(Vec<T> inside, Vec<T> /*outside*/) const { return inside; }
};

template <class T>
class SomeLanes {
public:
    // A bit for each real number of the elements [first, last), as far as they lie in the first 32 bits.
    static unsigned bits(Index first, Index last) {
        const auto from = [](Index i) { return ~std::uint64_t{} << clamp(i * parts<T>, 0, 32); };
        return unsigned(from(first) & ~from(last));
    }

    explicit SomeLanes(unsigned bits) : mask_(bits) {}
    SomeLanes(Index first, Index last) : mask_(bits(first, last)) {}

    Vec<T> load(const T* p) const { return mask_.load(as_reals(p)); }
    Vec<T> load_padded(const T* p) const { return mask_.load_padded(as_reals(p)); }
    void store(T* p, Vec<T> v) const { mask_.store(as_reals(p), v); }
    Vec<T> fma(Vec<T> a, Vec<T> b, Vec<T> c) const { return mask_.fma(a, b, c); }
    Vec<T> choose(Vec<T> inside, Vec<T> outside) const { return mask_.choose(inside, outside); }

private:
    Mask<Real<T>> mask_;
};

// The first Count elements, repeated across the vector so that no other lane raises a flag of its own.
template <class T, int Count>
struct FirstLanes : AllLanes<T> {
    static constexpr int reals = Count * parts<T>;
    template <class E, int Bytes = Count * sizeof(T)>
    using Piece = typename NativeVector<E, Bytes>::unaligned;

    Vec<T> load(const T* p) const {
        using Words = typename NativeVector<std::int64_t, vector_bytes>::type;
        if constexpr (reals == 1) return broadcast(*p);
        else if constexpr (Count * sizeof(T) == 8)
            return Vec<T>(Words{} + (*reinterpret_cast<const Piece<std::int64_t>*>(p))[0]);
        else return repeated<Real<T>>(*reinterpret_cast<const Piece<Real<T>>*>(p));
    }
    void store(T* p, Vec<T> v) const {
        if constexpr (reals == 1) *p = v[0];
        else *reinterpret_cast<Piece<Real<T>>*>(p) = resized<reals>(v);
    }

private:
    template <int Size, class V>
    static auto resized(V v) {
        return [&]<int... I>(std::integer_sequence<int, I...>) { return __builtin_shufflevector(v, v, I...); }
        (std::make_integer_sequence<int, Size>{});
    }
};

// Calls body(i, lanes) for power-of-two pieces that cover less than a vector. Their plain stores avoid the stall of a
// load after a masked store.
template <class T, int Count = lanes<T> / 2, class Body>
void in_pieces(Index first, Index count, Body body) {
    if constexpr (Count > 0) {
        if ((count & Count) != 0) body(first, FirstLanes<T, Count>{});
        in_pieces<T, Count / 2>(first + (count & Count), count, body);
    }
}

// Multiplies vectors, or their conjugates, by one scalar.
template <class T>
class Factor {
    using V = Vec<T>;

public:
    Factor() = default;
    explicit Factor(T factor, bool conjugate_vectors = false) {
        if constexpr (is_complex<T>) {
            const Real<T> sign = conjugate_vectors ? -1 : 1;
            by_[0] = broadcast(factor.re) * alternate<Real<T>>(1, sign);
            by_[1] = broadcast(factor.im) * alternate<Real<T>>(-sign, 1);
        } else {
            by_[0] = broadcast(factor);
        }
    }

    V times(V x) const {
        if constexpr (is_complex<T>) return fma(exchange<1>(x), by_[1], x * by_[0]);
        else return x * by_[0];
    }
    // Each product is rounded before it is added, as plain C or Fortran would have it.
    V times_unfused(V x) const {
        if constexpr (is_complex<T>) return x * by_[0] + exchange<1>(x) * by_[1];
        else return x * by_[0];
    }
    template <class Lanes = AllLanes<T>>
    V times_plus(V x, V y, const Lanes& live = {}) const {
        y = live.fma(x, by_[0], y);
        if constexpr (is_complex<T>) y = live.fma(exchange<1>(x), by_[1], y);
        return y;
    }

private:
    V by_[parts<T>];
};

// The vector form of scaled().
template <class T>
Vec<T> scaled_vector(T factor, Vec<T> x) {
    return imag(factor) == 0 ? x * real(factor) : Factor<T>(factor).times(x);
}

// A running sum of products, lane by lane. Complex products are kept as their four real terms until the end.
template <class T>
struct ProductSum {
    using V = Vec<T>;
    V terms[parts<T>] = {};

    template <class Lanes = AllLanes<T>>
    void add(V a, V x, const Lanes& live = {}) {
        terms[0] = live.fma(a, x, terms[0]);
        if constexpr (is_complex<T>) terms[1] = live.fma(a, exchange<1>(x), terms[1]);
    }
    void operator+=(const ProductSum& other) {
        unroll<parts<T>>([&](int t) { terms[t] += other.terms[t]; });
    }
    // Combines the four real terms into complex elements.
    V elements(bool conjugate_a, bool conjugate_x = false) const {
        if constexpr (is_complex<T>) {
            const Real<T> a_sign = conjugate_a ? -1 : 1;
            const Real<T> x_sign = conjugate_x ? -1 : 1;
            V with_real_a = terms[0];
            V with_imaginary_a = terms[1];
            interleave<1>(with_real_a, with_imaginary_a);
            return fma(with_real_a, alternate<Real<T>>(1, x_sign),
                       with_imaginary_a * alternate<Real<T>>(-a_sign * x_sign, a_sign));
        } else {
            return terms[0];
        }
    }
};

// Calls body(i, lanes) for the vectors at start, start + lanes, ... that cover the span.
template <class T, class Body>
void for_vectors(Range span, Index start, Body body) {
    Index i = start;
    if (i < span.begin) {
        body(i, SomeLanes<T>(span.begin - i, span.end - i));
        i += lanes<T>;
    }
    for (; i + lanes<T> <= span.end; i += lanes<T>) body(i, AllLanes<T>{});
    if (i < span.end) body(i, SomeLanes<T>(0, span.end - i));
}

enum class Cache { level2 = 2, level1 = 3 };

template <Cache Into>
void prefetch(const void* p) {
    __builtin_prefetch(p, 0, int(Into));
}

}  // namespace hpc::HPC_ISA
