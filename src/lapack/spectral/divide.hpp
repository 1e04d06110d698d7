// Divide and conquer: Cuppen's (1981) for a tridiagonal matrix, and Gu and Eisenstat's (1995) for a bidiagonal one.
//
// divide.cpp finds the values, and records each merge in O(n) numbers, as dlasda does. divide_vectors.cpp then forms
// or applies the vectors from that record, in place and by panels, so that no n x n workspace is needed.
#pragma once

#include "src/lapack/spectral/merge.hpp"
#include "src/lapack/spectral/problems.hpp"

namespace hpc::lapack {

// The scale of row i, against which its entries count as small: the diagonal, if the matrix is definite.
template <class R>
double row_scale(Index n, const R* d, const R* e, Index i) {
    const auto coupling = [&](Index k) { return k >= 0 && k + 1 < n ? double{magnitude(e[k])} : 0; };
    double scale = magnitude(d[i]);
    for (const Index other : {i - 1, i + 1}) {
        const double shared = coupling(min(i, other));
        if (shared <= scale) continue;
        const double largest_there = std::max({double{magnitude(d[other])}, coupling(other - 1), coupling(other)});
        scale = std::max(scale, shared * (shared / largest_there));
    }
    return scale;
}

// Whether the rows never grow much on the way from the larger end. The QR iteration is accurate only then.
template <class Scale>
bool is_graded(Index n, bool starts_at_bottom, const Scale& scale_of) {
    constexpr double most_growth = 256;
    double least = std::numeric_limits<double>::infinity();
    for (Index done = 0; done < n; ++done) {
        const double scale = scale_of(starts_at_bottom ? n - 1 - done : done);
        if (scale / most_growth > least) return false;
        if (scale > 0) least = std::min(least, scale);
    }
    return true;
}

template <class R>
class Divider {
public:
    enum Kind { eigenvalues, singular_values };
    struct Wanted {
        bool right = false, left = false;
    };

    Divider(Index n, Kind kind, Wanted wanted);
    bool has_memory() const { return !scratch_.failed(); }

    // Eigenvalues ascend, and singular values descend. `values` may be d.
    [[nodiscard]] bool solve(const R* d, const R* e, R noise, R* values);

    // With V for the left or the right vectors, Q becomes V, Q V or Q V'. It has any steps, one of which is 1.
    enum Action { form, multiply, multiply_by_transpose };
    template <class T>
    void apply(Action action, Hand hand, const Matrix<T>& q) const;
    template <class T>
    void apply(Hand hand, const Vectors<T>& vectors) const {
        apply(vectors.is_multiplied ? multiply : form, hand, vectors.q);
    }

private:
    // A bidiagonal block has one more column than rows, unless it ends where the matrix splits.
    struct Node {
        Range span;
        Index level;
        bool has_extra_column;

        Range cols(Hand hand) const {
            return {span.begin, span.end + (has_extra_column && hand == right_hand ? 1 : 0)};
        }
    };
    struct Job {
        Action action;
        Hand hand;
        Matrix<R> q;
    };

    Index split_of(const Node& node) const {
        const Index size = node.span.size();
        return node.span.begin + (singular_ ? size / 2 : halve(size, size > 16 ? 8 : 1));
    }
    Node top_of(const Node& node) const { return {{node.span.begin, split_of(node)}, node.level + 1, singular_}; }
    Node bottom_of(const Node& node) const {
        return {{split_of(node) + (singular_ ? 1 : 0), node.span.end}, node.level + 1, node.has_extra_column};
    }
    bool is_leaf(const Node& node) const { return node.span.size() <= 2 || !is_split_[split_of(node)]; }

    // Visits both halves, in parallel if there are threads to spare.
    template <class Visit>
    void visit_halves(const Node& node, const Visit& visit) const {
        constexpr Index cycles_per_square = 16;
        const Team team(cycles_per_square * node.span.size() * node.span.size());
        team.overlap(
            team.size() / 2, [&] { visit(top_of(node), 0); }, [&] { visit(bottom_of(node), 1); });
    }

    void lay_out(Arena& arena);
    bool solve(const Node& node) const;
    bool solve_leaf(const Node& node) const;
    void join(const Node& node, double above, double below) const;

    void run(const Job& job) const;
    void walk(const Job& job, const Node& node) const;
    void apply_leaf(const Job& job, const Node& node) const;
    void apply_merge(const Job& job, const Node& node) const;
    void apply_transposed_merge(const Job& job, const Node& node) const;
    void permute(const Job& job) const;

    Index n_;
    bool singular_;
    Wanted wanted_;
    bool is_recorded_;
    Index panel_;  // the most rows of Q, and the most vectors of a merge, that are in `panels_` at once
    double noise_ = 0;
    double *d_, *e_, *scales_;
    Matrix<double> end_rows_;
    Matrix<R> leaves_[2];  // the leaves' right and left vectors, side by side
    Index *block_ends_, *order_;
    bool* is_split_;
    Merge* merges_;  // by split
    Merge::Arrays record_;
    MergeRoom room_;
    R* panels_[3];  // of Q, of a merge's vectors, and of a Q whose rows are contiguous
    Scratch scratch_;
};

template <class R>
template <class T>
void Divider<R>::apply(Action action, Hand hand, const Matrix<T>& q) const {
    if (q.rows == 0) return;
    if (action == form) {
        const Matrix<T> columns = q.is_column_major() ? q : q.transposed();
        run({form, hand, real_part_room(columns)});
        widen(columns);
        if (!q.is_column_major()) level3::transpose_square(columns);
    } else if (q.is_column_major()) {
        // A complex matrix times a real one is a real product with twice the rows.
        run({action, hand, column_major(as_reals(q.data), q.rows * parts<T>, q.cols, q.col_step * parts<T>)});
    } else {
        for (const Range rows : Steps({0, q.rows}, even_step(q.rows, panel_ / parts<T>))) {
            const Matrix<T> columns = column_major(reinterpret_cast<T*>(panels_[2]), rows.size(), n_, rows.size());
            copy(q.rows_in(rows), columns);
            apply(action, hand, columns);
            copy(columns, q.rows_in(rows));
        }
    }
}

}  // namespace hpc::lapack
