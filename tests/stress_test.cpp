// Many callers, sizes and thread counts at once. `./dev test --full` runs it under ThreadSanitizer.
#include <gtest/gtest.h>

#include <thread>

#include "tests/models/models.hpp"
#include "tests/support/tuned.hpp"

namespace test {
namespace {

TEST(Stress, CallersSizesAndThreadCountsMix) {
    const Retuned tuning(0);
    Retuned::shrink_the_machine();
    const std::vector<Model> models = all_models();
    for (const unsigned count : {1, 2, 5}) {
        if (count == 5) Retuned::prefer(hpc::level3::Route::blocks);  // for its shared panels
        std::vector<std::jthread> callers;
        for (unsigned caller = 0; caller < count; ++caller) {
            callers.emplace_back([&, caller] {
                for (unsigned seed = caller; seed < 4 * models.size(); seed += count) {
                    const Model& model = models[seed % models.size()];
                    Trial trial("sdcz"[(seed + seed / models.size()) % 4], seed + count,
                                {.smallest = 1, .largest = modest(model) + 5});
                    hpcblas_set_num_threads(int(trial.between(2, 8)));
                    hpcblas_set_num_threads_local(int(trial.between(-4, 4)));
                    model.run(trial);
                }
            });
        }
    }
    hpcblas_set_num_threads(2);
}

}  // namespace
}  // namespace test
