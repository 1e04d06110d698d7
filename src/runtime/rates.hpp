// What a CPU's basic operations cost, in cycles. The planner prices each route of a product in these, and the number of
// threads follows from the price. `./dev bench row` and `hpcblas tune` measure them.
#pragma once

#include <string_view>

namespace hpc {

struct Rates {
    // For each vector.
    float multiply_add;
    float update;     // to scale it and add it to C
    float unaligned;  // extra, if its address is not aligned
    float masked;     // extra, for a partial store
    float pack;
    float fold;  // a horizontal sum
    // For each call of a tile, each panel or sliver, and each block.
    float tile, panel, block;
    // For each cache line that is read sequentially from L2, L3 and memory. Each adds to the one before.
    float line_l2, line_l3, line_memory;
    // For the miss at the start of a sequential run.
    float start_l3, start_memory;
    // For a line that no hardware prefetcher expects.
    float stray_l3, stray_memory;
    float conflict;  // for a line that is reloaded after a conflict miss in L1
    float page;      // for a miss in the first-level TLB
    // For each line that level 1 or 2 reads from L2, with no arithmetic to hide it.
    float stream;
};

struct NamedRate {
    std::string_view name;
    float Rates::*value;
};

inline constexpr NamedRate named_rates[] = {{"multiply_add", &Rates::multiply_add},
                                            {"update", &Rates::update},
                                            {"unaligned", &Rates::unaligned},
                                            {"masked", &Rates::masked},
                                            {"pack", &Rates::pack},
                                            {"fold", &Rates::fold},
                                            {"tile", &Rates::tile},
                                            {"panel", &Rates::panel},
                                            {"block", &Rates::block},
                                            {"line_l2", &Rates::line_l2},
                                            {"line_l3", &Rates::line_l3},
                                            {"line_memory", &Rates::line_memory},
                                            {"start_l3", &Rates::start_l3},
                                            {"start_memory", &Rates::start_memory},
                                            {"stray_l3", &Rates::stray_l3},
                                            {"stray_memory", &Rates::stray_memory},
                                            {"conflict", &Rates::conflict},
                                            {"page", &Rates::page},
                                            {"stream", &Rates::stream}};

}  // namespace hpc
