#include "src/os/os.hpp"
#include "src/os/windows/layout.hpp"

namespace hpc::os {

void for_each_processor(void (*visit)(const Processor& processor, void* context), void* context) {
    const Layout layout;
    layout.find(RelationProcessorCore, [&](const Layout::Record& core) {
        const GROUP_AFFINITY own = core.Processor.GroupMask[0];
        const auto holds_core = [=](const GROUP_AFFINITY& other) {
            return other.Group == own.Group && (other.Mask & own.Mask) != 0;
        };
        const auto* const cache = layout.find(
            RelationCache, [&](const auto& each) { return each.Cache.Level == 3 && holds_core(each.Cache.GroupMask); });
        const auto* const node =
            layout.find(RelationNumaNode, [&](const auto& each) { return holds_core(each.NumaNode.GroupMask); });
        for (KAFFINITY rest = own.Mask; rest != 0; rest &= rest - 1)
            visit({.cpu = 64U * own.Group + std::countr_zero(rest),
                   .core = std::bit_cast<std::uintptr_t>(&core),
                   .cache = std::bit_cast<std::uintptr_t>(cache),
                   .node = node != nullptr ? int(node->NumaNode.NodeNumber) : 0,
                   .is_synthetic = false},
                  context);
        return false;
    });
}

}  // namespace hpc::os
