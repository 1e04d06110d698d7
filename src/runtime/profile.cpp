#include "src/runtime/profile.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "src/runtime/clock.hpp"
#include "src/runtime/loaded.hpp"

namespace hpc::profile {
namespace {

constinit Table own_table{};
constinit Table* table = &own_table;
constinit std::atomic<int> readers = 0;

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

void note_library(const char* path) {
    std::uint64_t hash = 1;
    for (const char* letter = path; *letter != '\0'; ++letter) hash = hash * 257 + std::uint8_t(*letter);
    for (Library& entry : table->other_libraries) {
        std::uint64_t found = 0;
        if (entry.hash.compare_exchange_strong(found, hash)) std::snprintf(entry.path, sizeof entry.path, "%s", path);
        if (found == 0 || found == hash) return;
    }
}

// Lets the command tell a program that never loaded the library from one that never called it.
[[gnu::constructor]] void count_process() {
    if (Table* mapped = map_table()) {
        ++mapped->processes;
        munmap(mapped, sizeof(Table));
    }
}

[[gnu::destructor]] void note_libraries_at_exit() {
    if (table == &own_table) start();
    if (table != &own_table) current();
}

}  // namespace

bool start() {
    if (Table* mapped = map_table()) {
        table = mapped;
        ++readers;
        current();
    }
    return readers > 0;
}

bool add_readers(int count) { return (readers += count) > 0; }

const Counters& counters(int routine) { return table->routines[routine]; }

const Table& current() {
    for_other_blas_files(note_library);
    return *table;
}

Timer::Timer(Routine routine, double flops) {
    if (readers == 0 || routine.index < 0 || routine.index >= max_routines) return;
    counters_ = &table->routines[routine.index];
    if (counters_->calls++ == 0) std::snprintf(counters_->name, sizeof counters_->name, "%s", routine.name);
    if (flops > 0 && flops < 1e18) counters_->flops += std::uint64_t(flops);
    start_ = now();
}

Timer::~Timer() {
    if (counters_ != nullptr) counters_->nanoseconds += now() - start_;
}

}  // namespace hpc::profile
