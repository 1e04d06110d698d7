#include <cstring>

#include "src/os/os.hpp"
#include "src/os/windows/layout.hpp"

namespace hpc::os {

// A process that nobody has confined may use every processor group, although it starts in one.
CpuSet process_affinity() {
    const KeepLastError unchanged;
    CpuSet cpus;
    DWORD_PTR own = 0;
    DWORD_PTR system = 0;
    if (GetProcessAffinityMask(GetCurrentProcess(), &own, &system) != FALSE && own != system) {
        cpus.words[current_cpu() / 64] = own;
        return cpus;
    }
    for (int group = 0; group < min(GetActiveProcessorGroupCount(), max_cpus / 64); ++group)
        for (DWORD i = GetActiveProcessorCount(WORD(group)); i-- > 0;) cpus.add(64 * group + i);
    return cpus;
}

int get_thread_affinity(void* mask, std::size_t bytes) {
    GROUP_AFFINITY group{};
    if (GetThreadGroupAffinity(GetCurrentThread(), &group) == FALSE || bytes < (group.Group + 1U) * sizeof group.Mask)
        return EINVAL;
    std::memset(mask, 0, bytes);
    std::memcpy(static_cast<KAFFINITY*>(mask) + group.Group, &group.Mask, sizeof group.Mask);
    return 0;
}

// Only the first group with any of the CPUs can be had.
int set_thread_affinity(const void* mask, std::size_t bytes) {
    for (GROUP_AFFINITY group{}; (group.Group + 1U) * sizeof group.Mask <= bytes; ++group.Group) {
        std::memcpy(&group.Mask, static_cast<const KAFFINITY*>(mask) + group.Group, sizeof group.Mask);
        if (group.Mask != 0) return SetThreadGroupAffinity(GetCurrentThread(), &group, nullptr) != FALSE ? 0 : EINVAL;
    }
    return EINVAL;
}

unsigned current_cpu() {
    PROCESSOR_NUMBER number{};
    GetCurrentProcessorNumberEx(&number);
    return (64U * number.Group + number.Number) % max_cpus;
}

int configured_cpus() {
    const KeepLastError unchanged;
    return int(GetActiveProcessorCount(ALL_PROCESSOR_GROUPS));
}

// Containers are job objects, whose cap counts ten-thousandths of the whole machine.
int cpu_quota() {
    const KeepLastError unchanged;
    JOBOBJECT_CPU_RATE_CONTROL_INFORMATION rate{};
    constexpr DWORD capped = JOB_OBJECT_CPU_RATE_CONTROL_ENABLE | JOB_OBJECT_CPU_RATE_CONTROL_HARD_CAP;
    const bool is_known =
        QueryInformationJobObject(nullptr, JobObjectCpuRateControlInformation, &rate, sizeof rate, nullptr) != FALSE;
    return is_known && (rate.ControlFlags & capped) == capped
               ? int(ceil_div(Index{rate.CpuRate} * configured_cpus(), 10'000))
               : 0;
}

Index cache_bytes(int level) {
    const Layout layout;
    const auto* const found = layout.find(RelationCache, [=](const Layout::Record& each) {
        return each.Cache.Level == level && each.Cache.Type != CacheInstruction;
    });
    return found != nullptr ? found->Cache.CacheSize : 0;
}

bool can_identify_arm_cpu() { return false; }

}  // namespace hpc::os
