// The subcommands of `hpcblas`. Each returns the exit status.
#pragma once

#include <string_view>

#include "src/runtime/profile.hpp"

namespace hpc::tool {

// `command` ends with a null, as argv does.
int run(char** command, bool with_profile);

void print_profile(const profile::Table& table, double wall_seconds);

int tune(std::string_view precisions, double seconds);

}  // namespace hpc::tool
