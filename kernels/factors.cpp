// The leaves of the recursive factorizations.
#include "kernels/extreme.hpp"

namespace hpc::HPC_ISA {
namespace {

// Right-looking, with one pass over the panel per column: it scales that column and updates those to its right.
template <class T>
HPC_KERNEL Index lu(Index m, Index n, T* a, Index lda, Index* pivots) {
    Index info = 0;
    for (Index j = 0; j < min(m, n); ++j) {
        T* const column = a + j * lda;
        const Index row = j + extreme<T, true>(m - j, column + j);
        pivots[j] = row;
        T pivot_row[max_panel_cols];
        for (Index c = 0; c < n; ++c) {
            pivot_row[c] = a[row + c * lda];
            a[row + c * lda] = a[j + c * lda];
            a[j + c * lda] = pivot_row[c];
        }
        const T pivot = pivot_row[j];
        const bool by_reciprocal = has_reciprocal(pivot);
        if (pivot == T(0))
            info = info == 0 ? j + 1 : info;
        else if (!by_reciprocal)
            for (Index i = j + 1; i < m; ++i) column[i] = divide(column[i], pivot);
        const Factor<T> scale(by_reciprocal ? divide(T(1), pivot) : T(1));
        const Index start = j + 1 - (m > 8 * lanes<T> ? misalignment(column + j + 1) : (j + 1) % lanes<T>);
        for_vectors<T>({j + 1, m}, start, [&](Index i, auto live) {
            Vec<T> multipliers = live.load_padded(column + i);
            if (by_reciprocal) multipliers = scale.times(multipliers);
            live.store(column + i, multipliers);
            multipliers = -multipliers;
            T* target = column + i;
            for (Index c = j + 1; c < n; ++c) {
                target += lda;
                live.store(target, Factor<T>(pivot_row[c]).times_plus(multipliers, live.load(target)));
            }
        });
    }
    return info;
}

// Right-looking on an aligned copy, where whole vectors can be stored and read back at once. Lanes outside the
// triangle hold NaN, which raises no flag and reaches no other lane.
template <class T>
HPC_KERNEL Index cholesky(Index n, View<T> a) {
    using R = Real<T>;
    alignas(vector_bytes) T copy[max_cholesky_order][max_cholesky_order];
    R diagonal[max_cholesky_order];
    for (Index j = 0; j < n; ++j) {
        for (Index i = j & -lanes<T>; i < n; i += lanes<T>) {
            if (a.row_step == 1)
                store(&copy[j][i], SomeLanes<T>(j + 1 - i, n - i).load_padded(&a(i, j)));
            else
                store(&copy[j][i], broadcast(R(__builtin_nan(""))));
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
            diagonal[c] -= real(entry) * real(entry) + (is_complex<T> ? imag(entry) * imag(entry) : -R(0));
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
        table = {lu<T>, cholesky<T>};
    });

}  // namespace hpc::HPC_ISA
