// Fortran's letters and CBLAS's enumerations, decoded into one form. The values are CBLAS's.
#pragma once

#include <cstdint>
#include <string_view>

#include "src/core/matrix.hpp"

// The exported functions are defined with hpcblas's own types, so the header's prototypes must not be seen here.
using blasint = int;
using CBLAS_INDEX = std::size_t;
using CBLAS_LAYOUT = int;
using CBLAS_TRANSPOSE = int;
using CBLAS_UPLO = int;
using CBLAS_DIAG = int;
using CBLAS_SIDE = int;
using CBLAS_IDENTIFIER = int;

namespace hpc::abi {

enum class Layout { row_major = 101, column_major };
enum class Trans { none = 111, transpose, adjoint, conjugate };
enum class Uplo { upper = 121, lower };
enum class Diag { non_unit = 131, unit };
enum class Side { left = 141, right };
enum class Identifier { a = 161, b };
inline constexpr Index prepacked = 151;

inline Layout to_layout(int value) { return Layout{value}; }
inline Trans to_trans(int value) { return Trans{value}; }
inline Uplo to_uplo(int value) { return Uplo{value}; }
inline Diag to_diag(int value) { return Diag{value}; }
inline Side to_side(int value) { return Side{value}; }
inline Identifier to_identifier(int value) { return Identifier{value}; }

// `first` for the first of the lower-case letters, and so on. Any other letter gives an invalid value.
template <class Option, std::size_t Size>
[[gnu::always_inline]] inline Option from_letter(char letter, const char (&letters)[Size], Option first) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i + 1 < Size; ++i)
        if ((letter | ' ') == letters[i]) return Option(int(first) + i);
    return Option{};
}

inline Layout layout_letter(char letter) { return from_letter(letter, "rc", Layout::row_major); }
inline Trans trans_letter(char letter) { return from_letter(letter, "ntcr", Trans::none); }
inline Uplo uplo_letter(char letter) { return from_letter(letter, "ul", Uplo::upper); }
inline Diag diag_letter(char letter) { return from_letter(letter, "nu", Diag::non_unit); }
inline Side side_letter(char letter) { return from_letter(letter, "lr", Side::left); }

// An option of LAPACK's that has no enumeration in CBLAS. It is compared with lower-case letters.
class Letter {
public:
    explicit Letter(char letter) : lower_(letter >= 'A' && letter <= 'Z' ? char(letter | ' ') : letter) {}
    bool is(char letter) const { return lower_ == letter; }
    bool is_one_of(std::string_view letters) const { return letters.find(lower_) != std::string_view::npos; }

private:
    char lower_;
};

inline bool is_valid(Layout value) { return value == Layout::row_major || value == Layout::column_major; }
inline bool is_valid(Trans value) { return value >= Trans::none && value <= Trans::conjugate; }
inline bool is_valid(Uplo value) { return value == Uplo::upper || value == Uplo::lower; }
inline bool is_valid(Diag value) { return value == Diag::non_unit || value == Diag::unit; }
inline bool is_valid(Side value) { return value == Side::left || value == Side::right; }
inline bool is_valid(Identifier value) { return value == Identifier::a || value == Identifier::b; }

inline bool transposes(Trans trans) { return trans == Trans::transpose || trans == Trans::adjoint; }
inline bool conjugates(Trans trans) { return trans >= Trans::adjoint; }

// Whether the rows of op(A) are contiguous.
inline bool by_rows(Layout layout, Trans trans = Trans::none) {
    return (layout == Layout::row_major) != transposes(trans);
}

// Whether the triangle is the lower one when the array is read as column-major.
inline bool stored_lower(Layout layout, Uplo uplo) { return (uplo == Uplo::lower) != by_rows(layout); }

template <class T>
HPC_INLINE Matrix<T> matrix_of(T* a, Index rows, Index cols, Index ld, bool rows_contiguous = false) {
    return {rows_contiguous ? View<T>{a, ld, 1} : View<T>{a, 1, ld}, rows, cols};
}

// With a negative increment, the first element is the last in memory.
template <class T>
Strided<T> vector_of(T* x, Index n, Index increment) {
    return {increment < 0 && n > 0 ? x - (n - 1) * increment : x, increment};
}

template <class T>
Triangular<T> triangular_of(const T* a, Index n, Index lda, Layout layout, Uplo uplo, Trans trans, Diag diag) {
    return {matrix_of(a, n, n, lda, by_rows(layout, trans)), (uplo == Uplo::lower) != transposes(trans),
            conjugates(trans), diag == Diag::unit};
}

}  // namespace hpc::abi
