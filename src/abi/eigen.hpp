// Symmetric and Hermitian eigenproblems. The complex routines have a real work array of their own, and the real ones
// take it from the rest of `work`.
#pragma once

#include <tuple>

#include "src/abi/orthogonal.hpp"
#include "src/lapack/eigen/hermitian.hpp"

namespace hpc::abi {

// For input that is not finite. LAPACK solves orders 1 and 2 by formulas, and gives their NaN with no failure.
inline int eigen_info(bool solved, Index n) { return solved || n <= 2 ? 0 : 1; }

template <class T>
int solve_all(Letter jobz, Uplo uplo, const Matrix<T>& a, Real<T>* w, T* work, Index lwork, Real<T>* rwork) {
    if (a.empty()) return 0;
    Real<T>* const e = is_complex<T> ? rwork : as_reals(work) + a.rows - 1;
    const auto spare = lapack::Spare::after(work, is_complex<T> ? a.rows : 2 * a.rows, lwork);
    return eigen_info(lapack::Hermitian<T>{a, uplo == Uplo::lower, work, spare}.solve(jobz.is('v'), w, e), a.rows);
}

template <class T, class Int>
void syev(const Call& call, Letter jobz, Uplo uplo, Index n, T* a, Index lda, Real<T>* w, T* work, Index lwork,
          Real<T>* rwork, Int* info) {
    const Checks bad(call, info);
    if (bad.letter("jobz", jobz, "nv") || is_bad_triangle(bad, uplo, n, lda)) return;
    with_work(bad, work, blocked_work(lwork, (is_complex<T> ? 2 : 3) * n - 1, n),
              [&] { *info = solve_all(jobz, uplo, matrix_of(a, n, n, lda), w, work, lwork, rwork); });
}

template <class T, class Int>
void syev(const Call& call, Letter jobz, Uplo uplo, Index n, T* a, Index lda, T* w, T* work, Index lwork, Int* info) {
    syev<T>(call, jobz, uplo, n, a, lda, w, work, lwork, nullptr, info);
}

// The three work arrays of the divide-and-conquer and the subset drivers.
template <class T, class Int>
struct Works {
    T* work;
    Index lwork;
    Real<T>* rwork;
    Index lrwork;
    Int* iwork;
    Index liwork;

    struct Sizes {
        double elements, reals, integers;
    };

    template <class Compute>
    void run(const Checks<Int>& bad, Sizes least, Sizes offered, const Compute& compute) const {
        const Work reals = is_complex<T> ? Work{"lrwork", lrwork, least.reals, offered.reals} : Work{"", 1, 1, 1};
        with_work(bad,
                  {{"lwork", lwork, least.elements, offered.elements},
                   reals,
                   {"liwork", liwork, least.integers, offered.integers}},
                  compute, [&] {
                      put_size(work, offered.elements);
                      if (is_complex<T>) put_size(rwork, offered.reals);
                      put_size(iwork, offered.integers);
                  });
    }
};

template <class T, class Int>
Works<T, Int> works_of(T* work, Index lwork, Real<T>* rwork, Index lrwork, Int* iwork, Index liwork, Int* /*info*/) {
    return {work, lwork, rwork, lrwork, iwork, liwork};
}

template <class T, class Int>
Works<T, Int> works_of(T* work, Index lwork, Int* iwork, Index liwork, Int* /*info*/) {
    return {work, lwork, nullptr, 0, iwork, liwork};
}

inline auto* info_of(auto... arguments) { return std::get<sizeof...(arguments) - 1>(std::tuple(arguments...)); }

template <class T>
void syevd(const Call& call, Letter jobz, Uplo uplo, Index n, T* a, Index lda, Real<T>* w, auto... rest) {
    const Checks bad(call, info_of(rest...));
    if (bad.letter("jobz", jobz, "nv") || is_bad_triangle(bad, uplo, n, lda)) return;
    const auto works = works_of(rest...);
    const auto x = double(n);
    using Sizes = typename decltype(works)::Sizes;
    const Sizes sizes = n <= 1 ? Sizes{1, 1, 1}
                        : jobz.is('n')
                            ? Sizes{is_complex<T> ? x + 1 : 2 * x + 1, x, 1}
                            : Sizes{is_complex<T> ? x * (x + 2) : 1 + x * (6 + 2 * x), 1 + x * (5 + 2 * x), 3 + 5 * x};
    works.run(bad, sizes, sizes, [&] {
        *info_of(rest...) = solve_all(jobz, uplo, matrix_of(a, n, n, lda), w, works.work, works.lwork, works.rwork);
    });
}

template <class T, class Int>
void syevr(const Call& call, Letter jobz, Letter range, Uplo uplo, Index n, T* a, Index lda, Real<T> vl, Real<T> vu,
           Index il, Index iu, Real<T> abstol, Int* m, Real<T>* w, T* z, Index ldz, Int* isuppz, auto... rest) {
    const Checks bad(call, info_of(rest...));
    const bool with_vectors = jobz.is('v');
    if (bad.letter("jobz", jobz, "nv") || bad.letter("range", range, "avi") || is_bad_triangle(bad, uplo, n, lda) ||
        (range.is('v') && bad.unless(n == 0 || std::isgreater(vu, vl), "vu", "must be more than vl")) ||
        (range.is('i') && (bad.within("il", il, 1, max(n, 1)) || bad.within("iu", iu, min(n, il), n))) ||
        bad.leading("ldz", ldz, with_vectors ? n : 0, n))
        return;
    const auto works = works_of(rest...);
    const typename decltype(works)::Sizes sizes{(is_complex<T> ? 2.0 : 26.0) * double(n), 24.0 * double(n),
                                                10.0 * double(n)};
    works.run(bad, n > 1 ? sizes : decltype(sizes){1, 1, 1}, sizes, [&] {
        Real<T> room_for_order_1[9];
        Index count = 0;
        lapack::Selection<Real<T>> selection{.ranks = range.is('i') ? Range{il - 1, iu} : Range{0, n},
                                             .tolerance = abstol};
        if (range.is('v')) std::tie(selection.low, selection.high) = std::pair(vl, vu);
        const bool solved =
            n == 0 || lapack::Hermitian<T>{matrix_of(a, n, n, lda), uplo == Uplo::lower, works.work}.solve_some(
                          selection, count, w, with_vectors ? matrix_of(z, n, n, ldz) : lapack::no_vectors<T>(),
                          n == 1          ? room_for_order_1
                          : is_complex<T> ? works.rwork
                                          : as_reals(works.work) + n);
        *m = Int(count);
        // LAPACK leaves isuppz alone for a subset, and so SciPy passes an empty array.
        const bool has_supports = with_vectors && count == n && !range.is('v');
        for (Index j = 0; j < count && has_supports; ++j) isuppz[2 * j] = 1, isuppz[2 * j + 1] = Int(n);
        *info_of(rest...) = eigen_info(solved, count > 0 ? n : 3);
    });
}

template <class T, class Int>
void sytrd(const Call& call, Uplo uplo, Index n, T* a, Index lda, Real<T>* d, Real<T>* e, T* tau, T* work, Index lwork,
           Int* info) {
    const Checks bad(call, info);
    if (is_bad_triangle(bad, uplo, n, lda)) return;
    with_work(bad, work, blocked_work(lwork, 1, n), [&] {
        lapack::Hermitian<T>{matrix_of(a, n, n, lda), uplo == Uplo::lower, tau}.tridiagonalize(d, e);
    });
}

template <class T, class Int>
void ormtr(const Call& call, Side side, Uplo uplo, Trans trans, Index m, Index n, const T* a, Index lda, const T* tau,
           T* c, Index ldc, T* work, Index lwork, Int* info) {
    const Checks bad(call, info);
    const Index order = side == Side::left ? m : n;
    if (bad.option("side", side) || bad.option("uplo", uplo) || is_bad_adjoint<T>(bad, trans) || bad.size("m", m) ||
        bad.size("n", n) || bad.leading("lda", lda, order, order))
        return;
    const bool lower = uplo == Uplo::lower;
    multiply_by(bad, lapack::tridiagonal_basis(matrix_of(a, max(order, 1), max(order, 1), lda), lower, tau),
                lower ? 1 : 0, side, trans, matrix_of(c, m, n, ldc), work, lwork);
}

// `compz` says whether Z is left alone, replaced by the vectors, or multiplied by them.
template <class T>
int solve_tridiagonal(Letter compz, Index n, Real<T>* d, Real<T>* e, T* z, Index ldz) {
    const lapack::Vectors<T> vectors{compz.is('n') ? lapack::no_vectors<T>() : matrix_of(z, n, n, ldz), compz.is('v')};
    return lapack::is_finite_or_spoiled(n, d, e) && lapack::solve<T>({n, d, e}, vectors) ? 0 : 1;
}

template <class T>
void stedc(const Call& call, Letter compz, Index n, Real<T>* d, Real<T>* e, T* z, Index ldz, auto... rest) {
    const Checks bad(call, info_of(rest...));
    const bool with_vectors = !compz.is('n');
    if (bad.letter("compz", compz, "niv") || bad.size("n", n) || bad.leading("ldz", ldz, with_vectors ? n : 0, n))
        return;
    const auto works = works_of(rest...);
    using Sizes = typename decltype(works)::Sizes;
    const auto x = double(n);
    const double levels = std::ceil(std::log2(std::fmax(x, 1)));
    const double reals = !with_vectors || n <= 1 ? 1
                         : compz.is('i')         ? 1 + x * (4 + parts<T> * x)
                                                 : 1 + x * (3 + 2 * levels + 4 * x);
    const double integers = !with_vectors || n <= 1 ? 1 : compz.is('i') ? 3 + 5 * x : 6 + x * (6 + 5 * levels);
    const double least_reals = with_vectors ? 2 * (x - 1) : 1;
    works.run(bad, Sizes{is_complex<T> ? 1 : least_reals, least_reals, 1},
              Sizes{!is_complex<T>  ? reals
                    : compz.is('v') ? x * x
                                    : 1,
                    reals, integers},
              [&] { *info_of(rest...) = solve_tridiagonal(compz, n, d, e, z, ldz); });
}

template <class T, class Int>
void sterf(const Call& call, Index n, T* d, T* e, Int* info) {
    if (Checks(call, info).size("n", n) || n == 0) return;
    *info = solve_tridiagonal<T>(Letter('n'), n, d, e, nullptr, 0);
}

}  // namespace hpc::abi
