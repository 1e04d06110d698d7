// The checks that LAPACK's routines share, and their workspace queries. The routines take their scratch memory from the
// library's own workspace, and use the caller's only if allocation fails.
#pragma once

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <limits>

#include "src/abi/call.hpp"
#include "src/lapack/dense.hpp"

namespace hpc::abi {

// One work array. Sizes are doubles, which cannot overflow.
struct Work {
    const char* length_name;
    Index length;
    double least;    // the smallest length that is accepted
    double offered;  // in answer to a query: about what LAPACK asks for
};

// LAPACK's blocked routines ask for a block size times the columns. Programs reuse that answer for their next call, so
// it is kept.
inline Work blocked_work(Index length, Index least, Index columns) {
    constexpr double usual_block = 32;
    return {"lwork", length, double(least), std::max(std::min(usual_block * double(columns), 0x1p30), double(least))};
}

inline Work exact_work(const char* length_name, Index length, double least) {
    return {length_name, length, least, least};
}

// In single precision a workspace query rounds `lwork` up, never down.
template <class T>
void put_size(T* work, double size) {
    size = std::max(size, 1.0);
    if constexpr (std::is_integral_v<T>) {
        *work = T(size);
    } else {
        const auto rounded = Real<T>(size);
        *work = rounded < size ? std::nextafter(rounded, std::numeric_limits<Real<T>>::max()) : rounded;
    }
}

// Checks the lengths, and runs compute() unless one is bad or the call is a query. tell() then stores the optimal
// sizes.
template <class Int, class Compute, class Tell>
void with_work(const Checks<Int>& bad, std::initializer_list<Work> arrays, const Compute& compute, const Tell& tell) {
    bool is_query = false;
    for (const Work& array : arrays) is_query = is_query || array.length == -1;
    for (const Work& array : arrays) {
        // The size must still fit the integer after rounding up to a float.
        constexpr double limit = double(std::numeric_limits<Int>::max()) * (1 - 0x1p-23);
        if (is_query ? bad.too_large(array.offered >= limit, array.length_name)
                     : bad.at_least(array.length_name, array.length, Index(std::clamp(array.least, 1.0, 0x1p62))))
            return;
    }
    if (!is_query) compute();
    tell();
}

template <class Int, class T, class Compute>
void with_work(const Checks<Int>& bad, T* work, const Work& array, const Compute& compute) {
    with_work(bad, {array}, compute, [&] { put_size(work, array.offered); });
}

inline double lu_flops(double m, double n) { return m < n ? lu_flops(n, m) : m * n * n - n * n * n / 3; }

template <class Int>
bool is_bad_system(const Checks<Int>& bad, Index n, Index nrhs, Index lda, Index ldb) {
    return bad.size("n", n) || bad.size("nrhs", nrhs) || bad.leading("lda", lda, n, n) ||
           bad.leading("ldb", ldb, n, nrhs);
}

template <class Int>
bool is_bad_triangle(const Checks<Int>& bad, Uplo uplo, Index n, Index lda) {
    return bad.option("uplo", uplo) || bad.size("n", n) || bad.leading("lda", lda, n, n);
}

template <class T>
Matrix<T> square_if(bool wanted, T* a, Index n, Index ld) {
    return wanted ? matrix_of(a, n, n, ld) : Matrix<T>(lapack::no_vectors<std::remove_const_t<T>>());
}

template <class Int>
bool is_bad_square(const Checks<Int>& bad, const char* ld_name, Index ld, Index n, bool wanted = true) {
    return bad.leading(ld_name, ld, wanted ? n : min(n, 1), n);
}

// LAPACK's band storage of one triangle is a full matrix with leading dimension ldab - 1.
template <class T>
Matrix<T> half_band_of(T* ab, Uplo uplo, Index n, Index kd, Index ldab) {
    return matrix_of(uplo == Uplo::lower ? ab : ab + kd, n, n, ldab - 1);
}

inline lapack::Op op_of(Trans trans) { return {.transpose = transposes(trans), .conjugate = conjugates(trans)}; }

// For real data the adjoint is the transpose.
template <class T, class Int>
bool is_bad_adjoint(const Checks<Int>& bad, Trans trans, const char* name = "trans") {
    const bool suits = trans == Trans::none || trans == Trans::adjoint || (!is_complex<T> && trans == Trans::transpose);
    return bad.option(name, suits ? trans : Trans{});
}

}  // namespace hpc::abi
