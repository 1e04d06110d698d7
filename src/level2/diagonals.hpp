// gbmv and sbmv for a long band of a few diagonals, a diagonal at a time. Its columns would fill no vector and would
// depend on each other's stores, while the elements of a diagonal are independent.
#pragma once

#include "src/level2/level2.hpp"

namespace hpc::level2 {

template <class T>
bool suits_diagonals(Band band, Index length) {
    const Index diagonals = band.below + band.above + 1;
    return diagonals <= dispatch.crossovers.scalar_column && length >= 16 * diagonals;
}

template <bool Conjugate, class T>
void add_along_diagonal(Index count, Strided<const T> a, Strided<const T> x, T* sums) {
#pragma GCC unroll 4
    for (Index i = 0; i < count; ++i) put(sums[i], get(sums[i]) + conj(get(a[i]), Conjugate) * get(x[i]));
}

template <class T>
void add_diagonals(const MatrixVector<T>& p, Range all_outputs) {
    constexpr Index run = 128;
    const Band band = p.transpose ? p.a.band.transposed() : p.a.band;
    const Range terms = p.transpose ? p.rows : p.cols;
    const View<const T> a =
        p.transpose ? View<const T>{p.a.origin, p.a.step, 1} : View<const T>{p.a.origin, 1, p.a.step};
    for (const Range outputs : Steps(band.rows_of(terms).within(all_outputs), run)) {
        alignas(cache_line) T sums[run];
        level1::apply_beta<T>(outputs.size(), 0, {sums, 1});
        for (Index below = band.below; below >= -band.above; --below) {
            const Range some = outputs.within({terms.begin + below, terms.end + below});
            if (some.empty()) continue;
            (is_complex<T> && p.conjugate
                 ? add_along_diagonal<is_complex<T>, T>
                 : add_along_diagonal<false, T>)(some.size(), {&a(some.begin, some.begin - below), p.a.step + 1},
                                                 p.x.from(some.begin - below), sums + (some.begin - outputs.begin));
        }
        if (!(p.alpha == T(1))) level1::apply_beta<T>(outputs.size(), p.alpha, {sums, 1});
        level1::add(outputs.size(), sums, p.y.from(outputs.begin));
    }
}

template <class T>
[[gnu::noinline]] void multiply_by_diagonals(const MatrixVector<T>& p) {
    const Range outputs = p.transpose ? p.cols : p.rows;
    const Index cycles = elements_in(p.a.band, p.rows, p.cols) * parts<T>;
    in_parallel(outputs, cache_line, cycles, [&](Range some) { add_diagonals(p, some); });
}

}  // namespace hpc::level2
