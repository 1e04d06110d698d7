// The model of many cores: the real drivers, on a synthetic machine with eight cores under each last-level cache.
#include <dlfcn.h>
#include <hpcblas/control.h>

#include <cstdio>
#include <cstring>
#include <iostream>
#include <map>
#include <set>
#include <sstream>
#include <utility>

#include "bench/cases.hpp"
#include "bench/scaling/trace.hpp"
#include "src/runtime/start_up.hpp"
#include "src/runtime/topology.hpp"

namespace {

constexpr int most_cores = 128;

// Counts what the packing kernel of doubles writes, and what of that is read as B by another cache group.
class Traffic {
public:
    Traffic() {
        packed = crossed = 0;
        real = kernels;
        kernels.pack = [](hpc::Index rows, hpc::Index depth, hpc::View<const double> source, double* panels,
                          hpc::Index width, hpc::Index step) {
            packed += double(rows * depth) * sizeof(double);
            for (hpc::Index i = 0; step > 0 && i * width < rows; ++i)
                holders[panels + i * step] = {hpc::current_place().group};
            real.pack(rows, depth, source, panels, width, step);
        };
        kernels.packed[1] = read<1>;
        kernels.packed[2] = read<2>;
        kernels.packed[3] = read<3>;
    }
    ~Traffic() {
        kernels = real;
        holders.clear();
    }
    Traffic(const Traffic&) = delete;
    Traffic& operator=(const Traffic&) = delete;

    static inline double packed, crossed;

private:
    // The product itself is left out, which changes no later step's shape.
    template <int Height>
    static void read(const hpc::TileArgs<double>& args, const double* /*a*/, const double* b, double* /*c*/,
                     hpc::Index /*rows*/, const void* /*ahead*/) {
        static const double* last = nullptr;
        if (std::exchange(last, b) != b && holders[b].insert(hpc::current_place().group).second)
            crossed += double(args.k * args.b_row_step) * sizeof(double);
    }

    static inline hpc::ProductKernels<double>& kernels = hpc::dispatch.kernels.d.products;
    static inline hpc::ProductKernels<double> real;
    static inline std::map<const double*, std::set<int>> holders;
};

// Counts what the kernels of doubles take from memory: a packed operand, the matrix of a level-2 product, and C, which
// is read and written. An operand that tiles read in place is left out.
void count_memory_traffic() {
    static hpc::Kernels<double>& kernels = hpc::dispatch.kernels.d;
    static const hpc::Kernels<double> real = kernels;
    kernels.products.pack = [](hpc::Index rows, hpc::Index depth, hpc::View<const double> source, double* panels,
                               hpc::Index width, hpc::Index step) {
        bench::count_bytes(double(rows * depth) * sizeof(double));
        real.products.pack(rows, depth, source, panels, width, step);
    };
    const auto wrap_sweep = []<auto Kernel>() {
        kernels.columns.*Kernel = [](const hpc::Sweep<double>& sweep) {
            const hpc::Index middle = (sweep.cols.begin + sweep.cols.end) / 2;
            const hpc::Index height = sweep.a.band.rows_of({middle, middle + 1}).within(sweep.rows).size();
            bench::count_bytes(double(hpc::max(height, 0) * sweep.cols.size()) * sizeof(double));
            (real.columns.*Kernel)(sweep);
        };
    };
    wrap_sweep.operator()<&hpc::ColumnKernels<double>::scatter>();
    wrap_sweep.operator()<&hpc::ColumnKernels<double>::gather>();
    wrap_sweep.operator()<&hpc::ColumnKernels<double>::scatter_and_gather>();
    [&]<int... Height>(std::integer_sequence<int, Height...>) {
        ((kernels.products.packed[Height] =
              [](const hpc::TileArgs<double>& args, const double* a, const double* b, double* c, hpc::Index rows,
                 const void* ahead) {
                  bench::count_bytes(double(2 * rows * args.b_row_step) * sizeof(double));
                  real.products.packed[Height](args, a, b, c, rows, ahead);
              }),
         ...);
    }
    (std::integer_sequence<int, 1, 2, 3>{});
}

// Each piece keeps its shortest time, since other load on a machine only ever adds.
bench::Trace best_trace(bench::Case& call) {
    constexpr double budget_seconds = 0.3;
    bench::Trace best;
    double spent = 0;
    for (int round = 0; round < 2 || spent < budget_seconds; ++round) {
        call.restore();
        bench::begin_trace();
        call.run();
        const bench::Trace trace = bench::end_trace();
        if (round == 0) best = trace;
        for (std::size_t e = 0; e < trace.size(); ++e) {
            for (std::size_t i = 0; i < trace[e].seconds.size(); ++i) {
                best.at(e).seconds.at(i) = std::min(best.at(e).seconds.at(i), trace[e].seconds[i]);
                spent += trace[e].seconds[i];
            }
        }
    }
    return best;
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc < 3)
        throw std::invalid_argument("usage: scaling CORES,CORES,... CASE..., with cases as compare takes them");
    setenv("HWLOC_SYNTHETIC", "package:2 numa:1 l3:8 core:8 pu:1", 1);
    hpc::initialize();
    if (hpc::topology().cores != most_cores) throw std::runtime_error("hwloc is needed");
    count_memory_traffic();
    const bench::Latencies latencies = bench::measure_latencies();
    std::printf("# a line's transfer %.0f ns, a claim %.0f ns, waking a sleeper %.0f ns, and until it runs %.0f ns\n",
                latencies.transfer * 1e9, latencies.claim * 1e9, latencies.waking * 1e9, latencies.wake_up * 1e9);
    std::printf("# case\tcores\tspeed-up\tMiB packed\tMiB crossing\n");
    for (int i = 2; i < argc; ++i) {
        bench::Case call(argv[i], dlopen(nullptr, RTLD_NOW));
        const bool is_iterative = std::strstr(argv[i], "ev") != nullptr || std::strstr(argv[i], "ges") != nullptr;
        hpcblas_set_num_threads(1);
        const double alone = bench::schedule(best_trace(call), 1, latencies);
        std::istringstream counts(argv[1]);
        for (int cores = 0; counts >> cores; counts.ignore()) {
            if (cores < 1 || cores > most_cores) throw std::invalid_argument("the machine has 1 to 128 cores");
            hpcblas_set_num_threads(cores);
            const double seconds = cores == 1 ? alone : bench::schedule(best_trace(call), cores, latencies);
            // Without the real products, an iteration would not converge.
            const Traffic traffic;
            call.restore();
            if (!is_iterative) call.run();
            std::printf("%s\t%d\t%.2f\t%.0f\t%.0f\n", argv[i], cores, alone / seconds, Traffic::packed / 0x1p20,
                        Traffic::crossed / 0x1p20);
            std::fflush(stdout);
        }
    }
} catch (const std::exception& error) {
    std::cerr << "scaling: " << error.what() << '\n';
    return 2;
}
