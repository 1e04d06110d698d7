// Householder's reductions keep the small values of a badly scaled matrix only if they meet its large rows and columns
// first (Powell and Reid, 1969; Cox and Higham, 1998). LAPACK leaves that to luck. Here a scan finds how the matrix is
// scaled, and the drivers sort it if need be. For most well-scaled matrices the scan reads O(m + n) entries.
#pragma once

#include "src/lapack/dense.hpp"
#include "src/lapack/scratch.hpp"

namespace hpc::lapack {

// A permutation, as exchanges of each place k with partners[k], in turn.
struct Exchanges {
    Index count = 0;
    Index* partners = nullptr;

    bool is_identity() const {
        for (Index k = 0; k < count; ++k)
            if (partners[k] != k) return false;
        return true;
    }
    template <class T>
    void apply_to_rows(const Matrix<T>& a) const {
        exchange_rows(a, true);
    }
    template <class T>
    void undo_in_rows(const Matrix<T>& a) const {
        exchange_rows(a, false);
    }

private:
    template <class T>
    [[gnu::noinline]] void exchange_rows(const Matrix<T>& a, bool forwards) const {
        if (a.empty() || count == 0) return;
        const auto in_turn = [&](const auto& exchange) {
            for (Index done = 0; done < count; ++done)
                if (const Index k = forwards ? done : count - 1 - done; partners[k] != k) exchange(k, partners[k]);
        };
        if (a.col_step == 1) return in_turn([&](Index i, Index k) { swap(a.cols, a.row(i), a.row(k)); });
        for (Index j = 0; j < a.cols; ++j) in_turn([&](Index i, Index k) { std::swap(a(i, j), a(k, j)); });
    }
};

// How a matrix is scaled, and the order that suits it. If there is no memory, the order stays as it is.
template <class T>
class Grading {
public:
    enum Shape {
        hermitian,  // its lower triangle. Rows and columns both follow `rows`
        square,     // or a little taller
        tall,       // to be reduced to a triangle by QR, which only the order of the rows can harm
    };

    Grading(const Matrix<const T>& a, Shape shape, Real<T> largest);

    bool reorders() const { return !rows.is_identity() || !cols.is_identity(); }
    // Room to record the column exchanges of the bidiagonal reduction. It has none if the matrix is evenly scaled.
    Exchanges room_for_pivots() const { return pivots_; }

    // Whether LAPACK's vectors, found without sorting, keep enough digits for programs to depend on their signs.
    bool has_meaningful_signs() const { return spread_ <= 26; }

    Exchanges rows, cols;
    Real<T> noise = 0;  // as in spectral/problems.hpp

private:
    bool is_even() const;
    void sort();

    Matrix<const T> a_;
    Shape shape_;
    Real<T> largest_;
    int spread_ = 0;  // in bits, between the largest and the least of the rows or columns that are not zero
    Exchanges pivots_;
    std::optional<Scratch> scratch_;
};

// Gives each column of U the sign, or the phase, of that column of the model. The rows of W are adjusted so that U W is
// unchanged.
template <class T>
void match_signs(const Matrix<const T>& model, const Matrix<T>& u, const Matrix<T>& w) {
    for (Index j = 0; j < model.cols; ++j) {
        const T overlap = dot<T>(u.rows, u.column(j), model.column(j));
        if (!has_reciprocal(overlap)) continue;
        const T phase = divide(overlap, T(modulus(overlap)));
        scale(u.rows, phase, u.column(j));
        if (w.rows > 0) scale(w.cols, conj(phase), w.row(j));
    }
}

}  // namespace hpc::lapack
