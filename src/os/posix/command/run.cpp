#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

#include "src/os/command.hpp"
#include "src/os/posix/command/signals.hpp"

namespace hpc::os {
namespace {

// Returns the child's wait status.
int relay_signals(pid_t child, const sigset_t& signals) {
    for (int status = 0;;) {
        const int signal = next_signal(signals, child);
        if (signal == SIGCHLD && waitpid(child, &status, WNOHANG) == child) return status;
        if (signal > 0 && signal != SIGCHLD) kill(child, signal);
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

void set_variable(const char* name, const char* value) { value != nullptr ? setenv(name, value, 1) : unsetenv(name); }

int execute(char** words) {
    execvp(*words, words);
    const int error = errno;
    return Failure{std::string("cannot run ") + *words, std::strerror(error),
                   error == ENOENT ? not_found : cannot_execute}
        .report();
}

int supervise(char** words, const std::function<void()>& if_not_started, const std::function<void()>& at_end) {
    sigset_t relayed;
    sigset_t inherited;
    sigfillset(&relayed);
    for (const int job_control : {SIGTSTP, SIGTTIN, SIGTTOU}) sigdelset(&relayed, job_control);
    sigprocmask(SIG_BLOCK, &relayed, &inherited);
    // Some systems discard a signal whose action is to be ignored, even while it is blocked.
    const auto on_child = std::signal(SIGCHLD, [](int) {});
    const pid_t child = fork();
    if (child < 0) throw Failure{"cannot start a process", std::strerror(errno)};
    if (child == 0) {
        std::signal(SIGCHLD, on_child);
        sigprocmask(SIG_SETMASK, &inherited, nullptr);
        const int status = execute(words);
        if_not_started();
        _exit(status);
    }
    const int status = relay_signals(child, relayed);
    at_end();
    return end_like(status);
}

}  // namespace hpc::os
