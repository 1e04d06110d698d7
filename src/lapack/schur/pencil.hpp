// A matrix A, or a pencil (A, B), on its way to Schur form. All that is done to it is Q' A Z and Q' B Z. A matrix has
// no B, and then Q is Z. In the real Schur form, each pair of complex eigenvalues has a 2 x 2 block on the diagonal.
#pragma once

#include "src/lapack/schur/steps.hpp"
#include "src/lapack/scratch.hpp"

namespace hpc::lapack {

// alpha / beta.
template <class T>
struct Eigenvalue {
    Complex<Real<T>> alpha;
    T beta;
};

// Eigenvalues in LAPACK's arrays. `imaginary` is for real types, and `beta` for pencils.
template <class T>
struct Spectrum {
    T* alpha;
    Real<T>* imaginary;
    T* beta;

    void set(Index i, const Eigenvalue<T>& value) const {
        if constexpr (is_complex<T>) alpha[i] = value.alpha;
        else alpha[i] = value.alpha.re, imaginary[i] = value.alpha.im;
        if (beta != nullptr) beta[i] = value.beta;
    }
    Eigenvalue<T> operator[](Index i) const {
        return {{real(alpha[i]), is_complex<T> ? imag(alpha[i]) : imaginary[i]}, beta != nullptr ? beta[i] : T(1)};
    }
};

// The order of the diagonal block that starts at row i, and of the one that ends before it.
template <class T>
Index block_at(const Matrix<T>& a, Index i) {
    return !is_complex<std::remove_const_t<T>> && i + 1 < a.rows && real(a(i + 1, i)) != 0 ? 2 : 1;
}
template <class T>
Index block_before(const Matrix<T>& a, Index i) {
    return i >= 2 ? block_at(a, i - 2) : 1;
}

// The eigenvalue of the diagonal block at that row. A pair has the positive imaginary part first. B may have no rows.
template <class T>
Eigenvalue<T> eigenvalue_of(const Matrix<const T>& a, const Matrix<const T>& b, Index first, Index size);

// Whether each eigenvalue is chosen: by LAPACK's logicals, or all of them. One of a pair stands for both.
struct Choice {
    std::optional<Integers> flags;

    bool has_block(Index first, Index size) const {
        return !flags || (*flags)[first] != 0 || (*flags)[first + size - 1] != 0;
    }

    template <class T>
    Index count_in(const Matrix<T>& a) const {
        Index count = 0;
        for (Index i = 0; i < a.rows; i += block_at(a, i)) count += has_block(i, block_at(a, i)) ? block_at(a, i) : 0;
        return count;
    }
};

template <class T>
struct Pencil {
    // A matrix that is not wanted has no rows.
    Matrix<T> a, b = no_vectors<T>(), q = no_vectors<T>(), z = no_vectors<T>();
    // The rows and columns that are kept up to date: all, or for eigenvalues alone only those that still matter.
    Range kept{0, a.rows};

    Index order() const { return a.rows; }
    bool has_b() const { return b.rows > 0; }
    // Calls visit with A, and then with B if there is one.
    template <class Visit>
    HPC_INLINE void for_matrices(const Visit& visit) const {
        visit(a);
        if (has_b()) visit(b);
    }

    // mix_rows applies U' to the rows from `first` on, in the columns from `from` on. The other applies U to columns,
    // in the rows before `until`.
    void mix_rows(const Small<T>& u, Index first, Index from) const {
        for_matrices([&](const Matrix<T>& each) { u.mix(each.cols_in({from, kept.end}).transposed(), first, true); });
        u.mix(q, first);
    }
    void mix_columns(const Small<T>& u, Index first, Index until) const {
        for_matrices([&](const Matrix<T>& each) { u.mix(each.rows_in({kept.begin, until}), first); });
        u.mix(z, first);
    }

    // Each zeroes B(i + 1, i) with one rotation.
    void restore_b_by_rows(Index i, Index from) const;
    void restore_b_by_columns(Index i, Index until) const;

    // Gives the diagonal block at that row LAPACK's standard form. A 2 x 2 block with real eigenvalues is split.
    void standardize(Index first, Index size) const;
    Eigenvalue<T> eigenvalue(Index first, Index size) const { return eigenvalue_of<T>(a, b, first, size); }
    void list_eigenvalues(Range span, const Spectrum<T>& spectrum) const;

    // dtrexc and dtgexc: moves the block at `here` so that it starts at `to`, which must not cut another. It fails
    // where two blocks are too close to be exchanged stably. `here` is left where the block is.
    [[nodiscard]] bool move_block(Index& here, Index to) const;
    // dtrsen and dtgsen: moves the chosen blocks to the top.
    [[nodiscard]] bool move_to_top(const Choice& choice) const;

    // dgghrd: makes A Hessenberg within the span. B is triangular, and stays so.
    void reduce_with_b(Range span) const;

    // dhseqr and dhgeqz: from Hessenberg form within the span. Returns 0, or else the end of the rows that did not
    // converge.
    [[nodiscard]] Failure iterate(Range span, bool wants_form, const Spectrum<T>& spectrum) const;
};

// A copy of a diagonal block. Many small transformations are accumulated on it into a Q and a Z, which gemm then
// applies to the rest.
template <class T>
class Window {
public:
    void lay_out(Arena& arena, const Pencil<T>& whole, Index widest) {
        for (Matrix<T>* each : {&room_.a, &room_.z}) *each = arena.matrix<T>(widest + 1, widest + 1);
        for (Matrix<T>* each : {&room_.b, &room_.q})
            *each = arena.matrix<T>(widest + 1, whole.has_b() ? widest + 1 : 0);
        old_ = arena.array<T>(min(std::max({whole.order(), whole.q.rows, whole.z.rows}), longest_panel) * widest);
    }

    // With a border, the copy gets an extra first row and column of the identity.
    Pencil<T> open(const Pencil<T>& whole, Range span, Index border = 0) const {
        const Index order = span.size() + border;
        Pencil<T> own{room_.a.leading(order)};
        own.z = room_.z.leading(order);
        if (whole.has_b()) own.b = room_.b.leading(order), own.q = room_.q.leading(order);
        for (const Matrix<T>& each : {own.a, own.b, own.q, own.z}) set_identity(each);
        copy(whole.a.block(span, span), own.a.trailing(border), {1, Band::unlimited});
        if (whole.has_b()) copy(whole.b.block(span, span), own.b.trailing(border), upper_triangle);
        return own;
    }

    // The rows from `active` on get a gemm of their own, so that their bits are the same whether or not the Schur form
    // is wanted.
    void close(const Pencil<T>& whole, Range span, const Pencil<T>& own, Index active) const {
        const Index border = own.order() - span.size();
        const Matrix<T> z = own.z.trailing(border);
        const Matrix<T> q = whole.has_b() ? own.q.trailing(border) : z;
        copy(own.a.trailing(border), whole.a.block(span, span), {1, Band::unlimited});
        if (whole.has_b()) copy(own.b.trailing(border), whole.b.block(span, span), upper_triangle);
        whole.for_matrices([&](const Matrix<T>& each) {
            multiply(each.block({active, span.begin}, span), z);
            multiply(each.block({whole.kept.begin, active}, span), z);
            multiply(each.block(span, {span.end, whole.kept.end}).transposed(), {q, true});
        });
        if (whole.q.rows > 0) multiply(whole.q.cols_in(span), q);
        if (whole.z.rows > 0) multiply(whole.z.cols_in(span), z);
    }

private:
    static constexpr Index longest_panel = 2048;

    void multiply(const Matrix<T>& lines, const Operand<T>& u) const {
        for (const Range some : Steps({0, lines.rows}, longest_panel)) {
            const Matrix<T> part = lines.rows_in(some);
            const Matrix<T> old = part.is_column_major()
                                      ? column_major(old_, part.rows, part.cols, part.rows)
                                      : column_major(old_, part.cols, part.rows, part.cols).transposed();
            part.is_column_major() ? copy(part, old) : copy(part.transposed(), old.transposed());
            level3::multiply(1, old, u, 0, part);
        }
    }

    Pencil<T> room_{no_vectors<T>()};
    T* old_ = nullptr;
};

}  // namespace hpc::lapack
