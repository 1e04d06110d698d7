// What hpcblas run --profile prints.
#include <algorithm>
#include <cstdio>
#include <vector>

#include "src/tool/commands.hpp"

namespace hpc::tool {

void print_profile(const profile::Table& table, double wall_seconds) {
    std::vector<const profile::Counters*> used;
    for (const profile::Counters& routine : table.routines)
        if (routine.calls > 0) used.push_back(&routine);
    if (table.processes == 0) {
        std::fputs(
            "hpcblas: no call was caught, because the library was never loaded. The program is probably linked\n"
            "statically or set-user-ID, or it clears its environment.\n",
            stderr);
        return;
    }
    if (used.empty()) {
        std::fputs(
            "hpcblas: no call was caught, although the library was loaded. Probably the program made no BLAS call.\n"
            "Otherwise its BLAS is linked statically, opened with dlopen and dlsym, or has names of its own.\n",
            stderr);
        return;
    }
    std::ranges::sort(used, std::greater{},
                      [](const profile::Counters* routine) { return routine->nanoseconds.load(); });
    std::fprintf(stderr, "hpcblas: %-22s %12s %11s %9s\n", "routine", "calls", "seconds", "GFLOP/s");
    double total = 0;
    for (const profile::Counters* routine : used) {
        const auto nanoseconds = double(routine->nanoseconds);
        std::fprintf(stderr, "hpcblas: %-22.39s %12lu %11.6f %9.2f\n", routine->name, routine->calls.load(),
                     nanoseconds / 1e9, double(routine->flops) / std::max(nanoseconds, 1.0));
        total += nanoseconds / 1e9;
    }
    std::fprintf(stderr, "hpcblas: %.3f s in these calls, summed over callers; the program ran for %.3f s\n", total,
                 wall_seconds);
}

}  // namespace hpc::tool
