#include <bit>

#include "src/level1/reduce.hpp"
#include "src/level1/update.hpp"
#include "src/level2/diagonals.hpp"
#include "src/level2/narrow.hpp"
#include "src/runtime/threads.hpp"
#include "src/runtime/workspace.hpp"

namespace hpc::level2 {
namespace {

// A column is added into y (scatter), or its product with x is (gather), or both in one reading of it.
struct Directions {
    bool scatter, gather;
    bool few_rows = false;  // decided for the whole product, so that all threads use one kernel
    Fetch fetch = Fetch::nothing;
    bool whole_triangle = false;
};

template <class T>
bool has_dense_rows(const Columns<const T>& a, Index rows) {
    return rows > 1 && rows <= max_dense_rows && a.step == rows;
}

template <class T>
void scatter_few_rows(Sweep<T>& sweep) {
    const ProductKernels<T>& tiles = kernels<T>().products;
    for (const Index end = sweep.rows.end; sweep.rows.begin < end; sweep.rows.begin = sweep.rows.end) {
        sweep.rows.end =
            sweep.rows.begin + next_height(end - sweep.rows.begin, tiles.vectors * tiles.lanes, tiles.lanes);
        kernels<T>().columns.scatter_few_rows[tiles.vectors_for(sweep.rows.size()) - 1](sweep);
        sweep.y_rows += sweep.rows.size();
    }
}

// How many tile heights the few-rows kernel may cover, one pass over A each. The general kernel masks the end of every
// column group and reloads y, which costs more while A is in the cache, above all with narrow vectors.
template <class T>
Index passes_for_few_rows(Index rows, Index cols) {
    constexpr Index least_cols = 12, narrow_bytes = 32;
    const Index lanes = kernels<T>().products.lanes;
    const Index bytes = rows * cols * Index{sizeof(T)};
    if (cols < least_cols) return 1;
    if (lanes * Index{sizeof(T)} > narrow_bytes)
        return (rows & (lanes - 1)) != 0 && bytes <= dispatch.caches.level1 ? 3 : 1;
    return bytes > (is_complex<T> ? dispatch.caches.level2 / 2 : dispatch.caches.level1) ? 1 : is_complex<T> ? 6 : 4;
}

template <class T>
bool has_few_rows(const MatrixVector<T>& p) {
    constexpr Index least_cols = 8;
    const ProductKernels<T>& tiles = kernels<T>().products;
    const bool fits = p.transpose ? p.rows.size() <= tiles.lanes || has_dense_rows(p.a, p.rows.size())
                                  : p.rows.size() <= passes_for_few_rows<T>(p.rows.size(), p.cols.size()) *
                                                         tiles.vectors * tiles.lanes;
    return fits && p.cols.size() >= (p.transpose ? least_cols : 3) && p.a.band.is_whole() && !p.rows.empty();
}

// Setting up the general kernel takes as long as a few dozen scalar products, and copying a strided vector as long
// again.
template <class T>
bool is_too_small_to_sweep(const MatrixVector<T>& p, Index elements) {
    const bool is_staged = (p.transpose ? p.x.step : p.y.step) != 1;
    return elements * parts<T> <= (is_staged ? 16 : 8) * Index{dispatch.crossovers.scalar_column};
}

// Some prefetchers serve one stream from memory much faster than a stream for each column.
template <class T>
Fetch fetch_for(const MatrixVector<T>& p, Directions go, Index elements) {
    const Costs& costs = dispatch.tuning.costs;
    const Index bytes = elements * Index{sizeof(T)};
    if (bytes <= 2 * dispatch.caches.level1) return Fetch::nothing;
    const Index step_bytes = p.a.step * Index{sizeof(T)};
    const bool is_far = bytes > costs.near_bytes / 2;
    if (is_far && p.a.growth == 0 && step_bytes <= costs.ordered_column_bytes &&
        p.a.step * p.cols.size() < elements + elements / 4)
        return Fetch::in_order;
    // Prefetching pays only for many column groups, and if two groups fit in L1.
    constexpr Index group = 8;
    if (p.cols.size() < 4 * group) return Fetch::nothing;
    const bool straddles = p.a.growth != 0 || step_bytes % cache_line != 0;
    const bool pays = bytes > dispatch.caches.level2 ? costs.prefetch_bytes != 0 && bytes > costs.prefetch_bytes
                                                     : straddles && 2 * group * step_bytes <= dispatch.caches.level1 &&
                                                           costs.straddling_prefetch >= (go.scatter ? 2 : 1);
    return pays ? Fetch::next_group : Fetch::nothing;
}

template <class T>
void run_kernel(const MatrixVector<T>& p, Directions go, Range rows, Range cols, const T* x_rows, T* y_rows) {
    const ColumnKernels<T>& kernel = kernels<T>().columns;
    if (go.whole_triangle)
        return (p.a.band.above == 0 ? kernel.whole_both.lower
                                    : kernel.whole_both.upper)({.a = p.a,
                                                                .span = rows,
                                                                .alpha = p.alpha,
                                                                .x = x_rows,
                                                                .y = y_rows,
                                                                .conjugate_scatter = p.conjugate,
                                                                .conjugate_gather = !p.conjugate,
                                                                .unit = false});
    if (go.fetch == Fetch::in_order && p.a.band.is_whole() && rows.size() < p.rows.size()) go.fetch = Fetch::nothing;
    const bool both = go.scatter && go.gather;
    Sweep<T> sweep{.a = p.a,
                   .rows = rows,
                   .cols = cols,
                   .alpha = p.alpha,
                   .x_cols = p.x,
                   .y_rows = y_rows,
                   .conjugate_scatter = p.conjugate,
                   .x_rows = x_rows,
                   .y_cols = p.y,
                   .conjugate_gather = p.conjugate != both,
                   .fetch = go.fetch};
    if (go.few_rows && go.scatter) return scatter_few_rows(sweep);
    if (go.few_rows && has_dense_rows(p.a, rows.size())) return kernel.gather_dense_rows[rows.size() - 2](sweep);
    if (go.few_rows) return kernel.gather_few_rows[std::bit_width(std::uint64_t(rows.size() - 1))](sweep);
    (both ? kernel.scatter_and_gather : go.scatter ? kernel.scatter : kernel.gather)(sweep);
}

template <class T>
[[gnu::noinline]] void sweep_staged(const MatrixVector<T>& p, Directions go, Range all_rows, Range all_cols) {
    alignas(cache_line) T x_rows[staged_elements<T>];
    alignas(cache_line) T y_rows[staged_elements<T>];
    for (const Range rows : Steps(all_rows, staged_elements<T>)) {
        const Range cols = p.a.band.cols_of(rows).within(all_cols);
        if (cols.empty()) continue;
        if (go.gather) level1::copy<T>(rows.size(), p.x.from(rows.begin), {x_rows, 1});
        if (go.scatter) level1::apply_beta<T>(rows.size(), 0, {y_rows, 1});
        run_kernel(p, go, rows, cols, x_rows, y_rows);
        if (go.scatter) level1::add(rows.size(), y_rows, p.y.from(rows.begin));
    }
}

template <class T>
void sweep(const MatrixVector<T>& p, Directions go, Range rows, Range cols) {
    if ((go.scatter && p.y.step != 1) || (go.gather && p.x.step != 1)) return sweep_staged(p, go, rows, cols);
    run_kernel(p, go, rows, p.a.band.cols_of(rows).within(cols), p.x.data + rows.begin, p.y.data + rows.begin);
}

template <class T>
void add_diagonal(const MatrixVector<T>& p, Range cols) {
    for_columns(p.a, cols, cols, false, [alpha = p.alpha, x = p.x, y = p.y](Index j, const T* column, Range) {
        put(y[j], get(y[j]) + real(column[j]) * scaled(alpha, get(x[j])));
    });
}

template <class T>
[[gnu::noinline, gnu::flatten]] void multiply_mirrored_in_scalars(const MatrixVector<T>& p) {
    multiply_mirrored_narrow(p);
}

// A single contiguous row or column is a dot or an axpy.
template <class T>
[[gnu::noinline]] void multiply_vector(const MatrixVector<T>& p) {
    const Range outputs = p.transpose ? p.cols : p.rows;
    const Range terms = p.transpose ? p.rows : p.cols;
    const Strided<const T> a{p.a.column(p.cols.begin) + p.rows.begin, 1};
    if (terms.size() == 1) {
        const T factor = scaled(p.alpha, p.x[terms.begin]);
        // An axpy does nothing for a factor of zero, but here a NaN in A must show.
        if (factor == T(0)) return sweep(p, {!p.transpose, p.transpose}, p.rows, p.cols);
        return (p.conjugate ? level1::axpy_conjugated<T> : level1::axpy<T>)(outputs.size(), factor, a,
                                                                            p.y.from(outputs.begin));
    }
    const T sum = (p.conjugate ? level1::dot<true, T> : level1::dot<false, T>)(terms.size(), a, p.x.from(terms.begin));
    p.y[outputs.begin] = p.y[outputs.begin] + scaled(p.alpha, sum);
}

// A parallel reduction. part(product, i, chunks) adds to the outputs reach(i, chunks) of y. Each chunk but the first
// has a private y, and those are added in order at the end.
template <class T, class Reach, class Part>
void sum_chunks(const MatrixVector<T>& p, Range outputs, Index chunks, Index cycles, Reach reach, Part part) {
    const Index step = round_up(outputs.size(), 4 * cache_line / sizeof(T)) + cache_line / sizeof(T);
    const Workspace partial((chunks - 1) * step * sizeof(T));
    if (partial.failed() || chunks == 1) return part(p, 0, 1);
    const auto sum_of = [sums = partial.as<T>(), step, outputs](Index i) {
        return sums + (i - 1) * step - outputs.begin;
    };
    Range reached[max_fixed_chunks];
    const Team team(cycles, chunks);
    team.for_each(chunks, [p, reach, part, chunks, sum_of, &reached](Index i) {
        MatrixVector<T> own = p;
        if (i > 0) {
            reached[i] = reach(i, chunks);
            own.y = {sum_of(i), 1};
            if (!reached[i].empty()) level1::apply_beta(reached[i].size(), T(0), own.y.from(reached[i].begin));
        }
        part(own, i, chunks);
    });
    // The sums are in other cores' caches.
    constexpr Index remote_penalty = 4;
    in_parallel(outputs, cache_line, remote_penalty * cycles_to_read<T>(chunks * outputs.size()), [&](Range some) {
        for (Index i = 1; i < chunks; ++i)
            if (const Range both = reached[i].within(some); !both.empty())
                level1::add(both.size(), sum_of(i) + both.begin, p.y.from(both.begin));
    });
}

// The most chunks whose partial sums stay a small share of the work, and fit their memory.
template <class T>
Index affordable_chunks(Index outputs, Index terms) {
    constexpr Index least_terms = 30;
    return max(1, min(terms / least_terms, partial_sum_bytes / (outputs * Index{sizeof(T)})));
}

template <class T>
[[gnu::noinline]] void multiply_large(const MatrixVector<T>& p, Directions go, Index cycles) {
    const Range outputs = p.transpose ? p.cols : p.rows;
    const Range terms = p.transpose ? p.rows : p.cols;
    const auto window = [go](const MatrixVector<T>& own, Range some_outputs, Range some_terms) {
        if (go.gather) sweep(own, go, some_terms, some_outputs);
        else sweep(own, go, some_outputs, some_terms);
    };
    // Threads split the outputs, which needs no partial sums, if that leaves each of them whole columns or long
    // segments.
    const Index unit = p.transpose ? 8 : 2 * cache_line / Index{sizeof(T)};
    const Index least_outputs = p.transpose ? unit : 4096 / Index{sizeof(T)};
    const Index wanted = fixed_chunks(cycles, max_fixed_chunks);
    const Index chunks = fixed_chunks(cycles, affordable_chunks<T>(outputs.size(), terms.size()));
    const bool outputs_stay_together = go.few_rows && go.scatter;
    if (!outputs_stay_together && (outputs.size() >= wanted * least_outputs || chunks == 1 || !p.a.band.is_whole()))
        return in_parallel(outputs, unit, cycles, [=](Range part) { window(p, part, terms); });
    sum_chunks(
        p, outputs, chunks, cycles, [=](Index, Index) { return outputs; },
        [=](const MatrixVector<T>& own, Index i, Index count) { window(own, outputs, share(terms, i, count, 16)); });
}

}  // namespace

template <class T>
void multiply(const MatrixVector<T>& p) {
    const bool is_vector =
        p.cols.size() == 1 ? !p.rows.empty() : p.rows.size() == 1 && p.a.step == 1 && !p.cols.empty();
    if (is_vector && p.a.band.is_whole()) return multiply_vector(p);
    Directions go{!p.transpose, p.transpose, has_few_rows(p)};
    if (suits_diagonals<T>(p.a.band, min(p.rows.size(), p.cols.size()))) return multiply_by_diagonals(p);
    const Index elements = elements_in(p.a.band, p.rows, p.cols);
    if (!go.few_rows && (is_narrow<T>(p.a.band, p.rows.size()) || is_too_small_to_sweep(p, elements)))
        return multiply_narrow(p);
    const Index cycles = cycles_to_read<T>(elements);
    go.fetch = fetch_for(p, go, elements);
    if (worth_threads(cycles)) multiply_large(p, go, cycles);
    else sweep(p, go, p.rows, p.cols);
}

template <class T>
void multiply_mirrored(const MatrixVector<T>& p) {
    const Band band = p.a.band;
    const bool lower = band.above == 0;
    MatrixVector<T> off_diagonal = p;
    off_diagonal.a.band = without_diagonal(band, lower);
    if (suits_diagonals<T>(band, p.rows.size())) {
        add_diagonal(p, p.cols);
        multiply_by_diagonals(off_diagonal);
        off_diagonal.transpose = true;
        off_diagonal.conjugate = !p.conjugate;
        return multiply_by_diagonals(off_diagonal);
    }
    if (is_narrow<T>(band, p.rows.size())) return multiply_mirrored_in_scalars(p);
    const auto cols_of = [band, all = p.cols](Index i, Index count) {
        return count == 1 ? all : share_of_band(all, band, all, i, count, 8);
    };
    const auto reach = [=, all = p.rows](Index i, Index count) { return band.rows_of(cols_of(i, count)).within(all); };
    const Index n = p.rows.size();
    const Index elements = elements_in(band, p.rows, p.cols);
    Directions go{.scatter = true, .gather = true};
    go.fetch = fetch_for(p, go, elements);
    const auto part = [band, cols_of, go](const MatrixVector<T>& own, Index i, Index count) {
        const Range cols = cols_of(i, count);
        sweep(own, go, band.rows_of(cols).within(own.rows), cols);
        add_diagonal(own, cols);
    };
    const Index cycles = cycles_to_read<T>(elements + elements / 2);
    if (is_whole_triangle<T>(band, n) && !worth_threads(cycles)) {
        if (is_complex<T>) add_diagonal(p, p.cols);
        return sweep(p, {.scatter = true, .gather = true, .whole_triangle = true}, p.rows, p.cols);
    }
    if (!worth_threads(cycles)) return part(off_diagonal, 0, 1);
    sum_chunks(off_diagonal, p.rows, fixed_chunks(cycles, affordable_chunks<T>(n, elements / n)), cycles, reach, part);
}

template void multiply(const MatrixVector<float>&);
template void multiply(const MatrixVector<double>&);
template void multiply(const MatrixVector<Complex<float>>&);
template void multiply(const MatrixVector<Complex<double>>&);
template void multiply_mirrored(const MatrixVector<float>&);
template void multiply_mirrored(const MatrixVector<double>&);
template void multiply_mirrored(const MatrixVector<Complex<float>>&);
template void multiply_mirrored(const MatrixVector<Complex<double>>&);

}  // namespace hpc::level2
