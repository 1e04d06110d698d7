#include "src/runtime/tuning.hpp"

#include <cstring>

#include "src/os/os.hpp"

namespace hpc {
namespace {

constexpr bool measured = true;
constexpr bool derived = false;

constexpr Costs zen5_costs{.thread_cycles = 1500,
                           .pack_b_rows = 1500,
                           .streams = 64,
                           .bare_streams = 64,
                           .near_bytes = 12 << 20,
                           .straddling_prefetch = 0,
                           .prefetch_bytes = 0,
                           .ordered_column_bytes = 0,
                           .interleaved_bytes = 0,
                           .half_vectors = 0,
                           .strassen_order = 2000};
constexpr Costs zen4_costs{.thread_cycles = 1000,
                           .pack_b_rows = 1500,
                           .streams = 96,
                           .bare_streams = 12,
                           .near_bytes = 12 << 20,
                           .straddling_prefetch = 0,
                           .prefetch_bytes = 0,
                           .ordered_column_bytes = 32 << 10,
                           .interleaved_bytes = 0,
                           .half_vectors = 1,
                           .strassen_order = 2000};
// With 8 ways in L1 and L2, unpacked operands have conflict misses sooner than on Zen 5.
constexpr Costs zen3_costs{.thread_cycles = 1500,
                           .pack_b_rows = 256,
                           .streams = 32,
                           .bare_streams = 12,
                           .near_bytes = 12 << 20,
                           .straddling_prefetch = 0,
                           .prefetch_bytes = 0,
                           .ordered_column_bytes = 4096,
                           .interleaved_bytes = 0,
                           .half_vectors = 0,
                           .strassen_order = 2000};
// A mesh or a ring makes signals between cores slower, and fewer ways in L1 bring conflict misses sooner.
constexpr Costs cautious_costs{.thread_cycles = 2500,
                               .pack_b_rows = 256,
                               .streams = 32,
                               .bare_streams = 32,
                               .near_bytes = 1 << 20,
                               .straddling_prefetch = 0,
                               .prefetch_bytes = 0,
                               .ordered_column_bytes = 0,
                               .interleaved_bytes = 0,
                               .half_vectors = 0,
                               .strassen_order = 8000};
constexpr Costs skylake_costs{.thread_cycles = 2500,
                              .pack_b_rows = 256,
                              .streams = 16,
                              .bare_streams = 12,
                              .near_bytes = 12 << 20,
                              .straddling_prefetch = 0,
                              .prefetch_bytes = 0,
                              .ordered_column_bytes = 4096,
                              .interleaved_bytes = 24 << 20,
                              .half_vectors = 0,
                              .strassen_order = 8000};
constexpr Costs ice_lake_costs{.thread_cycles = 1500,
                               .pack_b_rows = 256,
                               .streams = 32,
                               .bare_streams = 16,
                               .near_bytes = 24 << 20,
                               .straddling_prefetch = 2,
                               .prefetch_bytes = 12 << 20,
                               .ordered_column_bytes = 0,
                               .interleaved_bytes = 0,
                               .half_vectors = 0,
                               .strassen_order = 8000};
constexpr Costs sapphire_costs{.thread_cycles = 2500,
                               .pack_b_rows = 3000,
                               .streams = 32,
                               .bare_streams = 32,
                               .near_bytes = 4 << 20,
                               .straddling_prefetch = 1,
                               .prefetch_bytes = 32 << 20,
                               .ordered_column_bytes = 0,
                               .interleaved_bytes = 24 << 20,
                               .half_vectors = 1,
                               .strassen_order = 2800};

// The rates count vectors and cache lines, so those of one CPU are a fair guess for another until it has its own.
constexpr Rates zen3_rates{.multiply_add = 0.49F,
                           .update = 1.19F,
                           .unaligned = 0.07F,
                           .masked = 2.17F,
                           .pack = 2.54F,
                           .fold = 1.07F,
                           .tile = 2.22F,
                           .panel = 52.79F,
                           .block = 122.73F,
                           .line_l2 = 0.53F,
                           .line_l3 = 0.62F,
                           .line_memory = 1.35F,
                           .start_l3 = 8.46F,
                           .start_memory = 23.74F,
                           .stray_l3 = 1.51F,
                           .stray_memory = 5.22F,
                           .conflict = 1.00F,
                           .page = 0.72F,
                           .stream = 2.00F};
constexpr Rates zen5_rates{.multiply_add = 0.48F,
                           .update = 0.96F,
                           .unaligned = 0.17F,
                           .masked = 0.93F,
                           .pack = 1.98F,
                           .fold = 0.64F,
                           .tile = 1.21F,
                           .panel = 43.63F,
                           .block = 7.18F,
                           .line_l2 = 0.25F,
                           .line_l3 = 1.30F,
                           .line_memory = 2.61F,
                           .start_l3 = 7.69F,
                           .start_memory = 58.76F,
                           .stray_l3 = 0.43F,
                           .stray_memory = 16.02F,
                           .conflict = 0.45F,
                           .page = 0.20F,
                           .stream = 2.00F};

// clang-format off
constexpr Tuning table[] = {
    // Each is {mr, nr, kc, mc, nc}, for float, double, complex float and complex double.
    {"Haswell", "avx2", derived,
     {{16, 6, 256, 160, 4080}, {8, 6, 256, 72, 4080}, {8, 3, 256, 72, 4080}, {4, 3, 192, 48, 2040}}, cautious_costs, zen3_rates},
    {"Skylake-X", "avx512", measured,
     {{48, 8, 512, 288, 4080}, {32, 6, 384, 192, 4080}, {32, 3, 384, 192, 4080}, {16, 3, 256, 144, 2040}}, skylake_costs, zen3_rates},
    {"Ice Lake", "avx512", measured,
     {{48, 8, 384, 384, 4080}, {24, 8, 384, 264, 3072}, {24, 4, 256, 264, 3072}, {12, 4, 256, 192, 2040}}, ice_lake_costs, zen3_rates},
    {"Sapphire Rapids", "avx512", measured,
     {{48, 8, 384, 384, 4080}, {24, 8, 384, 264, 3072}, {24, 4, 256, 264, 3072}, {12, 4, 256, 192, 2040}}, sapphire_costs, zen3_rates},
    {"Alder Lake", "avx2", derived,
     {{16, 6, 512, 256, 4080}, {8, 6, 384, 160, 3072}, {8, 3, 384, 160, 3072}, {4, 3, 256, 128, 2040}}, cautious_costs, zen3_rates},
    {"Hygon", "avx2", derived,
     {{16, 6, 384, 160, 4080}, {8, 6, 256, 120, 4080}, {8, 3, 256, 120, 4080}, {4, 3, 256, 60, 2040}}, zen3_costs, zen3_rates},
    {"Zen 2/3", "avx2", measured,
     {{16, 6, 384, 160, 4080}, {8, 6, 256, 120, 4080}, {8, 3, 256, 120, 4080}, {4, 3, 512, 32, 1020}}, zen3_costs, zen3_rates},
    {"Zen 4", "avx512", measured,
     {{64, 6, 512, 256, 4080}, {32, 6, 384, 160, 3072}, {32, 3, 384, 160, 3072}, {16, 3, 256, 128, 2040}}, zen4_costs, zen3_rates},
    {"Zen 5", "avx512", measured,
     {{64, 6, 512, 256, 4080}, {32, 6, 384, 160, 3072}, {32, 3, 384, 160, 3072}, {16, 3, 256, 128, 2040}}, zen5_costs, zen5_rates},
    {"Zen 5", "avx2", measured,
     {{16, 6, 512, 256, 4080}, {8, 6, 384, 160, 3072}, {8, 3, 384, 160, 3072}, {4, 3, 256, 128, 2040}}, zen5_costs, zen3_rates},
    {"Zen 6", "avx512", derived,
     {{64, 6, 512, 256, 4080}, {32, 6, 384, 160, 3072}, {32, 3, 384, 160, 3072}, {16, 3, 256, 128, 2040}}, zen5_costs, zen5_rates},
    {"Neoverse N", "neon", derived,
     {{16, 6, 640, 192, 3072}, {8, 6, 480, 120, 2040}, {8, 3, 480, 120, 2040}, {4, 3, 320, 96, 1536}}, cautious_costs, zen3_rates},
    {"Neoverse V", "neon", derived,
     {{16, 6, 640, 256, 3072}, {8, 6, 480, 160, 2040}, {8, 3, 480, 160, 2040}, {4, 3, 320, 120, 1536}}, cautious_costs, zen3_rates},
    {"Apple M", "neon", derived,
     {{16, 6, 1024, 480, 2040}, {8, 6, 1024, 256, 1020}, {8, 3, 1024, 256, 1020}, {4, 3, 512, 256, 1020}}, cautious_costs, zen3_rates},
};
// clang-format on

// Goto's rules: a sliver of B fills under half of L1, and a block of A half of L2.
template <class T>
Blocks derive_blocks(const ProductKernels<T>& kernels, Caches caches) {
    constexpr Index size = sizeof(T);
    constexpr Index tlb_reach = 1 << 20;  // what small pages are safe to cover, should huge ones be refused
    constexpr Index panel_bytes = 8 << 20;
    const int vectors = kernels.vectors == 4 ? 3 : 2;
    const Index mr = Index{vectors} * kernels.lanes;
    const Index nr = kernels.cols[vectors - 1];
    const Index kc = clamp(caches.level1 / 2 / (nr * size) / 32 * 32, 64, 512);
    const Index mc = max(1, min(caches.level2 / 2, tlb_reach) / (kc * size) / mr) * mr;
    return {int(mr), int(nr), int(kc), int(mc), int(min(4096, panel_bytes / (kc * size)) / nr * nr)};
}

}  // namespace

std::span<const Tuning> tuning_table() { return table; }

Caches detect_caches() {
    // Where the system does not know, it answers 0.
    return {max(os::cache_bytes(1), 32 << 10), max(os::cache_bytes(2), 256 << 10)};
}

Tuning find_tuning(const char* microarchitecture, const KernelSet& kernels, Caches caches) {
    for (const Tuning& row : table)
        if (std::strcmp(row.microarchitecture, microarchitecture) == 0 &&
            std::strcmp(row.kernel_set, kernels.name) == 0)
            return row;
    Tuning row{microarchitecture, kernels.name, derived, {}, cautious_costs, zen3_rates};
    row.blocks.each([&]<class T>(T, Blocks& blocks) { blocks = derive_blocks(kernels.products->of<T>(), caches); });
    return row;
}

}  // namespace hpc
