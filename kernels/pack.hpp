// Copies into panels, with or without a transposition.
#pragma once

#include "kernels/vector.hpp"

namespace hpc::HPC_ISA {

// The source is read a few whole columns at a time, which the hardware prefetches well, and each panel then receives
// a contiguous run.
template <class T, class Put>
void pack_columns(Index rows, Index depth, const T* source, Index step, T* panels, Index width, Index panel_step,
                  Put put) {
    constexpr Index columns_at_once = 4;  // with as many prefetched, they fit L1's ways even if all map to one set
    for (Index first = 0; first < depth; first += columns_at_once) {
        const Index count = min(columns_at_once, depth - first);
        const Index ahead = first + count < depth ? columns_at_once * step : 0;
        T* panel = panels + first * width;
        for (Index top = 0; top < rows; top += width, panel += panel_step) {
            const T* from = source + top + first * step;
            for_vectors<T>({0, min(width, rows - top)}, 0, [&](Index i, auto live) {
                const auto move = [&](Index p) {
                    prefetch<Cache::level2>(from + p * step + i + ahead);
                    put(live, panel + p * width + i, live.load(from + p * step + i));
                };
                if (count == columns_at_once) unroll<columns_at_once>(move);
                else
                    for (Index p = 0; p < count; ++p) move(p);
            });
        }
    }
}

// Transposes up to `lanes` rows of the source into a panel, and prefetches those that lie `ahead` of them.
template <class T, class Lanes, class Put>
void pack_rows(Index rows, Index depth, const T* source, Index step, Index ahead, T* panel, Index width,
               Lanes live_rows, Put put) {
    const auto block = [&](Index first, Index count, auto live_depth) {
        Vec<T> square[lanes<T>];
        const T* row = source + first;
        unroll<lanes<T>>([&](int i) {
            square[i] = live_depth.load(row);
            prefetch<Cache::level2>(row + ahead);
            row += i + 1 < rows ? step : 0;
        });
        transpose<T>(square);
        unroll<lanes<T>>([&](int p) {
            if (p < count) put(live_rows, panel + (first + p) * width, square[p]);
        });
    };
    Index first = 0;
    for (; first + lanes<T> <= depth; first += lanes<T>) block(first, lanes<T>, AllLanes<T>{});
    if (first < depth) block(first, depth - first, SomeLanes<T>(0, depth - first));
}

template <class T, class Put>
void pack_with(Index rows, Index depth, View<const T> source, T* panels, Index width, Index panel_step, Put put) {
    HPC_EXPECT(width > 0 && (source.row_step == 1 || source.col_step == 1 || depth <= 1 || rows == 0));
    if (source.row_step == 1)
        return pack_columns(rows, depth, source.data, source.col_step, panels, width, panel_step, put);
    for (Index top = 0; top < rows; top += width, panels += panel_step) {
        const Index height = min(width, rows - top);
        const auto strip = [&](Index i, Index count, auto live) {
            const Index ahead = top + i + count < rows ? count * source.row_step : 0;
            pack_rows(count, depth, &source(top + i, 0), source.row_step, ahead, panels + i, width, live, put);
        };
        Index i = 0;
        for (; i + lanes<T> <= height; i += lanes<T>) strip(i, lanes<T>, AllLanes<T>{});
        if (i < height) strip(i, height - i, SomeLanes<T>(0, height - i));
    }
}

template <class T>
HPC_KERNEL void pack(Index rows, Index depth, View<const T> source, T* panels, Index width, Index panel_step) {
    pack_with(rows, depth, source, panels, width, panel_step, [](auto live, T* to, Vec<T> v) { live.store(to, v); });
}

template <class T>
HPC_KERNEL void pack_add(Index rows, Index depth, View<const T> source, T* panels, Index width, Index panel_step,
                         Real<T> sign) {
    pack_with(rows, depth, source, panels, width, panel_step,
              [&](auto live, T* to, Vec<T> v) { live.store(to, fma(v, broadcast(sign), live.load(to))); });
}

}  // namespace hpc::HPC_ISA
