#include "src/runtime/workspace.hpp"

#include <atomic>
#include <initializer_list>

#include "src/runtime/per_thread.hpp"
#include "src/runtime/settings.hpp"
#include "src/runtime/topology.hpp"

namespace hpc {
namespace {

constexpr Index most_kept_bytes = 128 << 20;  // a larger workspace goes back to the system after its call
constexpr int slots_per_cpu = 3;              // a factorization's, a shared panel, and a thread's own blocks

struct alignas(cache_line) Slot {
    std::atomic<bool> taken;
    std::atomic<int> node;               // of the thread that first touched its memory, from 1; 0 if it has none
    std::atomic<std::uintptr_t> holder;  // now, or last
    void* memory;
    Index bytes;
};

constinit Slot slots[slots_per_cpu * max_threads]{};
constinit PerThread first_choice;

// More callers than these at once must map their own, so that a burst of them leaves little behind.
int slot_count() {
    static constinit std::atomic<int> configured = 0;
    if (configured.load(std::memory_order_relaxed) == 0) configured = os::configured_cpus();
    return slots_per_cpu * int(clamp(max(configured.load(std::memory_order_relaxed), cpus_if_known()), 4, max_threads));
}

bool take(Slot& slot) {
    return !slot.taken.load(std::memory_order_relaxed) && !slot.taken.exchange(true, std::memory_order_acquire);
}

// A thread prefers the slot that it had before, whose lines may still be in its cache, then others on its node, and
// then an unused one.
int take_slot(int node) {
    const int count = slot_count();
    const std::uintptr_t self = os::thread_id();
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
    const os::KeepErrno unchanged;
    bytes_ = round_up(bytes + 2 * margin, os::huge_page);
    const int node = current_place().node + 1;
    slot_ = bytes_ <= most_kept_bytes ? take_slot(node) : -1;
    if (slot_ < 0) return (memory_ = os::map(bytes_)) != nullptr;
    Slot& slot = slots[slot_];
    if (slot.bytes < bytes_ || slot.node != node) {
        slot.node = node;
        if (slot.memory != nullptr) os::unmap(slot.memory, slot.bytes);
        slot.memory = os::map(bytes_);
        slot.bytes = slot.memory != nullptr ? bytes_ : 0;
    }
    memory_ = slot.memory;
    if (memory_ == nullptr) release();
    return memory_ != nullptr;
}

void Workspace::release() const {
    if (slot_ < 0) os::unmap(memory_, bytes_);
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
