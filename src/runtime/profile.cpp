#include "src/runtime/profile.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "src/runtime/clock.hpp"

namespace hpc::profile {
namespace {

constinit Table* table = nullptr;

Table* map_table() {
    const char* path = secure_getenv(path_variable);
    const int file = path != nullptr ? open(path, O_RDWR | O_CLOEXEC) : -1;
    if (file < 0) return nullptr;
    std::uint64_t first_word = 0;
    const bool is_table = read(file, &first_word, sizeof first_word) > 0 && first_word == signature &&
                          lseek(file, 0, SEEK_END) == sizeof(Table);
    void* memory = is_table ? mmap(nullptr, sizeof(Table), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
    close(file);
    return memory != MAP_FAILED ? static_cast<Table*>(memory) : nullptr;
}

// Lets the command tell a program that never loaded the library from one that never called it.
[[gnu::constructor]] void count_process() {
    if (Table* mapped = map_table()) {
        ++mapped->processes;
        munmap(mapped, sizeof(Table));
    }
}

}  // namespace

bool start() {
    table = map_table();
    return table != nullptr;
}

Timer::Timer(Routine routine, double flops) {
    if (table == nullptr || routine.index < 0 || routine.index >= max_routines) return;
    counters_ = &table->routines[routine.index];
    if (counters_->calls++ == 0) std::snprintf(counters_->name, sizeof counters_->name, "%s", routine.name);
    if (flops > 0 && flops < 1e18) counters_->flops += std::uint64_t(flops);
    start_ = now();
}

Timer::~Timer() {
    if (counters_ != nullptr) counters_->nanoseconds += now() - start_;
}

}  // namespace hpc::profile
