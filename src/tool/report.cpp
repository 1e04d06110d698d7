// What hpcblas run --profile prints.
#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <span>
#include <vector>

#include "src/tool/commands.hpp"

namespace hpc::tool {

namespace {

// The slowest first.
std::vector<const profile::Counters*> used_among(std::span<const profile::Counters> routines) {
    std::vector<const profile::Counters*> used;
    for (const profile::Counters& routine : routines)
        if (routine.calls > 0) used.push_back(&routine);
    std::ranges::sort(used, std::greater{},
                      [](const profile::Counters* routine) { return routine->nanoseconds.load(); });
    return used;
}

void print_calls(const profile::Table& table, double wall_seconds) {
    const auto used = used_among(table.routines);
    if (table.processes == 0) {
        std::fputs(
            "hpcblas: no call was caught, because the library was never loaded. The program is probably linked\n"
            "statically or set-user-ID, or it clears its environment. On a system with no preload, it must link "
            "hpcblas.\n",
            stderr);
        return;
    }
    if (used.empty() && table.passed_on[0].calls == 0) {
        std::fputs(
            "hpcblas: no call was caught, although the library was loaded. Probably the program made no BLAS call.\n"
            "Otherwise its BLAS is linked statically, opened with dlopen and dlsym, or has names of its own.\n",
            stderr);
        return;
    }
    std::fprintf(stderr, "hpcblas: %-22s %12s %11s %9s\n", "routine", "calls", "seconds", "GFLOP/s");
    double total = 0;
    for (const profile::Counters* routine : used) {
        const auto nanoseconds = double(routine->nanoseconds);
        std::fprintf(stderr, "hpcblas: %-22.31s %12" PRIu64 " %11.6f %9.2f\n", routine->name, routine->calls.load(),
                     nanoseconds / 1e9, double(routine->flops) / std::max(nanoseconds, 1.0));
        total += nanoseconds / 1e9;
    }
    std::fprintf(stderr, "hpcblas: served %.0f%% of the run: %.3f s in these calls, summed over callers, of %.3f s\n",
                 100 * total / wall_seconds, total, wall_seconds);
}

}  // namespace

void print_profile(const profile::Table& table, double wall_seconds) {
    print_calls(table, wall_seconds);
    for (const profile::Counters* routine : used_among(table.passed_on))
        std::fprintf(stderr, "hpcblas: passed on %-12.31s %12" PRIu64 " %11.6f\n", routine->name, routine->calls.load(),
                     double(routine->nanoseconds) / 1e9);
    if (table.other_libraries[0].hash == 0) return;
    std::fputs("hpcblas: these BLAS and LAPACK libraries were loaded too:\n", stderr);
    for (const profile::Library& library : table.other_libraries)
        if (library.hash != 0) std::fprintf(stderr, "hpcblas:   %.503s\n", library.path);
}

}  // namespace hpc::tool
