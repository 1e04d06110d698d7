// Times every route that applies to each of many random products, and prints how often the planner's choice was slow,
// and which route's cost misled it.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "src/runtime/start_up.hpp"
#include "src/tool/survey.hpp"

namespace {

using hpc::level3::Route;
using hpc::level3::route_names;
using hpc::tool::Sample;

constexpr double slow = 1.05, very_slow = 1.15;
const hpc::Rates& rates = hpc::dispatch.tuning.rates;

double loss_of(const Sample& sample) { return sample.loss(rates); }

// The cost of a route over its time.
double bias_of(const Sample& sample, int route) {
    return double(plan_for(sample.shape(), Route(route), rates).value().cycles) / sample.cycles[route];
}

void report(const std::vector<Sample>& samples) {
    struct Counts {
        int chosen, fastest, too_low, too_high;
    } counts[hpc::level3::route_count] = {};
    std::puts(
        "| Product | Loss | Chosen | Its cost over its time | Fastest | Its cost over its time "
        "|\n|---|---|---|---|---|---|");
    double logarithm = 0;
    for (const Sample& sample : samples) {
        const int chosen = int(sample.cheapest(rates)), fastest = int(sample.fastest());
        ++counts[chosen].chosen;
        ++counts[fastest].fastest;
        logarithm += std::log(loss_of(sample));
        if (loss_of(sample) <= slow) continue;
        // The cost that is further from its time gets the blame.
        ++(bias_of(sample, chosen) * bias_of(sample, fastest) < 1 ? counts[chosen].too_low : counts[fastest].too_high);
        if (loss_of(sample) > very_slow)
            std::printf("| `%s` | %.2f | %s | %.2f | %s | %.2f |\n", sample.name().c_str(), loss_of(sample),
                        route_names[chosen], bias_of(sample, chosen), route_names[fastest], bias_of(sample, fastest));
    }
    std::puts("\n| Route | Chosen | Fastest | Misled by too low a cost | By too high a cost |\n|---|---|---|---|---|");
    for (int route = 0; route < hpc::level3::route_count; ++route)
        std::printf("| %s | %d | %d | %d | %d |\n", route_names[route], counts[route].chosen, counts[route].fastest,
                    counts[route].too_low, counts[route].too_high);
    const auto over = [&](double limit) {
        return int(std::ranges::count_if(samples, [=](const Sample& sample) { return loss_of(sample) > limit; }));
    };
    std::printf("\nOf %zu choices, %d were over 5%% slower than the best, and %d over 15%%. The mean loss is %.1f%%.\n",
                samples.size(), over(slow), over(very_slow), 100 * logarithm / double(samples.size()));
}

}  // namespace

int main(int argc, char** argv) try {
    hpc::initialize();
    std::vector<Sample> samples = hpc::tool::draw_samples(1000, argc > 1 ? std::strtoul(argv[1], nullptr, 10) : 1);
    // Every product gets the same number of rounds, far apart in time, so that noise favours no outcome.
    for (int round = 0; round < 6; ++round)
        for (Sample& sample : samples) time_routes(sample);
    std::ranges::sort(samples, std::greater{}, loss_of);
    report(samples);
} catch (const std::exception& error) {
    std::fprintf(stderr, "routes: %s\n", error.what());
    return 2;
}
