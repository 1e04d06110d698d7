#pragma once

#include <sys/types.h>

#include <csignal>

namespace hpc::os {

// Waits for one of the signals. Returns 0 for one that has reached the child already, as those from the terminal have.
int next_signal(const sigset_t& signals, pid_t child);

}  // namespace hpc::os
