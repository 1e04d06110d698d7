// Eigenproblems of tridiagonal and band matrices, and the SVD of a bidiagonal one.
#pragma once

#include <numeric>

#include "src/abi/symmetric.hpp"
#include "src/lapack/eigen/banded.hpp"
#include "src/lapack/spectral/by_blocks.hpp"

namespace hpc::abi {

// `compz` says whether Z is left alone, replaced by the vectors, or multiplied by them.
template <class T>
int solve_tridiagonal(Letter compz, Index n, Real<T>* d, Real<T>* e, T* z, Index ldz) {
    const lapack::Vectors<T> vectors{square_if(!compz.is('n'), z, n, ldz), compz.is('v')};
    return lapack::is_finite_or_spoiled(n, d, e) && lapack::solve<T>({n, d, e}, vectors) ? 0 : 1;
}

template <class T, class Int>
void sterf(const Call& call, Index n, T* d, T* e, Int* info) {
    if (Checks(call, info).size("n", n) || n == 0) return;
    *info = solve_tridiagonal<T>(Letter('n'), n, d, e, nullptr, 0);
}

template <class T, class Int>
void steqr(const Call& call, Letter compz, Index n, Real<T>* d, Real<T>* e, T* z, Index ldz, Real<T>* /*work*/,
           Int* info) {
    const Checks bad(call, info);
    if (bad.letter("compz", compz, "niv") || bad.size("n", n) || is_bad_square(bad, "ldz", ldz, n, !compz.is('n')))
        return;
    *info = solve_tridiagonal(compz, n, d, e, z, ldz);
}

template <class T, class Int>
void stedc(const Call& call, Letter compz, Index n, Real<T>* d, Real<T>* e, T* z, Index ldz, T* work, Index lwork,
           Real<T>* rwork, Index lrwork, Int* iwork, Index liwork, Int* info) {
    const Checks bad(call, info);
    const bool with_vectors = !compz.is('n');
    if (bad.letter("compz", compz, "niv") || bad.size("n", n) || bad.leading("ldz", ldz, with_vectors ? n : 0, n))
        return;
    const auto x = double(n);
    const double levels = std::ceil(std::log2(std::fmax(x, 1)));
    const double reals = !with_vectors || n <= 1 ? 1
                         : compz.is('i')         ? 1 + x * (4 + parts<T> * x)
                                                 : 1 + x * (3 + 2 * levels + 4 * x);
    const double integers = !with_vectors || n <= 1 ? 1 : compz.is('i') ? 3 + 5 * x : 6 + x * (6 + 5 * levels);
    const double least_reals = with_vectors ? 2 * (x - 1) : 1;
    const double elements = compz.is('v') ? x * x : 1;
    Works<T, Int>{work, lwork, rwork, lrwork, iwork, liwork}.run(
        bad, {is_complex<T> ? 1 : least_reals, least_reals, 1}, {is_complex<T> ? elements : reals, reals, integers},
        [&] { *info = solve_tridiagonal(compz, n, d, e, z, ldz); });
}

// stev has no `iwork`, and is not told the length of `work`.
template <class T, class Int>
void stevd(const Call& call, Letter jobz, Index n, T* d, T* e, T* z, Index ldz, T* work, Index lwork,
           std::type_identity_t<Int>* iwork, Index liwork, Int* info) {
    const Checks bad(call, info);
    if (bad.letter("jobz", jobz, "nv") || bad.size("n", n) || is_bad_square(bad, "ldz", ldz, n, jobz.is('v'))) return;
    const auto compute = [&] { *info = solve_tridiagonal(jobz.is('v') ? Letter('i') : jobz, n, d, e, z, ldz); };
    const auto x = double(n);
    const Sizes sizes = n > 1 && jobz.is('v') ? Sizes{1 + x * (4 + x), 0, 3 + 5 * x} : Sizes{1, 0, 1};
    if (iwork == nullptr) compute();
    else Works<T, Int>{work, lwork, nullptr, 0, iwork, liwork}.run(bad, sizes, sizes, compute);
}

// The solver behind stevr and stemr, after their checks.
template <class T, class Int>
int solve_some(const lapack::Tridiagonal<Real<T>>& t, const lapack::Selection<Real<T>>& selection, Int* m, Real<T>* w,
               const Matrix<T>& z, Real<T>* work) {
    Index count = selection.is_by_rank() ? selection.ranks.size() : 0;
    const bool is_finite = std::isfinite(lapack::largest_in_chain(t.n, t.d, t.e));
    const bool solved = t.n == 0 || (is_finite && lapack::solve_selected(t, Real<T>(1), selection, count, w,
                                                                         lapack::real_part_room(z), work));
    const Matrix<T> found = z.left_of(z.rows > 0 ? count : 0);
    if (is_finite) lapack::widen(found);
    else std::fill_n(w, count, lapack::not_a_number<Real<T>>), lapack::fill(found, lapack::not_a_number<Real<T>>);
    *m = Int(count);
    return solved ? 0 : 1;
}

template <class T, class Int>
void stevr(const Call& call, Letter jobz, Letter range, Index n, T* d, T* e, T vl, T vu, Index il, Index iu, T abstol,
           Int* m, T* w, T* z, Index ldz, Int* isuppz, T* work, Index lwork, Int* iwork, Index liwork, Int* info) {
    const Checks bad(call, info);
    const Subset<T> subset{range, vl, vu, il, iu, abstol};
    if (bad.letter("jobz", jobz, "nv") || bad.letter("range", range, "avi") || bad.size("n", n) ||
        subset.is_bad(bad, n) || is_bad_square(bad, "ldz", ldz, n, jobz.is('v')))
        return;
    const Sizes sizes{20 * double(n), 0, 10 * double(n)};
    Works<T, Int>{work, lwork, nullptr, 0, iwork, liwork}.run(bad, sizes, sizes, [&] {
        *info = solve_some<T>({n, d, e}, subset.selection(n), m, w, square_if(jobz.is('v'), z, n, ldz), work);
        if (jobz.is('v') && *m == n && !range.is('v')) put_supports(matrix_of(z, n, n, ldz), isuppz);
    });
}

// The values always have the relative accuracy that `tryrac` asks for.
template <class T, class Int>
void stemr(const Call& call, Letter jobz, Letter range, Index n, Real<T>* d, Real<T>* e, Real<T> vl, Real<T> vu,
           Index il, Index iu, Int* m, Real<T>* w, T* z, Index ldz, Index nzc, Int* isuppz, Int* /*tryrac*/,
           Real<T>* work, Index lwork, Int* iwork, Index liwork, Int* info) {
    const Checks bad(call, info);
    const bool with_vectors = jobz.is('v');
    const Subset<Real<T>> subset{range, vl, vu, il, iu, 0};
    if (bad.letter("jobz", jobz, "nv") || bad.letter("range", range, "avi") || bad.size("n", n) ||
        subset.is_bad(bad, n) || is_bad_square(bad, "ldz", ldz, n, with_vectors))
        return;
    const lapack::Tridiagonal<Real<T>> t{n, d, e};
    const Sizes sizes{(with_vectors ? 18 : 12) * double(n), 0, (with_vectors ? 10 : 8) * double(n)};
    const auto columns = [&] {
        if (!with_vectors || n == 0 || !range.is('v')) return with_vectors ? subset.selection(n).ranks.size() : 0;
        return std::isfinite(lapack::largest_in_chain(n, d, e)) ? t.count_up_to(vu) - t.count_up_to(vl) : 0;
    };
    Works<Real<T>, Int>{work, lwork, nullptr, 0, iwork, liwork}.run(bad, sizes, sizes, [&] {
        if (nzc == -1 || bad.at_least("nzc", nzc, columns())) return;
        *info = solve_some<T>(t, subset.selection(n), m, w, square_if(with_vectors, z, n, ldz), work);
        if (with_vectors) put_supports(matrix_of(z, n, *m, ldz), isuppz);
        std::fill(w + *m, w + n, Real<T>(0));  // as LAPACK does, and SciPy returns all of w
    });
    if (nzc == -1 && *info == 0) *z = Real<T>(columns());
}

template <class T, class Int>
void stebz(const Call& call, Letter range, Letter order, Index n, T vl, T vu, Index il, Index iu, T abstol, const T* d,
           const T* e, Int* m, Int* nsplit, T* w, Int* iblock, Int* isplit, T* work, Int* iwork, Int* info) {
    const Checks bad(call, info);
    const Subset<T> subset{range, vl, vu, il, iu, abstol};
    if (bad.letter("range", range, "avi") || bad.letter("order", order, "be") || bad.size("n", n) ||
        (range.is('v') && bad.unless(std::isgreater(vu, vl), "vu", "must be more than vl")) || subset.is_bad(bad, n))
        return;
    const lapack::SplitTridiagonal<T> t{n, d, e, iblock, isplit};
    *m = 0;
    if (n == 0) return;
    *nsplit = Int(t.split());
    if (!std::isfinite(lapack::largest_in_chain(n, d, e))) {
        *info = 4;  // the eigenvalues cannot be enclosed
        return;
    }
    *m = Int(t.find_values(*nsplit, subset.selection(n), w, work));
    if (order.is('b') || *nsplit == 1) return;
    std::iota(iwork, iwork + *m, Int(0));
    std::sort(iwork, iwork + *m, [&](Int i, Int j) { return std::pair(w[i], i) < std::pair(w[j], j); });
    for (Index i = 0; i < *m; ++i) work[i] = w[iwork[i]], iwork[i] = iblock[iwork[i]];
    std::copy_n(work, *m, w);
    std::copy_n(iwork, *m, iblock);
}

template <class T, class Int>
void stein(const Call& call, Index n, const Real<T>* d, const Real<T>* e, Index m, const Real<T>* w, const Int* iblock,
           const Int* isplit, T* z, Index ldz, Real<T>* work, Int* /*iwork*/, Int* ifail, Int* info) {
    const Checks bad(call, info);
    if (bad.size("n", n) || bad.within("m", m, 0, n) || bad.leading("ldz", ldz, n, n)) return;
    for (Index j = 1; j < m; ++j)
        if (bad.unless(iblock[j] >= iblock[j - 1], "iblock", "must be ascending") ||
            bad.unless(iblock[j] > iblock[j - 1] || !(w[j] < w[j - 1]), "w", "must be ascending within each block"))
            return;
    if (m == 0 || bad.within("iblock", iblock[0], 1, n) || bad.within("iblock", iblock[m - 1], 1, n)) return;
    std::fill_n(ifail, m, Int(0));
    const Matrix<T> vectors = matrix_of(z, n, m, ldz);
    *info = Int(lapack::SplitTridiagonal<Real<T>>{n, d, e, iblock, isplit}.find_vectors(
        w, lapack::real_part_room(vectors), ifail, work));
    lapack::widen(vectors);
}

template <class Int>
bool is_bad_half_band(const Checks<Int>& bad, Uplo uplo, Index n, Index kd, Index ldab) {
    return bad.option("uplo", uplo) || bad.size("n", n) || bad.size("kd", kd) || bad.at_least("ldab", ldab, kd + 1);
}

template <class T, class Int>
void sbtrd(const Call& call, Letter vect, Uplo uplo, Index n, Index kd, T* ab, Index ldab, Real<T>* d, Real<T>* e, T* q,
           Index ldq, T* /*work*/, Int* info) {
    const Checks bad(call, info);
    if (bad.letter("vect", vect, "nvu") || is_bad_half_band(bad, uplo, n, kd, ldab) ||
        (!vect.is('n') && is_bad_square(bad, "ldq", ldq, n)) || n == 0)
        return;
    if (vect.is('v')) lapack::set_identity(matrix_of(q, n, n, ldq));
    lapack::HermitianBand<T>{half_band_of(ab, uplo, n, kd, ldab), kd, uplo == Uplo::lower}.tridiagonalize(
        d, e, square_if(!vect.is('n'), q, n, ldq));
}

// sbev has no `iwork`, and is not told the lengths of the others.
template <class T, class Int>
void sbevd(const Call& call, Letter jobz, Uplo uplo, Index n, Index kd, T* ab, Index ldab, Real<T>* w, T* z, Index ldz,
           T* work, Index lwork, Real<T>* rwork, Index lrwork, std::type_identity_t<Int>* iwork, Index liwork,
           Int* info) {
    const Checks bad(call, info);
    if (bad.letter("jobz", jobz, "nv") || is_bad_half_band(bad, uplo, n, kd, ldab) ||
        is_bad_square(bad, "ldz", ldz, n, jobz.is('v')))
        return;
    const auto compute = [&] {
        const lapack::HermitianBand<T> band{half_band_of(ab, uplo, n, kd, ldab), kd, uplo == Uplo::lower};
        *info = n == 0 || band.solve(w, square_if(jobz.is('v'), z, n, ldz),
                                     is_complex<T> ? rwork : as_reals(work) + n - 1, work)
                    ? 0
                    : 1;
    };
    const auto x = double(n);
    const double most = 1 + x * (5 + 2 * x);
    const Sizes sizes = n <= 1         ? Sizes{1, 1, 1}
                        : jobz.is('n') ? Sizes{is_complex<T> ? x : 2 * x, x, 1}
                                       : Sizes{is_complex<T> ? 2 * x * x : most, most, 3 + 5 * x};
    if (iwork == nullptr) compute();
    else Works<T, Int>{work, lwork, rwork, lrwork, iwork, liwork}.run(bad, sizes, sizes, compute);
}

template <class T, class Int>
void bdsqr(const Call& call, Uplo uplo, Index n, Index ncvt, Index nru, Index ncc, Real<T>* d, Real<T>* e, T* vt,
           Index ldvt, T* u, Index ldu, T* c, Index ldc, Real<T>* work, Int* info) {
    const Checks bad(call, info);
    if (bad.option("uplo", uplo) || bad.size("n", n) || bad.size("ncvt", ncvt) || bad.size("nru", nru) ||
        bad.size("ncc", ncc) || bad.leading("ldvt", ldvt, ncvt > 0 ? n : 0, n) || bad.leading("ldu", ldu, nru, n) ||
        bad.leading("ldc", ldc, ncc > 0 ? n : 0, n) || n == 0)
        return;
    const auto solve = [&](Real<T>* own_d, Real<T>* own_e, const Matrix<T>& left, const Matrix<T>& right) {
        const auto vectors = [](const Matrix<T>& each) {
            return lapack::multiplied(each.rows > 0 ? each : lapack::no_vectors<T>());
        };
        return lapack::solve<T>(
            {.n = n, .d = own_d, .e = own_e, .lower = uplo == Uplo::lower, .resolves_every_gap = true}, vectors(left),
            vectors(right));
    };
    const Matrix<T> c_rows = matrix_of(c, n, ncc, ldc).transposed();
    bool solved = lapack::is_finite_or_spoiled(n, d, e);
    // U and C take the same transformations, so with both the problem is solved twice.
    if (solved && nru > 0 && ncc > 0 && n > 1) {
        std::copy_n(e, n - 1, std::copy_n(d, n, work));
        // Divide and conquer rounds otherwise without V, so a row of zeros stands in for that.
        const Matrix<T> zeros = matrix_of(reinterpret_cast<T*>(work + 2 * n - 1), n, ncvt > 0 && n > 2 ? 1 : 0, n);
        lapack::set_zero(zeros);
        solved = solve(work, work + n, c_rows, zeros.transposed());
    }
    *info =
        solved && solve(d, e, nru > 0 ? matrix_of(u, nru, n, ldu) : c_rows, matrix_of(vt, n, ncvt, ldvt).transposed())
            ? 0
            : 1;
}

}  // namespace hpc::abi
