// Where a gate goes when it does not know the answer yet.
#include "src/abi/gates/gate.hpp"

#include <cstdio>
#include <cstdlib>
#include <new>
#include <utility>

#include "gate_count.hpp"
#include "src/os/linux/elf.hpp"
#include "src/runtime/loaded.hpp"
#include "src/runtime/per_thread.hpp"
#include "src/runtime/profile.hpp"
#include "src/runtime/start_up.hpp"

using hpc::abi::Caller;
using hpc::abi::remembered_pages;

extern "C" {
// Both are indexed by low bits: the first of its entry, which is served_key(), and the second of the caller's page.
std::atomic<std::uintptr_t> hpc_served_pages[remembered_pages];
std::atomic<const Caller*> hpc_callers[remembered_pages];
void hpc_failed_call();
}

namespace hpc::abi {
namespace {

constinit std::atomic<Caller*> known_callers = nullptr;
constinit std::atomic<std::uint64_t> times_forgotten = 0;
constinit std::atomic<bool> knows_routes = false;

// A host's BLAS may itself call hpcblas, as its back end, while its convention is being asked.
constinit PerThread choosing;

// As gate.inc has it. A page takes fewer than 44 bits.
std::uintptr_t served_key(std::uintptr_t page, const Symbol& symbol) {
    return page + symbol.index * (std::uintptr_t{1} << 44 | 7);
}

Caller* find_caller(std::uintptr_t address) {
    Caller* caller = known_callers.load(std::memory_order_acquire);
    while (caller != nullptr && address - caller->begin >= caller->size) caller = caller->next;
    return caller;
}

// Null if there is no memory: every call then asks afresh. Two threads may both add an object, which does no harm. The
// second half of the targets is for this file alone, and holds those of timed calls too.
Caller* caller_for(const os::LoadedObject& object, std::uintptr_t address) {
    // Code that was made at run time belongs to no object, and all of its pages share their targets.
    static constinit std::atomic<void*> anonymous_targets[2 * gate_count]{};
    const bool is_anonymous = object.size == 0;
    const std::uintptr_t begin = is_anonymous ? address >> page_bits << page_bits : object.begin;
    const std::uintptr_t size = is_anonymous ? 1 << page_bits : object.size;
    for (Caller* known; (known = find_caller(address)) != nullptr; known->size = 0)  // another has taken its place
        if (known->begin == begin && known->size == size) return known;
    void* const memory = std::calloc(1, sizeof(Caller) + (is_anonymous ? 0 : sizeof anonymous_targets));
    if (memory == nullptr) return nullptr;
    auto* const own_targets = reinterpret_cast<std::atomic<void*>*>(static_cast<Caller*>(memory) + 1);
    auto* const caller = new (memory) Caller{begin, size, is_anonymous ? anonymous_targets : own_targets, nullptr};
    while (!known_callers.compare_exchange_weak(caller->next, caller)) {
    }
    return caller;
}

void* unless_ours(void* address) { return address != nullptr && !is_ours(os::object_at(address)) ? address : nullptr; }

// What the caller would have been bound to without hpcblas, or null.
void* displaced_definition(const Symbol& symbol, const os::LoadedObject& caller) {
    const char* const name = symbol.name();
    if (void* const next = unless_ours(os::next_global_definition(name))) return next;
    // If ours is not the first, the caller chose hpcblas on purpose, or is a wrapper that must not get its call back.
    void* const first = os::first_global_definition(name);
    if (first == nullptr || !is_ours(os::object_at(first))) return nullptr;
    if (void* const found = mentions(caller, name) ? caller.found_from(name) : nullptr) return unless_ours(found);
    // After a tail call, or through a pointer, the caller tells nothing, and any definition may be the one.
    void* any = nullptr;
    for (int object = 0; void* const found = next_definition(name, object);) {
        if (difference_from_ours(found, symbol.doubts) != nullptr) return found;
        if (any == nullptr) any = found;
    }
    return any;
}

void say_once(const char* reason, const Symbol& symbol, const void* other) {
    static constinit std::atomic<const char*> said[8]{};
    for (std::atomic<const char*>& each : said) {
        const char* found = nullptr;
        if (each.compare_exchange_strong(found, reason))
            std::fprintf(stderr, "hpcblas: standing aside for %s in %s and the like, since %s\n",
                         os::object_at(other).path, symbol.name(), reason);
        if (found == nullptr || found == reason) return;
    }
}

// A caller that was linked with hpcblas has its convention, and displaces nothing.
void* choose(const Symbol& symbol, const os::LoadedObject& caller) {
    const bool is_own = (symbol.doubts & only_passed_on) == 0;
    const bool is_linked = (is_ours(caller) || needs_library(caller, "libhpcblas")) && mentions(caller, symbol.name());
    if (is_own && (is_linked || is_ours(caller) || choosing.get() != 0)) return symbol.own();
    const PerThread::Scope guard(choosing, 1);
    void* const other = displaced_definition(symbol, caller);
    const char* const reason =
        other != nullptr && (is_own || is_linked) ? difference_from_ours(other, symbol.doubts) : nullptr;
    if (!is_own) return other != nullptr && reason == nullptr ? other : from_companion(symbol.name());
    if (reason != nullptr) say_once(reason, symbol, other);
    return reason != nullptr ? other : symbol.own();
}

// `info` gets a value that no argument has as its position.
void* fail(const Symbol& symbol, int** registers, int** stack, int register_count) {
    constexpr int missing_routine = -1000;
    if (const int i = symbol.info_position - 1; i >= 0 && symbol.info_position != Symbol::unknown_position)
        *(i < register_count ? registers[-i] : stack[i - register_count]) = missing_routine;
    return reinterpret_cast<void*>(hpc_failed_call);
}

// A subroutine of LAPACK takes only pointers and lengths, and never more than these.
template <std::size_t>
using Word = std::uintptr_t;
constexpr std::size_t most_arguments = 40;
constinit PerThread timed_symbol, timed_target;

template <std::size_t... I>
void call_timed(Word<I>... arguments) {
    const auto* const symbol = std::bit_cast<const Symbol*>(timed_symbol.get());
    auto* const target = std::bit_cast<void (*)(Word<I>...)>(timed_target.get());
    const profile::PassedOn timer(symbol->name());
    target(arguments...);
}

template <std::size_t... I>
void* timed(const Symbol& symbol, void* target, std::index_sequence<I...> /*arguments*/) {
    timed_symbol.set(std::bit_cast<Index>(&symbol));
    timed_target.set(std::bit_cast<Index>(target));
    return reinterpret_cast<void*>(&call_timed<I...>);
}

}  // namespace

void forget_routes() {
    ++times_forgotten;
    if (!knows_routes.exchange(false)) return;
    const auto clear = [](auto* entries, int count) {
        for (int i = 0; i < count; ++i)
            if (entries[i].load(std::memory_order_relaxed)) entries[i] = {};
    };
    clear(hpc_served_pages, remembered_pages);
    const std::atomic<void*>* cleared = nullptr;
    for (const Caller* caller = known_callers; caller != nullptr; caller = caller->next)
        if (caller->size > 0 && std::exchange(cleared, caller->targets) != caller->targets)
            clear(caller->targets, 2 * gate_count);
}

extern "C" void* hpc_route(const Symbol& symbol, std::uintptr_t address, int** registers, int** stack,
                           int register_count) {
    const std::uint64_t forgotten_before = times_forgotten;
    Caller* caller = find_caller(address);
    void* target =
        caller != nullptr ? caller->targets[gate_count + symbol.index].load(std::memory_order_acquire) : nullptr;
    if (target == nullptr) {
        const os::KeepErrno unchanged;
        initialize();
        const os::LoadedObject object = os::object_at(std::bit_cast<void*>(address));
        caller = caller_for(object, address);
        target = choose(symbol, object);
        if (target == nullptr) return fail(symbol, registers, stack, register_count);
    }
    const bool is_timed = symbol.info_position > 0 && !dispatch.direct;
    if (caller != nullptr) {
        const std::uintptr_t page = address >> page_bits;
        const std::uintptr_t key = served_key(page, symbol);
        caller->targets[gate_count + symbol.index].store(target, std::memory_order_release);
        if (!is_timed) caller->targets[symbol.index].store(target, std::memory_order_release);
        hpc_callers[page % remembered_pages].store(caller, std::memory_order_release);
        if (target == symbol.own()) hpc_served_pages[key % remembered_pages] = key;
        knows_routes = true;
        if (times_forgotten != forgotten_before) forget_routes();
    }
    return is_timed && profile::PassedOn::is_outermost()
               ? timed(symbol, target, std::make_index_sequence<most_arguments>{})
               : target;
}

}  // namespace hpc::abi
