// A block of reflectors as I - V T V' (Schreiber and Van Loan, 1989).
#pragma once

#include "src/lapack/dense.hpp"

namespace hpc::lapack {

// Forwards, V has a unit lower triangle at its top, T is upper, and the block is H1 H2 ... Backwards, V has a unit
// upper triangle at its bottom, T is lower, and the block is ... H2 H1. Nothing on or beyond V's diagonal is read.
template <class T>
struct Block {
    Matrix<const T> v;
    bool backward = false;
    bool conjugate = false;  // V is the conjugate of what is stored

    Range triangle_rows() const { return backward ? Range{v.rows - v.cols, v.rows} : Range{0, v.cols}; }
    Range other_rows() const { return backward ? Range{0, v.rows - v.cols} : Range{v.cols, v.rows}; }
    Triangular<T> triangle() const {
        return {.matrix = v.rows_in(triangle_rows()), .lower = !backward, .conjugate = conjugate, .unit = true};
    }

    // The rows that some of the reflectors touch.
    Range rows_of(Range some) const {
        return backward ? Range{0, v.rows - v.cols + some.end} : Range{some.begin, v.rows};
    }
    Block part(Range some) const { return {v.block(rows_of(some), some), backward, conjugate}; }

    // dlarft, whole or by joining two halves. Each writes only T's own triangle. The first needs tau on the diagonal,
    // and the second the T of both halves.
    void form_triangle(const Matrix<T>& t) const;
    void join_triangles(const Matrix<T>& t, Index middle) const;

    // C = (I - V S V') C, where S is T or its adjoint. Rows of C from `zero_from` on are known to be zero. Returns
    // false, with C untouched, if there is no memory.
    [[nodiscard]] bool apply(const Triangular<T>& s, const Matrix<T>& c, Index zero_from = Band::unlimited) const;

    // Like apply(), with `room` for one number per reflector.
    void apply_without_memory(const Triangular<T>& s, const Matrix<T>& c, T* room) const;
};

}  // namespace hpc::lapack
