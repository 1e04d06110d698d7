#include <algorithm>
#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "src/runtime/dispatch.hpp"
#include "src/runtime/topology.hpp"
#include "src/tool/commands.hpp"

namespace hpc::tool {
namespace {

constexpr const char* help = R"(usage: hpcblas COMMAND

  info                             the CPU, kernel set, block sizes and threads
  run [--profile] -- PROGRAM ...   runs a program with hpcblas preloaded; --profile then
                                   prints its calls, time and GFLOP/s by routine to stderr
  tune [--seconds N] [PRECISIONS]  searches kc, mc and nc, by default for sdcz in 60 seconds,
                                   and prints an HPCBLAS_BLOCKS line if it beats the default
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

int parse_run(char** words) {
    bool with_profile = false;
    for (; *words != nullptr && **words == '-'; ++words) {
        const std::string option = *words;
        if (option == "--") {
            ++words;
            break;
        }
        if (option != "--profile") return misuse("run has no option \"" + option + '"');
        with_profile = true;
    }
    return *words != nullptr ? run(words, with_profile) : misuse("run needs a program");
}

int parse_tune(char** words) {
    std::string precisions;
    double seconds = 60;
    for (; *words != nullptr; ++words) {
        std::string word = *words;
        if (word == "--seconds") {
            char* end = nullptr;
            seconds = *++words != nullptr ? std::strtod(*words, &end) : 0;
            if (!(seconds > 0 && seconds < 1e5) || *end != '\0') return misuse("--seconds needs a positive number");
            continue;
        }
        std::ranges::transform(word, word.begin(), [](unsigned char c) { return std::tolower(c); });
        if (word.find_first_not_of("sdcz, ") != std::string::npos)
            return misuse("tune takes the precisions s, d, c and z, not \"" + std::string(*words) + '"');
        precisions += word;
    }
    return tune(precisions.empty() ? "sdcz" : precisions, seconds);
}

int dispatch_command(char** words) {
    if (*words == nullptr) return std::fputs(help, stderr), 2;
    const std::string command = *words;
    if (command == "help" || asks_for_help(words[0]) || asks_for_help(words[1])) return std::fputs(help, stdout), 0;
    if (command == "--version") return std::puts("hpcblas " HPCBLAS_VERSION), 0;
    if (command == "info") return info(words + 1);
    if (command == "run") return parse_run(words + 1);
    if (command == "tune") return parse_tune(words + 1);
    return misuse("there is no command \"" + command + '"');
}

}  // namespace
}  // namespace hpc::tool

int main(int /*argc*/, char** argv) { return hpc::tool::dispatch_command(argv + 1); }
