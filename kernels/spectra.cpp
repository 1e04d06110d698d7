// The division-bound loops of the secular equation and of Sturm counts. Padding lanes hold NaN, which raises no flag.
#include "kernels/vector.hpp"

namespace hpc::HPC_ISA {
namespace {

using V = Vec<double>;

// a - b, or a^2 - b^2 with no cancellation beyond that of a - b.
V difference(V a, V b, bool squared) { return squared ? (a - b) * (a + b) : a - b; }

V distances(V poles, const Root& root) { return difference(poles, broadcast(root.origin), root.squared) - root.shift; }

HPC_KERNEL SecularSums secular_sums(Index n, Index split, const double* poles, const double* z, const Root& root) {
    V sums[4] = {};
    const auto add = [&](Range span, V& value, V& slope) {
        for_vectors<double>(span, span.begin, [&](Index i, auto live) {
            const V weights = live.load(z + i);
            const V ratios = live.choose(weights / distances(live.load_padded(poles + i), root), V{});
            value = fma(weights, ratios, value);
            slope = fma(ratios, ratios, slope);
        });
    };
    add({0, split}, sums[0], sums[1]);
    add({split, n}, sums[2], sums[3]);
    return {fold<double>(sums[0]), fold<double>(sums[1]), fold<double>(sums[2]), fold<double>(sums[3])};
}

HPC_KERNEL double product_of_ratios(Index n, Index own, const double* poles, const double* origins,
                                    const double* shifts, bool squared) {
    const V pole = broadcast(poles[own]);
    V product = broadcast(1.0);
    for (const Range span : {Range{0, own}, Range{own + 1, n}}) {
        for_vectors<double>(span, span.begin, [&](Index i, auto live) {
            const V to_roots = difference(live.load_padded(origins + i), pole, squared) + live.load(shifts + i);
            product *= live.choose(to_roots / difference(live.load_padded(poles + i), pole, squared), broadcast(1.0));
        });
    }
    double all = (difference(broadcast(origins[own]), pole, squared) + shifts[own])[0];
    unroll<lanes<double>>([&](int i) { all *= product[i]; });
    return all;
}

// Calls use(i, lanes, entries of the right vector, poles).
template <class Use>
void for_entries(const SecularVector& arguments, Use use) {
    const SecularVector v = arguments;
    for_vectors<double>({0, v.n}, 0, [&](Index i, auto live) {
        const V ratios = magnitude(v.root.shift) / distances(live.load_padded(v.poles + i), v.root);
        use(i, live, live.choose(live.load(v.numerators + i) * ratios, V{}), live.load(v.poles + i));
    });
}

HPC_KERNEL VectorSums vector_sums(const SecularVector& vector, const double* first, const double* last) {
    V sums[4] = {};
    for_entries(vector, [&](Index i, auto live, V entries, V poles) {
        sums[0] = fma(entries, entries, sums[0]);
        sums[1] = fma(entries * poles, entries * poles, sums[1]);
        sums[2] = fma(entries, live.load(first + i), sums[2]);
        sums[3] = fma(entries, live.load(last + i), sums[3]);
    });
    return {fold<double>(sums[0]), fold<double>(sums[1]), fold<double>(sums[2]), fold<double>(sums[3])};
}

HPC_KERNEL void vector_entries(const SecularVector& vector, bool is_left, double factor, double* out) {
    for_entries(vector, [&](Index i, auto live, V entries, V poles) {
        live.store(out + i, (is_left ? entries * poles : entries) * factor);
    });
}

// Several vectors of shifts are interleaved, to hide the latency of the division.
template <class R>
HPC_KERNEL void count_up_to(const SturmMatrix<R>& arguments, const double* bounds, Index* counts) {
    const SturmMatrix<R> t = arguments;
    constexpr int vectors = int(min(8, bisection_width / lanes<double>));
    const V tiny = broadcast(0x1p-1020);
    for (Index first = 0; first < bisection_width; first += Index{vectors} * lanes<double>) {
        V x[vectors];
        V carried[vectors] = {};
        decltype(magnitude_bits(tiny)) negatives[vectors] = {};
        unroll<vectors>([&](int v) { x[v] = load(bounds + first + Index{v} * lanes<double>); });
        for (Index i = 0; i < t.n; ++i) {
            const double diagonal = t.d[i] * t.scale;
            const double next = i + 1 < t.n ? t.e[i] * t.scale : 0;
            unroll<vectors>([&](int v) {
                V pivot = diagonal - x[v] - carried[v];
                pivot = magnitudes(pivot) < tiny ? -tiny : pivot;
                negatives[v] -= pivot < 0;
                carried[v] = next * (next / pivot);  // no square, which could underflow
            });
        }
        unroll<vectors>(
            [&](int v) { __builtin_memcpy(counts + first + Index{v} * lanes<double>, &negatives[v], vector_bytes); });
    }
}

}  // namespace

constinit const SpectrumKernels spectrum_kernels{secular_sums,   product_of_ratios,  vector_sums,
                                                 vector_entries, count_up_to<float>, count_up_to<double>};

}  // namespace hpc::HPC_ISA
