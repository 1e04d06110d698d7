#pragma once

#include "src/runtime/dispatch.hpp"

namespace hpc {

// Fills `dispatch` from the CPU and the settings, the first time that it is called.
void initialize();

}  // namespace hpc
