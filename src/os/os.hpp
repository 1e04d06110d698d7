// All that the library needs from the operating system. CMake picks one of the folders beside this file. linux/ holds
// only the files in which Linux differs from posix/.
#pragma once

#include <bit>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "kernels/scalar.hpp"

namespace hpc::os {

// A BLAS call does not change errno.
class KeepErrno {
public:
    KeepErrno() = default;
    ~KeepErrno() { errno = saved_; }
    KeepErrno(const KeepErrno&) = delete;
    KeepErrno& operator=(const KeepErrno&) = delete;

private:
    int saved_ = errno;
};

// ---- The clock and the environment

// Monotonic, in nanoseconds. std::chrono's clocks would need the C++ runtime.
Index now();

std::uint64_t process_id();

class Variable {
public:
    explicit Variable(const char* name);
    Variable(const Variable&) = delete;
    Variable& operator=(const Variable&) = delete;

    const char* value = nullptr;  // null if it is not set

private:
    [[maybe_unused]] char copy_[1024];  // for a system that gives no pointer into its own
};

// ---- Memory

inline constexpr Index huge_page = 2 << 20;

// A multiple of huge_page, on such pages if they can be had. Null if there is no memory.
void* map(Index bytes);
void unmap(void* memory, Index bytes);

// The memory that share_memory() of command.hpp has offered through that variable. Null unless it has that size.
void* map_shared(const char* variable, Index bytes);
void unmap_shared(void* memory, Index bytes);

// ---- CPUs

inline constexpr int max_cpus = 8192;  // Linux's own limit. It refuses a mask that is shorter than its own.

// A bit for each CPU, laid out as a cpu_set_t is.
struct CpuSet {
    std::uint64_t words[max_cpus / 64]{};

    int count() const {
        int total = 0;
        for (const std::uint64_t word : words) total += word != 0 ? std::popcount(word) : 0;
        return total;
    }
    bool has(unsigned cpu) const { return cpu < max_cpus && (words[cpu / 64] >> cpu % 64 & 1) != 0; }
    void add(unsigned cpu) { words[cpu % max_cpus / 64] |= std::uint64_t{1} << cpu % 64; }
    void remove(unsigned cpu) { words[cpu % max_cpus / 64] &= ~(std::uint64_t{1} << cpu % 64); }
};

// The affinity of the process, or of its main thread. Empty if it cannot be read.
CpuSet process_affinity();

// Of the calling thread, as a mask of so many bytes. Each returns 0, or an errno.
int get_thread_affinity(void* mask, std::size_t bytes);
int set_thread_affinity(const void* mask, std::size_t bytes);

unsigned current_cpu();
int configured_cpus();

// The CPUs' worth of time that a container allows, rounded up, or 0 if there is no quota.
int cpu_quota();

// Of a core's data cache of level 1 or 2. 0 if unknown.
Index cache_bytes(int level);

// Whether user code may read the registers that name an Arm CPU.
bool can_identify_arm_cpu();

struct Processor {
    unsigned cpu;
    std::uintptr_t core, cache;  // equal for CPUs that share them. A core of 0 is unknown
    int node;
    bool is_synthetic;  // it belongs to a machine that a test has described
};

// Those of one core, last-level cache or NUMA node follow each other. It visits none if it cannot tell.
void for_each_processor(void (*visit)(const Processor& processor, void* context), void* context);

// ---- Threads

struct Worker {
    void (*main)(Worker& self);
};

// Starts a detached thread on those CPUs, which takes none of the host's signals. `rank` counts the workers before it.
bool start_thread(Worker& worker, const CpuSet& cpus, int rank);

std::uintptr_t thread_id();
void yield();

// A futex. Sleeps, perhaps not at all, if the 32-bit word has that value. Returns false on a time-out.
inline constexpr int forever = -1;
bool sleep_while(const void* word, std::uint32_t value, int seconds);
void wake_one(const void* word);

// Keys for an integer in each thread. make_key() gives -1 if there are no more.
Index make_key();
void free_key(Index key);
Index thread_value(Index key);
void set_thread_value(Index key, Index value);

// Other callers wait until the function has returned, so it must not call the loader.
enum class Once { start_up, affinity };
void run_once(Once which, void (*function)());

void after_fork(void (*in_child)());

// ---- Loaded objects. An address is good only while the host keeps its object loaded.

struct LoadedObject {
    const char* path = "";               // at least its file's name. Empty for the main program
    std::uintptr_t begin = 0, size = 0;  // both 0 if there is no such object
    std::uintptr_t handles[2] = {};      // for the system's own use

    // Its own definition, or null.
    void* defined(const char* name) const;
    void* defined(std::initializer_list<const char*> spellings) const {
        for (const char* name : spellings)
            if (void* address = defined(name)) return address;
        return nullptr;
    }
    // The first definition in it, or in the objects that it needs where the system tells those.
    void* found_from(const char* name) const;
};

LoadedObject object_at(const void* address);

// Whether a program's own definition of an exported name must be searched for, because the loader does not prefer it.
extern const bool programs_displace_nothing;

// In the order of loading, until visit returns true. `visit` must load nothing. Plain POSIX lists none.
void for_each_object(bool (*visit)(const LoadedObject& object, void* context), void* context);

// Grows whenever an object is loaded or unloaded.
std::uint64_t changes_of_objects();

}  // namespace hpc::os
