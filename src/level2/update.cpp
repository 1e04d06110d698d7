#include "src/level1/update.hpp"

#include "src/level2/narrow.hpp"

namespace hpc::level2 {
namespace {

template <class T>
void run_kernel(const OuterProduct<T>& p, Range rows, Range cols, const T* x_rows, const T* y_rows) {
    kernels<T>().columns.update[p.mirrored](
        {p.a, rows, cols, {{p.alpha, x_rows, p.y}, {conj(p.alpha), y_rows, p.x}}, p.conjugate_left, p.conjugate_right});
}

template <class T>
void update_window(const OuterProduct<T>& p, Range all_rows, Range cols) {
    if (p.x.step == 1 && (!p.mirrored || p.y.step == 1))
        return run_kernel(p, all_rows, cols, p.x.data + all_rows.begin, p.y.data + all_rows.begin);
    alignas(cache_line) T x_rows[staged_elements<T>];
    alignas(cache_line) T y_rows[staged_elements<T>];
    for (const Range rows : Steps(all_rows, staged_elements<T>)) {
        level1::copy<T>(rows.size(), p.x.from(rows.begin), {x_rows, 1});
        if (p.mirrored) level1::copy<T>(rows.size(), p.y.from(rows.begin), {y_rows, 1});
        run_kernel(p, rows, p.a.band.cols_of(rows).within(cols), x_rows, y_rows);
    }
}

}  // namespace

template <class T>
void update(const OuterProduct<T>& p) {
    if (p.m == 0 || p.n == 0 || p.alpha == T(0)) return;
    // One contiguous row is a vector, unless the zeros of y have to keep an infinite x out of it.
    if (p.m == 1 && p.a.step == 1 && p.a.band.is_whole()) {
        if (const T factor = scaled(p.alpha, conj(p.x[0], p.conjugate_left)); has_reciprocal(factor))
            return (p.conjugate_right ? level1::axpy_conjugated<T> : level1::axpy<T>)(p.n, factor, p.y,
                                                                                      {p.a.origin, 1});
    }
    if (is_narrow<T>(p.a.band, p.m)) return p.mirrored ? update_narrow<true>(p) : update_narrow<false>(p);
    const Range rows{0, p.m};
    const Range cols{0, p.n};
    const Index cycles = cycles_to_read<T>(2 * elements_in(p.a.band, rows, cols));
    if (!worth_threads(cycles)) return update_window(p, rows, cols);
    const Team team(cycles);
    const Index count = team.size();
    team.for_each(count, [p, rows, cols, count](Index i) {
        if (p.n >= 8 * count) update_window(p, rows, share_of_band(cols, p.a.band, rows, i, count, 1));
        else update_window(p, share(rows, i, count, 16), cols);
    });
}

template void update(const OuterProduct<float>&);
template void update(const OuterProduct<double>&);
template void update(const OuterProduct<Complex<float>>&);
template void update(const OuterProduct<Complex<double>>&);

}  // namespace hpc::level2
