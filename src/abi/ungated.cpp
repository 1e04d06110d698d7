// Without gates, each exported name is hpcblas's own routine, or Netlib's, which is linked in.
#include <cstdio>

#include "src/abi/others.hpp"
#include "src/runtime/loaded.hpp"

namespace hpc::abi {

// cmake/abi/netlib.py renames those of Netlib's routines that hpcblas has too.
void* other_lapack_routine(const char* routine, int integer_bits) {
    char name[64];
    std::snprintf(name, sizeof name, "netlib_%s_", routine);
    if (void* const linked = integer_bits == 32 ? own_object().defined(name) : nullptr) return linked;
    std::snprintf(name, sizeof name, "scipy_%s%s", routine, integer_bits == 64 ? "_64_" : "_");
    int object = 0;
    return next_definition(name, object);
}

void forget_routes() {}

}  // namespace hpc::abi
