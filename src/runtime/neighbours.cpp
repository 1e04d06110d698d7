#include "src/runtime/neighbours.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "src/runtime/clock.hpp"
#include "src/runtime/loaded.hpp"
#include "src/runtime/settings.hpp"
#include "src/runtime/system.hpp"

namespace hpc {
namespace {

using std::memory_order_relaxed;

// Every build of OpenBLAS exports these two variables by the same names.
struct Neighbour {
    const int* in_use;   // blas_cpu_number
    const int* started;  // blas_num_threads, which never falls
    std::atomic<int> overruled;

    int count() const { return __atomic_load_n(in_use, __ATOMIC_RELAXED); }
};

constexpr int max_neighbours = 8;
constinit Neighbour neighbours[max_neighbours]{};
constinit std::atomic<int> found = 0;

// One thread looks at a time, and the others go on with what is known.
[[gnu::noinline]] void look_for_new() {
    static constinit std::atomic<bool> looking = false;
    static constinit std::uint64_t loads_seen = 0;
    const KeepErrno unchanged;
    const InLoader marked;
    if (looking.exchange(true)) return;
    if (const std::uint64_t loads = load_totals().loads; std::exchange(loads_seen, loads) != loads) {
        for (int object = 0; void* in_use = next_definition("blas_cpu_number", object);) {
            const auto is_known = [&](const Neighbour& each) { return each.in_use == in_use; };
            void* started = find_from(object_at(in_use), "blas_num_threads");
            if (started == nullptr || found == max_neighbours || std::ranges::any_of(neighbours, is_known)) continue;
            neighbours[found].in_use = static_cast<int*>(keep_loaded(in_use));
            neighbours[found].started = static_cast<int*>(started);
            ++found;
        }
    }
    looking = false;
}

std::span<Neighbour> known() { return {neighbours, std::size_t(found.load(std::memory_order_acquire))}; }

}  // namespace

int limit_of_neighbours() {
    // Looking takes the loader's lock, and no library is loaded and then limited sooner than this.
    constexpr Index nanoseconds_between_looks = 1'000'000;
    static constinit std::atomic<Index> next_look = 0;
    if (const Index time = now(); time > next_look.load(memory_order_relaxed)) {
        next_look.store(time + nanoseconds_between_looks, memory_order_relaxed);
        look_for_new();
    }
    Index limit = max_threads;
    for (Neighbour& each : known()) {
        const int count = each.count();
        const int overruled = each.overruled.load(memory_order_relaxed);
        if (count == overruled) continue;
        if (overruled != 0) each.overruled.store(0, memory_order_relaxed);
        if (count > 0 && count < __atomic_load_n(each.started, __ATOMIC_RELAXED)) limit = min(limit, count);
    }
    return int(limit);
}

void overrule_neighbours() {
    look_for_new();
    for (Neighbour& each : known()) each.overruled = each.count();
}

void follow_neighbours() {
    look_for_new();
    for (Neighbour& each : known()) each.overruled = 0;
}

}  // namespace hpc
