// A tall matrix, reduced to bidiagonal form in a copy. A very tall one is first reduced to a triangle (Chan, 1982).
#pragma once

#include "src/lapack/spectral/solvers.hpp"
#include "src/lapack/svd/bidiagonalize.hpp"
#include "src/lapack/svd/two_stage.hpp"

namespace hpc::lapack {

// What the caller's own work arrays must hold, for when there is no memory.
template <class T>
struct SvdRoom {
    Real<T>* e;  // as many as the shorter side
    T* taus;     // twice that
};

// A = Q B P'.
template <class T>
class Reduction {
    using R = Real<T>;

public:
    Reduction(Index rows, Index cols, R* d, const SvdRoom<T>& room, bool with_vectors, bool is_very_tall)
        : is_very_tall_(is_very_tall), form_{{}, d, room.e, room.taus, room.taus + cols}, scratch_([&](Arena& arena) {
              copy_ = arena.matrix<T>(rows, cols);
              form_.a = is_very_tall_ ? arena.matrix<T>(cols, cols) : copy_;
              tau_ = arena.array<T>(cols);
              triangles_ =
                  arena.matrix<T>(is_very_tall_ && with_vectors ? Orthogonal<T>::block_width(rows, cols) : 0, cols);
          }) {}

    bool has_memory() const { return !scratch_.failed(); }
    Bidiagonal<R> bidiagonal() const { return {copy_.cols, form_.d, form_.e}; }

    void reduce(const Operand<T>& a, R factor, bool keeps_reflectors) const {
        if (factor == 1 && !(is_complex<T> && a.conjugate)) copy(a.matrix, copy_);
        else level3::add<T>(factor, a, 0, copy_);
        if (is_very_tall_) {
            Orthogonal<T>::factor(copy_, tau_, triangles_);
            copy(upper_of(copy_.above(copy_.cols)), form_.a);
        }
        const bool in_two_stages = !keeps_reflectors && 2 * copy_.cols * parts<T> >= crossovers().two_stage_order;
        if (!in_two_stages || !bidiagonalize_in_two_stages(form_.a, form_.d, form_.e)) bidiagonalize(form_);
    }

    // C = Q C, where C is zero from row `zero_from` on.
    void apply_q(const Matrix<T>& c, Index zero_from) const {
        form_.q().apply(c.above(form_.a.rows).left_of(is_very_tall_ && zero_from > copy_.cols ? copy_.cols : c.cols),
                        zero_from);
        if (is_very_tall_) outer_q().apply(c, zero_from);
    }

    void apply_q_adjoint(const Matrix<T>& c) const {
        if (is_very_tall_) outer_q().adjoint().apply(c);
        form_.q().adjoint().apply(c.above(form_.a.rows));
    }

    Orthogonal<T> p() const { return form_.p(); }

private:
    Orthogonal<T> outer_q() const { return {{copy_}, tau_, false, false, triangles_}; }

    bool is_very_tall_;
    BidiagonalForm<T> form_;
    Matrix<T> copy_, triangles_;
    T* tau_;
    Scratch scratch_;
};

template <class T>
void copy_real(const Matrix<Real<T>>& from, const Matrix<T>& to) {
    if constexpr (!is_complex<T>) return copy(from, to);
    for (Index j = 0; j < to.cols; ++j)
        for (Index i = 0; i < to.rows; ++i) to(i, j) = from(i, j);
}

}  // namespace hpc::lapack
