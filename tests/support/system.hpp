// What the tests need from the operating system. CMake picks system_posix.cpp or system_windows.cpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace test {

// From a library that dlopen gave, or else from this program.
void* find_routine(void* library, const char* name);

// Pages that fault when touched, but for all except `guard` bytes at each end.
char* map_guarded(std::size_t bytes, std::size_t guard);
void unmap_guarded(char* area, std::size_t bytes);
void prefer_huge_pages(void* pages, std::size_t bytes);

// In hwloc's notation. It must come before the library's first use.
void describe_machine(const char* description);

// One argument, as the bits of its register or its place on the stack.
struct Word {
    std::uint64_t bits;
    bool is_real;
};

inline constexpr int most_words = 26;

template <class R>
struct Pair {
    R re, im;
};

// Calls a function of any signature that returns an Index, a float, a double, or a Pair of either.
template <class Result>
Result call_with(void* function, std::span<const Word> arguments);

}  // namespace test
