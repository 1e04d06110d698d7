#include "src/level3/triangular.hpp"

#include "src/level1/update.hpp"
#include "src/level2/level2.hpp"
#include "src/level3/packing.hpp"

namespace hpc::level3 {
namespace {

// A strip of this many columns fills half of L1.
constexpr Index max_block_order = 128;
constexpr Index widest_in_place = 32;

// trmv or trsv on each row: for a single row of X, and for a diagonal that has no safe reciprocal.
template <class T>
void apply_by_rows(Apply apply, T alpha, const Triangular<T>& a, Matrix<T> x) {
    for (Index i = 0; i < x.rows; ++i) {
        level1::apply_beta(x.cols, alpha, x.row(i));
        level2::apply_triangle(apply, a.transposed(), x.row(i));
    }
}

// The kernels need contiguous columns, so a row-major X passes through the stack, a strip at a time. A wide strip is
// copied too, since it is read many times and could suffer conflict misses in L1. Reversing the columns makes a lower
// triangle upper.
template <class T>
[[gnu::noinline]] void apply_to_strips(Apply apply, const TriangleArgs<T>& args, bool reversed, Matrix<T> x) {
    const Kernels<T>& kernel = kernels<T>();
    const Index lanes = kernel.products.lanes;
    const auto* strips = apply == Apply::inverse ? kernel.triangles.solve : kernel.triangles.multiply;
    alignas(cache_line) T staged[3 * cache_line / sizeof(T) * max_block_order];
    const bool transposes = !x.is_column_major();
    const bool in_place = !transposes && x.cols <= widest_in_place;
    const Index tallest = kernel.triangles.strip_rows;
    for (Index top = 0, height = 0; top < x.rows; top += height) {
        height = next_height(x.rows - top, tallest, lanes);
        const Index vectors = kernel.products.vectors_for(height);
        if (in_place && x.rows - top >= 3 * tallest) height = (x.rows / tallest - 1) * tallest;
        const auto columns = [&](Matrix<T> strip) {
            return (reversed ? strip.reversed().rows_in({height - 1, height}) : strip).row(0);
        };
        const Matrix<T> source = x.rows_in({top, top + height});
        const Matrix<T> copy = column_major(staged, height, x.cols, vectors * lanes);
        if (transposes || (!in_place && apply != Apply::inverse)) copy_block<T>(source, copy);
        strips[vectors - 1](args, columns(transposes ? copy : source), columns(in_place ? source : copy), height);
        if (transposes) copy_block<T>(copy, source);
    }
}

// For a tiny triangle, where transposing a row-major X for the kernels would take longer than the arithmetic.
template <int Order, class T>
void apply_in_scalars(Apply apply, const TriangleArgs<T>& args, Matrix<T> x) {
    const bool solve = apply == Apply::inverse;
    T u[Order][Order];
    for (int j = 0; j < Order; ++j) {
        for (int i = 0; i < j; ++i) u[i][j] = conj(args.u(i, j), args.conjugate);
        u[j][j] = args.diagonal != nullptr ? args.diagonal[j] : T(1);
    }
    const T alpha = args.alpha;
    for (Index row = 0; row < x.rows; ++row) {
        T known[Order];
#pragma GCC unroll 4
        for (int j = 0; j < Order; ++j) {
            known[j] = scaled(alpha, x(row, j));
            T sum = solve ? known[j] : scaled(u[j][j], known[j]);
#pragma GCC unroll 4
            for (int i = 0; i < j; ++i) sum = solve ? sum - known[i] * u[i][j] : sum + known[i] * u[i][j];
            if (solve) sum = known[j] = scaled(u[j][j], sum);
            x(row, j) = sum;
        }
    }
}

// The short-rows kernel saves two transpositions of X, but must first load the triangle into vectors, which a few rows
// do not repay.
template <class T>
bool suits_short_rows(const Matrix<T>& x) {
    constexpr Index many_rows = 32;
    const Kernels<T>& kernel = kernels<T>();
    return kernel.triangles.multiply_short_rows != nullptr && !x.is_column_major() && x.col_step == 1 && x.cols > 1 &&
           x.cols <= kernel.products.lanes && (x.rows >= many_rows || (x.cols > 4 && x.cols <= 8));
}

template <class T>
[[gnu::noinline]] void apply_diagonal_block(Apply apply, T alpha, const Triangular<T>& a, const Matrix<T>& whole,
                                            Range own_rows) {
    const Matrix<T> x = whole.rows_in(own_rows);
    const Index n = a.order();
    const Matrix<const T> upper = a.lower ? a.matrix.reversed() : a.matrix;
    T diagonal[max_block_order];
    for (Index j = 0; j < n && !a.unit; ++j) {
        const T entry = conj(upper(j, j), a.conjugate);
        if (apply == Apply::inverse && !has_reciprocal(entry)) return apply_by_rows(apply, alpha, a, x);
        diagonal[j] = apply == Apply::inverse ? divide(T(1), entry) : entry;
    }
    if (n == 1 && x.is_column_major()) {
        level1::apply_beta(x.rows, alpha, x.column(0));
        if (!a.unit) level1::scale<T>(x.rows, diagonal[0], x.column(0), x.column(0));
        return;
    }
    const TriangleArgs<T> args{n, upper, a.unit ? nullptr : diagonal, a.conjugate, alpha};
    constexpr int most_in_scalars = 4 / parts<T>;
    static constexpr void (*in_scalars[])(Apply, const TriangleArgs<T>&, Matrix<T>) = {
        apply_in_scalars<1>, apply_in_scalars<2>, apply_in_scalars<min(3, most_in_scalars)>,
        apply_in_scalars<most_in_scalars>};
    const Index lanes = kernels<T>().products.lanes;
    const Index cycles = cycles_to_multiply<T>(x.rows, n, n) / 2 + cycles_to_read<T>(2 * x.rows * n);
    if (!is_complex<T> && apply != Apply::inverse && suits_short_rows(whole))
        return in_parallel({0, x.rows}, lanes, cycles, [=, lower = a.lower](Range rows) {
            kernels<T>().triangles.multiply_short_rows(args, lower, x.column(0).from(rows.begin), rows.size());
        });
    if (n <= most_in_scalars && !x.is_column_major()) return in_scalars[n - 1](apply, args, a.lower ? x.reversed() : x);
    in_parallel({0, x.rows}, lanes, cycles,
                [=, lower = a.lower](Range rows) { apply_to_strips(apply, args, lower, x.rows_in(rows)); });
}

template <class T>
void recurse(Apply apply, T alpha, const Triangular<T>& a, const Matrix<T>& x, Range rows);

// Threads that keep their own rows of X throughout never synchronize, but each packs all of A. That pays once A is
// small relative to a thread's rows. Otherwise they share each gemm.
template <class T>
bool share_rows(Apply apply, T alpha, const Triangular<T>& a, const Matrix<T>& x, Range rows) {
    const Index cycles = cycles_to_multiply<T>(rows.size(), a.order(), a.order()) / 2;
    if (!worth_threads(cycles)) return false;
    const Team team(cycles);
    const Index rows_each = rows.size() / team.size();
    constexpr Index order_per_row = 6;
    if (team.size() == 1 || rows_each < blocks<T>().mr || a.order() > order_per_row * rows_each) return false;
    const Index pieces = team.pieces_for(cycles, rows.size() / a.order());
    team.for_each(pieces,
                  [&](Index i) { recurse(apply, alpha, a, x, share(rows, i, pieces, cache_line / sizeof(T))); });
    return true;
}

// Splits A into two triangles and a gemm. Only `rows` of X are computed, but every choice is made as for all of X.
template <class T>
void recurse(Apply apply, T alpha, const Triangular<T>& a, const Matrix<T>& x, Range rows) {
    const Index n = a.order();
    // With few rows the strips are short and slow, so more of the work is left to gemm.
    if (n <= (x.rows >= 2 * kernels<T>().products.lanes ? max_block_order : max_block_order / 4))
        return apply_diagonal_block(apply, alpha, a, x, rows);
    if (share_rows(apply, alpha, a, x, rows)) return;
    const Index middle = halve(n, 16);
    // The columns of `dependent` need those of `free`.
    const Range free = a.lower ? Range{middle, n} : Range{0, middle};
    const Range dependent = a.lower ? Range{0, middle} : Range{middle, n};
    const auto half = [&](Range cols, T factor) { recurse(apply, factor, a.block(cols), x.cols_in(cols), rows); };
    const auto couple = [&](T factor, T beta) {
        const Operand<T> between{a.matrix.block(free, dependent), a.conjugate};
        const Product<T> product =
            product_into<T>(factor, x.cols_in(free), between.transposed(), beta, x.cols_in(dependent));
        if (x.is_column_major()) multiply_part(product, rows, {0, product.n()});
        else multiply_part(product, {0, product.m()}, rows);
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
void apply_to_rows(Apply apply, T alpha, const Triangular<T>& a, Matrix<T> x, Range rows) {
    const Index n = a.order();
    if (rows.empty() || n == 0 || (n == 1 && a.unit && alpha == T(1))) return;
    if (x.rows == 1) return apply_by_rows(apply, alpha, a, x);
    recurse(apply, alpha, a, x, rows);
}

template void apply_to_rows(Apply, float, const Triangular<float>&, Matrix<float>, Range);
template void apply_to_rows(Apply, double, const Triangular<double>&, Matrix<double>, Range);
template void apply_to_rows(Apply, Complex<float>, const Triangular<Complex<float>>&, Matrix<Complex<float>>, Range);
template void apply_to_rows(Apply, Complex<double>, const Triangular<Complex<double>>&, Matrix<Complex<double>>, Range);

}  // namespace hpc::level3
