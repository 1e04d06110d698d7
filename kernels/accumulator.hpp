// The k loop that all of level 3 shares: a block of C in registers, updated by one outer product per step.
#pragma once

#include "kernels/vector.hpp"

namespace hpc::HPC_ISA {

inline constexpr int tallest_tile = vector_registers >= 32 ? 4 : vector_registers >= 16 ? 3 : 2;

// The registers hold the sums, one column of A, and one element of B.
template <class T>
constexpr int widest_tile(int vectors) {
    return int(min(max_tile_cols, (vector_registers - vectors - 1) / vectors)) / parts<T>;
}

// A column of a tile, whose last vector may be masked.
template <class T, int Vectors, class LastLanes>
struct TileColumn {
    LastLanes last;

    static constexpr bool is_masked(int v) { return v + 1 == Vectors && !std::is_same_v<LastLanes, AllLanes<T>>; }
    Vec<T> load(const T* column, int v) const {
        return v + 1 < Vectors ? HPC_ISA::load(column + v * lanes<T>) : last.load_padded(column + v * lanes<T>);
    }
    void store(T* column, int v, Vec<T> value) const {
        if (v + 1 < Vectors) HPC_ISA::store(column + v * lanes<T>, value);
        else last.store(column + v * lanes<T>, value);
    }
};

template <int Cols, int Vectors, class Body>
void unroll_tile(Body body) {
    unroll<Cols * Vectors>([&](int i) { body(i / Vectors, i % Vectors); });
}

// Calls body(j, v, column j). Left to itself, the compiler works out every address before the k loop, and spills them.
template <int Cols, int Vectors, class T, class Body>
void walk_tile(T* column, Index step, Body body) {
    unroll<Cols>([&](int j) {
        asm volatile("" : "+r"(column));
        unroll<Vectors>([&](int v) { body(j, v, column); });
        column += step;
    });
}

// Complex data runs the real loop, with separate sums for the real and the imaginary parts of B.
template <class T, int Vectors, int Cols>
class Accumulator {
    using V = Vec<T>;
    using R = Real<T>;

public:
    template <class Column>
    void add_outer_product(Column column, const T* a, const T* b, Index b_col_step) {
        V a_vectors[Vectors];
        unroll<Vectors>([&](int v) { a_vectors[v] = column.load(a, v); });
        unroll<Cols * parts<T>>([&](int j) {
            const V factor = broadcast(as_reals(b + j / parts<T> * b_col_step)[j % parts<T>]);
            unroll<Vectors>([&](int v) { sums_[j][v] = fma(a_vectors[v], factor, sums_[j][v]); });
        });
    }

    void finish(V (&product)[Cols][Vectors], bool conjugate_a, bool conjugate_b) const {
        if constexpr (is_complex<T>) {
            const R a_sign = conjugate_a ? -1 : 1;
            const R b_sign = conjugate_b ? -1 : 1;
            const V straight = alternate<R>(1, a_sign);
            const V crossed = alternate<R>(-a_sign * b_sign, b_sign);
            unroll_tile<Cols, Vectors>([&](int j, int v) {
                product[j][v] = fma(exchange<1>(sums_[2 * j + 1][v]), crossed, sums_[2 * j][v] * straight);
            });
        } else {
            unroll_tile<Cols, Vectors>([&](int j, int v) { product[j][v] = sums_[j][v]; });
        }
    }

private:
    V sums_[Cols * parts<T>][Vectors] = {};
};

}  // namespace hpc::HPC_ISA
