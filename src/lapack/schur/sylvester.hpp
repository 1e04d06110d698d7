// Sylvester equations whose matrices are in Schur form, as in dtrsyl and dtgsyl.
#pragma once

#include "src/lapack/schur/small_system.hpp"

namespace hpc::lapack {

// One equation in one unknown matrix, or two in two. Each unknown overwrites a right-hand side.
template <class T>
class Sylvester {
    using R = Real<T>;

public:
    struct Matrices {
        Matrix<const T> matrix;
        bool is_adjoint = false;
    };

    // op(A) X + sign X op(B) = C.
    Sylvester(Matrices a, R sign, Matrices b);
    // A X - Y B = C and D X - Y E = F, or the adjoint system: A' X + D' Y = C and X B' + Y E' = -F.
    Sylvester(std::array<Matrix<const T>, 2> a_and_d, std::array<Matrix<const T>, 2> b_and_e, bool is_adjoint);

    // Returns the factor by which the right-hand sides were scaled down against overflow. It is never 0.
    R solve(const Matrix<T>& c, const Matrix<T>& f = no_vectors<T>());

    // By default, pivots below the rounding errors of the largest entry are raised to that.
    Safeguards<R> guards{};

private:
    // sign * matrix * unknown, or sign * unknown * matrix, as part of an equation.
    struct Term {
        Matrix<const T> matrix;  // viewed so that it is upper triangular
        bool conjugate, has_blocks;
        R sign;
        int equation, unknown;

        T operator()(Index i, Index j) const {
            return i <= j || has_blocks ? sign * conj(matrix(i, j), conjugate) : T(0);
        }
    };

    static Term term(Matrices m, bool has_blocks, R sign, int equation, int unknown);
    void set_guards();
    void solve_part(Range rows, Range cols);
    void solve_leaf(Range rows, Range cols);
    template <int Equations, int P, int Q>
    void solve_block(Index i, Index j, Range rows, Range cols);

    int count_;  // of equations, and of terms on each side
    bool reverses_rows_, reverses_cols_;
    Term left_[2], right_[2];
    Matrix<T> x_[2];
    R scale_ = 1;
};

}  // namespace hpc::lapack
