// Measures this CPU's row of the tuning table, and prints it. Each number is varied in turn, on the kinds of call that
// it decides, and a candidate must beat the best so far by more than the noise.
#include <dlfcn.h>
#include <hpcblas/control.h>

#include <cstdio>
#include <deque>
#include <utility>

#include "bench/cases.hpp"
#include "bench/timing.hpp"
#include "src/runtime/start_up.hpp"
#include "src/tool/survey.hpp"

namespace {

using hpc::Costs;
using hpc::Tuning;

class Trials {
public:
    Trials(const std::vector<std::string>& texts, int threads) {
        hpcblas_set_num_threads(threads);
        for (const std::string& text : texts) cases_.emplace_back(text, dlopen(nullptr, RTLD_NOW));
    }

    // The geometric mean of the speed-ups. The two alternate, so that a slow spell of the machine hits both.
    template <class Use>
    double gain(const Use& use) {
        constexpr int rounds = 3;
        double logarithm = 0;
        for (bench::Case& each : cases_) {
            double best[2] = {};
            for (int turn = 0; turn < 2 * rounds; ++turn) {
                use(turn % 2 == 1);
                best[turn % 2] = std::max(best[turn % 2], each.gigaflops(0.002));
            }
            logarithm += std::log(best[1] / best[0]);
        }
        use(false);
        return std::exp(logarithm / double(cases_.size()));
    }

    void offer(const Tuning& candidate, const std::string& label) {
        constexpr double noise = 1.015;
        const Tuning best = hpc::dispatch.tuning;
        const auto use = [&](bool is_new) { hpc::dispatch.tuning = is_new ? candidate : best; };
        const double first = gain(use);
        const bool wins = first > noise && gain(use) > noise;
        std::fprintf(stderr, "%-28s %.3f%s\n", label.c_str(), first, wins ? ", taken" : "");
        use(wins);
    }

private:
    std::deque<bench::Case> cases_;
};

template <class T>
void search_blocks(char letter) {
    const std::string gemm = letter + std::string("gemm ");
    const int order = hpc::is_complex<T> ? 700 : 1100;
    const auto cube = [&](const char* options, int side) { return gemm + options + " " + std::to_string(side); };
    Trials trials({cube("NN", order), cube("TT", order * 2 / 3), gemm + "NT 1800 1800 " + std::to_string(order / 2)},
                  1);
    const auto offer = [&](auto change) {
        Tuning candidate = hpc::dispatch.tuning;
        hpc::Blocks& b = candidate.blocks.of<T>();
        change(b);
        b.mc = int(hpc::round_up(b.mc, b.mr));
        b.nc = int(hpc::round_up(b.nc, b.nr));
        char label[64];
        std::snprintf(label, sizeof label, "%c {%d, %d, %d, %d, %d}", letter, b.mr, b.nr, b.kc, b.mc, b.nc);
        trials.offer(candidate, label);
    };
    const hpc::ProductKernels<T>& kernels = hpc::kernels<T>().products;
    for (int vectors = 2; vectors <= kernels.vectors; ++vectors)
        if (vectors * kernels.lanes != hpc::blocks<T>().mr)
            offer([&](hpc::Blocks& b) { b.mr = vectors * kernels.lanes, b.nr = kernels.cols[vectors - 1]; });
    for (int hpc::Blocks::*size : {&hpc::Blocks::kc, &hpc::Blocks::mc, &hpc::Blocks::nc})
        for (const double factor : {2.0 / 3, 4.0 / 3})
            offer([&](hpc::Blocks& b) { b.*size = int(hpc::round_up(int(b.*size * factor), 8)); });
}

struct Cost {
    const char* name;
    int Costs::*value;
    std::vector<int> candidates;
    std::vector<std::string> cases;
    int threads = 1;
};

const Cost costs[] = {
    {"thread_cycles",
     &Costs::thread_cycles,
     {1000, 1500, 2500, 4000},
     {"dgemm NN 44", "dgemm NN 56", "dgemv N 140", "dgemv T 180", "dsymv L 220", "ddot 12000", "daxpy 18000"},
     2},
    {"pack_b_rows",
     &Costs::pack_b_rows,
     {128, 256, 700, 1500, 3000},
     {"dgemm NN 200 1000 1000", "dgemm NN 500 900 900", "dgemm NN 1000", "dgemm NN 2000 700 700",
      "dgemm NT 60 1500 1000", "dgemm NT 130 1500 1000"}},
    {"streams",
     &Costs::streams,
     {16, 32, 64, 96},
     {"dgemm NN 2000 12 2000", "dgemm NN 900 24 900", "dgemm NN 3000 16 1000"}},
    {"bare_streams",
     &Costs::bare_streams,
     {12, 32, 64, 96},
     {"dgemm NN 2000 4 2000", "dgemm NN 900 6 900", "dgemm NN 3000 2 1000"}},
    {"near_bytes",
     &Costs::near_bytes,
     {1 << 20, 4 << 20, 12 << 20, 24 << 20},
     {"dgemm NT 500 500 16", "dgemm NT 1000 1000 16", "dgemm NT 1500 1500 16"}},
    {"straddling_prefetch",
     &Costs::straddling_prefetch,
     {0, 1, 2},
     {"dgemv T 250 250", "sgemv T 401 401", "dgemv N 722 41", "sgemv N 802 117", "dtrsv LNN 330", "dsymv L 516"}},
    {"prefetch_bytes",
     &Costs::prefetch_bytes,
     {0, 12 << 20, 32 << 20},
     {"dgemv N 1500", "dgemv T 1800", "dsymv U 2200", "dsymv U 3500", "dgemv N 3500", "dgemv T 3500"}},
    {"ordered_column_bytes",
     &Costs::ordered_column_bytes,
     {0, 4096, 32768},
     {"dgemv N 100 100000", "sgemv T 700 30000", "dgemv N 1500 8000", "dgemv T 3500", "dgbmv N 200000 20"}},
    {"interleaved_bytes", &Costs::interleaved_bytes, {0, 24 << 20}, {"dger 2500", "sger 5000", "zgerc 9000 500"}},
    {"half_vectors",
     &Costs::half_vectors,
     {0, 1},
     {"ddot 8000000", "daxpy 8000000", "dger 3000", "sgemm TN 500 6 12", "dgemm NN 4 600 8"}},
};

// The least order from which a level gains at each that was tried, or one beyond all.
int strassen_order() {
    constexpr double least_gain = 1.02;
    int least = 8000;
    hpc::dispatch.tuning.costs.strassen_order = 1;
    for (const int order : {4000, 2800, 2000}) {
        const double gain =
            Trials({"dgemm NN " + std::to_string(order)}, 1).gain([](bool on) { hpcblas_set_strassen(on ? 1 : 0); });
        std::fprintf(stderr, "Strassen at %-16d %.3f\n", order, gain);
        if (gain < least_gain) break;
        least = order;
    }
    return least;
}

hpc::Rates measure_rates() {
    constexpr unsigned seed = 1000;  // not that of ./dev bench routes
    std::vector<hpc::tool::Sample> samples = hpc::tool::draw_samples(4000, seed);
    for (int round = 0; round < 4; ++round) std::ranges::for_each(samples, hpc::tool::time_routes);
    hpc::Rates rates = fit_rates(samples, hpc::dispatch.tuning.rates);
    rates.stream = hpc::tool::measure_stream_rate();
    return rates;
}

}  // namespace

int main() {
    hpc::initialize();
    Tuning& row = hpc::dispatch.tuning;
    const char* letter = "sdcz";
    Tuning(row).blocks.each([&]<class T>(T, hpc::Blocks&) { search_blocks<T>(*letter++); });
    // The rates come before thread_cycles, which is compared with prices.
    row.rates = measure_rates();
    hpc::dispatch.cycles_per_kibibyte = int(row.rates.stream * 1024 / hpc::cache_line);
    for (const Cost& cost : costs) {
        Trials trials(cost.cases, cost.threads);
        for (const int value : cost.candidates) {
            Tuning candidate = row;
            if (std::exchange(candidate.costs.*cost.value, value) != value)
                trials.offer(candidate, std::string(cost.name).append(" ").append(std::to_string(value)));
        }
    }
    row.costs.strassen_order = strassen_order();

    std::printf("    // %s\n    {\"%s\", \"%s\", measured,\n     {", hpc::dispatch.cpu.name, row.microarchitecture,
                row.kernel_set);
    const char* separator = "";
    row.blocks.each([&](auto, const hpc::Blocks& b) {
        std::printf("%s{%d, %d, %d, %d, %d}", std::exchange(separator, ", "), b.mr, b.nr, b.kc, b.mc, b.nc);
    });
    std::printf("},\n     {");
    for (const Cost& cost : costs) std::printf(".%s = %d, ", cost.name, row.costs.*cost.value);
    std::printf(".strassen_order = %d},\n     {", row.costs.strassen_order);
    separator = "";
    for (const hpc::NamedRate& rate : hpc::named_rates)
        std::printf("%s.%s = %.2fF", std::exchange(separator, ", "), rate.name.data(), row.rates.*rate.value);
    std::puts("}},");
}
