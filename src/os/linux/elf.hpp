// What only ELF can tell of the loaded objects, mostly for the gates.
#pragma once

#include "src/os/os.hpp"

namespace hpc::os {

// Whether the object defines or imports the name.
bool mentions(const LoadedObject& object, const char* name);

// Whether one of the libraries that it was linked with has that in its name.
bool needs_library(const LoadedObject& object, const char* part_of_name);

// The first definition in the global scope, and the one after hpcblas's.
void* first_global_definition(const char* name);
void* next_global_definition(const char* name);

// From the file of that name beside this library's real one, which is opened privately the first time. Null, with a
// `cause`, if either is missing. There can be only one such file.
void* definition_beside_us(const char* file, const char* name, const char*& cause);

// What a new thread may need.
std::size_t thread_local_bytes();

}  // namespace hpc::os
