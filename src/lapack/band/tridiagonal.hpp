// Tridiagonal systems. Each row depends on the one before, so latency decides the time: divisions are kept off the
// dependency chain where possible, and several right-hand sides are interleaved.
#pragma once

#include "src/lapack/dense.hpp"
#include "src/lapack/scratch.hpp"

namespace hpc::lapack {

// Calls solve(count, x, step) for groups of columns, where `count` is a constant.
template <class T, class Solve>
void for_column_groups(const Matrix<T>& b, const Solve& solve) {
    constexpr int group = 4;
    constexpr Index cycles_per_entry = 6 * parts<T>;
    if (b.empty()) return;
    in_parallel({0, b.cols}, group, cycles_per_entry * b.rows * b.cols, [&](Range cols) {
        Index j = cols.begin;
        for (; j + group <= cols.end; j += group) solve(std::integral_constant<int, group>{}, &b(0, j), b.col_step);
        for (; j < cols.end; ++j) solve(std::integral_constant<int, 1>{}, &b(0, j), b.col_step);
    });
}

// Division by one number, done as a multiplication where the reciprocal is safe.
template <class T>
class Divisor {
public:
    HPC_INLINE explicit Divisor(T value)
        : is_inverted_(has_reciprocal(value)), value_(is_inverted_ ? divide(T(1), value) : value) {}
    HPC_INLINE T operator()(T x) const { return is_inverted_ ? x * value_ : divide(x, value_); }

private:
    bool is_inverted_;
    T value_;
};

// dgttrf's factors: L's multipliers, and U's diagonal and the two above it.
template <class T>
struct TridiagonalLu {
    Index n;
    T *below, *diagonal, *above, *beyond;

    // dgttrf's elimination, with partial pivoting. Row i's multiplier goes to step(i, multiplier, is_exchanged).
    // `beyond` may alias `below`.
    template <class Step>
    HPC_INLINE Failure eliminate(const Step& step) const {
        Failure failure = 0;
        T pivot = diagonal[0];
        T beside = n > 1 ? above[0] : T(0);
        for (Index i = 0; i + 1 < n; ++i) {
            const T next[] = {below[i], diagonal[i + 1], i + 2 < n ? above[i + 1] : T(0)};
            const bool is_exchanged = magnitude(next[0]) > magnitude(pivot);
            if (is_exchanged) {
                const T multiplier = divide(pivot, next[0]);
                diagonal[i] = next[0], above[i] = next[1];
                pivot = beside - multiplier * next[1], beside = -(multiplier * next[2]);
                step(i, multiplier, true);
            } else {
                if (pivot == T(0)) failure = first_of(failure, i + 1);
                const T multiplier = pivot == T(0) ? T(0) : divide(next[0], pivot);
                diagonal[i] = pivot, above[i] = beside;
                pivot = next[1] - multiplier * beside, beside = next[2];
                step(i, multiplier, false);
            }
            if (i + 2 < n) beyond[i] = is_exchanged ? next[2] : T(0);
        }
        diagonal[n - 1] = pivot;
        return first_of(failure, pivot == T(0) ? n : 0);
    }

    template <class Int>
    Failure factor(Int* pivots, T* multipliers) const {
        if (n == 0) return 0;
        pivots[n - 1] = Int(n);
        return eliminate([&](Index i, T multiplier, bool is_exchanged) {
            multipliers[i] = multiplier, pivots[i] = Int(i + 1 + is_exchanged);
        });
    }

    // U x = b, or with the transpose of U.
    template <bool Transposed, int Count>
    HPC_INLINE void solve_upper(bool conjugate, T* x, Index step) const {
        T last[Count] = {};
        T earlier[Count] = {};
        for (Index done = 0; done < n; ++done) {
            const Index i = Transposed ? done : n - 1 - done;
            const T near = done > 0 ? conj(above[Transposed ? i - 1 : i], conjugate) : T(0);
            const T far = done > 1 ? conj(beyond[Transposed ? i - 2 : i], conjugate) : T(0);
            const Divisor<T> by_pivot(conj(diagonal[i], conjugate));
#pragma GCC unroll 4
            for (int c = 0; c < Count; ++c) {
                const T value = by_pivot(x[i + c * step] - far * earlier[c] - near * last[c]);
                earlier[c] = std::exchange(last[c], x[i + c * step] = value);
            }
        }
    }

    template <class Int>
    void solve(const Int* pivots, Op op, const Matrix<T>& b) const {
        const bool transpose = op.transpose, conjugate = op.conjugate;
        for_column_groups(b, [&]<int Count>(std::integral_constant<int, Count>, T* x, Index step) {
            if (transpose) solve_upper<true, Count>(conjugate, x, step);
            T carried[Count];
#pragma GCC unroll 4
            for (int c = 0; c < Count; ++c) carried[c] = x[(transpose ? n - 1 : 0) + c * step];
            for (Index done = 0; done + 1 < n; ++done) {
                const Index i = transpose ? n - 2 - done : done;
                const T multiplier = conj(below[i], conjugate);
                const bool is_exchanged = pivots[i] != i + 1;
#pragma GCC unroll 4
                for (int c = 0; c < Count; ++c) {
                    T* const own = x + i + c * step;
                    if (transpose) {
                        const T value = own[0] - multiplier * carried[c];
                        own[1] = is_exchanged ? value : std::exchange(carried[c], value);
                    } else {
                        own[0] = is_exchanged ? own[1] : std::exchange(carried[c], own[1]);
                        carried[c] = carried[c] - multiplier * own[0];
                    }
                }
            }
#pragma GCC unroll 4
            for (int c = 0; c < Count; ++c) x[(transpose ? 0 : n - 1) + c * step] = carried[c];
            if (!transpose) solve_upper<false, Count>(false, x, step);
        });
    }
};

// dgtsv, which leaves U's third diagonal in `below`.
template <class T>
Failure solve_tridiagonal_system(T* below, T* diagonal, T* above, const Matrix<T>& b) {
    const Index n = b.rows;
    if (n == 0) return 0;
    const TridiagonalLu<T> lu{n, below, diagonal, above, below};
    constexpr Index most_in_passing = 3;
    if (b.cols > most_in_passing) {
        T* multipliers = nullptr;
        Index* pivots = nullptr;
        const Scratch scratch(Scratch::for_speed, {},
                              [&](Arena& arena) { multipliers = arena.array<T>(n), pivots = arena.array<Index>(n); });
        if (!scratch.failed()) {
            const Failure failure = lu.factor(pivots, multipliers);
            if (failure == 0) TridiagonalLu<T>{n, multipliers, diagonal, above, below}.solve(pivots, Op{}, b);
            return failure;
        }
    }
    const Failure failure = lu.eliminate([b](Index i, T multiplier, bool is_exchanged) {
        for (T* x = b.data + i; x != b.data + i + b.cols * b.col_step; x += b.col_step) {
            if (is_exchanged) std::swap(x[0], x[1]);
            x[1] = x[1] - multiplier * x[0];
        }
    });
    if (failure == 0)
        for_column_groups(b, [&]<int Count>(std::integral_constant<int, Count>, T* x, Index step) {
            lu.template solve_upper<false, Count>(false, x, step);
        });
    return failure;
}

// L D L' of a definite tridiagonal matrix, as in dpttrf.
template <class T>
struct TridiagonalLdl {
    Index n;
    Real<T>* d;
    T* e;

    // Row i's multiplier goes to step(i, multiplier).
    template <class Step>
    HPC_INLINE Failure factor(const Step& step) const {
        Real<T> pivot = n > 0 ? d[0] : 1;
        for (Index i = 0; i + 1 < n; ++i) {
            if (pivot <= 0) return i + 1;
            const T old = e[i];
            const T multiplier = e[i] = divide(old, T(pivot));
            d[i + 1] = pivot = d[i + 1] - (is_complex<T> ? real(multiplier * conj(old)) : real(multiplier) * real(old));
            step(i, multiplier);
        }
        return pivot <= 0 ? n : 0;
    }

    // With `conjugate`, e is the superdiagonal of U in U' D U.
    void solve(bool conjugate, const Matrix<T>& b) const {
        for_column_groups(b, [&]<int Count>(std::integral_constant<int, Count>, T* x, Index step) {
            T last[Count] = {};
            for (Index i = 0; i < n; ++i) {
                const T multiplier = i > 0 ? conj(e[i - 1], conjugate) : T(0);
#pragma GCC unroll 4
                for (int c = 0; c < Count; ++c) x[i + c * step] = last[c] = x[i + c * step] - multiplier * last[c];
            }
            solve_backwards<Count>(conjugate, x, step);
        });
    }

    // dptsv. A single right-hand side is eliminated during the factorization, in the shadow of its divisions. That
    // works on a copy, since a failure must leave B unchanged.
    Failure factor_and_solve(const Matrix<T>& b) const {
        T* x = nullptr;
        const Scratch scratch(Scratch::for_speed, {}, [&](Arena& arena) { x = arena.array<T>(b.cols == 1 ? n : 0); });
        if (b.cols != 1 || n == 0 || scratch.failed()) {
            const Failure failure = factor([](Index, T) {});
            if (failure == 0) solve(false, b);
            return failure;
        }
        T last = x[0] = b(0, 0);
        const Failure failure = factor(
            [&last, x, given = b.data](Index i, T multiplier) { x[i + 1] = last = given[i + 1] - multiplier * last; });
        if (failure != 0) return failure;
        solve_backwards<1>(false, x, 0);
        copy(column_major(x, n, 1, n), b);
        return 0;
    }

    template <int Count>
    HPC_INLINE void solve_backwards(bool conjugate, T* x, Index step) const {
        T last[Count] = {};
        for (Index i = n - 1; i >= 0; --i) {
            const T multiplier = i + 1 < n ? conj(e[i], !conjugate) : T(0);
            const T pivot = d[i];
#pragma GCC unroll 4
            for (int c = 0; c < Count; ++c)
                x[i + c * step] = last[c] = divide(x[i + c * step], pivot) - multiplier * last[c];
        }
    }
};

}  // namespace hpc::lapack
