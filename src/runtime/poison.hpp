// Marks memory that no code may touch, so that AddressSanitizer sees an overrun from one array of a workspace into the
// next. In any other build these do nothing.
#pragma once

#include "kernels/scalar.hpp"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>

namespace hpc {
inline constexpr Index poisoned_gap = 64;
inline void poison(void* memory, Index bytes) { __asan_poison_memory_region(memory, bytes); }
inline void unpoison(void* memory, Index bytes) { __asan_unpoison_memory_region(memory, bytes); }
}  // namespace hpc

#else

namespace hpc {
inline constexpr Index poisoned_gap = 0;
inline void poison(void* /*memory*/, Index /*bytes*/) {}
inline void unpoison(void* /*memory*/, Index /*bytes*/) {}
}  // namespace hpc

#endif
