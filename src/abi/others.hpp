// What the exported routines need from whichever part leads a host's calls to them: gates/, or else ungated.cpp.
#pragma once

namespace hpc::abi {

// For a job that hpcblas's own routine leaves to another LAPACK. Null if there is none for that width of integer.
void* other_lapack_routine(const char* routine, int integer_bits);

// Has each caller's route chosen afresh.
void forget_routes();

}  // namespace hpc::abi
