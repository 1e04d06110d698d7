// Level 2: rank updates and triangles, beside the products of sweep.hpp.
#include "kernels/few_rows.hpp"
#include "kernels/whole_triangle.hpp"

namespace hpc::HPC_ISA {
namespace {

// One column at a time, so that each is stored at aligned addresses.
template <class T, int Terms>
HPC_KERNEL void rank_update(const ColumnUpdate<T>& __restrict update) {
    // One stream alone leaves memory idle, so the next column is fetched too.
    constexpr Index beyond_caches = (16 << 20) / sizeof(T);
    const bool is_far = update.a.band.is_whole() && update.rows.size() * update.cols.size() > beyond_caches;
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
        const T* x[Terms];  // copies, which stores to A cannot alias
        unroll<Terms>([&](int t) { x[t] = update.terms[t].x - update.rows.begin; });
        const auto updated = [&](Index i, auto live) {
            Vec<T> sum = live.load(column + i);
            unroll<Terms>([&](int t) { sum = factors[t].times_plus(live.load(x[t] + i), sum, live); });
            return sum;
        };
        if (span.size() < lanes<T>) {
            in_pieces<T>(span.begin, span.size(),
                         [&](Index i, auto live) { live.store(column + i, updated(i, live)); });
            continue;
        }
        // The ends are whole vectors that overlap the middle, since the next column would wait for a masked store.
        const Index last = span.end - lanes<T>;
        const Vec<T> head = updated(span.begin, AllLanes<T>{});
        const Vec<T> tail = updated(last, AllLanes<T>{});
        for (Index i = span.begin + lanes<T> - misalignment(column + span.begin); i < last; i += lanes<T>) {
            if (is_far) prefetch<Cache::level2>(column + i + update.a.step);
            store(column + i, updated(i, AllLanes<T>{}));
        }
        store(column + span.begin, head);
        store(column + last, tail);
    }
}

// Out of line, since each row of each small triangle would otherwise have a copy of it.
template <class T>
[[gnu::noinline, gnu::cold]] T divide_rarely(T a, T b) {
    return divide(a, b);
}

// The small triangle at `first` in scalar registers. `Lower` describes op(A), and `entry(i, j)` reads it.
template <class T, int Order, bool Solve, bool Lower, class Entry>
void small_triangle(const TriangularColumns<T>& triangle, Index count, T* x, Entry entry) {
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
            const T factor = entry(place(i), place(j));
            result = multiply_add(Solve ? -factor : factor, values[j], result);
        });
        // The reciprocal does not wait for the earlier unknowns, as a division would.
        if (Solve && !triangle.unit)
            result = has_reciprocal(diagonal) ? divide(T(1), diagonal) * result : divide_rarely(result, diagonal);
        values[i] = Solve ? result : own;
        x[place(i)] = result;
    });
}

template <class T, bool Solve, bool Transpose, bool Lower>
HPC_KERNEL void triangle_blocks(const TriangularColumns<T>& triangle, Range span, T* x) {
    constexpr int order = 8 / parts<T>;
    const bool padded = !Transpose && span.size() > order;
    Padded<T> copy(span.size(), 0);
    if (padded) copy.fill(x);
    T* const x_origin = (padded ? copy.data() : x) - span.begin;
    Sweep<T> sweep{triangle.a,
                   {},
                   {},
                   T(Solve ? -1 : 1),
                   {x_origin, 1},
                   nullptr,
                   triangle.conjugate,
                   nullptr,
                   {x_origin, 1},
                   triangle.conjugate,
                   triangle.fetch};
    // A solve starts at the unknowns that depend on nothing, and a product at those that nothing depends on.
    constexpr bool downwards = Lower == Solve;
    const Index last = (span.size() - 1) / order * order;
    for (Index done = 0; done <= last; done += order) {
        const Index first = span.begin + (downwards ? done : last - done);
        const Index count = min(order, span.end - first);
        sweep.cols = {first, first + count};
        sweep.rows = triangle.lower ? Range{first + count, span.end} : Range{span.begin, first};
        sweep.x_rows = sweep.y_rows = x_origin + sweep.rows.begin;
        const auto off_diagonal = [&] {
            if (!sweep.rows.empty()) sweep_window<T, SweepKind{!Transpose, Transpose}>(sweep, padded);
        };
        const T* columns[order];
        for (int j = 0; j < order; ++j) columns[j] = triangle.a.column(first + j) + first;
        const auto entry = [&](Index i, Index j) {
            return conj(Transpose ? columns[i][j] : columns[j][i], triangle.conjugate);
        };
        if (Transpose == Solve) off_diagonal();
        if (Solve && count == order) small_triangle<T, order, Solve, Lower>(triangle, order, x_origin + first, entry);
        else small_triangle<T, order, Solve, Lower>(triangle, count, x_origin + first, entry);
        if (Transpose != Solve) off_diagonal();
    }
    if (padded) copy.copy_to(x);
}

template <class T, bool Solve>
void apply_triangle(const TriangularColumns<T>& triangle, Range span, T* x) {
    static constexpr void (*cases[2][2])(const TriangularColumns<T>&, Range, T*) = {
        {triangle_blocks<T, Solve, false, false>, triangle_blocks<T, Solve, false, true>},
        {triangle_blocks<T, Solve, true, true>, triangle_blocks<T, Solve, true, false>}};
    cases[triangle.transpose][triangle.lower](triangle, span, x);
}

}  // namespace

constinit const PerPrecision<ColumnKernels> column_kernels =
    PerPrecision<ColumnKernels>{}.each([]<class T>(T, ColumnKernels<T>& table) {
        table = {sweep_columns<T, SweepKind{true, false}>,
                 sweep_columns<T, SweepKind{false, true}>,
                 sweep_columns<T, SweepKind{true, true}>,
                 {rank_update<T, 1>, rank_update<T, 2>},
                 apply_triangle<T, false>,
                 apply_triangle<T, true>,
                 {},
                 {},
                 {},
                 whole_triangle_kernels<T, SweepKind{true, false}>,
                 whole_triangle_kernels<T, SweepKind{false, true}>,
                 whole_triangle_kernels<T, SweepKind{true, true}>};
        unroll<tallest_tile>([&](auto v) { table.scatter_few_rows[v] = scatter_few_rows<T, v + 1>; });
        unroll<__builtin_ctz(lanes<T>) + 1>([&](auto i) { table.gather_few_rows[i] = gather_few_rows<T, 1 << i>; });
        unroll<max_dense_rows - 1>([&](auto i) { table.gather_dense_rows[i] = gather_dense_rows<T, i + 2>; });
    });

}  // namespace hpc::HPC_ISA
