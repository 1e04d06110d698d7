// Eigenvalues of a tridiagonal matrix by bisection on the signs of its pivots, many at once (Demmel, Dhillon and Ren,
// 1995).
#pragma once

#include <bit>

#include "src/lapack/dense.hpp"

namespace hpc::lapack {

template <class R>
struct Sturm {
    using Count = std::conditional_t<sizeof(R) == 4, std::int32_t, std::int64_t>;

    Index n;
    Strided<const R> d;
    const R* e;

    void count(const R* bounds, Count* counts) const {
        const QuietAttempt quiet;  // a pivot may overflow, and still has the right sign
        if constexpr (sizeof(R) == 4) dispatch.spectra.count_floats(n, d, e, bounds, counts);
        else dispatch.spectra.count_doubles(n, d, e, bounds, counts);
    }

    // Finds the eigenvalues of those ranks. bracket(rank) should hold each: if not, `all` does. It ends at an absolute
    // `tolerance`, or with none at the last bit, for which the brackets must be positive.
    template <class Bracket>
    void bisect(Range ranks, Strided<R> values, R tolerance, std::pair<R, R> all, const Bracket& bracket) const {
        constexpr Index cycles_per_row = 400;
        const Index batches = ceil_div(ranks.size(), bisection_width);
        Team(cycles_per_row * n * batches, batches).for_each(batches, [&](Index batch) {
            const Range some =
                ranks.within({ranks.begin + batch * bisection_width, ranks.begin + (batch + 1) * bisection_width});
            R low[bisection_width] = {};
            R high[bisection_width] = {};
            R middle[bisection_width] = {};
            Count counts[bisection_width];
            for (Index i = 0; i < some.size(); ++i) std::tie(low[i], high[i]) = bracket(some.begin + i);
            count(low, counts);
            for (Index i = 0; i < some.size(); ++i) low[i] = counts[i] <= some.begin + i ? low[i] : all.first;
            count(high, counts);
            for (Index i = 0; i < some.size(); ++i) high[i] = counts[i] > some.begin + i ? high[i] : all.second;
            for (bool is_open = true; is_open;) {
                is_open = false;
                for (Index i = 0; i < some.size(); ++i) {
                    const auto half_of_bits = [](R x) { return std::bit_cast<Count>(x) / 2; };
                    middle[i] = tolerance > 0 ? (low[i] + high[i]) / 2
                                              : std::bit_cast<R>(half_of_bits(low[i]) + half_of_bits(high[i]));
                    is_open = is_open || (high[i] - low[i] > tolerance && low[i] < middle[i] && middle[i] < high[i]);
                }
                if (is_open) count(middle, counts);
                for (Index i = 0; i < some.size() && is_open; ++i)
                    (counts[i] > some.begin + i ? high[i] : low[i]) = middle[i];
            }
            // The counts take anything below the least pivot for zero.
            for (Index i = 0; i < some.size(); ++i)
                values[some.begin - ranks.begin + i] = tolerance > 0                                  ? middle[i]
                                                       : high[i] > 16 * std::numeric_limits<R>::min() ? high[i]
                                                                                                      : 0;
        });
    }
};

}  // namespace hpc::lapack
