// The objects that the process has already loaded, and their symbols. Nothing here loads another.
#pragma once

#include <cstddef>
#include <cstdint>

namespace hpc {

struct LoadedObject {
    const char* path = "";               // empty for the main program
    std::uintptr_t begin = 0, size = 0;  // both 0 if there is no such object
    bool was_linked_with_us = false;     // it needs libhpcblas, or holds it
};

LoadedObject object_at(std::uintptr_t address);
inline LoadedObject object_at(const void* address) { return object_at(reinterpret_cast<std::uintptr_t>(address)); }

// The definition in the object or in those that it needs, unless that is hpcblas's.
void* find_from(const LoadedObject& object, const char* name);

// The next definition of `name` outside hpcblas, or null. `object` counts the objects searched, and starts at 0. Unlike
// RTLD_NEXT, it finds those that were loaded RTLD_LOCAL, as Python's extensions are.
void* next_definition(const char* name, int& object);

// What the caller would have been bound to without hpcblas, or null. Its library is kept loaded from then on.
void* displaced_definition(const char* name, const LoadedObject& caller);
void* keep_loaded(void* address);

// Whether hpcblas is the first BLAS of the global scope, as under a preload.
bool is_in_front();

// Whether the address lies in a shared library that is itself a BLAS or a LAPACK.
bool is_in_linear_algebra_library(const void* address);

// Of the files that are named as a BLAS or a LAPACK is, other than hpcblas's. `visit` must load nothing.
void for_other_blas_files(void (*visit)(const char* path));

struct LoadTotals {
    std::uint64_t loads;             // so far
    std::size_t thread_local_bytes;  // that a new thread may need
};

LoadTotals load_totals();

// Marks code that takes the loader's locks, which a forked child could inherit taken.
class InLoader {
public:
    InLoader();
    ~InLoader();
    InLoader(const InLoader&) = delete;
    InLoader& operator=(const InLoader&) = delete;

    static void wait_before_fork();
    static void reset_after_fork();
};

}  // namespace hpc
