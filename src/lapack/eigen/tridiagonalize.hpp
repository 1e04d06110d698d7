// Householder's reduction of a Hermitian matrix to a real tridiagonal one, as in dsytrd. While the trailing
// matrix is large, a panel's updates are delayed (Dongarra, Hammarling and Sorensen, 1989). Once it fits in L2, each
// update shares one pass with the next product (Van Zee, van de Geijn, Quintana-Orti and Elizondo, 2012).
#pragma once

#include "src/lapack/householder/reflector.hpp"
#include "src/lapack/scratch.hpp"

namespace hpc::lapack {

// An upper triangle is reduced from its last column, so it is the lower one of the reversed view. d, e and tau are in
// the order of that view.
template <class T>
class Tridiagonalizer {
    using R = Real<T>;

public:
    Tridiagonalizer(const Matrix<T>& a, bool lower, R* d, R* e, T* tau)
        : stored_(a), a_(lower ? a : a.reversed()), n_(a.rows), lower_(lower), d_(d), e_(e), tau_(tau) {}

    // dsytd2, which needs no workspace.
    void one_by_one() const {
        for (Index j = 0; j + 1 < n_; ++j) {
            const Matrix<T> rest = a_.trailing(j + 1);
            const Strided<T> v = a_.column(j).from(j + 1);
            const T tau = begin_step(j);
            T* const w = tau_ + j;  // the unused end of tau serves as workspace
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

    // Returns false, with A untouched, if there is no memory.
    bool by_passes() const {
        const Index width = crossovers().narrowest_panel / 2;
        const auto cached_order = Index(std::sqrt(2.0 * crossovers().cached_bytes / sizeof(T)));
        const Index in_panels = min(round_up(max(n_ - cached_order, 0), width), (n_ - 1) / width * width);
        const Index padded = round_up(n_ - in_panels, line);
        Matrix<T> pairs[2];
        Matrix<T> compact;
        const Scratch scratch([&](Arena& arena) {
            for (Matrix<T>& each : pairs) each = arena.matrix<T>(n_, in_panels > 0 ? 2 * width : 0);
            compact = arena.matrix<T>(padded, padded + 5);
        });
        if (scratch.failed()) return false;
        for (const Range panel : Steps({0, in_panels}, width)) reduce_panel(panel, pairs[0], pairs[1]);
        const Range rest = stored_from(in_panels);
        Tridiagonalizer(stored_.block(rest, rest), lower_, d_ + in_panels, e_ + in_panels, tau_ + in_panels)
            .reduce_in_cache(compact);
        return true;
    }

private:
    static constexpr Index line = cache_line / sizeof(T);

    // H' A H = A - v w' - w v', where w is tau A v plus this multiple of v.
    static R correction(T tau, R v_a_v) { return -real(conj(tau) * tau) * v_a_v / 2; }

    // Makes column j's reflector, and stores v's leading 1 in the matrix.
    T begin_step(Index j) const {
        a_(j, j) = d_[j] = real(a_(j, j));
        const T tau = make_reflector(n_ - j - 1, a_.column(j).from(j + 1));
        e_[j] = real(std::exchange(a_(j + 1, j), T(1)));
        return tau;
    }

    // Where the rows of the view from `first` on are stored.
    Range stored_from(Index first) const { return lower_ ? Range{first, n_} : Range{0, n_ - first}; }

    // dlatrd. X has each step's v and w in turn, and Y its w and v. The trailing matrix is A - X Y'. Their rows are in
    // the stored order, so that every vector runs forwards.
    void reduce_panel(Range panel, const Matrix<T>& x, const Matrix<T>& y) const {
        const Band triangle = triangle_band(lower_);
        for (Index j = panel.begin; j < panel.end; ++j) {
            const Index done = 2 * (j - panel.begin);
            const Index own = lower_ ? j : n_ - 1 - j;
            const Range rows = stored_from(j + 1);
            const Index count = rows.size();
            const Matrix<T> earlier = x.left_of(done).rows_in(rows);
            T small[2][max_panel_cols];
            for (Index p = 0; p < done; ++p) small[0][p] = conj(x(own, p ^ 1));
            a_(j, j) = real(a_(j, j));
            multiply_vector(-1, x.left_of(done).rows_in(stored_from(j)), {small[0], 1}, 1,
                            stored_.column(own).from(stored_from(j).begin));
            const T tau = tau_[j] = begin_step(j);
            const Strided<T> v = x.column(done).from(rows.begin);
            const Strided<T> w = x.column(done + 1).from(rows.begin);
            level1::copy<T>(count, stored_.column(own).from(rows.begin), v);
            a_(j + 1, j) = e_[j];
            const auto rest = level2::full<const T>(&stored_(rows.begin, rows.begin), stored_.col_step, triangle);
            level1::apply_beta(count, T(0), w);
            level2::multiply_mirrored<T>({.a = rest,
                                          .rows = {0, count},
                                          .cols = {0, count},
                                          .transpose = false,
                                          .conjugate = false,
                                          .alpha = 1,
                                          .x = v,
                                          .y = w});
            multiply_vector(1, adjoint(earlier), v, 0, Strided<T>{small[1], 1});
            for (Index p = 0; p < done; ++p) small[0][p] = small[1][p ^ 1];
            multiply_vector(-1, earlier, {small[0], 1}, 1, w);
            kernels<T>().vectors.axpby(count, correction(tau, real(dot<T>(count, w, v))), v.data, tau, w.data);
        }
        const Range rest = stored_from(panel.end);
        for (Index p = 0; p < x.cols; ++p)
            level1::copy<T>(rest.size(), x.column(p ^ 1).from(rest.begin), y.column(p).from(rest.begin));
        level3::multiply(-1, x.rows_in(rest), adjoint(y.rows_in(rest)), 1, stored_.block(rest, rest), triangle);
    }

    // The fused unblocked reduction, on an aligned copy. `room` is a padded square and five more columns.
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
            level1::copy<T>(n_ - j - 1, {column + j + 1, 1}, a_.column(j).from(j + 1));
            kernel.vectors.copy(padded - top, column + top, u + top);
            e_[j] = real(column[j + 1]);
            std::fill(u + top, u + j + 1, T(0));
            u[j + 1] = 1;
            kernel.reflectors.update_and_multiply({{j + 1, n_}, room.data, room.col_step, v, w, u, y});
            // The kernel defines y only on the whole vectors that cover the trailing rows.
            const Range live{(j + 1) & -Index{kernel.products.lanes}, round_up(n_, kernel.products.lanes)};
            const R along_u = real(kernel.vectors.dot(live.size(), y + live.begin, u + live.begin, true));
            kernel.vectors.scale(live.size(), tau, y + live.begin, w + live.begin);
            kernel.vectors.axpy(live.size(), correction(tau, along_u), u + live.begin, w + live.begin);
            std::swap(u, v);
        }
    }

    Matrix<T> stored_, a_;
    Index n_;
    bool lower_;
    R *d_, *e_;
    T* tau_;
};

}  // namespace hpc::lapack
