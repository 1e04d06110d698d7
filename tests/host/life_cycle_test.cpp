#include <dlfcn.h>

#include "tests/host/host.hpp"

namespace test {
namespace {

void expect_child_uses_threads() {
    in_own_process([] {
        EXPECT_TRUE(Square(400).multiplies_rightly());
        EXPECT_EQ(workers().size(), 1U);
    });
}

HOST_TEST(LifeCycle, ForkBeforeAndAfterACall) {
    setenv("HPCBLAS_NUM_THREADS", "2", 1);
    expect_child_uses_threads();
    EXPECT_TRUE(Square(400).multiplies_rightly());
    expect_child_uses_threads();
    EXPECT_TRUE(Square(400).multiplies_rightly());
}

HOST_TEST(LifeCycle, ForkDuringAnotherThreadsCalls) {
    setenv("HPCBLAS_NUM_THREADS", "2", 1);
    const std::jthread first = keep_computing(500);
    const std::jthread second = keep_computing(150);
    for (int round = 0; round < 40; ++round) expect_child_uses_threads();
}

HOST_TEST(LifeCycle, ForkDuringTheVeryFirstCall) {
    setenv("HPCBLAS_NUM_THREADS", "2", 1);
    for (int delay = 0; delay < 3000; delay += 100) {
        in_own_process([&] {
            const std::jthread other = keep_computing(100);
            usleep(delay);
            expect_child_uses_threads();
        });
    }
}

HOST_TEST(LifeCycle, RepeatedDlopenAndDlclose) {
    setenv("HPCBLAS_NUM_THREADS", "2", 1);
    long memory = 0;
    for (int round = 0; round < 50; ++round) {
        void* library = dlopen(HPCBLAS_LIBRARY, RTLD_NOW | RTLD_LOCAL);
        ASSERT_NE(library, nullptr) << dlerror();
        EXPECT_EQ(field("Threads:"), round == 0 ? "1" : "2");
        EXPECT_TRUE(
            Square(400).multiplies_rightly(reinterpret_cast<decltype(cblas_dgemm)*>(dlsym(library, "cblas_dgemm"))));
        EXPECT_EQ(dlclose(library), 0);
        if (round == 5) memory = mebibytes("VmSize:");
    }
    EXPECT_LE(mebibytes("VmSize:"), memory + 16);
}

HOST_TEST(LifeCycle, ExitWhileAnotherThreadComputes) {
    setenv("HPCBLAS_NUM_THREADS", "2", 1);
    for (int round = 0; round < 10; ++round) {
        in_own_process([&] {
            keep_computing(500).detach();
            usleep(round * 3000);
            std::exit(0);
        });
    }
}

HOST_TEST(LifeCycle, CallsFromStaticConstructorsAndDestructors) {
    setenv("HPCBLAS_NUM_THREADS", "2", 1);
    execl(STATIC_CALLS_PROGRAM, STATIC_CALLS_PROGRAM, nullptr);
    FAIL() << "cannot run " << STATIC_CALLS_PROGRAM;
}

HOST_TEST(LifeCycle, IdleWorkersEndAndComeBack) {
    setenv("HPCBLAS_NUM_THREADS", "2", 1);
    EXPECT_TRUE(Square(400).multiplies_rightly());
    while (!workers().empty()) usleep(100'000);
    EXPECT_TRUE(Square(400).multiplies_rightly());
    EXPECT_EQ(workers().size(), 1U);
}

}  // namespace
}  // namespace test
