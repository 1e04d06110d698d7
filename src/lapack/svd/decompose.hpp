// The singular value decomposition: a reduction to bidiagonal form, that problem, and the way back.
#pragma once

#include "src/lapack/spectral/rotations.hpp"
#include "src/lapack/svd/reduction.hpp"

namespace hpc::lapack {

// A = U diag(values) W. U and W have no rows if they are not wanted, and one of them may be a part of A itself.
template <class T>
struct Svd {
    Matrix<T> a;
    Real<T>* values;
    Matrix<T> u, w;
    SvdRoom<T> room;

    Svd transposed() const { return {a.transposed(), values, w.transposed(), u.transposed(), room}; }
};

// Nothing if there is no memory.
template <class T>
std::optional<bool> decompose_in_copy(const Svd<T>& svd, Real<T> factor) {
    using R = Real<T>;
    const Index n = svd.a.cols;
    const bool with_vectors = !svd.u.empty() || !svd.w.empty();
    const bool is_very_tall = 5 * svd.a.rows >= (with_vectors ? 8 : 7) * n && n > crossovers().narrowest_panel / 4;
    const Reduction<T> reduction(svd.a.rows, n, svd.values, svd.room, with_vectors, is_very_tall);
    Matrix<R> left;
    Matrix<R> right;
    const Scratch scratch([&](Arena& arena) {
        for (Matrix<R>* each : {&left, &right}) *each = arena.matrix<R>(n, with_vectors ? n : 0);
    });
    if (!reduction.has_memory() || scratch.failed()) return {};
    reduction.reduce(svd.a, factor, with_vectors);
    if (!with_vectors) return reduction.bidiagonal().find_values(as_reals(svd.room.taus)), true;
    const bool solved = reduction.bidiagonal().solve(left, right);
    if (!svd.u.empty()) {
        set_zero(svd.u.above(n).right_of(n));
        set_zero(svd.u.below(n).left_of(n));
        set_identity(svd.u.trailing(n));
        copy_real(left, svd.u.leading(n));
        reduction.apply_q(svd.u, svd.u.cols);
    }
    if (!svd.w.empty()) {
        copy_real(right.transposed(), svd.w);
        reduction.p().adjoint().apply_from_right(svd.w.right_of(1));
    }
    return solved;
}

// Turns a copy of the reflectors into Q, or into P'. One that replaces A must come last.
template <class T>
void generate_q(const BidiagonalForm<T>& form, const Matrix<T>& u) {
    if (u.data != form.a.data) copy(form.a, u.left_of(form.a.cols), lower_triangle);
    Orthogonal<T>::generate(u, form.a.cols, form.left_tau);
}

template <class T>
void generate_p_adjoint(const BidiagonalForm<T>& form, const Matrix<T>& w) {
    if (w.data != form.a.data) copy(form.a.above(w.rows), w, upper_triangle);
    Orthogonal<T>::generate_shifted(w.transposed(), form.right_tau, true);
}

template <class T>
bool decompose_in_place(const Svd<T>& svd, Real<T> factor) {
    const Index n = svd.a.cols;
    const BidiagonalForm<T> form{svd.a, svd.values, svd.room.e, svd.room.taus, svd.room.taus + n};
    level3::scale<T>(factor, svd.a);
    bidiagonalize(form);
    if (svd.u.empty() && svd.w.empty())
        return Bidiagonal<Real<T>>{n, form.d, form.e}.find_values(as_reals(svd.room.taus)), true;
    const bool u_replaces_a = svd.u.data == svd.a.data;
    if (!svd.u.empty() && !u_replaces_a) generate_q(form, svd.u);
    if (!svd.w.empty()) generate_p_adjoint(form, svd.w);
    if (!svd.u.empty() && u_replaces_a) generate_q(form, svd.u);
    const Real<T> own_factor = normalize(n, form.d, form.e);
    const bool solved = iterate_bidiagonal(n, form.d, form.e, svd.u, svd.w.transposed());
    sort_values(n, form.d, false, svd.u, svd.w.transposed());
    unscale(n, form.d, own_factor);
    return solved;
}

enum class Outcome { solved, has_nan, has_infinity, did_not_converge };

// Input that is not finite gives NaN results.
template <class T>
Outcome decompose(const Svd<T>& svd) {
    using R = Real<T>;
    if (svd.a.rows < svd.a.cols) return decompose(svd.transposed());
    if (svd.a.empty()) return Outcome::solved;
    const R size = largest_part<T>(svd.a);
    if (!std::isfinite(size)) {
        std::fill_n(svd.values, svd.a.cols, not_a_number<R>);
        fill(svd.u, not_a_number<R>);
        fill(svd.w, not_a_number<R>);
        return std::isnan(size) ? Outcome::has_nan : Outcome::has_infinity;
    }
    const R factor = safe_scale(size);
    const bool is_small = svd.a.cols <= crossovers().leaf_order && svd.a.rows <= 2 * crossovers().leaf_order;
    const std::optional<bool> outcome = is_small ? std::nullopt : decompose_in_copy(svd, factor);
    const bool solved = outcome ? *outcome : decompose_in_place(svd, factor);
    unscale(svd.a.cols, svd.values, factor);
    return solved ? Outcome::solved : Outcome::did_not_converge;
}

// For a bidiagonal matrix itself. A lower one is the transpose of an upper one.
template <class R>
bool decompose_bidiagonal(const Bidiagonal<R>& b, bool lower, const Matrix<R>& u, const Matrix<R>& w, R* room) {
    if (!std::isfinite(larger(largest_of(b.n, b.d), largest_of(b.n - 1, b.e)))) {
        std::fill_n(b.d, b.n, not_a_number<R>);
        return false;
    }
    if (u.empty()) return b.find_values(room), true;
    const bool solved = lower ? b.solve(w, u) : b.solve(u, w);
    level3::transpose_square(w);
    return solved;
}

}  // namespace hpc::lapack
