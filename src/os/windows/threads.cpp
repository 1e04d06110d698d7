// A thread that is created under the loader lock, as in a DllMain, starts only after that. The pool never waits for a
// worker to start, so such a call just runs alone.
#include <windows.h>

#include "src/os/os.hpp"
#include "src/os/windows/last_error.hpp"

namespace hpc::os {
namespace {

DWORD WINAPI run_worker(void* argument) {
    auto* const worker = static_cast<Worker*>(argument);
    worker->main(*worker);
    return 0;
}

// A thread runs in one processor group, of up to 64 CPUs. Workers are dealt to the groups in turn, after their
// creator's.
GROUP_AFFINITY group_for(const CpuSet& cpus, int rank) {
    constexpr int most_groups = max_cpus / 64;
    int group = int(current_cpu() / 64);
    for (int dealt = 0; dealt <= rank;) {
        group = (group + 1) % most_groups;
        dealt += cpus.words[group] != 0 ? 1 : 0;
    }
    return {.Mask = cpus.words[group], .Group = WORD(group), .Reserved = {}};
}

}  // namespace

bool start_thread(Worker& worker, const CpuSet& cpus, int rank) {
    const KeepLastError unchanged;
    constexpr SIZE_T stack_bytes = 2 << 20;
    HANDLE thread = CreateThread(nullptr, stack_bytes, run_worker, &worker, STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
    if (thread == nullptr) return false;
    if (cpus.count() > 0) {
        const GROUP_AFFINITY group = group_for(cpus, rank);
        SetThreadGroupAffinity(thread, &group, nullptr);
    }
    CloseHandle(thread);
    return true;
}

std::uintptr_t thread_id() { return GetCurrentThreadId(); }
void yield() { SwitchToThread(); }

bool sleep_while(const void* word, std::uint32_t value, int seconds) {
    return WaitOnAddress(const_cast<void*>(word), &value, sizeof value,
                         seconds == forever ? INFINITE : 1000 * seconds) != FALSE;
}

void wake_one(const void* word) { WakeByAddressSingle(const_cast<void*>(word)); }

Index make_key() {
    const DWORD key = TlsAlloc();
    return key != TLS_OUT_OF_INDEXES ? Index{key} : -1;
}

void free_key(Index key) { TlsFree(DWORD(key)); }

Index thread_value(Index key) {
    const KeepLastError unchanged;
    return std::bit_cast<Index>(TlsGetValue(DWORD(key)));
}

void set_thread_value(Index key, Index value) { TlsSetValue(DWORD(key), std::bit_cast<void*>(value)); }

void run_once(Once which, void (*function)()) {
    static constinit INIT_ONCE flags[] = {INIT_ONCE_STATIC_INIT, INIT_ONCE_STATIC_INIT};
    const auto run = [](INIT_ONCE*, void* argument, void**) -> BOOL {
        return reinterpret_cast<void (*)()>(argument)(), TRUE;
    };
    InitOnceExecuteOnce(&flags[int(which)], run, reinterpret_cast<void*>(function), nullptr);
}

void after_fork(void (* /*in_child*/)()) {}

}  // namespace hpc::os
