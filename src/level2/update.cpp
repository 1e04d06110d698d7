#include "src/level1/update.hpp"

#include "src/level2/narrow.hpp"

namespace hpc::level2 {
namespace {

// Some cores get more memory bandwidth from several streams than from one.
template <class T>
HPC_INLINE bool interleaves_columns(const OuterProduct<T>& p) {
    const Index least_bytes = dispatch.tuning.costs.interleaved_bytes;
    return least_bytes != 0 && p.m * p.n * Index{sizeof(T)} >= least_bytes && p.a.band.is_whole() && p.x.step == 1;
}

template <class T>
HPC_INLINE void run_kernel(const OuterProduct<T>& p, Range rows, Range cols, const T* x_rows, const T* y_rows) {
    // One stream gains from half vectors only well beyond L3, and a triangle's does not.
    const Index bytes = p.a.band.is_whole() && !interleaves_columns(p) ? p.m * p.n * Index{sizeof(T)} / 4 : 0;
    kernels_for_streams_of(bytes).of<T>().columns.update[p.mirrored](
        {p.a, rows, cols, {{p.alpha, x_rows, p.y}, {conj(p.alpha), y_rows, p.x}}, p.conjugate_left, p.conjugate_right});
}

template <class T>
[[gnu::noinline]] void update_staged(const OuterProduct<T>& p, Range all_rows, Range cols) {
    alignas(cache_line) T x_rows[staged_elements<T>];
    alignas(cache_line) T y_rows[staged_elements<T>];
    for (const Range rows : Steps(all_rows, staged_elements<T>)) {
        level1::copy<T>(rows.size(), p.x.from(rows.begin), {x_rows, 1});
        if (p.mirrored) level1::copy<T>(rows.size(), p.y.from(rows.begin), {y_rows, 1});
        run_kernel(p, rows, p.a.band.cols_of(rows).within(cols), x_rows, y_rows);
    }
}

template <class T>
HPC_INLINE void update_window(const OuterProduct<T>& p, Range rows, Range cols) {
    if (p.x.step != 1 || (p.mirrored && p.y.step != 1)) return update_staged(p, rows, cols);
    run_kernel(p, rows, cols, p.x.data + rows.begin, p.y.data + rows.begin);
}

template <class T>
void update_large_window(const OuterProduct<T>& p, Range rows, Range cols) {
    constexpr Index streams = 8, piece = 256 / sizeof(T);
    if (!interleaves_columns(p) || rows.size() < 2 * streams * piece) return update_window(p, rows, cols);
    for (const Range group : Steps(cols, streams))
        for (const Range part : Steps(rows, piece)) update_window(p, part, group);
}

template <class T>
[[gnu::noinline]] void update_shared(const OuterProduct<T>& p, Index cycles) {
    const Range rows{0, p.m};
    const Range cols{0, p.n};
    const Team team(cycles);
    const Index count = team.size();
    team.for_each(count, [p, rows, cols, count](Index i) {
        if (p.n >= 8 * count) update_large_window(p, rows, share_of_band(cols, p.a.band, rows, i, count, 1));
        else update_large_window(p, share(rows, i, count, 16), cols);
    });
}

template <class T>
[[gnu::noinline, gnu::flatten]] void update_in_scalars(const OuterProduct<T>& p) {
    p.mirrored ? update_narrow<true>(p) : update_narrow<false>(p);
}

constexpr Index most_few_rows = 4;

// ger for a few rows: x stays in registers, so a column needs no set-up.
template <int Rows, class T>
void update_rows(const OuterProduct<T>& p, Range cols) {
    T x[Rows];
    for (int i = 0; i < Rows; ++i) x[i] = conj(p.x[i], p.conjugate_left);
    const OuterProduct<T> own = p;  // a copy, which the stores cannot alias
    for (Index j = cols.begin; j < cols.end; ++j) {
        if (own.y[j] == T(0)) continue;
        const auto factor = scaled(own.alpha, conj(get(own.y[j]), own.conjugate_right));
        T* const column = own.a.origin + j * own.a.step;
#pragma GCC unroll 4
        for (int i = 0; i < Rows; ++i) put(column[i], get(column[i]) + paired(x[i]) * factor);
    }
}

template <class T>
[[gnu::noinline]] void update_few_rows(const OuterProduct<T>& p) {
    // A single contiguous row is an axpy, unless x is infinite: ger skips the zeros of y, which would then give NaN.
    if (p.m == 1 && p.a.step == 1) {
        if (const T factor = scaled(p.alpha, conj(p.x[0], p.conjugate_left)); has_reciprocal(factor))
            return (p.conjugate_right ? level1::axpy_conjugated<T> : level1::axpy<T>)(p.n, factor, p.y,
                                                                                      {p.a.origin, 1});
    }
    static constexpr void (*by_rows[most_few_rows])(const OuterProduct<T>&, Range) = {update_rows<1>, update_rows<2>,
                                                                                      update_rows<3>, update_rows<4>};
    in_parallel({0, p.n}, cache_line, p.m * p.n, [&](Range cols) { by_rows[p.m - 1](p, cols); });
}

}  // namespace

template <class T>
void update(const OuterProduct<T>& p) {
    if (p.m == 0 || p.n == 0 || p.alpha == T(0)) return;
    if (p.a.band.is_whole() && p.m <= clamp(dispatch.crossovers.scalar_column, 1, most_few_rows))
        return update_few_rows(p);
    if (is_narrow<T>(p.a.band, p.m)) return update_in_scalars(p);
    const Index cycles = cycles_to_read<T>((p.a.band.is_whole() ? 2 : 1) * p.m * p.n);
    if (worth_threads(cycles)) update_shared(p, cycles);
    else update_window(p, {0, p.m}, {0, p.n});
}

template void update(const OuterProduct<float>&);
template void update(const OuterProduct<double>&);
template void update(const OuterProduct<Complex<float>>&);
template void update(const OuterProduct<Complex<double>>&);

}  // namespace hpc::level2
