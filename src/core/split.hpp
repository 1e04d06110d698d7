// Ways to cut a range of indices.
#pragma once

#include <cmath>

#include "kernels/kernel_set.hpp"

namespace hpc {

// Walks a range in steps of `size`; the last step may be shorter.
class Steps {
public:
    Steps(Range range, Index size) : rest_(range), size_(size) {}

    Steps begin() const { return *this; }
    Index end() const { return rest_.end; }
    bool operator!=(Index end) const { return rest_.begin < end; }
    void operator++() { rest_.begin += size_; }
    Range operator*() const { return {rest_.begin, min(rest_.begin + size_, rest_.end)}; }

private:
    Range rest_;
    Index size_;
};

// The step, a multiple of `unit`, that cuts `size` into equal blocks of about `limit` at most.
inline Index even_step(Index size, Index limit, Index unit = 1) {
    return size <= limit ? size : round_up(ceil_div(size, ceil_div(size, limit)), unit);
}

// Part `index` of `count` nearly equal parts that start a multiple of `unit` into the range. Some may be empty.
inline Range share(Range range, Index index, Index count, Index unit) {
    const Index units = ceil_div(range.size(), unit);
    const auto edge = [&](Index i) { return min(range.begin + ceil_div(units * i, count) * unit, range.end); };
    return {edge(index), edge(index + 1)};
}

// Like share(), for columns: each part holds an equal share of the triangle's or trapezoid's elements in those rows.
inline Range share_of_band(Range cols, Band band, Range rows, Index index, Index count, Index unit) {
    const auto height = [&](Index j) { return double(max(band.rows_of({j, j + 1}).within(rows).size(), 0)); };
    const double left = height(cols.begin);
    const double right = height(cols.end - 1);
    const bool is_narrow_band = band.below + band.above + 1 < rows.size();
    if (left == right || is_narrow_band) return share(cols, index, count, unit);
    // Where the heights stay full for a while, that part is a rectangle.
    const double width = double(cols.size());
    const double slope = std::fmin(magnitude(right - left), width);
    const double low = std::fmin(left, right);
    const double sloping_area = slope * (low + slope / 2);
    const double total = sloping_area + (width - slope) * (low + slope);
    const auto width_from_low_side = [&](double area) {
        return area <= sloping_area ? std::sqrt(low * low + 2 * area) - low
                                    : slope + (area - sloping_area) / (low + slope);
    };
    const auto edge = [&](Index i) {
        if (i == 0 || i == count) return i == 0 ? cols.begin : cols.end;
        const double area = total * double(i) / double(count);
        const double offset = left < right ? width_from_low_side(area) : width - width_from_low_side(total - area);
        return min(cols.begin + (Index(offset) + unit / 2) / unit * unit, cols.end);
    };
    return {edge(index), edge(index + 1)};
}

// The height of the next tile. A tile of one vector has too few accumulators to hide the FMA latency, so the tile
// before it gives up a vector.
inline Index next_height(Index rows_left, Index tallest, Index lanes) {
    if (rows_left <= tallest) return rows_left;
    return rows_left <= tallest + lanes && tallest > 2 * lanes ? tallest - lanes : tallest;
}

// For the same reason, the last two tiles of a row share their columns evenly.
inline Index next_width(Index cols_left, Index widest) {
    return cols_left <= widest ? cols_left : min(widest, (cols_left + 1) / 2);
}

// A lower bound on how many tiles from here on have the width that next_width gives.
inline Index alike_tiles(Index cols_left, Index widest) {
    if (cols_left < 2 * widest) return 1;
    const Index count = std::uint32_t(min(cols_left, 1 << 30)) / std::uint32_t(widest);
    return count * widest == cols_left ? count : count - 1;
}

// Where a recursion halves an order of more than `unit`: on a multiple of it, so that few tiles are partly filled.
inline Index halve(Index order, Index unit) { return max(unit, (order / 2 + unit / 2) / unit * unit); }

}  // namespace hpc
