#include "src/level1/update.hpp"
#include "src/level2/narrow.hpp"

namespace hpc::level2 {
namespace {

template <class T>
void run_kernel(Apply apply, const TriangularColumns<T>& triangle, Range span, T* x) {
    const ColumnKernels<T>& columns = kernels<T>().columns;
    if (apply == Apply::inverse) return columns.triangle_solve(triangle, span, x);
    if (!is_whole_triangle<T>(triangle.a.band, span.size())) return columns.triangle_multiply(triangle, span, x);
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

// Two triangles and the rectangle between them, which is the part that threads can share.
template <class T>
void recurse(Apply apply, const TriangularColumns<T>& triangle, Range span, Strided<T> x) {
    if (span.size() <= staged_elements<T>) return diagonal_block(apply, triangle, span, x);
    const Index middle = span.begin + halve(span.size(), 16);
    const Range top{span.begin, middle};
    const Range bottom{middle, span.end};
    const Range cols = triangle.lower ? top : bottom;
    const Range rows = triangle.a.band.rows_of(cols).within(triangle.lower ? bottom : top);
    const bool solve = apply == Apply::inverse;
    const bool top_first = (triangle.lower != triangle.transpose) == solve;
    recurse(apply, triangle, top_first ? top : bottom, x);
    if (!rows.empty())
        multiply<T>({triangle.a, rows, cols, triangle.transpose, triangle.conjugate, T(solve ? -1 : 1), x, x});
    recurse(apply, triangle, top_first ? bottom : top, x);
}

}  // namespace

template <class T>
void apply_triangle(Apply apply, const TriangularColumns<T>& whole, Index n, Strided<T> x) {
    if (n == 0) return;
    if (is_narrow<T>(whole.a.band, n))
        return (apply == Apply::inverse ? apply_narrow_triangle<true, T> : apply_narrow_triangle<false, T>)(whole, n,
                                                                                                            x);
    const Columns<const T> off_diagonal{whole.a.origin, whole.a.step, whole.a.growth,
                                        without_diagonal(whole.a.band, whole.lower)};
    const bool prefetch = wants_prefetch(whole.a, elements_in(whole.a.band, {0, n}, {0, n}));
    recurse<T>(apply, {off_diagonal, whole.lower, whole.transpose, whole.conjugate, whole.unit, prefetch}, {0, n}, x);
}

template void apply_triangle(Apply, const TriangularColumns<float>&, Index, Strided<float>);
template void apply_triangle(Apply, const TriangularColumns<double>&, Index, Strided<double>);
template void apply_triangle(Apply, const TriangularColumns<Complex<float>>&, Index, Strided<Complex<float>>);
template void apply_triangle(Apply, const TriangularColumns<Complex<double>>&, Index, Strided<Complex<double>>);

}  // namespace hpc::level2
