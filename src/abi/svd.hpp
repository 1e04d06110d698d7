// Singular values, and least squares by them. The complex routines have a real work array of their own.
#pragma once

#include "src/abi/orthogonal.hpp"
#include "src/abi/others.hpp"
#include "src/lapack/svd/svd.hpp"

namespace hpc::abi {

template <class T>
lapack::SvdRoom<T> svd_room(Index order, T* work, Index lwork, Real<T>* rwork) {
    return {is_complex<T> ? rwork : as_reals(work) + 2 * order, work, lapack::Spare::after(work, 3 * order, lwork)};
}

template <class T>
Work svd_work(Index lwork, Index order, double documented) {
    return {"lwork", lwork, double((is_complex<T> ? 2 : 3) * order), order > 0 ? documented : 1};
}

// U or V' for a job of gesvd: all of it, its first vectors, those in place of A, or none.
template <class T>
Matrix<T> left_vectors(Letter job, const Matrix<T>& a, View<T> own) {
    if (job.is('n')) return lapack::no_vectors<T>();
    return job.is('o') ? a.left_of(min(a.rows, a.cols))
                       : Matrix<T>{own, a.rows, job.is('a') ? a.rows : min(a.rows, a.cols)};
}

template <class T>
lapack::Svd<T> svd_of(Letter jobu, Letter jobvt, const Matrix<T>& a, Real<T>* s, T* u, Index ldu, T* vt, Index ldvt,
                      const lapack::SvdRoom<T>& room, typename lapack::Svd<T>::Driver driver) {
    return {a,
            s,
            left_vectors(jobu, a, {u, 1, ldu}),
            left_vectors(jobvt, a.transposed(), {vt, ldvt, 1}).transposed(),
            room,
            driver};
}

template <class T, class Int>
bool is_bad_svd(const Checks<Int>& bad, const lapack::Svd<T>& svd, Letter jobu, Letter jobvt, Index ldu, Index ldvt) {
    return bad.size("m", svd.a.rows) || bad.size("n", svd.a.cols) ||
           bad.leading("lda", svd.a.col_step, svd.a.rows, svd.a.cols) ||
           bad.leading("ldu", ldu, jobu.is('o') ? 0 : svd.u.rows, svd.u.cols) ||
           bad.leading("ldvt", ldvt, jobvt.is('o') ? 0 : svd.w.rows, svd.w.cols);
}

template <class T, class Int>
void gesvd(const Call& call, Letter jobu, Letter jobvt, Index m, Index n, T* a, Index lda, Real<T>* s, T* u, Index ldu,
           T* vt, Index ldvt, T* work, Index lwork, Real<T>* rwork, Int* info) {
    const Checks bad(call, info);
    const lapack::Svd<T> svd = svd_of(jobu, jobvt, matrix_of(a, m, n, lda), s, u, ldu, vt, ldvt,
                                      svd_room(min(m, n), work, lwork, rwork), lapack::Svd<T>::gesvd);
    if (bad.letter("jobu", jobu, "ason") || bad.letter("jobvt", jobvt, jobu.is('o') ? "asn" : "ason") ||
        is_bad_svd(bad, svd, jobu, jobvt, ldu, ldvt))
        return;
    const Index order = min(m, n);
    with_work(bad, work, svd_work<T>(lwork, order, double(max(3 * order + max(m, n), 5 * order))), [&] {
        const lapack::Outcome outcome = svd.decompose();
        *info = outcome == lapack::Outcome::solved || outcome == lapack::Outcome::has_infinity ? 0 : 1;
    });
}

template <class T, class Int>
void gesvd(const Call& call, Letter jobu, Letter jobvt, Index m, Index n, T* a, Index lda, T* s, T* u, Index ldu, T* vt,
           Index ldvt, T* work, Index lwork, Int* info) {
    gesvd<T>(call, jobu, jobvt, m, n, a, lda, s, u, ldu, vt, ldvt, work, lwork, nullptr, info);
}

// For a square real matrix these are the sizes that Netlib's query gives. The documented ones would overflow 32 bits
// sooner.
template <class T>
double gesdd_work(Letter jobz, double low, double high) {
    const double square = low * low;
    if (jobz.is('n')) return is_complex<T> ? 2 * low + high : 3 * low + std::fmax(high, 7 * low);
    const double vectors = (is_complex<T> ? square + 2 * low : 3 * square + 6 * low) + (jobz.is('s') ? low : high);
    return jobz.is('o') ? vectors + square : vectors;
}

// As in LAPACK, a NaN gives the position of A, with no call of the error handler.
template <class T, class Int>
void gesdd(const Call& call, Letter jobz, Index m, Index n, T* a, Index lda, Real<T>* s, T* u, Index ldu, T* vt,
           Index ldvt, T* work, Index lwork, Real<T>* rwork, Int* /*iwork*/, Int* info) {
    const Checks bad(call, info);
    const Letter jobu = jobz.is('o') && m < n ? Letter('s') : jobz;
    const Letter jobvt = jobz.is('o') && m >= n ? Letter('s') : jobz;
    const lapack::Svd<T> svd = svd_of(jobu, jobvt, matrix_of(a, m, n, lda), s, u, ldu, vt, ldvt,
                                      svd_room(min(m, n), work, lwork, rwork), lapack::Svd<T>::gesdd);
    if (bad.letter("jobz", jobz, "ason") || is_bad_svd(bad, svd, jobu, jobvt, ldu, ldvt)) return;
    with_work(bad, work, svd_work<T>(lwork, min(m, n), gesdd_work<T>(jobz, double(min(m, n)), double(max(m, n)))), [&] {
        const lapack::Outcome outcome = svd.decompose();
        *info = outcome == lapack::Outcome::has_nan            ? -position_of(call, "a")
                : outcome == lapack::Outcome::did_not_converge ? 1
                                                               : 0;
    });
}

template <class T, class Int>
void gesdd(const Call& call, Letter jobz, Index m, Index n, T* a, Index lda, T* s, T* u, Index ldu, T* vt, Index ldvt,
           T* work, Index lwork, Int* iwork, Int* info) {
    gesdd<T>(call, jobz, m, n, a, lda, s, u, ldu, vt, ldvt, work, lwork, nullptr, iwork, info);
}

template <class T, class Int>
void gelsd(const Call& call, Index m, Index n, Index nrhs, T* a, Index lda, T* b, Index ldb, Real<T>* s, Real<T> rcond,
           Int* rank, T* work, Index lwork, Real<T>* rwork, Int* iwork, Int* info) {
    const Checks bad(call, info);
    if (bad.size("m", m) || bad.size("n", n) || bad.size("nrhs", nrhs) || bad.leading("lda", lda, m, n) ||
        bad.leading("ldb", ldb, max(m, n), nrhs))
        return;
    // The documented sizes, for LAPACK's leaves of order 25.
    const auto low = double(min(m, n));
    const auto high = double(max(m, n));
    const double levels = std::fmax(0, std::floor(std::log2(std::fmax(low, 1) / 26)) + 1);
    const double reals = low * (62 + 8 * levels) + (high + 77) * double(nrhs) + high + 676;
    const Work array = svd_work<T>(lwork, min(m, n), is_complex<T> ? 2 * low + high + low * double(nrhs) : reals);
    const auto compute = [&] {
        const Real<T> cutoff = std::isgreater(rcond, 0) && std::isless(rcond, 1) ? rcond : lapack::epsilon<Real<T>> / 2;
        const lapack::LeastNorm<T> problem{matrix_of(a, m, n, lda), matrix_of(b, max(m, n), nrhs, ldb), s, cutoff,
                                           svd_room(min(m, n), work, lwork, rwork)};
        Index found = 0;
        *info = problem.solve(found) ? 0 : 1;
        *rank = Int(found);
    };
    with_work(bad, {array}, compute, [&] {
        put_size(work, array.offered);
        if (is_complex<T>) put_size(rwork, reals);
        put_size(iwork, low * (3 * levels + 11));
    });
}

template <class T, class Int>
void gelsd(const Call& call, Index m, Index n, Index nrhs, T* a, Index lda, T* b, Index ldb, T* s, T rcond, Int* rank,
           T* work, Index lwork, Int* iwork, Int* info) {
    gelsd<T>(call, m, n, nrhs, a, lda, b, ldb, s, rcond, rank, work, lwork, nullptr, iwork, info);
}

template <class T, class Int>
void gebrd(const Call& call, Index m, Index n, T* a, Index lda, Real<T>* d, Real<T>* e, T* tauq, T* taup, T* work,
           Index lwork, Int* info) {
    const Checks bad(call, info);
    if (bad.size("m", m) || bad.size("n", n) || bad.leading("lda", lda, m, n)) return;
    with_work(bad, work, blocked_work(lwork, min(m, n) > 0 ? max(m, n) : 1, m + n), [&] {
        lapack::BidiagonalForm<T>{matrix_of(a, m, n, lda), d, e, tauq, taup}.reduce();
    });
}

// Whether the reflectors of Q, or of P, start one place off the diagonal, as in dorgbr. The matrix was order x k, or k
// x order.
inline bool is_shifted(Letter vect, Index order, Index k) { return vect.is('q') ? order < k : order <= k; }

template <class T, class Int>
void orgbr(const Call& call, Letter vect, Index m, Index n, Index k, T* a, Index lda, const T* tau, T* work,
           Index lwork, Int* info) {
    const Checks bad(call, info);
    const Matrix<T> columns = vect.is('q') ? matrix_of(a, m, n, lda) : matrix_of(a, m, n, lda).transposed();
    const bool fits = n >= 0 && columns.cols <= columns.rows && columns.cols >= min(columns.rows, k);
    if (bad.letter("vect", vect, "qp") || bad.size("m", m) ||
        bad.unless(fits, "n", "is %lld, which does not suit m and k", n) || bad.size("k", k) ||
        bad.leading("lda", lda, m, n))
        return;
    with_work(bad, work, blocked_work(lwork, min(m, n), min(m, n)), [&] {
        if (is_shifted(vect, columns.rows, k)) lapack::Orthogonal<T>::generate_shifted(columns, tau, vect.is('p'));
        else lapack::Orthogonal<T>::generate(columns, k, tau, vect.is('p'));
    });
}

template <class T, class Int>
void ormbr(const Call& call, Letter vect, Side side, Trans trans, Index m, Index n, Index k, const T* a, Index lda,
           const T* tau, T* c, Index ldc, T* work, Index lwork, Int* info) {
    const Checks bad(call, info);
    const Index order = side == Side::left ? m : n;
    if (bad.letter("vect", vect, "qp") || bad.option("side", side) || is_bad_adjoint<T>(bad, trans) ||
        bad.size("m", m) || bad.size("n", n) || bad.size("k", k) ||
        bad.leading("lda", lda, vect.is('q') ? order : min(order, k), min(order, k)))
        return;
    const Index first = is_shifted(vect, order, k) && order > 0 ? 1 : 0;
    const Matrix<const T> v = matrix_of(a, order, min(order - first, k), lda, vect.is('p')).below(first);
    const auto q = vect.is('q') ? lapack::Orthogonal<T>::in_columns(v, tau)
                                : lapack::Orthogonal<T>::in_rows(v.transposed(), tau).adjoint();
    multiply_by(bad, q, first, side, trans, matrix_of(c, m, n, ldc), work, lwork);
}

// The compact form of the vectors is not specified anywhere but in Netlib's code, so that job is passed on.
template <class T, class Int>
void bdsdc(const Call& call, Uplo uplo, Letter compq, Index n, T* d, T* e, T* u, Index ldu, T* vt, Index ldvt, T* q,
           Int* iq, T* work, Int* iwork, Int* info) {
    const Checks bad(call, info);
    const Index order = compq.is('i') ? n : 0;
    if (bad.option("uplo", uplo) || bad.letter("compq", compq, "nip") || bad.size("n", n) ||
        bad.leading("ldu", ldu, order, order) || bad.leading("ldvt", ldvt, order, order) || n == 0)
        return;
    if (compq.is('p')) {
        using Other = void(const char*, const char*, Int*, T*, T*, T*, Int*, T*, Int*, T*, Int*, T*, Int*, Int*,
                           std::size_t, std::size_t);
        auto* const other = reinterpret_cast<Other*>(other_lapack_routine(call.routine.name, call.integer_bits));
        Int sizes[] = {Int(n), Int(max(ldu, 1)), Int(max(ldvt, 1))};
        if (!bad.unless(other != nullptr, "compq", "is P, which needs another LAPACK, and none was found"))
            other(uplo == Uplo::lower ? "L" : "U", "P", sizes, d, e, u, sizes + 1, vt, sizes + 2, q, iq, work, iwork,
                  info, 1, 1);
        return;
    }
    if (n == 1) std::swap(u, vt);  // there dbdsdc puts the value's sign in U
    const bool solved = lapack::is_finite_or_spoiled(n, d, e) &&
                        lapack::solve<T>({n, d, e, 0, uplo == Uplo::lower}, {matrix_of(u, order, order, ldu)},
                                         {matrix_of(vt, order, order, ldvt).transposed()});
    *info = solved ? 0 : 1;
}

}  // namespace hpc::abi
