// Matrices as the algorithms see them, with layout and transposition already turned into steps.
#pragma once

#include "kernels/kernel_set.hpp"

namespace hpc {

inline constexpr Band lower_triangle{Band::unlimited, 0};
inline constexpr Band upper_triangle{0, Band::unlimited};

inline Band triangle_band(bool lower) { return lower ? lower_triangle : upper_triangle; }

inline Band without_diagonal(Band triangle, bool lower) {
    return lower ? Band{triangle.below, -1} : Band{-1, triangle.above};
}

template <class T>
View<T> column_major(T* data, Index ld) {
    return {data, 1, ld};
}

// A triangular matrix in a view, one of whose steps is 1.
template <class T>
struct Triangular {
    View<const T> view;
    bool lower, conjugate, unit;

    Triangular transposed() const { return {view.transposed(), !lower, conjugate, unit}; }
    Triangular adjoint() const { return {view.transposed(), !lower, !conjugate, unit}; }
    Triangular from(Index i) const { return {view.from(i, i), lower, conjugate, unit}; }
};

// Whether a triangle is applied, or its inverse.
enum class Apply { product, inverse };

// The most that one routine keeps on the stack. Only routines that call no other such routine may use it, so that
// everything runs on a stack of 64 KiB.
inline constexpr Index stack_bytes = 32 << 10;

}  // namespace hpc
