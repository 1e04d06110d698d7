// Level 2 in scalars, for tiny matrices and narrow bands. Vectors would be nearly empty, and their masks would take
// longer than the arithmetic.
#pragma once

#include "src/level2/level2.hpp"

namespace hpc::level2 {

// Whether the columns are short enough for scalars. The limit is higher for a tiny triangle and for a complex solve.
template <class T>
HPC_INLINE bool is_narrow(Band band, Index rows, bool solves = false) {
    const Index most = dispatch.crossovers.scalar_column;
    const Index longest = min(rows, band.below + band.above + 1) * parts<T>;
    const bool is_one_sided = min(band.below, band.above) == 0;
    return longest <= (is_one_sided && (solves ? is_complex<T> : rows <= 8 * most) ? (1 + parts<T>)*most : most);
}

// Calls body(j, column, span) for each column in turn, with the rows that the band gives it.
template <class T, class Body>
HPC_INLINE void for_columns(const Columns<T>& a, Range rows, Range cols, bool backwards, Body body) {
    const Index below = a.band.below;
    const Index above = a.band.above;
    const Index direction = backwards ? -1 : 1;
    const Index growth = a.growth;
    Index j = backwards ? cols.end - 1 : cols.begin;
    T* column = a.column(j);
    Index step = a.column(j + direction) - column;
    for (Index left = cols.size(); left > 0; --left, j += direction, column += step, step += growth)
        body(j, column, Range{j - above, j + below + 1}.within(rows));
}

template <class T>
[[gnu::noinline, gnu::flatten]] void multiply_narrow(const MatrixVector<T>& p) {
    const Strided<const T> x{p.x.data, p.x.step};
    const Strided<T> y{p.y.data, p.y.step};
    const T alpha = p.alpha;
    const bool conjugate = p.conjugate;
    const bool transpose = p.transpose;
    for_columns(p.a, p.rows, p.a.band.cols_of(p.rows).within(p.cols), false, [&](Index j, const T* column, Range span) {
        if (transpose) {
            auto sum = paired(T(0));
            for (Index i = span.begin; i < span.end; ++i) sum = sum + conj(get(column[i]), conjugate) * get(x[i]);
            put(y[j], get(y[j]) + scaled(alpha, sum));
        } else {
            const auto factor = scaled(alpha, get(x[j]));
            for (Index i = span.begin; i < span.end; ++i)
                put(y[i], get(y[i]) + factor * conj(get(column[i]), conjugate));
        }
    });
}

template <class T>
HPC_INLINE void multiply_mirrored_narrow(const MatrixVector<T>& p) {
    const Strided<const T> x{p.x.data, p.x.step};
    const Strided<T> y{p.y.data, p.y.step};
    const T alpha = p.alpha;
    const bool conjugate = p.conjugate;
    const bool lower = p.a.band.above == 0;
    for_columns(p.a, p.rows, p.cols, false, [&](Index j, const T* column, Range span) {
        const auto factor = scaled(alpha, get(x[j]));
        auto sum = paired(T(0));
        for (Index i = lower ? j + 1 : span.begin; i < (lower ? span.end : j); ++i) {
            const auto entry = conj(get(column[i]), conjugate);
            put(y[i], get(y[i]) + factor * entry);
            sum = sum + conj(entry, true) * get(x[i]);
        }
        put(y[j], get(y[j]) + (real(column[j]) * factor + scaled(alpha, sum)));
    });
}

// The band of `triangle` includes its diagonal.
template <bool Solve, class T>
[[gnu::noinline, gnu::flatten]] void apply_narrow_triangle(const TriangularColumns<T>& triangle, Index n,
                                                           Strided<T> x) {
    const bool lower = triangle.lower, transpose = triangle.transpose, conjugate = triangle.conjugate;
    const bool unit = triangle.unit;
    const auto add = [](auto sum, auto term) { return Solve ? sum - term : sum + term; };
    for_columns(triangle.a, {0, n}, {0, n}, (lower != transpose) != Solve, [&](Index j, const T* column, Range span) {
        const auto entry = [&](Index i) { return conj(get(column[i]), conjugate); };
        const auto with_diagonal = [&](auto value) {
            if (unit) return value;
            if (!Solve) return entry(j) * value;
            // A reciprocal takes the division off the dependency chain.
            const T diagonal = conj(column[j], conjugate);
            if (has_reciprocal(diagonal)) return paired(divide(T(1), diagonal)) * value;
            T dividend;
            put(dividend, value);
            return paired(divide(dividend, diagonal));
        };
        span = lower ? Range{j + 1, span.end} : Range{span.begin, j};
        const auto old = get(x[j]);
        if (transpose) {
            auto sum = Solve ? old : with_diagonal(old);
            // The newest unknown is added last, which shortens the dependency chain.
            if (Solve && lower)
                for (Index i = span.end - 1; i > j; --i) sum = add(sum, entry(i) * get(x[i]));
            else
                for (Index i = span.begin; i < span.end; ++i) sum = add(sum, entry(i) * get(x[i]));
            put(x[j], Solve ? with_diagonal(sum) : sum);
        } else {
            const auto result = with_diagonal(old);
            if (!unit) put(x[j], result);
            for (Index i = span.begin; i < span.end; ++i) put(x[i], add(get(x[i]), (Solve ? result : old) * entry(i)));
        }
    });
}

template <bool Mirrored, class T>
HPC_INLINE void update_narrow(const OuterProduct<T>& p) {
    const Strided<const T> x{p.x.data, p.x.step};
    const Strided<const T> y{p.y.data, p.y.step};
    const T alpha = p.alpha;
    const bool left = p.conjugate_left;
    const bool right = p.conjugate_right;
    for_columns(p.a, {0, p.m}, {0, p.n}, false, [&](Index j, T* column, Range span) {
        if (y[j] == T(0) && (!Mirrored || x[j] == T(0))) return;
        const auto by_x = scaled(alpha, conj(get(y[j]), right));
        const auto by_y = Mirrored ? scaled(conj(alpha), conj(get(x[j]), right)) : by_x;
        for (Index i = span.begin; i < span.end; ++i) {
            const auto sum = get(column[i]) + by_x * conj(get(x[i]), left);
            put(column[i], Mirrored ? sum + by_y * conj(get(y[i]), left) : sum);
        }
    });
}

// Up to this order, a call of the general routine would take longer than the arithmetic. The two that follow are
// inlined where the storage is known.
inline constexpr Index tiny_order = 3;

// symv or hemv: y = alpha A x + beta y.
template <class T>
HPC_INLINE void multiply_mirrored(const MatrixVector<T>& p, T beta) {
    if (p.rows.empty()) return;
    if (!(beta == T(1))) level1::apply_beta(p.rows.size(), beta, p.y);
    if (p.alpha == T(0)) return;
    if (p.rows.size() <= tiny_order) multiply_mirrored_narrow(p);
    else multiply_mirrored(MatrixVector<T>(p));  // a copy: only this path needs the product in memory
}

// An outer product on one triangle of a matrix that is Hermitian, if T is complex.
template <bool Mirrored, class T>
HPC_INLINE void update_triangle(const OuterProduct<T>& p) {
    if (p.alpha == T(0)) return;
    if (p.n <= tiny_order) update_narrow<Mirrored>(p);
    else update(OuterProduct<T>(p));
    if constexpr (is_complex<T>)
        for_columns(p.a, {}, {0, p.n}, false, [](Index j, T* column, Range) { column[j].im = 0; });
}

}  // namespace hpc::level2
