// Looks for symbols in the objects that the process has already loaded. RTLD_NEXT would miss those loaded RTLD_LOCAL,
// as Python's extensions are.
#pragma once

namespace hpc::abi {

// The next definition of `name` outside hpcblas, or null. `object` counts the objects searched, and starts at 0.
void* next_definition(const char* name, int& object);

// Whether the address lies in a shared library that is itself a BLAS or a LAPACK.
bool is_in_linear_algebra_library(const void* address);

}  // namespace hpc::abi
