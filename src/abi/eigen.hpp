// Dense symmetric and Hermitian eigenproblems, of a matrix or of a definite pencil. The complex routines have a real
// work array of their own, and the real ones take it from the rest of `work`.
#pragma once

#include "src/abi/orthogonal.hpp"
#include "src/abi/symmetric.hpp"
#include "src/lapack/cholesky/factor.hpp"
#include "src/lapack/eigen/definite.hpp"

namespace hpc::abi {

// `info` after input that is not finite. LAPACK solves orders 1 and 2 by formulas, and returns their NaN with info = 0.
inline int eigen_info(bool solved, Index n) { return solved || n <= 2 ? 0 : 1; }

// A symmetric-definite pencil. The standard drivers use it too, with no B.
template <class T>
struct Problem {
    Index itype;
    Uplo uplo;
    Matrix<T> a, b;

    bool has_b() const { return b.data != nullptr; }

    template <class Int>
    bool is_bad_type(const Checks<Int>& bad, bool is_pencil) const {
        return is_pencil && bad.within("itype", itype, 1, 3);
    }
    template <class Int>
    bool is_bad_shape(const Checks<Int>& bad, bool is_pencil) const {
        return is_bad_triangle(bad, uplo, a.rows, a.col_step) ||
               (is_pencil && is_bad_square(bad, "ldb", b.col_step, a.rows));
    }

    lapack::DefinitePencil<T> pencil() const { return {lapack::Pairing(itype), a, {b, uplo == Uplo::lower}}; }

    // solve() must return `info`, and leave the vectors in Z.
    template <class Solve>
    Index in_standard_form(const Matrix<T>& z, const Solve& solve) const {
        if (!has_b()) return solve();
        if (const lapack::Failure failure = lapack::factor_cholesky(b, uplo == Uplo::lower)) return a.rows + failure;
        pencil().reduce();
        const Index info = solve();
        pencil().transform_back(z);
        return info;
    }

    Index solve_all(Letter jobz, Real<T>* w, T* work, Index lwork, Real<T>* rwork) const {
        if (a.empty()) return 0;
        Real<T>* const e = is_complex<T> ? rwork : as_reals(work) + a.rows - 1;
        const auto spare = lapack::Spare::after(work, is_complex<T> ? a.rows : 2 * a.rows, lwork);
        return in_standard_form(jobz.is('v') ? a : lapack::no_vectors<T>(), [&] {
            return eigen_info(lapack::Hermitian<T>{a, uplo == Uplo::lower, work, spare}.solve(jobz.is('v'), w, e),
                              a.rows);
        });
    }

    // `room` holds 7 n numbers.
    template <class Int>
    Index solve_some(const lapack::Selection<Real<T>>& selection, Int* m, Real<T>* w, const Matrix<T>& z, T* tau,
                     Real<T>* room) const {
        *m = 0;
        Matrix<T> found = z;
        return a.empty() ? 0 : in_standard_form(found, [&] {
            Index count = 0;
            const bool solved =
                lapack::Hermitian<T>{a, uplo == Uplo::lower, tau}.solve_some(selection, count, w, z, room);
            found.cols = *m = Int(count);
            return eigen_info(solved, count > 0 ? a.rows : 3);
        });
    }
};

template <class T, bool IsPencil, class Int>
void sygv(const Call& call, Index itype, Letter jobz, Uplo uplo, Index n, T* a, Index lda, std::type_identity_t<T>* b,
          Index ldb, Real<T>* w, T* work, Index lwork, Real<T>* rwork, Int* info) {
    const Checks bad(call, info);
    const Problem<T> problem{itype, uplo, matrix_of(a, n, n, lda), matrix_of(b, n, n, ldb)};
    if (problem.is_bad_type(bad, IsPencil) || bad.letter("jobz", jobz, "nv") || problem.is_bad_shape(bad, IsPencil))
        return;
    with_work(bad, work, blocked_work(lwork, (is_complex<T> ? 2 : 3) * n - 1, n),
              [&] { *info = Int(problem.solve_all(jobz, w, work, lwork, rwork)); });
}

template <class T, bool IsPencil, class Int>
void sygvd(const Call& call, Index itype, Letter jobz, Uplo uplo, Index n, T* a, Index lda, std::type_identity_t<T>* b,
           Index ldb, Real<T>* w, T* work, Index lwork, Real<T>* rwork, Index lrwork, Int* iwork, Index liwork,
           Int* info) {
    const Checks bad(call, info);
    const Problem<T> problem{itype, uplo, matrix_of(a, n, n, lda), matrix_of(b, n, n, ldb)};
    if (problem.is_bad_type(bad, IsPencil) || bad.letter("jobz", jobz, "nv") || problem.is_bad_shape(bad, IsPencil))
        return;
    const auto x = double(n);
    const Sizes sizes = n <= 1 ? Sizes{1, 1, 1}
                        : jobz.is('n')
                            ? Sizes{is_complex<T> ? x + 1 : 2 * x + 1, x, 1}
                            : Sizes{is_complex<T> ? x * (x + 2) : 1 + x * (6 + 2 * x), 1 + x * (5 + 2 * x), 3 + 5 * x};
    Works<T, Int>{work, lwork, rwork, lrwork, iwork, liwork}.run(
        bad, sizes, sizes, [&] { *info = Int(problem.solve_all(jobz, w, work, lwork, rwork)); });
}

template <class T, bool IsPencil, class Int>
void sygvx(const Call& call, Index itype, Letter jobz, Letter range, Uplo uplo, Index n, T* a, Index lda,
           std::type_identity_t<T>* b, Index ldb, Real<T> vl, Real<T> vu, Index il, Index iu, Real<T> abstol, Int* m,
           Real<T>* w, T* z, Index ldz, T* work, Index lwork, Real<T>* rwork, Int* /*iwork*/, Int* ifail, Int* info) {
    const Checks bad(call, info);
    const Problem<T> problem{itype, uplo, matrix_of(a, n, n, lda), matrix_of(b, n, n, ldb)};
    const Subset<Real<T>> subset{range, vl, vu, il, iu, abstol};
    if (problem.is_bad_type(bad, IsPencil) || bad.letter("jobz", jobz, "nv") || bad.letter("range", range, "avi") ||
        problem.is_bad_shape(bad, IsPencil) || subset.is_bad(bad, n) || is_bad_square(bad, "ldz", ldz, n, jobz.is('v')))
        return;
    with_work(bad, work, blocked_work(lwork, n <= 1 && !IsPencil ? 1 : (is_complex<T> ? 2 : 8) * n, n), [&] {
        Real<T> room_for_order_1[7];
        Real<T>* const room = is_complex<T> ? rwork : as_reals(work) + n;
        *info = Int(problem.solve_some(subset.selection(n), m, w, square_if(jobz.is('v'), z, n, ldz), work,
                                       n == 1 ? room_for_order_1 : room));
        if (jobz.is('v')) std::fill_n(ifail, *m, Int(0));
    });
}

template <class T, class Int>
void syevr(const Call& call, Letter jobz, Letter range, Uplo uplo, Index n, T* a, Index lda, Real<T> vl, Real<T> vu,
           Index il, Index iu, Real<T> abstol, Int* m, Real<T>* w, T* z, Index ldz, Int* isuppz, T* work, Index lwork,
           Real<T>* rwork, Index lrwork, Int* iwork, Index liwork, Int* info) {
    const Checks bad(call, info);
    const Subset<Real<T>> subset{range, vl, vu, il, iu, abstol};
    if (bad.letter("jobz", jobz, "nv") || bad.letter("range", range, "avi") || is_bad_triangle(bad, uplo, n, lda) ||
        subset.is_bad(bad, n) || bad.leading("ldz", ldz, jobz.is('v') ? n : 0, n))
        return;
    const Sizes sizes{(is_complex<T> ? 2.0 : 26.0) * double(n), 24.0 * double(n), 10.0 * double(n)};
    Works<T, Int>{work, lwork, rwork, lrwork, iwork, liwork}.run(bad, n > 1 ? sizes : Sizes{1, 1, 1}, sizes, [&] {
        Real<T> room_for_order_1[7];
        Real<T>* const room = is_complex<T> ? rwork : as_reals(work) + n;
        const Problem<T> problem{0, uplo, matrix_of(a, n, n, lda), matrix_of<T>(nullptr, 0, 0, 0)};
        *info = Int(problem.solve_some(subset.selection(n), m, w, square_if(jobz.is('v'), z, n, ldz), work,
                                       n == 1 ? room_for_order_1 : room));
        // LAPACK leaves isuppz alone for a subset, and so SciPy passes an empty array.
        if (jobz.is('v') && *m == n && !range.is('v')) put_supports(matrix_of(z, n, n, ldz), isuppz);
    });
}

template <class T, class Int>
void sygst(const Call& call, Index itype, Uplo uplo, Index n, T* a, Index lda, T* b, Index ldb, Int* info) {
    const Checks bad(call, info);
    const Problem<T> problem{itype, uplo, matrix_of(a, n, n, lda), matrix_of(b, n, n, ldb)};
    if (!problem.is_bad_type(bad, true) && !problem.is_bad_shape(bad, true)) problem.pencil().reduce();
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

}  // namespace hpc::abi
