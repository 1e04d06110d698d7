// The diagonal blocks of trmm and trsm. Vectors run along the rows of X, which are independent of each other, so the
// triangle is applied in registers with broadcasts alone, and its unused half is never touched.
#include "kernels/accumulator.hpp"

namespace hpc::HPC_ISA {
namespace {

constexpr int tallest_strip = vector_registers >= 32 ? 3 : 2;

template <class T>
constexpr int strip_tile_cols = (vector_registers >= 32 ? 8 : 4) / parts<T>;

// Columns [first, first + Cols) of X: gemm's k loop over the columns before them, then the triangle among them.
template <class T, int Vectors, int Cols, bool Solve>
HPC_KERNEL void triangle_tile(const TriangleArgs<T>& args, Index first, Strided<T> target, Strided<T> known,
                              Index rows) {
    using V = Vec<T>;
    const TileColumn<T, Vectors, SomeLanes<T>> column{{0, rows - (Vectors - 1) * lanes<T>}};
    const Index u_step = args.u.col_step;
    const T* u = args.u.data + first * u_step;
    Accumulator<T, Vectors, Cols> sums;
    T* const x = &target[first];
    const Index x_step = target.step;
    T* earlier = known.data;
    for (Index left = first; left > 0; --left, earlier += known.step, u += args.u.row_step)
        sums.add_outer_product(column, earlier, u, u_step);
    V tile[Cols][Vectors];
    sums.finish(tile, false, args.conjugate);

    const auto scale = [&](V(&vectors)[Vectors], T scalar) {
        const Factor<T> factor(scalar);
        unroll<Vectors>([&](int v) { vectors[v] = factor.times(vectors[v]); });
    };
    const bool has_alpha = !(args.alpha == T(1));
    unroll<Cols>([&](int j) {
        V own[Vectors];
        unroll<Vectors>([&](int v) { own[v] = column.load(x + j * x_step, v); });
        if constexpr (Solve) {
            if (has_alpha) scale(own, args.alpha);
            unroll<Vectors>([&](int v) { own[v] -= tile[j][v]; });
            if (args.diagonal != nullptr) scale(own, args.diagonal[first + j]);
        }
        unroll<Cols>([&](int later) {
            if (later <= j) return;
            const Factor<T> factor(conj(u[later * u_step], args.conjugate));
            unroll<Vectors>([&](int v) { tile[later][v] = factor.times_plus(own[v], tile[later][v]); });
        });
        u += args.u.row_step;
        if constexpr (!Solve) {
            if (args.diagonal != nullptr) scale(own, args.diagonal[first + j]);
            unroll<Vectors>([&](int v) { own[v] += tile[j][v]; });
            if (has_alpha) scale(own, args.alpha);
        }
        unroll<Vectors>([&](int v) { tile[j][v] = own[v]; });
    });
    // Whole vectors are stored, since the next tile loads them at once and a masked store would stall it.
    const auto store_whole = [&](int j, int v, T* own) { store(own + v * lanes<T>, tile[j][v]); };
    if (Solve && earlier != x) walk_tile<Cols, Vectors>(earlier, known.step, store_whole);
    if (rows == Vectors * lanes<T>) walk_tile<Cols, Vectors>(x, x_step, store_whole);
    else walk_tile<Cols, Vectors>(x, x_step, [&](int j, int v, T* own) { column.store(own, v, tile[j][v]); });
}

// A solve goes left to right, and a product right to left. The partial tile is the leftmost, where there is no k loop.
template <class T, int Vectors, bool Solve>
void strip(const TriangleArgs<T>& args, Strided<T> x, Strided<T> known, Index rows) {
    constexpr int cols = strip_tile_cols<T>;
    const Index narrow = args.order % cols;
    const auto narrow_tile = [&] {
        unroll<cols - 1>([&]<int J>(std::integral_constant<int, J>) {
            if (narrow == J + 1) triangle_tile<T, Vectors, J + 1, Solve>(args, 0, x, known, rows);
        });
    };
    if (Solve) narrow_tile();
    for (Index done = 0; narrow + done < args.order; done += cols)
        triangle_tile<T, Vectors, cols, Solve>(args, Solve ? narrow + done : args.order - cols - done, x, known, rows);
    if (!Solve) narrow_tile();
}

template <class T, int Vectors, bool Solve>
HPC_KERNEL void strips(const TriangleArgs<T>& args, Strided<T> x, Strided<T> known, Index rows) {
    constexpr Index height = Index{Vectors} * lanes<T>;
    for (Index top = 0; top < rows; top += height)
        strip<T, Vectors, Solve>(args, {x.data + top, x.step}, {known.data + top, known.step}, min(height, rows - top));
}

// Here a vector holds a row of X, which becomes a sum of rows of U. The last row comes first, so that no load overlaps
// an earlier masked store.
template <class R>
HPC_KERNEL void multiply_short_rows(const TriangleArgs<R>& args, bool reversed, Strided<R> x, Index count) {
    const Index n = args.order;
    const auto place = [&](Index i) { return reversed ? n - 1 - i : i; };
    alignas(vector_bytes) R u[lanes<R>][lanes<R>];
    unsigned held[lanes<R>];
    for (Index i = 0; i < n; ++i) {
        R* const row = u[place(i)];
        store(row, Vec<R>{});
        row[place(i)] = args.diagonal != nullptr ? args.diagonal[i] : 1;
        for (Index j = i + 1; j < n; ++j) row[place(j)] = args.u(i, j);
        held[place(i)] = reversed ? SomeLanes<R>::bits(0, n - i) : SomeLanes<R>::bits(i, n);
    }
    const SomeLanes<R> all(0, n);
    const Vec<R> alpha = all.choose(broadcast(args.alpha), Vec<R>{});
    const auto finish = [&]<int Rows>(std::integral_constant<int, Rows>) {
        for (; count >= Rows; count -= Rows) {
            R* const last = &x[count - 1];
            Vec<R> sums[Rows];
            unroll<Rows>([&](int r) { sums[r] = -Vec<R>{}; });
            for (Index i = 0; i < n; ++i) {
                const SomeLanes<R> live(held[i]);
                const Vec<R> row = load(u[i]);
                unroll<Rows>([&](int r) { sums[r] = live.fma(row, broadcast(last[i - r * x.step]), sums[r]); });
            }
            unroll<Rows>([&](int r) { all.store(last - r * x.step, sums[r] * alpha); });
        }
    };
    finish(std::integral_constant<int, 6>{});
    finish(std::integral_constant<int, 1>{});
}

}  // namespace

constinit const PerPrecision<TriangleKernels> triangle_kernels =
    PerPrecision<TriangleKernels>{}.each([]<class T>(T, TriangleKernels<T>& table) {
        table.strip_rows = tallest_strip * lanes<T>;
        if constexpr (!is_complex<T> && lanes<T> >= 4 && has_fma) table.multiply_short_rows = multiply_short_rows<T>;
        unroll<tallest_strip>([&]<int V>(std::integral_constant<int, V>) {
            table.multiply[V] = strips<T, V + 1, false>;
            table.solve[V] = strips<T, V + 1, true>;
        });
    });

}  // namespace hpc::HPC_ISA
