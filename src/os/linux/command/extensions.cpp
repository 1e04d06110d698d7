#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "src/os/command.hpp"
#include "src/os/posix/command/signals.hpp"

namespace hpc::os {
namespace {

namespace fs = std::filesystem;

void prepend(const char* variable, const std::string& item) {
    const char* old = std::getenv(variable);
    set_variable(variable, (old != nullptr && *old != '\0' ? item + ":" + old : item).c_str());
}

}  // namespace

fs::path preload(const char* file_name, const char* folder) {
    std::error_code error;
    const fs::path here = fs::read_symlink("/proc/self/exe", error).parent_path();
    fs::path library = here / file_name;
    if (!fs::exists(library, error)) library = (here / folder / file_name).lexically_normal();
    if (!fs::exists(library, error)) throw Failure{library, "the library is missing"};
    if (library.string().find_first_of(":;") != std::string::npos)
        throw Failure{library, "the dynamic loader cannot take a path with a colon or a semicolon"};
    // LD_PRELOAD is split at spaces too, but LD_LIBRARY_PATH is not.
    const bool has_space = library.string().find(' ') != std::string::npos;
    if (has_space) prepend("LD_LIBRARY_PATH", library.parent_path());
    prepend("LD_PRELOAD", has_space ? library.filename() : library);
    return library;
}

// The file has no name to clean up. The program's processes reach it through this one.
void* share_memory(const char* variable, std::size_t bytes) {
    const int file = memfd_create("hpcblas-profile", MFD_CLOEXEC);
    void* const memory = file >= 0 && ftruncate(file, off_t(bytes)) == 0
                             ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                             : MAP_FAILED;
    if (memory == MAP_FAILED) throw Failure{"cannot make the profile's counters", std::strerror(errno)};
    set_variable(variable, ("/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(file)).c_str());
    return memory;
}

void unshare_memory(const char* /*variable*/) {}

int next_signal(const sigset_t& signals, pid_t child) {
    siginfo_t info{};
    const int signal = sigwaitinfo(&signals, &info);
    return signal == SIGCHLD || (info.si_code != SI_KERNEL && info.si_pid != child) ? signal : 0;
}

}  // namespace hpc::os
