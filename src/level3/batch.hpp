// Threads across the members of a batch. A member's bits are the same whether or not it has the threads to itself.
#pragma once

#include "src/runtime/pool.hpp"

namespace hpc::level3 {

template <class T>
Index cycles_of_members(Index members, Index m, Index n, Index k) {
    constexpr Index cycles_per_call = 50;
    constexpr Index cap = Index{1} << 24;  // far beyond any decision, and safe from overflow
    return min(members, cap) * min(cycles_per_call + cycles_to_multiply<T>(m, n, k), cap);
}

// Calls compute(range of members). A few large members go one by one, each on all the threads.
template <class Compute>
void for_members(Index members, Index cycles, const Compute& compute) {
    if (const Team team(cycles); members >= 2 * Index{team.size()} || !worth_threads(cycles / max(members, 1) / 64)) {
        const Index pieces = min(members, 8 * Index{team.size()});
        return team.for_each(pieces, [&](Index piece) { compute(share({0, members}, piece, pieces, 1)); });
    }
    compute({0, members});
}

}  // namespace hpc::level3
