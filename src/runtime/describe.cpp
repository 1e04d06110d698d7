#include "src/runtime/describe.hpp"

#include "src/runtime/dispatch.hpp"
#include "src/runtime/threads.hpp"

namespace hpc {

void describe(std::FILE* stream, const char* prefix) {
    const char* origin = dispatch.blocks_from_setting ? "HPCBLAS_BLOCKS"
                         : dispatch.tuning.measured   ? "measured"
                                                      : "derived";
    std::fprintf(stream, "%sversion " HPCBLAS_VERSION "\n", prefix);
    std::fprintf(stream, "%sCPU: %s (%s)\n", prefix, dispatch.cpu.name, dispatch.cpu.microarchitecture);
    std::fprintf(stream, "%skernel set: %s\n", prefix, dispatch.tuning.kernel_set);
    const char* letter = "sdcz";
    dispatch.tuning.blocks.each([&](auto, const Blocks& b) {
        std::fprintf(stream, "%s%c blocks: mr=%d nr=%d kc=%d mc=%d nc=%d (%s)\n", prefix, *letter++, b.mr, b.nr, b.kc,
                     b.mc, b.nc, origin);
    });
    if (const int levels = dispatch.strassen_levels) std::fprintf(stream, "%sStrassen levels: %d\n", prefix, levels);
    const ThreadLimit limit = thread_limit();
    std::fprintf(stream, "%sthreads: %d (%s)\n", prefix, limit.count, limit.reason);
}

}  // namespace hpc
