// hpcblas run
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <string>
#include <vector>

#include "src/runtime/clock.hpp"
#include "src/runtime/neighbours.hpp"
#include "src/tool/commands.hpp"

namespace hpc::tool {
namespace {

namespace fs = std::filesystem;

// The shell's statuses, and env's for a failure of its own.
enum Status { own_failure = 125, cannot_execute = 126, not_found = 127 };

int fail(const std::string& what, const char* cause, Status status = own_failure) {
    std::fprintf(stderr, "hpcblas: %s: %s\n", what.c_str(), cause);
    return status;
}

void prepend(const char* variable, const std::string& item) {
    const char* old = std::getenv(variable);
    setenv(variable, (old != nullptr && *old != '\0' ? item + ":" + old : item).c_str(), 1);
}

// The library is beside the command in a build folder, and in the prefix's lib folder once installed.
int preload(fs::path& library) {
    std::error_code error;
    const fs::path here = fs::read_symlink("/proc/self/exe", error).parent_path();
    library = here / HPCBLAS_SONAME;
    if (!fs::exists(library, error)) library = (here / HPCBLAS_LIBDIR_FROM_BINDIR / HPCBLAS_SONAME).lexically_normal();
    if (!fs::exists(library, error)) return fail(library, "the library is missing");
    if (library.string().find_first_of(":;") != std::string::npos)
        return fail(library, "the dynamic loader cannot take a path with a colon or a semicolon");
    // LD_PRELOAD is split at spaces too, but LD_LIBRARY_PATH is not.
    const bool has_space = library.string().find(' ') != std::string::npos;
    if (has_space) prepend("LD_LIBRARY_PATH", library.parent_path());
    prepend("LD_PRELOAD", has_space ? library.filename() : library);
    // The OpenBLAS in pip's wheels asks nobody but the environment.
    setenv("OPENBLAS_THREAD_TIMEOUT", std::to_string(openblas_spin_exponent).c_str(), 0);
    return 0;
}

// Julia opens its BLAS by name, so a preload catches nothing. It gets a file to load first, which tells it of hpcblas.
std::vector<char*> with_julias_option(char** command, std::string& option) {
    std::vector<char*> words{*command};
    if (fs::path(*command).filename() == "julia") words.push_back(option.data());
    while (*command != nullptr) words.push_back(*++command);
    return words;
}

int execute(char** command) {
    execvp(*command, command);
    const int error = errno;
    return fail(std::string("cannot run ") + *command, std::strerror(error),
                error == ENOENT ? not_found : cannot_execute);
}

// The file has no name to clean up. The program's processes reach it through this one.
profile::Table* share_table() {
    const int file = memfd_create("hpcblas-profile", MFD_CLOEXEC);
    if (file < 0 || ftruncate(file, sizeof(profile::Table)) != 0) return nullptr;
    void* memory = mmap(nullptr, sizeof(profile::Table), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (memory == MAP_FAILED) return nullptr;
    setenv(profile::path_variable, ("/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(file)).c_str(), 1);
    auto* table = static_cast<profile::Table*>(memory);
    table->signature = profile::signature;
    return table;
}

// Returns the child's wait status. A signal from the terminal has reached the child already.
int relay_signals(pid_t child, const sigset_t& signals) {
    for (int status = 0;;) {
        siginfo_t info{};
        const int signal = sigwaitinfo(&signals, &info);
        if (signal == SIGCHLD && waitpid(child, &status, WNOHANG) == child) return status;
        if (signal > 0 && signal != SIGCHLD && info.si_code != SI_KERNEL && info.si_pid != child) kill(child, signal);
    }
}

int end_like(int status) {
    if (WIFEXITED(status)) return WEXITSTATUS(status);
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    std::signal(WTERMSIG(status), SIG_DFL);
    raise(WTERMSIG(status));
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, WTERMSIG(status));
    sigprocmask(SIG_UNBLOCK, &only, nullptr);
    return 128 + WTERMSIG(status);
}

}  // namespace

int run(char** given, bool with_profile) {
    fs::path library;
    if (const int status = preload(library)) return status;
    std::string option = "--load=" + library.replace_filename("hpcblas.jl").string();
    std::vector<char*> words = with_julias_option(given, option);
    char** const command = words.data();
    if (!with_profile) return execute(command);

    profile::Table* table = share_table();
    if (table == nullptr) return fail("cannot make the profile's counters", std::strerror(errno));
    sigset_t relayed;
    sigset_t inherited;
    sigfillset(&relayed);
    for (const int job_control : {SIGTSTP, SIGTTIN, SIGTTOU}) sigdelset(&relayed, job_control);
    sigprocmask(SIG_BLOCK, &relayed, &inherited);
    const auto on_child = std::signal(SIGCHLD, SIG_DFL);
    const Index start = now();
    const pid_t child = fork();
    if (child < 0) return fail("cannot start a process", std::strerror(errno));
    if (child == 0) {
        std::signal(SIGCHLD, on_child);
        sigprocmask(SIG_SETMASK, &inherited, nullptr);
        const int status = execute(command);
        table->signature = 0;  // there is nothing to report on
        _exit(status);
    }
    const int status = relay_signals(child, relayed);
    if (table->signature != 0) print_profile(*table, double(now() - start) / 1e9);
    return end_like(status);
}

}  // namespace hpc::tool
