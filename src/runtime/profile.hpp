// Counts calls. For `hpcblas run --profile`, the counters are in a file that the command makes and every process of the
// program maps, so they survive fork, exec and a crash. Otherwise a program can switch them on for itself.
#pragma once

#include <atomic>
#include <cstdint>

namespace hpc::profile {

inline constexpr const char* path_variable = "HPCBLAS_PROFILE_FILE";
inline constexpr std::uint64_t signature = 0x3366'6f72'7063'7068;
inline constexpr int max_routines = 1024;

struct Counters {
    std::atomic<std::uint64_t> calls, nanoseconds, flops;
    std::atomic<std::uint64_t> hash;  // of the name of a routine that is passed on, and 0 while the entry is free
    char name[32];                    // written by whoever counts the first call
};

struct Library {
    std::atomic<std::uint64_t> hash;  // of its path, and 0 while the entry is free
    char path[504];
};

struct Table {
    std::uint64_t signature;
    std::atomic<std::uint64_t> processes;  // that loaded the library
    Counters routines[max_routines];
    Counters passed_on[256];
    Library other_libraries[16];
};

struct Routine {
    int index;
    const char* name;
};

// Returns whether `hpcblas run` is profiling this process.
bool start();

// Adds to the number of the program's own profiles that are under way, and returns whether calls must now be counted.
bool add_readers(int count);

const Table& table();

// With the other BLAS and LAPACK libraries that are loaded now.
const Table& current();

// Times one call, if profiling is on.
class Timer {
public:
    Timer(Routine routine, double flops);
    ~Timer();
    Timer(const Timer&) = delete;
    Timer& operator=(const Timer&) = delete;

private:
    Counters* counters_ = nullptr;
    std::uint64_t start_ = 0;
};

// Times a call that is passed on to another LAPACK, less the calls that come back to hpcblas.
class PassedOn {
public:
    explicit PassedOn(const char* symbol);
    ~PassedOn();
    PassedOn(const PassedOn&) = delete;
    PassedOn& operator=(const PassedOn&) = delete;

    // The routines that such a call uses in its turn count as part of it.
    static bool is_outermost();

private:
    Counters* counters_;
    std::uint64_t start_;
};

}  // namespace hpc::profile
