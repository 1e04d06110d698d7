#include <sched.h>
#include <sys/resource.h>

#include <cfenv>
#include <cmath>
#include <csignal>

#include "src/runtime/pool.hpp"
#include "src/runtime/start_up.hpp"
#include "src/runtime/topology.hpp"
#include "tests/host/host.hpp"

extern "C" {
void dgeev_(const char*, const char*, int*, double*, int*, double*, double*, double*, int*, double*, int*, double*,
            int*, int*);
void dgesdd_(const char*, int*, int*, double*, int*, double*, double*, int*, double*, int*, double*, int*, int*, int*);
}

namespace test {
namespace {

cpu_set_t affinity() {
    cpu_set_t mask;
    sched_getaffinity(0, sizeof mask, &mask);
    return mask;
}

HOST_TEST(Threads, SmallCallsStartNoThreadAndReserveNoMemory) {
    Square square(24);
    const long before = mebibytes("VmSize:");
    EXPECT_TRUE(square.multiplies_rightly());
    EXPECT_EQ(cblas_ddot(500, square.c.data(), 1, square.c.data(), 1), 500 * 48 * 48);
    EXPECT_EQ(field("Threads:"), "1");
    EXPECT_LE(mebibytes("VmSize:"), before + 1);
}

HOST_TEST(Threads, SmallEigenproblemsAndSvdsStartNoThread) {
    for (int n = 2; n <= 24; ++n) {
        int room = n * n * 16, info = -1;
        std::vector<double> a(room), values(room), left(room), right(room), work(room);
        std::vector<int> integers(room);
        const auto fill = [&] { std::ranges::generate(a, [x = 0.0]() mutable { return ++x, std::sin(x * x); }); };
        fill();
        dgeev_("V", "V", &n, a.data(), &n, values.data(), &values[n], left.data(), &n, right.data(), &n, work.data(),
               &room, &info);
        ASSERT_EQ(info, 0);
        fill();
        dgesdd_("A", &n, &n, a.data(), &n, values.data(), left.data(), &n, right.data(), &n, work.data(), &room,
                integers.data(), &info);
        ASSERT_EQ(info, 0);
        ASSERT_EQ(field("Threads:"), "1") << "at order " << n;
    }
}

HOST_TEST(Threads, TheDefaultRespectsTheAffinityMask) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    EXPECT_EQ(hpcblas_get_num_threads(), 1);
    EXPECT_TRUE(Square(500).multiplies_rightly());
    EXPECT_TRUE(workers().empty());
}

HOST_TEST(Threads, TheDefaultCountsPhysicalCoresUnderEveryCache) {
    setenv("HWLOC_SYNTHETIC", "package:2 l3:4 core:8 pu:2", 1);
    EXPECT_EQ(hpcblas_get_num_threads(), 64);
    EXPECT_EQ(hpc::topology().cache_groups, 8);
    EXPECT_TRUE(Square(1100).multiplies_rightly());
    EXPECT_EQ(workers().size(), 63U);
}

HOST_TEST(Threads, TheCountCanBeSetForTheProcessOrForOneThread) {
    setenv("HPCBLAS_NUM_THREADS", "5", 1);
    hpcblas_set_num_threads(3);
    EXPECT_EQ(hpcblas_set_num_threads_local(1), 0);
    std::jthread([] { EXPECT_EQ(hpcblas_get_num_threads(), 3); }).join();
    EXPECT_TRUE(Square(600).multiplies_rightly());
    EXPECT_TRUE(workers().empty());
    EXPECT_EQ(hpcblas_set_num_threads_local(0), 1);
    EXPECT_TRUE(Square(600).multiplies_rightly());
    EXPECT_EQ(workers().size(), 2U);
    hpcblas_set_num_threads(0);
    EXPECT_EQ(hpcblas_get_num_threads(), 5);
    openblas_set_num_threads(4);
    EXPECT_EQ(hpcblas_get_num_threads(), 4);
}

HOST_TEST(Threads, ManyCallersShareOnePool) {
    hpcblas_set_num_threads(2);
    int right = 0;
#pragma omp parallel num_threads(8) reduction(+ : right)
    for (int order = 20; order < 420; order += 40) right += Square(order).multiplies_rightly() ? 1 : 0;
    EXPECT_EQ(right, 80);
    EXPECT_LE(workers().size(), 1U);
}

HOST_TEST(Threads, AWorkerGivesWayToAnotherCaller) {
    setenv("HWLOC_SYNTHETIC", "core:2 pu:1", 1);
    hpc::initialize();
    const hpc::Team team(hpc::Index{1} << 40);
    ASSERT_EQ(team.size(), 2);
    std::jthread([&] {
        const hpc::Team other(hpc::Index{1} << 40);
        EXPECT_EQ(other.size(), 1);
        const auto caller = std::this_thread::get_id();
        team.for_each(20, [&](hpc::Index) {
            EXPECT_EQ(std::this_thread::get_id(), caller);
            usleep(1000);
        });
    }).join();
}

HOST_TEST(Threads, ANestedTeamIsNotCountedAgain) {
    setenv("HWLOC_SYNTHETIC", "core:4 pu:1", 1);
    hpc::initialize();
    const hpc::Team outer(hpc::Index{1} << 40);
    const hpc::Team inner(hpc::Index{1} << 40);
    inner.for_each(4, [](hpc::Index) { EXPECT_EQ(hpc::Team(hpc::Index{1} << 40).size(), 1); });
    EXPECT_EQ(hpc::take_widest_team(), 4);
}

HOST_TEST(Threads, RestoringALocalCountLeavesNoOverride) {
    hpcblas_set_num_threads(3);
    const int outer = openblas_set_num_threads_local(2);
    const int inner = openblas_set_num_threads_local(1);
    EXPECT_EQ(openblas_set_num_threads_local(inner), 1);
    EXPECT_EQ(openblas_set_num_threads_local(outer), 2);
    hpcblas_set_num_threads(5);
    EXPECT_EQ(outer, 3);
    EXPECT_EQ(hpcblas_get_num_threads(), 5);
}

HOST_TEST(Threads, ErrnoIsLeftAlone) {
    setenv("HPCBLAS_NUM_THREADS", "2", 1);
    Square square(400);
    for (int round = 0; round < 20; ++round) {
        errno = EDOM;
        square.multiply();
        EXPECT_EQ(errno, EDOM);
    }
}

HOST_TEST(Threads, AWorkerCanBePinnedAsInOpenBlas) {
    hpcblas_set_num_threads(2);
    cpu_set_t one;
    cpu_set_t read;
    CPU_ZERO(&one);
    const int cpu = sched_getcpu();
    CPU_SET(cpu, &one);
    EXPECT_EQ(openblas_setaffinity(2, sizeof one, &one), -1);
    EXPECT_EQ(openblas_setaffinity(0, sizeof one, &one), 0);
    EXPECT_TRUE(Square(600).multiplies_rightly());
    EXPECT_EQ(field("Cpus_allowed_list:", workers().at(0) / "status"), std::to_string(cpu));
    EXPECT_EQ(openblas_getaffinity(0, sizeof read, &read), 0);
    EXPECT_TRUE(CPU_EQUAL(&read, &one));
}

HOST_TEST(Threads, TheHostCanRunTheJobsOnItsOwn) {
    static int jobs_run = 0;
    hpcblas_set_num_threads(3);
    openblas_set_threads_callback_function(
        [](int, openblas_dojob_callback do_job, int count, std::size_t bytes, void* jobs, int extra) {
            std::vector<std::jthread> threads;
            threads.reserve(count);
            for (int i = 0; i < count; ++i)
                threads.emplace_back(do_job, i, static_cast<char*>(jobs) + i * bytes, extra);
            jobs_run += count;
        });
    EXPECT_TRUE(Square(600).multiplies_rightly());
    EXPECT_GE(jobs_run, 3);
    EXPECT_TRUE(workers().empty());
}

HOST_TEST(Threads, FarTooManyAreNotStarted) {
    setenv("HPCBLAS_NUM_THREADS", "100000", 1);
    EXPECT_TRUE(Square(1000).multiplies_rightly());
    const cpu_set_t mask = affinity();
    EXPECT_LT(int(workers().size()), CPU_COUNT(&mask) + 6);
}

// CPU time, which other load on the machine does not add to.
HOST_TEST(Threads, IdleWorkersSleepSoon) {
    setenv("HPCBLAS_NUM_THREADS", "2", 1);
    Square square(400);
    std::clock_t waiting = 0;
    for (int round = 0; round < 25; ++round) {
        square.multiply();
        const std::clock_t start = std::clock();
        usleep(20'000);
        waiting += std::clock() - start;
    }
    ASSERT_EQ(workers().size(), 1U);
    EXPECT_LT(double(waiting) / CLOCKS_PER_SEC, 0.1 * 25 * 0.020);
}

HOST_TEST(Threads, WorkersHaveANameBlockSignalsAndLeaveTheAffinityAlone) {
    setenv("HPCBLAS_NUM_THREADS", "2", 1);
    const cpu_set_t before = affinity();
    const std::string own_mask = field("SigBlk:");
    EXPECT_TRUE(Square(600).multiplies_rightly());
    const cpu_set_t after = affinity();
    EXPECT_TRUE(CPU_EQUAL(&before, &after));
    EXPECT_EQ(field("SigBlk:"), own_mask);
    ASSERT_EQ(workers().size(), 1U);
    const auto blocked = std::stoull(field("SigBlk:", workers()[0] / "status"), nullptr, 16);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGALRM, SIGCHLD, SIGUSR1, SIGPROF, SIGRTMAX})
        EXPECT_EQ(blocked >> (signal - 1) & 1, 1U) << signal;
}

HOST_TEST(Numbers, WorkersTakeTheCallersRoundingAndFlushing) {
    setenv("HPCBLAS_NUM_THREADS", "2", 1);
    Square(600).multiply();  // the worker starts in the default mode
    Square rounded(600, 0x1p-52, 0x1p-52);
    Square flushed(600, 0x1p-1022, 0x1p-20);
    const hpc::FloatState normal = hpc::FloatState::current();
    for (int round = 0; round < 5; ++round) {
        std::ranges::fill(rounded.c, 1);
        std::fesetround(FE_UPWARD);
        rounded.multiply(1);
        // Flush-to-zero is bit 15 of MXCSR, and bit 24 of FPCR.
        hpc::FloatState{normal.modes | (normal.modes != 0 ? 1U << 15 : 1U << 24), 0}.install();
        flushed.multiply();
        std::fesetround(FE_TONEAREST);
        normal.install();
        EXPECT_GT(std::ranges::min(rounded.c), 1);
        EXPECT_EQ(std::ranges::max(flushed.c), 0);
    }
    EXPECT_EQ(workers().size(), 1U);
}

HOST_TEST(Numbers, WorkersFlagsReachTheCallerAndAreNotKept) {
    setenv("HPCBLAS_NUM_THREADS", "2", 1);
    Square square(600, 0, 0);
    for (int round = 0; round < 10; ++round) {
        const std::size_t place = round % 2 == 0 ? 0 : square.size() - 1;
        for (const double value : {0x1p1000, 0.0}) {
            square.set_corners(place, value);
            std::feclearexcept(FE_ALL_EXCEPT);
            square.multiply();
            EXPECT_EQ(std::fetestexcept(FE_OVERFLOW) != 0, value != 0);
        }
    }
    EXPECT_EQ(workers().size(), 1U);
}

HOST_TEST(Numbers, EachLevelHasTheSameBitsOnOneToSevenThreads) {
    setenv("HWLOC_SYNTHETIC", "l3:2 core:4 pu:1", 1);
    constexpr int n = 2000;
    std::vector<double> a(std::size_t{n} * n);
    for (std::size_t i = 0; i < a.size(); ++i) a[i] = std::sin(double(i));
    const std::function<void(double*)> calls[] = {
        [&](double* out) { *out = cblas_ddot(n * n - 1, a.data(), 1, a.data() + 1, 1); },
        [&](double* out) { cblas_dgemv(CblasColMajor, CblasTrans, n, n, 1, a.data(), n, a.data(), 1, 0, out, 1); },
        [&](double* out) { cblas_dsymv(CblasColMajor, CblasLower, n, 1, a.data(), n, a.data(), 1, 0, out, 1); },
        [&](double* out) {
            cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, 700, 700, 900, 1, a.data(), n, a.data(), n, 0, out,
                        700);
        },
        [&](double* out) {
            cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, 9, 9, 400'000, 1, a.data(), 400'000, a.data(), 400'000,
                        0, out, 9);
        }};
    for (const auto& call : calls) {
        std::vector<double> first;
        for (const int threads : {1, 2, 3, 7}) {
            std::vector<double> result(std::size_t{700} * 700);
            hpcblas_set_num_threads(threads);
            call(result.data());
            EXPECT_GE(hpc::take_widest_team(), std::min(threads, 6));
            if (threads == 1) first = result;
            EXPECT_TRUE(result == first) << threads << " threads";
        }
    }
}

}  // namespace
}  // namespace test
