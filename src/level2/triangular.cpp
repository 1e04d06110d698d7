#include "src/level1/update.hpp"
#include "src/level2/diagonals.hpp"
#include "src/level2/narrow.hpp"

namespace hpc::level2 {
namespace {

template <class T>
void run_kernel(Apply apply, const TriangularColumns<T>& triangle, Range span, T* x) {
    const ColumnKernels<T>& columns = kernels<T>().columns;
    if (apply == Apply::inverse) return columns.substitute[triangle.transpose][triangle.lower](triangle, span, x);
    const WholeTriangleKernels<T>& whole = triangle.transpose ? columns.whole_gather : columns.whole_scatter;
    (triangle.lower ? whole.lower
                    : whole.upper)({triangle.a, span, 1, x, x, triangle.conjugate, triangle.conjugate, triangle.unit});
}

template <class T>
[[gnu::noinline]] void diagonal_block(Apply apply, const TriangularColumns<T>& triangle, Range span, Strided<T> x) {
    if (x.step == 1) return run_kernel(apply, triangle, span, x.data + span.begin);
    alignas(cache_line) T staged[staged_elements<T>];
    level1::copy<T>(span.size(), x.from(span.begin), {staged, 1});
    run_kernel(apply, triangle, span, staged);
    level1::copy<T>(span.size(), {staged, 1}, x.from(span.begin));
}

// tbmv as a gbmv, from a copy of x.
template <class T>
[[gnu::noinline]] void multiply_band(const TriangularColumns<T>& triangle, Range span, Strided<T> x) {
    alignas(cache_line) T old[staged_elements<T>];
    level1::copy<T>(span.size(), x.from(span.begin), {old, 1});
    Columns<const T> a = triangle.a;
    if (!triangle.unit) {
        (triangle.lower ? a.band.above : a.band.below) = 0;
        level1::apply_beta(span.size(), T(0), x.from(span.begin));
    }
    multiply<T>({a, span, span, triangle.transpose, triangle.conjugate, 1, {old - span.begin, 1}, x});
}

// Each panel of columns is a triangle and a rectangle. The rectangle is the part that threads can share, and its long
// columns stream from memory better than the triangle's.
template <class T>
[[gnu::noinline]] void apply_by_panels(Apply apply, const TriangularColumns<T>& triangle, Index n, Strided<T> x) {
    constexpr Index streaming_width = 128;
    const bool solve = apply == Apply::inverse;
    const Index reach = max(triangle.a.band.below, triangle.a.band.above);
    const bool is_whole_product = !solve && reach >= longest_whole_triangle<T>() - 1;
    const Index widest = is_whole_product ? longest_whole_triangle<T>() : staged_elements<T>;
    const Index width = min(n, reach) > staged_elements<T> ? min(widest, streaming_width) : widest;
    const bool downwards = (triangle.lower != triangle.transpose) == solve;
    const Index last = (n - 1) / width * width;
    for (Index done = 0; done <= last; done += width) {
        const Index first = downwards ? done : last - done;
        const Range cols{first, min(first + width, n)};
        const Range rows = triangle.a.band.rows_of(cols).within(triangle.lower ? Range{cols.end, n} : Range{0, first});
        const auto rectangle = [&] {
            if (!rows.empty())
                multiply<T>({triangle.a, rows, cols, triangle.transpose, triangle.conjugate, T(solve ? -1 : 1), x, x});
        };
        if (triangle.transpose == solve) rectangle();
        if (solve || is_whole_triangle<T>(triangle.a.band, cols.size())) diagonal_block(apply, triangle, cols, x);
        else multiply_band(triangle, cols, x);
        if (triangle.transpose != solve) rectangle();
    }
}

}  // namespace

template <class T>
void apply_triangle(Apply apply, const TriangularColumns<T>& whole, Index n, Strided<T> x) {
    if (n == 0) return;
    const bool solve = apply == Apply::inverse;
    if (is_narrow<T>(whole.a.band, n, solve) && (solve || !suits_diagonals<T>(whole.a.band, n)))
        return solve ? apply_narrow_triangle<true>(whole, n, x) : apply_narrow_triangle<false>(whole, n, x);
    const Columns<const T> off_diagonal{whole.a.origin, whole.a.step, whole.a.growth,
                                        without_diagonal(whole.a.band, whole.lower)};
    const Index stored = whole.a.step + 1;
    const Index reach = max(whole.a.band.below, whole.a.band.above);
    const bool is_far_band =
        reach < stored && 2 * reach > stored && n * stored * Index{sizeof(T)} > 2 * dispatch.caches.level2;
    const TriangularColumns<T> triangle{.a = off_diagonal,
                                        .lower = whole.lower,
                                        .transpose = whole.transpose,
                                        .conjugate = whole.conjugate,
                                        .unit = whole.unit,
                                        .fetch_in_order = is_far_band};
    if (x.step == 1 && is_whole_triangle<T>(whole.a.band, n)) return run_kernel(apply, triangle, {0, n}, x.data);
    apply_by_panels(apply, triangle, n, x);
}

template void apply_triangle(Apply, const TriangularColumns<float>&, Index, Strided<float>);
template void apply_triangle(Apply, const TriangularColumns<double>&, Index, Strided<double>);
template void apply_triangle(Apply, const TriangularColumns<Complex<float>>&, Index, Strided<Complex<float>>);
template void apply_triangle(Apply, const TriangularColumns<Complex<double>>&, Index, Strided<Complex<double>>);

}  // namespace hpc::level2
