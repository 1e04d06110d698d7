// Where a gate goes when it does not know the answer yet.
#include "src/abi/gate.hpp"

#include <cstdlib>

#include "gate_count.hpp"
#include "src/runtime/start_up.hpp"
#include "src/runtime/system.hpp"

using hpc::abi::Caller;
using hpc::abi::remembered_pages;

// Both are indexed by the low bits of the return address's page.
extern "C" {
std::atomic<std::uintptr_t> hpc_served_pages[remembered_pages];
std::atomic<const Caller*> hpc_callers[remembered_pages];
void hpc_failed_call();
}

namespace hpc::abi {
namespace {

constinit std::atomic<const Caller*> known_callers = nullptr;

const Caller* find_caller(std::uintptr_t address) {
    const Caller* caller = known_callers.load(std::memory_order_acquire);
    while (caller != nullptr && address - caller->begin >= caller->size) caller = caller->next;
    return caller;
}

// Null if there is no memory: every call then asks afresh. Two threads may both add an object, which does no harm.
const Caller* add_caller(const LoadedObject& object, std::uintptr_t address) {
    // Code that was made at run time belongs to no object, and all of its pages share their targets.
    static constinit std::atomic<void*> anonymous_targets[gate_count]{};
    const bool is_anonymous = object.size == 0;
    auto* caller = static_cast<Caller*>(std::calloc(1, sizeof(Caller) + (is_anonymous ? 0 : sizeof anonymous_targets)));
    if (caller == nullptr) return nullptr;
    if (is_anonymous) *caller = {address >> page_bits << page_bits, 1 << page_bits, anonymous_targets, nullptr};
    else *caller = {object.begin, object.size, reinterpret_cast<std::atomic<void*>*>(caller + 1), nullptr};
    while (!known_callers.compare_exchange_weak(caller->next, caller)) {
    }
    return caller;
}

void* choose(const Symbol& symbol, std::uintptr_t address, const Caller*& caller) {
    const KeepErrno unchanged;
    initialize();
    const LoadedObject object = object_at(address);
    if (caller == nullptr) caller = add_caller(object, address);
    if (symbol.doubt == Doubt::not_ours) return forward(symbol, object);
    void* const other = stand_aside(symbol, object);
    return other != nullptr ? other : symbol.own();
}

// `info` gets a value that no argument has as its position.
void* fail(const Symbol& symbol, int** registers, int** stack, int register_count) {
    constexpr int missing_routine = -1000;
    if (const int i = symbol.info_position - 1; i >= 0)
        *(i < register_count ? registers[-i] : stack[i - register_count]) = missing_routine;
    return reinterpret_cast<void*>(hpc_failed_call);
}

}  // namespace

extern "C" void* hpc_route(const Symbol& symbol, std::uintptr_t address, int** registers, int** stack,
                           int register_count) {
    const Caller* caller = find_caller(address);
    void* target = caller != nullptr ? caller->targets[symbol.index].load(std::memory_order_acquire) : nullptr;
    if (target == nullptr) target = choose(symbol, address, caller);
    if (target == nullptr) return fail(symbol, registers, stack, register_count);
    if (caller == nullptr) return target;
    const std::uintptr_t page = address >> page_bits;
    caller->targets[symbol.index].store(target, std::memory_order_release);
    hpc_callers[page % remembered_pages].store(caller, std::memory_order_release);
    if (symbol.doubt == Doubt::integer_width && target == symbol.own())
        hpc_served_pages[page % remembered_pages] = page;
    return target;
}

}  // namespace hpc::abi
