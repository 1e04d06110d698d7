// The step that joins two solved halves in divide and conquer, for eigenvalues and singular values alike: deflation,
// the secular equation, and vectors from the z that makes the computed roots exact (Gu and Eisenstat, 1995).
#pragma once

#include <numeric>
#include <span>

#include "src/lapack/scratch.hpp"
#include "src/lapack/spectral/rotations.hpp"
#include "src/lapack/spectral/secular.hpp"

namespace hpc::lapack {

// Eigenvectors, or one set of singular vectors. Before the merge, a column has only the rows above `split`, or only the
// others. When only values are wanted, there are just the first row and the last.
template <class R>
struct Side {
    Matrix<R> q;
    Index split;
    bool is_left;
};

// Room for merges. Those that run at once have disjoint parts of it.
template <class R>
struct MergeRoom {
    enum Reach : char { top, both, bottom };

    double *z, *poles, *weights, *origins, *shifts, *grouped_poles, *numerators[2];
    Index *order, *kept, *grouped;
    Reach* reach;
    Matrix<R> columns, factors;

    void lay_out(Arena& arena, Index n, bool with_vectors) {
        for (double** each : {&z, &poles, &weights, &origins, &shifts, &grouped_poles, &numerators[0], &numerators[1]})
            *each = arena.array<double>(n + 1);
        for (Index** each : {&order, &kept, &grouped}) *each = arena.array<Index>(n);
        reach = arena.array<Reach>(n);
        columns = arena.matrix<R>(with_vectors ? n + 1 : 2, n);
        factors = arena.matrix<R>(n, with_vectors ? n : 0);
    }

    MergeRoom from(Index i) const {
        const bool with_vectors = factors.cols > 0;
        return {z + i,
                poles + i,
                weights + i,
                origins + i,
                shifts + i,
                grouped_poles + i,
                {numerators[0] + i, numerators[1] + i},
                order + i,
                kept + i,
                grouped + i,
                reach + i,
                columns.right_of(i),
                with_vectors ? factors.right_of(i) : factors};
    }
};

// Of diag(d) + rho z z', or for singular values of diag(d) with z' as row `middle`, where d is 0. z is in the room.
template <class R>
class Merge {
    using Room = MergeRoom<R>;

public:
    Merge(std::span<double> d, Index middle, bool singular, std::span<const Side<R>> sides, const Room& room)
        : n_(Index(d.size())), d_(d.data()), middle_(middle), singular_(singular), sides_(sides), room_(room) {}

    // The new values are left in no order.
    void run(double rho) {
        const double factor = normalizer(larger(largest_of(n_, d_), singular_ ? largest_of(n_, room_.z) : rho));
        for (Index j = 0; j < n_; ++j) d_[j] *= factor;
        for (Index j = 0; j < n_ && singular_; ++j) room_.z[j] *= factor;
        rho = singular_ ? 1 : rho * factor;
        if (singular_ && largest_of(n_, d_) + largest_of(n_, room_.z) == 0) return;
        deflate(rho);
        if (count_ > 0) {
            find_roots(rho);
            if (!sides_.empty()) prepare_vectors();
            for (const Side<R>& side : sides_) multiply_vectors(side);
            move_deflated([&](Index from, Index to) { d_[to] = d_[from]; });
        }
        for (Index i = 0; i < count_; ++i) {
            const double origin = room_.origins[i];
            const double shift = room_.shifts[i];
            d_[i] = origin + (singular_ ? shift / (origin + square_root(origin * origin + shift)) : shift);
        }
        for (Index j = 0; j < n_; ++j) d_[j] /= factor;
    }

private:
    // A pole is a value already if its z is negligible, or can be made so by a rotation with its neighbour.
    void deflate(double rho) {
        constexpr double tolerance = 2 * epsilon<R>;
        double* const z = room_.z;
        std::iota(room_.order, room_.order + n_, 0);
        std::swap(room_.order[0], room_.order[singular_ ? middle_ : 0]);
        std::sort(room_.order + (singular_ ? 1 : 0), room_.order + n_,
                  [d = d_](Index a, Index b) { return d[a] < d[b]; });
        for (Index j = 0; j < n_; ++j)
            room_.reach[j] = j < middle_ ? Room::top : singular_ && j == middle_ ? Room::both : Room::bottom;
        for (const Index j : std::span(room_.order, n_)) {
            if (singular_ && j == middle_) {
                if (magnitude(z[j]) <= tolerance) z[j] = tolerance;
            } else if (rho * magnitude(z[j]) <= tolerance) {
                z[j] = 0;
                continue;
            } else if (singular_) {
                d_[j] = std::fmax(d_[j], tolerance / 2);
            }
            if (count_ > (singular_ ? 1 : 0) && absorbs(j, room_.kept[count_ - 1], tolerance)) --count_;
            room_.kept[count_++] = j;
        }
        for (Index i = 0; i < count_; ++i) {
            room_.poles[i] = d_[room_.kept[i]];
            room_.weights[i] = z[room_.kept[i]];
        }
    }

    bool absorbs(Index j, Index neighbour, double tolerance) const {
        double* const z = room_.z;
        const double gap = d_[j] - d_[neighbour];
        if (magnitude(gap * z[j] * z[neighbour]) > tolerance * (z[j] * z[j] + z[neighbour] * z[neighbour]))
            return false;
        const Givens<double> g(z[j], z[neighbour]);
        for (const Side<R>& side : sides_) g.turn_columns(side.q, j, neighbour);
        z[j] = g.length;
        z[neighbour] = 0;
        d_[j] -= g.s * g.s * gap;
        d_[neighbour] += g.s * g.s * gap;
        if (room_.reach[j] != room_.reach[neighbour]) room_.reach[j] = Room::both;
        return true;
    }

    // Of the work for each root, which is mostly divisions.
    Index cycles_for(Index passes) const { return passes * count_ * (count_ + 64); }

    void find_roots(double rho) const {
        const Secular equation{count_, room_.poles, room_.weights, rho, singular_};
        in_parallel({0, count_}, 1, cycles_for(4), [&](Range some) {
            for (Index i = some.begin; i < some.end; ++i) {
                const Root root = equation.root(i);
                room_.origins[i] = root.origin;
                room_.shifts[i] = root.shift;
            }
        });
    }

    // Columns are grouped by their reach, so that the products can leave out the zeros.
    void prepare_vectors() {
        Index next = 0;
        for (const auto reach : {Room::top, Room::both, Room::bottom}) {
            group_starts_[reach] = next;
            for (Index i = 0; i < count_; ++i)
                if (room_.reach[room_.kept[i]] == reach) room_.grouped[next++] = i;
        }
        in_parallel({0, count_}, 1, cycles_for(1), [&](Range some) {
            for (Index place = some.begin; place < some.end; ++place) {
                const Index i = room_.grouped[place];
                const double square =
                    dispatch.spectra.product_of_ratios(count_, i, room_.poles, room_.origins, room_.shifts, singular_);
                room_.grouped_poles[place] = room_.poles[i];
                room_.numerators[0][place] = std::copysign(square_root(magnitude(square)), room_.weights[i]);
                room_.numerators[1][place] = room_.numerators[0][place] * room_.poles[i];
            }
        });
        zero_pole_place_ = std::find(room_.grouped, room_.grouped + count_, 0) - room_.grouped;
    }

    // Calls take(first, entries) for stretches of the vector of root i, and returns what it must be multiplied by.
    template <class Take>
    double vector_of(Index i, bool is_left, const Take& take) const {
        constexpr Index stretch = 256;
        const Root root{room_.origins[i], room_.shifts[i], singular_};
        double squares = is_left ? root.shift * root.shift : 0;
        for (const Range part : Steps({0, count_}, stretch)) {
            double entries[stretch];
            squares += dispatch.spectra.quotients(part.size(), room_.grouped_poles + part.begin,
                                                  room_.numerators[is_left] + part.begin, root, entries);
            if (is_left && zero_pole_place_ >= part.begin && zero_pole_place_ < part.end)
                entries[zero_pole_place_ - part.begin] = -magnitude(root.shift);
            take(part.begin, std::span<const double>(entries, part.size()));
        }
        return 1 / square_root(squares);
    }

    // The first places go to the roots, so deflated columns there move to the places that kept ones have left.
    template <class Move>
    void move_deflated(const Move& move) const {
        for (Index from = 0, to = count_; from < count_; ++from) {
            if (room_.z[from] != 0) continue;
            while (room_.z[to] == 0) ++to;
            move(from, to++);
        }
    }

    void multiply_vectors(const Side<R>& side) const {
        if (room_.factors.cols == 0) return multiply_end_rows(side.q);
        const Matrix<R>& q = side.q;
        const Matrix<R> columns = room_.columns.block({0, q.rows}, {0, count_});
        const Matrix<R> factors = room_.factors.leading(count_);
        const Range in_top{0, group_starts_[Room::bottom]};
        const Range in_bottom{group_starts_[Room::both], count_};
        in_parallel({0, count_}, 1, cycles_for(2), [&](Range some) {
            for (Index i = some.begin; i < some.end; ++i) {
                const Range rows{i < in_top.end ? 0 : side.split, i < in_bottom.begin ? side.split : q.rows};
                kernels<R>().vectors.copy(rows.size(), &q(rows.begin, room_.kept[room_.grouped[i]]),
                                          &columns(rows.begin, i));
                const auto store = [&](Index first, std::span<const double> entries) {
                    std::ranges::copy(entries, &factors(first, i));
                };
                kernels<R>().vectors.scale(count_, R(vector_of(i, side.is_left, store)), &factors(0, i),
                                           &factors(0, i));
            }
        });
        move_deflated([&](Index from, Index to) { kernels<R>().vectors.copy(q.rows, &q(0, from), &q(0, to)); });
        level3::multiply(1, columns.above(side.split).cols_in(in_top), factors.rows_in(in_top), 0,
                         q.above(side.split).left_of(count_));
        level3::multiply(1, columns.below(side.split).cols_in(in_bottom), factors.rows_in(in_bottom), 0,
                         q.below(side.split).left_of(count_));
    }

    void multiply_end_rows(const Matrix<R>& q) const {
        double* const rows[] = {room_.poles, room_.weights};  // which have served their turn
        for (Index place = 0; place < count_; ++place)
            for (const int row : {0, 1}) rows[row][place] = q(row, room_.kept[room_.grouped[place]]);
        move_deflated([&](Index from, Index to) { q(0, to) = q(0, from), q(1, to) = q(1, from); });
        in_parallel({0, count_}, 1, cycles_for(1), [&](Range some) {
            for (Index i = some.begin; i < some.end; ++i) {
                double sums[2] = {};
                const double factor = vector_of(i, false, [&](Index first, std::span<const double> entries) {
                    for (const int row : {0, 1})
                        sums[row] += kernels<double>().vectors.dot(Index(entries.size()), rows[row] + first,
                                                                   entries.data(), false);
                });
                for (const int row : {0, 1}) q(row, i) = R(sums[row] * factor);
            }
        });
    }

    Index n_;
    double* d_;
    Index middle_;
    bool singular_;
    std::span<const Side<R>> sides_;
    Room room_;
    Index count_ = 0;  // of the poles that are not deflated
    Index group_starts_[3] = {};
    Index zero_pole_place_ = 0;
};

}  // namespace hpc::lapack
