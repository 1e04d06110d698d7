#include "src/tool/survey.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

#include "src/level2/level2.hpp"
#include "src/level3/multiply.hpp"
#include "src/os/os.hpp"
#include "src/runtime/pool.hpp"

namespace hpc::tool {
namespace {

using level3::Route;

// So that a thousand products take some seconds. Elements and products count real numbers.
constexpr double longest_side = 100'000, most_elements = 5e6, most_products = 1e8;
constexpr unsigned most_padding = 16;

// Not zeros, which would be one shared page that is always in the cache.
template <class T>
T* operand_memory(int which) {
    static std::vector<float> memory[3];
    memory[which].resize(std::size_t(2 * most_elements) + cache_line, 0x1p-20F);
    float* const start = memory[which].data();
    return reinterpret_cast<T*>(start + (-std::bit_cast<Index>(start) & (cache_line - 1)) / sizeof(float));
}

template <class T>
level3::Product<T> product_of(const Sample& s) {
    const auto matrix = [&](int which, Index rows, Index cols, bool is_transposed) {
        T* const data = operand_memory<T>(which);
        return is_transposed ? column_major(data, cols, rows, cols + s.padding).transposed()
                             : column_major(data, rows, cols, rows + s.padding);
    };
    return {1, matrix(0, s.m, s.k, s.transposes_a), matrix(1, s.k, s.n, s.transposes_b).transposed(), 1,
            matrix(2, s.m, s.n, false)};
}

template <class Visit>
auto with_product(const Sample& s, const Visit& visit) {
    if (s.precision == 's') return visit(product_of<float>(s));
    if (s.precision == 'd') return visit(product_of<double>(s));
    return s.precision == 'c' ? visit(product_of<Complex<float>>(s)) : visit(product_of<Complex<double>>(s));
}

// Short calls are timed in batches.
template <class Call>
double least_nanoseconds(int rounds, const Call& call) {
    constexpr double shortest_batch = 20'000;
    double least = HUGE_VAL;
    Index batch = 1;
    for (int round = 0; round < rounds; ++round) {
        const Index start = os::now();
        for (Index i = 0; i < batch; ++i) call();
        const double each = double(max(os::now() - start, 1)) / double(batch);
        if (round > 0) least = std::min(least, each);  // the first fills the caches
        batch = Index(shortest_batch / each) + 1;
    }
    return least;
}

// A "cycle" is the time of two vector multiply-adds in a tile, so that no clock frequency need be known.
double nanoseconds_per_cycle() {
    static const double unit = [] {
        const Blocks& sizes = blocks<double>();
        constexpr Index depth = 96;
        const auto p = product_of<double>({.precision = 'd',
                                           .m = sizes.mr,
                                           .n = sizes.nr,
                                           .k = depth,
                                           .padding = 0,
                                           .transposes_a = false,
                                           .transposes_b = true});
        const double each = least_nanoseconds(500, [&] {
            tile_for<double>(p.m(), p.n())(level3::tile_args(p, p.m()), p.a.matrix.data, p.b.matrix.data, p.c.data,
                                           p.m(), nullptr);
        });
        return 2 * each / double(kernels<double>().products.vectors_for(p.m()) * p.n() * depth);
    }();
    return unit;
}

}  // namespace

level3::Shape Sample::shape() const {
    return with_product(*this, [](const auto& product) { return level3::shape_of(product); });
}

std::string Sample::name() const {
    std::string text = precision + std::string("gemm ") + (transposes_a ? 'T' : 'N') + (transposes_b ? 'T' : 'N');
    for (const Index side : {m, n, k}) text.append(" ").append(std::to_string(side));
    return padding > 0 ? text.append(" pad=").append(std::to_string(padding)) : text;
}

Route Sample::fastest() const {
    return Route(std::ranges::min_element(cycles, {}, [](double each) { return each > 0 ? each : HUGE_VAL; }) -
                 cycles.begin());
}

Route Sample::cheapest(const Rates& rates) const {
    level3::Plan best = level3::plan_for(shape(), Route::panels, rates).value();
    for (int route = 0; route < level3::route_count; ++route)
        if (const auto plan = level3::plan_for(shape(), Route(route), rates); plan && plan->cycles < best.cycles)
            best = *plan;
    return best.route;
}

double Sample::loss(const Rates& rates) const { return cycles[int(cheapest(rates))] / cycles[int(fastest())]; }

std::vector<Sample> draw_samples(int count, unsigned seed) {
    std::mt19937 random(seed);
    const auto side = [&] {
        const auto drawn = Index(2 * std::pow(longest_side / 2, std::uniform_real_distribution()(random)));
        return random() % 8 == 0 ? Index(std::bit_floor(std::uint64_t(drawn))) : drawn;  // for conflict misses
    };
    std::vector<Sample> samples;
    while (std::ssize(samples) < count) {
        const Sample s{.precision = "sddcz"[random() % 5],
                       .m = side(),
                       .n = side(),
                       .k = side(),
                       .padding = random() % 4 == 0 ? Index(random() % most_padding) : 0,
                       .transposes_a = random() % 2 == 0,
                       .transposes_b = random() % 2 == 0};
        const double parts = s.shape().parts;
        const auto elements = double((s.m + s.n + 2 * s.padding) * (s.k + s.padding) + (s.m + s.padding) * s.n);
        const bool is_planned =
            with_product(s, [](const auto& p) { return !level3::is_small(p) && !level3::needs_no_plan(p); });
        if (is_planned && elements * parts <= most_elements && double(s.m * s.n * s.k) * parts * parts <= most_products)
            samples.push_back(s);
    }
    return samples;
}

void time_routes(Sample& sample) {
    const Budget alone(1);
    for (int route = 0; route < level3::route_count; ++route) {
        const auto plan = level3::plan_for(sample.shape(), Route(route), dispatch.tuning.rates);
        double& cycles = sample.cycles[route];
        // A route that both its time and its cost rule out is not timed again.
        if (!plan || std::min(cycles, double(plan->cycles)) > 2 * sample.cycles[int(sample.fastest())]) continue;
        const double taken = with_product(sample,
                                          [&](const auto& product) {
                                              return least_nanoseconds(plan->cycles < 1'000'000 ? 4 : 2,
                                                                       [&] { level3::execute(product, *plan); });
                                          }) /
                             nanoseconds_per_cycle();
        cycles = cycles > 0 ? std::min(cycles, taken) : taken;
    }
}

float measure_stream_rate() {
    const Budget alone(1);
    // An odd order, since callers' columns are seldom aligned.
    const Index order = Index(std::sqrt(double(dispatch.caches.level2) / 4 / sizeof(double))) | 1;
    const auto a = column_major<const double>(operand_memory<double>(0), order, order, order);
    const double each = least_nanoseconds(200, [&] {
        level2::multiply<double>(1, a, false, {operand_memory<double>(1), 1}, 1, {operand_memory<double>(2), 1});
    });
    return float(each / nanoseconds_per_cycle() * cache_line / double(order * order * sizeof(double)));
}

}  // namespace hpc::tool
