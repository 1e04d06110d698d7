// What only Windows's modules can do: they bind each import in a table, which can be rewritten.
#pragma once

#include "src/os/os.hpp"

namespace hpc::os {

// For each library that the module imports from, wants(library) says whether to look at its imports. Each of those is
// then bound to choose(library, its name, its present address). Returns how many changed.
int rebind_imports(const LoadedObject& module, bool (*wants)(const LoadedObject& library),
                   void* (*choose)(const LoadedObject& library, const char* name, void* bound));

}  // namespace hpc::os
