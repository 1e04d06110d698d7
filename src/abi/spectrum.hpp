// What the nonsymmetric routines share. The real ones return eigenvalues in two arrays and the complex ones in one, and
// only the complex ones have `rwork`. Whichever is missing is a null pointer here.
#pragma once

#include "src/abi/work.hpp"
#include "src/lapack/schur/form.hpp"

namespace hpc::abi {

template <class Int>
bool is_bad_span(const Checks<Int>& bad, Index n, Index ilo, Index ihi) {
    return bad.size("n", n) || bad.within("ilo", ilo, 1, max(n, 1)) || bad.within("ihi", ihi, min(ilo, n), n);
}

// The eigenvalues that `select` chooses in dtrevc and its relatives: all, unless `howmny` is S.
template <class Int>
lapack::Choice choice_of(Letter howmny, const Int* select) {
    return howmny.is('s') ? lapack::Choice{select} : lapack::Choice{};
}

// Calls a driver's `select` function on one eigenvalue. No resource may be held meanwhile, since it may never return.
template <class T>
bool is_selected(const void* select, const lapack::Spectrum<T>& spectrum, Index i) {
    const void* arguments[3] = {spectrum.alpha + i};
    int count = 1;
    if (!is_complex<T>) arguments[count++] = spectrum.imaginary + i;
    if (spectrum.beta != nullptr) arguments[count++] = spectrum.beta + i;
    // A logical is read as 32 bits in either width, since C callers of 64-bit libraries return an int too.
    const auto function = reinterpret_cast<int (*)(const void*, const void*, const void*)>(const_cast<void*>(select));
    return function(arguments[0], arguments[1], arguments[2]) != 0;
}

// The sorting of dgees and dgges. Returns 0, 1 if the blocks could not be exchanged, or 2 if rounding has changed what
// `select` chooses.
template <class T, class Int>
int sort_schur_form(const void* select, const lapack::Pencil<T>& form, const lapack::Spectrum<T>& spectrum, Int* bwork,
                    Int* sdim) {
    const Index n = form.order();
    const lapack::Choice choice{bwork};
    const auto ask = [&] {
        for (Index i = 0; i < n; ++i) bwork[i] = is_selected(select, spectrum, i);
        *sdim = Int(choice.count_in(form.a));
    };
    ask();
    const bool moved = form.move_to_top(choice);
    form.list_eigenvalues({0, n}, spectrum);
    if (!moved) return 1;
    if (is_complex<T> && !form.has_b()) return 0;
    ask();
    for (Index i = 0; i < *sdim; i += lapack::block_at(form.a, i))
        if (!choice.has_block(i, lapack::block_at(form.a, i))) return 2;
    return 0;
}

// dtrexc and dtgexc. The real routines return in ifst and ilst the rows that the block really came from and went to.
template <class T, class Int>
bool move_one_block(const lapack::Pencil<T>& form, Int* ifst, Int* ilst) {
    if (form.order() <= 1) return true;
    const auto start_of = [&](Index row) { return row - lapack::block_before(form.a, row + 1) + 1; };
    Index here = start_of(*ifst - 1);
    Index to = start_of(*ilst - 1);
    if (!is_complex<T>) *ifst = Int(here + 1);
    if (here < to) to += lapack::block_at(form.a, to) - lapack::block_at(form.a, here);
    const bool moved = form.move_block(here, to);
    if (!is_complex<T> || !moved) *ilst = Int(here + 1);
    return moved;
}

// The solver behind dtrevc and dtgevc, after their checks.
template <class T>
void find_vectors(const lapack::SchurForm<T>& form, Letter side, Letter howmny, const lapack::Choice& choice,
                  View<T> vl, View<T> vr, T* work) {
    const Index n = form.a.rows;
    if (!side.is('r')) form.find_vectors(lapack::Hand::left, choice, {vl, n, n}, howmny.is('b'), work);
    if (!side.is('l')) form.find_vectors(lapack::Hand::right, choice, {vr, n, n}, howmny.is('b'), work);
}

}  // namespace hpc::abi
