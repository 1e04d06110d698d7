// The loops of the panels route. They use the stack, and never allocate or lock.
#pragma once

#include <bit>

#include "src/level3/plan.hpp"
#include "src/level3/tiles.hpp"

namespace hpc::level3 {

// Going downwards, this many rows of A stay in L1 for the later strips of columns.
inline Index rows_in_level1(Index row_bytes, Index mr) { return max(dispatch.caches.level1 / 2 / row_bytes, mr); }

// The loops over one block of k, in a cell of C.
template <class T>
class PanelWalk {
public:
    PanelWalk(const Product<T>& p, const Plan& plan, const Cell& block, bool is_first, const Panels<T>& b, T* buffer)
        : p_(p),
          plan_(plan),
          block_(block),
          buffer_(buffer),
          lanes_(kernels<T>().products.lanes),
          width_(min(plan.mr, round_up(block.rows.size(), lanes_))),
          source_(in_place(p.a, block.depth.begin)),
          b_(b),
          tiles_(p, block.depth, is_first, a_for({}), b) {
        tiles_.prefetch_by(source_.depth_step * sizeof(T));
        tiles_.prefetch_c_from(2 * plan.mr);
    }

    [[gnu::always_inline]] void run() {
        const Range all = block_.rows;
        for (Index top = all.begin; top < all.end;) {
            const bool is_top = top == all.begin;
            const Range rows{top, top + height_at(top) - (is_top ? misaligned_rows() : 0)};
            if (plan_.pack_a) pack(p_.a, nullptr, rows, block_.depth, width_, buffer_);
            multiply_panel(rows, p_.band.cols_of(rows).within(block_.cols));
            top = rows.end + (is_top ? run_down(rows.end) : 0);
        }
    }

private:
    Panels<T> a_for(Range rows) const {
        return plan_.pack_a ? packed_at<T>(buffer_, rows, block_.depth, width_) : source_;
    }

    Index height_at(Index top) const {
        const Index left = block_.rows.end - top;
        return p_.a.form == Form::prepacked ? min(left, plan_.mr) : next_height(left, plan_.mr, lanes_);
    }

    // Shortening the first panel by this many rows aligns the loads of all the others, at the price of one more vector
    // per column.
    Index misaligned_rows() const {
        constexpr Index vectors_to_repay = 24;
        const bool aligns = block_.rows.size() >= vectors_to_repay * lanes_ && !plan_.pack_a &&
                            p_.a.form == Form::general && p_.band.is_whole();
        return aligns
                   ? Index(std::bit_cast<std::uintptr_t>(&p_.a.matrix(block_.rows.begin, 0)) / sizeof(T)) & (lanes_ - 1)
                   : 0;
    }

    // Goes down a strip of columns with one repeating call of a tile, for all but the last two panels. Returns the rows
    // that it did.
    Index run_down(Index top) {
        const Index count = (block_.rows.end - top) / plan_.mr - 2;
        if (count < 2 || plan_.pack_a || !tiles_.can_repeat()) return 0;
        const Range cols = block_.cols;
        if (!plan_.downwards && (cols.size() > plan_.nr || plan_.prefetch)) return 0;
        const Index in_level1 = rows_in_level1(block_.depth.size() * sizeof(T), plan_.mr) / plan_.mr;
        for (const Range panels : Steps({0, count}, cols.size() > plan_.nr ? in_level1 : count)) {
            const Index first = top + panels.begin * plan_.mr;
            for (Index j = cols.begin, width = 0; j < cols.end; j += width) {
                width = next_width(cols.end - j, plan_.nr);
                tiles_.multiply_run(source_, b_, {first, first + plan_.mr}, {j, j + width}, nullptr, panels.size(),
                                    plan_.mr, 0);
            }
        }
        return count * plan_.mr;
    }

    // The panel of A to prefetch: two further down, or else at the top of the next block of k.
    const char* panel_to_fetch(Index top) const {
        if (!plan_.prefetch || source_.row_step != 1) return nullptr;
        const Index later = top + 2 * plan_.mr;
        if (later < block_.rows.end) return reinterpret_cast<const char*>(source_.at(later));
        const Index wrapped = block_.rows.begin + (later - block_.rows.end) / plan_.mr * plan_.mr;
        return reinterpret_cast<const char*>(source_.at(wrapped) + block_.depth.size() * source_.depth_step);
    }

    [[gnu::always_inline]] void multiply_panel(Range rows, Range cols) {
        const ProductKernels<T>& kernel = kernels<T>().products;
        const Panels<T> a = a_for(rows);
        const bool b_is_packed = plan_.pack_b || p_.b.form == Form::prepacked;
        const Index widest = b_is_packed ? plan_.nr : kernel.cols[kernel.vectors_for(rows.size()) - 1];
        // Each of the first tiles fetches one cache line from every column of a later panel.
        const char* fetch = panel_to_fetch(rows.begin);
        Index lines_left = fetch != nullptr ? ceil_div(plan_.mr * sizeof(T), cache_line) : 0;
        // Columns that the diagonal does not cross.
        const Range uncut = p_.band.transposed().common_rows(rows).within(cols);
        for (Index j = cols.begin; j < cols.end;) {
            const Index width = b_is_packed ? min(cols.end - j, widest) : next_width(cols.end - j, widest);
            const Index count = lines_left > 0 || j < uncut.begin ? 1
                                : uncut.end == cols.end           ? alike_tiles(cols.end - j, widest)
                                                                  : max(1, (uncut.end - j) / width);
            if (count > 1) tiles_.multiply_run(a, b_, rows, {j, j + width}, nullptr, count, 0, width);
            else tiles_.multiply(a.at(rows.begin), b_.at(j), rows, {j, j + width}, lines_left-- > 0 ? fetch : nullptr);
            fetch += lines_left > 0 ? cache_line : 0;
            j += count * width;
        }
    }

    const Product<T>& p_;
    const Plan& plan_;
    Cell block_;
    T* buffer_;
    Index lanes_, width_;
    Panels<T> source_, b_;
    Tiles<T> tiles_;
};

template <class T>
[[gnu::noinline]] void multiply_by_panels(const Product<T>& p, const Plan& plan, const Cell& cell) {
    constexpr Index room = stack_bytes / sizeof(T);
    alignas(cache_line) T buffer[room];
    for (const Range cols : Steps(cell.cols, plan.nc)) {
        for (const Range depth : Steps(cell.depth, plan.kc)) {
            const Panels<T> b =
                plan.pack_b ? pack(p.b, nullptr, cols, depth, plan.nr, buffer + room / 2) : in_place(p.b, depth.begin);
            PanelWalk<T>(p, plan, {cell.rows, cols, depth}, depth.begin == cell.depth.begin, b, buffer).run();
        }
    }
}

}  // namespace hpc::level3
