// A gate is an exported name that jumps, with every argument untouched, to the function that is right for its caller:
// hpcblas's own, or the one that the caller would have reached without hpcblas. The choice is made once for each
// loaded object, which is told by the return address. gate_x86.S and gate_arm.S read these structures.
#pragma once

#include <atomic>
#include <cstdint>

#include "src/runtime/loaded.hpp"

namespace hpc::abi {

// What a host may mean by a name, other than what hpcblas does.
enum class Doubt : std::uint8_t {
    integer_width,
    complex_result,  // that too
    arguments,
    not_ours,  // a routine of LAPACK that is only forwarded
};

struct Symbol {
    std::uint32_t index;
    std::int32_t own_offset;  // from here to hpcblas's function
    Doubt doubt;
    std::uint8_t info_position;  // of a forwarded routine, if known; from 1

    void* own() const { return const_cast<char*>(reinterpret_cast<const char*>(this) + own_offset); }
    const char* name() const { return reinterpret_cast<const char*>(&info_position + 1); }
};

struct Caller {
    std::uintptr_t begin, size;   // of its code
    std::atomic<void*>* targets;  // by Symbol::index, and null until first used
    const Caller* next;
};

inline constexpr int page_bits = 12;
inline constexpr int remembered_pages = 1024;

// The function that the caller must get instead of hpcblas's, or null if hpcblas serves it rightly.
void* stand_aside(const Symbol& symbol, const LoadedObject& caller);

// Of the BLAS that the library has or needs.
bool has_wide_integers(const LoadedObject& library);

// For a job that hpcblas's own routine leaves to another LAPACK. Null if there is none for that width of integer.
void* other_lapack_routine(const char* routine, int integer_bits);

// Null, after a message, if the routine is nowhere.
void* forward(const Symbol& symbol, const LoadedObject& caller);

}  // namespace hpc::abi
