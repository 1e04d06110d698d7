// Householder's QR: by panels, and within each through its Gram matrix or by halves (Elmroth and Gustavson, 2000).
#include "src/lapack/householder/apply.hpp"
#include "src/lapack/householder/gram.hpp"
#include "src/lapack/look_ahead.hpp"

namespace hpc::lapack {
namespace {

// With this many rows for each column, a panel is seldom too ill-conditioned for its Gram matrix.
constexpr Index tall_ratio = 3;

template <class T>
void factor_one_by_one(const Matrix<T>& a, T* tau) {
    for (Index j = 0; j < min(a.rows, a.cols); ++j) tau[j] = eliminate_first_column(a.trailing(j));
}

template <class T>
void apply_adjoint(const Matrix<T>& v, const T* tau, const Matrix<T>& t, const Matrix<T>& c) {
    if (!Block<T>{v}.apply(upper_of(t).adjoint(), c))
        apply_one_by_one(Orthogonal<T>::in_columns(v, tau).adjoint(), {0, v.cols}, c);
}

template <class T>
void factor_panel(const Matrix<T>& a, T* tau, const Matrix<T>& t);

template <class T>
void factor_by_halves(const Matrix<T>& a, T* tau, const Matrix<T>& t) {
    const Index leaf_cols = crossovers().narrowest_panel / 4;
    if (a.cols <= leaf_cols || a.rows * a.cols <= crossovers().unblocked_elements) {
        factor_one_by_one(a, tau);
        return form_triangle(Orthogonal<T>::in_columns(a, tau), {0, a.cols}, t);
    }
    const Index done = halve(a.cols, leaf_cols);
    factor_panel(a.left_of(done), tau, t.leading(done));
    apply_adjoint(a.left_of(done), tau, t.leading(done), a.right_of(done));
    factor_panel(a.trailing(done), tau + done, t.trailing(done));
    Block<T>{a}.join_triangles(t, done);
}

// Factors a panel with at least as many rows as columns.
template <class T>
void factor_panel(const Matrix<T>& a, T* tau, const Matrix<T>& t) {
    const auto by_halves = [&] { factor_by_halves(a, tau, t); };
    const bool is_tall = a.rows >= tall_ratio * a.cols && a.rows * a.cols > crossovers().unblocked_elements;
    if (!is_tall || a.cols < 2 || !factor_by_gram_matrix(a, tau, t, by_halves)) by_halves();
}

}  // namespace

template <class T>
Index Orthogonal<T>::block_width(Index rows, Index cols) {
    const Index order = min(rows, cols);
    const Index widest = crossovers().widest_panel / 2;
    if (order <= widest && rows >= tall_ratio * cols) return max(order, 1);
    const Index unit = crossovers().narrowest_panel;
    constexpr Index panels = 16;
    return clamp(round_up((rows + order) / 2 / panels, unit), unit, widest);
}

template <class T>
void Orthogonal<T>::factor(const Matrix<T>& a, T* tau, const Matrix<T>& triangles) {
    const Index order = min(a.rows, a.cols);
    const bool keeps = triangles.rows > 0;
    if (order == 0) return;
    if (!keeps && (order == 1 || a.rows * a.cols <= 2 * crossovers().unblocked_elements))
        return factor_one_by_one(a, tau);
    const Index width = block_width(a.rows, a.cols);
    Matrix<T> all_t;
    const Scratch scratch([&](Arena& arena) { all_t = keeps ? triangles : arena.matrix<T>(width, order); });
    if (scratch.failed()) {
        factor_one_by_one(a, tau);
        for (const Range some : Steps({0, keeps ? order : 0}, width))
            form_triangle(in_columns(a.left_of(order), tau), some, triangles.cols_in(some).above(some.size()));
        return;
    }
    const Index cycles = cycles_to_multiply<T>(a.rows, a.cols, order);
    const OneThreadIfShort serial(cycles);
    // A panel is factored faster with contiguous columns.
    Matrix<T> columns;
    const Scratch panel_copy(Scratch::for_speed, {}, [&](Arena& arena) {
        columns = arena.matrix<T>(a.rows, a.is_column_major() ? 0 : min(width, order));
    });
    const bool copies = !a.is_column_major() && !panel_copy.failed();
    const auto v_of = [&](Range panel) { return a.cols_in(panel).below(panel.begin); };
    const auto t_of = [&](Range panel) { return all_t.cols_in(panel).above(panel.size()); };
    factor_by_panels(
        {.steps = order, .cols = a.cols, .width = width, .cycles = cycles, .panel_cost = 3},
        [&](Range panel) {
            const Matrix<T> v = copies ? columns.block({0, a.rows - panel.begin}, {0, panel.size()}) : v_of(panel);
            if (copies) copy(v_of(panel), v);
            if (keeps || panel.end < a.cols || v.rows * v.cols > crossovers().unblocked_elements)
                factor_panel(v, tau + panel.begin, t_of(panel));
            else factor_one_by_one(v, tau + panel.begin);
            if (copies) copy(v, v_of(panel));
            return true;
        },
        [&](Range panel, Range cols) {
            apply_adjoint(v_of(panel), tau + panel.begin, t_of(panel), a.cols_in(cols).below(panel.begin));
        });
}

template struct Orthogonal<float>;
template struct Orthogonal<double>;
template struct Orthogonal<Complex<float>>;
template struct Orthogonal<Complex<double>>;

}  // namespace hpc::lapack
