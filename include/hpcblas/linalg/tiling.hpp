// A tiling is a value: a nested, possibly irregular partition of the three index ranges of a product.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <memory>
#include <utility>
#include <vector>

namespace hpcblas {

// The rows of C, its columns, and the index that is summed over.
enum Axis : unsigned char { along_m, along_n, along_k };

// A number for each axis.
using Extents = std::array<std::size_t, 3>;

class Tiling {
public:
    // The length of each part, and how it is tiled in turn.
    using Parts = std::vector<std::pair<std::size_t, Tiling>>;

    // One tile, of any size.
    Tiling() = default;
    Tiling(Axis axis, Parts parts) : axis_(axis), parts_(std::make_shared<const Parts>(std::move(parts))) {}

    // Whether the parts add up to these extents at every level.
    bool fits(Extents extents) const {
        if (!parts_) return true;
        std::size_t left = extents[axis_];
        for (const auto& [length, inner] : *parts_) {
            extents[axis_] = length;
            if (length > left || !inner.fits(extents)) return false;
            left -= length;
        }
        return left == 0;
    }

    // Calls visit(start, extents) for each tile, in order.
    template <class Visit>
    void for_each_tile(Extents extents, const Visit& visit, Extents start = {}) const {
        if (!parts_) return visit(start, extents);
        for (const auto& [length, inner] : *parts_) {
            extents[axis_] = length;
            inner.for_each_tile(extents, visit, start);
            start[axis_] += length;
        }
    }

private:
    Axis axis_ = along_m;
    std::shared_ptr<const Parts> parts_;  // never changed, so copies and equal parts share it
};

// Blocks of at most `block`, in Goto's order: n outermost, then k, then m.
inline Tiling cache_blocking(Extents extents, Extents block) {
    Tiling tiling;
    for (const Axis axis : {along_m, along_k, along_n}) {
        const std::size_t step = std::max<std::size_t>(block[axis], 1);
        Tiling::Parts parts;
        for (std::size_t left = extents[axis]; left > 0; left -= parts.back().first)
            parts.emplace_back(std::min(step, left), tiling);
        tiling = Tiling(axis, std::move(parts));
    }
    return tiling;
}

// Halves the longest side until none is longer than `longest` (Frigo, Leiserson, Prokop and Ramachandran, 1999).
inline Tiling cache_oblivious(Extents extents, std::size_t longest) {
    std::map<Extents, Tiling> made;  // few shapes occur, so the value stays small
    const auto split = [&](const auto& self, Extents whole) -> Tiling {
        const auto axis = Axis(std::max_element(whole.begin(), whole.end()) - whole.begin());
        if (whole[axis] <= std::max<std::size_t>(longest, 1)) return {};
        if (const auto found = made.find(whole); found != made.end()) return found->second;
        Extents first = whole;
        Extents second = whole;
        first[axis] /= 2;
        second[axis] -= first[axis];
        return made[whole] = Tiling(axis, {{first[axis], self(self, first)}, {second[axis], self(self, second)}});
    };
    return split(split, extents);
}

}  // namespace hpcblas
