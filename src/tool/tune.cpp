// hpcblas tune: varies one block size at a time. Each candidate alternates with the best so far, so that a slow spell
// of the machine hits both, and the winner must then beat the default in a fresh trial. Then it fits the planner's
// rates.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <string>
#include <vector>

#include "src/level3/multiply.hpp"
#include "src/os/command.hpp"
#include "src/os/os.hpp"
#include "src/runtime/start_up.hpp"
#include "src/tool/commands.hpp"
#include "src/tool/survey.hpp"

namespace hpc::tool {
namespace {

constexpr double least_gain = 0.01;

struct Gain {
    double mean, noise;  // as fractions; the noise is three standard errors
};

Gain summarize(const std::vector<double>& gains) {
    const auto count = double(gains.size());
    const double mean = std::reduce(gains.begin(), gains.end()) / count;
    const double squares = std::inner_product(gains.begin(), gains.end(), gains.begin(), 0.0) - count * mean * mean;
    return {mean, 3 * std::sqrt(std::max(squares, 0.0) / (count - 1) / count)};
}

template <class T>
class Search {
public:
    // Wide and deep enough for nc and kc to matter, and as tall as keeps one run short.
    explicit Search(double seconds)
        : seconds_(seconds), a_(max_rows * k, T(0.5)), b_(n * k, T(0.25)), c_(max_rows * n) {
        time(standard_);
        m_ = clamp(Index(double(m_) * seconds / 250 / time(standard_)), 64, max_rows);
    }

    // The items for HPCBLAS_BLOCKS, or nothing.
    std::string run(char letter) {
        struct Dimension {
            const char* name;
            int Blocks::*size;
            int unit, most;
        };
        constexpr double factors[] = {0.5, 0.75, 1.33, 2};
        Blocks best = standard_;
        for (const auto [name, size, unit, most] : {Dimension{"kc", &Blocks::kc, 16, 2048},
                                                    {"mc", &Blocks::mc, best.mr, 4000},
                                                    {"nc", &Blocks::nc, best.nr, 16000}}) {
            for (const double factor : factors) {
                Blocks candidate = best;
                candidate.*size = int(round_up(clamp(Index(standard_.*size * factor), 8, most), unit));
                const Gain gain = compare(candidate, best, seconds_ * 0.06);
                std::fprintf(stderr, "%cgemm %s=%-5d %+5.1f%%\n", letter, name, candidate.*size, 100 * gain.mean);
                if (gain.mean > gain.noise / 3) best = candidate;
            }
        }
        const bool changed = best.kc != standard_.kc || best.mc != standard_.mc || best.nc != standard_.nc;
        const Gain gain = changed ? compare(best, standard_, seconds_ * 0.25) : Gain{};
        std::fprintf(stderr, "%cgemm best: kc=%d mc=%d nc=%d, %+.1f%% against the default, noise %.1f%%\n", letter,
                     best.kc, best.mc, best.nc, 100 * gain.mean, 100 * gain.noise);
        const bool wins = gain.mean > std::max(gain.noise, least_gain);
        dispatch.tuning.blocks.of<T>() = wins ? best : standard_;
        if (!wins) return "";
        char items[64];
        std::snprintf(items, sizeof items, ",%c.kc=%d,%c.mc=%d,%c.nc=%d", letter, best.kc, letter, best.mc, letter,
                      best.nc);
        return items;
    }

private:
    static constexpr Index max_rows = 2000, n = 4200, k = 1536 / parts<T>;

    double time(const Blocks& sizes) {
        dispatch.tuning.blocks.of<T>() = sizes;
        const Index start = os::now();
        level3::multiply(1, column_major(a_.data(), m_, k, m_), column_major(b_.data(), n, k, n).transposed(), 0,
                         column_major(c_.data(), m_, n, m_));
        return double(os::now() - start) / 1e9;
    }

    Gain compare(const Blocks& candidate, const Blocks& baseline, double seconds) {
        std::vector<double> gains;
        for (const Index end = os::now() + Index(seconds * 1e9); gains.size() < 4 || os::now() < end;) {
            const bool candidate_first = gains.size() % 2 == 0;
            const double first = time(candidate_first ? candidate : baseline);
            const double second = time(candidate_first ? baseline : candidate);
            gains.push_back(std::log(candidate_first ? second / first : first / second));
        }
        return summarize(gains);
    }

    double seconds_;
    Blocks standard_ = blocks<T>();
    Index m_ = 128;
    std::vector<T> a_, b_, c_;
};

// The rates are fitted to two thirds of the products, and must choose better routes for the rest.
std::string search_rates(double seconds) {
    constexpr int rounds = 3, products_per_second = 100, least_products = 30;
    std::vector<Sample> samples = draw_samples(std::max(int(seconds * products_per_second), least_products), 1);
    for (int round = 0; round < rounds; ++round) std::ranges::for_each(samples, time_routes);
    const std::size_t fitted = samples.size() * 2 / 3;
    Rates rates = fit_rates(std::span(samples).first(fitted), dispatch.tuning.rates);
    rates.stream = measure_stream_rate();
    std::vector<double> gains;
    for (const Sample& sample : std::span(samples).subspan(fitted))
        gains.push_back(std::log(sample.loss(dispatch.tuning.rates) / sample.loss(rates)));
    const Gain gain = summarize(gains);
    std::fprintf(stderr, "rates from %d products: %+.1f%% against the default, noise %.1f%%\n", int(fitted),
                 100 * gain.mean, 100 * gain.noise);
    std::string items;
    if (gain.mean <= std::max(gain.noise, least_gain)) return items;
    for (const NamedRate& rate : named_rates)
        items.append(",rate.").append(rate.name).append("=").append(
            std::to_string(std::lround(std::clamp(rates.*rate.value * 100, 1.0F, 1e6F))));
    return items;
}

}  // namespace

int tune(std::string_view precisions, double seconds) {
    os::set_variable("HPCBLAS_BLOCKS", nullptr);  // the line that is printed replaces it
    initialize();
    const auto wanted = [&](char letter) { return precisions.find(letter) != std::string_view::npos; };
    constexpr double share_of_rates = 0.25;
    const double each =
        seconds * (1 - share_of_rates) / double(max(1, std::ranges::count_if(std::string_view("sdcz"), wanted)));
    std::string items;
    const char* next_letter = "sdcz";
    dispatch.tuning.blocks.each([&]<class T>(T, Blocks&) {
        if (const char letter = *next_letter++; wanted(letter)) items += Search<T>(each).run(letter);
    });
    items += search_rates(seconds * share_of_rates);
    if (items.empty()) std::fputs("Nothing beats the default block sizes and rates by more than the noise.\n", stderr);
    else std::printf("HPCBLAS_BLOCKS=%s\n", items.c_str() + 1);
    return 0;
}

}  // namespace hpc::tool
