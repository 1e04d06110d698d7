#include "src/runtime/tuning.hpp"

#include <unistd.h>

#include <cstring>

namespace hpc {
namespace {

constexpr bool measured = true;
constexpr bool derived = false;

constexpr Costs zen5_costs{.thread_cycles = 1500,
                           .pack_b_rows = 1500,
                           .pack_a_cols = 48,
                           .streams = 64,
                           .bare_streams = 64,
                           .colliding_bytes = 4096,
                           .near_bytes = 12 << 20,
                           .straddling_prefetch = 0,
                           .prefetch_bytes = 0,
                           .ordered_column_bytes = 0,
                           .interleaved_bytes = 0,
                           .half_vectors = 0,
                           .strassen_order = 2000};
constexpr Costs zen4_costs{.thread_cycles = 1000,
                           .pack_b_rows = 1500,
                           .pack_a_cols = 72,
                           .streams = 96,
                           .bare_streams = 12,
                           .colliding_bytes = 4096,
                           .near_bytes = 12 << 20,
                           .straddling_prefetch = 0,
                           .prefetch_bytes = 0,
                           .ordered_column_bytes = 32 << 10,
                           .interleaved_bytes = 0,
                           .half_vectors = 1,
                           .strassen_order = 2000};
// With 8 ways in L1 and L2, unpacked operands collide sooner than on Zen 5.
constexpr Costs zen3_costs{.thread_cycles = 1500,
                           .pack_b_rows = 256,
                           .pack_a_cols = 48,
                           .streams = 32,
                           .bare_streams = 12,
                           .colliding_bytes = 1024,
                           .near_bytes = 12 << 20,
                           .straddling_prefetch = 0,
                           .prefetch_bytes = 0,
                           .ordered_column_bytes = 4096,
                           .interleaved_bytes = 0,
                           .half_vectors = 0,
                           .strassen_order = 2000};
// A mesh or a ring makes signals between cores slower, and fewer ways in L1 make unpacked operands collide sooner.
constexpr Costs cautious_costs{.thread_cycles = 2500,
                               .pack_b_rows = 256,
                               .pack_a_cols = 32,
                               .streams = 32,
                               .bare_streams = 32,
                               .colliding_bytes = 4096,
                               .near_bytes = 1 << 20,
                               .straddling_prefetch = 0,
                               .prefetch_bytes = 0,
                               .ordered_column_bytes = 0,
                               .interleaved_bytes = 0,
                               .half_vectors = 0,
                               .strassen_order = 8000};
constexpr Costs skylake_costs{.thread_cycles = 2500,
                              .pack_b_rows = 256,
                              .pack_a_cols = 48,
                              .streams = 16,
                              .bare_streams = 12,
                              .colliding_bytes = 1024,
                              .near_bytes = 12 << 20,
                              .straddling_prefetch = 0,
                              .prefetch_bytes = 0,
                              .ordered_column_bytes = 4096,
                              .interleaved_bytes = 24 << 20,
                              .half_vectors = 0,
                              .strassen_order = 8000};
constexpr Costs ice_lake_costs{.thread_cycles = 1500,
                               .pack_b_rows = 256,
                               .pack_a_cols = 32,
                               .streams = 32,
                               .bare_streams = 16,
                               .colliding_bytes = 2048,
                               .near_bytes = 24 << 20,
                               .straddling_prefetch = 2,
                               .prefetch_bytes = 12 << 20,
                               .ordered_column_bytes = 0,
                               .interleaved_bytes = 0,
                               .half_vectors = 0,
                               .strassen_order = 8000};
constexpr Costs sapphire_costs{.thread_cycles = 2500,
                               .pack_b_rows = 3000,
                               .pack_a_cols = 48,
                               .streams = 32,
                               .bare_streams = 32,
                               .colliding_bytes = 4096,
                               .near_bytes = 4 << 20,
                               .straddling_prefetch = 1,
                               .prefetch_bytes = 32 << 20,
                               .ordered_column_bytes = 0,
                               .interleaved_bytes = 24 << 20,
                               .half_vectors = 1,
                               .strassen_order = 2800};

// clang-format off
constexpr Tuning table[] = {
    // Each is {mr, nr, kc, mc, nc}, for float, double, complex float and complex double.
    {"Haswell", "avx2", derived,
     {{16, 6, 256, 160, 4080}, {8, 6, 256, 72, 4080}, {8, 3, 256, 72, 4080}, {4, 3, 192, 48, 2040}}, cautious_costs},
    {"Skylake-X", "avx512", measured,
     {{48, 8, 512, 288, 4080}, {32, 6, 384, 192, 4080}, {32, 3, 384, 192, 4080}, {16, 3, 256, 144, 2040}}, skylake_costs},
    {"Ice Lake", "avx512", measured,
     {{48, 8, 384, 384, 4080}, {24, 8, 384, 264, 3072}, {24, 4, 256, 264, 3072}, {12, 4, 256, 192, 2040}}, ice_lake_costs},
    {"Sapphire Rapids", "avx512", measured,
     {{48, 8, 384, 384, 4080}, {24, 8, 384, 264, 3072}, {24, 4, 256, 264, 3072}, {12, 4, 256, 192, 2040}}, sapphire_costs},
    {"Alder Lake", "avx2", derived,
     {{16, 6, 512, 256, 4080}, {8, 6, 384, 160, 3072}, {8, 3, 384, 160, 3072}, {4, 3, 256, 128, 2040}}, cautious_costs},
    {"Hygon", "avx2", derived,
     {{16, 6, 384, 160, 4080}, {8, 6, 256, 120, 4080}, {8, 3, 256, 120, 4080}, {4, 3, 256, 60, 2040}}, zen3_costs},
    {"Zen 2/3", "avx2", measured,
     {{16, 6, 384, 160, 4080}, {8, 6, 256, 120, 4080}, {8, 3, 256, 120, 4080}, {4, 3, 512, 32, 1020}}, zen3_costs},
    {"Zen 4", "avx512", measured,
     {{64, 6, 512, 256, 4080}, {32, 6, 384, 160, 3072}, {32, 3, 384, 160, 3072}, {16, 3, 256, 128, 2040}}, zen4_costs},
    {"Zen 5", "avx512", measured,
     {{64, 6, 512, 256, 4080}, {32, 6, 384, 160, 3072}, {32, 3, 384, 160, 3072}, {16, 3, 256, 128, 2040}}, zen5_costs},
    {"Zen 5", "avx2", measured,
     {{16, 6, 512, 256, 4080}, {8, 6, 384, 160, 3072}, {8, 3, 384, 160, 3072}, {4, 3, 256, 128, 2040}}, zen5_costs},
    {"Zen 6", "avx512", derived,
     {{64, 6, 512, 256, 4080}, {32, 6, 384, 160, 3072}, {32, 3, 384, 160, 3072}, {16, 3, 256, 128, 2040}}, zen5_costs},
    {"Neoverse N", "neon", derived,
     {{16, 6, 640, 192, 3072}, {8, 6, 480, 120, 2040}, {8, 3, 480, 120, 2040}, {4, 3, 320, 96, 1536}}, cautious_costs},
    {"Neoverse V", "neon", derived,
     {{16, 6, 640, 256, 3072}, {8, 6, 480, 160, 2040}, {8, 3, 480, 160, 2040}, {4, 3, 320, 120, 1536}}, cautious_costs},
    {"Apple M", "neon", derived,
     {{16, 6, 1024, 480, 2040}, {8, 6, 1024, 256, 1020}, {8, 3, 1024, 256, 1020}, {4, 3, 512, 256, 1020}}, cautious_costs},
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
    return {max(sysconf(_SC_LEVEL1_DCACHE_SIZE), 32 << 10), max(sysconf(_SC_LEVEL2_CACHE_SIZE), 256 << 10)};
}

Tuning find_tuning(const char* microarchitecture, const KernelSet& kernels, Caches caches) {
    for (const Tuning& row : table)
        if (std::strcmp(row.microarchitecture, microarchitecture) == 0 &&
            std::strcmp(row.kernel_set, kernels.name) == 0)
            return row;
    Tuning row{microarchitecture, kernels.name, derived, {}, cautious_costs};
    row.blocks.each([&]<class T>(T, Blocks& blocks) { blocks = derive_blocks(kernels.products->of<T>(), caches); });
    return row;
}

}  // namespace hpc
