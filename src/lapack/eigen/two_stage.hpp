// The reduction to tridiagonal form through a band (Bischof, Lang and Sun, 2000). Nearly all of its work is in level 3.
// The reflectors are not kept, so it serves eigenvalues alone.
#pragma once

#include "src/lapack/householder/orthogonal.hpp"
#include "src/lapack/householder/reflector.hpp"
#include "src/lapack/scratch.hpp"
#include "src/lapack/wavefront.hpp"
#include "src/level3/symmetric_update.hpp"

namespace hpc::lapack {

// dsytrd_sy2sb. `room` holds three panels.
template <class T>
void reduce_to_band(const Matrix<T>& a, Index width, const Matrix<T>& room, const Matrix<T>& square, T* tau) {
    for (Index first = 0; first + width + 1 < a.rows; first += width) {
        const Matrix<T> panel = a.cols_in({first, first + width}).below(first + width);
        const Matrix<T> rest = a.trailing(first + width);
        const Index count = min(width, rest.rows);
        const auto part = [&](Index i) { return room.block({0, rest.rows}, {i * width, i * width + count}); };
        const Matrix<T> v = part(0);
        const Matrix<T> scaled = part(1);
        const Matrix<T> w = part(2);
        const Matrix<T> t = square.leading(count);
        Orthogonal<T>::factor(panel, tau);
        copy(unit_lower_of(panel.leading(count)), v.above(count));
        copy(panel.left_of(count).below(count), v.below(count));
        for (Index j = 0; j < count; ++j) t(j, j) = tau[j];
        Block<T>{v}.form_triangle(t);
        copy(v, scaled);
        level3::apply_right(Apply::product, 1, upper_of(t), scaled);
        // Q' A Q = A - V W' - W V'
        level3::multiply(1, {rest, false, level3::Form::hermitian}, scaled, 0, w);
        level3::multiply(1, adjoint(scaled), w, 0, t);
        level3::multiply(Real<T>(-0.5), v, t, 1, w);
        level3::add_hermitian_pair<T>(-1, v, w, rest);
    }
}

// dsytrd_sb2st: from a band to tridiagonal form. Each sweep reduces one column, and chases the first column of its
// bulge off the end. Both halves of the band are stored, so every step is one reflector from each side on a block in
// L1.
template <class T>
class BandChase {
public:
    void lay_out(Arena& arena, Index n, Index width) {
        width_ = width;
        diagonals_ = column_major(arena.array<T>((3 * width + 1) * n), 3 * width + 1, n, 3 * width + 1);
    }

    // Reduces the lower band of A. Q, if it has rows, is multiplied by the transformation or by its conjugate.
    void reduce(const Matrix<T>& a, Real<T>* d, Real<T>* e, const Matrix<T>& q = no_vectors<T>(),
                bool conjugate = false) const {
        const Index n = a.rows;
        const Matrix<T> band = column_major(diagonals_.data + width_, n, n, diagonals_.col_step - 1);
        set_zero(diagonals_);
        copy(a, band, {width_, 0});
        for (Index j = 0; j < n; ++j)
            for (Index i = max(j - width_, 0); i <= j; ++i) band(i, j) = i < j ? conj(band(j, i)) : T(real(band(j, j)));
        const Index step_cycles = q.rows > 0 ? 0 : cycles_to_multiply<T>(width_, width_, 24);
        Wavefront{n, width_, step_cycles}.run([&](Index sweep, Range rows) {
            const Index column = max(sweep, rows.begin - width_);
            // The block starts one row later than in the last sweep, so its last column must be mirrored afresh.
            for (Index i = rows.begin; i + 1 < rows.end; ++i) band(i, rows.end - 1) = conj(band(rows.end - 1, i));
            const Strided<T> v = band.column(column).from(rows.begin);
            const T tau = eliminate_first_column(band.block(rows, {column, rows.end}));
            reflect(v, tau, band.block({rows.begin, min(rows.end + width_, n)}, rows).transposed(), true);
            if (q.rows > 0) reflect(v, conj(tau, conjugate), q.cols_in(rows).transposed(), !conjugate);
            for (Index i = 1; i < rows.size(); ++i) v[i] = 0;
        });
        for (Index j = 0; j < n; ++j) d[j] = real(band(j, j));
        for (Index j = 0; j + 1 < n; ++j) e[j] = real(band(j + 1, j));
    }

private:
    Index width_ = 0;
    Matrix<T> diagonals_;
};

// Destroys the lower triangle of A. Returns false, with A untouched, if there is no
// memory.
template <class T>
bool tridiagonalize_in_two_stages(const Matrix<T>& a, Real<T>* d, Real<T>* e) {
    const Index n = a.rows;
    const Index width = crossovers().narrowest_panel;
    Matrix<T> room;
    Matrix<T> square;
    BandChase<T> chase;
    T* tau = nullptr;
    const Scratch scratch([&](Arena& arena) {
        room = arena.matrix<T>(n, 3 * width);
        square = arena.matrix<T>(width, width);
        tau = arena.array<T>(width);
        chase.lay_out(arena, n, width);
    });
    if (scratch.failed()) return false;
    reduce_to_band(a, width, room, square, tau);
    chase.reduce(a, d, e);
    return true;
}

}  // namespace hpc::lapack
