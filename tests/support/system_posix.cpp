#include <dlfcn.h>
#include <sys/mman.h>

#include <array>
#include <bit>
#include <cstdlib>
#include <stdexcept>
#include <tuple>

#include "tests/support/system.hpp"

namespace test {

void* find_routine(void* library, const char* name) { return dlsym(library != nullptr ? library : RTLD_DEFAULT, name); }

char* map_guarded(std::size_t bytes, std::size_t guard) {
    auto* const area =
        static_cast<char*>(mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
    if (area == MAP_FAILED || mprotect(area + guard, bytes - 2 * guard, PROT_READ | PROT_WRITE) != 0)
        throw std::runtime_error("cannot map a guarded array");
    return area;
}

void unmap_guarded(char* area, std::size_t bytes) { munmap(area, bytes); }
void prefer_huge_pages(void* pages, std::size_t bytes) { madvise(pages, bytes, MADV_HUGEPAGE); }

void describe_machine(const char* description) { setenv("HWLOC_SYNTHETIC", description, 1); }

// x86-64 and AArch64 both pass integers and floating-point numbers in separate sequences, with 8-byte stack slots, so
// one signature can carry any routine's arguments.
template <class Result>
Result call_with(void* function, std::span<const Word> arguments) {
    std::array<std::uint64_t, most_words> words{};
    std::array<double, 2> reals{};
    std::size_t word_count = 0, real_count = 0;
    for (const Word& each : arguments) {
        if (each.is_real) reals.at(real_count++) = std::bit_cast<double>(each.bits);
        else words.at(word_count++) = each.bits;
    }
    return std::apply(
        [&](auto... word) {
            return reinterpret_cast<Result (*)(double, double, decltype(word)...)>(function)(reals[0], reals[1],
                                                                                             word...);
        },
        words);
}

template std::int64_t call_with(void*, std::span<const Word>);
template float call_with(void*, std::span<const Word>);
template double call_with(void*, std::span<const Word>);
template Pair<float> call_with(void*, std::span<const Word>);
template Pair<double> call_with(void*, std::span<const Word>);

}  // namespace test
