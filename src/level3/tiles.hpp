// Hands the tiles of C to the kernels, for one block of k.
#pragma once

#include "src/level3/packing.hpp"

namespace hpc::level3 {

template <class T>
class Tiles {
public:
    // Only the first block of k applies beta.
    Tiles(const Product<T>& product, Range depth, bool is_first, const Panels<T>& a, const Panels<T>& b)
        : product_(product),
          args_{.k = depth.size(),
                .a_step = a.depth_step,
                .b_row_step = b.depth_step,
                .b_col_step = b.row_step,
                .c_step = product.c.col_step,
                .alpha = product.alpha,
                .beta = is_first ? product.beta : T(1),
                .conjugate_a = product.a.conjugate,
                .conjugate_b = product.b.conjugate},
          plain_(product.band.is_whole() && product.sums == nullptr) {
        if (product.sums != nullptr) args_.targets = &product.sums->c;
    }

    void prefetch_by(Index bytes_per_step) { args_.ahead_step = bytes_per_step; }
    void prefetch_c_from(Index rows_ahead) { args_.c_ahead = rows_ahead; }

    [[gnu::always_inline]] void multiply(const T* a, const T* b, Range rows, Range cols, const void* ahead) const {
        if (!plain_) return multiply_with_structure(a, b, rows, cols, ahead);
        kernel_for(rows, cols, ahead)(args_, a, b, corner(rows, cols), rows.size(), ahead);
    }

    bool can_repeat() const { return plain_; }

    // `count` tiles of this shape, each `down` rows and `right` columns from the last.
    void multiply_run(const Panels<T>& a, const Panels<T>& b, Range rows, Range cols, const void* ahead, Index count,
                      Index down, Index right) {
        args_.repeats = count;
        args_.a_next = down * a.advance;
        args_.b_next = right * b.advance;
        args_.c_next = down + right * args_.c_step;
        tile_for<T>(rows.size(), cols.size())(args_, a.at(rows.begin), b.at(cols.begin), corner(rows, cols),
                                              rows.size(), ahead);
        args_.repeats = 1;
    }

private:
    T* corner(Range rows, Range cols) const { return product_.c_at(rows.begin, cols.begin); }

    bool suits_packed_tile(Range rows, Range cols, const void* ahead) const {
        if (ahead == nullptr || args_.b_row_step != cols.size() || args_.b_col_step != 1 || args_.a_step != rows.size())
            return false;
        const ProductKernels<T>& kernel = kernels<T>().products;
        const Index vectors = kernel.vectors_for(rows.size());
        return vectors > 1 && rows.size() == vectors * kernel.lanes && cols.size() == kernel.cols[vectors - 1];
    }

    Tile<T> kernel_for(Range rows, Range cols, const void* ahead) const {
        const ProductKernels<T>& kernel = kernels<T>().products;
        if (!suits_packed_tile(rows, cols, ahead)) return tile_for<T>(rows.size(), cols.size());
        return (args_.targets != nullptr ? kernel.packed_to_targets
                                         : kernel.packed)[kernel.vectors_for(rows.size()) - 1];
    }

    // A tile that the diagonal crosses, or an edge tile that goes to several blocks of C, passes through a scratch
    // tile.
    [[gnu::noinline]] void multiply_with_structure(const T* a, const T* b, Range all_rows, Range cols,
                                                   const void* ahead) const {
        const ProductKernels<T>& kernel = kernels<T>().products;
        const Band band = product_.band;
        Range rows = band.rows_of(cols).within(all_rows);
        if (rows.empty()) return;
        const Index skipped = (rows.begin - all_rows.begin) & -Index{kernel.lanes};
        rows.begin = all_rows.begin + skipped;
        a += skipped;
        T* const c = corner(rows, cols);
        if (args_.targets != nullptr ? suits_packed_tile(rows, cols, ahead)
                                     : band.common_rows(cols).within(rows).size() == rows.size())
            return kernel_for(rows, cols, ahead)(args_, a, b, c, rows.size(), ahead);

        const BlockSum& targets = args_.targets != nullptr ? *args_.targets : one_block;
        constexpr Index scratch_step = max_tile_vectors * cache_line / sizeof(T);
        alignas(cache_line) T scratch[scratch_step * max_tile_cols];
        TileArgs<T> args = args_;
        args.c_step = scratch_step;
        args.c_ahead = 0;
        args.alpha = 1;
        args.beta = 0;
        kernel_for(rows, cols, ahead)(args, a, b, scratch, rows.size(), ahead);
        for (int t = 0; t < targets.count; ++t)
            kernel.merge(rows.size(), cols.size(), scratch, scratch_step, Real<T>(targets.signs[t]) * args_.alpha,
                         args_.beta, c + targets.offsets[t], args_.c_step, band.from(rows.begin, cols.begin));
    }

    const Product<T>& product_;
    TileArgs<T> args_;
    bool plain_;
};

}  // namespace hpc::level3
