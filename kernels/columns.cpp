// Level 2. Any storage is a set of column segments, and several columns are swept at once.
#include "kernels/vector.hpp"

namespace hpc::HPC_ISA {
namespace {

// Aligning costs a masked vector at the head, which short columns do not repay.
template <class T>
Index first_vector(const T* column, Range span) {
    return span.size() >= 8 * lanes<T> ? span.begin - misalignment(column + span.begin) : span.begin;
}

// Sweeps the columns [first, first + Width). Where their segments differ, each column has a mask of its own.
template <class T, int Width, bool Scatter, bool Gather>
void sweep_group(const Sweep<T>& sweep, Index first) {
    using V = Vec<T>;
    const Band band = sweep.a.band;
    const Range cols{first, first + Width};
    const Range span = band.rows_of(cols).within(sweep.rows);
    const Range common = band.common_rows(cols).within(span);
    if (span.empty()) return;

    const T* columns[Width];
    Factor<T> factors[Width];
    ProductSum<T> sums[Width];
    const T* column = sweep.a.column(first);
    Index step = sweep.a.step + sweep.a.growth * first;
    unroll<Width>([&](int j) {
        columns[j] = column;
        column += step;
        step += sweep.a.growth;
        if (Scatter) factors[j] = Factor<T>(scaled(sweep.alpha, sweep.x_cols[first + j]), sweep.conjugate_scatter);
    });
    T* const y = Scatter ? sweep.y_rows - sweep.rows.begin : nullptr;
    const T* const x = Gather ? sweep.x_rows - sweep.rows.begin : nullptr;
    const auto visit = [&](Index i, auto live, auto lanes_of_column) {
        V y_vector = Scatter ? live.load(y + i) : V{};
        const V x_vector = Gather ? live.load(x + i) : V{};
        unroll<Width>([&](int j) {
            const auto own = lanes_of_column(j);
            const V a_vector = own.load(columns[j] + i);
            if (Scatter) y_vector = factors[j].times_plus(a_vector, y_vector, own);
            if (Gather) sums[j].add(a_vector, x_vector, own);
        });
        if (Scatter) live.store(y + i, y_vector);
    };
    for (Index i = first_vector(columns[0], span); i < span.end;) {
        if (i >= common.begin && i + lanes<T> <= common.end) {
            for (; i + lanes<T> <= common.end; i += lanes<T>)
                visit(i, AllLanes<T>{}, [](int) { return AllLanes<T>{}; });
            continue;
        }
        const Range here = span.within({i, i + lanes<T>});
        const SomeLanes<T> live(here.begin - i, here.end - i);
        if (here.begin >= common.begin && here.end <= common.end) {
            visit(i, live, [&](int) { return live; });
        } else {
            visit(i, live, [&](int j) {
                const Range own = band.rows_of({first + j, first + j + 1}).within(here);
                return SomeLanes<T>(own.begin - i, own.end - i);
            });
        }
        i += lanes<T>;
    }
    if constexpr (Gather) {
        constexpr int together = int(min(Width, lanes<T>));
        unroll<Width / together>([&](int group) {
            V vectors[together];
            unroll<together>([&](int j) { vectors[j] = sums[group * together + j].elements(sweep.conjugate_gather); });
            V folded = fold_each<T>(vectors);
            folded = imag(sweep.alpha) == 0 ? folded * real(sweep.alpha) : Factor<T>(sweep.alpha).times(folded);
            const Strided<T> out = sweep.y_cols.from(first + group * together);
            if (together == lanes<T> && out.step == 1) return store(out.data, load(out.data) + folded);
            unroll<together>([&](int j) { out[j] = out[j] + element<T>(folded, j); });
        });
    }
}

template <class T, int Width, bool Scatter, bool Gather>
HPC_KERNEL void sweep_from(const Sweep<T>& sweep, Index first) {
    for (; first + Width <= sweep.cols.end; first += Width) sweep_group<T, Width, Scatter, Gather>(sweep, first);
    if constexpr (Width > 1)
        if (first < sweep.cols.end) sweep_from<T, Width / 2, Scatter, Gather>(sweep, first);
}

// Each column holds one register per part for each of the two directions.
template <class T, bool Scatter, bool Gather>
void sweep_columns(const Sweep<T>& sweep) {
    constexpr int width = (Scatter && Gather && vector_registers < 32 ? 4 : 8) / parts<T>;
    sweep_from<T, width, Scatter, Gather>(sweep, sweep.cols.begin);
}

// One column at a time, so that each is stored at aligned addresses.
template <class T, int Terms>
HPC_KERNEL void rank_update(const RankUpdate<T>& arguments) {
    const RankUpdate<T> update = arguments;  // a copy, which stores to A cannot alias
    for (Index j = update.cols.begin; j < update.cols.end; ++j) {
        const Range span = update.a.band.rows_of({j, j + 1}).within(update.rows);
        Factor<T> factors[Terms];
        bool changes = false;
        unroll<Terms>([&](int t) {
            const T y = conj(update.terms[t].y[j], update.conjugate_y);
            changes = changes || !(y == T(0));
            factors[t] = Factor<T>(scaled(update.terms[t].alpha, y), update.conjugate_x);
        });
        if (span.empty() || !changes) continue;
        T* column = update.a.column(j);
        for_vectors<T>(span, first_vector(column, span), [&](Index i, auto live) {
            Vec<T> sum = live.load(column + i);
            unroll<Terms>([&](int t) {
                sum = factors[t].times_plus(live.load(update.terms[t].x + i - update.rows.begin), sum, live);
            });
            live.store(column + i, sum);
        });
    }
}

// The small triangle at `first` in scalar registers. `Lower` describes op(A), and `entry(i, j)` reads it.
template <class T, int Order, bool Solve, bool Lower, class Entry>
void small_triangle(const Triangle<T>& triangle, Index count, T* x, Entry entry) {
    const Index reach = triangle.lower ? triangle.a.band.below : triangle.a.band.above;
    const auto place = [&](int i) { return Lower ? i : count - 1 - i; };
    T values[Order] = {};
    unroll<Order>([&](int i) {
        if (i >= count) return;
        T own = x[place(i)];
        const T diagonal = triangle.unit ? T(1) : entry(place(i), place(i));
        T result = Solve || triangle.unit ? own : diagonal * own;
        unroll<Order>([&](int j) {
            if (j >= i || i - j > reach) return;
            const T term = entry(place(i), place(j)) * values[j];
            result = Solve ? result - term : result + term;
        });
        // The reciprocal does not wait for the earlier unknowns, as a division would.
        if (Solve && !triangle.unit)
            result = has_reciprocal(diagonal) ? divide(T(1), diagonal) * result : divide(result, diagonal);
        values[i] = Solve ? result : own;
        x[place(i)] = result;
    });
}

template <class T, bool Solve, bool Transpose, bool Lower>
HPC_KERNEL void triangle_blocks(const Triangle<T>& triangle, Range span, T* x) {
    constexpr int order = 8 / parts<T>;
    T* const x_origin = x - span.begin;
    Sweep<T> sweep{triangle.a,
                   {},
                   {},
                   T(Solve ? -1 : 1),
                   {x_origin, 1},
                   nullptr,
                   triangle.conjugate,
                   nullptr,
                   {x_origin, 1},
                   triangle.conjugate};
    // A solve starts at the unknowns that depend on nothing, and a product at those that nothing depends on.
    constexpr bool downwards = Lower == Solve;
    for (Index done = 0; done < span.size(); done += order) {
        const Index count = min(order, span.size() - done);
        const Index first = downwards ? span.begin + done : span.end - done - count;
        sweep.cols = {first, first + count};
        sweep.rows = triangle.lower ? Range{first + count, span.end} : Range{span.begin, first};
        sweep.x_rows = sweep.y_rows = x_origin + sweep.rows.begin;
        const auto off_diagonal = [&] {
            if (!sweep.rows.empty()) sweep_columns<T, !Transpose, Transpose>(sweep);
        };
        const T* columns[order];
        for (int j = 0; j < order; ++j) columns[j] = triangle.a.column(first + j) + first;
        const auto entry = [&](Index i, Index j) {
            return conj(Transpose ? columns[i][j] : columns[j][i], triangle.conjugate);
        };
        if (Transpose == Solve) off_diagonal();
        if (count == order)
            small_triangle<T, order, Solve, Lower>(triangle, order, x_origin + first, entry);
        else
            small_triangle<T, order, Solve, Lower>(triangle, count, x_origin + first, entry);
        if (Transpose != Solve) off_diagonal();
    }
}

template <class T, bool Solve>
void apply_triangle(const Triangle<T>& triangle, Range span, T* x) {
    static constexpr void (*cases[2][2])(const Triangle<T>&, Range, T*) = {
        {triangle_blocks<T, Solve, false, false>, triangle_blocks<T, Solve, false, true>},
        {triangle_blocks<T, Solve, true, true>, triangle_blocks<T, Solve, true, false>}};
    cases[triangle.transpose][triangle.lower](triangle, span, x);
}

}  // namespace

constinit const PerPrecision<ColumnKernels> column_kernels =
    PerPrecision<ColumnKernels>{}.each([]<class T>(T, ColumnKernels<T>& table) {
        table = {sweep_columns<T, true, false>,          sweep_columns<T, false, true>, sweep_columns<T, true, true>,
                 {rank_update<T, 1>, rank_update<T, 2>}, apply_triangle<T, false>,      apply_triangle<T, true>};
    });

}  // namespace hpc::HPC_ISA
