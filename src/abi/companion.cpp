// The companion is Netlib's LAPACK, built over hpcblas. The system's liblapack.so.3 is never opened, since it may be
// another BLAS.
#include <dlfcn.h>

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "src/abi/gate.hpp"
#include "src/runtime/loaded.hpp"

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

}  // namespace

void* from_companion(const char* name) {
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

void* other_lapack_routine(const char* routine, int integer_bits) {
    for (const char* prefix : {"", "scipy_"}) {
        char name[64];
        std::snprintf(name, sizeof name, "%s%s%s", prefix, routine, integer_bits == 64 ? "_64_" : "_");
        const bool is_plain = *prefix == '\0' && integer_bits == 32;
        for (int object = 0; void* found = next_definition(name, object);)
            if (!is_plain || difference_from_ours(found, integer_width) == nullptr) return found;
        if (*prefix != '\0' && integer_bits == 32) return from_companion(name + std::strlen(prefix));
    }
    return nullptr;
}

}  // namespace hpc::abi
