// A case is a routine, its option letters and its sizes: "dgemm NT 500 400 64".
#pragma once

#include <random>
#include <string>
#include <vector>

namespace bench {

// The cases that a pattern stands for. FROM:TO:STEP gives one for each size. FROM~TO is a size drawn evenly in its
// logarithm, and [NT] a letter drawn from those given; a pattern with either gives `draws` cases.
std::vector<std::string> expand(const std::string& pattern, int draws, std::mt19937& random);

// GFLOP/s of the case in a library from dlopen, or 0 if the library lacks the routine. Throws if the case is malformed.
double measure(const std::string& text, void* library, double budget_seconds);

void check(const std::string& text);

}  // namespace bench
