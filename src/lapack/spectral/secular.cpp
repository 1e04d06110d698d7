#include "src/lapack/spectral/secular.hpp"

#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "src/runtime/dispatch.hpp"

namespace hpc::lapack {
namespace {

// The root of c x^2 - a x + b that lies between the two poles, or else the one beyond them. NaN if there is none.
double quadratic_root(double a, double b, double c, bool beyond) {
    const double root = square_root(magnitude(a * a - 4 * b * c)) * (beyond ? -1 : 1);
    const bool cancels = beyond ? a >= 0 : a <= 0;
    const double denominator = cancels ? 2 * c : a + root;
    return denominator != 0 ? (cancels ? a - root : 2 * b) / denominator : NAN;
}

// Bisects the exponent rather than the length, so that a root very near the pole is reached too.
double between(double low, double high) {
    const auto bits = [](double x) { return std::bit_cast<std::uint64_t>(magnitude(x)); };
    const double near = std::fmax(std::fmin(magnitude(low), magnitude(high)), 0x1p-60 * (high - low));
    return std::copysign(std::bit_cast<double>((bits(near) + bits(std::fmax(-low, high))) / 2), low + high);
}

}  // namespace

Root Secular::root(Index i) const {
    if (n == 1) return {poles[0], z[0] * z[0], squared};
    const bool is_last = i + 1 == n;
    const Index left = is_last ? i - 1 : i;  // this pole and the next are interpolated
    const double gap = (poles[left + 1] - poles[left]) * (squared ? poles[left + 1] + poles[left] : 1);
    const double weights[] = {z[left] * z[left], z[left + 1] * z[left + 1]};
    double low = 0;
    double high = gap / 2;
    if (is_last) {
        high = kernels<double>().vectors.sum_of_squares(n, z) * (1 + 0x1p-40);
    }
    Root root{poles[i], is_last ? high / 2 : high, squared};
    SecularSums sums = dispatch.spectra.secular_sums(n, left + 1, poles, z, root);
    double value = 1 + sums.left + sums.right;
    bool is_from_right = is_last;
    if (value >= 0) {
        high = root.shift;
    } else if (is_last) {
        low = root.shift;
    } else {
        is_from_right = true;
        root = {poles[i + 1], -gap / 2, squared};
        low = -gap / 2;
        high = 0;
    }
    const double first = is_from_right ? -gap : 0;
    const double second = is_from_right ? 0 : gap;

    // The first guess takes the other poles' terms as constant.
    const double rest = value - weights[0] / (first - root.shift) - weights[1] / (second - root.shift);
    double guess = quadratic_root(rest * (first + second) + weights[0] + weights[1],
                                  weights[0] * second + weights[1] * first, rest, is_last);
    bool keeps_weight = !is_last;
    constexpr int interpolations = 24;
    constexpr int most_steps = 160;
    for (int step = 0; step < most_steps; ++step) {
        const bool is_inside = std::isgreaterequal(guess, low) && std::islessequal(guess, high) && guess != 0;
        root.shift = is_inside && (step < interpolations || step % 2 == 0) ? guess : between(low, high);
        sums = dispatch.spectra.secular_sums(n, left + 1, poles, z, root);
        const double previous = std::exchange(value, 1 + sums.left + sums.right);
        const double slope = sums.left_slope + sums.right_slope;
        constexpr double unit = std::numeric_limits<double>::epsilon();
        if (magnitude(value) <=
            unit * (1 + 2 * (magnitude(sums.left) + magnitude(sums.right)) + magnitude(root.shift) * slope))
            break;
        (value < 0 ? low : high) = root.shift;
        if (high - low <= 2 * unit * magnitude(root.shift)) break;

        // dlaed4's fixed-weight and middle-way interpolations. Slow progress switches between them.
        if (step > 0 && !is_last && (value < 0) == (previous < 0) && magnitude(value) > magnitude(previous) / 10)
            keeps_weight = !keeps_weight;
        const double to_first = first - root.shift;
        const double to_second = second - root.shift;
        const double constant = !keeps_weight   ? value - to_first * sums.left_slope - to_second * sums.right_slope
                                : is_from_right ? value - to_first * slope - gap * (weights[1] / to_second / to_second)
                                                : value - to_second * slope + gap * (weights[0] / to_first / to_first);
        const double product = to_first * to_second;
        guess = root.shift +
                quadratic_root((to_first + to_second) * value - product * slope, product * value, constant, is_last);
    }
    return root;
}

}  // namespace hpc::lapack
