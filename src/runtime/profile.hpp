// Counts calls for `hpcblas run --profile`. The counters are in a file that the command makes and every process of the
// program maps, so they survive fork, exec and a crash.
#pragma once

#include <atomic>
#include <cstdint>

namespace hpc::profile {

inline constexpr const char* path_variable = "HPCBLAS_PROFILE_FILE";
inline constexpr std::uint64_t signature = 0x3166'6f72'7063'7068;
inline constexpr int max_routines = 512;

struct Counters {
    std::atomic<std::uint64_t> calls, nanoseconds, flops;
    char name[40];  // written by whoever counts the first call
};

struct Table {
    std::uint64_t signature;
    std::atomic<std::uint64_t> processes;  // that loaded the library
    Counters routines[max_routines];
};

struct Routine {
    int index;
    const char* name;
};

// Returns whether this process is being profiled.
bool start();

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

}  // namespace hpc::profile
