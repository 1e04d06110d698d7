// Unblocked LU and Cholesky (dgetf2, dpotf2): the leaves of the recursive factorizations.
#include "kernels/extreme.hpp"

namespace hpc::HPC_ISA {
namespace {

// A short column is loaded with the same vectors that just stored it, so that store forwarding works.
template <class T>
Index find_pivot(Index j, Index m, const T* column) {
    using Rank = Ranking<T, true>;
    const Index top = j & -lanes<T>;
    if (m - top > 2 * lanes<T>) return j + extreme<T, true>(m - j, column + j);
    const auto upper = Rank::capped(Rank::keys(SomeLanes<T>(j - top, m - top).load(column + top)));
    const auto lower = Rank::capped(Rank::keys(SomeLanes<T>(0, m - top - lanes<T>).load(column + top + lanes<T>)));
    const auto best = Rank::highest_everywhere(Rank::higher(upper, lower));
    const unsigned hits = equal_lanes(upper, best) | equal_lanes(lower, best) << lanes<Real<T>>;
    return j + __builtin_ctz(hits >> (j - top) * parts<T>) / parts<T>;
}

// Divides column 0 by the pivot, and updates the columns to its right, in one pass over those rows of the panel. Rows
// in `own` may be stored again as they are.
template <class T>
void eliminate_from(Range own, Range span, Index n, T* column, Index lda, const T* pivot_row) {
    const Index first = span.begin;
    const Index m = span.end;
    const T pivot = pivot_row[0];
    const bool by_reciprocal = has_reciprocal(pivot);
    for (Index i = first; !by_reciprocal && !(pivot == T(0)) && i < m; ++i) column[i] = divide(column[i], pivot);
    const Factor<T> scale(by_reciprocal ? divide(T(1), pivot) : T(1));
    // `present` lanes are in the matrix, and `live` ones also below the diagonal. Storing all present lanes keeps most
    // stores unmasked, so the next step's loads can be forwarded. There is no FMA, as in Netlib: it would leave a
    // residue where a singular matrix should cancel to 0.
    const auto rows = [&](Index i, auto present, auto live) {
        const Vec<T> multipliers = scale.times_unfused(live.load_padded(column + i));
        present.store(column + i, live.choose(multipliers, present.load(column + i)));
        T* target = column + i;
        for (Index c = 1; c < n; ++c) {
            target += lda;
            const Vec<T> old = present.load(target);
            present.store(target, live.choose(old - Factor<T>(pivot_row[c]).times_unfused(multipliers), old));
        }
    };
    const Index start = first - (m > 8 * lanes<T> ? misalignment(column + first) : first % lanes<T>);
    for_vectors<T>(span, start, [&](Index i, auto live) {
        if (i >= own.begin && i + lanes<T> <= own.end) rows(i, AllLanes<T>{}, live);
        else rows(i, live, live);
    });
}

template <class T>
HPC_KERNEL void eliminate(Range rows, Index n, T* a, Index lda, const T* pivot_row) {
    eliminate_from(rows, rows, n, a, lda, pivot_row);
}

// Each column has room for `padded` rows.
template <class T>
HPC_KERNEL Index lu_in_place(Index m, Index padded, Index n, T* a, Index lda, Index* pivots) {
    Index info = 0;
    for (Index j = 0; j < min(m, n); ++j) {
        const Index row = find_pivot(j, m, a + j * lda);
        pivots[j] = row;
        T pivot_row[max_panel_cols];
        // A branch, so that the CPU can run ahead of the search while the pivots stay on the diagonal.
        if (row == j) {
            for (Index c = j; c < n; ++c) pivot_row[c] = a[j + c * lda];
        } else {
            for (Index c = 0; c < n; ++c) {
                pivot_row[c] = a[row + c * lda];
                a[row + c * lda] = a[j + c * lda];
                a[j + c * lda] = pivot_row[c];
            }
        }
        if (pivot_row[j] == T(0) && info == 0) info = j + 1;
        if (j + 1 < m) eliminate_from({0, padded}, {j + 1, m}, n - j, a + j * lda, lda, pivot_row + j);
    }
    return info;
}

// Masked stores cannot be forwarded to the next step's loads, so short columns are padded in a copy.
template <class T>
HPC_KERNEL Index lu(Index m, Index n, T* a, Index lda, Index* pivots) {
    HPC_EXPECT(n <= max_panel_cols);
    constexpr Index most_padded = 4 * lanes<T>, least_cols = 4;
    if (m > most_padded || m % lanes<T> == 0 || min(m, n) < least_cols) return lu_in_place(m, m, n, a, lda, pivots);
    alignas(vector_bytes) T copy[max_panel_cols * most_padded];
    const Index padded = round_up(m, lanes<T>);
    const auto for_each_vector = [&](auto body) {
        for (Index j = 0; j < n; ++j)
            for_vectors<T>({0, m}, 0, [&](Index i, auto live) { body(a + i + j * lda, copy + i + j * padded, live); });
    };
    for_each_vector([](T* original, T* own, auto live) { store(own, live.load(original)); });
    const Index info = lu_in_place(m, padded, n, copy, padded, pivots);
    for_each_vector([](T* original, T* own, auto live) { live.store(original, load(own)); });
    return info;
}

// Right-looking on an aligned copy, where whole vectors can be stored and read back at once. Lanes outside the
// triangle hold NaN, which raises no flag and reaches no other lane.
template <class T>
HPC_KERNEL Index cholesky(Index n, View<T> a) {
    HPC_EXPECT(n <= max_cholesky_order);
    using R = Real<T>;
    alignas(vector_bytes) T copy[max_cholesky_order][max_cholesky_order];
    R diagonal[max_cholesky_order];
    for (Index j = 0; j < n; ++j) {
        for (Index i = j & -lanes<T>; i < n; i += lanes<T>) {
            if (a.row_step == 1) store(&copy[j][i], SomeLanes<T>(j + 1 - i, n - i).load_padded(&a(i, j)));
            else store(&copy[j][i], broadcast(R(__builtin_nan(""))));
        }
        if (a.row_step != 1)
            for (Index i = j + 1; i < n; ++i) copy[j][i] = a(i, j);
        diagonal[j] = real(a(j, j));
    }
    for (Index j = 0; j < n; ++j) {
        if (!__builtin_isgreater(diagonal[j], R(0))) {
            a(j, j) = diagonal[j];
            return j + 1;
        }
        const R root = square_root(diagonal[j]);
        const R reciprocal = 1 / root;
        const Index start = (j + 1) & -lanes<T>;
        T factors[max_cholesky_order];
        a(j, j) = root;
        for (Index c = j + 1; c < n; ++c) {
            const T entry = reciprocal * copy[j][c];
            a(c, j) = entry;
            factors[c] = -conj(entry);
            diagonal[c] -= squared_modulus(entry);
        }
        for (Index i = start; i < n; i += lanes<T>) {
            const Vec<T> entries = load(&copy[j][i]) * reciprocal;
            for (Index c = j + 1; c < min(n, i + lanes<T>); ++c)
                store(&copy[c][i], Factor<T>(factors[c]).times_plus(entries, load(&copy[c][i])));
        }
    }
    return 0;
}

}  // namespace

constinit const PerPrecision<FactorKernels> factor_kernels =
    PerPrecision<FactorKernels>{}.each([]<class T>(T, FactorKernels<T>& table) {
        table = {lu<T>, eliminate<T>, cholesky<T>};
    });

}  // namespace hpc::HPC_ISA
