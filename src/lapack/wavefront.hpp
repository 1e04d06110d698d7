// The bulge chases of the two-stage reductions, on threads (Haidar, Ltaief and Dongarra, 2011).
#pragma once

#include "src/lapack/policy.hpp"

namespace hpc::lapack {

// Sweep s has a step for each `width` of the rows after s. Its step t must follow step t + 2 of the sweep before.
struct Wavefront {
    Index order, width;
    Index step_cycles;  // 0 keeps it on one thread

    Range rows_of(Index sweep, Index step) const {
        return {sweep + 1 + step * width, min(sweep + 1 + (step + 1) * width, order)};
    }
    Index steps_in(Index sweep) const { return ceil_div(order - 1 - sweep, width); }

    // Calls make(sweep, rows) for each step. Tiles of a few sweeps and steps are skewed, so that those on one
    // antidiagonal are independent.
    template <class Make>
    void run(const Make& make) const {
        constexpr Index lag = 2, sweeps = 2;
        const Index length =
            round_up(max(ceil_div(8 * Index{dispatch.tuning.costs.thread_cycles}, sweeps * max(step_cycles, 1)), 1),
                     lag * sweeps);
        const Index groups = ceil_div(order - 1, sweeps);
        const Team team(step_cycles * steps_in(0) / 2, steps_in(0) / (length + lag * sweeps));
        if (team.size() == 1) {
            for (Index sweep = 0; sweep + 1 < order; ++sweep)
                for (Index step = 0; step < steps_in(sweep); ++step) make(sweep, rows_of(sweep, step));
            return;
        }
        // Each group of sweeps starts this many steps behind the one before.
        const Index spacing = length + lag * sweeps;
        for (Index front = 0, oldest = 0; oldest < groups; front += length) {
            const Index count = min(front / spacing + 2, groups) - oldest;
            team.for_each(count, [&](Index which) {
                const Index group = oldest + which;
                for (Index sweep = group * sweeps; sweep < min((group + 1) * sweeps, order - 1); ++sweep) {
                    const Index first = front - group * length - lag * sweep;
                    for (Index step = max(first, 0); step < min(first + length, steps_in(sweep)); ++step)
                        make(sweep, rows_of(sweep, step));
                }
            });
            while (oldest < groups && front + length - oldest * spacing - lag * sweeps >= steps_in(oldest * sweeps))
                ++oldest;
        }
    }
};

}  // namespace hpc::lapack
