// Whole nonsymmetric eigenproblems, of a matrix or of a pencil. Input that is not finite gives NaN results, and fails.
#pragma once

#include "src/lapack/schur/form.hpp"
#include "src/lapack/schur/hessenberg.hpp"

namespace hpc::lapack {

template <class T>
struct Eigenproblem {
    using R = Real<T>;

    Matrix<T> a, b;         // B has no rows for a matrix
    Matrix<T> left, right;  // Schur vectors or eigenvectors, with no rows if they are not wanted
    Spectrum<T> spectrum;
    R* records;  // room for a Balance, and for a second with B
    T* room;     // n elements, and for eigenvectors 2 n reals

    // dgees and dgges, without sorting. A matrix has its Schur vectors in `right`.
    [[nodiscard]] Failure find_schur_form() const;
    // dggev.
    [[nodiscard]] Failure find_pencil_vectors() const;

    // What dgeevx has beyond dgeev. The condition numbers are not wanted if null, and `sep` needs n (n + 2) more room.
    struct Expert {
        bool permutes = true, scales = true;
        R *s = nullptr, *sep = nullptr;
        R* norm = nullptr;  // of the balanced matrix
        Range span = {};
    };
    // dgeevx. The vectors have length 1, and their largest entry is real.
    [[nodiscard]] Failure find_vectors(Expert& expert) const;
};

}  // namespace hpc::lapack
