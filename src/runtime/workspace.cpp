#include "src/runtime/workspace.hpp"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>

#include "src/runtime/settings.hpp"
#include "src/runtime/system.hpp"
#include "src/runtime/topology.hpp"

namespace hpc {
namespace {

constexpr Index huge_page = 2 << 20;

struct alignas(cache_line) Slot {
    std::atomic<bool> taken;
    std::atomic<pthread_t> last_user;
    void* memory;
    Index bytes;
};

constinit Slot slots[2 * max_threads]{};

// Two for each CPU. More callers than that at once must map their own, so that a burst of them leaves little behind.
int slot_count() {
    static constinit std::atomic<int> count = 0;
    if (count.load(std::memory_order_relaxed) == 0)
        count = 2 * int(clamp(sysconf(_SC_NPROCESSORS_CONF), 4, max_threads));
    return count.load(std::memory_order_relaxed);
}

// Huge pages keep a packed block within the TLB's reach, and spread it evenly over the sets of L2.
void* map(Index bytes) {
    void* area = mmap(nullptr, bytes + huge_page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (area == MAP_FAILED) return nullptr;
    const Index lead = -reinterpret_cast<Index>(area) & (huge_page - 1);
    char* aligned = static_cast<char*>(area) + lead;
    if (lead > 0) munmap(area, lead);
    munmap(aligned + bytes, huge_page - lead);
    madvise(aligned, bytes, MADV_HUGEPAGE);
    return aligned;
}

// A thread prefers the slot that it had last, whose lines may still be in its cache.
int take_slot() {
    const pthread_t self = pthread_self();
    const int count = slot_count();
    for (const bool only_own : {true, false}) {
        for (int i = 0; i < count; ++i) {
            Slot& slot = slots[i];
            if (only_own && slot.last_user.load(std::memory_order_relaxed) != self) continue;
            if (slot.taken.exchange(true, std::memory_order_acquire)) continue;
            slot.last_user.store(self, std::memory_order_relaxed);
            return i;
        }
    }
    return -1;
}

}  // namespace

bool Workspace::acquire(Index bytes) {
    const KeepErrno unchanged;
    bytes_ = round_up(bytes + 2 * margin, huge_page);
    slot_ = take_slot();
    if (slot_ < 0) return (memory_ = map(bytes_)) != nullptr;
    Slot& slot = slots[slot_];
    if (slot.bytes < bytes_) {
        if (slot.memory != nullptr) munmap(slot.memory, slot.bytes);
        slot.memory = map(bytes_);
        slot.bytes = slot.memory != nullptr ? bytes_ : 0;
    }
    memory_ = slot.memory;
    if (memory_ == nullptr) release();
    return memory_ != nullptr;
}

void Workspace::release() const {
    if (slot_ < 0) munmap(memory_, bytes_);
    else slots[slot_].taken.store(false, std::memory_order_release);
}

// A slot that another thread held may have been caught half regrown, so the child forgets its memory.
void reset_workspace_after_fork() {
    for (Slot& slot : slots) {
        if (!slot.taken) continue;
        slot.memory = nullptr;
        slot.bytes = 0;
        slot.taken = false;
    }
}

}  // namespace hpc
