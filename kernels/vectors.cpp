// Level 1 on contiguous elements.
#include "kernels/extreme.hpp"
#include "kernels/stream.hpp"

namespace hpc::HPC_ISA {
namespace {

// Two pipes with a latency of four cycles need eight independent sums.
constexpr int sum_ring = 8;

// Returns sum(number of accumulators). A short vector would leave most of them zero, so fewer give the same bits.
template <class T, int Ring, class Sum>
auto with_ring(Index n, Sum sum) {
    return n <= 2 * lanes<T> ? sum(std::integral_constant<int, 2>{}) : sum(std::integral_constant<int, Ring>{});
}

template <class T>
HPC_KERNEL T dot(Index n, const T* x, const T* y, bool conjugate_x) {
    return with_ring<T, sum_ring / parts<T>>(n, [&]<int Ring>(std::integral_constant<int, Ring>) {
        ProductSum<T> sums[Ring];
        stream<Ring>(n, x, [&](int slot, Index i, auto live) { sums[slot].add(live.load(x + i), live.load(y + i)); });
        return fold<T>(fold_ring<Ring>(sums).elements(conjugate_x));
    });
}

template <class R, class Add>
R reduce(Index n, const R* x, Add add) {
    return with_ring<R, sum_ring>(n, [&]<int Ring>(std::integral_constant<int, Ring>) {
        Vec<R> sums[Ring] = {};
        stream<Ring>(n, x, [&](int slot, Index i, auto live) { sums[slot] = add(sums[slot], live.load(x + i)); });
        return fold<R>(fold_ring<Ring>(sums));
    });
}

template <class R>
HPC_KERNEL R sum(Index n, const R* x) {
    return reduce(n, x, [](Vec<R> total, Vec<R> v) { return total + v; });
}

template <class R>
HPC_KERNEL R sum_of_magnitudes(Index n, const R* x) {
    return reduce(n, x, [](Vec<R> total, Vec<R> v) { return total + magnitudes(v); });
}

template <class R>
HPC_KERNEL R sum_of_squares(Index n, const R* x) {
    return reduce(n, x, [](Vec<R> total, Vec<R> v) { return fma(v, v, total); });
}

HPC_KERNEL double harmless_squares(Index n, const double* x) {
    using R = double;
    constexpr R limit = 0x1p480;
    constexpr auto least = __builtin_bit_cast(Bits<R>, 1 / limit);
    constexpr auto most = __builtin_bit_cast(Bits<R>, limit);
    using Integers = decltype(magnitude_bits(Vec<R>{}));
    constexpr int ring = 2;
    Vec<R> sums[ring] = {};
    Integers left_out{};
    stream<ring>(n, x, [&](int slot, Index i, auto live) {
        const Integers sizes = magnitude_bits(live.load(x + i));
        const Integers harmless = sizes < least ? Integers{} : sizes > most ? Integers{} : sizes;
        left_out |= sizes ^ harmless;
        sums[slot] = fma(Vec<R>(harmless), Vec<R>(harmless), sums[slot]);
    });
    return equal_lanes(left_out, Integers{}) + 1 == 1U << lanes<R> ? fold<R>(fold_ring<ring>(sums)) : -1;
}

template <int Half, int... I>
Vec<double> widen(Vec<float> v, std::integer_sequence<int, I...> /*lanes*/) {
    // GCC converts half a vector in two quarters, but a whole one in two halves.
    const auto wide = __builtin_convertvector(v, NativeVector<double, 2 * vector_bytes>::type);
    return __builtin_shufflevector(wide, wide, (Half * lanes<double> + I)...);
}

// The square of a float never overflows or underflows in double.
HPC_KERNEL double harmless_squares(Index n, const float* x) {
    constexpr std::make_integer_sequence<int, lanes<double>> half{};
    Vec<double> sums[2] = {};
    for_vectors<float>({0, n}, 0, [&](Index i, auto live) {
        const Vec<float> v = live.load(x + i);
        sums[0] = fma(widen<0>(v, half), widen<0>(v, half), sums[0]);
        sums[1] = fma(widen<1>(v, half), widen<1>(v, half), sums[1]);
    });
    return fold<double>(sums[0] + sums[1]);
}

HPC_KERNEL double dot_in_double(Index n, const float* x, const float* y) {
    constexpr std::make_integer_sequence<int, lanes<double>> half{};
    Vec<double> sums[sum_ring] = {};
    stream<sum_ring / 2>(n, x, [&](Index slot, Index i, auto live) {
        const Vec<float> a = live.load(x + i);
        const Vec<float> b = live.load(y + i);
        sums[2 * slot] = fma(widen<0>(a, half), widen<0>(b, half), sums[2 * slot]);
        sums[2 * slot + 1] = fma(widen<1>(a, half), widen<1>(b, half), sums[2 * slot + 1]);
    });
    return fold<double>(fold_ring<sum_ring>(sums));
}

// y = formula(x, y). The load of y is dropped if the formula ignores it.
template <class T, class Formula>
void transform(Index n, const T* x, T* y, Formula formula) {
    stream_writes(n, y, [&](Index i, auto live) { live.store(y + i, formula(live.load(x + i), live.load(y + i))); });
}

template <class T>
HPC_KERNEL void axpy(Index n, T alpha, const T* x, T* y) {
    transform(n, x, y, [by = Factor<T>(alpha)](Vec<T> u, Vec<T> v) { return by.times_plus(u, v); });
}

template <class T>
HPC_KERNEL void axpby(Index n, T alpha, const T* x, T beta, T* y) {
    const Factor<T> x_by(alpha);
    const Factor<T> y_by(beta);
    transform(n, x, y, [&](Vec<T> u, Vec<T> v) { return x_by.times_plus(u, y_by.times(v)); });
}

template <class T>
HPC_KERNEL void scale(Index n, T alpha, const T* x, T* y) {
    transform(n, x, y, [by = Factor<T>(alpha)](Vec<T> u, Vec<T>) { return by.times(u); });
}

template <class T>
HPC_KERNEL void copy(Index n, const T* x, T* y) {
    transform(n, x, y, [](Vec<T> u, Vec<T>) { return u; });
}

template <class T, class Formula>
void transform_both(Index n, T* x, T* y, Formula formula) {
    stream_writes(n, y, [&](Index i, auto live) {
        Vec<T> u = live.load(x + i);
        Vec<T> v = live.load(y + i);
        formula(u, v);
        live.store(y + i, v);
        live.store(x + i, u);
    });
}

template <class T>
HPC_KERNEL void swap(Index n, T* x, T* y) {
    transform_both(n, x, y, [](Vec<T>& u, Vec<T>& v) {
        const Vec<T> old = u;
        u = v;
        v = old;
    });
}

template <class R>
HPC_KERNEL void rotate(Index n, R* x, R* y, R xx, R xy, R yx, R yy) {
    transform_both(n, x, y, [=](Vec<R>& u, Vec<R>& v) {
        const Vec<R> old = u;
        u = fma(old, broadcast(xx), v * xy);
        v = fma(v, broadcast(yy), old * yx);
    });
}

}  // namespace

constinit const PerPrecision<VectorKernels> vector_kernels =
    PerPrecision<VectorKernels>{}.each([]<class T>(T, VectorKernels<T>& table) {
        using R = Real<T>;
        table = {dot<T>,
                 sum<R>,
                 sum_of_magnitudes<R>,
                 sum_of_squares<R>,
                 harmless_squares,
                 dot_in_double,
                 extreme<T, true>,
                 extreme<T, false>,
                 axpy<T>,
                 axpby<T>,
                 scale<T>,
                 copy<T>,
                 swap<T>,
                 rotate<R>};
    });

}  // namespace hpc::HPC_ISA
