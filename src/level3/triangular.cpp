#include "src/level3/triangular.hpp"

#include "src/level1/update.hpp"
#include "src/level2/level2.hpp"
#include "src/level3/product.hpp"

namespace hpc::level3 {
namespace {

// A strip of this many columns fills half of L1.
constexpr Index max_block_order = 128;
constexpr Index widest_in_place = 32;

// For one row of X, and for a diagonal that must be divided by.
template <class T>
void apply_by_rows(Apply apply, Index m, Index n, T alpha, const Triangular<T>& a, View<T> x) {
    const bool column_major = a.view.row_step == 1;
    const bool lower = a.lower == column_major;
    const Triangle<T> triangle{level2::full(a.view.data, column_major ? a.view.col_step : a.view.row_step,
                                            without_diagonal(triangle_band(lower), lower)),
                               lower, column_major, a.conjugate, a.unit};
    for (Index i = 0; i < m; ++i) {
        const Strided<T> row{&x(i, 0), x.col_step};
        level1::apply_beta(n, alpha, row);
        level2::apply_triangle(apply, triangle, n, row);
    }
}

// The kernels need contiguous columns, so a row-major X passes through the stack, a strip at a time. So does a wide
// strip, which is read many times and would collide with itself in L1. Reversing the columns makes a lower triangle
// upper.
template <class T>
[[gnu::noinline]] void apply_to_strips(Apply apply, const TriangleArgs<T>& args, bool reversed, View<T> x, Range rows) {
    const Kernels<T>& kernel = kernels<T>();
    const Index n = args.order;
    const Index lanes = kernel.products.lanes;
    const Index tallest = kernel.triangles.strip_rows;
    const auto* strips = apply == Apply::inverse ? kernel.triangles.solve : kernel.triangles.multiply;
    alignas(cache_line) T staged[3 * cache_line / sizeof(T) * max_block_order];
    for (Range strip{0, rows.begin}; strip.end < rows.end;) {
        const Index height = next_height(rows.end - strip.end, tallest, lanes);
        strip = {strip.end, strip.end + height};
        const Index vectors = kernel.products.vectors_for(height);
        const auto run = [&](T* first, Index step) {
            strips[vectors - 1](args, reversed ? first + (n - 1) * step : first, reversed ? -step : step, height);
        };
        const View<T> source = x.from(strip.begin, 0);
        if (x.row_step == 1 && n <= widest_in_place) {
            run(source.data, x.col_step);
            continue;
        }
        const View<T> copy = column_major(staged, vectors * lanes);
        kernel.products.pack(height, n, source, staged, copy.col_step, 0);
        run(staged, copy.col_step);
        if (x.row_step == 1) kernel.products.pack(height, n, copy, source.data, x.col_step, 0);
        else kernel.products.pack(n, height, copy.transposed(), source.data, x.row_step, 0);
    }
}

template <class T>
[[gnu::noinline]] void apply_diagonal_block(Apply apply, Index m, Index n, T alpha, const Triangular<T>& a, View<T> x) {
    const Index last = n - 1;
    const View<const T> upper =
        a.lower ? View<const T>{&a.view(last, last), -a.view.row_step, -a.view.col_step} : a.view;
    T diagonal[max_block_order];
    for (Index j = 0; j < n && !a.unit; ++j) {
        const T entry = conj(upper(j, j), a.conjugate);
        if (apply == Apply::inverse && !has_reciprocal(entry)) return apply_by_rows(apply, m, n, alpha, a, x);
        diagonal[j] = apply == Apply::inverse ? divide(T(1), entry) : entry;
    }
    const TriangleArgs<T> args{n, upper, a.unit ? nullptr : diagonal, a.conjugate, alpha};
    const Index cycles = cycles_to_multiply<T>(m, n, n) / 2 + cycles_to_read<T>(2 * m * n);
    in_parallel({0, m}, kernels<T>().products.lanes, cycles,
                [=, lower = a.lower](Range rows) { apply_to_strips(apply, args, lower, x, rows); });
}

// Two triangles and the rectangle between them, which is a gemm. Only `rows` of X are computed, but every choice is
// made for all m of them.
template <class T>
void recurse(Apply apply, Index m, Range rows, Index n, T alpha, const Triangular<T>& a, View<T> x) {
    // With few rows the strips are short and slow, so more of the work is left to gemm.
    if (n <= (m >= 2 * kernels<T>().products.lanes ? max_block_order : max_block_order / 4))
        return apply_diagonal_block(apply, rows.size(), n, alpha, a, x.from(rows.begin, 0));
    const Index middle = halve(n, 16);
    // The columns of `dependent` need those of `free`.
    const Range free = a.lower ? Range{middle, n} : Range{0, middle};
    const Range dependent = a.lower ? Range{0, middle} : Range{middle, n};
    const auto half = [&](Range cols, T factor) {
        recurse(apply, m, rows, cols.size(), factor, a.from(cols.begin), x.from(0, cols.begin));
    };
    const auto couple = [&](T factor, T beta) {
        const Product<T> product = product_into<T>(m, dependent.size(), free.size(), factor, {x.from(0, free.begin)},
                                                   {a.view.from(free.begin, dependent.begin).transposed(), a.conjugate},
                                                   beta, x.from(0, dependent.begin));
        if (x.row_step == 1) multiply_part(product, rows, {0, product.n});
        else multiply_part(product, {0, product.m}, rows);
    };
    if (apply == Apply::inverse) {
        half(free, alpha);
        couple(-1, alpha);
        half(dependent, 1);
    } else {
        half(dependent, alpha);
        couple(alpha, 1);
        half(free, alpha);
    }
}

}  // namespace

template <class T>
void apply_to_rows(Apply apply, Index m, Range rows, Index n, T alpha, const Triangular<T>& a, View<T> x) {
    if (rows.empty() || n == 0) return;
    if (m == 1) return apply_by_rows(apply, m, n, alpha, a, x);
    // With enough rows for each, threads keep their own from start to end. Otherwise they share each step.
    if (const Index cycles = cycles_to_multiply<T>(rows.size(), n, n) / 2;
        n > max_block_order && worth_threads(cycles)) {
        const Index least_rows = 2 * blocks<T>().mr;
        if (const Team team(cycles); team.size() > 1 && rows.size() >= team.size() * least_rows) {
            return team.for_each(team.size(), [&](Index i) {
                recurse(apply, m, share(rows, i, team.size(), cache_line / sizeof(T)), n, alpha, a, x);
            });
        }
    }
    recurse(apply, m, rows, n, alpha, a, x);
}

template void apply_to_rows(Apply, Index, Range, Index, float, const Triangular<float>&, View<float>);
template void apply_to_rows(Apply, Index, Range, Index, double, const Triangular<double>&, View<double>);
template void apply_to_rows(Apply, Index, Range, Index, Complex<float>, const Triangular<Complex<float>>&,
                            View<Complex<float>>);
template void apply_to_rows(Apply, Index, Range, Index, Complex<double>, const Triangular<Complex<double>>&,
                            View<Complex<double>>);

}  // namespace hpc::level3
