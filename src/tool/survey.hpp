// Times every route that applies to each of many random products. `hpcblas tune`, `./dev bench row` and
// `./dev bench routes` share this.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "src/level3/plan.hpp"

namespace hpc::tool {

struct Sample {
    char precision;
    Index m, n, k, padding;
    bool transposes_a, transposes_b;
    std::array<double, level3::route_count> cycles{};  // 0 where the route does not apply

    level3::Shape shape() const;
    std::string name() const;  // as bench/compare takes it
    level3::Route fastest() const;
    level3::Route cheapest(const Rates& rates) const;
    // The time of the cheapest route over that of the fastest.
    double loss(const Rates& rates) const;
};

// Each side is drawn on a log scale. Products that need no plan are left out.
std::vector<Sample> draw_samples(int count, unsigned seed);

// On one thread. Each route keeps the least time that it has had.
void time_routes(Sample& sample);

// Cycles for each cache line of a gemv in L2.
float measure_stream_rate();

// The rates that best predict the times, and above all which route is the fastest. The search starts from `rates`.
Rates fit_rates(std::span<const Sample> samples, Rates rates);

}  // namespace hpc::tool
