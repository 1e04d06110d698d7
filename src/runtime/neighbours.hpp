// The copies of OpenBLAS in the process, and PyTorch. threadpoolctl and others limit those by calling them directly,
// which no preload sees, so hpcblas watches their counts and keeps within any that has been lowered.
#pragma once

namespace hpc {

// The OPENBLAS_THREAD_TIMEOUT that hpcblas sets: OpenBLAS's idle workers spin for 2 to this power cycles.
inline constexpr int openblas_spin_exponent = 20;

// max_threads if none has been lowered.
int limit_of_neighbours();

// A thread count that is set on hpcblas itself overrides theirs until one of theirs changes.
void overrule_neighbours();
void follow_neighbours();

}  // namespace hpc
