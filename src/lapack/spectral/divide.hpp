// Divide and conquer: Cuppen's (1981) for a tridiagonal matrix, and Gu and Eisenstat's (1995) for a bidiagonal one.
#pragma once

#include "src/lapack/spectral/merge.hpp"
#include "src/lapack/spectral/solvers.hpp"

namespace hpc::lapack {

// V holds the eigenvectors too. Without vectors, its first and last rows are carried along, since the merges need them.
template <class R>
class Divider {
public:
    Divider(Index n, bool singular, const Matrix<R>& u, const Matrix<R>& v)
        : n_(n), singular_(singular), with_vectors_(v.rows > 0), u_(u), v_(v), scratch_([&](Arena& arena) {
              d_ = arena.array<double>(n);
              e_ = arena.array<double>(n);
              room_.lay_out(arena, n, with_vectors_);
              if (!with_vectors_) v_ = column_major(arena.array<R>(2 * n), 2, n, 2);
          }) {}

    bool has_memory() const { return !scratch_.failed(); }

    // Eigenvalues ascend, and singular values descend.
    bool solve(R* d, const R* e) {
        std::copy_n(d, n_, d_);
        std::copy_n(e, n_ - 1, e_);
        for (const Matrix<R>& q : {u_, v_}) set_zero(q);
        if (!solve({0, n_})) return false;
        Index* const order = room_.order;
        std::iota(order, order + n_, 0);
        std::sort(order, order + n_, [&](Index a, Index b) { return singular_ ? d_[a] > d_[b] : d_[a] < d_[b]; });
        for (Index j = 0; j < n_; ++j) d[j] = R(d_[order[j]]);
        for (const Matrix<R>& q : {u_, v_})
            if (with_vectors_ && q.rows > 0) permute(q, order);
        return true;
    }

private:
    // A bidiagonal block has one more column than rows, unless it is the last.
    Range cols_of(Range span) const { return {span.begin, singular_ && span.end < n_ ? span.end + 1 : span.end}; }
    Matrix<R> v_of(Range span) const {
        return with_vectors_ ? v_.block(cols_of(span), cols_of(span)) : v_.cols_in(cols_of(span));
    }
    Matrix<R> u_of(Range span) const { return u_.rows > 0 ? u_.block(span, span) : u_; }

    bool solve(Range span) const {
        if (span.size() <= crossovers().leaf_order) return solve_leaf(span);
        const Index middle = span.begin + (singular_ ? span.size() / 2 : halve(span.size(), span.size() > 16 ? 8 : 1));
        const double coupling = singular_ ? 0 : e_[middle - 1];
        if (!singular_) {
            d_[middle - 1] -= magnitude(coupling);
            d_[middle] -= magnitude(coupling);
        }
        bool solved[2] = {};
        constexpr Index cycles_per_square = 16;
        const Team team(cycles_per_square * span.size() * span.size());
        team.overlap(
            team.size() / 2,
            [&] {
                solved[0] = solve({span.begin, middle});
            },
            [&] {
                solved[1] = solve({middle + (singular_ ? 1 : 0), span.end});
            });
        if (solved[0] && solved[1]) join(span, middle - span.begin, coupling);
        return solved[0] && solved[1];
    }

    [[gnu::noinline]] bool solve_leaf(Range span) const {
        const Index n = span.size();
        double* const d = d_ + span.begin;
        double* const e = e_ + span.begin;
        const Matrix<R> u = u_of(span);
        const Matrix<R> v = v_of(span);
        for (Index j = 0; j < u.rows; ++j) u(j, j) = 1;
        for (Index j = 0; j < v.cols && with_vectors_; ++j) v(j, j) = 1;
        v(0, 0) = v(v.rows - 1, v.cols - 1) = 1;
        // Rotations chase the entry in the extra column out at the top.
        double outside = v.cols > n ? e[n - 1] : 0;
        for (Index i = n - 1; i >= 0 && outside != 0; --i) {
            const Givens<double> g(d[i], outside);
            g.turn_columns(v, i, n);
            d[i] = g.length;
            if (i == 0) break;
            outside = -g.s * e[i - 1];
            e[i - 1] *= g.c;
        }
        const double factor = normalize(n, d, e);
        const bool solved = singular_ ? iterate_bidiagonal(n, d, e, u, v) : iterate_tridiagonal(n, d, e, v);
        unscale(n, d, factor);
        return solved;
    }

    [[gnu::noinline]] void join(Range span, Index middle, double coupling) const {
        const Index n = span.size();
        const MergeRoom<R> room = room_.from(span.begin);
        const Matrix<R> v = v_of(span);
        double* const d = d_ + span.begin;
        const Index top_cols = singular_ ? middle + 1 : middle;
        const double above = singular_ ? std::exchange(d[middle], 0) : M_SQRT1_2;
        const double below = singular_ ? e_[span.begin + middle] : std::copysign(M_SQRT1_2, coupling);
        // z is the last row of the upper half's vectors, and the first of the lower half's.
        const auto z_at = [&](Index j) {
            if (with_vectors_) return j < top_cols ? above * v(top_cols - 1, j) : below * v(top_cols, j);
            return j < top_cols ? above * std::exchange(v(1, j), R(0)) : below * std::exchange(v(0, j), R(0));
        };
        for (Index j = 0; j < n; ++j) room.z[j] = z_at(j);
        if (v.cols > n) {
            const Givens<double> g(room.z[middle], z_at(n));
            g.turn_columns(v, middle, n);
            room.z[middle] = g.length;
        }
        if (u_.rows > 0) u_of(span)(middle, middle) = 1;
        const Side<R> sides[] = {{v, top_cols, false}, {u_of(span), top_cols, true}};
        const std::size_t side_count = u_.rows > 0 ? 2 : with_vectors_ || n < n_ ? 1 : 0;
        Merge<R>({d, std::size_t(n)}, middle, singular_, {sides, side_count}, room).run(2 * magnitude(coupling));
    }

    // Column j takes what column order[j] has, cycle by cycle.
    void permute(const Matrix<R>& q, const Index* order) const {
        in_parallel({0, n_}, 64, cycles_to_read<R>(2 * n_ * n_), [&](Range rows) {
            const auto move = [&](const R* from, R* to) {
                kernels<R>().vectors.copy(rows.size(), from + rows.begin, to + rows.begin);
            };
            for (Index start = 0; start < n_; ++start) {
                Index j = order[start];
                while (j > start) j = order[j];
                if (j < start || order[start] == start) continue;
                move(&q(0, start), room_.columns.data);
                for (; order[j] != start; j = order[j]) move(&q(0, order[j]), &q(0, j));
                move(room_.columns.data, &q(0, j));
            }
        });
    }

    Index n_;
    bool singular_, with_vectors_;
    Matrix<R> u_, v_;
    double *d_, *e_;
    MergeRoom<R> room_;
    Scratch scratch_;
};

}  // namespace hpc::lapack
