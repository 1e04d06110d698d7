#include "src/runtime/neighbours.hpp"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <span>

#include "src/runtime/loaded.hpp"
#include "src/runtime/settings.hpp"

namespace hpc {
namespace {

using std::memory_order_relaxed;
using Getter = int();

struct Neighbour {
    std::atomic<Getter*> count;
    std::atomic<int> usual;  // its default, or any higher count that it has had
    std::atomic<int> overruled;
};

constinit Neighbour neighbours[8]{};
constinit std::atomic<std::uint64_t> changes_seen = 0;

// As OpenBLAS and OpenMP choose it. The count cannot just be asked for, since it may be lowered already.
int default_count(std::initializer_list<const char*> variables, int most) {
    for (const char* variable : variables)
        if (const os::Variable text(variable); text.value != nullptr && std::strtol(text.value, nullptr, 10) > 0)
            return int(min(std::strtol(text.value, nullptr, 10), most));
    return most;
}

// The function that tells how many threads a library's own BLAS would use, with its default. OpenBLAS has one, unless
// it was built on OpenMP. For that, and for PyTorch's MKL, it is OpenMP's.
std::pair<Getter*, int> getter_of(const os::LoadedObject& library) {
    const auto openblas = [&](const char* what) {
        void* found = nullptr;
        for (const char* pattern : {"openblas_%s", "openblas_%s64_", "scipy_openblas_%s", "scipy_openblas_%s64_"}) {
            char name[48];
            std::snprintf(name, sizeof name, pattern, what);
            if (found == nullptr) found = library.defined(name);
        }
        return found;
    };
    constexpr int on_pthreads = 1, on_openmp = 2;
    auto* const parallel = reinterpret_cast<Getter*>(openblas("get_parallel"));
    auto* const processors = reinterpret_cast<Getter*>(openblas("get_num_procs"));
    auto* const config = reinterpret_cast<const char* (*)()>(openblas("get_config"));
    if (parallel != nullptr && processors != nullptr && config != nullptr && parallel() == on_pthreads) {
        const char* const most = std::strstr(config(), "MAX_THREADS=");
        const Index built_for = most != nullptr ? std::strtol(std::strchr(most, '=') + 1, nullptr, 10) : max_threads;
        return {reinterpret_cast<Getter*>(openblas("get_num_threads")),
                default_count(
                    {"OPENBLAS_NUM_THREADS", "GOTO_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_DEFAULT_NUM_THREADS"},
                    int(min(processors(), built_for)))};
    }
    if (parallel != nullptr ? parallel() != on_openmp : std::strstr(library.path, "libtorch") == nullptr) return {};
    auto* const cpus = reinterpret_cast<Getter*>(library.found_from("omp_get_num_procs"));
    if (cpus == nullptr) return {};
    return {reinterpret_cast<Getter*>(library.found_from("omp_get_max_threads")),
            default_count({"OMP_NUM_THREADS"}, cpus())};
}

// Two threads may scan at once. That is harmless, since both store the same results.
[[gnu::noinline]] void look_again() {
    const os::KeepErrno unchanged;
    Getter* loaded[std::size(neighbours)] = {};
    Getter** end = loaded;
    for (const char* name : {"dgemm_", "dgemm_64_", "scipy_dgemm_", "scipy_dgemm_64_"}) {
        for (int object = 0; void* const dgemm = next_definition(name, object);) {
            const auto [getter, usual] = getter_of(os::object_at(dgemm));
            if (getter == nullptr || end == std::end(loaded) || std::find(loaded, end, getter) != end) continue;
            Neighbour& place = neighbours[end - loaded];
            *end++ = getter;
            if (place.count == getter) continue;
            place.usual = usual;
            place.overruled = 0;
            place.count = getter;
        }
    }
    for (Neighbour& gone : std::span(neighbours).subspan(end - loaded)) gone.count = nullptr;
}

// Calls visit(neighbour, its count now). A getter may be called only if no library has gone since it was found.
template <class Visit>
void for_neighbours(const Visit& visit) {
    if (const std::uint64_t changes = os::changes_of_objects(); changes != changes_seen) {
        look_again();
        changes_seen = changes;
    }
    for (Neighbour& each : neighbours)
        if (Getter* const getter = each.count.load(std::memory_order_acquire)) visit(each, getter());
}

}  // namespace

int limit_of_neighbours() {
    Index limit = max_threads;
    for_neighbours([&](Neighbour& each, int count) {
        const int overruled = each.overruled.load(memory_order_relaxed);
        if (count > each.usual.load(memory_order_relaxed)) each.usual.store(count, memory_order_relaxed);
        if (count == overruled) return;
        if (overruled != 0) each.overruled.store(0, memory_order_relaxed);
        if (count > 0 && count < each.usual.load(memory_order_relaxed)) limit = min(limit, count);
    });
    return int(limit);
}

void overrule_neighbours() {
    for_neighbours([](Neighbour& each, int count) { each.overruled = count; });
}

void follow_neighbours() {
    for_neighbours([](Neighbour& each, int /*count*/) { each.overruled = 0; });
}

}  // namespace hpc
