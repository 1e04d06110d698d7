// The tuning table, the division of work on machines larger than this one, and cgroup quotas.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

#include "src/level3/plan.hpp"
#include "src/runtime/pool.hpp"
#include "src/runtime/quota.hpp"
#include "src/runtime/threads.hpp"
#include "src/runtime/topology.hpp"
#include "tests/support/tuned.hpp"

namespace hpc {
namespace {

Matrix<double> shape(Index rows, Index cols) { return column_major<double>(nullptr, rows, cols, rows); }

void expect_runnable(Tuning row, const KernelSet& set) {
    row.blocks.each([&]<class T>(T, const Blocks& b) {
        const ProductKernels<T>& kernels = set.products->of<T>();
        const int vectors = b.mr / kernels.lanes;
        ASSERT_TRUE(b.mr % kernels.lanes == 0 && vectors >= 2 && vectors <= kernels.vectors) << row.microarchitecture;
        EXPECT_EQ(b.nr, kernels.cols[vectors - 1]) << row.microarchitecture;
        EXPECT_TRUE(b.kc > 0 && b.mc > 0 && b.nc > 0 && b.mc % b.mr == 0 && b.nc % b.nr == 0) << row.microarchitecture;
        EXPECT_LE((Index{b.mc} + b.nc) * b.kc * sizeof(T), 20U << 20) << row.microarchitecture;
    });
}

TEST(Tuning, EveryRowFitsItsKernels) {
    int checked = 0;
    for (const Tuning& row : tuning_table()) {
        for (const KernelSet* set : dispatch.cpu.kernel_sets) {
            if (std::string(row.kernel_set) != set->name) continue;
            expect_runnable(row, *set);
            ++checked;
        }
    }
    EXPECT_GE(checked, 3);
}

TEST(Tuning, AnUnknownCpuGetsBlocksThatFitItsCaches) {
    for (const KernelSet* set : dispatch.cpu.kernel_sets) {
        for (const Caches caches :
             {Caches{32 << 10, 256 << 10}, Caches{48 << 10, 2 << 20}, Caches{128 << 10, 16 << 20}}) {
            const Tuning row = find_tuning("unknown", *set, caches);
            expect_runnable(row, *set);
            EXPECT_FALSE(row.measured);
            EXPECT_LE(Index{row.blocks.d.kc} * row.blocks.d.nr * 8, caches.level1 / 2);
            EXPECT_LE(Index{row.blocks.d.kc} * row.blocks.d.mc * 8, caches.level2 / 2);
        }
    }
}

TEST(Planner, ATransposedBIsPackedIfItsRowsCollideAndElseKeptShallow) {
    const test::Retuned tuning(1);
    dispatch.caches = {32 << 10, 512 << 10};
    dispatch.tuning.costs.pack_b_rows = 256;
    const auto plan = [](Index m, Index n, Index k) {
        return level3::plan_for<double>({1, shape(m, k), shape(n, k), 1, shape(m, n)});
    };
    for (const Index n : {768, 1023, 1024, 1025}) EXPECT_TRUE(plan(1000, n, 16).pack_b) << n;
    for (const Index n : {640, 1000, 1028, 1040}) EXPECT_FALSE(plan(1000, n, 16).pack_b) << n;
    const level3::Plan few_rows = plan(64, 1500, 1700);
    EXPECT_FALSE(few_rows.pack_b);
    EXPECT_LE(few_rows.kc * cache_line, dispatch.caches.level1 / 4);
}

TEST(Partition, TheSyntheticMachineIsSeen) {
    const Topology& machine = topology();
    EXPECT_EQ(machine.cores, 8);
    EXPECT_EQ(machine.cache_groups, 2);
    for (int cpu = 0; cpu < 8; ++cpu) EXPECT_EQ(machine.places[cpu].group, cpu / 4);
}

TEST(Partition, SixtyFourThreadsGetColumnsThenRowsThenDepth) {
    const auto split = [](Index m, Index n, Index k) {
        const level3::Plan plan = level3::plan_for<double>({1, shape(m, k), shape(k, n).transposed(), 1, shape(m, n)});
        const level3::Grid grid =
            level3::grid_for(m, n, plan, ceil_div(threads_for(plan.cycles, 64, 64), plan.depth_chunks));
        return std::array{grid.rows, grid.cols, plan.depth_chunks};
    };
    const auto square = split(8000, 8000, 8000);
    EXPECT_GE(square[0] * square[1], 60);
    EXPECT_GE(square[1], square[0]);
    EXPECT_EQ(split(32, 1'000'000, 64), (std::array<Index, 3>{1, 64, 1}));
    EXPECT_EQ(split(1'000'000, 4, 100), (std::array<Index, 3>{64, 1, 1}));
    EXPECT_EQ(split(16, 16, 10'000'000), (std::array<Index, 3>{1, 1, 64}));
    EXPECT_EQ(split(16, 16, 16), (std::array<Index, 3>{1, 1, 1}));
}

TEST(Partition, ThreadsBeyondTheCpusNeedLongWork) {
    EXPECT_EQ(threads_for(100'000, 200, 2), 2);
    EXPECT_GT(threads_for(1'000'000'000, 200, 2), 2);
    EXPECT_LE(threads_for(1'000'000'000, 200, 2), 8);
    EXPECT_EQ(threads_for(1'000'000'000, 3, 64), 3);
}

TEST(Partition, TrianglesAreSharedByArea) {
    for (const Band band : {lower_triangle, upper_triangle}) {
        Index next = 0;
        for (Index part = 0; part < 64; ++part) {
            const Range cols = share_of_band({0, 60'000}, band, {0, 60'000}, part, 64, 6);
            Index area = 0;
            for (Index j = cols.begin; j < cols.end; ++j) area += band.rows_of({j, j + 1}).within({0, 60'000}).size();
            EXPECT_NEAR(double(area) * 64 / (60'000.0 * 60'000 / 2), 1, 0.02);
            EXPECT_EQ(cols.begin, std::exchange(next, cols.end));
        }
        EXPECT_EQ(next, 60'000);
    }
}

TEST(Partition, EveryPieceIsClaimedOnce) {
    const test::Retuned tuning(8);
    for (const Index pieces : {1, 2, 7, 8, 9, 1000}) {
        std::vector<std::atomic<int>> claims(pieces);
        const Team team(Index{1} << 40);
        ASSERT_EQ(team.size(), 8);
        team.for_each(pieces, [&](Index piece) { ++claims[piece]; });
        for (const auto& count : claims) ASSERT_EQ(count, 1);
    }
}

class Quota : public testing::Test {
protected:
    ~Quota() override { std::filesystem::remove_all(root); }
    void write(const std::string& name, const std::string& text) const {
        std::filesystem::create_directories(std::filesystem::path(root + "/" + name).parent_path());
        std::ofstream(root + "/" + name) << text;
    }

    const std::string root = testing::TempDir() + "hpcblas-quota-" + std::to_string(getpid());
};

TEST_F(Quota, Version2TakesTheLeastOfTheAncestors) {
    EXPECT_EQ(cpu_quota(root.c_str()), 0);
    write("cgroup", "0::/pod/app\n");
    write("mountinfo",
          "1 0 8:1 / / rw - ext4 /dev/sda rw\n2 1 0:2 / " + root + "/v2 rw shared:4 - cgroup2 cgroup2 rw\n");
    write("v2/pod/app/cpu.max", "max 100000\n");
    EXPECT_EQ(cpu_quota(root.c_str()), 0);
    write("v2/pod/app/cpu.max", "650000 100000\n");
    EXPECT_EQ(cpu_quota(root.c_str()), 7);
    write("v2/pod/cpu.max", "150000 50000\n");
    EXPECT_EQ(cpu_quota(root.c_str()), 3);
}

TEST_F(Quota, Version1IsFoundUnderAContainersMount) {
    write("cgroup", "5:cpuset:/other\n4:cpuacct,cpu:/docker/abc\n");
    write("mountinfo", "2 1 0:2 /docker/abc " + root + "/cpu rw - cgroup cgroup rw,cpuacct,cpu\n");
    write("cpu/cpu.cfs_period_us", "100000\n");
    write("cpu/cpu.cfs_quota_us", "-1\n");
    EXPECT_EQ(cpu_quota(root.c_str()), 0);
    write("cpu/cpu.cfs_quota_us", "50000\n");
    EXPECT_EQ(cpu_quota(root.c_str()), 1);
}

TEST_F(Quota, AMountTellsNothingOfAGroupOutsideItsRoot) {
    write("mountinfo", "2 1 0:2 /pod " + root + "/v2 rw - cgroup2 cgroup2 rw\n");
    write("v2/cpu.max", "100000 100000\n");
    write("v2-two/cpu.max", "200000 100000\n");
    for (const char* group : {"/other", "/pod-two", "/pod/../v2-two"}) {
        write("cgroup", std::string("0::") + group + "\n");
        EXPECT_EQ(cpu_quota(root.c_str()), 0) << group;
    }
}

TEST_F(Quota, EscapesInMountinfoAreDecoded) {
    write("cgroup", "0::/a\\x2db/app\n");
    write("mountinfo", "2 1 0:2 /a\\134x2db " + root + "/v\\0402 rw - cgroup2 cgroup2 rw\n");
    write("v 2/app/cpu.max", "300000 100000\n");
    EXPECT_EQ(cpu_quota(root.c_str()), 3);
}

}  // namespace
}  // namespace hpc
