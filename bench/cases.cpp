#include "bench/cases.hpp"

#include <dlfcn.h>

#include <bit>

#include "bench/call.hpp"
#include "bench/timing.hpp"

namespace bench {
namespace {

std::string draw(std::string text, std::mt19937& random) {
    static const std::regex choice(R"(\[(\w+)\]|(\d+)~(\d+))");
    for (std::smatch found; std::regex_search(text, found, choice);) {
        const double fraction = double(random()) * 0x1p-32;
        std::string drawn;
        if (found[1].matched) drawn = found.str(1)[std::size_t(fraction * double(found.length(1)))];
        else
            drawn = std::to_string(
                long(std::stod(found[2]) * std::pow((std::stod(found[3]) + 1) / std::stod(found[2]), fraction)));
        text.replace(found.position(), found.length(), drawn);
    }
    return text;
}

}  // namespace

std::vector<std::string> expand(const std::string& pattern, int draws, std::mt19937& random) {
    std::vector<std::string> cases;
    if (std::smatch range; std::regex_search(pattern, range, std::regex(R"((\d+):(\d+):([1-9]\d*))"))) {
        for (long size = std::stol(range[1]); size <= std::stol(range[2]); size += std::stol(range[3]))
            cases.push_back(draw(range.prefix().str() + std::to_string(size) + range.suffix().str(), random));
        return cases;
    }
    const bool is_random = pattern.find_first_of("[~") != std::string::npos;
    for (int i = 0; i < (is_random ? draws : 1); ++i) cases.push_back(draw(pattern, random));
    return cases;
}

void check(const std::string& text) { family_of(Call(text)); }

Case::Case(const std::string& text, void* library)
    : call_(std::make_unique<Call>(text)), function_(dlsym(library, call_->symbol.c_str())) {
    if (function_ == nullptr) return;
    operations_ = family_of(*call_).describe(*call_) * (call_->is_complex() ? 4 : 1);
    // Arguments beyond a routine's own are ignored, or taken as the lengths of its option letters.
    arguments_.fill(std::bit_cast<void*>(std::size_t{1}));
    std::ranges::copy(call_->arguments, arguments_.begin());
}

Case::~Case() = default;

void Case::run() const {
    const auto with_first = [&]<std::size_t... I>(std::index_sequence<I...>) {
        reinterpret_cast<void (*)(decltype(+arguments_[I])...)>(function_)(arguments_[I]...);
    };
    if (call_->arguments.size() + call_->options.size() <= 16) with_first(std::make_index_sequence<16>{});
    else with_first(std::make_index_sequence<std::tuple_size_v<decltype(arguments_)>>{});
}

void Case::restore() { call_->restore(); }

double Case::gigaflops(double budget_seconds) {
    if (function_ == nullptr) return 0;
    return operations_ /
           best_seconds(
               budget_seconds, call_->longest_batch, [&] { run(); }, [&] { restore(); }) /
           1e9;
}

}  // namespace bench
