// gemm's tiles, blocks and routes. Spies in the kernel table prove that each one ran.
#include "tests/models/gemm.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <random>
#include <set>

#include "src/level3/plan.hpp"
#include "src/runtime/pool.hpp"
#include "tests/support/tuned.hpp"

namespace test {
namespace {

using hpc::level3::Route;

// Puts a recorder in front of every tile for a while.
template <class T>
class Spies {
public:
    enum Kind { whole, edge, packed, dot, kinds };

    Spies() {
        real = table();
        counts = {};
        [&]<int... I>(std::integer_sequence<int, I...>) {
            ((entry(table(), I) = entry(real, I) != nullptr ? spy<I> : nullptr), ...);
        }
        (std::make_integer_sequence<int, total>{});
    }
    ~Spies() { table() = real; }
    Spies(const Spies&) = delete;
    Spies& operator=(const Spies&) = delete;

    static int calls(Kind kind) { return std::accumulate(&counts[kind * each], &counts[kind * each] + each, 0); }
    static void expect_all_ran(Kind kind) {
        for (int i = kind * each; i < (kind + 1) * each; ++i)
            EXPECT_TRUE(entry(real, i) == nullptr || counts[i] > 0)
                << "tile " << i % each << " of kind " << kind << " never ran";
    }

private:
    static constexpr int each = hpc::max_tile_vectors * hpc::max_tile_cols;
    static constexpr int total = kinds * each;

    static hpc::ProductKernels<T>& table() { return hpc::dispatch.kernels.of<T>().products; }
    static hpc::Tile<T>& entry(hpc::ProductKernels<T>& kernels, int i) {
        const int row = i % each / hpc::max_tile_cols;
        const int col = i % hpc::max_tile_cols;
        if (i / each == packed) return col == 0 ? kernels.packed[row] : absent;
        return (i / each == whole ? kernels.whole : i / each == edge ? kernels.edge : kernels.dot)[row][col];
    }
    template <int I>
    static void spy(const hpc::TileArgs<T>& args, const T* a, const T* b, T* c, Index rows, const void* ahead) {
        ++counts[I];
        entry(real, I)(args, a, b, c, rows, ahead);
    }

    static inline hpc::ProductKernels<T> real;
    static inline hpc::Tile<T> absent = nullptr;
    static inline std::array<int, total> counts;
};

template <class T>
class Gemm : public testing::Test {
protected:
    static constexpr char letter = "sdcz"[hpc::is_complex<T> * 2 + (sizeof(hpc::Real<T>) == 8)];

    // Column-major, so that the sizes reach the planner as they are given.
    void check(Index m, Index n, Index k, char transa = 0, char transb = 0) {
        Trial trial(letter, ++seed_);
        trial.restrict_to(Trial::fortran_only);
        const Value alpha = trial.draw_scalar();
        check_gemm(trial,
                   {m, n, k, transa != 0 ? transa : trial.draw_trans(), transb != 0 ? transb : trial.draw_trans(),
                    alpha == Value(0) ? 1 : alpha, trial.draw_scalar()});
    }

    void use_tile(int vectors) const {
        const int mr = vectors * kernels.lanes;
        const int nr = kernels.cols[vectors - 1];
        hpc::dispatch.tuning.blocks.of<T>() = {mr, nr, 100, 2 * mr, 3 * nr};
    }

    const Retuned one_thread{1};
    const hpc::Blocks& blocks = hpc::blocks<T>();
    const hpc::ProductKernels<T>& kernels = hpc::kernels<T>().products;

private:
    unsigned seed_ = 0;
};

using Scalars = testing::Types<float, double, hpc::Complex<float>, hpc::Complex<double>>;
TYPED_TEST_SUITE(Gemm, Scalars, );

TYPED_TEST(Gemm, EveryTileEdge) {
    this->use_tile(this->kernels.vectors);
    const Spies<TypeParam> spies;
    for (Index m = 1; m <= (this->kernels.vectors + 1) * this->kernels.lanes + 1; ++m) {
        for (Index n = 1; n <= 2 * hpc::max_tile_cols + 1; ++n) {
            this->check(m, n, 1 + (m + n) % 4, 'N');
            this->check(m, n, 7 + (m + n) % 13);
        }
    }
    // The same edges in Goto's loops, where a last sliver may be one column wide.
    hpc::dispatch.caches = {64, 64};
    Retuned::prefer(Route::blocks);
    for (Index m = 1; m <= this->blocks.mr; ++m)
        for (Index n = 1; n <= this->blocks.nr; ++n) this->check(this->blocks.mr + m, 17 * this->blocks.nr + n, 3);
    spies.expect_all_ran(spies.whole);
    spies.expect_all_ran(spies.edge);
}

TYPED_TEST(Gemm, EveryDotTile) {
    Retuned::prefer(Route::dots);
    const Spies<TypeParam> spies;
    // A short side is split evenly, so only a long one ends in a single row or column.
    for (const auto& [more_rows, more_cols] : {std::pair{0, 0}, {24, 0}, {0, 24}})
        for (Index m = 1; m <= 2 * this->kernels.dot_rows + 1; ++m)
            for (Index n = 1; n <= 2 * this->kernels.dot_cols + 1; ++n)
                this->check(m + more_rows, n + more_cols, 400 + m + n, m % 2 == 0 ? 'T' : 'C', 'N');
    spies.expect_all_ran(spies.dot);
}

TYPED_TEST(Gemm, EveryPackedTile) {
    const Spies<TypeParam> spies;
    for (int vectors = 2; vectors <= this->kernels.vectors; ++vectors) {
        const Retuned tuning(1);
        Retuned::shrink_the_machine();
        hpc::dispatch.caches.level1 = 1024;  // the route applies only beyond it
        Retuned::prefer(Route::blocks);
        this->use_tile(vectors);
        const int mr = this->blocks.mr;
        const int nr = this->blocks.nr;
        for (const Index k : {1, 2, 3, 4, 5, 47, 49, 66, 99, 100}) this->check(51 + 2 * mr, 10 + 3 * nr, k);
    }
    spies.expect_all_ran(spies.packed);
}

// Level 2 takes these, with a kernel for each depth, and another where A's columns have no gaps between them.
TYPED_TEST(Gemm, OneColumnAtEveryShortDepth) {
    using Sweep = hpc::Sweep<TypeParam>;
    auto& table = hpc::dispatch.kernels.of<TypeParam>().columns;
    static hpc::ColumnKernels<TypeParam> real;
    static std::set<Index> dense_depths;
    real = table;
    dense_depths.clear();
    for (auto& kernel : table.gather_dense_rows)
        kernel = [](const Sweep& sweep) {
            dense_depths.insert(sweep.rows.size());
            real.gather_dense_rows[sweep.rows.size() - 2](sweep);
        };
    for (Index k = 1; k <= hpc::max(this->kernels.lanes, hpc::max_dense_rows) + 1; ++k) {
        for (Index m = 49; m <= 65; ++m) {
            this->check(m, 1, k, 'T');
            this->check(m, 1, k, 'C');
        }
    }
    table = real;
    EXPECT_EQ(dense_depths.size(), hpc::max_dense_rows - 1);
}

// Every length of a column's end, and a column longer than a block of A.
TYPED_TEST(Gemm, ByColumnsAtEveryShallowDepth) {
    auto& table = hpc::dispatch.kernels.of<TypeParam>().columns;
    static hpc::ColumnKernels<TypeParam> real;
    static std::set<Index> depths;
    real = table;
    depths.clear();
    for (auto& kernel : table.shallow_product)
        kernel = [](const hpc::TileArgs<TypeParam>& args, auto... rest) {
            depths.insert(args.k);
            real.shallow_product[args.k - 1](args, rest...);
        };
    for (Index k = 1; k <= hpc::max_shallow_depth; ++k) {
        for (Index end = 0; end <= this->kernels.lanes; ++end)
            for (const Index vectors : {7, 16}) this->check(vectors * this->kernels.lanes + end + 24, 50, k);
        for (const char transa : {'N', 'C'}) this->check(7001, 9, k, transa);
    }
    EXPECT_GE(depths.size(), hpc::is_complex<TypeParam> ? hpc::max_shallow_depth : 2);
    // Against short tiles, real columns go as deep as complex ones.
    this->use_tile(1);
    for (Index k = 1; k <= hpc::max_shallow_depth; ++k)
        for (Index end = 0; end < this->kernels.lanes; ++end) this->check(100 * this->kernels.lanes + end, 30, k);
    table = real;
    EXPECT_EQ(depths.size(), hpc::max_shallow_depth);
}

// Each call of a tile repeats down the columns, over more rows than L1 holds of A.
TYPED_TEST(Gemm, TallShallowProductsWalkDown) {
    this->use_tile(1);
    // At least twice eight panels of the greater depth.
    hpc::dispatch.caches.level1 = hpc::max(8 << 10, 256 * this->blocks.mr * sizeof(TypeParam));
    const Index panels = 100;
    for (const Index k : {5, 16}) {
        for (const Index n : {2, this->blocks.nr, this->blocks.nr + 1, 2 * this->blocks.nr + 3}) {
            const Spies<TypeParam> spies;
            this->check(panels * this->blocks.mr + n, n, k, 'N');
            EXPECT_GT(spies.calls(spies.whole), 0);
            EXPECT_LT(spies.calls(spies.whole), panels / 2) << n << " columns of depth " << k;
        }
    }
}

// With so small an L1, most leading dimensions crowd it.
TYPED_TEST(Gemm, ASmallCrowdedOperandIsCopied) {
    auto& pack = hpc::dispatch.kernels.of<TypeParam>().products.pack;
    static std::remove_reference_t<decltype(pack)> real;
    static int copies;
    real = pack;
    copies = 0;
    pack = [](auto... arguments) {
        ++copies;
        real(arguments...);
    };
    hpc::dispatch.caches.level1 = 512;
    for (Index m = 17; m <= 24; ++m)
        for (const Index n : {12, 17, 24}) this->check(m, n, 8 + (m + n) % 17, 'N');
    pack = real;
    EXPECT_GT(copies, 0);
}

// Several blocks of columns, the last of them ragged.
TYPED_TEST(Gemm, FewRowsAgainstManyShallowColumns) {
    hpc::dispatch.caches.level2 = 16 << 10;
    for (const Index m : {2, 5, 9, 16})
        for (const Index k : {2, 7, 32}) this->check(m, 700 + m + k, k);
}

// Threads divide the rows, and each passes many times over its own copy of them.
TYPED_TEST(Gemm, ThinAndDeepOnThreads) {
    const Retuned tuning(3);
    Retuned::make_threads_cheap();
    hpc::dispatch.caches.level2 = 4096;
    hpc::dispatch.tuning.costs.streams = hpc::dispatch.tuning.costs.bare_streams = 12;
    hpc::take_widest_team();
    for (const Index n : {2, 7, 11})
        for (const Index spare : {0, 1, 5}) this->check(6 * this->blocks.mr + 64 + spare, n, 100, 'N');
    EXPECT_EQ(hpc::take_widest_team(), 3);
}

TYPED_TEST(Gemm, SizesAroundEachBlock) {
    const Spies<TypeParam> spies;
    // With the real block sizes, but a machine on which even thin products are packed.
    hpc::dispatch.caches.level2 = 4096;
    hpc::dispatch.caches.level1 = 64;
    hpc::dispatch.tuning.costs.pack_b_rows = 1;
    Retuned::prefer(Route::blocks);
    const auto [mr, nr, kc, mc, nc] = this->blocks;
    for (const Index off : {-1, 0, 1}) {
        for (const Index times : {1, 2}) {
            this->check(mr + 3, 2 * nr + 1, times * kc + off);
            this->check(times * mc + off, nr + 2, kc);
            this->check(mr + 1, times * nc + off, 5);
        }
    }
    EXPECT_GT(spies.calls(spies.packed), 0);
}

template <class T>
hpc::level3::Shape shape_for(Index m, Index n, Index k, char transa, char transb) {
    const hpc::Matrix<T> a{{nullptr, transa == 'N' ? 1 : k, transa == 'N' ? m : 1}, m, k};
    const hpc::Matrix<T> b{{nullptr, transb == 'N' ? k : 1, transb == 'N' ? 1 : n}, n, k};
    return hpc::level3::shape_of<T>({1, a, b, 1, {{nullptr, 1, m}, m, n}});
}

TYPED_TEST(Gemm, EachRouteIsTheCheapestForSomeShape) {
    std::set<Route> chosen;
    for (const Index m : {2, 3, 60, 2000})
        for (const Index n : {2, 60, 2000})
            for (const Index k : {2, 60, 2000})
                for (const char* trans : {"NN", "NT", "TN", "TT"})
                    chosen.insert(plan_for(shape_for<TypeParam>(m, n, k, trans[0], trans[1])).route);
    EXPECT_EQ(chosen.size(), hpc::level3::route_count);
}

TYPED_TEST(Gemm, EachRouteIsRightWhereverItApplies) {
    std::mt19937 random(1);
    const auto side = [&] { return Index(2 * std::pow(600.0, double(random() % 1000) / 1000)); };
    std::set<std::string> seen;
    for (int draw = 0; draw < 200; ++draw) {
        const Index m = side(), n = side(), k = draw % 20 == 0 ? 9000 : side();
        const char transa = "NT"[random() % 2], transb = "NT"[random() % 2];
        if (m * n * k > 600'000) continue;
        const Retuned tuning(1 + draw % 3);
        Retuned::make_threads_cheap();
        hpc::dispatch.caches = {2048, draw % 2 == 0 ? 16 << 10 : 1 << 20};
        hpc::dispatch.tuning.costs.pack_b_rows = 100;
        for (int route = 0; route < hpc::level3::route_count; ++route) {
            const auto plan =
                plan_for(shape_for<TypeParam>(m, n, k, transa, transb), Route(route), hpc::dispatch.tuning.rates);
            if (!plan || std::max({m, n, k}) <= 48) continue;  // a small product has no plan
            Retuned::prefer(Route(route));
            this->check(m, n, k, transa, transb);
            const std::string name = hpc::level3::route_names[route];
            seen.insert({name, name + (plan->pack_a ? " a" : ""), name + (plan->pack_b ? " b" : ""),
                         name + (plan->downwards ? " down" : ""), name + (plan->depth_chunks > 1 ? " k" : "")});
        }
    }
    for (const char* variant : {"panels a", "panels down", "panels k", "blocks a", "blocks b", "transposed",
                                "columns a", "dots a", "dots b", "dots k"})
        EXPECT_TRUE(seen.contains(variant)) << variant;
}

TEST(Gemm3m, TakesThreeRealProductsOnceItIsLargeEnough) {
    for (unsigned seed = 0; seed < 40; ++seed) {
        std::string outcomes[3];
        for (const int run : {0, 1, 2}) {
            const Retuned tuning(run == 2 ? 3 : 1);
            Retuned::shrink_the_machine();
            Trial t("cz" [seed % 2], seed, { .smallest = 8, .largest = 90 });
            const GemmCase g{t.draw_size(),  t.draw_size(),        t.draw_size(),  t.draw_trans(),
                             t.draw_trans(), Value(0.5, seed % 3), t.draw_scalar()};
            check_gemm(t, g, run == 0 ? "?gemm" : "?gemm3m");
            outcomes[run] = t.outcome();
        }
        EXPECT_TRUE(outcomes[0] != outcomes[1]) << "it ran as gemm, seed " << seed;
        EXPECT_TRUE(outcomes[1] == outcomes[2]) << "the bits changed with the threads, seed " << seed;
    }
}

// Higham, Accuracy and Stability of Numerical Algorithms, theorem 23.2: with L levels over ordinary products of depth
// k0, the error is at most (12^L (k0^2 + 5 k0) - 5 k) u max|A| max|B|.
TYPED_TEST(Gemm, StrassenKeepsItsNormwiseBound) {
    for (unsigned seed = 0; seed < 24; ++seed) {
        const int levels = 1 + int(seed % 2);
        std::string outcomes[3];
        for (const int run : {0, 1, 2}) {
            const Retuned tuning(run == 2 ? 3 : 1);
            Retuned::shrink_the_machine();
            Trial t(this->letter, seed, {.smallest = 33, .largest = 150});
            const GemmCase g{t.draw_size(),  t.draw_size(),   t.draw_size(),  t.draw_trans(),
                             t.draw_trans(), t.draw_scalar(), t.draw_scalar()};
            const GemmOperands operands(t, g);
            ASSERT_EQ(hpcblas_set_strassen(run == 0 ? 0 : levels), 0);
            t.call("?gemm", operands.gemm_arguments(t));
            hpcblas_set_strassen(0);
            outcomes[run] = t.outcome();
            if (run != 1) continue;
            const Index k0 = (g.k >> levels) + 1;
            const long double growth = std::pow(12.0L, levels) * static_cast<long double>(k0 * k0 + 5 * k0);
            const Exact want = operands.exact();
            t.expect(operands.in_c,
                     {want.value, Matrix(g.m, g.n, [&](Index, Index) { return growth * magnitude(g.alpha) + 4; })}, 1);
        }
        EXPECT_TRUE(outcomes[0] != outcomes[1]) << "Strassen's method did not run, seed " << seed;
        EXPECT_TRUE(outcomes[1] == outcomes[2]) << "the bits changed with the threads, seed " << seed;
    }
}

TEST(Strassen, IsOffByDefaultAndBelowItsCrossover) {
    EXPECT_EQ(hpcblas_get_strassen(), 0);
    EXPECT_EQ(hpcblas_set_strassen(3), -1);
    std::string outcomes[2];
    for (const int levels : {2, 0}) {
        hpcblas_set_strassen(levels);
        Trial trial('d', 1);
        check_gemm(trial, {100, 100, 100, 'N', 'N', 1, 0});
        outcomes[levels / 2] = trial.outcome();
    }
    EXPECT_TRUE(outcomes[0] == outcomes[1]);
}

}  // namespace
}  // namespace test
