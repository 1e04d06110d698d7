// Put in front of src/abi/errors.cpp on Windows, so that the tests' own handlers can have the exported names.
#pragma once

#include "src/os/formats/pe.hpp"

#undef HPC_ALIAS
#define HPC_ALIAS(name, target) decltype(target) name
