// The QR and QZ iterations. A small block takes one bulge at a time, with the tests and shifts of dlahqr, which put the
// eigenvalues in Netlib's order. A large one alternates chains of bulges with aggressive early deflation, as in dlaqr0
// and dlaqz0 (Braman, Byers and Mathias, 2002; Kagstrom and Kressner, 2006).
#include "src/lapack/householder/reflector.hpp"
#include "src/lapack/schur/chase.hpp"

namespace hpc::lapack {
namespace {

// The argument must be scaled to about 1 or less.
Shift complex_square_root(Shift x) {
    const double larger = square_root((square_root(squared_modulus(x)) + magnitude(x.re)) / 2);
    const double smaller = larger > 0 ? magnitude(x.im) / (2 * larger) : 0;
    return x.re >= 0 ? Shift{larger, std::copysign(smaller, x.im)} : Shift{smaller, std::copysign(larger, x.im)};
}

// Wilkinson's shift: the eigenvalue of (a, b; c, d) that is nearer to d. For a complex pair of a real matrix, either
// one.
template <class V>
HPC_INLINE Shift nearer_eigenvalue(V a, V b, V c, V d) {
    const double size = magnitude(a - d) + square_root(magnitude(b)) * square_root(magnitude(c));
    if (!has_reciprocal(size)) return widened(d);
    const double factor = normalizer(size);
    const V half = (factor / 2) * (a - d);
    const V product = (factor * b) * (factor * c);
    V root;
    if constexpr (is_complex<V>) {
        root = complex_square_root(half * half + product);
        if (half.re * root.re + half.im * root.im < 0) root = -root;
    } else {
        const double square = half * half + product;
        root = std::copysign(square_root(magnitude(square)), half);
        if (square < 0) return {(a + d) / 2, root * (1 / factor)};
    }
    return widened(half + root == V(0) ? d : d - (1 / factor) * divide(product, half + root));
}

template <class T>
class Iteration {
    using R = Real<T>;
    static constexpr R unit = epsilon<R>;
    static constexpr Index shifts_each = Chase<T>::shifts_each;
    static constexpr Index least_multishift_order = 10;  // a window must be smaller than its matrix

public:
    // Entries of B's diagonal up to `b_noise` count as zero.
    Iteration(const Pencil<T>& pencil, Range span, bool wants_form, R b_noise)
        : p_(pencil),
          a_(pencil.a),
          span_(span),
          wants_form_(wants_form),
          b_noise_(b_noise),
          tiny_(std::numeric_limits<R>::min() * (R(span.size()) / unit)) {}

    Failure run() {
        const bool is_large = span_.size() >= max(crossovers().multishift_order / parts<T>, least_multishift_order);
        const Scratch scratch([&](Arena& arena) {
            if (!is_large) return;
            window_.lay_out(arena, p_, min(widest_window(), span_.size()));
            shifts_ = arena.array<Shift>(widest_window());
            chain_ = arena.array<typename Chase<T>::Room>(1);
        });
        const Index most_sweeps = 30 * max(10, span_.size());  // for one eigenvalue
        for (Index end = span_.end, fruitless = 0; end > span_.begin;) {
            const Range active = find_active(end, fruitless);
            if (!wants_form_) p_.kept = active;
            Index found = 0;
            if (p_.has_b() && active.size() > 1 && deflate_infinite(active)) continue;
            if (active.size() <= shifts_each) p_.standardize(active.begin, found = active.size());
            else if (++fruitless > most_sweeps) return end;
            else if (is_large && !scratch.failed()) found = step_with_early_deflation(active, fruitless);
            else single_sweep(active, fruitless);
            if (found > 0) end -= found, fruitless = 0;
        }
        return 0;
    }

private:
    // Ahues and Tisseur's test (1997) keeps the small eigenvalues of a graded matrix. It can ask for more than rounding
    // allows, so it is dropped after many sweeps.
    bool is_negligible(Index k, Index fruitless) const {
        constexpr Index patience = 40;
        R below = magnitude(a_(k, k - 1));
        if (below <= tiny_) return true;
        R size = magnitude(a_(k - 1, k - 1)) + magnitude(a_(k, k));
        if (size == 0 || fruitless > patience)
            size += (k - 2 >= span_.begin ? magnitude(a_(k - 1, k - 2)) : 0) +
                    (k + 1 < span_.end ? magnitude(a_(k + 1, k)) : 0);
        if (below > parts<T> * unit * size) return false;
        // zlahqr keeps its subdiagonal real. One sweep more or less than it takes would change the order of the
        // eigenvalues.
        below = modulus(a_(k, k - 1));
        if (below > unit * size) return false;
        const T above = is_complex<T> ? divide(a_(k, k - 1), T(below)) * a_(k - 1, k) : a_(k - 1, k);
        if (p_.has_b() || fruitless > patience) return true;
        const auto [small_coupling, large_coupling] = std::minmax({below, magnitude(above)});
        const auto [small, large] = std::minmax({magnitude(a_(k, k)), magnitude(a_(k - 1, k - 1) - a_(k, k))});
        const R sum = large + large_coupling;
        return small_coupling * (large_coupling / sum) <= std::max(tiny_, unit * (small * (large / sum)));
    }

    Range find_active(Index end, Index fruitless) const {
        Index top = end - 1;
        while (top > span_.begin && !is_negligible(top, fruitless)) --top;
        if (top > span_.begin) a_(top, top - 1) = 0;
        if (p_.has_b() && magnitude(p_.b(end - 1, end - 1)) <= b_noise_) p_.b(end - 1, end - 1) = 0;
        return {top, end};
    }

    // A zero on B's diagonal splits off at the top if it is there, and is otherwise chased to the bottom, as in dhgeqz.
    // Returns whether there was one.
    bool deflate_infinite(Range active) const {
        Index j = active.end - 1;
        while (j >= active.begin && magnitude(p_.b(j, j)) > b_noise_) --j;
        if (j < active.begin) return false;
        const auto zero_by_rows = [&](const Matrix<T>& m, Index row, Index col, Index from) {
            T x = m(row - 1, col);
            p_.mix_rows(Small<T>(turn_into_first(x, m(row, col))), row - 1, from);
            m(row, col) = 0;
        };
        const auto zero_by_columns = [&](Index row, Index col) {
            T x = a_(row, col + 1);
            const Turn<T> g = turn_into_first(x, a_(row, col));
            p_.mix_columns(Small<T>(Turn<T>{g.c, -g.s}), col, row + 1);
            a_(row, col) = 0;
        };
        p_.b(j, j) = 0;
        if (j == active.begin) return zero_by_rows(a_, j + 1, j, j), true;
        for (; j + 1 < active.end; ++j) {
            zero_by_rows(p_.b, j + 1, j + 1, j - 1);
            zero_by_columns(j + 1, j - 1);
        }
        zero_by_columns(j, j - 1);
        return true;
    }

    // After every ten sweeps without a deflation come exceptional shifts, from the top and the bottom in turn.
    [[gnu::flatten]] std::array<Shift, 2> usual_shifts(const Chase<T>& chase, Range active, Index fruitless) const {
        const Index last = active.end - 1;
        const auto m = [&](Index i, Index j) { return chase.quotient(last - 1, last - 1 + i, last - 1 + j); };
        Shift shift = nearer_eigenvalue(m(0, 0), m(0, 1), m(1, 0), m(1, 1));
        if (fruitless % 10 == 0) {
            const Index corner = fruitless % 20 == 0 ? last - shifts_each : active.begin;
            const auto below = [&](Index i) { return modulus(chase.quotient(corner, corner + i + 1, corner + i)); };
            const double size = below(0) + (is_complex<T> ? 0 : below(1));
            const Shift centre = widened(fruitless % 20 == 0 ? m(1, 1) : chase.quotient(corner, corner, corner));
            shift = centre + size * Shift{0.75, is_complex<T> && fruitless == 10 ? 0 : 0.6614378277661477};
        }
        return {shift, conj(shift)};
    }

    // A sweep may start below two consecutive small subdiagonal entries, since it then neglects only their product.
    void single_sweep(Range active, Index fruitless) const {
        const Chase<T> chase(p_, active);
        const auto shifts = usual_shifts(chase, active, fruitless);
        const auto decouples = [&](Index top) __attribute__((always_inline)) {
            constexpr R small = sizeof(R) == 4 ? R(0x1p-6) : R(0x1p-13);
            const R size = magnitude(a_(top, top)) + magnitude(a_(top + 1, top + 1)) +
                           (is_complex<T> ? 0 : magnitude(a_(top - 1, top - 1)));
            if (std::min(magnitude(a_(top, top - 1)), magnitude(a_(top + 1, top))) > small * size) return false;
            const auto [x, y, z] = chase.first_column(top, shifts.data());
            return modulus(a_(top, top - 1)) * (modulus(y) + modulus(z)) <= unit * magnitude(x) * size;
        };
        Index top = p_.has_b() ? active.begin : active.end - 1 - shifts_each;
        while (top > active.begin && !decouples(top)) --top;
        chase.sweep(top, shifts.data());
    }

    static Index usual_window(Index order) { return clamp(Index(2 * std::sqrt(double(order))), 4, order / 3); }
    Index widest_window() const { return max(2 * usual_window(span_.size()) + 2, last_block()); }
    static Index last_block() { return crossovers().multishift_order / 4; }

    // Returns how many eigenvalues it found.
    Index step_with_early_deflation(Range active, Index fruitless) {
        constexpr Index patience = 6;
        const Index wanted = usual_window(span_.size()) * (fruitless < patience ? 1 : 2);
        const Index size = active.size() <= max(last_block(), wanted + 1) ? active.size() : wanted;
        Index shift_count = 0;
        const Index found = deflate_early(active, {active.end - size, active.end}, shift_count);
        active.end -= found;
        // After many deflations the sweep is skipped, as dlaqr0's NIBBLE has it.
        constexpr Index share_to_skip = 8;
        if (share_to_skip * found > size || active.size() <= shifts_each || (p_.has_b() && has_infinite(active)))
            return found;
        if (!wants_form_) p_.kept = active;
        if (shift_count < shifts_each || (found == 0 && fruitless % patience == 0))
            return single_sweep(active, fruitless / patience * 10), found;
        const Index count = min(min(shift_count, wanted * 3 / 4 + 1), active.size() - 1) / shifts_each * shifts_each;
        const Chase<T> chase(p_, active);
        for (const Range some : Steps({0, count}, even_step(count, Chase<T>::most_bulges * shifts_each, shifts_each)))
            chase.sweep({shifts_ + some.begin, std::size_t(some.size())}, *chain_);
        return found;
    }

    bool has_infinite(Range active) const {
        for (Index j = active.begin; j < active.end; ++j)
            if (magnitude(p_.b(j, j)) <= b_noise_) return true;
        return false;
    }

    // Aggressive early deflation, as in dlaqr3. In the Schur form of a trailing window, its one coupling entry becomes
    // a spike. Each eigenvalue with a negligible spike entry has converged, and the others serve as shifts.
    [[gnu::noinline]] Index deflate_early(Range active, Range span, Index& shift_count) const {
        const T coupling = span.begin > active.begin ? a_(span.begin, span.begin - 1) : T(0);
        const Pencil<T> own = window_.open(p_, span, 1);
        own.a(1, 0) = 0;
        if (Iteration(own, {1, own.order()}, true, b_noise_).run() != 0) return 0;
        const auto spike = [&](Index j) { return coupling * conj((own.has_b() ? own.q : own.z)(1, j)); };
        Index end = own.order();
        // Converged eigenvalues are nearly all at the bottom, so the search stops after a run of failures.
        for (Index placed = 1, failures = 0; placed < end && 6 * failures <= span.size();) {
            const Index size = min(block_before(own.a, end), end - placed);
            Index first = end - size;
            R bound = magnitude(own.a(end - 1, end - 1));
            if (size == 2)
                bound +=
                    square_root(magnitude(own.a(first + 1, first))) * square_root(magnitude(own.a(first, first + 1)));
            if (std::max(magnitude(spike(first)), magnitude(spike(end - 1))) <=
                std::max(tiny_, unit * (bound > 0 ? bound : magnitude(coupling)))) {
                end = first;
                failures = 0;
            } else if (own.move_block(first, placed)) {
                placed += size;
                failures += size;
            } else {
                break;
            }
        }
        shift_count = list_shifts(own, end);
        if (end == own.order()) return 0;
        for (Index j = 1; j < end; ++j) own.a(j, 0) = spike(j);
        restore_hessenberg(own, end);
        if (span.begin > active.begin) a_(span.begin, span.begin - 1) = own.a(1, 0);
        window_.close(p_, span, own, active.begin);
        return own.order() - end;
    }

    // Lists the shifts, smallest first, which suits a graded matrix. For real data, each two are real or a conjugate
    // pair.
    Index list_shifts(const Pencil<T>& own, Index end) const {
        Index count = 0;
        for (Index i = 1; i < end; i += block_at(own.a, i)) {
            const Eigenvalue<T> value = own.eigenvalue(i, block_at(own.a, i));
            if (magnitude(value.beta) > b_noise_) shifts_[count++] = divide(widened(value.alpha), widened(value.beta));
        }
        std::sort(shifts_, shifts_ + count, [](Shift x, Shift y) { return magnitude(x) < magnitude(y); });
        if (is_complex<T>) return count;
        Shift* const sorted = std::copy_backward(shifts_, shifts_ + count, shifts_ + widest_window());
        Index paired = 0;
        std::optional<Shift> single;
        for (const Shift shift : std::span(sorted, count)) {
            if (shift.im == 0 && !single) {
                single = shift;
                continue;
            }
            shifts_[paired++] = shift;
            shifts_[paired++] = shift.im != 0 ? conj(shift) : *std::exchange(single, std::nullopt);
        }
        return paired;
    }

    static void restore_hessenberg(const Pencil<T>& own, Index end) {
        if (own.has_b()) return own.reduce_with_b({0, end});
        for (Index j = 0; j + 2 < end; ++j) {
            const Matrix<T> rest = own.a.block({j + 1, end}, {j, own.order()});
            const T tau = eliminate_first_column(rest);
            for (const Matrix<T>& each : {own.a.rows_in({1, end}), own.z.below(1)})
                reflect(rest.column(0), tau, each.cols_in({j + 1, end}).transposed(), true);
        }
    }

    Pencil<T> p_;
    Matrix<T> a_;
    Range span_;
    bool wants_form_;
    R b_noise_, tiny_;
    Window<T> window_;
    Shift* shifts_ = nullptr;
    typename Chase<T>::Room* chain_ = nullptr;
};

}  // namespace

template <class T>
Failure Pencil<T>::iterate(Range span, bool wants_form, const Spectrum<T>& spectrum) const {
    using R = Real<T>;
    const Matrix<T> blocks[] = {a.block(span, span), has_b() ? b.block(span, span) : b};
    const Band stored[] = {{1, Band::unlimited}, upper_triangle};
    R factors[2];
    for (const int i : {0, 1}) {
        const R size = largest_part<T>(blocks[i], stored[i]);
        if (!std::isfinite(size)) {
            for (Index j = 0; j < order(); ++j) spectrum.set(j, {not_a_number<R>, not_a_number<R>});
            return span.end;
        }
        factors[i] = safe_scale(size);
    }
    // Nothing outside the span is combined with anything inside it, so it needs no scaling.
    for (const int i : {0, 1}) {
        set_zero(blocks[i], {i == 0 ? 3 : 2, i == 0 ? -2 : -1});  // clears the subdiagonals that bulges use
        level3::scale<T>(factors[i], blocks[i], stored[i]);
    }
    const OneThreadIfShort serial(cycles_to_multiply<T>(order(), span.size(), span.size()));
    const R b_noise = has_b() ? std::max(epsilon<R> * frobenius_norm<T>(blocks[1]), std::numeric_limits<R>::min()) : 0;
    const Failure failure = Iteration<T>(*this, span, wants_form, b_noise).run();
    list_eigenvalues({max(failure, span.begin), span.end}, spectrum);
    for (Index j = max(failure, span.begin); j < span.end && (factors[0] != 1 || factors[1] != 1); ++j)
        spectrum.set(j, {(1 / factors[0]) * spectrum[j].alpha, (1 / factors[1]) * spectrum[j].beta});
    for (const int i : {0, 1}) level3::scale<T>(1 / factors[i], blocks[i], stored[i]);
    for (const Range outside : {Range{0, span.begin}, Range{span.end, order()}}) {
        for (Index j = outside.begin; j < outside.end; ++j) {
            standardize(j, 1);
            spectrum.set(j, eigenvalue(j, 1));
        }
    }
    return failure;
}

template Failure Pencil<float>::iterate(Range, bool, const Spectrum<float>&) const;
template Failure Pencil<double>::iterate(Range, bool, const Spectrum<double>&) const;
template Failure Pencil<Complex<float>>::iterate(Range, bool, const Spectrum<Complex<float>>&) const;
template Failure Pencil<Complex<double>>::iterate(Range, bool, const Spectrum<Complex<double>>&) const;

}  // namespace hpc::lapack
