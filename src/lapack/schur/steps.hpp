// The small transformations that reduce a matrix or a pencil: rotations, 3 x 3 reflectors, and dense ones of order up
// to 4. Each acts on "lines": the columns of a view, which are a matrix's rows if the view is transposed.
#pragma once

#include <span>

#include "src/core/paired.hpp"
#include "src/lapack/norms.hpp"

namespace hpc::lapack {

// Whether a sum of squares has lost nothing to underflow.
template <class R>
bool is_accurate_square(R square) {
    return square > std::numeric_limits<R>::min() / epsilon<R>;
}

// The rotation that turns (x, y) into (r, 0), as in zlartg. x receives r.
template <class T>
HPC_INLINE Turn<T> turn_into_first(T& x, T y) {
    using R = Real<T>;
    if (y == T(0)) return {1, 0};
    const R own = squared_modulus(x);
    R size = is_complex<T> ? square_root(own) : magnitude(real(x));
    R length = square_root(own + squared_modulus(y));
    T phase;
    if (is_accurate_square(own) && length < std::numeric_limits<R>::infinity()) [[likely]] {
        phase = is_complex<T> ? (1 / size) * x : T(std::copysign(R(1), real(x)));
    } else {
        // Scaled, since a square may have overflowed, and a subnormal number has too few digits to give a direction.
        const R factor = normalizer(std::max(magnitude(x), magnitude(y)));
        const T large_x = normalizer(magnitude(x)) * x;
        phase = x == T(0) ? T(1) : divide(large_x, T(modulus(large_x)));
        size = modulus(factor * x);
        length = std::hypot(size, modulus(y = factor * y));
        x = (length / factor) * phase;
        return {size / length, (1 / length) * (phase * conj(y))};
    }
    x = length * phase;
    return {size / length, divide(phase * conj(y), T(length))};
}

// The reflector that turns (x, y, z) into (r, 0, 0), with the sign of dlarfg. x receives r.
template <class R>
HPC_INLINE Reflector3<R> reflect_into_first(R& x, R y, R z) {
    if (y == 0 && z == 0) return {};
    R factor = 1;
    R square = x * x + (y * y + z * z);
    if (!is_accurate_square(square)) [[unlikely]] {
        factor = normalizer(std::max({magnitude(x), magnitude(y), magnitude(z)}));
        x *= factor, y *= factor, z *= factor;
        square = x * x + (y * y + z * z);
    }
    const R length = std::copysign(square_root(square), x);
    const R pivot = x + length;
    x = factor == 1 ? -length : -length / factor;
    return {y / pivot, z / pivot, pivot / length, y / length, z / length};
}

// Applies one transformation to a few elements of the lines from `first` on, in scalars.
template <class T>
HPC_INLINE void apply_step(const Turn<T>& g, bool conjugate, const Matrix<T>& lines, Index first, Range along,
                           bool /*is_short*/ = false) {
    const auto s = paired(conj(g.s, conjugate));
    const auto back = paired(conj(g.s, !conjugate));
    T* x = &lines(along.begin, first);
    for (Index left = along.size(); left > 0; --left, x += lines.row_step) {
        const auto old = get(x[0]);
        const auto next = get(x[lines.col_step]);
        put(x[0], g.c * old + s * next);
        put(x[lines.col_step], g.c * next - back * old);
    }
}

template <class R>
HPC_INLINE void apply_step(const Reflector3<R>& h, bool /*conjugate*/, const Matrix<R>& lines, Index first, Range along,
                           bool is_short) {
    const Index step = lines.col_step;
    R* x = &lines(along.begin, first);
    for (Index left = along.size(); left > 0; --left, x += lines.row_step) {
        const R sum = is_short ? x[0] + h.v1 * x[step] : x[0] + h.v1 * x[step] + h.v2 * x[2 * step];
        x[0] -= sum * h.t0;
        x[step] -= sum * h.t1;
        if (!is_short) x[2 * step] -= sum * h.t2;
    }
}

template <class Step>
inline constexpr Index width_of = 2;
template <class R>
inline constexpr Index width_of<Reflector3<R>> = 3;

template <class Step>
Range lines_of(const Run<Step>& run) {
    return {run.first, run.first + run.count + width_of<Step> - (run.ends_short ? 2 : 1)};
}

// Applies sequences of transformations to whole lines. An element's bits do not depend on the lines' length.
template <class T, class Step>
void apply_runs(std::span<const Run<Step>> runs, bool conjugate, const Matrix<T>& lines) {
    if (lines.rows <= 0 || runs.empty()) return;
    Range touched = lines_of(runs.front());
    Index steps = 0;
    for (const Run<Step>& run : runs) {
        touched = {min(touched.begin, run.first), max(touched.end, lines_of(run).end)};
        steps += run.count;
    }
    if (!lines.is_column_major() && touched.size() > max_transposed_lines) {
        for (const Run<Step>& run : runs) {
            for (const Range some : Steps({0, run.count}, max_transposed_lines - width_of<Step> + 1)) {
                const Run<Step> part{run.steps + some.begin, run.first + some.begin, some.size(),
                                     run.ends_short && some.end == run.count};
                apply_runs<T, Step>({&part, 1}, conjugate, lines);
            }
        }
        return;
    }
    const SequenceKernels<T>& kernel = kernels<T>().sequences;
    in_parallel({0, lines.rows}, 4 * kernels<T>().products.lanes, cycles_to_multiply<T>(lines.rows, steps, 6),
                [&](Range some) {
                    const Lines<T> part{lines.from(some.begin, 0), some.size(), touched, conjugate};
                    if constexpr (width_of<Step> == 2) kernel.turn(part, runs.data(), Index(runs.size()));
                    else kernel.reflect(part, runs.data(), Index(runs.size()));
                });
}

template <class T, class Step>
void apply_run(const Run<Step>& run, bool conjugate, const Matrix<T>& lines) {
    if (run.count > 0) apply_runs<T, Step>({&run, 1}, conjugate, lines);
}

// A square matrix of order up to 4.
template <class T>
struct Small {
    explicit Small(Index size) : order(size) {
        for (Index j = 0; j < size; ++j) (*this)(j, j) = 1;
    }
    explicit Small(const Matrix<const T>& a) : order(a.rows) {
        for (Index j = 0; j < a.cols; ++j)
            for (Index i = 0; i < a.rows; ++i) (*this)(i, j) = a(i, j);
    }
    // The matrix whose adjoint acts on two rows as the rotation does.
    explicit Small(const Turn<T>& g) : order(2), entries{g.c, conj(g.s), 0, 0, -g.s, g.c} {}

    T& operator()(Index i, Index j) { return entries[i + j * max_mixed_lines]; }
    T operator()(Index i, Index j) const { return entries[i + j * max_mixed_lines]; }
    Matrix<T> view() { return column_major(entries, order, order, max_mixed_lines); }

    // Multiplies the lines from `first` on by this, or by its conjugate.
    void mix(const Matrix<T>& lines, Index first, bool conjugate = false) const {
        if (lines.rows > 0) kernels<T>().sequences.mix({lines, lines.rows, {first, first + order}, conjugate}, entries);
    }

    Index order;
    T entries[max_mixed_lines * max_mixed_lines] = {};
};

}  // namespace hpc::lapack
