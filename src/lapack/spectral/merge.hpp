// The step that joins two solved halves in divide and conquer, for eigenvalues (dlaed1) and singular values (dlasd1)
// alike: deflation, the secular equation, and the z for which the computed roots are exact (Gu and Eisenstat, 1995).
//
// LAPACK deflates what is small beside the norm. Here it must be small beside its own pole, which keeps the small
// values of a graded matrix, and their vectors, as accurate as the QR iteration does.
#pragma once

#include "src/lapack/scratch.hpp"
#include "src/lapack/spectral/givens.hpp"

namespace hpc::lapack {

// Eigenvectors count as right vectors.
enum Hand { right_hand, left_hand };

// One merge in O(n) numbers, from which its vectors can be formed. As in dlaed2, the columns that are not deflated are
// grouped by where they are nonzero: the top half, both, or the bottom. Products can then skip the zeros.
struct Merge {
    struct Deflation {
        Index kept, deflated;
        Givens<double> by;
    };
    struct Arrays {
        Deflation* turns;
        bool* is_kept;                        // by column
        Index* sources;                       // the column of each pole
        double *poles, *numerators;           // by group
        double *origins, *shifts, *norms[2];  // by root, and the last by hand too

        void lay_out(Arena& arena, Index n);
        Arrays from(Index i) const;
    };

    Arrays arrays;
    bool singular;
    Index count, turn_count;         // numbers of roots, and of deflating rotations
    Index both_begin, bottom_begin;  // where those two groups start among the poles
    Index zero_pole;                 // the place of the pole that a bidiagonal's middle row gives
    Givens<double> extra;            // moves the z of a bidiagonal's extra column into the middle one

    Root root(Index i) const { return {arrays.origins[i], arrays.shifts[i], singular}; }

    // Some entries of the unit vector of root i.
    template <class R>
    void vector_entries(Hand hand, Index i, Range places, R* entries) const;

    // The roots take the first columns, so deflated columns there move to the places that became free.
    template <class Move>
    void move_deflated(const Move& move) const {
        for (Index from = 0, to = count; from < count; ++from) {
            if (arrays.is_kept[from]) continue;
            while (!arrays.is_kept[to]) ++to;
            move(from, to++);
        }
    }
};

// What a merge needs only while it runs. Merges that run at once have disjoint parts of it.
struct MergeRoom {
    enum Rows : char { top, both, bottom };

    double *z, *poles, *weights;
    Index *order, *kept, *grouped;
    Rows* rows;

    void lay_out(Arena& arena, Index n);
    MergeRoom from(Index i) const;
};

// Two solved halves. The matrix is diag(d) + z z', or for singular values diag(d) with z' as row `middle`. z is `above`
// times the last row of the top half's right vectors, followed by `below` times the first row of the bottom half's.
struct Halves {
    Index n, middle;
    bool singular;
    double* d;
    Matrix<double> end_rows;  // the first and the last row of the right vectors, with any extra column
    double above, below;
    double least_scale;  // no value is known more accurately than epsilon times this
    double tolerance;
    bool needs_vectors;
};

// Leaves the new values in d, in no order, and their vectors' end rows.
Merge merge(const Halves& halves, const MergeRoom& room, const Merge::Arrays& arrays);

}  // namespace hpc::lapack
