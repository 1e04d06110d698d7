// Recursive back-substitution, which leaves nearly all the work to gemm (Jonsson and Kagstrom, 2002). The solution is
// scaled so that no update can overflow, so the products need no guards.
#include "src/lapack/schur/sylvester.hpp"

#include "src/lapack/schur/pencil.hpp"

namespace hpc::lapack {

// A transpose is lower triangular, and becomes upper when it is read backwards.
template <class T>
typename Sylvester<T>::Term Sylvester<T>::term(Matrices m, bool has_blocks, R sign, int equation, int unknown) {
    return {m.is_adjoint && !m.matrix.empty() ? m.matrix.transposed().reversed() : m.matrix,
            m.is_adjoint,
            has_blocks,
            sign,
            equation,
            unknown};
}

template <class T>
Sylvester<T>::Sylvester(Matrices a, R sign, Matrices b)
    : count_(1),
      reverses_rows_(a.is_adjoint),
      reverses_cols_(b.is_adjoint),
      left_{term(a, true, 1, 0, 0)},
      right_{term(b, true, sign, 0, 0)} {
    set_guards();
}

template <class T>
Sylvester<T>::Sylvester(std::array<Matrix<const T>, 2> a_and_d, std::array<Matrix<const T>, 2> b_and_e, bool is_adjoint)
    : count_(2), reverses_rows_(is_adjoint), reverses_cols_(is_adjoint) {
    for (const int k : {0, 1}) {
        left_[k] = term({a_and_d[k], is_adjoint}, k == 0, 1, is_adjoint ? 0 : k, is_adjoint ? k : 0);
        right_[k] = term({b_and_e[k], is_adjoint}, k == 0, -1, is_adjoint ? 1 : k, is_adjoint ? k : 1);
    }
    set_guards();
    // The two equations may be in different units, so each small system is judged by its own entries.
    guards.least_pivot = std::numeric_limits<R>::min();
}

template <class T>
void Sylvester<T>::set_guards() {
    R size = 0;
    for (int k = 0; k < count_; ++k) {
        for (const auto& [each, is_reversed] :
             {std::pair(&left_[k], reverses_rows_), std::pair(&right_[k], reverses_cols_)}) {
            const Matrix<const T> stored =
                is_reversed && !each->matrix.empty() ? each->matrix.reversed().transposed() : each->matrix;
            size =
                std::max(size, largest_part<T>(stored, {each->has_blocks && !is_complex<T> ? 1 : 0, Band::unlimited}));
        }
    }
    const R terms = R(left_[0].matrix.rows + right_[0].matrix.rows + 1);
    guards.least_pivot = std::max(epsilon<R> * size, std::numeric_limits<R>::min());
    guards.limit = std::numeric_limits<R>::max() / (128 * terms) / std::max(size, R(1));
}

template <class T>
Real<T> Sylvester<T>::solve(const Matrix<T>& c, const Matrix<T>& f) {
    scale_ = 1;
    if (c.empty()) return 1;
    constexpr R headroom = 256;
    const R size = std::max(largest_part<T>(c), largest_part<T>(f));
    if (size > std::numeric_limits<R>::max() / headroom) scale_ = 1 / headroom;
    for (int k = 0; k < count_; ++k) {
        x_[k] = k == 0 ? c : f;
        level3::scale<T>(scale_, x_[k]);
        if (reverses_rows_) x_[k] = x_[k].flipped();
        if (reverses_cols_) x_[k] = x_[k].mirrored();
    }
    const OneThreadIfShort serial(cycles_to_multiply<T>(c.rows, c.cols, c.rows + c.cols));
    solve_part({0, c.rows}, {0, c.cols});
    return scale_;
}

template <class T>
void Sylvester<T>::solve_part(Range rows, Range cols) {
    constexpr Index leaf = 8;
    if (max(rows.size(), cols.size()) <= leaf + 1) return solve_leaf(rows, cols);
    const bool by_rows = rows.size() >= cols.size();
    const Range whole = by_rows ? rows : cols;
    const Term* const terms = by_rows ? left_ : right_;
    Index middle = whole.begin + halve(whole.size(), leaf);
    middle -= block_at(terms->matrix, middle - 1) - 1;
    const Range early{whole.begin, middle};
    const Range late{middle, whole.end};
    by_rows ? solve_part(late, cols) : solve_part(rows, early);
    for (const Term& each : std::span(terms, count_)) {
        const Operand<T> coupling{each.matrix.block(early, late), each.conjugate};
        if (by_rows)
            multiply_forwards(-each.sign, coupling, x_[each.unknown].block(late, cols), 1,
                              x_[each.equation].block(early, cols));
        else
            multiply_forwards(-each.sign, x_[each.unknown].block(rows, early), coupling, 1,
                              x_[each.equation].block(rows, late));
    }
    by_rows ? solve_part(early, cols) : solve_part(rows, late);
}

template <class T>
void Sylvester<T>::solve_leaf(Range rows, Range cols) {
    constexpr int two = is_complex<T> ? 1 : 2;
    using Solver = void (Sylvester::*)(Index, Index, Range, Range);
    static constexpr Solver solvers[2][2][2] = {
        {{&Sylvester::solve_block<1, 1, 1>, &Sylvester::solve_block<1, 1, two>},
         {&Sylvester::solve_block<1, two, 1>, &Sylvester::solve_block<1, two, two>}},
        {{&Sylvester::solve_block<2, 1, 1>, &Sylvester::solve_block<2, 1, two>},
         {&Sylvester::solve_block<2, two, 1>, &Sylvester::solve_block<2, two, two>}}};
    for (Index j = cols.begin, q = 0; j < cols.end; j += q) {
        q = min(block_at(right_[0].matrix, j), cols.end - j);
        for (Index end = rows.end, p = 0; end > rows.begin; end -= p) {
            p = min(block_before(left_[0].matrix, end), end - rows.begin);
            const Solver solver = solvers[count_ - 1][p - 1][q - 1];
            (this->*solver)(end - p, j, rows, cols);
        }
    }
}

// The P x Q block at (i, j), once those below it and left of it within the leaf are known.
template <class T>
template <int Equations, int P, int Q>
void Sylvester<T>::solve_block(Index i, Index j, Range rows, Range cols) {
    constexpr int size = P * Q;
    SmallSystem<T, Equations * size> system;
    const auto each_entry = [](const auto& visit) {
        for (int c = 0; c < Q; ++c)
            for (int r = 0; r < P; ++r) visit(r, c, r + c * P);
    };
    for (int k = 0; k < Equations; ++k)
        each_entry([&](int r, int c, int at) { system.x[k * size + at] = x_[k](i + r, j + c); });
    for (int k = 0; k < Equations; ++k) {
        const Term& a = left_[k];
        const Term& b = right_[k];
        T sums[2][size] = {};
        for (Index p = i + P; p < rows.end; ++p)
            each_entry([&](int r, int c, int at) {
                sums[0][at] = sums[0][at] + conj(a.matrix(i + r, p), a.conjugate) * x_[a.unknown](p, j + c);
            });
        for (Index p = cols.begin; p < j; ++p)
            each_entry([&](int r, int c, int at) {
                sums[1][at] = sums[1][at] + x_[b.unknown](i + r, p) * conj(b.matrix(p, j + c), b.conjugate);
            });
        const auto place = [](int which) { return Equations == 1 ? 0 : which * size; };
        each_entry([&](int r, int c, int at) {
            const int first = place(a.equation) + at;
            const int second = place(b.equation) + at;
            system.x[first] = system.x[first] - a.sign * sums[0][at];
            system.x[second] = system.x[second] - b.sign * sums[1][at];
            for (int p = 0; p < P; ++p) {
                T& entry = system.m[first][place(a.unknown) + p + c * P];
                entry = entry + a(i + r, i + p);
            }
            for (int q = 0; q < Q; ++q) {
                T& entry = system.m[second][place(b.unknown) + r + q * P];
                entry = entry + b(j + q, j + c);
            }
        });
    }
    if constexpr (Equations == 2)
        guards.least_pivot = std::max(epsilon<R> * system.least_row_size(), std::numeric_limits<R>::min());
    if (const R factor = system.solve(guards); factor != 1) [[unlikely]] {
        // The scale never underflows to 0. By then the right-hand side is below the rounding errors of the products.
        scale_ = std::max(scale_ * factor, std::numeric_limits<R>::min());
        for (int k = 0; k < Equations; ++k)
            for (Index c = 0; c < x_[k].cols; ++c)
                for (Index r = 0; r < x_[k].rows; ++r) x_[k](r, c) = factor * x_[k](r, c);
    }
    for (int k = 0; k < Equations; ++k)
        each_entry([&](int r, int c, int at) { x_[k](i + r, j + c) = system.x[k * size + at]; });
}

template class Sylvester<float>;
template class Sylvester<double>;
template class Sylvester<Complex<float>>;
template class Sylvester<Complex<double>>;

}  // namespace hpc::lapack
