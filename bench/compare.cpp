// Times BLAS libraries side by side.
#include <dlfcn.h>
#include <getopt.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <iostream>
#include <span>
#include <sstream>

#include "bench/cases.hpp"
#include "bench/timing.hpp"

namespace {

constexpr const char* usage = R"(usage: compare [OPTIONS] -l LIBRARY -l LIBRARY... CASE...

Prints GFLOP/s for each library, and the first one's ratio to the best of the others and its share of the FMA peak.

  -l, --library PATH[@NAME=VALUE...]  a BLAS, with environment settings for it alone
  -t, --threads N                     default 1
  -r, --rounds N                      times through the cases, keeping each one's best; default 3
  -s, --seconds S                     for each case in each round; default 0.02
  -d, --draws N                       cases for each random pattern; default 4
      --together N                    cases that one process times, which is quicker; default 1
      --seed N                        for the draws; default 1

A CASE is "dgemm NT 500 400 64", a sweep such as "dgemm NN 1:600:1 100 100", a random pattern such as
"[sd]trsm [LR][UL]NN 16~500 16~500", or a file of those. After the sizes may come pad=N, which is added to leading
dimensions, inc=N for vectors, and shift=N, the elements that arrays lie off a cache line.
)";

struct Options {
    std::vector<std::string> libraries, cases;
    int threads = 1, rounds = 3, draws = 4, together = 1;
    unsigned seed = 1;
    double seconds = 0.02;
};

double positive(const char* text) {
    char* end = nullptr;
    const double value = std::strtod(text, &end);
    if (*end != '\0' || !(value > 0))
        throw std::invalid_argument(std::string("\"") + text + "\" is not a positive number");
    return value;
}

Options parse(int argc, char** argv) {
    const option names[] = {{"library", 1, nullptr, 'l'},  {"threads", 1, nullptr, 't'}, {"rounds", 1, nullptr, 'r'},
                            {"seconds", 1, nullptr, 's'},  {"draws", 1, nullptr, 'd'},   {"seed", 1, nullptr, 'e'},
                            {"together", 1, nullptr, 'g'}, {"help", 0, nullptr, 'h'},    {}};
    Options options;
    for (int letter = 0; (letter = getopt_long(argc, argv, "l:t:r:s:d:h", names, nullptr)) != -1;) {
        switch (letter) {
            case 'l': options.libraries.emplace_back(optarg); break;
            case 't': options.threads = int(positive(optarg)); break;
            case 'r': options.rounds = int(positive(optarg)); break;
            case 's': options.seconds = positive(optarg); break;
            case 'd': options.draws = int(positive(optarg)); break;
            case 'e': options.seed = unsigned(positive(optarg)); break;
            case 'g': options.together = int(positive(optarg)); break;
            case 'h': std::cout << usage; std::exit(0);
            default: throw std::invalid_argument(usage);
        }
    }
    std::mt19937 random(options.seed);
    const auto add = [&](const std::string& pattern) {
        for (const std::string& text : bench::expand(pattern, options.draws, random)) {
            bench::check(text);
            options.cases.push_back(text);
        }
    };
    for (int i = optind; i < argc; ++i) {
        std::ifstream file(argv[i]);
        if (!file) add(argv[i]);
        for (std::string line; std::getline(file, line);)
            if (!line.empty() && line[0] != '#') add(line);
    }
    if (options.libraries.empty() || options.cases.empty()) throw std::invalid_argument(usage);
    return options;
}

// Each measurement has a new process, so that no library's idle threads spin beside another's.
const double* measure_in_child(const Options& options, const std::string& library, std::span<const std::string> cases) {
    static auto* const rate = static_cast<double*>(
        mmap(nullptr, options.together * sizeof(double), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
    const pid_t child = fork();
    if (child == 0) {
        for (const char* name :
             {"HPCBLAS_NUM_THREADS", "OPENBLAS_NUM_THREADS", "BLIS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS"})
            setenv(name, std::to_string(options.threads).c_str(), 1);
        unsetenv("OPENBLAS_CORETYPE");  // a peer runs its best kernels unless its own settings say otherwise
        unsetenv("OPENBLAS_L2_SIZE");
        std::istringstream parts(library);
        std::string path;
        std::getline(parts, path, '@');
        for (std::string name, value; std::getline(parts, name, '=') && std::getline(parts, value, '@');)
            setenv(name.c_str(), value.c_str(), 1);
        void* handle = dlopen(path.c_str(), RTLD_LAZY);
        if (handle == nullptr) std::cerr << "\ncompare: " << dlerror() << '\n';
        for (std::size_t i = 0; handle != nullptr && i < cases.size(); ++i)
            rate[i] = bench::Case(cases[i], handle).gigaflops(options.seconds);
        _exit(handle == nullptr ? 1 : 0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    if (status != 0)
        throw std::runtime_error(library + " failed on " + cases[0] + (cases.size() > 1 ? ", or soon after" : ""));
    return rate;
}

void print(const Options& options, const std::vector<std::vector<double>>& rates, double peak) {
    std::printf("# GFLOP/s on %d thread(s); double-precision FMA peak %.1f\n", options.threads, peak);
    for (std::size_t l = 0; l < options.libraries.size(); ++l)
        std::printf("# %c: %s\n", int('A' + l), options.libraries[l].c_str());
    std::printf("%-32s", "# case");
    for (std::size_t l = 0; l < options.libraries.size(); ++l) std::printf("\t%8c", int('A' + l));
    std::printf("\t ratio\t  peak\n");
    double log_sum = 0;
    double worst = HUGE_VAL;
    for (std::size_t c = 0; c < options.cases.size(); ++c) {
        const std::string& text = options.cases[c];
        const std::vector<double>& row = rates[c];
        const double ratio = row[0] / *std::max_element(row.begin() + (row.size() > 1 ? 1 : 0), row.end());
        const char precision = text[text[0] == 'i' ? 1 : 0];
        std::printf("%-32s", text.c_str());
        for (const double rate : row) std::printf("\t%8.*f", rate < 10 ? 4 : 2, rate);
        std::printf("\t%6.2f\t%5.0f%%\n", ratio, 100 * row[0] / peak / (precision == 's' || precision == 'c' ? 2 : 1));
        log_sum += std::log(ratio);
        worst = std::min(worst, ratio);
    }
    std::printf("# geometric mean %.2f, worst %.2f\n", std::exp(log_sum / double(options.cases.size())), worst);
}

}  // namespace

int main(int argc, char** argv) try {
    const Options options = parse(argc, argv);
    std::vector rates(options.cases.size(), std::vector<double>(options.libraries.size()));
    const bool on_terminal = isatty(STDERR_FILENO) != 0;
    double peak = 0;
    for (int round = 1; round <= options.rounds; ++round) {
        peak = std::max(peak, bench::measure_peak() * options.threads);
        for (std::size_t c = 0; c < options.cases.size(); c += options.together) {
            const std::span cases(&options.cases[c], std::min<std::size_t>(options.together, options.cases.size() - c));
            if (on_terminal)
                std::fprintf(stderr, "\rround %d of %d: %s\33[K", round, options.rounds, options.cases[c].c_str());
            for (std::size_t l = 0; l < options.libraries.size(); ++l) {
                const double* found = measure_in_child(options, options.libraries[l], cases);
                for (std::size_t i = 0; i < cases.size(); ++i) rates[c + i][l] = std::max(rates[c + i][l], found[i]);
            }
        }
        std::fprintf(stderr, on_terminal ? "\r\33[K" : "round %d of %d done\n", round, options.rounds);
    }
    print(options, rates, peak);
} catch (const std::exception& error) {
    std::cerr << "compare: " << error.what() << '\n';
    return 2;
}
