#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

#include "src/os/command.hpp"
#include "src/os/posix/command/signals.hpp"

namespace hpc::os {

// Without the gates, a preload could not stand aside for a host of another convention.
std::filesystem::path preload(const char* /*file_name*/, const char* /*folder*/) { return {}; }

void* share_memory(const char* variable, std::size_t bytes) {
    std::error_code ignored;
    std::string path = std::filesystem::temp_directory_path(ignored) / "hpcblas-profile-XXXXXX";
    const int file = mkstemp(path.data());
    void* const memory = file >= 0 && ftruncate(file, off_t(bytes)) == 0
                             ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                             : MAP_FAILED;
    if (memory == MAP_FAILED) throw Failure{"cannot make the profile's counters", std::strerror(errno)};
    close(file);
    set_variable(variable, path.c_str());
    return memory;
}

void unshare_memory(const char* variable) { unlink(std::getenv(variable)); }

// sigwait does not tell who sent it, so the terminal's own two are taken to come from there.
int next_signal(const sigset_t& signals, pid_t /*child*/) {
    int signal = 0;
    return sigwait(&signals, &signal) == 0 && signal != SIGINT && signal != SIGQUIT ? signal : 0;
}

}  // namespace hpc::os
