// Real threads on a large synthetic machine. CMake runs these once for each machine, which MACHINE describes.
#include <cblas.h>
#include <gtest/gtest.h>

#include <thread>

#include "src/runtime/pool.hpp"
#include "src/runtime/topology.hpp"
#include "src/runtime/workspace.hpp"
#include "tests/models/models.hpp"
#include "tests/support/tuned.hpp"

namespace test {
namespace {

int threads() { return std::getenv("THREADS") != nullptr ? std::atoi(std::getenv("THREADS")) : hpc::topology().cores; }

// Calls `seen` before each packing of doubles.
class PackingWatch {
public:
    explicit PackingWatch(std::function<void(const double* source, Index elements)> seen) {
        watcher = std::move(seen);
        real = pack;
        pack = [](Index rows, Index depth, hpc::View<const double> source, double* panels, Index width, Index step) {
            watcher(source.data, rows * depth);
            real(rows, depth, source, panels, width, step);
        };
    }
    ~PackingWatch() { pack = real; }
    PackingWatch(const PackingWatch&) = delete;
    PackingWatch& operator=(const PackingWatch&) = delete;

private:
    static inline auto& pack = hpc::dispatch.kernels.d.products.pack;
    static inline std::remove_reference_t<decltype(pack)> real;
    static inline std::function<void(const double*, Index)> watcher;
};

TEST(ManyCores, EveryRoutineGivesTheBitsOfOneThread) {
    const Retuned tuning(0);
    Retuned::shrink_the_machine();
    // With SLOW_CORES, all but the first cache group's are slow.
    const PackingWatch slowing([slow = std::getenv("SLOW_CORES") != nullptr](const double*, Index) {
        if (slow && hpc::current_place().group > 0) std::this_thread::yield();
    });
    for (const Model& model : all_models()) {
        int widest = 0;
        for (unsigned seed = 0; seed < 4; ++seed) {
            const Index order = model.level == 1 ? 30'000 : model.level == 2 ? 250 : model.level == 3 ? 110 : 40;
            // Only the blocks route shares packed panels among threads.
            hpc::dispatch.crossovers.preferred_route = seed % 2 == 0 ? int(hpc::level3::Route::blocks) : -1;
            std::string first;
            for (const int count : {1, threads()}) {
                hpcblas_set_num_threads_local(count);
                Trial trial("dzsd" [seed], seed, { .smallest = order, .largest = order * 5 / 4, .verify = false });
                model.run(trial);
                widest = std::max(widest, hpc::take_widest_team());
                if (count == 1) first = trial.outcome();
                ASSERT_TRUE(trial.outcome() == first) << trial.description();
            }
        }
        EXPECT_GT(widest, 1) << model.name;
    }
}

// The jobs run one after another here, so that no thread finds a chunk half packed.
TEST(ManyCores, EachGroupPacksAOnceAndItsOwnColumnsOfB) {
    const Retuned tuning(threads());
    Retuned::shrink_the_machine();
    Retuned::prefer(hpc::level3::Route::blocks);
    const int groups = hpc::topology().cache_groups;
    ASSERT_GT(groups, 1);
    const int m = 400;
    const int k = 20;
    const int n = groups * hpc::blocks<double>().nc;
    const std::vector<double> a(std::size_t{m} * k, 1);
    const std::vector<double> b(std::size_t{k} * n, 2);
    std::vector<double> c(std::size_t{m} * n);
    const auto multiply = [&] {
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, a.data(), m, b.data(), k, 1, c.data(), m);
    };
    multiply();
    EXPECT_EQ(hpc::take_widest_team(), threads());

    Index packed[2] = {};
    const PackingWatch counting(
        [&](const double* source, Index elements) { packed[*source == 1 ? 0 : 1] += elements; });
    openblas_set_threads_callback_function(
        [](int, openblas_dojob_callback do_job, int count, std::size_t, void* jobs, int extra) {
            for (int i = 0; i < count; ++i) do_job(i, jobs, extra);
        });
    multiply();
    openblas_set_threads_callback_function(nullptr);
    EXPECT_EQ(packed[0], Index{groups} * m * k);
    EXPECT_EQ(packed[1], Index{k} * n);
    EXPECT_EQ(std::ranges::count(c, 4 * k), std::ssize(c));
}

TEST(ManyCores, WorkersRunInEveryGroupAndEachNodeHasItsOwnBuffers) {
    const Retuned tuning(threads());
    const hpc::Topology& machine = hpc::topology();
    std::vector<std::atomic<int>> in_group(machine.cache_groups);
    std::atomic<int> arrived = 0;
    hpc::Team(Index{1} << 40).for_each(threads(), [&](Index) {
        ++in_group[hpc::current_place().group];
        for (++arrived; arrived < threads();) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    });
    for (const auto& count : in_group) EXPECT_GE(count, 7);

    const auto buffer_of = [](int cpu) {
        hpc::pretend_to_run_on(cpu);
        return hpc::Workspace(1).as<char>();
    };
    const char* const far = buffer_of(machine.cpus - 1);
    const char* const near = buffer_of(0);
    EXPECT_EQ(near != far, machine.nodes > 1);
    EXPECT_EQ(buffer_of(0), near);
}

TEST(ManyCores, CallersShareTheWorkersAndKeepWithinTheLimit) {
    constexpr int callers = 4;
    hpcblas_set_num_threads(threads());
    std::atomic<int> assembled = 0;
    std::atomic<int> running = 0;
    std::atomic<int> most = 0;
    std::atomic<int> helped = 0;
    {
        std::vector<std::jthread> all;
        all.reserve(callers);
        for (int caller = 0; caller < callers; ++caller) {
            all.emplace_back([&] {
                const hpc::Team team(Index{1} << 40, threads() / 3);
                for (++assembled; assembled < callers;) std::this_thread::yield();
                std::atomic<bool> was_helped = false;
                team.for_each(8 * Index{threads()}, [&, own = std::this_thread::get_id()](Index) {
                    const int now = ++running;
                    for (int seen = most; seen < now && !most.compare_exchange_weak(seen, now);) {
                    }
                    if (std::this_thread::get_id() != own) was_helped = true;
                    std::this_thread::sleep_for(std::chrono::milliseconds(1));  // Windows has no shorter sleep
                    --running;
                });
                helped += was_helped ? 1 : 0;
            });
        }
    }
    hpcblas_set_num_threads(2);
    EXPECT_EQ(helped, callers);
    EXPECT_LE(most, threads());
}

}  // namespace
}  // namespace test
