// Where the files of this folder can do better than POSIX allows, if the system has a way.
#pragma once

#include <pthread.h>

#include "src/os/os.hpp"

namespace hpc::os {

void prefer_huge_pages(void* memory, Index bytes);

// What the system takes from a new thread's stack for itself.
std::size_t stack_overhead();

// Names a new thread, and moves it to its CPUs.
void place_thread(pthread_t thread, const CpuSet& cpus);

// Whether the process has more rights than whoever set its environment.
bool is_privileged();

void reset_waiting_after_fork();

// Marks code that takes the loader's locks, which a forked child could inherit taken.
class InLoader {
public:
    InLoader();
    ~InLoader();
    InLoader(const InLoader&) = delete;
    InLoader& operator=(const InLoader&) = delete;
};

}  // namespace hpc::os
