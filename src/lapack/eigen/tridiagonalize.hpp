// Householder's reduction of a Hermitian matrix to a real tridiagonal one, on the lower triangle. While the trailing
// matrix is large, a panel's updates are delayed (Dongarra, Hammarling and Sorensen, 1989). Once it fits in L2, each
// update shares one pass with the next product (Van Zee, van de Geijn, Quintana-Orti and Elizondo, 2012).
#pragma once

#include "src/lapack/householder/reflector.hpp"
#include "src/lapack/scratch.hpp"

namespace hpc::lapack {

// The reflectors are left below the subdiagonal.
template <class T>
class Tridiagonalizer {
    using R = Real<T>;

public:
    Tridiagonalizer(const Matrix<T>& a, R* d, R* e, T* tau) : a_(a), n_(a.rows), d_(d), e_(e), tau_(tau) {}

    // With any steps, and no memory.
    void one_by_one() const {
        for (Index j = 0; j + 1 < n_; ++j) {
            const Matrix<T> rest = a_.trailing(j + 1);
            const Strided<T> v = a_.column(j).from(j + 1);
            const T tau = begin_step(j);
            T* const w = tau_ + j;  // the places of the later ones
            for (Index c = 0; c < rest.rows; ++c) w[c] = real(rest(c, c)) * v[c];
            for (Index c = 0; c < rest.rows; ++c) {
                for (Index i = c + 1; i < rest.rows; ++i) {
                    w[i] = w[i] + rest(i, c) * v[c];
                    w[c] = w[c] + conj(rest(i, c)) * v[i];
                }
            }
            R along_v = 0;
            for (Index i = 0; i < rest.rows; ++i) along_v += real(conj(w[i]) * v[i]);
            for (Index i = 0; i < rest.rows; ++i) w[i] = tau * w[i] + correction(tau, along_v) * v[i];
            for (Index c = 0; c < rest.rows; ++c) {
                rest(c, c) = real(rest(c, c));
                for (Index i = c; i < rest.rows; ++i) rest(i, c) = rest(i, c) - v[i] * conj(w[c]) - w[i] * conj(v[c]);
            }
            tau_[j] = tau;
            v[0] = e_[j];
        }
        if (n_ > 0) a_(n_ - 1, n_ - 1) = d_[n_ - 1] = real(a_(n_ - 1, n_ - 1));
    }

    // For contiguous columns. Returns false, with A untouched, if there is no memory.
    bool by_passes() const {
        const Index width = crossovers().narrowest_panel / 2;
        const auto cached_order = Index(std::sqrt(2.0 * crossovers().cached_bytes / sizeof(T)));
        const Index in_panels = round_up(max(n_ - cached_order, 0), width);
        const Index padded = round_up(n_ - in_panels, line);
        Matrix<T> pairs[2];
        Matrix<T> compact;
        const Scratch scratch([&](Arena& arena) {
            for (Matrix<T>& each : pairs) each = arena.matrix<T>(n_, in_panels > 0 ? 2 * width : 0);
            compact = arena.matrix<T>(padded, padded + 5);
        });
        if (scratch.failed()) return false;
        for (const Range panel : Steps({0, in_panels}, width)) reduce_panel(panel, pairs[0], pairs[1]);
        Tridiagonalizer(a_.trailing(in_panels), d_ + in_panels, e_ + in_panels, tau_ + in_panels)
            .reduce_in_cache(compact);
        return true;
    }

private:
    static constexpr Index line = cache_line / sizeof(T);

    // H' A H = A - v w' - w v', where w is tau A v plus this multiple of v.
    static R correction(T tau, R v_a_v) { return -real(conj(tau) * tau) * v_a_v / 2; }

    // Leaves the 1 of v in the matrix.
    T begin_step(Index j) const {
        a_(j, j) = d_[j] = real(a_(j, j));
        const T tau = make_reflector(n_ - j - 1, a_.column(j).from(j + 1));
        e_[j] = real(std::exchange(a_(j + 1, j), T(1)));
        return tau;
    }

    // X has each step's v and w in turn, and Y its w and v. The trailing matrix is A - X Y'.
    void reduce_panel(Range panel, const Matrix<T>& x, const Matrix<T>& y) const {
        for (Index j = panel.begin; j < panel.end; ++j) {
            const Index done = 2 * (j - panel.begin);
            const Index count = n_ - j - 1;
            const Matrix<T> earlier = x.left_of(done).below(j + 1);
            T small[2][max_panel_cols];
            for (Index p = 0; p < done; ++p) small[0][p] = conj(x(j, p ^ 1));
            a_(j, j) = real(a_(j, j));
            multiply_vector(-1, x.left_of(done).below(j), {small[0], 1}, 1, a_.column(j).from(j));
            const T tau = tau_[j] = begin_step(j);
            const Strided<T> v = x.column(done).from(j + 1);
            const Strided<T> w = x.column(done + 1).from(j + 1);
            level1::copy<T>(count, a_.column(j).from(j + 1), v);
            a_(j + 1, j) = e_[j];
            const Columns<const T> rest = level2::full<const T>(&a_(j + 1, j + 1), a_.col_step, lower_triangle);
            level1::apply_beta(count, T(0), w);
            level2::multiply_mirrored<T>({rest, {0, count}, {0, count}, false, false, 1, v, w});
            multiply_vector(1, adjoint(earlier), v, 0, Strided<T>{small[1], 1});
            for (Index p = 0; p < done; ++p) small[0][p] = small[1][p ^ 1];
            multiply_vector(-1, earlier, {small[0], 1}, 1, w);
            kernels<T>().vectors.axpby(count, correction(tau, real(dot<T>(count, w, v))), v.data, tau, w.data);
        }
        for (Index p = 0; p < x.cols; ++p)
            level1::copy<T>(n_ - panel.end, x.column(p ^ 1).from(panel.end), y.column(p).from(panel.end));
        level3::multiply(-1, x.below(panel.end), adjoint(y.below(panel.end)), 1, a_.trailing(panel.end),
                         lower_triangle);
    }

    // `room` is a padded square, and five more columns.
    void reduce_in_cache(const Matrix<T>& room) const {
        const Kernels<T>& kernel = kernels<T>();
        const Index padded = room.rows;
        set_zero(room, {Band::unlimited, line});
        set_zero(room.right_of(padded));
        copy(a_, room.leading(n_), lower_triangle);
        for (Index j = 0; j < n_; ++j) {
            room(j, j) = real(room(j, j));
            for (Index i = j & -line; i < j; ++i) room(i, j) = conj(room(j, i));
        }
        T* v = &room(0, padded);
        T* u = &room(0, padded + 1);
        T* const w = &room(0, padded + 2);
        T* const y = &room(0, padded + 3);
        for (Index j = 0; j < n_; ++j) {
            const Index top = j & -line;
            T* const column = &room(0, j);
            kernel.vectors.axpy(padded - top, -conj(w[j]), v + top, column + top);
            kernel.vectors.axpy(padded - top, -conj(v[j]), w + top, column + top);
            a_(j, j) = d_[j] = real(column[j]);
            if (j + 1 == n_) break;
            const T tau = tau_[j] = make_reflector(n_ - j - 1, Strided<T>{column + j + 1, 1});
            kernel.vectors.copy(n_ - j - 1, column + j + 1, &a_(j + 1, j));
            kernel.vectors.copy(padded - top, column + top, u + top);
            e_[j] = real(column[j + 1]);
            std::fill(u + top, u + j + 1, T(0));
            u[j + 1] = 1;
            kernel.reflectors.update_and_multiply({{j + 1, n_}, room.data, room.col_step, v, w, u, y});
            // The kernel may leave out rows from here to the line's start, and from its last vector on.
            const Range live{(j + 1) & -Index{kernel.products.lanes}, round_up(n_, kernel.products.lanes)};
            const R along_u = real(kernel.vectors.dot(live.size(), y + live.begin, u + live.begin, true));
            kernel.vectors.scale(live.size(), tau, y + live.begin, w + live.begin);
            kernel.vectors.axpy(live.size(), correction(tau, along_u), u + live.begin, w + live.begin);
            std::swap(u, v);
        }
    }

    Matrix<T> a_;
    Index n_;
    R *d_, *e_;
    T* tau_;
};

// For a lower triangle with any steps.
template <class T>
void tridiagonalize(const Matrix<T>& a, Real<T>* d, Real<T>* e, T* tau) {
    const Index n = a.rows;
    if (n > crossovers().leaf_order * 3 / 4) {
        Matrix<T> columns;
        const Scratch scratch([&](Arena& arena) { columns = a.is_column_major() ? a : arena.matrix<T>(n, n); });
        if (!scratch.failed() && !a.is_column_major()) copy(a, columns, lower_triangle);
        if (!scratch.failed() && Tridiagonalizer<T>(columns, d, e, tau).by_passes()) {
            if (!a.is_column_major()) copy(columns, a, lower_triangle);
            return;
        }
    }
    Tridiagonalizer<T>(a, d, e, tau).one_by_one();
}

// An upper triangle is reduced from its far corner, so it is the lower one of the reversed view.
template <class T>
void tridiagonalize(const Matrix<T>& a, bool lower, Real<T>* d, Real<T>* e, T* tau) {
    if (a.empty()) return;
    tridiagonalize(lower ? a : a.reversed(), d, e, tau);
    if (lower) return;
    std::reverse(d, d + a.rows);
    std::reverse(e, e + a.rows - 1);
    std::reverse(tau, tau + a.rows - 1);
}

}  // namespace hpc::lapack
