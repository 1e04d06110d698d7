// The companion is Netlib's LAPACK, built over hpcblas. The system's liblapack.so.3 is never opened, since it may be
// another BLAS.
#include <cstdio>
#include <cstring>

#include "src/abi/gates/gate.hpp"
#include "src/os/linux/elf.hpp"
#include "src/runtime/loaded.hpp"

namespace hpc::abi {

void* from_companion(const char* name) {
    const char* cause = nullptr;
    if (void* const found = os::definition_beside_us(HPCBLAS_COMPANION, name, cause)) return found;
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
