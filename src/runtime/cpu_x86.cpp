#include <cpuid.h>
#include <immintrin.h>

#include <cstdio>
#include <cstring>
#include <initializer_list>

#include "src/runtime/cpu.hpp"

namespace hpc {

namespace portable {
extern const KernelSet kernel_set;
}
namespace avx2 {
extern const KernelSet kernel_set;
}
namespace avx512 {
extern const KernelSet kernel_set;
}

namespace {

constexpr const KernelSet* kernel_sets[] = {&portable::kernel_set, &avx2::kernel_set, &avx512::kernel_set};

struct Registers {
    unsigned eax, ebx, ecx, edx;
};

// All zero for a leaf that the CPU lacks.
Registers cpuid(unsigned leaf) {
    Registers r{};
    __get_cpuid_count(leaf, 0, &r.eax, &r.ebx, &r.ecx, &r.edx);
    return r;
}

bool has_all(std::uint64_t bits, std::uint64_t wanted) { return (bits & wanted) == wanted; }

// A CPU may have instructions whose registers the system does not save: XCR0 tells.
[[gnu::target("xsave")]] std::size_t runnable_sets(Registers basic) {
    constexpr unsigned ymm_state = 0x06;
    constexpr unsigned zmm_state = 0xe6;
    if (!has_all(basic.ecx, bit_OSXSAVE | bit_AVX | bit_FMA)) return 1;
    const std::uint64_t saved = _xgetbv(0);
    const unsigned extended = cpuid(7).ebx;
    if (!has_all(saved, ymm_state) || !has_all(extended, bit_AVX2 | bit_BMI | bit_BMI2)) return 1;
    const unsigned avx512 = bit_AVX512F | bit_AVX512DQ | bit_AVX512BW | bit_AVX512VL;
    return has_all(saved, zmm_state) && has_all(extended, avx512) ? 3 : 2;
}

const char* amd_microarchitecture(unsigned family, unsigned model) {
    if (family == 0x1a) return model >> 4 == 5 || model >= 0x80 ? "Zen 6" : "Zen 5";
    if (family == 0x19 && (model >> 4 == 1 || model >= 0x60)) return "Zen 4";
    return family == 0x19 || (family == 0x17 && model >= 0x30) ? "Zen 2/3" : "unknown";
}

const char* intel_microarchitecture(unsigned family, unsigned model) {
    const auto among = [&](std::initializer_list<unsigned> models) {
        for (const unsigned candidate : models)
            if (family == 6 && model == candidate) return true;
        return false;
    };
    // A hypervisor may give an older model's number, and only these servers have tile registers.
    constexpr unsigned amx_tile = 1 << 24;
    if (has_all(cpuid(7).edx, amx_tile)) return "Sapphire Rapids";
    if (among({0x3c, 0x3f, 0x45, 0x46, 0x3d, 0x47, 0x4f, 0x56, 0x4e, 0x5e, 0x8e, 0x9e, 0xa5, 0xa6})) return "Haswell";
    if (among({0x55})) return "Skylake-X";
    if (among({0x6a, 0x6c, 0x7d, 0x7e, 0x8c, 0x8d, 0xa7})) return "Ice Lake";
    // Alder, Raptor, Meteor, Arrow, Lunar and Panther Lake, whose fast and slow cores must share one row.
    if (among({0x97, 0x9a, 0xb7, 0xba, 0xbf, 0xaa, 0xac, 0xb5, 0xc5, 0xc6, 0xbd, 0xcc})) return "Alder Lake";
    return among({0x8f, 0xcf, 0xad, 0xae}) ? "Sapphire Rapids" : "unknown";
}

constexpr unsigned signature_hygon = 0x6f677948;  // "Hygo"
constexpr unsigned flag_bits = 0x3f;
constexpr unsigned trap_mask_bits = 0x1f80;

}  // namespace

Cpu detect_cpu() {
    const Registers basic = cpuid(1);
    Cpu cpu{"x86-64", "unknown", kernel_sets, runnable_sets(basic)};
    const Registers brand[4] = {cpuid(0x80000002), cpuid(0x80000003), cpuid(0x80000004), {}};
    if (std::sscanf(reinterpret_cast<const char*>(brand), " %48[^\n]", cpu.name) == 1)
        for (std::size_t end = std::strlen(cpu.name); cpu.name[end - 1] == ' '; --end) cpu.name[end - 1] = '\0';

    const unsigned family = (basic.eax >> 8 & 0xf) + (basic.eax >> 20 & 0xff);
    const unsigned model = (basic.eax >> 4 & 0xf) | (basic.eax >> 12 & 0xf0);
    const unsigned vendor = cpuid(0).ebx;
    if (vendor == signature_AMD_ebx) cpu.microarchitecture = amd_microarchitecture(family, model);
    if (vendor == signature_hygon) cpu.microarchitecture = "Hygon";
    if (vendor == signature_INTEL_ebx) cpu.microarchitecture = intel_microarchitecture(family, model);
    return cpu;
}

void relax() { _mm_pause(); }

// MXCSR. A set bit masks a trap.
FloatState FloatState::current() {
    const unsigned bits = _mm_getcsr();
    return {bits & ~flag_bits, bits & flag_bits};
}

void FloatState::install() const { _mm_setcsr(modes | flags); }
FloatState FloatState::without_traps() const { return {modes | trap_mask_bits, flags}; }

}  // namespace hpc
