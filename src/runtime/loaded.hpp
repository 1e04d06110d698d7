// The objects that the process has loaded, and their symbols, read from their own tables. Nothing here opens an object:
// even with RTLD_NOLOAD, glibc would run its pending constructors. So an address is good only while the host keeps
// that object loaded.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace hpc {

class LoadedObject {
public:
    const char* path = "";               // empty for the main program
    std::uintptr_t begin = 0, size = 0;  // both 0 if there is no such object

    // Its own definition, or null.
    void* defined(const char* name) const;
    void* defined(std::initializer_list<const char*> spellings) const;
    // The first definition in it or in the objects that it needs. That may be hpcblas's.
    void* found_from(const char* name) const;
    // Whether it defines or imports the name.
    bool mentions(const char* name) const;

    // This copy of the library, another, or one of the aliases that stand for it under a system's names.
    bool is_ours() const;
    bool was_linked_with_us() const;

private:
    friend class Tables;
    std::uintptr_t base_ = 0;
    const void* dynamic_ = nullptr;
};

LoadedObject object_at(std::uintptr_t address);
inline LoadedObject object_at(const void* address) { return object_at(reinterpret_cast<std::uintptr_t>(address)); }

// The next definition of `name` outside hpcblas, or null. `object` counts the objects searched, and starts at 0. Unlike
// RTLD_NEXT, it finds those that were loaded RTLD_LOCAL, as Python's extensions are.
void* next_definition(const char* name, int& object);

// The first definition in the global scope, and the one after hpcblas's.
void* first_global_definition(const char* name);
void* next_global_definition(const char* name);

// Whether the address lies in a shared library that is itself a BLAS or a LAPACK.
bool is_in_linear_algebra_library(const void* address);

// Of the files that are named as a BLAS or a LAPACK is, other than hpcblas's. `visit` must load nothing.
void for_other_blas_files(void (*visit)(const char* path));

// Grows whenever an object is loaded or unloaded.
std::uint64_t changes_of_objects();

// What a new thread may need.
std::size_t thread_local_bytes();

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
