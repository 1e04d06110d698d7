#include <dlfcn.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include <cmath>

#include "tests/host/host.hpp"
#include "tests/models/gemm.hpp"
#include "tests/support/tuned.hpp"

namespace {

// The library is linked statically here, so these stand in front of the C library's functions.
std::atomic<bool> refuse_threads = false;
std::atomic<int> refuse_every = 0;  // mapping; 0 for none
std::atomic<int> refusals = 0;

}  // namespace

extern "C" int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*start)(void*),
                              void* argument) noexcept {
    if (refuse_threads) return ++refusals, EAGAIN;
    return reinterpret_cast<decltype(&pthread_create)>(dlsym(RTLD_NEXT, "pthread_create"))(thread, attributes, start,
                                                                                           argument);
}

extern "C" void* mmap(void* address, std::size_t bytes, int protection, int flags, int file, off_t offset) noexcept {
    static std::atomic<int> calls = 0;
    if (const int every = refuse_every; every > 0 && ++calls % every == 0) return ++refusals, MAP_FAILED;
    return std::bit_cast<void*>(syscall(SYS_mmap, address, bytes, protection, flags, file, offset));
}

namespace test {
namespace {

// Every routine in every precision, small and large.
void run_all_models(const std::function<void(const std::function<void()>&)>& around) {
    for (const Model& model : all_models()) {
        for (unsigned seed = 0; seed < 18; ++seed) {
            Conditions conditions = seed < 2 ? large(model) : Conditions{.largest = modest(model)};
            conditions.around = around;
            Trial trial("zdcs"[seed % 4], seed, conditions);
            model.run(trial);
        }
    }
}

void without_memory(const std::function<void()>& call) {
    refuse_every = 1;
    call();
    refuse_every = 0;
}

HOST_TEST(Scarcity, WithoutThreadsTheCallerDoesTheWork) {
    setenv("HPCBLAS_NUM_THREADS", "4", 1);
    refuse_threads = true;
    EXPECT_TRUE(Square(700).multiplies_rightly());
    EXPECT_GT(refusals, 0);
    refuse_threads = false;
    EXPECT_TRUE(Square(700).multiplies_rightly());
    EXPECT_EQ(workers().size(), 3U);
}

HOST_TEST(Scarcity, WithoutMemoryEveryRoutineIsRight) {
    const Retuned tuning(2);
    run_all_models(without_memory);
    Retuned::shrink_the_machine();
    run_all_models(without_memory);
    EXPECT_GT(refusals, 100);
    hpcblas_set_strassen(2);
    without_memory([] { EXPECT_TRUE(Square(131).multiplies_rightly()); });
}

HOST_TEST(Scarcity, SomeThreadsOfATeamMayLackMemory) {
    setenv("HPCBLAS_NUM_THREADS", "3", 1);
    for (const int every : {2, 3, 4}) {
        in_own_process([&] {
            hpcblas_get_num_threads();
            refuse_every = every;
            EXPECT_TRUE(Square(1200).multiplies_rightly());
            EXPECT_GT(refusals, 0);
        });
    }
}

void on_small_stack(const std::function<void()>& call) {
    const Guarded stack(64 << 10, Guarded::at_start);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    ASSERT_EQ(pthread_attr_setstack(&attributes, stack.data(), 64 << 10), 0);
    pthread_t thread{};
    const auto start = [](void* function) -> void* {
        return (*static_cast<const std::function<void()>*>(function))(), nullptr;
    };
    ASSERT_EQ(pthread_create(&thread, &attributes, start, const_cast<std::function<void()>*>(&call)), 0);
    pthread_join(thread, nullptr);
}

HOST_TEST(Scarcity, EveryRoutineFitsA64KiBStack) {
    setenv("HPCBLAS_NUM_THREADS", "2", 1);
    on_small_stack([] { EXPECT_TRUE(Square(600).multiplies_rightly()); });  // the first call loads hwloc too
    run_all_models(on_small_stack);
}

HOST_TEST(Scarcity, TheStackIsEnoughWithoutMemoryToo) {
    hpcblas_set_num_threads(2);
    const Retuned tuning(2);
    Retuned::shrink_the_machine();
    run_all_models([](const auto& call) { on_small_stack([&] { without_memory(call); }); });
}

HOST_TEST(Scarcity, WorkspaceDoesNotGrowWithTheProblem) {
    setenv("HPCBLAS_NUM_THREADS", "2", 1);
    Square square(3000);
    const long before = mebibytes("VmRSS:");
    EXPECT_TRUE(square.multiplies_rightly());
    EXPECT_LT(mebibytes("VmHWM:") - before, 64);
}

HOST_TEST(Scarcity, ShortLivedCallersLeakNothing) {
    setenv("HPCBLAS_NUM_THREADS", "2", 1);
    const Retuned tuning(0);
    hpc::dispatch.caches.level2 = 4096;  // so that these small products need workspace
    Square square(100);
    long memory = 0;
    for (int caller = 0; caller < 3000; ++caller) {
        std::jthread([&] {
            hpcblas_set_num_threads_local(1 + caller % 2);
            square.multiply();
        }).join();
        if (caller == 100) memory = mebibytes("VmRSS:");
    }
    EXPECT_LE(mebibytes("VmRSS:"), memory + 8);
}

HOST_TEST(Scarcity, NothingLeftInABufferReachesALaterResult) {
    const Retuned tuning(2);
    Retuned::shrink_the_machine();
    Square poison(200, std::numeric_limits<double>::signaling_NaN(), INFINITY);
    run_all_models([&](const auto& call) {
        poison.multiply();
        call();
    });
}

}  // namespace
}  // namespace test
