// Fits the rates to timed products, by coordinate descent.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "src/tool/survey.hpp"

namespace hpc::tool {
namespace {

using Vector = std::array<double, std::size(named_rates)>;

// A cost is linear in the rates. These are its coefficients.
struct TimedRoute {
    Vector counts;
    double cycles;
    double loss;  // the logarithm of its time over the fastest route's
};

std::vector<TimedRoute> routes_of(const Sample& sample) {
    constexpr float unit = 1024;  // so that rounding to whole cycles loses nothing
    std::vector<TimedRoute> routes;
    for (int route = 0; route < level3::route_count; ++route) {
        const double cycles = sample.cycles[route];
        if (cycles == 0) continue;
        routes.push_back({{}, cycles, std::log(cycles / sample.cycles[int(sample.fastest())])});
        for (std::size_t i = 0; i < std::size(named_rates); ++i) {
            Rates only{};
            only.*named_rates[i].value = unit;
            routes.back().counts[i] =
                double(plan_for(sample.shape(), level3::Route(route), only).value().cycles) / unit;
        }
    }
    return routes;
}

// The expected loss of a slightly random choice by cost, which is smooth where the real loss has steps. The errors of
// the costs themselves count too, most for the routes that are near the fastest.
double misfit(const std::vector<TimedRoute>& routes, const Vector& rates) {
    constexpr double sharpness = 30, weight_of_errors = 0.15;
    double errors = 0, odds = 0, losses = 0;
    for (const TimedRoute& route : routes) {
        const double error =
            std::log(std::inner_product(rates.begin(), rates.end(), route.counts.begin(), 1.0) / route.cycles);
        const double chance = std::exp(-sharpness * std::clamp(error + route.loss, -10.0, 10.0));
        errors += error * error * std::exp(-2 * route.loss);
        odds += chance;
        losses += chance * route.loss;
    }
    return losses / odds + weight_of_errors * errors;
}

}  // namespace

Rates fit_rates(std::span<const Sample> samples, Rates rates) {
    std::vector<std::vector<TimedRoute>> products(samples.size());
    std::ranges::transform(samples, products.begin(), routes_of);
    const auto total = [&](const Vector& trial) {
        return std::accumulate(products.begin(), products.end(), 0.0,
                               [&](double sum, const auto& routes) { return sum + misfit(routes, trial); });
    };
    Vector best;
    std::ranges::transform(named_rates, best.begin(), [&](const NamedRate& rate) { return rates.*rate.value; });
    double least = total(best);
    for (const double step : {1.5, 1.5, 1.25, 1.25, 1.25, 1.1, 1.1, 1.1, 1.1, 1.03, 1.03, 1.03}) {
        for (std::size_t i = 0; i < best.size(); ++i) {
            for (const double factor : {step, 1 / step}) {
                for (Vector trial = best;;) {
                    trial[i] *= factor;
                    const double found = total(trial);
                    if (found > least * 0.9998) break;
                    least = found;
                    best = trial;
                }
            }
        }
    }
    for (std::size_t i = 0; i < best.size(); ++i) rates.*named_rates[i].value = float(best[i]);
    return rates;
}

}  // namespace hpc::tool
