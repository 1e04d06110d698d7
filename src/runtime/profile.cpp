#include "src/runtime/profile.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "src/os/os.hpp"
#include "src/runtime/loaded.hpp"
#include "src/runtime/per_thread.hpp"

namespace hpc::profile {
namespace {

constinit Table own_table{};
constinit Table* in_use = &own_table;
constinit std::atomic<int> readers = 0;

Table* map_table() {
    auto* const table = static_cast<Table*>(os::map_shared(path_variable, sizeof(Table)));
    if (table == nullptr || table->signature == signature) return table;
    os::unmap_shared(table, sizeof(Table));
    return nullptr;
}

// The entry for that text, which is claimed if it is new. Null if all are taken.
template <class Entry, std::size_t Count, std::size_t Length>
Entry* entry_for(Entry (&entries)[Count], char (Entry::*field)[Length], std::string_view text) {
    std::uint64_t hash = 1;
    for (const char letter : text) hash = hash * 257 + std::uint8_t(letter);
    for (Entry& entry : entries) {
        std::uint64_t found = entry.hash;
        if (found == 0 && entry.hash.compare_exchange_strong(found, hash))
            std::snprintf(entry.*field, Length, "%.*s", int(text.size()), text.data());
        if (found == 0 || found == hash) return &entry;
    }
    return nullptr;
}

void note_library(const char* path) { entry_for(in_use->other_libraries, &Library::path, path); }

// For each thread: the time in hpcblas's own routines so far, and where on its stack a call that is passed on began.
constinit PerThread served_nanoseconds, passed_on_frame;

std::uint64_t unserved_clock() { return os::now() - served_nanoseconds.get(); }

// Lets the command tell a program that never loaded the library from one that never called it.
[[gnu::constructor]] void count_process() {
    if (Table* mapped = map_table()) {
        ++mapped->processes;
        os::unmap_shared(mapped, sizeof(Table));
    }
}

[[gnu::destructor]] void note_libraries_at_exit() {
    if (in_use == &own_table) start();
    if (in_use != &own_table) current();
}

}  // namespace

bool start() {
    if (Table* mapped = map_table()) {
        in_use = mapped;
        ++readers;
    }
    return readers > 0;
}

bool add_readers(int count) { return (readers += count) > 0; }

const Table& table() { return *in_use; }

const Table& current() {
    for_other_blas_files(note_library);
    return *in_use;
}

Timer::Timer(Routine routine, double flops) {
    if (readers == 0 || routine.index < 0 || routine.index >= max_routines) return;
    counters_ = &in_use->routines[routine.index];
    if (counters_->calls++ == 0) std::snprintf(counters_->name, sizeof counters_->name, "%s", routine.name);
    if (flops > 0 && flops < 1e18) counters_->flops += std::uint64_t(flops);
    start_ = os::now();
}

Timer::~Timer() {
    if (counters_ == nullptr) return;
    const Index taken = os::now() - Index(start_);
    counters_->nanoseconds += taken;
    served_nanoseconds.set(served_nanoseconds.get() + taken);
}

PassedOn::PassedOn(const char* symbol) {
    std::string_view routine = symbol;
    if (routine.starts_with("scipy_")) routine.remove_prefix(std::strlen("scipy_"));
    routine.remove_suffix(routine.ends_with("_64_") ? std::strlen("_64_") : 1);
    counters_ = entry_for(in_use->passed_on, &Counters::name, routine);
    passed_on_frame.set(std::bit_cast<Index>(this));
    start_ = unserved_clock();
}

PassedOn::~PassedOn() {
    passed_on_frame.set(0);
    if (counters_ == nullptr) return;
    ++counters_->calls;
    counters_->nanoseconds += unserved_clock() - start_;
}

// A frame that is not above this one was left by an error handler that never returned.
bool PassedOn::is_outermost() { return passed_on_frame.get() <= std::bit_cast<Index>(__builtin_frame_address(0)); }

}  // namespace hpc::profile
