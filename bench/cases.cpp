#include "bench/cases.hpp"

#include <dlfcn.h>

#include <array>
#include <bit>
#include <deque>
#include <regex>
#include <sstream>

#include "bench/timing.hpp"

namespace bench {
namespace {

// Builds the arguments of a Fortran call, all of which are addresses.
class Call {
public:
    explicit Call(const std::string& text) {
        std::smatch parts;
        if (!std::regex_match(text, parts, std::regex(R"((i?([sdcz])(\w+)) *([A-Z]*)((?: +[1-9]\d{0,8}){1,3}))")))
            throw std::invalid_argument("\"" + text + "\" is not a routine, option letters and one to three sizes");
        symbol = parts.str(1) + "_";
        precision = parts.str(2)[0];
        family = parts.str(3);
        options = parts.str(4);
        std::istringstream sizes(parts.str(5));
        sizes >> m;
        if (!(sizes >> n)) n = m;
        if (!(sizes >> k)) k = n;
        for (char& letter : options) arguments.push_back(&letter);
    }

    bool is_complex() const { return precision == 'c' || precision == 'z'; }
    bool option_is(std::size_t place, char letter) const { return place < options.size() && options[place] == letter; }

    Call& sizes(std::initializer_list<double> values) {
        for (const double value : values) *reinterpret_cast<int*>(add(sizeof(int))) = int(value);
        return *this;
    }
    Call& scalar(double value) {
        set(add(2 * sizeof(double)), 0, value);
        return *this;
    }
    Call& vector(double length) { return fill(length, 1, false).sizes({1}); }
    Call& matrix(double rows, double cols, bool transposed = false) {
        if (transposed) std::swap(rows, cols);
        return fill(rows, cols, false).sizes({rows});
    }
    // Near the identity, so that it is positive definite and that repeated solves stay in range.
    Call& near_identity(double order) { return fill(order, order, true).sizes({order}); }
    Call& space(double integers) {
        add(std::size_t(integers) * sizeof(int));
        return *this;
    }
    // The last matrix or vector is put back after this many calls.
    Call& restored_after(long calls) {
        longest_batch = calls;
        restored_ = &memory_[memory_.size() - 2];
        original_ = *restored_;
        return *this;
    }
    void restore() {
        if (restored_ != nullptr) *restored_ = original_;
    }

    std::string symbol, family, options;
    char precision;
    double m = 0, n = 0, k = 0;
    long longest_batch = 1 << 20;
    std::vector<void*> arguments;

private:
    bool is_single() const { return precision == 's' || precision == 'c'; }
    char* add(std::size_t bytes) {
        char* data = memory_.emplace_back(bytes).data();
        arguments.push_back(data);
        return data;
    }
    void set(char* data, std::size_t place, double value) const {
        if (is_single()) reinterpret_cast<float*>(data)[place] = float(value);
        else reinterpret_cast<double*>(data)[place] = value;
    }
    Call& fill(double rows, double cols, bool dominant) {
        const std::size_t parts = is_complex() ? 2 : 1;
        const auto count = std::size_t(rows * cols) * parts;
        char* data = add(count * (is_single() ? 4 : 8));
        std::minstd_rand random(memory_.size());
        const double scale = (dominant ? 0.01 / rows : 1) / std::minstd_rand::max();
        for (std::size_t i = 0; i < count; ++i) set(data, i, (double(random()) - 0x1p30) * scale);
        for (std::size_t i = 0; dominant && i < count; i += (std::size_t(rows) + 1) * parts) set(data, i, 1.0001);
        return *this;
    }

    std::deque<std::vector<char>> memory_;
    std::vector<char>* restored_ = nullptr;
    std::vector<char> original_;
};

struct Family {
    const char* names;
    std::size_t options;
    double (*describe)(Call&);  // adds the arguments, and returns the operations for real data
};

const Family families[] = {
    {"gemm", 2,
     [](Call& c) {
         c.sizes({c.m, c.n, c.k})
             .scalar(1)
             .matrix(c.m, c.k, !c.option_is(0, 'N'))
             .matrix(c.k, c.n, !c.option_is(1, 'N'))
             .scalar(1)
             .matrix(c.m, c.n);
         return 2 * c.m * c.n * c.k;
     }},
    {"symm|hemm", 2,
     [](Call& c) {
         const double order = c.option_is(0, 'L') ? c.m : c.n;
         c.sizes({c.m, c.n}).scalar(1).matrix(order, order).matrix(c.m, c.n).scalar(1).matrix(c.m, c.n);
         return 2 * c.m * c.n * order;
     }},
    {"syrk|herk|syr2k|her2k", 2,
     [](Call& c) {
         const int operands = c.family.ends_with("2k") ? 2 : 1;
         c.sizes({c.m, c.n}).scalar(1);
         for (int i = 0; i < operands; ++i) c.matrix(c.m, c.n, !c.option_is(1, 'N'));
         c.scalar(1).matrix(c.m, c.m);
         return operands * c.m * c.m * c.n;
     }},
    {"trsm|trmm", 4,
     [](Call& c) {
         const double order = c.option_is(0, 'L') ? c.m : c.n;
         c.sizes({c.m, c.n}).scalar(1).near_identity(order).matrix(c.m, c.n).restored_after(1024);
         return c.m * c.n * order;
     }},
    {"gemv", 1,
     [](Call& c) {
         const bool plain = c.option_is(0, 'N');
         c.sizes({c.m, c.n}).scalar(1).matrix(c.m, c.n).vector(plain ? c.n : c.m).scalar(1).vector(plain ? c.m : c.n);
         return 2 * c.m * c.n;
     }},
    {"gbmv", 1,
     [](Call& c) {
         c.sizes({c.m, c.m, c.n, c.n}).scalar(1).matrix(2 * c.n + 1, c.m).vector(c.m).scalar(1).vector(c.m);
         return 2 * c.m * (2 * c.n + 1);
     }},
    {"symv|hemv", 1,
     [](Call& c) {
         c.sizes({c.m}).scalar(1).matrix(c.m, c.m).vector(c.m).scalar(1).vector(c.m);
         return 2 * c.m * c.m;
     }},
    {"trsv|trmv", 3,
     [](Call& c) {
         c.sizes({c.m}).near_identity(c.m).vector(c.m).restored_after(1024);
         return c.m * c.m;
     }},
    {"ger|geru|gerc", 0,
     [](Call& c) {
         c.sizes({c.m, c.n}).scalar(1).vector(c.m).vector(c.n).matrix(c.m, c.n);
         return 2 * c.m * c.n;
     }},
    {"dot|copy|swap", 0, [](Call& c) { return c.sizes({c.m}).vector(c.m).vector(c.m), 2 * c.m; }},
    {"axpy", 0, [](Call& c) { return c.sizes({c.m}).scalar(0.5).vector(c.m).vector(c.m), 2 * c.m; }},
    {"scal", 0, [](Call& c) { return c.sizes({c.m}).scalar(-1).vector(c.m), c.m; }},
    {"nrm2|asum|amax", 0, [](Call& c) { return c.sizes({c.m}).vector(c.m), 2 * c.m; }},
    {"getrf", 0,
     [](Call& c) {
         c.sizes({c.m, c.n}).matrix(c.m, c.n).restored_after(1).space(c.m).space(1);
         const double low = std::min(c.m, c.n);
         return c.m * c.n * low - low * low * low / 3;
     }},
    {"gesv", 0,
     [](Call& c) {
         c.sizes({c.m, c.n}).near_identity(c.m).restored_after(1).space(c.m).matrix(c.m, c.n).space(1);
         return 2 * c.m * c.m * (c.m / 3 + c.n);
     }},
    {"potrf", 1,
     [](Call& c) { return c.sizes({c.m}).near_identity(c.m).restored_after(1).space(1), c.m * c.m * c.m / 3; }},
    {"trtri", 2,
     [](Call& c) { return c.sizes({c.m}).near_identity(c.m).restored_after(1).space(1), c.m * c.m * c.m / 3; }},
};

const Family& family_of(const Call& call) {
    std::string known;
    for (const Family& family : families) {
        known += std::string(" ") + family.names;
        if (!std::regex_match(call.family, std::regex(family.names))) continue;
        if (call.options.size() == family.options) return family;
        throw std::invalid_argument(call.family + " takes " + std::to_string(family.options) + " option letters");
    }
    throw std::invalid_argument("no routine \"" + call.family + "\"; there are" + known);
}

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

double measure(const std::string& text, void* library, double budget_seconds) {
    Call call(text);
    void* function = dlsym(library, call.symbol.c_str());
    if (function == nullptr) return 0;
    const double operations = family_of(call).describe(call) * (call.is_complex() ? 4 : 1);
    // Arguments beyond a routine's own are ignored, or taken as the lengths of its option letters.
    std::array<void*, 16> arguments;
    arguments.fill(std::bit_cast<void*>(std::size_t{1}));
    std::copy(call.arguments.begin(), call.arguments.end(), arguments.begin());
    const auto run = [&] {
        std::apply([&](auto... each) { reinterpret_cast<void (*)(decltype(each)...)>(function)(each...); }, arguments);
    };
    return operations / best_seconds(budget_seconds, call.longest_batch, run, [&] { call.restore(); }) / 1e9;
}

}  // namespace bench
