#include "src/runtime/workspace.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <initializer_list>

#include "src/runtime/settings.hpp"
#include "src/runtime/system.hpp"
#include "src/runtime/topology.hpp"

namespace hpc {
namespace {

constexpr Index huge_page = 2 << 20;
constexpr Index most_kept_bytes = 128 << 20;  // a larger workspace goes back to the system after its call
constexpr int slots_per_cpu = 3;              // a factorization's, a shared panel, and a thread's own blocks

struct alignas(cache_line) Slot {
    std::atomic<bool> taken;
    std::atomic<int> node;          // of the thread that first touched its memory, from 1; 0 if it has none
    std::atomic<pthread_t> holder;  // now, or last
    void* memory;
    Index bytes;
};

constinit Slot slots[slots_per_cpu * max_threads]{};
constinit PerThread first_choice;

// More callers than these at once must map their own, so that a burst of them leaves little behind.
int slot_count() {
    static constinit std::atomic<int> configured = 0;
    if (configured.load(std::memory_order_relaxed) == 0) configured = int(sysconf(_SC_NPROCESSORS_CONF));
    return slots_per_cpu * int(clamp(max(configured.load(std::memory_order_relaxed), cpus_if_known()), 4, max_threads));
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

bool take(Slot& slot) {
    return !slot.taken.load(std::memory_order_relaxed) && !slot.taken.exchange(true, std::memory_order_acquire);
}

// A thread prefers the slot that it had before, whose lines may still be in its cache, then others on its node, and
// then an unused one.
int take_slot(int node) {
    const int count = slot_count();
    const pthread_t self = pthread_self();
    const auto first = int(first_choice.get());
    for (const int wanted : {node, 0, -1}) {
        for (int step = 0; step < count; ++step) {
            const int i = first + step - (first + step >= count ? count : 0);
            if ((wanted >= 0 && slots[i].node.load(std::memory_order_relaxed) != wanted) || !take(slots[i])) continue;
            slots[i].holder.store(self, std::memory_order_relaxed);
            if (slots[first].holder.load(std::memory_order_relaxed) != self) first_choice.set(i);
            return i;
        }
    }
    return -1;
}

}  // namespace

bool Workspace::acquire(Index bytes) {
    const KeepErrno unchanged;
    bytes_ = round_up(bytes + 2 * margin, huge_page);
    const int node = current_place().node + 1;
    slot_ = bytes_ <= most_kept_bytes ? take_slot(node) : -1;
    if (slot_ < 0) return (memory_ = map(bytes_)) != nullptr;
    Slot& slot = slots[slot_];
    if (slot.bytes < bytes_ || slot.node != node) {
        slot.node = node;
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
