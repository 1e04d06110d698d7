// Runs on the kernel set that HPCBLAS_ARCH names, on a synthetic machine of eight cores under two L3 caches.
#include <gtest/gtest.h>
#include <hpcblas/control.h>

#include <cstdio>
#include <cstdlib>
#include <string>

int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    setenv("HWLOC_SYNTHETIC", "l3:2 core:4 pu:1", 1);
    hpcblas_set_num_threads(2);
    const char* wanted = std::getenv("HPCBLAS_ARCH");
    if (wanted != nullptr && std::string(wanted) != hpcblas_get_kernel_set()) {
        std::printf("Skipped: this CPU cannot run the kernel set %s\n", wanted);
        return 77;
    }
    std::printf("Kernel set: %s\n", hpcblas_get_kernel_set());
    return RUN_ALL_TESTS();
}
