// Runs on the kernel set that HPCBLAS_ARCH names, on a synthetic machine of eight cores under two L3 caches.
// TUNING_ROW borrows the tuning of another CPU, and MACHINE describes a larger machine.
#include <gtest/gtest.h>
#include <hpcblas/control.h>

#include <cstdio>
#include <cstdlib>
#include <string>

#include "src/runtime/dispatch.hpp"
#include "tests/support/system.hpp"

int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    const char* machine = std::getenv("MACHINE");
    test::describe_machine(machine != nullptr ? machine : "l3:2 core:4 pu:1");
    std::string& filter = testing::GTEST_FLAG(filter);
    if (machine == nullptr) filter += filter.find('-') == std::string::npos ? "-ManyCores.*" : ":ManyCores.*";
    hpcblas_set_num_threads(2);
    const char* wanted = std::getenv("HPCBLAS_ARCH");
    if (wanted != nullptr && std::string(wanted) != hpcblas_get_kernel_set()) {
        std::printf("Skipped: this CPU cannot run the kernel set %s\n", wanted);
        return 77;
    }
    if (const char* row = std::getenv("TUNING_ROW")) {
        hpc::Dispatch& chosen = hpc::dispatch;
        for (const hpc::KernelSet* set : chosen.cpu.kernel_sets)
            if (set->name == chosen.tuning.kernel_set) chosen.tuning = hpc::find_tuning(row, *set, chosen.caches);
    }
    std::printf("Kernel set: %s\n", hpcblas_get_kernel_set());
    return RUN_ALL_TESTS();
}
