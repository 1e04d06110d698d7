// gemv for short columns in full storage, where the general kernel would spend its time on masks and set-up.
#pragma once

#include "kernels/accumulator.hpp"

namespace hpc::HPC_ISA {

// y += A x with y in registers. Several accumulators take the columns in turn, to hide the latency of the FMA.
template <class T, int Vectors>
HPC_KERNEL void scatter_few_rows(const Sweep<T>& sweep) {
    constexpr int ring = int(clamp(8 / (Vectors * parts<T>), 1, 4));
    constexpr Index whole = Index{Vectors - 1} * lanes<T>;
    const Index rest = sweep.rows.size() - whole;
    const TileColumn<T, Vectors, SomeLanes<T>> column{{0, rest}};
    Accumulator<T, Vectors, 1> sums[ring];
    const T* a = sweep.a.origin + sweep.rows.begin + sweep.cols.begin * sweep.a.step;
    const T* x = &sweep.x_cols[sweep.cols.begin];
    const auto add_column = [&](int slot) {
        sums[slot].add_outer_product(column, a, x, 0);
        a += sweep.a.step;
        x += sweep.x_cols.step;
    };
    Index left = sweep.cols.size();
    for (; left >= ring; left -= ring) unroll<ring>(add_column);
    for (; left > 0; --left) add_column(0);
    Vec<T> total[Vectors] = {};
    unroll<ring>([&](int slot) {
        Vec<T> part[1][Vectors];
        sums[slot].finish(part, sweep.conjugate_scatter, false);
        unroll<Vectors>([&](int v) { total[v] += part[0][v]; });
    });
    alignas(vector_bytes) T terms[Vectors * lanes<T>];
    unroll<Vectors>([&](Index v) { store(terms + v * lanes<T>, scaled_vector(sweep.alpha, total[v])); });
    T* const y = sweep.y_rows;
    const auto add = [&](Index i, auto live) { live.store(y + i, live.load(y + i) + live.load(terms + i)); };
    for (Index i = 0; i + lanes<T> <= whole + rest; i += lanes<T>) add(i, AllLanes<T>{});
    in_pieces<T>(whole, rest, add);
}

// Calls sums_of(corner, count) for a vector's worth of columns at a time, and adds alpha times the result to y.
template <class T, class Sums>
void gather_by_vectors(const Sweep<T>& sweep, Sums sums_of) {
    const T* corner = sweep.a.origin + sweep.rows.begin + sweep.cols.begin * sweep.a.step;
    const auto terms = [&](Index count) {
        const Vec<T> sums = sums_of(corner, count);
        corner += count * sweep.a.step;
        return scaled_vector(sweep.alpha, sums);
    };
    const Strided<T> y = sweep.y_cols;
    Index first = sweep.cols.begin;
    for (; y.step == 1 && first + lanes<T> <= sweep.cols.end; first += lanes<T>)
        store(y.data + first, load(y.data + first) + terms(lanes<T>));
    for (; first < sweep.cols.end; first += lanes<T>) {
        const Index count = min(lanes<T>, sweep.cols.end - first);
        alignas(vector_bytes) T some[lanes<T>];
        store(some, terms(count));
        for (Index j = 0; j < count; ++j) y[first + j] = y[first + j] + some[j];
    }
}

// y += A' x, with several columns of up to Span rows in each vector. Few lanes are idle, and the reductions are short.
template <class T, int Span>
HPC_KERNEL void gather_few_rows(const Sweep<T>& __restrict sweep) {
    const unsigned own = SomeLanes<T>::bits(0, sweep.rows.size());
    const auto side_by_side = [own](auto column) {
        Vec<T> all = SomeLanes<T>(own).load(column(0));
        unroll<lanes<T> / Span - 1>([&](int earlier) {
            const int lane = (earlier + 1) * Span;
            const SomeLanes<T> live(own << lane * parts<T>);
            all = live.choose(live.load(column(lane) - lane), all);
        });
        return all;
    };
    const Vec<T> x = side_by_side([&](Index) { return sweep.x_rows; });
    gather_by_vectors(sweep, [&](const T* corner, Index count) {
        Vec<T> products[Span];
        unroll<Span>([&](int j) {
            ProductSum<T> sum;
            sum.add(side_by_side([&](Index lane) { return corner + min(lane + j, count - 1) * sweep.a.step; }), x);
            products[j] = sum.elements(sweep.conjugate_gather);
        });
        return fold_together<T, Span, Span / 2>(products);
    });
}

// y += A' x where lda equals the number of rows, as in a list of points. Whole vectors are loaded and shuffled into
// rows.
template <class T, int Rows>
HPC_KERNEL void gather_dense_rows(const Sweep<T>& __restrict sweep) {
    Factor<T> x[Rows];
    unroll<Rows>([&](int i) { x[i] = Factor<T>(sweep.x_rows[i], sweep.conjugate_gather); });
    gather_by_vectors(sweep, [&](const T* corner, Index count) {
        Vec<T> vectors[Rows];
        unroll<Rows>([&](Index v) {
            const T* const from = corner + v * lanes<T>;
            vectors[v] =
                count == lanes<T> ? load(from) : SomeLanes<T>(0, count * Rows - v * lanes<T>).load_padded(from);
        });
        Vec<T> sums{};
        unroll<Rows>([&]<int Row>(std::integral_constant<int, Row>) {
            Vec<T> row = vectors[0];
            unroll<Rows - 1>([&]<int Earlier>(std::integral_constant<int, Earlier>) {
                row = shuffle(row, vectors[Earlier + 1], [](int lane) {
                    constexpr int width = lanes<Real<T>>;
                    const int place = (lane / parts<T> * Rows + Row) * parts<T> + lane % parts<T>;
                    return place / width == Earlier + 1 ? width + place % width : Earlier == 0 ? place % width : lane;
                });
            });
            sums = x[Row].times_plus(row, sums);
        });
        return sums;
    });
}

}  // namespace hpc::HPC_ISA
