// A right-looking factorization whose panels overlap its updates (Strazdins, 1998). While most threads apply a panel to
// the columns further right, the others apply it to the next panel and factor that. They join the rest when they end.
#pragma once

#include "src/lapack/policy.hpp"

namespace hpc::lapack {

struct Panelling {
    Index steps;   // columns to factor
    Index cols;    // columns to update
    Index width;   // of a panel. It must not depend on the threads, or the bits would
    Index cycles;  // of the whole factorization
    // Updating and factoring a panel takes as long as updating this many times as many columns.
    Index panel_cost;
};

// factor(panel) returns whether to go on, and update(panel, cols) applies a factored panel. Each may use threads.
template <class Factor, class Update>
void factor_by_panels(const Panelling& plan, const Factor& factor, const Update& update) {
    const Team team(plan.cycles);
    bool goes_on = factor(Range{0, min(plan.width, plan.steps)});
    for (Index first = 0; goes_on && first < plan.steps; first += plan.width) {
        const Range panel{first, min(first + plan.width, plan.steps)};
        const Range next{panel.end, min(panel.end + plan.width, plan.steps)};
        const Range rest{next.end, plan.cols};
        const auto look_ahead = [&] {
            update(panel, next);
            goes_on = factor(next);
        };
        if (next.empty()) {
            if (!rest.empty()) update(panel, rest);
        } else if (rest.empty()) {
            look_ahead();
        } else {
            const Index load = plan.panel_cost * next.size();
            team.overlap(int(ceil_div(team.size() * load, load + rest.size())), look_ahead,
                         [&] { update(panel, rest); });
        }
    }
}

// Narrow panels make a slow gemm, and wide ones leave threads idle at the start and the end.
inline Index panel_width(Index order) {
    // Aim for 10 panels, and for more once they are wide enough for a fast gemm.
    constexpr Range panels{10, 20};
    constexpr Index fast_width = 64;
    const Index narrowest = crossovers().narrowest_panel;
    const Index wanted = max(min(order / panels.begin, fast_width), order / panels.end);
    return clamp(round_up(wanted, narrowest), narrowest, crossovers().widest_panel);
}

}  // namespace hpc::lapack
