// A matrix that is packed once and then multiplies many others.
#pragma once

#include "multiply.hpp"

namespace hpcblas {

enum class Side { left, right };

namespace detail {

// A view as the BLAS can address it: in place if possible, and otherwise as a column-major copy.
template <class T>
class Addressable {
public:
    template <class View>
    Addressable(const View& m, bool may_transpose) : blas_(as_blas<T>(m)) {
        if (blas_ && (may_transpose || blas_->trans == no_transpose)) return;
        copy_ = allocate<std::remove_const_t<T>>(m.rows() * m.cols());
        blas_ = copy_ ? as_blas<T>(copy(m, col_major(copy_.get(), m.rows(), m.cols()))) : std::nullopt;
    }

    // Empty if there was no memory for the copy.
    const std::optional<BlasMatrix<T>>& blas() const { return blas_; }
    bool is_copy() const { return copy_ != nullptr; }

private:
    std::optional<BlasMatrix<T>> blas_;
    std::unique_ptr<std::remove_const_t<T>[]> copy_;
};

}  // namespace detail

// Owns a copy of the matrix, laid out for the kernels of this process. An operand on the right is kept transposed, so
// that the packed matrix is always the one that fills the vectors.
template <detail::BlasType T, Side Where>
class Packed {
public:
    using value_type = T;
    static constexpr std::size_t static_rows = dynamic, static_cols = dynamic;

    // Takes a view. pack_left and pack_right take any Matrix.
    template <class View>
    Packed(std::in_place_t /*from_view*/, const View& matrix) : rows_(matrix.rows()), cols_(matrix.cols()) {
        const detail::Addressable<const T> source(oriented(matrix), true);
        const auto& blas = source.blas();
        if (!blas) return;
        const auto [m, k] = extents();
        buffer_ = detail::allocate<T>(Blas::packed_size(detail::operand_a, m, 0, k) / sizeof(T) + 1);
        if (buffer_)
            Blas::pack(detail::column_major_order, detail::operand_a, blas->trans, m, 0, k, T(1), blas->data, blas->ld,
                       buffer_.get());
    }

    std::size_t rows() const { return rows_; }
    std::size_t cols() const { return cols_; }
    // False if there was no memory, or after a move.
    explicit operator bool() const { return buffer_ != nullptr; }

    // For multiply_add, which has checked the extents.
    template <class Other, class C>
    Status apply(const Other& other, const C& c) const {
        if (!buffer_)
            return Status::failure("multiply_add: the packed matrix is empty: %s",
                                   "it was moved from, or had no memory");
        const auto out = oriented(c);
        const detail::Addressable<const T> b(oriented(other), true);
        const detail::Addressable<T> target(out, false);
        const auto& from = b.blas();
        const auto& to = target.blas();
        if (!from || !to) return Status::failure("multiply_add: no memory to copy %s", from ? "C" : "the operand");
        const auto [m, k] = extents();
        Blas::compute(detail::column_major_order, detail::already_packed, from->trans, m, detail::Int(out.cols()), k,
                      buffer_.get(), 0, from->data, from->ld, T(1), to->data, to->ld);
        if (target.is_copy()) detail::copy(col_major(to->data, out.rows(), out.cols()), out);
        return {};
    }

private:
    using Blas = detail::Blas<T>;

    template <class M>
    static auto oriented(M& matrix) {
        if constexpr (Where == Side::left) return view(matrix);
        else return transpose(matrix);
    }
    std::array<detail::Int, 2> extents() const {
        return {detail::Int(Where == Side::left ? rows_ : cols_), detail::Int(Where == Side::left ? cols_ : rows_)};
    }

    std::size_t rows_, cols_;
    std::unique_ptr<T[]> buffer_;
};

// To be A in C += A B. Fastest with a column-major C.
template <Matrix M>
Packed<value_of<M>, Side::left> pack_left(M&& a) {
    return {std::in_place, view(a)};
}

// To be B in C += A B. Fastest with a row-major C.
template <Matrix M>
Packed<value_of<M>, Side::right> pack_right(M&& b) {
    return {std::in_place, view(b)};
}

template <class T, Matrix B, Matrix C>
Status multiply_add(const Packed<T, Side::left>& a, B&& b, C&& c) {
    const Status status = detail::check_extents(a, view(b), view(c));
    return status ? a.apply(view(b), view(c)) : status;
}

template <class T, Matrix A, Matrix C>
Status multiply_add(A&& a, const Packed<T, Side::right>& b, C&& c) {
    const Status status = detail::check_extents(view(a), b, view(c));
    return status ? b.apply(view(a), view(c)) : status;
}

}  // namespace hpcblas
