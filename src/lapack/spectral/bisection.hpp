// Eigenvalues of a tridiagonal matrix by bisection on Sturm counts, many at once (Demmel, Dhillon and Ren, 1995). A
// count is exact for a matrix whose entries differ by a few rounding units each, so no method is more accurate.
#pragma once

#include <bit>
#include <numeric>

#include "src/lapack/spectral/problems.hpp"

namespace hpc::lapack {

template <class R>
class Sturm {
public:
    // `largest` is the largest entry.
    Sturm(Index n, Strided<const R> d, const R* e, R largest) : matrix_{n, d, e, normalizer<double>(largest)} {}

    Index count_up_to(R bound) const {
        const QuietAttempt quiet;  // a harmless overflow of the bound must raise no flag
        const double bounds[bisection_width] = {std::clamp(bound * matrix_.scale, -outer_bound, outer_bound)};
        Index counts[bisection_width];
        count(bounds, counts);
        return counts[0];
    }

    // Finds the eigenvalues with those ranks, to an absolute tolerance or else to the last bit.
    void find(Range ranks, Strided<R> values, R tolerance) const { bisect(ranks, values, tolerance, false); }

    // Like find(), but from approximations. One that is already right costs two counts, and is unchanged.
    void refine(Range ranks, Strided<R> values) const { bisect(ranks, values, 0, true); }

private:
    static constexpr double outer_bound = 16;      // of the scaled eigenvalues
    static constexpr double resolved = 0x1p-1000;  // the counts treat anything much smaller as zero
    static constexpr Index unit = Index{1} << (std::numeric_limits<double>::digits - std::numeric_limits<R>::digits);

    // Bisection halves the range of bit patterns, not the interval, so a tiny eigenvalue takes no more steps than a
    // large one.
    static Index place_of(double x) { return x < 0 ? -std::bit_cast<Index>(-x) : std::bit_cast<Index>(magnitude(x)); }
    static double at(Index place) { return place < 0 ? -std::bit_cast<double>(-place) : std::bit_cast<double>(place); }

    // The eigenvalue lies in (low, high].
    struct Search {
        Index low, high, guess, reach;

        Index middle() const { return std::midpoint(low, high); }
        bool confirms_guess() const { return reach > 0 && low >= guess - 2 * unit && high <= guess + 2 * unit; }
        bool is_open(double tolerance) const {
            return high > low + unit && !confirms_guess() && at(high) - at(low) > tolerance;
        }
        // Probes at growing distances on both sides of the guess, until the eigenvalue is bracketed.
        Index next_probe() {
            for (; reach > 0 && reach < Index{1} << 57 && (low < guess - reach || high > guess + reach); reach *= 8)
                for (const Index probe : {guess - reach, guess + reach})
                    if (low < probe && probe < high) return probe;
            return middle();
        }
    };

    void count(const double* bounds, Index* counts) const {
        const QuietAttempt quiet;  // a pivot may overflow, and still has the right sign
        if constexpr (sizeof(R) == 4) dispatch.spectra.count_floats(matrix_, bounds, counts);
        else dispatch.spectra.count_doubles(matrix_, bounds, counts);
    }

    void bisect(Range ranks, Strided<R> values, R tolerance, bool has_guesses) const {
        if (ranks.empty()) return;
        constexpr Index cycles_per_count = 40;
        const Index batches = ceil_div(ranks.size(), bisection_width);
        const Index cycles = cycles_per_count * (has_guesses ? 6 : 60) * matrix_.n * batches;
        in_parallel({0, ranks.size()}, bisection_width, cycles, [&](Range part) {
            bisect_alone({ranks.begin + part.begin, ranks.begin + part.end}, values.from(part.begin),
                         tolerance * matrix_.scale, has_guesses);
        });
    }

    // A lane that has converged takes the next eigenvalue, so that slow searches hold up no others.
    void bisect_alone(Range ranks, Strided<R> values, double tolerance, bool has_guesses) const {
        Search searches[bisection_width];
        Index owners[bisection_width];
        double probes[bisection_width] = {};
        Index counts[bisection_width];
        Index busy = 0;
        for (Index next = 0; busy > 0 || next < ranks.size();) {
            for (; busy < bisection_width && next < ranks.size(); ++busy, ++next) {
                owners[busy] = next;
                searches[busy] = {place_of(-outer_bound), place_of(outer_bound),
                                  has_guesses ? place_of(values[next] * matrix_.scale) : 0, has_guesses ? 2 * unit : 0};
            }
            for (Index i = 0; i < busy; ++i) probes[i] = at(searches[i].next_probe());
            count(probes, counts);
            for (Index i = busy - 1; i >= 0; --i) {
                Search& search = searches[i];
                (counts[i] > ranks.begin + owners[i] ? search.high : search.low) = place_of(probes[i]);
                if (search.is_open(tolerance)) continue;
                settle(search, values[owners[i]]);
                search = searches[--busy];
                owners[i] = owners[busy];
            }
        }
    }

    void settle(const Search& search, R& value) const {
        const double found = search.high == search.low + 1 ? at(search.high) : (at(search.low) + at(search.high)) / 2;
        const bool both_are_tiny = search.reach > 0 && magnitude(found) + magnitude(at(search.guess)) < resolved;
        if (!search.confirms_guess() && !both_are_tiny)
            value = magnitude(found) < resolved ? 0 : R(found / matrix_.scale);
    }

    SturmMatrix<R> matrix_;
};

// Of some rows of a tridiagonal matrix.
template <class R>
Sturm<R> sturm_of(const R* d, const R* e, Range rows) {
    d += rows.begin;
    e += rows.begin;
    return {rows.size(), {d, 1}, e, largest_in_chain(rows.size(), d, e)};
}

}  // namespace hpc::lapack
