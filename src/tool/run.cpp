// hpcblas run
#include <vector>

#include "src/os/command.hpp"
#include "src/os/os.hpp"
#include "src/runtime/neighbours.hpp"
#include "src/tool/commands.hpp"

namespace hpc::tool {
namespace {

namespace fs = std::filesystem;

int run_with_profile(char** command) {
    auto* const table = static_cast<profile::Table*>(os::share_memory(profile::path_variable, sizeof(profile::Table)));
    table->signature = profile::signature;
    const Index start = os::now();
    const auto report_nothing = [=] { table->signature = 0; };
    return os::supervise(command, report_nothing, [=] {
        os::unshare_memory(profile::path_variable);
        if (table->signature != 0) print_profile(*table, double(os::now() - start) / 1e9);
    });
}

}  // namespace

int run(char** command, bool with_profile) try {
    fs::path library = HPCBLAS_HAS_GATES ? os::preload(HPCBLAS_FILE_NAME, HPCBLAS_LIBDIR_FROM_BINDIR) : fs::path();
    if (library.empty() && !with_profile)
        throw os::Failure{
            "cannot preload",
            "this build has no safe way into a program. Link the program with hpcblas, or import hpcblas in Python. "
            "`run --profile` then shows its calls"};
    // The OpenBLAS in pip's wheels asks nobody but the environment.
    if (constexpr const char* spin = "OPENBLAS_THREAD_TIMEOUT"; os::Variable(spin).value == nullptr)
        os::set_variable(spin, std::to_string(openblas_spin_exponent).c_str());
    // Julia opens its BLAS by name, so a preload catches nothing. It gets a file to load first, which tells it of
    // hpcblas.
    const bool is_julia = !library.empty() && fs::path(*command).filename() == "julia";
    std::string option = "--load=" + library.replace_filename("hpcblas.jl").string();
    std::vector<char*> words{*command};
    if (is_julia) words.push_back(option.data());
    while (*command != nullptr) words.push_back(*++command);
    return with_profile ? run_with_profile(words.data()) : os::execute(words.data());
} catch (const os::Failure& failure) {
    return failure.report();
}

}  // namespace hpc::tool
