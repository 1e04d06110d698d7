// A model draws one call of a family of routines, makes it, and compares the outcome with plain loops.
#pragma once

#include <ostream>

#include "tests/support/trial.hpp"

namespace test {

struct Model {
    const char* name;
    void (*run)(Trial&);
    int level;  // of the BLAS; 3 for the simpler factorizations too, and 4 for the rest of LAPACK
};

inline void PrintTo(const Model& model, std::ostream* stream) { *stream << model.name; }

std::vector<Model> level1_models();
std::vector<Model> level2_models();
std::vector<Model> level3_models();
std::vector<Model> lapack_models();

inline std::vector<Model> all_models() {
    std::vector<Model> all;
    for (const auto& some : {level1_models(), level2_models(), level3_models(), lapack_models()})
        all.insert(all.end(), some.begin(), some.end());
    return all;
}

// The largest size of a quick call.
inline Index modest(const Model& model) { return model.level == 4 ? 40 : model.level == 3 ? 65 : 300; }

// Sizes at which most calls are split among threads.
inline Conditions large(const Model& model) {
    const Index order = model.level == 1 ? 150'000 : model.level == 2 ? 600 : model.level == 3 ? 130 : 70;
    return {.smallest = order, .largest = order + order / 3};
}

inline Operand::Use unless_zero(Value alpha) { return alpha == Value(0) ? Operand::unread : Operand::input; }
inline Operand::Use updated_by(Value beta) { return beta == Value(0) ? Operand::overwritten : Operand::output; }

// alpha A B + beta C.
inline Exact updated(Value alpha, const Matrix& a, const Matrix& b, Value beta, const Matrix& c) {
    return plus(times(alpha, product(a, b)), times(beta, c));
}

// A solution is judged by its residual: |A X - B| <= gamma |A| |X|.
inline void expect_solution(const Trial& trial, const Exact& a_times_x, const Matrix& b, Index roundings) {
    trial.expect(b, a_times_x, roundings);
}

}  // namespace test
