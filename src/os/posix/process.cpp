// The clock, the environment and memory.
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <ctime>

#include "src/os/posix/extensions.hpp"

namespace hpc::os {

Index now() {
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

std::uint64_t process_id() { return getpid(); }

Variable::Variable(const char* name) : value(std::getenv(name)) {}

// Huge pages keep a packed block within the TLB's reach, and spread it evenly over the sets of L2.
void* map(Index bytes) {
    void* area = mmap(nullptr, bytes + huge_page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (area == MAP_FAILED) return nullptr;
    const Index lead = -reinterpret_cast<Index>(area) & (huge_page - 1);
    char* aligned = static_cast<char*>(area) + lead;
    if (lead > 0) munmap(area, lead);
    munmap(aligned + bytes, huge_page - lead);
    prefer_huge_pages(aligned, bytes);
    return aligned;
}

void unmap(void* memory, Index bytes) { munmap(memory, bytes); }

void* map_shared(const char* variable, Index bytes) {
    const char* path = std::getenv(variable);
    const int file = path != nullptr && !is_privileged() ? open(path, O_RDWR | O_CLOEXEC) : -1;
    if (file < 0) return nullptr;
    void* memory = lseek(file, 0, SEEK_END) == bytes ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                                                     : MAP_FAILED;
    close(file);
    return memory != MAP_FAILED ? memory : nullptr;
}

void unmap_shared(void* memory, Index bytes) { munmap(memory, bytes); }

}  // namespace hpc::os
