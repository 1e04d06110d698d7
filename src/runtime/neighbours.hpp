// The copies of OpenBLAS in the process, and PyTorch. threadpoolctl and others limit those by calling them directly,
// which no preload sees, so hpcblas watches their counts and keeps within any that has been lowered.
#pragma once

namespace hpc {

// Their idle workers spin for this power of two of cycles, if hpcblas has a say.
inline constexpr int openblas_spin_exponent = 20;

// max_threads if none has been lowered.
int limit_of_neighbours();

// A count that is given to hpcblas itself holds until theirs change again.
void overrule_neighbours();
void follow_neighbours();

}  // namespace hpc
