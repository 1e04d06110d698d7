// trmv and symv of a small order. The triangle is cut into squares one vector wide, with the leftover rows at its
// narrow end, so that only those rows and the diagonal squares need masks.
#pragma once

#include "kernels/sweep.hpp"

namespace hpc::HPC_ISA {

// A mask for a vector whose other lanes still have to be zeroed.
template <class T>
struct ZeroedLanes : SomeLanes<T> {
    using SomeLanes<T>::SomeLanes;
    Vec<T> fma(Vec<T> a, Vec<T> b, Vec<T> c) const { return SomeLanes<T>::fma(this->choose(a, Vec<T>{}), b, c); }
};

template <class T, SweepKind Kind, bool Lower>
HPC_KERNEL void multiply_whole_triangle(const WholeTriangle<T>& __restrict p) {
    using V = Vec<T>;
    constexpr int width = int(min(sweep_width<T, Kind>, lanes<T>));
    constexpr Index room = whole_triangle_vectors * lanes<T>;
    constexpr bool both = Kind.scatter && Kind.gather;
    alignas(vector_bytes) T x[room];
    alignas(vector_bytes) T scattered[Kind.scatter ? room : 1];
    alignas(vector_bytes) T gathered[Kind.gather ? room : 1];
    const Index n = p.span.size();
    const Index padded = round_up(n, lanes<T>);
    const Index shift = Lower ? 0 : padded - n;
    const Index tip = Lower ? padded - lanes<T> : 0;
    const unsigned tip_bits = SomeLanes<T>::bits(shift - tip, shift + n - tip);
    const SomeLanes<T> tip_lanes(tip_bits);
    const auto for_all_vectors = [&](auto body) {
        body(tip, tip_lanes);
        for (Index i = Lower ? 0 : lanes<T>; i < (Lower ? tip : padded); i += lanes<T>) body(i, AllLanes<T>{});
    };
    for_all_vectors([&](Index i, auto live) {
        const V own = live.load_padded(p.x + i - shift);
        store(x + i, both ? scaled_vector(p.alpha, own) : own);
        if (Kind.scatter) store(scattered + i, in_register(V{}));  // GCC would otherwise call memset
    });

    const Index growth = p.a.growth;
    const Index start = shift & -width;
    const T* column = p.a.column(p.span.begin + start - shift) + p.span.begin - shift;
    Index step = p.a.step + growth * (p.span.begin + start - shift);
    const int cut = Lower == (both ? is_complex<T> : p.unit);
    for (Index first = start; first < shift + n; first += width) {
        const T* columns[width];
        Factor<T> factors[width];
        ProductSum<T> sums[width];
        unroll<width>([&](int j) {
            columns[j] = column;
            column += step;
            step += growth;
            if (Kind.scatter) factors[j] = Factor<T>(x[first + j], p.conjugate_scatter);
        });
        const auto visit = [&](Index i, auto with_lanes_of) {
            V terms[2] = {};  // two accumulators, to shorten the dependency chain
            const V x_vector = load(x + i);
            unroll<width>([&](int j) {
                with_lanes_of(j, [&](auto live, auto gathers) {
                    const V a_vector = live.load(columns[j] + i);
                    if (Kind.scatter) terms[j % 2] = factors[j].times_plus(a_vector, terms[j % 2], live);
                    if (Kind.gather) sums[j].add(a_vector, x_vector, gathers);
                });
            });
            if (Kind.scatter) store(scattered + i, load(scattered + i) + terms[0] + terms[1]);
        };
        const Index diagonal = first & -lanes<T>;
        const unsigned present = diagonal == tip ? tip_bits : ~0U;
        const unsigned below = ~0U << (first - diagonal + cut) * parts<T>;
        visit(diagonal, [&](int j, auto add) {
            const unsigned side = below << j * parts<T>;
            const unsigned own = present & (Lower ? side : ~side);
            if (own == 0) return;
            // The scatter has applied the real diagonal already, so the gather leaves it out.
            if constexpr (both && !is_complex<T>)
                add(SomeLanes<T>(own), ZeroedLanes<T>(present & (Lower ? side << 1 : ~(side >> 1 | side))));
            else add(SomeLanes<T>(own), SomeLanes<T>(own));
        });
        if (diagonal != tip) {
            for (Index i = Lower ? diagonal + lanes<T> : lanes<T>; i < (Lower ? tip : diagonal); i += lanes<T>)
                visit(i, [](int, auto add) { add(AllLanes<T>{}, AllLanes<T>{}); });
            visit(tip, [&](int, auto add) { add(tip_lanes, tip_lanes); });
        }
        if constexpr (Kind.gather) {
            V vectors[width];
            unroll<width>([&](int j) { vectors[j] = sums[j].elements(p.conjugate_gather); });
            if constexpr (width == lanes<T>) store(gathered + first, fold_each<T>(vectors));
            else FirstLanes<T, width>{}.store(gathered + first, fold_each<T>(vectors));
        }
    }

    for_all_vectors([&](Index i, auto live) {
        V sum = Kind.gather ? live.load(gathered + i) : load(scattered + i);
        if (both) sum += load(scattered + i) + live.load(p.y + i - shift);
        else if (p.unit) sum += load(x + i);
        live.store(p.y + i - shift, sum);
    });
}

template <class T, SweepKind Kind>
inline constexpr WholeTriangleKernels<T> whole_triangle_kernels{multiply_whole_triangle<T, Kind, false>,
                                                                multiply_whole_triangle<T, Kind, true>};

}  // namespace hpc::HPC_ISA
