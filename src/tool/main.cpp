#include <getopt.h>

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <string>

#include "src/runtime/describe.hpp"
#include "src/runtime/start_up.hpp"
#include "src/runtime/topology.hpp"
#include "src/tool/commands.hpp"

namespace hpc::tool {
namespace {

constexpr const char* help = R"(usage: hpcblas COMMAND

  info                             the CPU, kernel set, block sizes and threads
  run [--profile] -- PROGRAM ...   runs a program with hpcblas preloaded; --profile then
                                   prints its calls, time and GFLOP/s by routine to stderr
  tune [--seconds N] [PRECISIONS]  searches kc, mc, nc and the planner's rates, by default for sdcz in
                                   60 seconds, and prints an HPCBLAS_BLOCKS line if it beats the default
  --help, --version

Settings: HPCBLAS_NUM_THREADS, HPCBLAS_ARCH, HPCBLAS_VERBOSE, HPCBLAS_BLOCKS, HPCBLAS_STRASSEN
)";

int misuse(const std::string& cause) {
    std::fprintf(stderr, "hpcblas: %s; see hpcblas --help\n", cause.c_str());
    return 2;
}

bool asks_for_help(const char* word) {
    return word != nullptr && (word == std::string("--help") || word == std::string("-h"));
}

// Calls take(letter) for each option, and leaves optind at the first other word. Returns 0, or the exit status.
template <class Take>
int read_options(int count, char** words, const char* order, const option& only, Take take) {
    const option options[] = {only, {}};
    opterr = 0;
    for (int letter = 0; (letter = getopt_long(count, words, order, options, nullptr)) != -1;) {
        const std::string word = optopt != 0 && optopt != only.val ? std::string{'-', char(optopt)} : words[optind - 1];
        if (letter == '?') return misuse(std::string(*words) + " has no option \"" + word + '"');
        if (const int status = take(letter)) return status;
    }
    return 0;
}

int info(char** words) {
    if (*words != nullptr) return misuse(std::string("info takes no arguments, but got \"") + *words + '"');
    initialize();
    describe(stdout, "");
    const Topology& machine = topology();
    std::printf("affinity mask: %d CPUs, %d physical cores, %d last-level caches\n", machine.cpus, machine.cores,
                machine.cache_groups);
    std::printf("cgroup quota: %s\n", machine.quota > 0 ? (std::to_string(machine.quota) + " CPUs").c_str() : "none");
    return 0;
}

int parse_run(int count, char** words) {
    bool with_profile = false;
    const auto take = [&](int) { return with_profile = true, 0; };
    if (const int status = read_options(count, words, "+:", {"profile", no_argument, nullptr, 1}, take)) return status;
    return optind < count ? run(words + optind, with_profile) : misuse("run needs a program");
}

int parse_tune(int count, char** words) {
    double seconds = 60;
    const auto take = [&](int letter) {
        char* end = nullptr;
        seconds = letter != ':' ? std::strtod(optarg, &end) : 0;
        const bool is_fine = seconds > 0 && seconds < 1e5 && end[std::strspn(end, " ")] == '\0';
        return is_fine ? 0 : misuse("--seconds needs a positive number");
    };
    if (const int status = read_options(count, words, ":", {"seconds", required_argument, nullptr, 1}, take))
        return status;
    std::string precisions;
    for (int i = optind; i < count; ++i) precisions += words[i];
    const std::string typed = precisions;
    std::ranges::transform(precisions, precisions.begin(), [](unsigned char c) { return std::tolower(c); });
    std::erase_if(precisions, [](char c) { return c == ',' || c == ' '; });
    if (optind < count && (precisions.empty() || precisions.find_first_not_of("sdcz") != std::string::npos))
        return misuse("tune takes the precisions s, d, c and z, not \"" + typed + '"');
    return tune(precisions.empty() ? "sdcz" : precisions, seconds);
}

int dispatch_command(int count, char** words) {
    if (count == 0) return std::fputs(help, stderr), 2;
    const std::string command = *words;
    if (command == "help" || asks_for_help(words[0]) || asks_for_help(words[1])) return std::fputs(help, stdout), 0;
    if (command == "--version") return std::puts("hpcblas " HPCBLAS_VERSION), 0;
    if (command == "info") return info(words + 1);
    if (command == "run") return parse_run(count, words);
    if (command == "tune") return parse_tune(count, words);
    return misuse("there is no command \"" + command + '"');
}

}  // namespace
}  // namespace hpc::tool

int main(int argc, char** argv) try {
    const int status = hpc::tool::dispatch_command(argc - 1, argv + 1);
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return status;
    std::perror("hpcblas: cannot write the output");
    return 1;
} catch (const std::bad_alloc&) {
    std::fputs("hpcblas: there is not enough memory\n", stderr);
    return 1;
}
