// The sweeps of the QR and QZ iterations (Francis, 1961; Moler and Stewart, 1973). A real bulge carries two shifts and
// is chased by 3 x 3 reflectors, and a complex one carries one and is chased by rotations.
//
// Only the entries near the bulge are needed for the next step. So a few steps are made on those alone, and then
// applied to the rest as one run, in vectors. A chain of bulges does the same on a larger window (Braman, Byers and
// Mathias, 2002).
#pragma once

#include "src/lapack/schur/pencil.hpp"

namespace hpc::lapack {

// Shifts are doubles in any precision, since a quotient of A's and B's entries may leave a float's range.
using Shift = Complex<double>;

template <class T>
Shift widened(T x) {
    return {real(x), imag(x)};
}

template <class T>
class Chase {
    using R = Real<T>;
    using Step = std::conditional_t<is_complex<T>, Turn<T>, Reflector3<R>>;
    using Wide = std::conditional_t<is_complex<T>, Shift, double>;

public:
    static constexpr Index width = width_of<Step>;
    static constexpr Index shifts_each = width - 1;
    static constexpr Index most_bulges = max_transposed_lines / 2 / width;

    // Workspace for a multishift sweep.
    struct Room {
        Step steps[2][most_bulges][max_transposed_lines];
    };

    Chase(const Pencil<T>& pencil, Range active) : p_(pencil), active_(active) {}

    // Entry (i, j) of A inverse(B), for the rows and columns from `corner` on, where j is corner or corner + 1.
    HPC_INLINE Wide quotient(Index corner, Index i, Index j) const {
        const auto at = [](const Matrix<T>& m, Index row, Index col) {
            if constexpr (is_complex<T>) return widened(m(row, col));
            else return Wide(m(row, col));
        };
        const auto entry = [&](Index col) { return i > col + 1 ? Wide(0) : at(p_.a, i, col); };
        if (!p_.has_b()) return entry(j);
        // Between two tests for infinite eigenvalues, a chain of bulges may bring a zero to the top.
        const auto over_diagonal = [&](Wide x, Index col) {
            return p_.b(col, col) == T(0) ? x : divide(x, at(p_.b, col, col));
        };
        return over_diagonal(
            j > corner ? entry(j) - over_diagonal(entry(corner), corner) * at(p_.b, corner, j) : entry(j), j);
    }

    // The direction of the first column of the product of the shifted matrices, from that row on, as in dlaqr1.
    HPC_INLINE std::array<T, 3> first_column(Index top, const Shift* shifts) const {
        const auto m = [&](Index i, Index j) { return quotient(top, top + i, top + j); };
        Wide column[3] = {m(0, 0), m(1, 0), 0};
        if constexpr (is_complex<T>) {
            column[0] = column[0] - shifts[0];
        } else {
            const double gaps[] = {column[0] - shifts[0].re, column[0] - shifts[1].re};
            const double factor = normalizer(magnitude(gaps[1]) + magnitude(shifts[1].im) + magnitude(column[1]));
            const double below = factor * column[1];
            column[0] = below * m(0, 1) + gaps[0] * (factor * gaps[1]) - shifts[0].im * (factor * shifts[1].im);
            column[1] = below * (gaps[0] + (m(1, 1) - shifts[1].re));
            column[2] = below * m(2, 1);
        }
        const double size = magnitude(column[0]) + magnitude(column[1]) + magnitude(column[2]);
        std::array<T, 3> direction{};
        for (int i = 0; i < 3 && std::isfinite(size); ++i) {
            const Wide entry = normalizer(size) * column[i];
            if constexpr (is_complex<T>) direction[i] = {R(entry.re), R(entry.im)};
            else direction[i] = R(entry);
        }
        return direction;
    }

    // A sweep with one bulge, from row `top`. Two consecutive small subdiagonal entries must decouple the rows above.
    void sweep(Index top, const Shift* shifts) const {
        constexpr Index longest_run = 64;
        Step steps[2][longest_run];
        for (const Range some : Steps({top, active_.end - 1}, longest_run)) {
            advance(some, some.begin == top ? shifts : nullptr, p_.kept, steps[0], steps[1]);
            if (p_.q.rows > 0) apply_run(run_of(steps[0], some), true, p_.q);
            if (p_.z.rows > 0) apply_run(run_of(steps[p_.has_b()], some), true, p_.z);
        }
    }

    // A multishift sweep, as in dlaqr5, with at most most_bulges.
    void sweep(std::span<const Shift> shifts, Room& room) const {
        const Index bulges = Index(shifts.size()) / shifts_each;
        const Index length = (bulges - 1) * width;
        const Range positions{active_.begin, active_.end - 1};
        const Index stride = min(max_transposed_lines - length - shifts_each, Index{4} * crossovers().leaf_order);
        for (const Range leading : Steps({positions.begin, positions.end + length}, stride)) {
            const Range window = active_.within({leading.begin - length, leading.end + shifts_each});
            Run<Step> runs[2][most_bulges];
            std::size_t count = 0;
            for (Index bulge = 0; bulge < bulges; ++bulge) {
                const Range some = positions.within({leading.begin - bulge * width, leading.end - bulge * width});
                if (some.empty()) continue;
                const Shift* const own = some.begin == positions.begin ? &shifts[bulge * shifts_each] : nullptr;
                advance(some, own, window, room.steps[0][bulge], room.steps[1][bulge]);
                runs[0][count] = run_of(room.steps[0][bulge], some);
                runs[1][count++] = run_of(room.steps[p_.has_b()][bulge], some);
            }
            update_outside({runs[0], count}, {runs[1], count}, window, p_.kept);
            apply_runs<T, Step>({runs[0], count}, true, p_.q);
            apply_runs<T, Step>({runs[1], count}, true, p_.z);
        }
    }

private:
    // Six reflectors touch eight rows, which fill whole vectors.
    static constexpr Index steps_in_scalars = is_complex<T> ? 3 : 6;

    Run<Step> run_of(const Step* steps, Range some) const {
        return {steps, some.begin, some.size(), !is_complex<T> && some.end == active_.end - 1};
    }

    void update_outside(std::span<const Run<Step>> left, std::span<const Run<Step>> right, Range inner,
                        Range outer) const {
        p_.for_matrices([&](const Matrix<T>& each) {
            if (inner.end < outer.end) apply_runs(left, false, each.cols_in({inner.end, outer.end}).transposed());
            if (outer.begin < inner.begin) apply_runs(right, true, each.rows_in({outer.begin, inner.begin}));
        });
    }

    // Makes those steps, on the rows and columns within `limits`. With shifts, the first starts a new bulge.
    void advance(Range all, const Shift* shifts, Range limits, Step* left, Step* right) const {
        // The split depends on the active block alone, so eigenvalues have the same bits with vectors and without.
        const bool is_tiny = active_.size() <= 2 * steps_in_scalars;
        // A few rows and columns beside a tiny block would not repay a call of the kernels.
        const Range tiny = limits.size() <= 3 * steps_in_scalars ? limits : active_.within(limits);
        for (const Range some : Steps(all, is_tiny ? all.size() : steps_in_scalars)) {
            const Range near = is_tiny ? tiny : Range{some.begin, min(some.end + shifts_each, active_.end)};
            Step* const own_left = left + (some.begin - all.begin);
            Step* const own_right = p_.has_b() ? right + (some.begin - all.begin) : own_left;
            for (Index k = some.begin; k < some.end; ++k) {
                const Shift* const own_shifts = k == all.begin ? shifts : nullptr;
                if (!is_complex<T> && k + 2 == active_.end)
                    step<true>(k, own_shifts, near, own_left[k - some.begin], own_right[k - some.begin]);
                else step<false>(k, own_shifts, near, own_left[k - some.begin], own_right[k - some.begin]);
            }
            const Run<Step> runs[] = {run_of(own_left, some), run_of(own_right, some)};
            update_outside({runs, 1}, {runs + 1, 1}, near, limits);
        }
    }

    HPC_INLINE static Step step_into_first(T& x, T y, T z) {
        if constexpr (is_complex<T>) return turn_into_first(x, y);
        else return reflect_into_first(x, y, z);
    }

    template <bool IsShort>
    HPC_INLINE void step(Index k, const Shift* shifts, Range near, Step& left, Step& right) const {
        constexpr Index size = IsShort ? 2 : width;
        const Matrix<T> a = column_major(p_.a.data, 0, 0, p_.a.col_step);
        Step own;
        if (shifts != nullptr) [[unlikely]] {
            own = start_bulge(k, shifts);
        } else {
            own = step_into_first(a(k, k - 1), a(k + 1, k - 1), size == 3 ? a(k + 2, k - 1) : T(0));
            for (Index i = 1; i < size; ++i) a(k + i, k - 1) = 0;
        }
        left = own;
        apply_step(own, false, a.transposed(), k, {k, near.end}, IsShort);
        if (p_.has_b()) {
            const Matrix<T> b = column_major(p_.b.data, 0, 0, p_.b.col_step);
            apply_step(own, false, b.transposed(), k, {k, near.end}, IsShort);
            right = own = restoring_step(k, size);
            apply_step(own, true, b, k, {near.begin, k + size}, IsShort);
            for (Index i = 1; i < size; ++i) b(k + i, k) = 0;
        }
        apply_step(own, true, a, k, {near.begin, min(k + size + 1, active_.end)}, IsShort);
    }

    [[gnu::noinline, gnu::flatten]] Step start_bulge(Index k, const Shift* shifts) const {
        auto [x, y, z] = first_column(k, shifts);
        const Step first = step_into_first(x, y, z);
        if (k > active_.begin) {
            if constexpr (is_complex<T>) p_.a(k, k - 1) = first.c * p_.a(k, k - 1);
            else p_.a(k, k - 1) *= 1 - first.t0;
        }
        return first;
    }

    // QZ's reflector from the right, which zeroes B's column k below the diagonal. Its first column is a null vector of
    // the later rows.
    HPC_INLINE Step restoring_step(Index k, Index size) const {
        const Matrix<T>& b = p_.b;
        if (size == 2 || is_complex<T>) {
            T x = b(k + 1, k + 1);
            return step_into_first(x, -b(k + 1, k), 0);
        }
        // That is their cross product, if its terms do not cancel.
        T cross[3];
        R terms = 0;
#pragma GCC unroll 3
        for (int j = 0; j < 3; ++j) {
            const T products[] = {b(k + 1, k + (j + 1) % 3) * b(k + 2, k + (j + 2) % 3),
                                  b(k + 1, k + (j + 2) % 3) * b(k + 2, k + (j + 1) % 3)};
            cross[j] = products[0] - products[1];
            terms += magnitude(products[0]) + magnitude(products[1]);
        }
        const R length = magnitude(cross[0]) + magnitude(cross[1]) + magnitude(cross[2]);
        if (terms > 4 * length || !is_accurate_square(length)) [[unlikely]]
            return eliminating_step(k);
        for (T& entry : cross) entry = normalizer(length) * entry;
        return step_into_first(cross[0], cross[1], cross[2]);
    }

    // The null vector by Gaussian elimination with complete pivoting, which is always backward stable.
    [[gnu::noinline]] Step eliminating_step(Index k) const {
        const Matrix<T>& b = p_.b;
        Index row = 1;
        Index col = 0;
        for (const Index i : {1, 2})
            for (const Index j : {0, 1, 2})
                if (magnitude(b(k + i, k + j)) > magnitude(b(k + row, k + col))) row = i, col = j;
        const T pivot = b(k + row, k + col);
        if (pivot == T(0)) return {};
        const Index others[] = {(col + 1) % 3, (col + 2) % 3};
        T ratios[2];
        T rest[2];
        for (const int j : {0, 1}) {
            ratios[j] = divide(b(k + row, k + others[j]), pivot);
            rest[j] = b(k + 3 - row, k + others[j]) - b(k + 3 - row, k + col) * ratios[j];
        }
        const int larger = magnitude(rest[0]) > magnitude(rest[1]) ? 0 : 1;
        T null[3];
        null[others[1 - larger]] = 1;
        null[others[larger]] = rest[larger] == T(0) ? T(0) : -divide(rest[1 - larger], rest[larger]);
        null[col] = -(ratios[0] * null[others[0]] + ratios[1] * null[others[1]]);
        return step_into_first(null[0], null[1], null[2]);
    }

    const Pencil<T>& p_;
    Range active_;
};

}  // namespace hpc::lapack
