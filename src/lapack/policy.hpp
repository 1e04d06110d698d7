// What the factorizations share: how they fail, and when they use threads.
#pragma once

#include <optional>

#include "src/runtime/pool.hpp"

namespace hpc::lapack {

// The op of op(A) X = B.
struct Op {
    bool transpose = false, conjugate = false;
};

// LAPACK's positive `info`: 0, or the step that failed, counted from 1.
using Failure = Index;

inline Failure first_of(Failure earlier, Failure later) { return earlier != 0 ? earlier : later; }

// The failure of a trailing submatrix, counted in the whole matrix.
inline Failure shifted(Failure failure, Index steps_before) { return failure != 0 ? steps_before + failure : 0; }

inline const Crossovers& crossovers() { return dispatch.crossovers; }

// Each step of a factorization reads what the last one wrote. For a small matrix, moving that between cores costs more
// than threads gain.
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
