#include "src/os/posix/extensions.hpp"

#include <unistd.h>

namespace hpc::os {

void prefer_huge_pages(void* /*memory*/, Index /*bytes*/) {}
std::size_t stack_overhead() { return 0; }
void place_thread(pthread_t /*thread*/, const CpuSet& /*cpus*/) {}
bool is_privileged() { return getuid() != geteuid() || getgid() != getegid(); }

}  // namespace hpc::os
