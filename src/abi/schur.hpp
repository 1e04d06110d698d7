// Routines on the Schur form of a matrix.
#pragma once

#include "src/abi/spectrum.hpp"
#include "src/lapack/schur/sylvester.hpp"

namespace hpc::abi {

// Only trevc3 is told the lengths of its work arrays.
template <class T, bool HasLengths, class Int>
void trevc(const Call& call, Letter side, Letter howmny, Int* select, Index n, const T* t, Index ldt, T* vl, Index ldvl,
           T* vr, Index ldvr, Index mm, Int* m, T* work, Index lwork, Real<T>* rwork, Index lrwork, Int* info) {
    const Checks bad(call, info);
    if (bad.letter("side", side, "rlb") || bad.letter("howmny", howmny, "abs") || bad.size("n", n) ||
        is_bad_square(bad, "ldt", ldt, n) || is_bad_square(bad, "ldvl", ldvl, n, !side.is('r')) ||
        is_bad_square(bad, "ldvr", ldvr, n, !side.is('l')))
        return;
    const lapack::SchurForm<T> form{matrix_of(t, n, n, ldt)};
    const lapack::Choice choice = choice_of(howmny, select);
    const Work array = exact_work("lwork", lwork, double((is_complex<T> ? 2 : 3) * n));
    const auto compute = [&] {
        *m = Int(choice.count_in(form.a));
        if (bad.at_least("mm", mm, *m)) return;
        for (Index i = 0; i < n && howmny.is('s'); i += lapack::block_at(form.a, i))
            if (lapack::block_at(form.a, i) == 2) select[i] = choice.has_block(i, 2), select[i + 1] = 0;
        find_vectors<T>(form, side, howmny, choice, {vl, 1, ldvl}, {vr, 1, ldvr}, work);
    };
    if (!HasLengths) return compute();
    with_work(bad, {array, exact_work("lrwork", is_complex<T> ? lrwork : max(n, 1), double(n))}, compute, [&] {
        put_size(work, array.offered);
        if (is_complex<T>) put_size(rwork, double(n));
    });
}

template <class T, class Int>
void trexc(const Call& call, Letter compq, Index n, T* t, Index ldt, T* q, Index ldq, Int* ifst, Int* ilst, T* /*work*/,
           Int* info) {
    const Checks bad(call, info);
    if (bad.letter("compq", compq, "nv") || bad.size("n", n) || is_bad_square(bad, "ldt", ldt, n) ||
        is_bad_square(bad, "ldq", ldq, n, compq.is('v')) ||
        (n > 0 && (bad.within("ifst", *ifst, 1, n) || bad.within("ilst", *ilst, 1, n))))
        return;
    lapack::Pencil<T> form{matrix_of(t, n, n, ldt)};
    form.z = square_if(compq.is('v'), q, n, ldq);
    *info = move_one_block(form, ifst, ilst) ? 0 : 1;
}

template <class T, class Int>
void trsen(const Call& call, Letter job, Letter compq, const Int* select, Index n, T* t, Index ldt, T* q, Index ldq,
           T* w, Real<T>* wi, Int* m, Real<T>* s, Real<T>* sep, T* work, Index lwork, std::type_identity_t<Int>* iwork,
           Index liwork, Int* info) {
    const Checks bad(call, info);
    if (bad.letter("job", job, "nevb") || bad.letter("compq", compq, "nv") || bad.size("n", n) ||
        is_bad_square(bad, "ldt", ldt, n) || is_bad_square(bad, "ldq", ldq, n, compq.is('v')))
        return;
    lapack::Pencil<T> form{matrix_of(t, n, n, ldt)};
    form.z = square_if(compq.is('v'), q, n, ldq);
    const lapack::Choice choice{select};
    const Index count = *m = Int(choice.count_in(form.a));
    const double coupled = double(count) * double(n - count);
    const Work array = exact_work("lwork", lwork,
                                  job.is('n')   ? (is_complex<T> ? 1 : double(n))
                                  : job.is('e') ? coupled
                                                : 2 * coupled);
    const Work integers =
        exact_work("liwork", is_complex<T> ? 1 : liwork, !is_complex<T> && job.is_one_of("vb") ? coupled : 1);
    const auto compute = [&] {
        const bool moved = form.move_to_top(choice);
        *info = moved ? 0 : 1;
        if (job.is_one_of("eb")) *s = moved ? lapack::SchurForm<T>{form.a}.reciprocal_projections(count, work)[0] : 0;
        if (job.is_one_of("vb")) *sep = moved ? lapack::SchurForm<T>{form.a}.separation(count, work) : 0;
        form.list_eigenvalues({0, n}, {w, wi, nullptr});
    };
    with_work(bad, {array, integers}, compute, [&] {
        put_size(work, array.offered);
        if (!is_complex<T>) put_size(iwork, integers.offered);
    });
}

template <class T, class Int>
void trsna(const Call& call, Letter job, Letter howmny, const Int* select, Index n, const T* t, Index ldt, const T* vl,
           Index ldvl, const T* vr, Index ldvr, Real<T>* s, Real<T>* sep, Index mm, Int* m, T* work, Index ldwork,
           const void* /*more_work*/, Int* info) {
    const Checks bad(call, info);
    const bool of_values = job.is_one_of("eb");
    if (bad.letter("job", job, "evb") || bad.letter("howmny", howmny, "as") || bad.size("n", n) ||
        is_bad_square(bad, "ldt", ldt, n) || is_bad_square(bad, "ldvl", ldvl, n, of_values) ||
        is_bad_square(bad, "ldvr", ldvr, n, of_values))
        return;
    const lapack::SchurForm<T> form{matrix_of(t, n, n, ldt)};
    const lapack::Choice choice = choice_of(howmny, select);
    *m = Int(choice.count_in(form.a));
    if (bad.at_least("mm", mm, *m) || is_bad_square(bad, "ldwork", ldwork, n, !job.is('e'))) return;
    if (of_values) form.condition_of_values(choice, matrix_of(vl, n, mm, ldvl), matrix_of(vr, n, mm, ldvr), s);
    if (!job.is('e')) form.condition_of_vectors(choice, matrix_of(work, n, n, ldwork), work + n * ldwork, sep);
}

// trsyl3's work arrays are not needed, but a query must still be answered.
template <class T, class Int>
void trsyl3(const Call& call, Trans trana, Trans tranb, Index isgn, Index m, Index n, const T* a, Index lda, const T* b,
            Index ldb, T* c, Index ldc, Real<T>* scale, std::type_identity_t<Int>* iwork, Index liwork, Real<T>* swork,
            Index ldswork, Int* info) {
    const Checks bad(call, info);
    if (is_bad_adjoint<T>(bad, trana, "trana") || is_bad_adjoint<T>(bad, tranb, "tranb") ||
        bad.unless(isgn == 1 || isgn == -1, "isgn", "must be 1 or -1") || bad.size("m", m) || bad.size("n", n) ||
        is_bad_square(bad, "lda", lda, m) || is_bad_square(bad, "ldb", ldb, n) || bad.leading("ldc", ldc, m, n))
        return;
    if (liwork == -1 || ldswork == -1) {
        if (iwork != nullptr) *iwork = 1;
        swork[0] = 2, swork[1] = 1;  // its rows and columns
        return;
    }
    lapack::Sylvester<T> equation({matrix_of(a, m, m, lda), trana != Trans::none}, Real<T>(isgn),
                                  {matrix_of(b, n, n, ldb), tranb != Trans::none});
    *scale = equation.solve(matrix_of(c, m, n, ldc));
    *info = equation.guards.perturbed ? 1 : 0;
}

}  // namespace hpc::abi
