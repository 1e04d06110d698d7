// Generalized nonsymmetric eigenproblems. The names that end in 3 are the same routines.
#pragma once

#include "src/abi/spectrum.hpp"
#include "src/lapack/schur/drivers.hpp"
#include "src/lapack/schur/sylvester.hpp"

namespace hpc::abi {

template <class T>
lapack::Eigenproblem<T> pencil_problem(const lapack::Pencil<T>& p, const lapack::Spectrum<T>& spectrum, T* work,
                                       Real<T>* rwork) {
    return {p.a,
            p.b,
            p.q,
            p.z,
            spectrum,
            is_complex<T> ? rwork : as_reals(work),
            is_complex<T> ? work : work + 2 * p.order()};
}

template <class T, class Int>
void ggev(const Call& call, Letter jobvl, Letter jobvr, Index n, T* a, Index lda, T* b, Index ldb, T* alpha,
          Real<T>* alphai, T* beta, T* vl, Index ldvl, T* vr, Index ldvr, T* work, Index lwork, Real<T>* rwork,
          Int* info) {
    const Checks bad(call, info);
    if (bad.letter("jobvl", jobvl, "nv") || bad.letter("jobvr", jobvr, "nv") || bad.size("n", n) ||
        is_bad_square(bad, "lda", lda, n) || is_bad_square(bad, "ldb", ldb, n) ||
        is_bad_square(bad, "ldvl", ldvl, n, jobvl.is('v')) || is_bad_square(bad, "ldvr", ldvr, n, jobvr.is('v')))
        return;
    with_work(bad, work, blocked_work(lwork, (is_complex<T> ? 2 : 8) * n, n), [&] {
        const lapack::Pencil<T> p{matrix_of(a, n, n, lda), matrix_of(b, n, n, ldb),
                                  square_if(jobvl.is('v'), vl, n, ldvl), square_if(jobvr.is('v'), vr, n, ldvr)};
        *info = Int(pencil_problem<T>(p, {alpha, alphai, beta}, work, rwork).find_pencil_vectors());
    });
}

template <class T, bool IsNewer, class Int>
void gges(const Call& call, Letter jobvsl, Letter jobvsr, Letter sort, const void* select, Index n, T* a, Index lda,
          T* b, Index ldb, Int* sdim, T* alpha, Real<T>* alphai, T* beta, T* vsl, Index ldvsl, T* vsr, Index ldvsr,
          T* work, Index lwork, Real<T>* rwork, Int* bwork, Int* info) {
    const Checks bad(call, info);
    if (bad.letter("jobvsl", jobvsl, "nv") || bad.letter("jobvsr", jobvsr, "nv") || bad.letter("sort", sort, "ns") ||
        bad.size("n", n) || is_bad_square(bad, "lda", lda, n) || is_bad_square(bad, "ldb", ldb, n) ||
        is_bad_square(bad, "ldvsl", ldvsl, n, jobvsl.is('v')) || is_bad_square(bad, "ldvsr", ldvsr, n, jobvsr.is('v')))
        return;
    const Index least = is_complex<T> || n == 0 ? 2 * n : max(IsNewer ? 0 : 8 * n, 6 * n + 16);
    with_work(bad, work, blocked_work(lwork, least, n), [&] {
        const lapack::Pencil<T> p{matrix_of(a, n, n, lda), matrix_of(b, n, n, ldb),
                                  square_if(jobvsl.is('v'), vsl, n, ldvsl), square_if(jobvsr.is('v'), vsr, n, ldvsr)};
        *sdim = 0;
        *info = Int(pencil_problem<T>(p, {alpha, alphai, beta}, work, rwork).find_schur_form());
        if (*info != 0 || !sort.is('s')) return;
        if (const int trouble = sort_schur_form<T>(select, p, {alpha, alphai, beta}, bwork, sdim))
            *info = Int(n + (trouble == 1 ? 3 : 2));
    });
}

// The pencil of dgghrd and dhgeqz, with Q and Z initialized as compq and compz ask.
template <class T>
lapack::Pencil<T> started_pencil(Letter compq, Letter compz, const Matrix<T>& a, const Matrix<T>& b, T* q, Index ldq,
                                 T* z, Index ldz) {
    lapack::Pencil<T> p{a, b, square_if(!compq.is('n'), q, a.rows, ldq), square_if(!compz.is('n'), z, a.rows, ldz)};
    if (compq.is('i')) lapack::set_identity(p.q);
    if (compz.is('i')) lapack::set_identity(p.z);
    lapack::set_zero(b, {Band::unlimited, -1});
    return p;
}

template <class Int>
bool is_bad_pencil_span(const Checks<Int>& bad, Letter compq, Letter compz, Index n, Index ilo, Index ihi) {
    return bad.letter("compq", compq, "niv") || bad.letter("compz", compz, "niv") || bad.size("n", n) ||
           bad.at_least("ilo", ilo, 1) || bad.within("ihi", ihi, ilo - 1, n);
}

template <class T, class Int>
void gghd3(const Call& call, Letter compq, Letter compz, Index n, Index ilo, Index ihi, T* a, Index lda, T* b,
           Index ldb, T* q, Index ldq, T* z, Index ldz, T* work, Index lwork, Int* info) {
    const Checks bad(call, info);
    if (is_bad_pencil_span(bad, compq, compz, n, ilo, ihi) || is_bad_square(bad, "lda", lda, n) ||
        is_bad_square(bad, "ldb", ldb, n) || is_bad_square(bad, "ldq", ldq, n, !compq.is('n')) ||
        is_bad_square(bad, "ldz", ldz, n, !compz.is('n')))
        return;
    const auto compute = [&] {
        started_pencil(compq, compz, matrix_of(a, n, n, lda), matrix_of(b, n, n, ldb), q, ldq, z, ldz)
            .reduce_with_b({ilo - 1, ihi});
    };
    if (work == nullptr) compute();
    else with_work(bad, work, blocked_work(lwork, 1, n), compute);
}

template <class T, class Int>
void hgeqz(const Call& call, Letter job, Letter compq, Letter compz, Index n, Index ilo, Index ihi, T* h, Index ldh,
           T* t, Index ldt, T* alpha, Real<T>* alphai, T* beta, T* q, Index ldq, T* z, Index ldz, T* work, Index lwork,
           Real<T>* /*rwork*/, Int* info) {
    const Checks bad(call, info);
    if (bad.letter("job", job, "es") || is_bad_pencil_span(bad, compq, compz, n, ilo, ihi) ||
        is_bad_square(bad, "ldh", ldh, n) || is_bad_square(bad, "ldt", ldt, n) ||
        is_bad_square(bad, "ldq", ldq, n, !compq.is('n')) || is_bad_square(bad, "ldz", ldz, n, !compz.is('n')))
        return;
    with_work(bad, work, exact_work("lwork", lwork, double(n)), [&] {
        if (n == 0) return;
        const lapack::Pencil<T> p =
            started_pencil(compq, compz, matrix_of(h, n, n, ldh), matrix_of(t, n, n, ldt), q, ldq, z, ldz);
        *info = Int(p.iterate({ilo - 1, ihi}, job.is('s'), {alpha, alphai, beta}));
    });
}

template <class T, class Int>
void tgevc(const Call& call, Letter side, Letter howmny, const Int* select, Index n, const T* s, Index lds, const T* p,
           Index ldp, T* vl, Index ldvl, T* vr, Index ldvr, Index mm, Int* m, T* work, Real<T>* /*rwork*/, Int* info) {
    const Checks bad(call, info);
    if (bad.letter("side", side, "rlb") || bad.letter("howmny", howmny, "abs") || bad.size("n", n) ||
        is_bad_square(bad, "lds", lds, n) || is_bad_square(bad, "ldp", ldp, n))
        return;
    const lapack::SchurForm<T> form{matrix_of(s, n, n, lds), matrix_of(p, n, n, ldp)};
    for (Index i = 0; i < n; ++i) {
        const bool is_pair = lapack::block_at(form.a, i) == 2;
        if (bad.unless(!is_pair || lapack::block_at(form.a, i + 1) == 1, "s", "is not in Schur form at row %lld",
                       i + 1) ||
            bad.unless(is_pair ? form.b(i, i + 1) == T(0) && !(form.b(i, i) == T(0) || form.b(i + 1, i + 1) == T(0))
                               : imag(form.b(i, i)) == 0,
                       "p", "is not in standard form at row %lld", i + 1))
            return;
    }
    const lapack::Choice choice = choice_of(howmny, select);
    const Index count = choice.count_in(form.a);
    if (is_bad_square(bad, "ldvl", ldvl, n, !side.is('r')) || is_bad_square(bad, "ldvr", ldvr, n, !side.is('l')) ||
        bad.at_least("mm", mm, count))
        return;
    *m = Int(count);
    for (Index i = 0; i < n; ++i) {
        if (lapack::block_at(form.a, i) == 1 || !choice.has_block(i, 2) ||
            lapack::eigenvalue_of<T>(form.a, form.b, i, 2).alpha.im != 0)
            continue;
        *info = Int(i + 1);  // the block has no complex eigenvalues
        return;
    }
    find_vectors<T>(form, side, howmny, choice, {vl, 1, ldvl}, {vr, 1, ldvr}, work);
}

template <class T, class Int>
void tgexc(const Call& call, Index wantq, Index wantz, Index n, T* a, Index lda, T* b, Index ldb, T* q, Index ldq, T* z,
           Index ldz, Int* ifst, Int* ilst, T* work, Index lwork, Int* info) {
    const Checks bad(call, info);
    if (bad.size("n", n) || is_bad_square(bad, "lda", lda, n) || is_bad_square(bad, "ldb", ldb, n) ||
        is_bad_square(bad, "ldq", ldq, n, wantq != 0) || is_bad_square(bad, "ldz", ldz, n, wantz != 0) ||
        bad.within("ifst", *ifst, 1, n) || bad.within("ilst", *ilst, 1, n))
        return;
    const auto compute = [&] {
        const lapack::Pencil<T> p{matrix_of(a, n, n, lda), matrix_of(b, n, n, ldb), square_if(wantq != 0, q, n, ldq),
                                  square_if(wantz != 0, z, n, ldz)};
        *info = move_one_block(p, ifst, ilst) ? 0 : 1;
    };
    if (is_complex<T>) compute();
    else with_work(bad, work, exact_work("lwork", lwork, n <= 1 ? 1 : double(4 * n + 16)), compute);
}

template <class T, class Int>
void tgsen(const Call& call, Index ijob, Index wantq, Index wantz, const Int* select, Index n, T* a, Index lda, T* b,
           Index ldb, T* alpha, Real<T>* alphai, T* beta, T* q, Index ldq, T* z, Index ldz, Int* m, Real<T>* pl,
           Real<T>* pr, Real<T>* dif, T* work, Index lwork, Int* iwork, Index liwork, Int* info) {
    const Checks bad(call, info);
    if (bad.within("ijob", ijob, 0, 5) || bad.size("n", n) || is_bad_square(bad, "lda", lda, n) ||
        is_bad_square(bad, "ldb", ldb, n) || is_bad_square(bad, "ldq", ldq, n, wantq != 0) ||
        is_bad_square(bad, "ldz", ldz, n, wantz != 0))
        return;
    const lapack::Pencil<T> p{matrix_of(a, n, n, lda), matrix_of(b, n, n, ldb), square_if(wantq != 0, q, n, ldq),
                              square_if(wantz != 0, z, n, ldz)};
    const lapack::Choice choice{select};
    const Index count = *m = Int(ijob == 0 && (lwork == -1 || liwork == -1) ? 0 : choice.count_in(p.a));
    const bool in_one_norm = ijob == 3 || ijob == 5;
    const double coupled = 2 * double(count) * double(n - count);
    const Work array = exact_work("lwork", lwork,
                                  std::fmax(is_complex<T> ? 1 : double(4 * n + 16), ijob == 0     ? 0
                                                                                    : in_one_norm ? 2 * coupled
                                                                                                  : coupled));
    const Work integers = exact_work(
        "liwork", liwork, ijob == 0 ? 1 : std::fmax(double(n + (is_complex<T> ? 2 : 6)), in_one_norm ? coupled : 0));
    const auto compute = [&] {
        const bool moved = p.move_to_top(choice);
        *info = moved ? 0 : 1;
        const lapack::SchurForm<T> form{p.a, p.b};
        using Two = std::array<Real<T>, 2>;
        if (ijob == 1 || ijob >= 4) {
            const Two found = moved ? form.reciprocal_projections(count, work) : Two{};
            *pl = found[0], *pr = found[1];
        }
        if (ijob >= 2) std::ranges::copy(moved ? form.separations(count, in_one_norm, work) : Two{}, dif);
        for (Index i = 0; i < n; i += lapack::block_at(p.a, i))
            if (lapack::block_at(p.a, i) == 1) p.standardize(i, 1);
        p.list_eigenvalues({0, n}, {alpha, alphai, beta});
    };
    with_work(bad, {array, integers}, compute,
              [&] { put_size(work, array.offered), put_size(iwork, integers.offered); });
}

template <class T, class Int>
void tgsyl(const Call& call, Trans trans, Index ijob, Index m, Index n, const T* a, Index lda, const T* b, Index ldb,
           T* c, Index ldc, const T* d, Index ldd, const T* e, Index lde, T* f, Index ldf, Real<T>* scale, Real<T>* dif,
           T* work, Index lwork, Int* /*iwork*/, Int* info) {
    const Checks bad(call, info);
    const bool is_adjoint = trans != Trans::none;
    if (bad.option("trans", !is_complex<T> && trans == Trans::adjoint ? Trans{} : trans) ||
        is_bad_adjoint<T>(bad, trans) || (!is_adjoint && bad.within("ijob", ijob, 0, 4)) || bad.at_least("m", m, 1) ||
        bad.at_least("n", n, 1) || is_bad_square(bad, "lda", lda, m) || is_bad_square(bad, "ldb", ldb, n) ||
        bad.leading("ldc", ldc, m, n) || is_bad_square(bad, "ldd", ldd, m) || is_bad_square(bad, "lde", lde, n) ||
        bad.leading("ldf", ldf, m, n))
        return;
    if (is_adjoint) ijob = 0;
    with_work(bad, work, exact_work("lwork", lwork, ijob == 1 || ijob == 2 ? 2 * double(m) * double(n) : 1), [&] {
        const lapack::SchurForm<T> first{matrix_of(a, m, m, lda), matrix_of(d, m, m, ldd)};
        const lapack::SchurForm<T> second{matrix_of(b, n, n, ldb), matrix_of(e, n, n, lde)};
        *scale = 1;
        if (ijob >= 3) *dif = estimate_dif(first, second, matrix_of(c, m, n, ldc), matrix_of(f, m, n, ldf));
        else if (ijob > 0)
            *dif = estimate_dif(first, second, matrix_of(work, m, n, m), matrix_of(work + m * n, m, n, m));
        if (ijob >= 3) return;
        lapack::Sylvester<T> equations({first.a, first.b}, {second.a, second.b}, is_adjoint);
        *scale = equations.solve(matrix_of(c, m, n, ldc), matrix_of(f, m, n, ldf));
        *info = equations.guards.perturbed ? 1 : 0;
    });
}

}  // namespace hpc::abi
