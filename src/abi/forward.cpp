// Finds a LAPACK routine that hpcblas does not implement: in the host's own LAPACK, or else in the companion, which is
// Netlib's built over hpcblas. The system's liblapack.so.3 is never opened, since it may be another BLAS.
#include <dlfcn.h>

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

#include "src/abi/gate.hpp"

namespace hpc::abi {
namespace {

const char* file_name(const char* path) {
    const char* slash = std::strrchr(path, '/');
    return slash != nullptr ? slash + 1 : path;
}

// Beside the real file of this library, whatever link it was loaded through and wherever the program has moved since.
void companion_path(char (&path)[PATH_MAX]) {
    const char* own = object_at(reinterpret_cast<void*>(companion_path)).path;
    char link[PATH_MAX] = ".";
    dlinfo(dlopen(own, RTLD_LAZY | RTLD_NOLOAD), RTLD_DI_ORIGIN, link);
    std::snprintf(link + std::strlen(link), sizeof link - std::strlen(link), "/%s", file_name(own));
    if (realpath(link, path) == nullptr) std::strcpy(path, link);  // NOLINT: they have one size
    const std::size_t folder = file_name(path) - path;
    std::snprintf(path + folder, PATH_MAX - folder, HPCBLAS_COMPANION);
}

[[gnu::noinline]] void* from_companion(const char* name) {
    const InLoader marked;
    static constinit std::atomic<void*> companion = nullptr;
    if (companion == nullptr) {
        char path[PATH_MAX];
        companion_path(path);
        companion = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    }
    void* found = companion != nullptr ? dlsym(companion, name) : nullptr;
    // A companion that lacks the routine would lead back to our own gate.
    if (found != nullptr && std::strcmp(file_name(object_at(found).path), HPCBLAS_COMPANION) == 0) return found;
    const char* cause = dlerror();
    std::fprintf(stderr, "hpcblas: cannot run %s: %s\n", name,
                 cause != nullptr ? cause : HPCBLAS_COMPANION " lacks it");
    return nullptr;
}

// After a tail call, or from a library that leaves its LAPACK to whoever loads it, the caller's scope tells nothing.
void* from_any_library(const char* name) {
    for (int object = 0; void* found = next_definition(name, object);)
        if (!has_wide_integers(object_at(found))) return keep_loaded(found);
    return nullptr;
}

}  // namespace

void* other_lapack_routine(const char* routine, int integer_bits) {
    for (const char* prefix : {"", "scipy_"}) {
        char name[64];
        std::snprintf(name, sizeof name, "%s%s%s", prefix, routine, integer_bits == 64 ? "_64_" : "_");
        if (void* found = from_any_library(name)) return found;
        if (*prefix != '\0' && integer_bits == 32) return from_companion(name + std::strlen(prefix));
    }
    return nullptr;
}

void* forward(const Symbol& symbol, const LoadedObject& caller) {
    // A definition in front of ours that leads here is a wrapper, which must not get the call back.
    const bool is_wrapped = is_in_front() && find_from({}, symbol.name()) != nullptr;
    void* found = nullptr;
    if (std::strcmp(file_name(caller.path), HPCBLAS_COMPANION) != 0)
        found = displaced_definition(symbol.name(), is_wrapped ? object_at(reinterpret_cast<void*>(forward)) : caller);
    if (found == nullptr && !caller.was_linked_with_us && !is_wrapped) found = from_any_library(symbol.name());
    return found != nullptr ? found : from_companion(symbol.name());
}

}  // namespace hpc::abi
