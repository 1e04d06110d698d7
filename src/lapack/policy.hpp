// What the factorizations share: how they fail, and when they use threads.
#pragma once

#include <optional>

#include "src/runtime/pool.hpp"

namespace hpc::lapack {

// 0, or the number of steps up to and including the first that failed.
using Failure = Index;

inline Failure first_of(Failure earlier, Failure later) { return earlier != 0 ? earlier : later; }

// The failure of a trailing part, as seen from the whole.
inline Failure shifted(Failure failure, Index steps_before) { return failure != 0 ? steps_before + failure : 0; }

inline const Crossovers& crossovers() { return dispatch.crossovers; }

// A factorization is a chain of steps that each read what the last one wrote. Handing that from core to core costs
// more than threads gain, unless the whole is long.
class OneThreadIfShort {
public:
    explicit OneThreadIfShort(Index cycles) {
        if (worth_threads(2 * cycles) && !worth_threads(cycles / handovers)) alone_.emplace(1);
    }

private:
    static constexpr Index handovers = 24;
    std::optional<Budget> alone_;
};

}  // namespace hpc::lapack
