#include "src/lapack/spectral/merge.hpp"

#include <numeric>
#include <span>

#include "src/lapack/spectral/secular.hpp"

namespace hpc::lapack {
namespace {

// Relative to the largest pole. The secular function's derivative grows with the sixth power of its reciprocal, and
// must stay finite.
constexpr double least_singular_pole = 0x1p-125;

class Merger {
public:
    Merger(const Halves& halves, const MergeRoom& room, const Merge::Arrays& arrays)
        : n_(halves.n),
          middle_(halves.middle),
          singular_(halves.singular),
          d_(halves.d),
          z_(room.z),
          halves_(halves),
          room_(room),
          out_{arrays, singular_, 0, 0, 0, 0, 0, {}} {}

    Merge run() {
        gather_z();
        const double factor = normalize();
        deflate();
        if (out_.count > 0) find_roots();
        if (out_.count > 0 && halves_.needs_vectors) {
            group_poles();
            find_norms_and_end_rows();
        }
        out_.move_deflated([&](Index from, Index to) { d_[to] = d_[from]; });
        for (Index i = 0; i < out_.count; ++i) {
            const auto [origin, shift, squared] = out_.root(i);
            d_[i] = origin + (squared ? shift / (origin + square_root(origin * origin + shift)) : shift);
        }
        for (Index j = 0; j < n_; ++j) d_[j] = singular_ ? d_[j] / factor : d_[j] / factor / factor;
        return out_;
    }

private:
    void gather_z() {
        const Matrix<double>& ends = halves_.end_rows;
        const Index top_cols = singular_ ? middle_ + 1 : middle_;
        const auto take = [&](Index j) {
            return j < top_cols ? halves_.above * std::exchange(ends(1, j), 0)
                                : halves_.below * std::exchange(ends(0, j), 0);
        };
        for (Index j = 0; j < n_; ++j) z_[j] = take(j);
        if (singular_) d_[middle_] = 0;
        if (ends.cols == n_) return;
        out_.extra = Givens<double>::zeroing(z_[middle_], take(n_));
        out_.extra.turn_columns(ends, middle_, n_);
        z_[middle_] = out_.extra.r;
    }

    // Returns the factor that z is scaled by. Eigenvalues are scaled by its square.
    double normalize() {
        const double largest = largest_of(n_, d_);
        const double factor = normalizer(std::max(singular_ ? largest : square_root(largest), largest_of(n_, z_)));
        const auto scaled = [&](double value) { return singular_ ? value * factor : value * factor * factor; };
        for (Index j = 0; j < n_; ++j) {
            d_[j] = scaled(d_[j]);
            z_[j] *= factor;
        }
        least_scale_ =
            std::clamp(scaled(halves_.least_scale), singular_ ? 0 : least_singular_pole * least_singular_pole, 4.0);
        return factor;
    }

    double scale_of(Index j) const { return std::max(magnitude(d_[j]), least_scale_); }

    // dlaed2 and dlasd2: a pole is deflated if its z is negligible, or can be made so by a rotation with its neighbour.
    void deflate() {
        const double tolerance = halves_.tolerance;
        std::fill_n(out_.arrays.is_kept, n_, false);
        if (singular_ && largest_of(n_, d_) + largest_of(n_, z_) == 0) return;
        std::iota(room_.order, room_.order + n_, 0);
        std::swap(room_.order[0], room_.order[singular_ ? middle_ : 0]);
        std::sort(room_.order + (singular_ ? 1 : 0), room_.order + n_,
                  [d = d_](Index a, Index b) { return d[a] < d[b]; });
        // Dropping z_j changes entry (j, k) by z_j z_k, which must be small relative to the geometric mean of their
        // scales.
        double coupling = 0;
        for (Index j = 0; j < n_; ++j) {
            room_.rows[j] = j < middle_                 ? MergeRoom::top
                            : singular_ && j == middle_ ? MergeRoom::both
                                                        : MergeRoom::bottom;
            if (!singular_) coupling = std::min(coupling + z_[j] * z_[j] / scale_of(j), 1.0);
        }
        const double least_pole = std::max(tolerance / 2 * least_scale_, least_singular_pole);
        for (const Index j : std::span(room_.order, n_)) {
            if (singular_ && j == middle_) {
                if (magnitude(z_[j]) < least_pole) z_[j] = least_pole;
            } else if (singular_ ? magnitude(z_[j]) <= tolerance * std::max(scale_of(j), least_singular_pole)
                                 : z_[j] * z_[j] * coupling <= tolerance * tolerance * scale_of(j)) {
                continue;
            } else if (singular_) {
                d_[j] = std::max(d_[j], least_pole);
            }
            if (out_.count > (singular_ ? 1 : 0) && absorbs(j, room_.kept[out_.count - 1])) --out_.count;
            room_.kept[out_.count++] = j;
        }
        for (Index i = 0; i < out_.count; ++i) {
            out_.arrays.is_kept[room_.kept[i]] = true;
            room_.poles[i] = d_[room_.kept[i]];
            room_.weights[i] = z_[room_.kept[i]];
        }
    }

    bool absorbs(Index j, Index neighbour) {
        const double gap = d_[j] - d_[neighbour];
        const double allowed = halves_.tolerance * std::min(scale_of(j), scale_of(neighbour));
        if (magnitude(gap * z_[j] * z_[neighbour]) > allowed * (z_[j] * z_[j] + z_[neighbour] * z_[neighbour]))
            return false;
        const auto g = Givens<double>::zeroing(z_[j], z_[neighbour]);
        out_.arrays.turns[out_.turn_count++] = {j, neighbour, g};
        g.turn_columns(halves_.end_rows, j, neighbour);
        z_[j] = g.r;
        // Each new pole is computed from the old one nearer to it, since a small one could cancel against the gap.
        if (magnitude(g.s) > magnitude(g.c)) std::swap(d_[j], d_[neighbour]);
        const double moved = magnitude(g.s) > magnitude(g.c) ? -g.c * g.c * gap : g.s * g.s * gap;
        d_[j] -= moved;
        d_[neighbour] += moved;
        if (room_.rows[j] != room_.rows[neighbour]) room_.rows[j] = MergeRoom::both;
        return true;
    }

    // Runs work on threads. A root costs mostly divisions, in so many passes over the poles.
    template <class Work>
    void for_each_root(Index passes, const Work& work) const {
        in_parallel({0, out_.count}, 1, passes * out_.count * (out_.count + 64), [&](Range some) {
            for (Index i = some.begin; i < some.end; ++i) work(i);
        });
    }

    void find_roots() const {
        const Secular equation{out_.count, room_.poles, room_.weights, singular_};
        for_each_root(4, [&](Index i) {
            const Root root = equation.root(i);
            out_.arrays.origins[i] = root.origin;
            out_.arrays.shifts[i] = root.shift;
        });
    }

    void group_poles() {
        Index next = 0;
        for (const auto rows : {MergeRoom::top, MergeRoom::both, MergeRoom::bottom}) {
            (rows == MergeRoom::bottom ? out_.bottom_begin : out_.both_begin) = next;
            for (Index i = 0; i < out_.count; ++i)
                if (room_.rows[room_.kept[i]] == rows) room_.grouped[next++] = i;
        }
        const Merge::Arrays& arrays = out_.arrays;
        for_each_root(1, [&](Index place) {
            const Index i = room_.grouped[place];
            const double square = dispatch.spectra.product_of_ratios(out_.count, i, room_.poles, arrays.origins,
                                                                     arrays.shifts, singular_);
            arrays.sources[place] = room_.kept[i];
            arrays.poles[place] = room_.poles[i];
            arrays.numerators[place] = std::copysign(square_root(magnitude(square)), room_.weights[i]);
        });
        out_.zero_pole = std::find(room_.grouped, room_.grouped + out_.count, 0) - room_.grouped;
    }

    void find_norms_and_end_rows() const {
        const Matrix<double>& ends = halves_.end_rows;
        const Merge::Arrays& arrays = out_.arrays;
        double* const first = room_.poles;  // these two arrays are no longer needed, and serve as workspace
        double* const last = room_.weights;
        for (Index place = 0; place < out_.count; ++place) {
            first[place] = ends(0, arrays.sources[place]);
            last[place] = ends(1, arrays.sources[place]);
        }
        out_.move_deflated([&](Index from, Index to) { ends(0, to) = ends(0, from), ends(1, to) = ends(1, from); });
        for_each_root(1, [&](Index i) {
            const Root root = out_.root(i);
            const VectorSums sums =
                dispatch.spectra.vector_sums({out_.count, arrays.poles, arrays.numerators, root}, first, last);
            const double norm = arrays.norms[right_hand][i] = square_root(sums.squares);
            if (singular_) arrays.norms[left_hand][i] = length_of(square_root(sums.left_squares), root.shift);
            ends(0, i) = sums.first / norm;
            ends(1, i) = sums.last / norm;
        });
    }

    Index n_, middle_;
    bool singular_;
    double *d_, *z_;
    double least_scale_ = 0;
    const Halves& halves_;
    const MergeRoom& room_;
    Merge out_;
};

}  // namespace

void Merge::Arrays::lay_out(Arena& arena, Index n) {
    turns = arena.array<Deflation>(n);
    is_kept = arena.array<bool>(n);
    sources = arena.array<Index>(n);
    for (double** each : {&poles, &numerators, &origins, &shifts, &norms[0], &norms[1]}) *each = arena.array<double>(n);
}

Merge::Arrays Merge::Arrays::from(Index i) const {
    return {turns + i,      is_kept + i, sources + i, poles + i,
            numerators + i, origins + i, shifts + i,  {norms[0] + i, norms[1] + i}};
}

void MergeRoom::lay_out(Arena& arena, Index n) {
    for (double** each : {&z, &poles, &weights}) *each = arena.array<double>(n);
    for (Index** each : {&order, &kept, &grouped}) *each = arena.array<Index>(n);
    rows = arena.array<Rows>(n);
}

MergeRoom MergeRoom::from(Index i) const {
    return {z + i, poles + i, weights + i, order + i, kept + i, grouped + i, rows + i};
}

template <class R>
void Merge::vector_entries(Hand hand, Index i, Range places, R* entries) const {
    const double norm = arrays.norms[hand][i];
    const auto quotients = [&](Range some, double* out) {
        dispatch.spectra.vector_entries(
            {some.size(), arrays.poles + some.begin, arrays.numerators + some.begin, root(i)}, hand == left_hand,
            1 / norm, out);
    };
    if constexpr (std::is_same_v<R, double>) {
        quotients(places, entries);
    } else {
        constexpr Index stretch = 256;
        for (const Range some : Steps(places, stretch)) {
            double wide[stretch];
            quotients(some, wide);
            std::copy_n(wide, some.size(), entries + some.begin - places.begin);
        }
    }
    if (hand == left_hand && zero_pole >= places.begin && zero_pole < places.end)
        entries[zero_pole - places.begin] = R(-magnitude(arrays.shifts[i]) / norm);
}

template void Merge::vector_entries(Hand, Index, Range, float*) const;
template void Merge::vector_entries(Hand, Index, Range, double*) const;

Merge merge(const Halves& halves, const MergeRoom& room, const Merge::Arrays& arrays) {
    return Merger(halves, room, arrays).run();
}

}  // namespace hpc::lapack
