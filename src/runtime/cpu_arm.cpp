#include <cstdio>

#include "src/os/os.hpp"
#include "src/runtime/cpu.hpp"

namespace hpc {

namespace portable {
extern const KernelSet kernel_set;
}
namespace neon {
extern const KernelSet kernel_set;
}

namespace {

constexpr const KernelSet* kernel_sets[] = {&portable::kernel_set, &neon::kernel_set};

const char* microarchitecture(unsigned implementer, unsigned part) {
    constexpr unsigned arm = 0x41;
    constexpr unsigned apple = 0x61;
    if (implementer == apple) return "Apple M";
    if (implementer == arm && (part == 0xd0c || part == 0xd49 || part == 0xd8e)) return "Neoverse N";
    const bool is_v3 = part == 0xd83 || part == 0xd84;
    return implementer == arm && (part == 0xd40 || part == 0xd4f || is_v3) ? "Neoverse V" : "unknown";
}

}  // namespace

Cpu detect_cpu() {
    Cpu cpu{"AArch64", HPCBLAS_USUAL_ARM_CPU, kernel_sets, std::size(kernel_sets)};  // the ABI requires NEON
    if (os::can_identify_arm_cpu()) {
        std::uint64_t identity = 0;
        asm volatile("mrs %0, midr_el1" : "=r"(identity));
        const unsigned implementer = identity >> 24 & 0xff;
        const unsigned part = identity >> 4 & 0xfff;
        std::snprintf(cpu.name, sizeof cpu.name, "AArch64, implementer 0x%02x, part 0x%03x", implementer, part);
        cpu.microarchitecture = microarchitecture(implementer, part);
    }
    return cpu;
}

void relax() { asm volatile("isb"); }

// FPCR and FPSR. A set bit enables a trap.
FloatState FloatState::current() {
    std::uint64_t control = 0;
    std::uint64_t status = 0;
    asm volatile("mrs %0, fpcr; mrs %1, fpsr" : "=r"(control), "=r"(status));
    return {std::uint32_t(control), std::uint32_t(status)};
}

void FloatState::install() const {
    asm volatile("msr fpcr, %0; msr fpsr, %1" : : "r"(std::uint64_t{modes}), "r"(std::uint64_t{flags}));
}

FloatState FloatState::without_traps() const { return {modes & ~0x9f00U, flags}; }

}  // namespace hpc
