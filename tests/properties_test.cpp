// Every routine against its model, over seeded random options, sizes, strides and alignments.
#include <gtest/gtest.h>

#include "src/runtime/pool.hpp"
#include "tests/models/models.hpp"
#include "tests/support/tuned.hpp"

namespace test {
namespace {

// An emulator runs only every so many trials. An odd step still meets each precision.
unsigned seed_step() {
    const char* const step = std::getenv("SEED_STEP");
    return step != nullptr ? std::stoi(step) : 1;
}

class Routine : public testing::TestWithParam<Model> {
protected:
    static void run_trials(unsigned count, const Conditions& conditions) {
        for (unsigned seed = 0; seed < count && !HasFailure(); seed += seed_step()) {
            Trial trial("sdcz"[seed % 4], seed, conditions);
            GetParam().run(trial);
        }
    }
    static int level() { return GetParam().level; }
};

TEST_P(Routine, MatchesItsModelWhenSmall) {
    run_trials(level() == 4 ? 120 : level() == 3 ? 400 : 800, {.largest = level() == 1 ? 300 : level() == 2 ? 70 : 36});
}

TEST_P(Routine, MatchesItsModelWhenLarge) { run_trials(level() >= 3 ? 4 : 8, large(GetParam())); }

TEST_P(Routine, MatchesItsModelOnAShrunkenMachine) {
    const Retuned tuning(5);
    Retuned::shrink_the_machine();
    hpc::take_widest_team();
    run_trials(48, {.smallest = 1, .largest = level() == 1 ? 5000 : level() == 2 ? 330 : level() == 3 ? 75 : 36});
    EXPECT_GT(hpc::take_widest_team(), 1);
}

TEST_P(Routine, GivesTheSameBitsAtAnyAlignment) {
    for (unsigned seed = 0; seed < (level() == 4 ? 40U : 120U); seed += seed_step()) {
        std::string first;
        for (unsigned placement = 0; placement < 4; ++placement) {
            const Index largest = level() == 1 ? 700 : level() == 2 ? 170 : 40;
            Trial trial("sdcz" [seed % 4], seed, { .largest = largest, .verify = false, .placement = placement });
            GetParam().run(trial);
            if (placement == 0) first = trial.outcome();
            ASSERT_TRUE(trial.outcome() == first) << trial.description();
        }
    }
}

TEST_P(Routine, GivesTheSameBitsOnAnyNumberOfThreads) {
    int widest[8] = {};
    for (unsigned seed = 0; seed < 12; ++seed) {
        std::string first;
        for (const int threads : {1, 2, 3, 7}) {
            const Retuned tuning(threads);
            Conditions conditions = large(GetParam());
            if (seed >= 2) {
                // Smaller sizes, which are split as much larger ones would be.
                seed % 3 == 0 ? Retuned::make_threads_cheap() : Retuned::shrink_the_machine();
                conditions.smallest /= level() == 1 ? 16 : level() == 2 ? 2 : 1;
                conditions.largest = conditions.smallest * 3 / 2;
            }
            conditions.verify = false;
            conditions.placement = threads;
            Trial trial("sdcz"[(seed + 1) % 4], seed, conditions);
            hpc::take_widest_team();
            GetParam().run(trial);
            widest[threads] = std::max(widest[threads], hpc::take_widest_team());
            if (threads == 1) first = trial.outcome();
            ASSERT_TRUE(trial.outcome() == first) << trial.description() << " on " << threads << " threads";
        }
    }
    EXPECT_EQ(widest[1], 1);
    for (const int threads : {2, 3, 7}) EXPECT_GT(widest[threads], 1) << "never split on " << threads << " threads";
}

class ProductRoutine : public Routine {};

// Triangles and symmetric operands reach the routes that apply to them.
TEST_P(ProductRoutine, MatchesItsModelOnEachRoute) {
    for (int route = 0; route < hpc::level3::route_count; ++route) {
        const Retuned tuning(2);
        Retuned::shrink_the_machine();
        Retuned::prefer(hpc::level3::Route(route));
        run_trials(20, {.smallest = 1, .largest = 75});
    }
}

std::vector<Model> product_models() {
    std::vector<Model> models = all_models();
    std::erase_if(models, [](const Model& model) { return model.level != 3; });
    return models;
}

class CheckedRoutine : public Routine {};

TEST_P(CheckedRoutine, ReportsABadArgumentAndTouchesNothing) {
    int refused = 0;
    for (unsigned seed = 0; seed < 240 && !HasFailure(); ++seed) {
        Trial trial("sdcz" [seed % 4], seed, { .largest = 6, .sabotage = true });
        GetParam().run(trial);
        refused += trial.was_refused() ? 1 : 0;
    }
    EXPECT_EQ(refused, 240);
}

std::vector<Model> checked_models() {
    std::vector<Model> models = all_models();
    std::erase_if(models, [](const Model& model) { return model.level == 1; });
    return models;
}

INSTANTIATE_TEST_SUITE_P(All, Routine, testing::ValuesIn(all_models()), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(All, ProductRoutine, testing::ValuesIn(product_models()), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(All, CheckedRoutine, testing::ValuesIn(checked_models()), testing::PrintToStringParamName());

}  // namespace
}  // namespace test
