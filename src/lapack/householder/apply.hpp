// dormqr and dorgqr: multiplies by reflectors a block at a time, and forms their product.
#pragma once

#include "src/lapack/householder/orthogonal.hpp"
#include "src/lapack/householder/reflector.hpp"
#include "src/lapack/scratch.hpp"

namespace hpc::lapack {

// The block size. The extra work for the T factor grows with it, relative to the matrix that the block is applied to.
inline Index width_to_apply(Index rows, Index cols) {
    constexpr Index parts_of_the_side = 7;
    const Index unit = crossovers().narrowest_panel / 2;
    return clamp(round_up(min(rows, cols) / parts_of_the_side, unit), 2 * unit, crossovers().widest_panel / 2);
}

inline bool is_worth_blocks(Index rows, Index cols, Index reflectors) {
    const Index least = crossovers().narrowest_panel / 4;
    return min(cols, reflectors) >= least && rows * cols > crossovers().unblocked_elements;
}

template <class T>
void apply_one_by_one(const Orthogonal<T>& q, Range some, const Matrix<T>& c) {
    const Index cycles = cycles_to_read<T>(3 * c.rows * some.size()) * c.cols;
    const OneThreadIfShort serial(cycles);
    // Threads that share out a transposed C meet in every row, so each needs a long piece of it.
    const Index unit = c.is_column_major() ? 1 : 16 * cache_line / Index{sizeof(T)};
    in_parallel({0, c.cols}, unit, cycles, [&](Range cols) {
        for (Index done = 0; done < some.size(); ++done) {
            const Index j = q.is_adjoint != q.all.backward ? some.begin + done : some.end - 1 - done;
            const T tau = conj(q.tau[j], q.conjugate_tau != q.is_adjoint);
            const Range rows = q.all.rows_of({j, j + 1});
            const Matrix<const T> v = q.all.v.block(rows, {j, j + 1});
            const Matrix<T> part = c.block(rows, cols);
            if (q.all.backward) reflect(v.flipped().column(0), tau, part.flipped(), q.all.conjugate);
            else reflect(v.column(0), tau, part, q.all.conjugate);
        }
    });
}

template <class T>
void form_triangle(const Orthogonal<T>& q, Range some, const Matrix<T>& t) {
    for (Index j = 0; j < some.size(); ++j) t(j, j) = conj(q.tau[some.begin + j], q.conjugate_tau);
    q.all.part(some).form_triangle(t);
}

template <class T>
void Orthogonal<T>::apply(const Matrix<T>& c, Index zero_from) const {
    const Index count = all.v.cols;
    if (c.empty() || count == 0) return;
    if (!is_worth_blocks(c.rows, c.cols, count)) return apply_one_by_one(*this, {0, count}, c);
    const bool is_kept = triangles.rows > 0;
    const Index width = is_kept ? triangles.rows : even_step(count, width_to_apply(c.rows, c.cols), 2);
    const Index blocks = ceil_div(count, width);
    const auto span_of = [=](Index block) { return Range{block * width, min((block + 1) * width, count)}; };
    Matrix<T> formed;
    const Scratch scratch([&](Arena& arena) { formed = arena.matrix<T>(width, is_kept ? 0 : count); });
    if (scratch.failed()) return apply_one_by_one(*this, {0, count}, c);
    const OneThreadIfShort serial(cycles_to_multiply<T>(c.rows, c.cols, count));
    if (!is_kept) {
        Team(cycles_to_multiply<T>(c.rows, width, count), blocks).for_each(blocks, [&](Index block) {
            form_triangle(*this, span_of(block), formed.cols_in(span_of(block)).above(span_of(block).size()));
        });
    }
    for (Index done = 0; done < blocks; ++done) {
        const Range some = span_of(is_adjoint != all.backward ? done : blocks - 1 - done);
        const Matrix<const T> stored = is_kept ? triangles : Matrix<const T>(formed);
        const Triangular<T> t{stored.cols_in(some).above(some.size()), all.backward, is_kept && all.conjugate};
        const Range rows = all.rows_of(some);
        if (!all.part(some).apply(is_adjoint ? t.adjoint() : t, c.rows_in(rows),
                                  done == 0 ? zero_from - rows.begin : c.rows))
            apply_one_by_one(*this, some, c);
    }
}

// dorg2r on some columns. The later columns already hold those of Q.
template <class T>
void generate_one_by_one(const Matrix<T>& a, Range some, const T* tau, bool conjugate_tau) {
    for (Index j = some.end - 1; j >= some.begin; --j) {
        const T own = conj(tau[j], conjugate_tau);
        reflect(a.column(j).from(j), own, a.trailing(j).right_of(1));
        scale(a.rows - j - 1, -own, a.column(j).from(j + 1));
        a(j, j) = T(1) - own;
        for (Index i = 0; i < j; ++i) a(i, j) = 0;
    }
}

template <class T>
void Orthogonal<T>::generate(const Matrix<T>& a, Index count, const T* tau, bool conjugate_tau) {
    set_zero(a.right_of(count).above(count));
    set_identity(a.trailing(count));
    const Index width = min(count, block_width(a.rows, a.cols));
    Matrix<T> t;
    Matrix<T> top;
    const bool by_blocks = is_worth_blocks(a.rows, a.cols, count);
    const Scratch scratch([&](Arena& arena) {
        t = arena.matrix<T>(width, by_blocks ? width : 0);
        top = arena.matrix<T>(width, by_blocks ? width : 0);
    });
    if (!by_blocks || scratch.failed()) return generate_one_by_one(a, {0, count}, tau, conjugate_tau);
    const OneThreadIfShort serial(cycles_to_multiply<T>(a.rows, a.cols, count) / 2);
    const Orthogonal q{{a.left_of(count)}, tau, conjugate_tau};
    for (Index first = (count - 1) / width * width; first >= 0; first -= width) {
        const Range some{first, min(first + width, count)};
        const Matrix<T> own_t = t.leading(some.size());
        const Matrix<T> own_top = top.leading(some.size());
        const Matrix<T> v = a.cols_in(some).below(first);
        form_triangle(q, some, own_t);
        if (!q.all.part(some).apply(upper_of(own_t), a.below(first).right_of(some.end))) {
            generate_one_by_one(a, some, tau, conjugate_tau);
            continue;
        }
        // The block's own columns are those of I - V (T V'), where only V's top triangle enters T V'.
        copy(unit_lower_of(v.above(v.cols)), own_top);
        set_zero(own_t, without_diagonal(lower_triangle, true));
        level3::apply_right(Apply::product, -1, unit_lower_of(own_top).adjoint(), own_t);
        level3::apply_right(Apply::product, 1, upper_of(own_t), v.below(v.cols));
        level3::multiply(1, own_top, own_t, 0, v.above(v.cols));
        for (Index j = 0; j < v.cols; ++j) v(j, j) = v(j, j) + T(1);
        set_zero(a.cols_in(some).above(first));
    }
}

template <class T>
void Orthogonal<T>::generate_shifted(const Matrix<T>& a, const T* tau, bool conjugate_tau) {
    if (a.empty()) return;
    for (Index j = a.cols - 1; j > 0; --j)
        level1::copy<T>(a.rows - j - 1, a.column(j - 1).from(j + 1), a.column(j).from(j + 1));
    for (Index j = 1; j < a.cols; ++j) a(0, j) = a(j, 0) = 0;
    a(0, 0) = 1;
    generate(a.trailing(1), a.cols - 1, tau, conjugate_tau);
}

}  // namespace hpc::lapack
