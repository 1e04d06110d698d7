// A gate is an exported name that jumps, with every argument untouched, to the function that is right for its caller.
// The rule: hpcblas serves a call only if the definition that it displaces is known to have its convention.
//
// The choice is kept for each name and calling object, which the return address tells, until another object is loaded.
// gate_x86.S and gate_arm.S read these structures.
#pragma once

#include <atomic>
#include <cstdint>

#include "src/abi/others.hpp"

namespace hpc::abi {

// The parts of the convention that a name depends on, and that differ between libraries. cmake/abi/generate.py sets
// them.
enum Doubt : std::uint8_t {
    integer_width = 1,
    float_result = 2,
    complex_result = 4,
    extension = 8,        // no standard fixes the name
    new_arguments = 16,   // OpenBLAS changed them in 0.3.34
    only_passed_on = 32,  // a routine of LAPACK that hpcblas does not implement
};

struct Symbol {
    std::uint32_t index;
    std::int32_t own_offset;  // from here to hpcblas's function
    std::uint8_t doubts;
    std::uint8_t info_position;  // of a subroutine that is passed on, from 1, or else 0

    static constexpr int unknown_position = 255;

    void* own() const { return const_cast<char*>(reinterpret_cast<const char*>(this) + own_offset); }
    const char* name() const { return reinterpret_cast<const char*>(&info_position + 1); }
};

struct Caller {
    std::uintptr_t begin;  // of its code
    std::atomic<std::uintptr_t> size;
    std::atomic<void*>* targets;  // by Symbol::index, and null until first used
    Caller* next;
};

inline constexpr int page_bits = 12;
inline constexpr int remembered_pages = 4096;

// Why that definition is not known to have our convention, or null if it is.
const char* difference_from_ours(const void* definition, std::uint8_t doubts);

// Null, after a message, if the companion or the routine is missing.
void* from_companion(const char* name);

}  // namespace hpc::abi
