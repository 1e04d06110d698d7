// The general kernel of gemv and symv. Any storage is a set of column segments, and several columns are swept at once.
#pragma once

#include <memory>

#include "kernels/vector.hpp"

namespace hpc::HPC_ISA {

// Aligning costs a masked vector at the head, which short columns do not repay.
template <class T>
Index first_vector(const T* column, Range span) {
    return span.size() >= 8 * lanes<T> ? span.begin - misalignment(column + span.begin) : span.begin;
}

struct SweepKind {
    bool scatter, gather;
    bool ragged = true;  // the columns cover different rows, so each may need its own mask
    bool inner = false;  // band columns at least a vector away from the ends of x and y
};

// The masks of the band columns [first, first + Width) for the vector at row i. Each is the last column's mask,
// shifted.
template <class T, int Width>
auto lanes_of_columns(Band band, Index first, Index i, unsigned live) {
    const unsigned of_last = SomeLanes<T>::bits(first + Width - 1 - band.above - i, first + Width + band.below - i);
    return [=](int j) { return SomeLanes<T>(live & of_last >> (Width - 1 - j) * parts<T>); };
}

// The lanes that a band holds of the vector at row i of column j, which depend only on i - j.
template <class T, int Width>
class BandMasks {
public:
    static constexpr Index most_diagonals = min(48, 8 * lanes<T>);

    explicit BandMasks(Band band) : top_(-band.above - lanes<T> - Width) {
        for (Index d = top_; d < band.below + Width; ++d)
            std::construct_at(&slots_[d - top_].live, -band.above - d, band.below + 1 - d);
    }
    const SomeLanes<T>& at(Index i, Index j) const { return slots_[i - j - top_].live; }

private:
    union Slot {
        Slot() {}
        SomeLanes<T> live;
    };
    Index top_;
    Slot slots_[most_diagonals + lanes<T> + 2 * Width];
};

// Sweeps the columns [first, first + Width). If y is `padded`, it is accessed in whole, aligned vectors.
template <class T, int Width, SweepKind Kind>
void sweep_group(const Sweep<T>& sweep, Index first, bool padded, const BandMasks<T, Width>* masks = nullptr) {
    using V = Vec<T>;
    const Band band = sweep.a.band;
    const Range cols{first, first + Width};
    const Range span = Kind.inner    ? band.rows_of(cols)
                       : Kind.ragged ? band.rows_of(cols).within(sweep.rows)
                                     : sweep.rows;
    const Range common = Kind.ragged ? band.common_rows(cols).within(span) : span;
    if (span.empty()) return;

    const T* columns[Width];
    Factor<T> factors[Width];
    ProductSum<T> sums[Width];
    const Index growth = Kind.ragged ? sweep.a.growth : 0;
    const T* column = Columns<const T>{sweep.a.origin, sweep.a.step, growth, {}}.column(first);
    Index step = sweep.a.step + growth * first;
    unroll<Width>([&](int j) {
        columns[j] = column;
        column += step;
        step += growth;
        if (Kind.scatter) factors[j] = Factor<T>(scaled(sweep.alpha, sweep.x_cols[first + j]), sweep.conjugate_scatter);
    });
    T* const y = Kind.scatter ? sweep.y_rows - sweep.rows.begin : nullptr;
    const T* const x = Kind.gather ? sweep.x_rows - sweep.rows.begin : nullptr;
    constexpr Index fetch_distance = 4096 / sizeof(T);
    const T* later = columns[0] + span.begin + max(fetch_distance, Width * step);
    const auto visit = [&](Index i, auto live, auto lanes_of_column) {
        if (Width > 2 && !Kind.inner && sweep.fetch == Fetch::in_order) {
#pragma GCC unroll 8
            for (int j = 0; j < Width * lanes<T>; j += cache_line / sizeof(T)) prefetch<Cache::level2>(later + j);
            later += Width * lanes<T>;
        }
        V y_vector = !Kind.scatter ? V{} : padded ? load(y + i) : live.load(y + i);
        const V x_vector = Kind.gather ? live.load(x + i) : V{};
        unroll<Width>([&](int j) {
            const auto& own = lanes_of_column(j);
            const V a_vector = own.load(columns[j] + i);
            if (Kind.scatter) y_vector = factors[j].times_plus(a_vector, y_vector, own);
            if (Kind.gather) sums[j].add(a_vector, x_vector, own);
        });
        if (Kind.scatter) padded ? store(y + i, y_vector) : live.store(y + i, y_vector);
    };
    const Index ahead = sweep.fetch == Fetch::next_group ? Width * step : 0;
    const auto visit_alike = [&](Index i, auto live) {
        // A loop, since GCC deletes the calls of a lambda that does nothing but prefetch.
        if (Width > 2 && ahead != 0) {
#pragma GCC unroll 8
            for (int j = 0; j < Width; ++j) prefetch<Cache::level1>(columns[j] + i + ahead);
        }
        visit(i, live, [&](int) { return live; });
    };
    // Each vector of y is one long FMA dependency chain, so several are interleaved.
    constexpr int abreast = 4;
    const auto visit_abreast = [&](Index i) {
        V y_vectors[abreast];
        unroll<abreast>([&](Index v) { y_vectors[v] = load(y + i + v * lanes<T>); });
        unroll<Width * abreast>([&](int turn) {
            const Index j = turn / abreast, v = turn % abreast;
            y_vectors[v] = factors[j].times_plus(load(columns[j] + i + v * lanes<T>), y_vectors[v]);
        });
        unroll<abreast>([&](Index v) { store(y + i + v * lanes<T>, y_vectors[v]); });
    };
    const Index start =
        Kind.scatter && padded ? span.begin - misalignment(y + span.begin) : first_vector(columns[0], span);
    if constexpr (Kind.inner) {
        for (Index i = Kind.scatter ? start : span.begin; i < span.end; i += lanes<T>)
            visit(
                i, AllLanes<T>{}, [&](int j) -> const auto& { return masks->at(i, first + j); });
    } else if constexpr (Kind.ragged) {
        for (Index i = start; i < span.end;) {
            if (i >= common.begin && i + lanes<T> <= common.end) {
                for (; i + lanes<T> <= common.end; i += lanes<T>) visit_alike(i, AllLanes<T>{});
                continue;
            }
            const unsigned live = SomeLanes<T>::bits(span.begin - i, span.end - i);
            visit(i, SomeLanes<T>(live), lanes_of_columns<T, Width>(band, first, i, live));
            i += lanes<T>;
        }
    } else if (!Kind.gather && Width * parts<T> >= 8 && has_fma && sweep.fetch == Fetch::nothing) {
        Index i = start;
        if (i < span.begin) {
            visit_alike(i, SomeLanes<T>(span.begin - i, span.end - i));
            i += lanes<T>;
        }
        for (; i + abreast * lanes<T> <= span.end; i += abreast * lanes<T>) visit_abreast(i);
        for_vectors<T>({i, span.end}, i, visit_alike);
    } else {
        for_vectors<T>(span, start, visit_alike);
    }
    if constexpr (Kind.gather) {
        constexpr int together = int(min(Width, lanes<T>));
        unroll<Width / together>([&](int group) {
            V vectors[together];
            unroll<together>([&](int j) { vectors[j] = sums[group * together + j].elements(sweep.conjugate_gather); });
            const V folded = scaled_vector(sweep.alpha, fold_each<T>(vectors));
            const Strided<T> out = sweep.y_cols.from(first + Index{group} * together);
            if (together == lanes<T> && out.step == 1) return store(out.data, load(out.data) + folded);
            unroll<together>([&](int j) { out[j] = out[j] + element<T>(folded, j); });
        });
    }
}

template <class T, int Width, SweepKind Kind>
HPC_KERNEL void sweep_from(const Sweep<T>& __restrict sweep, Index first, bool padded) {
    for (; first + Width <= sweep.cols.end; first += Width) sweep_group<T, Width, Kind>(sweep, first, padded);
    if constexpr (Width > 1)
        if (first < sweep.cols.end) sweep_from<T, Width / 2, Kind>(sweep, first, padded);
}

// Each column holds one register per part for each of the two directions.
template <class T, SweepKind Kind>
inline constexpr int sweep_width = (Kind.scatter && Kind.gather && vector_registers < 32 ? 4 : 8) / parts<T>;

template <class T, int Width, SweepKind Kind>
HPC_KERNEL void sweep_inner_band(const Sweep<T>& __restrict sweep, Range cols) {
    const BandMasks<T, Width> masks(sweep.a.band);
    for (Index first = cols.begin; first < cols.end; first += Width)
        sweep_group<T, Width,
                    SweepKind{.scatter = Kind.scatter, .gather = Kind.gather, .ragged = false, .inner = true}>(
            sweep, first, true, &masks);
}

// Every vector of a narrow band is masked. Masks are slow to make in AVX2, so the inner columns share a table of them.
template <class T, int Width, SweepKind Kind>
void sweep_narrow_band(const Sweep<T>& sweep, bool padded) {
    const Band band = sweep.a.band;
    Index first = sweep.cols.begin;
    if constexpr (vector_bytes == 32) {
        Range inner =
            sweep.cols.within({sweep.rows.begin + band.above + lanes<T>, sweep.rows.end - band.below - lanes<T>});
        if (band.below + band.above < BandMasks<T, Width>::most_diagonals && sweep.a.growth == 0 &&
            inner.size() >= Index{3} * Width) {
            Sweep<T> head = sweep;
            head.cols.end = inner.begin = first + round_up(inner.begin - first, Width);
            first = inner.end -= inner.size() % Width;
            sweep_from<T, Width, Kind>(head, head.cols.begin, padded);
            sweep_inner_band<T, Width, Kind>(sweep, inner);
        }
    }
    sweep_from<T, Width, Kind>(sweep, first, padded);
}

template <class T, SweepKind Kind>
void sweep_window(const Sweep<T>& sweep, bool padded) {
    if constexpr (Kind.scatter != Kind.gather) {
        if (sweep.a.growth == 0 && sweep.a.band.common_rows(sweep.cols).within(sweep.rows).size() == sweep.rows.size())
            return sweep_from<T, sweep_width<T, Kind>,
                              SweepKind{.scatter = Kind.scatter, .gather = Kind.gather, .ragged = false}>(
                sweep, sweep.cols.begin, padded);
    }
    // In a narrow band, a column group wider than a vector would need masks in most of its vectors.
    constexpr int narrow_width = int(min(sweep_width<T, Kind>, lanes<T>));
    if (sweep.a.band.below + sweep.a.band.above < 16 * lanes<T>)
        return sweep_narrow_band<T, narrow_width, Kind>(sweep, padded);
    sweep_from<T, sweep_width<T, Kind>, Kind>(sweep, sweep.cols.begin, padded);
}

// A vector of up to `padded_elements` on the stack, which starts `shift` elements into an aligned vector.
template <class T>
class Padded {
public:
    Padded(Index size, Index shift) : span_{0, size}, data_(storage_ + shift) {
        HPC_EXPECT(size <= padded_elements<T> && shift >= 0 && shift <= lanes<T>);
    }

    T* data() { return data_; }
    void fill(const T* source) {
        each([&](Index i, auto live) { store(data_ + i, source != nullptr ? live.load(source + i) : Vec<T>{}); });
    }
    void copy_to(T* target) const {
        each([&](Index i, auto live) { live.store(target + i, load(data_ + i)); });
    }
    void add_to(T* target) const {
        each([&](Index i, auto live) { live.store(target + i, live.load(target + i) + load(data_ + i)); });
    }

private:
    template <class Body>
    void each(Body body) const {
        for_vectors<T>(span_, storage_ - data_, body);
    }

    Range span_;
    T* data_;
    alignas(vector_bytes) T storage_[padded_elements<T> + lanes<T>];
};

// A masked store cannot be forwarded, so a load after it stalls until the store retires. With short columns that would
// happen in every column group, so y goes through a padded copy.
template <class T, SweepKind Kind>
[[gnu::noinline]] void sweep_padded(const Sweep<T>& whole) {
    Sweep<T> sweep = whole;
    for (Index top = whole.rows.begin; top < whole.rows.end; top += padded_elements<T>) {
        sweep.rows = {top, min(top + padded_elements<T>, whole.rows.end)};
        sweep.cols = whole.a.band.cols_of(sweep.rows).within(whole.cols);
        if (sweep.cols.empty()) continue;
        T* const y = whole.y_rows + (top - whole.rows.begin);
        Padded<T> copy(sweep.rows.size(), top - first_vector(whole.a.column(sweep.cols.begin), sweep.rows));
        sweep.y_rows = copy.data();
        if (Kind.gather) sweep.x_rows = whole.x_rows + (top - whole.rows.begin);
        // The gather part adds to the caller's y meanwhile, so the copy then starts at zero.
        copy.fill(Kind.gather ? nullptr : y);
        sweep_window<T, Kind>(sweep, true);
        Kind.gather ? copy.add_to(y) : copy.copy_to(y);
    }
}

template <class T, SweepKind Kind>
void sweep_columns(const Sweep<T>& sweep) {
    if constexpr (Kind.scatter) {
        const Index segment = min(sweep.rows.size(), sweep.a.band.below + sweep.a.band.above + 1);
        if (segment <= padded_elements<T> && sweep.cols.size() > 2 * sweep_width<T, Kind>)
            return sweep_padded<T, Kind>(sweep);
    }
    sweep_window<T, Kind>(sweep, false);
}

}  // namespace hpc::HPC_ISA
