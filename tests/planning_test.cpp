// The tuning table, the planner, and the division of work on machines larger than this one.
#include <gtest/gtest.h>

#include "src/level3/plan.hpp"
#include "src/runtime/pool.hpp"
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
    dispatch.tuning.blocks.d.mr = 8;
    const auto plan = [](Index m, Index n, Index k) {
        const level3::Shape product = level3::shape_of<double>({1, shape(m, k), shape(n, k), 1, shape(m, n)});
        return plan_for(product, level3::Route::blocks, dispatch.tuning.rates).value();
    };
    for (const Index n : {768, 1023, 1024, 1025}) EXPECT_TRUE(plan(200, n, 16).pack_b) << n;
    for (const Index n : {640, 1000, 1028, 1040}) EXPECT_FALSE(plan(200, n, 16).pack_b) << n;
    const level3::Plan few_rows = plan(64, 1500, 1700);
    EXPECT_FALSE(few_rows.pack_b);
    EXPECT_LE(few_rows.kc * cache_line, dispatch.caches.level1 / 4);
}

// Fitting the rates relies on this.
TEST(Planner, CostsAreLinearInTheRates) {
    for (const Index side : {3, 20, 700}) {
        const level3::Shape product =
            level3::shape_of<double>({1, shape(side, 3000), shape(900, 3000), 1, shape(side, 900)});
        for (int route = 0; route < level3::route_count; ++route) {
            const auto whole = plan_for(product, level3::Route(route), dispatch.tuning.rates);
            if (!whole) continue;
            double sum = 0;
            for (const NamedRate& rate : named_rates) {
                Rates only{};
                only.*rate.value = dispatch.tuning.rates.*rate.value;
                sum += double(plan_for(product, level3::Route(route), only).value().cycles);
            }
            EXPECT_NEAR(sum / double(whole->cycles), 1, 1e-3) << level3::route_names[route];
        }
    }
}

TEST(Partition, TheSyntheticMachineIsSeen) {
    const Topology& machine = topology();
    EXPECT_EQ(machine.cores, 8);
    EXPECT_EQ(machine.cache_groups, 2);
    for (int cpu = 0; cpu < 8; ++cpu) EXPECT_EQ(machine.places[cpu].group, cpu / 4);
}

TEST(Partition, SixtyFourThreadsGetColumnsThenRowsThenDepth) {
    const auto split = [](Index m, Index n, Index k) {
        const level3::Plan plan =
            plan_for(level3::shape_of<double>({1, shape(m, k), shape(k, n).transposed(), 1, shape(m, n)}));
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

}  // namespace
}  // namespace hpc
