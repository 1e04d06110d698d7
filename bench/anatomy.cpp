// Measurements of hpcblas's own parts, as tab-separated tables for report.py.
#include <cblas.h>
#include <hpcblas/control.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <functional>
#include <hpcblas/linalg.hpp>
#include <string>
#include <thread>

#include "bench/timing.hpp"
#include "src/runtime/start_up.hpp"

namespace {

using bench::best_seconds;
using hpcblas::Extents;

template <class T>
struct Product {
    Product(std::size_t m, std::size_t n, std::size_t k) : m(m), n(n), k(k), a(m * k, 1), b(k * n, 2), c(m * n) {}

    double gflops(double budget, const std::function<void()>& run) const {
        return 2e-9 * double(m * n * k) / best_seconds(budget, run);
    }

    // All column-major.
    void textbook() {
        for (std::size_t i = 0; i < m; ++i) {
            for (std::size_t j = 0; j < n; ++j) {
                T sum = c[i + j * m];
                for (std::size_t p = 0; p < k; ++p) sum += a[i + p * m] * b[p + j * k];
                c[i + j * m] = sum;
            }
        }
    }
    void interchanged(Extents at, Extents size) {
        for (std::size_t j = at[1]; j < at[1] + size[1]; ++j) {
            for (std::size_t p = at[2]; p < at[2] + size[2]; ++p) {
                const T factor = b[p + j * k];
                for (std::size_t i = at[0]; i < at[0] + size[0]; ++i) c[i + j * m] += a[i + p * m] * factor;
            }
        }
    }
    void by_tiles(const hpcblas::Tiling& tiling) {
        tiling.for_each_tile({m, n, k}, [&](Extents at, Extents size) { interchanged(at, size); });
    }
    void by_library() {
        using hpcblas::col_major;
        hpcblas::multiply_add(col_major(a.data(), m, k), col_major(b.data(), k, n), col_major(c.data(), m, n));
    }

    std::size_t m, n, k;
    std::vector<T> a, b, c;
};

void ladder() {
    const int threads = hpcblas_get_num_threads();
    std::puts("size\ttextbook\tinterchanged\tblocked\tcache-oblivious\tpacked\tthreaded");
    for (const std::size_t n : {2, 4, 8, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024}) {
        std::fprintf(stderr, "size %zu\n", n);
        Product<double> p(n, n, n);
        std::printf("%zu\t%g", n, p.gflops(0.05, [&] { p.textbook(); }));
        for (const auto& tiling : {hpcblas::Tiling(), hpcblas::cache_blocking({n, n, n}, {128, 256, 32}),
                                   hpcblas::cache_oblivious({n, n, n}, 64)})
            std::printf("\t%g", p.gflops(0.1, [&] { p.by_tiles(tiling); }));
        for (const int count : {1, threads}) {
            hpcblas_set_num_threads(count);
            std::printf("\t%g", p.gflops(0.2, [&] {
                cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, int(n), int(n), int(n), 1, p.a.data(), int(n),
                            p.b.data(), int(n), 1, p.c.data(), int(n));
            }));
        }
        std::puts("");
    }
}

double resident_mebibytes() {
    long pages = 0;
    std::FILE* file = std::fopen("/proc/self/statm", "r");
    const bool known = std::fscanf(file, "%*s %ld", &pages) == 1;
    std::fclose(file);
    return known ? double(pages * getpagesize()) / (1 << 20) : NAN;
}

// The share of a call that is spent packing, by a clock around the packing kernel.
double packing_share(Product<double>& p) {
    auto& pack = hpc::dispatch.kernels.d.products.pack;
    static const auto real_pack = pack;
    static double packing = 0;
    pack = [](hpc::Index rows, hpc::Index depth, hpc::View<const double> source, double* panels, hpc::Index width,
              hpc::Index step) {
        const double start = bench::seconds();
        real_pack(rows, depth, source, panels, width, step);
        packing += bench::seconds() - start;
    };
    packing = 0;
    const double start = bench::seconds();
    do p.by_library();
    while (bench::seconds() < start + 0.05);
    pack = real_pack;
    return packing / (bench::seconds() - start);
}

void shapes() {
    constexpr std::size_t small = 32;
    hpcblas_set_num_threads(1);
    hpc::initialize();
    double workspace = 0;
    std::puts("shape\tsize\tpeak\tpacking\tworkspace");
    for (std::size_t size = 64; size <= 8192; size *= 2) {
        std::fprintf(stderr, "size %zu\n", size);
        for (const auto& [name, e] : {std::pair<const char*, Extents>{"square", {size, size, size}},
                                      {"gepp", {size, size, small}},
                                      {"gemp", {size, small, size}},
                                      {"gepm", {small, size, size}},
                                      {"gebp", {small, size, small}},
                                      {"gepb", {size, small, small}},
                                      {"gepdot", {small, small, size}}}) {
            Product<double> p(e[0], e[1], e[2]);
            const double before = resident_mebibytes();
            const double packing = packing_share(p);
            workspace += resident_mebibytes() - before;
            const double peak = bench::measure_peak();
            const double rate = p.gflops(0.2, [&] { p.by_library(); });
            std::printf("%s\t%zu\t%g\t%g\t%g\n", name, size, rate / std::max(peak, bench::measure_peak()), packing,
                        workspace);
        }
    }
}

// The best of several alternating rounds of each.
template <class T>
void print_pair(const char* name, const Product<T>& p, int rounds, const std::function<void()>& baseline,
                const std::function<void()>& subject) {
    double best[2] = {};
    for (int round = 0; round < 2 * rounds; ++round)
        best[round % 2] = std::max(best[round % 2], p.gflops(0.05, round % 2 == 0 ? baseline : subject));
    std::printf("%s\t%g\t%g\n", name, best[0], best[1]);
}

template <class T>
void print_prepacked(const char* name) {
    Product<T> p(1024, 16, 1024);
    const auto packed = hpcblas::pack_left(hpcblas::col_major(p.a.data(), p.m, p.k));
    print_pair(
        name, p, 10, [&] { p.by_library(); },
        [&] {
            hpcblas::multiply_add(packed, hpcblas::col_major(p.b.data(), p.k, p.n),
                                  hpcblas::col_major(p.c.data(), p.m, p.n));
        });
}

template <class T>
void print_ring(const char* name) {
    Product<T> p(1024, 1024, 1024);
    print_pair(
        name, p, 1, [&] { p.textbook(); }, [&] { p.by_library(); });
}

void extras() {
    hpcblas_set_num_threads(1);
    std::puts("case\tbaseline\thpcblas");
    print_prepacked<double>("pre-packed double");
    print_prepacked<float>("pre-packed float");
    print_ring<std::int32_t>("int32");
    print_ring<std::int64_t>("int64");
}

// Multiplies once, unless `calls` is 0, and prints the last-level misses if there is a hardware counter for them.
void traffic(std::size_t n, int calls) {
    hpcblas_set_num_threads(1);
    Product<double> p(n, n, n);
    perf_event_attr event{};
    event.type = PERF_TYPE_HARDWARE;
    event.size = sizeof event;
    event.config = PERF_COUNT_HW_CACHE_MISSES;
    event.exclude_kernel = event.exclude_hv = 1;
    const int counter = int(syscall(SYS_perf_event_open, &event, 0, -1, -1, 0));
    if (calls > 0) p.by_library();
    if (long misses = 0; read(counter, &misses, sizeof misses) > 0)
        std::printf("%ld\t%ld\n", misses, sysconf(_SC_LEVEL3_CACHE_SIZE));
}

// The speed of eight threads that call at once, over that of the same calls made one after another.
void callers() {
    constexpr int count = 8;
    for (const std::size_t order : {100, 300, 1000, 2000}) {
        std::vector products(count, Product<double>(order, order, order));
        const auto work = [calls = 1 + 2'000'000'000 / (order * order * order)](Product<double>& p) {
            for (std::size_t call = 0; call < calls; ++call) p.by_library();
        };
        double in_turn = HUGE_VAL;
        double at_once = HUGE_VAL;
        for (int round = 0; round < 4; ++round) {
            in_turn = std::min(in_turn, best_seconds(0, [&] { std::ranges::for_each(products, work); }));
            at_once = std::min(at_once, best_seconds(0, [&] {
                                   std::vector<std::jthread> threads;
                                   threads.reserve(count);
                                   for (Product<double>& p : products) threads.emplace_back(work, std::ref(p));
                               }));
        }
        std::printf("%zu\t%.2f\n", order, in_turn / at_once);
    }
}

}  // namespace

int main(int argc, char** argv) {
    const std::string name = argc > 1 ? argv[1] : "";
    if (name == "ladder") ladder();
    else if (name == "shapes") shapes();
    else if (name == "callers") callers();
    else if (name == "extras") extras();
    else if (name == "traffic" && argc == 4) traffic(std::strtoul(argv[2], nullptr, 10), std::atoi(argv[3]));
    else return std::fputs("usage: anatomy ladder | shapes | extras | callers | traffic SIZE CALLS\n", stderr), 2;
}
