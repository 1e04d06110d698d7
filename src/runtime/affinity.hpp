// The CPUs that the process's threads may run on.
#pragma once

#include "src/os/os.hpp"

namespace hpc {

using os::CpuSet;

// The main thread's CPUs, which taskset and an MPI rank's binding set, with those that OpenMP has pinned it away from.
CpuSet process_cpus();

// The same, whichever thread asks. But a main thread that has pinned itself to one CPU and still wants workers cannot
// mean them to share it, so they then get the CPUs that the process started with.
CpuSet worker_cpus();

}  // namespace hpc
