#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "src/os/posix/extensions.hpp"

namespace hpc::os {

bool sleep_while(const void* word, std::uint32_t value, int seconds) {
    const KeepErrno unchanged;
    const timespec limit{seconds, 0};
    return syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, seconds != forever ? &limit : nullptr) == 0 ||
           errno != ETIMEDOUT;
}

void wake_one(const void* word) { syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1); }

void reset_waiting_after_fork() {}

}  // namespace hpc::os
