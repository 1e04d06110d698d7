// A case is a routine, its option letters, its sizes and any settings: "dgemm NT 500 400 64 pad=3". The settings are
// pad, which is added to leading dimensions; inc, for vectors; and shift, the elements that arrays lie off a cache
// line.
#pragma once

#include <array>
#include <memory>
#include <random>
#include <string>
#include <vector>

namespace bench {

// The cases that a pattern stands for. FROM:TO:STEP gives one for each size. FROM~TO is a size drawn evenly in its
// logarithm, and [NT] a letter or digit drawn from those given; a pattern with either gives `draws` cases.
std::vector<std::string> expand(const std::string& pattern, int draws, std::mt19937& random);

class Call;

// A case with its arguments made, for a library from dlopen. Throws if the case is malformed.
class Case {
public:
    Case(const std::string& text, void* library);
    ~Case();
    Case(const Case&) = delete;
    Case& operator=(const Case&) = delete;

    void run() const;
    void restore();  // the operands that a run destroys

    // 0 if the library lacks the routine.
    double gigaflops(double budget_seconds);

private:
    std::unique_ptr<Call> call_;
    void* function_;
    double operations_ = 0;
    std::array<void*, 26> arguments_{};
};

void check(const std::string& text);

}  // namespace bench
