// The other BLAS and LAPACK libraries in the process, and the host's own definitions of their names.
#pragma once

#include "src/os/os.hpp"

namespace hpc {

// Until visit returns true.
template <class Visit>
void for_each_object(Visit visit) {
    os::for_each_object(
        [](const os::LoadedObject& object, void* context) { return (*static_cast<Visit*>(context))(object); }, &visit);
}

// The library, or the program that it was linked into.
os::LoadedObject own_object();

// This copy of the library, another, or one of the aliases that stand for it under a system's names.
bool is_ours(const os::LoadedObject& object);

// The next definition of `name` outside hpcblas, or null. `object` counts the objects searched, and starts at 0. Unlike
// RTLD_NEXT, it finds those that were loaded RTLD_LOCAL, as Python's extensions are.
void* next_definition(const char* name, int& object);

// Whether the address lies in another shared library that is itself a BLAS or a LAPACK.
bool is_in_linear_algebra_library(const void* address);

// Visits the files that are named as a BLAS or a LAPACK is, other than hpcblas's. `visit` must load nothing.
void for_other_blas_files(void (*visit)(const char* path));

}  // namespace hpc
