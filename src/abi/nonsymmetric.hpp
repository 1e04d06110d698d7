// Nonsymmetric eigenproblems: the drivers, and the steps that lead to the Schur form.
#pragma once

#include "src/abi/orthogonal.hpp"
#include "src/abi/spectrum.hpp"
#include "src/lapack/schur/drivers.hpp"

namespace hpc::abi {

template <class T, class Int>
void geev(const Call& call, Letter jobvl, Letter jobvr, Index n, T* a, Index lda, T* w, Real<T>* wi, T* vl, Index ldvl,
          T* vr, Index ldvr, T* work, Index lwork, Real<T>* rwork, Int* info) {
    const Checks bad(call, info);
    const bool left = jobvl.is('v');
    const bool right = jobvr.is('v');
    if (bad.letter("jobvl", jobvl, "nv") || bad.letter("jobvr", jobvr, "nv") || bad.size("n", n) ||
        is_bad_square(bad, "lda", lda, n) || is_bad_square(bad, "ldvl", ldvl, n, left) ||
        is_bad_square(bad, "ldvr", ldvr, n, right))
        return;
    with_work(bad, work,
              blocked_work(lwork,
                           (is_complex<T>   ? 2
                            : left || right ? 4
                                            : 3) *
                               n,
                           n),
              [&] {
                  const lapack::Eigenproblem<T> problem{matrix_of(a, n, n, lda),
                                                        lapack::no_vectors<T>(),
                                                        square_if(left, vl, n, ldvl),
                                                        square_if(right, vr, n, ldvr),
                                                        {w, wi, nullptr},
                                                        is_complex<T> ? rwork : as_reals(work),
                                                        work + n};
                  typename lapack::Eigenproblem<T>::Expert expert;
                  *info = Int(problem.find_vectors(expert));
              });
}

template <class T, class Int>
void geevx(const Call& call, Letter balanc, Letter jobvl, Letter jobvr, Letter sense, Index n, T* a, Index lda, T* w,
           Real<T>* wi, T* vl, Index ldvl, T* vr, Index ldvr, Int* ilo, Int* ihi, Real<T>* scale, Real<T>* abnrm,
           Real<T>* rconde, Real<T>* rcondv, T* work, Index lwork, const void* /*more_work*/, Int* info) {
    const Checks bad(call, info);
    const bool left = jobvl.is('v');
    const bool right = jobvr.is('v');
    if (bad.letter("balanc", balanc, "npsb") || bad.letter("jobvl", jobvl, "nv") || bad.letter("jobvr", jobvr, "nv") ||
        bad.letter("sense", sense, "nevb") ||
        bad.unless(!sense.is_one_of("eb") || (left && right), "sense", "needs both left and right vectors") ||
        bad.size("n", n) || is_bad_square(bad, "lda", lda, n) || is_bad_square(bad, "ldvl", ldvl, n, left) ||
        is_bad_square(bad, "ldvr", ldvr, n, right))
        return;
    const Index per_row = sense.is_one_of("vb")               ? n + (is_complex<T> ? 2 : 6)
                          : !is_complex<T> && (left || right) ? 3
                                                              : 2;
    with_work(bad, work, blocked_work(lwork, per_row * n, n), [&] {
        const lapack::Eigenproblem<T> problem{matrix_of(a, n, n, lda),
                                              lapack::no_vectors<T>(),
                                              square_if(left, vl, n, ldvl),
                                              square_if(right, vr, n, ldvr),
                                              {w, wi, nullptr},
                                              scale,
                                              work};
        typename lapack::Eigenproblem<T>::Expert expert{.permutes = balanc.is_one_of("pb"),
                                                        .scales = balanc.is_one_of("sb"),
                                                        .s = sense.is_one_of("eb") ? rconde : nullptr,
                                                        .sep = sense.is_one_of("vb") ? rcondv : nullptr,
                                                        .norm = abnrm};
        *info = Int(problem.find_vectors(expert));
        *ilo = Int(expert.span.begin + 1), *ihi = Int(expert.span.end);
    });
}

template <class T, class Int>
void geesx(const Call& call, Letter jobvs, Letter sort, const void* select, Letter sense, Index n, T* a, Index lda,
           Int* sdim, T* w, Real<T>* wi, T* vs, Index ldvs, Real<T>* rconde, Real<T>* rcondv, T* work, Index lwork,
           Real<T>* rwork, std::type_identity_t<Int>* iwork, Index liwork, Int* bwork, Int* info) {
    const Checks bad(call, info);
    if (bad.letter("jobvs", jobvs, "nv") || bad.letter("sort", sort, "ns") ||
        bad.letter("sense", sense, sort.is('s') ? "nevb" : "n") || bad.size("n", n) ||
        is_bad_square(bad, "lda", lda, n) || is_bad_square(bad, "ldvs", ldvs, n, jobvs.is('v')))
        return;
    Work array = blocked_work(lwork, (is_complex<T> ? 2 : 3) * n, n);
    if (!sense.is('n')) array.offered = std::fmax(array.offered, double(n) * double(n + 2) / 2);
    const Work integers{"liwork", iwork != nullptr ? liwork : 1, 1,
                        sense.is_one_of("vb") ? double(n) * double(n) / 4 : 1};
    const auto compute = [&] {
        const lapack::Eigenproblem<T> problem{matrix_of(a, n, n, lda),
                                              lapack::no_vectors<T>(),
                                              lapack::no_vectors<T>(),
                                              square_if(jobvs.is('v'), vs, n, ldvs),
                                              {w, wi, nullptr},
                                              is_complex<T> ? rwork : as_reals(work),
                                              work + n};
        *sdim = 0;
        *info = Int(problem.find_schur_form());
        if (*info != 0 || !sort.is('s')) return;
        const int trouble = sort_schur_form<T>(select, {problem.a, problem.b, problem.left, problem.right},
                                               problem.spectrum, bwork, sdim);
        *info = trouble != 0 ? Int(n + trouble) : 0;
        // The workspace for the condition numbers depends on sdim, so it can be checked only now.
        const Index m = *sdim;
        if (bad.at_least("lwork", lwork, sense.is('n') ? 0 : (sense.is('e') ? 1 : 2) * m * (n - m))) return;
        const lapack::SchurForm<T> form{problem.a};
        if (sense.is_one_of("eb")) *rconde = trouble == 1 ? 0 : form.reciprocal_projections(m, work)[0];
        if (sense.is_one_of("vb")) *rcondv = trouble == 1 ? 0 : form.separation(m, work);
    };
    with_work(bad, {array, integers}, compute, [&] {
        put_size(work, array.offered);
        if (iwork != nullptr) put_size(iwork, integers.offered);
    });
}

template <class T, class Int>
void gebal(const Call& call, Letter job, Index n, T* a, Index lda, Int* ilo, Int* ihi, Real<T>* scale, Int* info) {
    const Checks bad(call, info);
    if (bad.letter("job", job, "npsb") || bad.size("n", n) || is_bad_square(bad, "lda", lda, n)) return;
    const Matrix<T> matrix = matrix_of(a, n, n, lda);
    if (bad.unless(job.is_one_of("np") || !std::isnan(lapack::largest_part<T>(matrix)), "a", "holds a NaN")) return;
    std::fill_n(scale, n, Real<T>(1));
    lapack::Balance<Real<T>> balance{n, scale};
    if (job.is_one_of("pb")) balance.permute(matrix);
    if (job.is_one_of("sb")) balance.scale(matrix);
    *ilo = Int(balance.span.begin + 1), *ihi = Int(balance.span.end);
}

template <class T, class Int>
void gebak(const Call& call, Letter job, Letter side, Index n, Index ilo, Index ihi, const Real<T>* scale, Index m,
           T* v, Index ldv, Int* info) {
    const Checks bad(call, info);
    if (bad.letter("job", job, "npsb") || bad.letter("side", side, "lr") || is_bad_span(bad, n, ilo, ihi) ||
        bad.size("m", m) || bad.leading("ldv", ldv, n, m))
        return;
    const lapack::Balance<Real<T>> balance{n, const_cast<Real<T>*>(scale), {ilo - 1, ihi}};
    if (job.is_one_of("sb")) balance.undo_scaling(matrix_of(v, n, m, ldv), side.is('l'));
    if (job.is_one_of("pb")) balance.undo_permutation(matrix_of(v, n, m, ldv));
}

template <class T, class Int>
void gehrd(const Call& call, Index n, Index ilo, Index ihi, T* a, Index lda, T* tau, T* work, Index lwork, Int* info) {
    const Checks bad(call, info);
    if (is_bad_span(bad, n, ilo, ihi) || is_bad_square(bad, "lda", lda, n)) return;
    with_work(bad, work, blocked_work(lwork, n, n), [&] {
        lapack::HessenbergForm<T>{matrix_of(a, n, n, lda), {ilo - 1, ihi}, tau}.reduce();
    });
}

template <class T, class Int>
void orghr(const Call& call, Index n, Index ilo, Index ihi, T* a, Index lda, const T* tau, T* work, Index lwork,
           Int* info) {
    const Checks bad(call, info);
    if (is_bad_span(bad, n, ilo, ihi) || is_bad_square(bad, "lda", lda, n)) return;
    with_work(bad, work, blocked_work(lwork, ihi - ilo, ihi - ilo), [&] {
        const Matrix<T> q = matrix_of(a, n, n, lda);
        if (n > 0) lapack::HessenbergForm<T>{q, {ilo - 1, ihi}, const_cast<T*>(tau)}.generate(q);
    });
}

template <class T, class Int>
void ormhr(const Call& call, Side side, Trans trans, Index m, Index n, Index ilo, Index ihi, const T* a, Index lda,
           const T* tau, T* c, Index ldc, T* work, Index lwork, Int* info) {
    const Checks bad(call, info);
    const Index order = side == Side::left ? m : n;
    if (bad.option("side", side) || is_bad_adjoint<T>(bad, trans) || bad.size("m", m) || bad.size("n", n) ||
        is_bad_span(bad, order, ilo, ihi) || is_bad_square(bad, "lda", lda, order))
        return;
    const lapack::HessenbergForm<T> form{
        matrix_of(const_cast<T*>(a), order, order, lda), {ilo - 1, ihi}, const_cast<T*>(tau)};
    multiply_by(bad, form.q(), form.reflected().begin, side, trans, matrix_of(c, m, n, ldc), work, lwork);
}

template <class T, class Int>
void hseqr(const Call& call, Letter job, Letter compz, Index n, Index ilo, Index ihi, T* h, Index ldh, T* w,
           Real<T>* wi, T* z, Index ldz, T* work, Index lwork, Int* info) {
    const Checks bad(call, info);
    if (bad.letter("job", job, "es") || bad.letter("compz", compz, "niv") || is_bad_span(bad, n, ilo, ihi) ||
        is_bad_square(bad, "ldh", ldh, n) || is_bad_square(bad, "ldz", ldz, n, !compz.is('n')))
        return;
    with_work(bad, work, exact_work("lwork", lwork, double(n)), [&] {
        if (n == 0) return;
        lapack::Pencil<T> pencil{matrix_of(h, n, n, ldh)};
        pencil.z = square_if(!compz.is('n'), z, n, ldz);
        if (compz.is('i')) lapack::set_identity(pencil.z);
        lapack::set_zero(pencil.a, {Band::unlimited, -2});
        *info = Int(pencil.iterate({ilo - 1, ihi}, job.is('s'), {w, wi, nullptr}));
    });
}

}  // namespace hpc::abi
