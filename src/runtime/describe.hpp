#pragma once

#include <cstdio>

namespace hpc {

// The CPU, kernel set, block sizes and threads, with `prefix` before each line.
void describe(std::FILE* stream, const char* prefix);

}  // namespace hpc
