// Windows has no preload, so the Python package has each extension module's imports of OpenBLAS bound to hpcblas
// instead. The rule is the gates': only where the displaced library is known to have our convention.
#include <algorithm>
#include <atomic>
#include <cstdarg>
#include <cstdio>
#include <string_view>
#include <utility>

#include "src/os/windows/pe.hpp"
#include "src/runtime/dispatch.hpp"
#include "src/runtime/loaded.hpp"
#include "src/runtime/profile.hpp"
#include "timed_names.hpp"

namespace hpc::abi {
namespace {

// A routine that stays the wheel's own is bound to a stub, so that the profile can time it.
struct Stub {
    std::atomic<void*> target;
    char name[32];
};

constinit Stub stubs[2 * std::size(timed_names)]{};

// A subroutine of LAPACK takes only pointers and lengths, and never more than these.
template <std::size_t>
using Word = std::uintptr_t;
constexpr std::size_t most_arguments = 40;

template <std::size_t... I>
[[gnu::noinline]] void call_through(const Stub& stub, Word<0> first, std::va_list rest,
                                    std::index_sequence<I...> /*arguments*/) {
    const Word<0> words[] = {(I == 0 ? first : va_arg(rest, Word<I>))...};
    auto* const target = reinterpret_cast<void (*)(Word<I>...)>(stub.target.load());
    if (dispatch.direct || !profile::PassedOn::is_outermost()) return target(words[I]...);
    const profile::PassedOn timer(stub.name);
    target(words[I]...);
}

template <std::size_t Number>
void enter_stub(Word<0> first, ...) {
    std::va_list rest;
    va_start(rest, first);
    call_through(stubs[Number], first, rest, std::make_index_sequence<most_arguments>{});
    va_end(rest);
}

template <std::size_t... Number>
void* stub_for(std::string_view name, void* target, std::index_sequence<Number...> /*numbers*/) {
    static constexpr void (*entries[])(Word<0>, ...) = {enter_stub<Number>...};
    std::string_view routine = name;
    if (routine.starts_with("scipy_")) routine.remove_prefix(std::size("scipy"));
    const bool is_wide = routine.ends_with("_64_");
    routine.remove_suffix(is_wide ? std::size("_64") : 1);
    const auto* const found = std::ranges::find(timed_names, routine);
    if (found == std::end(timed_names)) return target;
    const std::size_t number = 2 * (found - timed_names) + (is_wide ? 1 : 0);
    Stub& stub = stubs[number];
    if (void* none = nullptr; stub.target.compare_exchange_strong(none, target))
        std::snprintf(stub.name, sizeof stub.name, "%s", name.data());
    return stub.target == target ? reinterpret_cast<void*>(entries[number]) : target;
}

// Only pip's builds of OpenBLAS have names that tell the width of their integers.
bool is_known(const os::LoadedObject& library) {
    if (is_ours(library)) return false;
    if (library.defined({"scipy_openblas_get_config", "scipy_openblas_get_config64_", "openblas_get_config64_"}) !=
        nullptr)
        return true;
    static constinit std::atomic<bool> has_said = false;
    const bool is_blas = library.found_from("dgemm_") != nullptr || library.found_from("cblas_dgemm") != nullptr;
    if (is_blas && !has_said.exchange(true))
        std::fprintf(
            stderr,
            "hpcblas: standing aside for %s, since only the OpenBLAS in pip's wheels is known to have our convention\n",
            library.path);
    return false;
}

void* choose(const os::LoadedObject& /*library*/, const char* symbol, void* bound) {
    const std::string_view name = symbol;
    // OpenBLAS keeps its own controls, which hpcblas follows. Its geadd has had two sets of arguments.
    const auto has = [=](std::string_view word) { return name.find(word) != std::string_view::npos; };
    if (!(name.starts_with("scipy_") || name.ends_with("64_")) || has("openblas") || has("geadd") || has("xerbla"))
        return bound;
    void* const own = own_object().defined(symbol);
    return own != nullptr ? own : stub_for(name, bound, std::make_index_sequence<std::size(stubs)>{});
}

}  // namespace
}  // namespace hpc::abi

// For the module with that handle, or with null for all. Returns how many imports were rebound.
extern "C" int hpcblas_serve_imports(const void* module) {
    using namespace hpc;
    int changed = 0;
    const auto rebind = [&](const os::LoadedObject& object) {
        if (object.size != 0 && !is_ours(object)) changed += os::rebind_imports(object, abi::is_known, abi::choose);
        return false;
    };
    if (module != nullptr) rebind(os::object_at(module));
    else for_each_object(rebind);
    return changed;
}
