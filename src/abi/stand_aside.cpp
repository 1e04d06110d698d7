// Tells the hosts that hpcblas cannot serve rightly. The host's BLAS is asked by calls that are harmless under either
// convention, so that it need not be known by name.
#include <cstdio>
#include <cstring>
#include <initializer_list>

#include "src/abi/gate.hpp"
#include "src/runtime/system.hpp"

namespace hpc::abi {
namespace {

// A host's BLAS may itself call hpcblas, as its back end.
constinit PerThread probing;

// n is 1 as a 32-bit integer, and negative as a 64-bit one.
bool takes_wide_integers(void* dasum) {
    const std::int64_t n = -(std::int64_t{1} << 32) + 1;
    const std::int64_t step = 1;
    const double x = 1;
    return reinterpret_cast<double (*)(const void*, const void*, const void*)>(dasum)(&n, &x, &step) == 0;
}

// n is 0 in either place. Only a function that returns through its first argument clears the mark.
bool returns_through_first_argument(void* zdotc) {
    double first[2] = {0, 1};
    const std::int64_t zero = 0;
    using Word = const void*;
    reinterpret_cast<void (*)(void*, Word, Word, Word, Word, Word)>(zdotc)(first, &zero, &zero, &zero, &zero, &zero);
    return first[1] == 0;
}

// geadd has had its two transpose arguments since OpenBLAS 0.3.34.
bool has_older_arguments(void* geadd) {
    const LoadedObject library = object_at(geadd);
    for (const char* name : {"openblas_get_config", "openblas_get_config64_", "scipy_openblas_get_config",
                             "scipy_openblas_get_config64_"}) {
        int major = 0;
        int minor = 0;
        int patch = 0;
        auto* config = reinterpret_cast<const char* (*)()>(find_from(library, name));
        if (config != nullptr && std::sscanf(config(), "OpenBLAS %d.%d.%d", &major, &minor, &patch) == 3)
            return major == 0 && (minor < 3 || (minor == 3 && patch < 34));
    }
    return true;
}

enum Reason { none, wide_integers, hidden_result, older_arguments };

Reason reason_to_stand_aside(const Symbol& symbol, const LoadedObject& caller, void* other) {
    void* const dasum = displaced_definition("dasum_", caller);
    if (symbol.doubt == Doubt::arguments && has_older_arguments(other)) return older_arguments;
    if (std::strstr(symbol.name(), "64") != nullptr || std::strstr(symbol.name(), "scipy_") != nullptr) return none;
    if (dasum != nullptr && takes_wide_integers(dasum)) return wide_integers;
    void* const zdotc = symbol.doubt == Doubt::complex_result ? displaced_definition("zdotc_", caller) : nullptr;
    const bool is_fortran = std::strstr(symbol.name(), "cblas_") == nullptr;
    return zdotc != nullptr && is_fortran && returns_through_first_argument(zdotc) ? hidden_result : none;
}

void say_once(Reason reason, void* other) {
    static constinit std::atomic<bool> said[older_arguments + 1]{};
    constexpr const char* texts[] = {"", "all calls, since it has 64-bit integers under the plain names",
                                     "complex dot products, since it returns them through a hidden argument",
                                     "geadd, since its arguments differ"};
    if (!said[reason].exchange(true))
        std::fprintf(stderr, "hpcblas: standing aside for %s in %s\n", object_at(other).path, texts[reason]);
}

}  // namespace

bool has_wide_integers(const LoadedObject& library) {
    const PerThread::Scope guard(probing, 1);
    void* const dasum = find_from(library, "dasum_");
    return dasum != nullptr && takes_wide_integers(dasum);
}

void* stand_aside(const Symbol& symbol, const LoadedObject& caller) {
    if (caller.was_linked_with_us || probing.get() != 0 || !is_in_front()) return nullptr;
    void* const other = displaced_definition(symbol.name(), caller);
    if (other == nullptr) return nullptr;
    const PerThread::Scope guard(probing, 1);
    const Reason reason = reason_to_stand_aside(symbol, caller, other);
    if (reason == none) return nullptr;
    say_once(reason, other);
    return other;
}

}  // namespace hpc::abi
