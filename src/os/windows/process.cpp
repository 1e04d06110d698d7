// The clock, the environment and memory.
#include <windows.h>

#include "src/os/os.hpp"
#include "src/os/windows/last_error.hpp"

namespace hpc::os {

Index now() {
    LARGE_INTEGER ticks;
    LARGE_INTEGER rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    constexpr Index billion = 1'000'000'000;
    return ticks.QuadPart / rate.QuadPart * billion + ticks.QuadPart % rate.QuadPart * billion / rate.QuadPart;
}

std::uint64_t process_id() { return GetCurrentProcessId(); }

// Not getenv: each C runtime in the process has its own copy of the environment, and the host's may be another than
// ours.
Variable::Variable(const char* name) {
    const KeepLastError unchanged;
    const DWORD length = GetEnvironmentVariableA(name, copy_, sizeof copy_);
    if (length > 0) value = length < sizeof copy_ ? copy_ : "(too long)";
}

// Large pages need a privilege that programs seldom have.
void* map(Index bytes) {
    const KeepLastError unchanged;
    return VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void unmap(void* memory, Index /*bytes*/) { VirtualFree(memory, 0, MEM_RELEASE); }

void* map_shared(const char* variable, Index bytes) {
    const Variable name(variable);
    HANDLE mapping = name.value != nullptr ? OpenFileMappingA(FILE_MAP_WRITE, FALSE, name.value) : nullptr;
    if (mapping == nullptr) return nullptr;
    void* const memory = MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, bytes);
    CloseHandle(mapping);
    return memory;
}

void unmap_shared(void* memory, Index /*bytes*/) { UnmapViewOfFile(memory); }

}  // namespace hpc::os
