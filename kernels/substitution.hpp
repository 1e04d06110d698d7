// trsv, tbsv and tpsv. Each small diagonal block is solved in scalars, for the shortest dependency chain, and vectors
// update the rest. The partial block lies at the triangle's narrow end, where there is nothing to update.
#pragma once

#include "kernels/sweep.hpp"

namespace hpc::HPC_ISA {

// Out of line, since each row of each block would otherwise have a copy of it.
template <class T>
[[gnu::noinline, gnu::cold]] T divide_rarely(T a, T b) {
    return divide(a, b);
}

// Multiplies by a reciprocal where that is safe, which takes the division off the dependency chain.
template <class T>
T divide_without_waiting(T late, T divisor) {
    if constexpr (is_complex<T>) {
        using R = Real<T>;
        constexpr R limit = sizeof(R) == 4 ? 0x1p120 : 0x1p500;  // below this, the square is a finite double
        const R size = __builtin_isless(magnitude(divisor.re), magnitude(divisor.im)) ? magnitude(divisor.im)
                                                                                      : magnitude(divisor.re);
        if (!__builtin_isless(size, limit) || !__builtin_isgreater(size, 1 / limit))
            return divide_rarely(late, divisor);
        if (divisor.im == 0) return 1 / divisor.re * late;
        const double re = divisor.re, im = divisor.im, scale = 1 / (re * re + im * im);
        return T(R(re * scale), R(-im * scale)) * late;
    } else {
        return has_reciprocal(divisor) ? 1 / divisor * late : divide_rarely(late, divisor);
    }
}

// The diagonal block that starts at `first`. Its unknowns are found in turn, from the top or from the bottom.
template <class T, bool Transpose, bool Lower>
class Substitution {
    using V = Vec<T>;

public:
    static constexpr int order = 8 / parts<T>;
    static constexpr bool downwards = Lower != Transpose;

    Substitution(const TriangularColumns<T>& triangle, Range span, Index first)
        : triangle_(triangle),
          band_(Lower ? Band{triangle.a.band.below, -1} : Band{-1, triangle.a.band.above}),
          span_(span),
          first_(first) {
        const T* column = triangle.a.column(first);
        Index step = triangle.a.step + triangle.a.growth * first;
        unroll<order>([&](int j) {
            columns_[j] = column;
            column += step;
            step += triangle.a.growth;
        });
    }

    // Subtracts what the unknowns of earlier blocks contribute.
    void gather(const T* x, T (&values)[order]) const {
        ProductSum<T> sums[order];
        beside_block([&](Index i, auto live, auto lanes_of_column) {
            const V known = live.load(x + i);
            unroll<order>([&](int j) {
                const auto own = lanes_of_column(j);
                sums[j].add(own.load(columns_[j] + i), known, own);
            });
        });
        constexpr int together = int(min(order, lanes<T>));
        V vectors[order / together][together];
        unroll<order>([&](int j) { vectors[j / together][j % together] = sums[j].elements(triangle_.conjugate); });
        alignas(vector_bytes) T folded[max(order, lanes<T>)];
        unroll<order / together>([&](int group) { store(folded + group * together, fold_each<T>(vectors[group])); });
        asm("" : "+m"(folded));  // extracting lanes through memory is faster than shuffles
        unroll<order>([&](int j) { values[j] = values[j] - folded[j]; });
    }

    // Subtracts this block's unknowns from the later ones, in whole vectors.
    void scatter(const T (&values)[order], T* rest) const {
        Factor<T> factors[order];
        unroll<order>([&](int j) { factors[j] = Factor<T>(-values[j], triangle_.conjugate); });
        beside_block([&](Index i, auto /*live*/, auto lanes_of_column) {
            V sum = load(rest + i);
            unroll<order>([&](int turn) {
                const auto own = lanes_of_column(place(turn));
                sum = factors[place(turn)].times_plus(own.load(columns_[place(turn)] + i), sum, own);
            });
            store(rest + i, sum);
        });
    }

    // A partial block has unknowns only at the steps in `turns`.
    void solve(Range turns, Index reach, T (&values)[order], T* x) const {
        const auto entry = [&](int i, int j) {
            return conj(Transpose ? columns_[i][first_ + j] : columns_[j][first_ + i], triangle_.conjugate);
        };
        unroll<order>([&](int turn) {
            if (turn < turns.begin || turn >= turns.end) return;
            const int i = place(turn);
            const Index within_reach = min(reach, turn - turns.begin);
            unroll<order>([&](int earlier) {
                if (earlier < turn && turn - earlier <= within_reach)
                    values[i] = multiply_add(-entry(i, place(earlier)), values[place(earlier)], values[i]);
            });
            if (!triangle_.unit) values[i] = divide_without_waiting(values[i], entry(i, i));
            x[first_ + i] = values[i];
        });
    }

    static constexpr int place(int turn) { return downwards ? turn : order - 1 - turn; }

private:
    // Calls visit(i, lanes, lanes_of_column) for the vectors that cover the block's columns off the diagonal, in the
    // order of the solve. All blocks use the same vector boundaries, so that store forwarding works.
    template <class Visit>
    void beside_block(Visit visit) const {
        const Range cols{first_, first_ + order};
        const Range side = Lower ? Range{cols.end, span_.end} : Range{span_.begin, cols.begin};
        const Range rows = band_.rows_of(cols).within(side);
        const Range common = band_.common_rows(cols).within(side);
        const Index grid = Lower ? span_.begin : span_.end;
        const auto vector_of = [&](Index row) { return grid + ((row - grid) & -lanes<T>); };
        const Index top = vector_of(rows.begin);
        const Index bottom = vector_of(rows.end - 1);
        constexpr Index step = downwards ? lanes<T> : -lanes<T>;
        if (rows.empty()) return;
        for (Index i = downwards ? top : bottom, end = (downwards ? bottom : top) + step; i != end;) {
            if (i >= common.begin && i + lanes<T> <= common.end) {
                for (; downwards ? i + lanes<T> <= common.end : i >= common.begin; i += step)
                    visit(i, AllLanes<T>{}, [](int) { return AllLanes<T>{}; });
                continue;
            }
            const unsigned bits = SomeLanes<T>::bits(rows.begin - i, rows.end - i);
            const SomeLanes<T> live(bits);
            if (common.size() == rows.size()) visit(i, live, [&](int) { return live; });
            else visit(i, live, lanes_of_columns<T, order>(band_, first_, i, bits));
            i += step;
        }
    }

    const TriangularColumns<T>& triangle_;
    Band band_;
    Range span_;
    Index first_;
    const T* columns_[order];
};

template <class T, bool Transpose, bool Lower>
HPC_KERNEL void substitute(const TriangularColumns<T>& __restrict triangle, Range span, T* x_of_span) {
    using Block = Substitution<T, Transpose, Lower>;
    constexpr int order = Block::order;
    const Index n = span.size();
    Padded<T> copy(Transpose ? 0 : n, Lower ? 0 : -n & (lanes<T> - 1));
    if (!Transpose) copy.fill(x_of_span);
    T* const x = x_of_span - span.begin;
    T* const rest = Transpose ? x : copy.data() - span.begin;
    const Index reach = Lower ? triangle.a.band.below : triangle.a.band.above;
    const Index absent = -n & (order - 1);
    for (Index done = Transpose ? -absent : 0; done < n; done += order) {
        const Index first = Block::downwards ? span.begin + done : span.end - order - done;
        const Block block(triangle, span, first);
        if (triangle.fetch_in_order) {
            constexpr Index blocks_ahead = Block::downwards ? 2 : -2;
            const Index elements = order * (triangle.a.step + 1);
            const T* const later = triangle.a.column(first) + first + blocks_ahead * elements;
            for (Index i = 0; i < elements; i += cache_line / sizeof(T)) prefetch<Cache::level2>(later + i);
        }
        T values[order] = {};
        const Range turns{Transpose ? max(-done, 0) : 0, Transpose ? order : min(n - done, order)};
        unroll<order>([&](int turn) {
            if (turn >= turns.begin && turn < turns.end) values[Block::place(turn)] = rest[first + Block::place(turn)];
        });
        if (Transpose && done > 0) block.gather(x, values);
        // A full real block has too little arithmetic to hide the bounds tests, so it gets an instantiation without
        // them.
        if (has_fma && !is_complex<T> && turns.size() == order && reach >= order - 1)
            block.solve({0, order}, order, values, x);
        else block.solve(turns, reach, values, x);
        if (!Transpose) block.scatter(values, rest);
    }
}

}  // namespace hpc::HPC_ISA
