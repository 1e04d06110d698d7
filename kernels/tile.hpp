// The micro-kernels of gemm.
#pragma once

#include "kernels/accumulator.hpp"

namespace hpc::HPC_ISA {

// C = alpha P + beta C for a block P in registers. Every path to C goes through here, so all round alike.
template <class T, int Cols, int Vectors, class Column>
void update(Vec<T> (&product)[Cols][Vectors], T alpha, T beta, Column column, T* c, Index c_step) {
    using V = Vec<T>;
    if (imag(alpha) != 0) {
        const Factor<T> factor(alpha);
        unroll_tile<Cols, Vectors>([&](int j, int v) { product[j][v] = factor.times(product[j][v]); });
        alpha = 1;
    }
    const V alphas = broadcast(real(alpha));
    // Masked stores come after all the loads, since a load stalls on any masked store that overlaps it.
    const auto add = [&](auto old) {
        walk_tile<Cols, Vectors>(c, c_step, [&](int j, int v, T* own) {
            product[j][v] = fma(product[j][v], alphas, old(own, v));
            if (!column.is_masked(v)) column.store(own, v, product[j][v]);
        });
    };
    if (imag(beta) != 0)
        add([&, factor = Factor<T>(beta)](const T* own, int v) { return factor.times(column.load(own, v)); });
    else if (real(beta) == 1) add([&](const T* own, int v) { return column.load(own, v); });
    else if (real(beta) != 0) add([&](const T* own, int v) { return column.load(own, v) * real(beta); });
    else add([](const T*, int) { return V{}; });
    if constexpr (Column::is_masked(Vectors - 1))
        walk_tile<Cols, 1>(c, c_step,
                           [&](int j, int, T* own) { column.store(own, Vectors - 1, product[j][Vectors - 1]); });
}

template <Cache Into, class T>
void prefetch_column(const T* c, int vectors) {
    const auto* bytes = reinterpret_cast<const char*>(c);
    const int size = vectors * vector_bytes;
#pragma GCC unroll 4
    for (int offset = 0; offset < size; offset += cache_line) prefetch<Into>(bytes + offset);
    prefetch<Into>(bytes + size - 1);
}

template <class T, int Vectors, int Cols, class Column>
void one_strided_tile(const TileArgs<T>& args, const T* a, const T* b, T* c, Column column, const void* ahead) {
    Accumulator<T, Vectors, Cols> sums;
    const auto run = [&](auto also) {
        Index left = args.k;
        do {
            sums.add_outer_product(column, a, b, args.b_col_step);
            a += args.a_step;
            b += args.b_row_step;
            also();
        } while (--left != 0);
    };
    if (ahead == nullptr) {
        run([] {});
    } else {
        for (int j = 0; j < Cols; ++j) prefetch_column<Cache::level1>(c + args.c_ahead + j * args.c_step, Vectors);
        run([&, next = static_cast<const char*>(ahead)]() mutable {
            prefetch<Cache::level2>(next);
            next += args.ahead_step;
        });
    }
    Vec<T> product[Cols][Vectors];
    sums.finish(product, args.conjugate_a, args.conjugate_b);
    update<T>(product, args.alpha, args.beta, column, c, args.c_step);
}

// The micro-kernel for operands with any steps, packed or in the caller's memory.
template <class T, int Vectors, int Cols, bool Edge>
HPC_KERNEL void strided_tile(const TileArgs<T>& args, const T* a, const T* b, T* c, Index rows, const void* ahead) {
    HPC_EXPECT(args.k > 0 && args.repeats > 0 && ceil_div(rows, lanes<T>) == Vectors);
    const auto column = [&] {
        if constexpr (Edge) return TileColumn<T, Vectors, SomeLanes<T>>{{0, rows - (Vectors - 1) * lanes<T>}};
        else return TileColumn<T, Vectors, AllLanes<T>>{};
    }();
    for (Index left = args.repeats;; a += args.a_next, b += args.b_next, c += args.c_next) {
        one_strided_tile<T, Vectors, Cols>(args, a, b, c, column, ahead);
        if (--left == 0) return;
    }
}

// The micro-kernel for packed operands, whose constant steps leave little but loads and multiply-adds in the loop.
template <class T, int Vectors, bool ToTargets>
HPC_KERNEL void packed_tile(const TileArgs<T>& args, const T* a, const T* b, T* c, Index /*rows*/, const void* ahead) {
    constexpr int cols = widest_tile<T>(Vectors);
    HPC_EXPECT(args.a_step == Vectors * lanes<T> && args.b_row_step == cols && args.b_col_step == 1);
    constexpr int round_steps = vector_registers >= 32 ? 4 : 2;  // with more, GCC spills the sums
    constexpr Index closing_rounds = Index{2} * cols;
    const TileColumn<T, Vectors, AllLanes<T>> column{};
    Accumulator<T, Vectors, cols> sums;
    const auto step = [&] {
        sums.add_outer_product(column, a, b, 1);
        a += Vectors * lanes<T>;
        b += cols;
    };
    const auto* next = static_cast<const char*>(ahead);
    // `step` is captured by value: behind nested references, GCC would keep the accumulators in memory.
    const auto round = [&, step] {
        unroll<round_steps>([step](int) { step(); });
        prefetch<Cache::level2>(next);
        next += round_steps * args.ahead_step;
    };
    Index rounds = args.k / round_steps;
    // C is prefetched a column at a time, so that its misses never fill the line buffers that A needs. It goes to L2
    // first, and to L1 only near the end, when the stream of A can no longer evict it.
    const int c_columns = ToTargets ? cols * args.targets->count : cols;
    const auto c_column = [&](int j) {
        return ToTargets ? c + args.targets->offsets[j / cols] + j % cols * args.c_step
                         : c + args.c_ahead + j * args.c_step;
    };
    for (int j = 0; j < c_columns && rounds > closing_rounds; ++j, --rounds) {
        prefetch_column<Cache::level2>(c_column(j), Vectors);
        round();
    }
    for (; rounds > closing_rounds; --rounds) round();
    for (int j = 0; rounds > 0; ++j, --rounds) {
        if (j < c_columns) prefetch_column<Cache::level1>(c_column(j), Vectors);
        round();
    }
    for (Index left = args.k % round_steps; left > 0; --left) step();
    Vec<T> product[cols][Vectors];
    sums.finish(product, args.conjugate_a, args.conjugate_b);
    if constexpr (ToTargets) {
        constexpr Index height = Vectors * lanes<T>;
        alignas(vector_bytes) T saved[cols * height];
        walk_tile<cols, Vectors>(saved, height, [&](int j, int v, T* own) { column.store(own, v, product[j][v]); });
        for (int t = 0; t < args.targets->count; ++t) {
            Vec<T> again[cols][Vectors];
            walk_tile<cols, Vectors>(saved, height, [&](int j, int v, T* own) { again[j][v] = column.load(own, v); });
            update<T>(again, Real<T>(args.targets->signs[t]) * args.alpha, args.beta, column,
                      c + args.targets->offsets[t], args.c_step);
        }
    } else {
        update<T>(product, args.alpha, args.beta, column, c, args.c_step);
    }
}

template <class T>
inline constexpr int dot_tile_rows = vector_registers >= 32      ? 4
                                     : has_fma && !is_complex<T> ? 3
                                                                 : 2;

template <class T>
inline constexpr int dot_tile_cols = vector_registers >= 32 ? 6 / parts<T> : 4 / parts<T>;

// The micro-kernel for operands that are both contiguous along k: nothing needs transposing, and short sides waste no
// lanes.
template <class T, int Rows, int Cols>
HPC_KERNEL void dot_tile(const TileArgs<T>& args, const T* a, const T* b, T* c, Index /*rows*/, const void* ahead) {
    HPC_EXPECT(args.b_row_step == 1);
    ProductSum<T> sums[Cols][Rows];
    const auto run = [&](auto also) {
        // The operand with more loads is the one to align, if k is long enough to repay a masked first step.
        const Index start = args.k >= 32 * lanes<T> ? -misalignment(Rows >= Cols || ahead != nullptr ? a : b) : 0;
        for_vectors<T>({0, args.k}, start, [&](Index p, auto live) {
            Vec<T> a_vectors[Rows];
            unroll<Rows>([&](int i) { a_vectors[i] = live.load(a + i * args.a_step + p); });
            unroll<Cols>([&](int j) {
                const Vec<T> b_vector = live.load(b + j * args.b_col_step + p);
                unroll<Rows>([&](int i) { sums[j][i].add(a_vectors[i], b_vector); });
            });
            also(p);
        });
    };
    if (Rows < dot_tile_rows<T> || ahead == nullptr) {
        run([](Index) {});
    } else {
        run([&, next = static_cast<const T*>(ahead)](Index p) {
            prefetch<Cache::level2>(next + p);
            prefetch<Cache::level2>(next + args.a_step + p);
        });
    }
    constexpr int together = int(min(lanes<T>, Rows > 2 ? 4 : Rows));
    unroll<int(ceil_div(Rows, together))>([&](int group) {
        const int first = group * together;
        Vec<T> product[Cols][1];
        unroll<Cols>([&](int j) {
            Vec<T> rows[together];
            unroll<together>([&](int i) {
                rows[i] = sums[j][min(first + i, Rows - 1)].elements(args.conjugate_a, args.conjugate_b);
            });
            product[j][0] = fold_each<T, together>(rows);
        });
        const TileColumn<T, 1, SomeLanes<T>> column{{0, min(together, Rows - first)}};
        update<T>(product, args.alpha, args.beta, column, c + first, args.c_step);
    });
}

template <class T>
HPC_KERNEL void merge(Index rows, Index cols, const T* p, Index p_step, T alpha, T beta, T* c, Index c_step,
                      Band band) {
    const auto run = [&](T with_alpha, T with_beta) {
        for (Index j = 0; j < cols; ++j, p += p_step, c += c_step) {
            const Range span = band.rows_of({j, j + 1}).within({0, rows});
            if (span.empty()) continue;
            for_vectors<T>(span, span.begin & -lanes<T>, [&](Index i, auto live) {
                Vec<T> product[1][1] = {{live.load_padded(p + i)}};
                update<T>(product, with_alpha, with_beta, TileColumn<T, 1, decltype(live)>{live}, c + i, 0);
            });
        }
    };
    // A real alpha with beta = 1 gets a loop without tests.
    if (beta == T(1) && imag(alpha) == 0) run(real(alpha), 1);
    else run(alpha, beta);
}

}  // namespace hpc::HPC_ISA
