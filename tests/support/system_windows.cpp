#include <windows.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>
#include <stdexcept>
#include <tuple>

#include "src/os/os.hpp"
#include "tests/support/system.hpp"

namespace test {
namespace {

unsigned caches = 0, cores_each = 0;

}  // namespace

void* find_routine(void* /*library*/, const char* name) {
    return reinterpret_cast<void*>(GetProcAddress(GetModuleHandleW(nullptr), name));
}

char* map_guarded(std::size_t bytes, std::size_t guard) {
    auto* const area = static_cast<char*>(VirtualAlloc(nullptr, bytes, MEM_RESERVE, PAGE_NOACCESS));
    // Wine would refuse to commit more than the machine has in one step.
    constexpr std::size_t step = 1 << 30;
    for (std::size_t at = guard; at < bytes - guard; at += step)
        if (area == nullptr ||
            VirtualAlloc(area + at, std::min(step, bytes - guard - at), MEM_COMMIT, PAGE_READWRITE) == nullptr)
            throw std::runtime_error("cannot map a guarded array");
    return area;
}

void unmap_guarded(char* area, std::size_t /*bytes*/) { VirtualFree(area, 0, MEM_RELEASE); }
void prefer_huge_pages(void* /*pages*/, std::size_t /*bytes*/) {}

void describe_machine(const char* description) {
    if (std::sscanf(description, "l3:%u core:%u pu:1", &caches, &cores_each) != 2)
        throw std::invalid_argument(description);
}

// Each argument has one place, whatever its type. A variadic call puts a double in both of that place's registers, so
// every argument is passed as one, but for the first, which is never real.
template <class Result>
Result call_with(void* function, std::span<const Word> arguments) {
    std::array<double, most_words> words{};
    for (std::size_t i = 0; i < arguments.size(); ++i) words.at(i) = std::bit_cast<double>(arguments[i].bits);
    return std::apply(
        [&](double /*first*/, auto... word) {
            return reinterpret_cast<Result (*)(std::uint64_t, ...)>(function)(arguments[0].bits, word...);
        },
        words);
}

template std::int64_t call_with(void*, std::span<const Word>);
template float call_with(void*, std::span<const Word>);
template double call_with(void*, std::span<const Word>);
template Pair<float> call_with(void*, std::span<const Word>);
template Pair<double> call_with(void*, std::span<const Word>);

}  // namespace test

// Takes the place of src/os/windows/processors.cpp, as hwloc's synthetic machines do elsewhere.
void hpc::os::for_each_processor(void (*visit)(const Processor& processor, void* context), void* context) {
    for (unsigned cpu = 0; cpu < test::caches * test::cores_each; ++cpu)
        visit({.cpu = cpu, .core = cpu + 1, .cache = cpu / test::cores_each, .node = 0, .is_synthetic = true}, context);
}

// replaceable.hpp leaves these two to the tests as well.
extern "C" {

void xerbla_(const char* routine, const int* position, std::size_t length);
void cblas_xerbla(int position, const char* routine, const char* format, ...);

void xerbla_64_(const char* routine, const std::int64_t* position, std::size_t length) {
    const int narrow = int(*position);
    xerbla_(routine, &narrow, length);
}

void cblas_xerbla_64(std::int64_t position, const char* routine, const char* /*format*/, ...) {
    cblas_xerbla(int(position), routine, "");
}
}
