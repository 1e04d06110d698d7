// Eigenvectors of a Schur form, by back-substitution on a panel of them at once. Only the diagonal blocks depend on the
// eigenvalue, so the rest is a product (Gates, Haidar and Dongarra, 2014). Each vector is scaled down by itself before
// it could overflow. Left vectors are the right ones of the transpose, read backwards.
#include "src/lapack/schur/form.hpp"
#include "src/lapack/schur/small_system.hpp"

namespace hpc::lapack {
namespace {

constexpr Index block_rows = 16;
constexpr Index cycles_per_entry = 60;  // of a substitution in a diagonal block
template <class T>
constexpr Index widest_panel = 64 / parts<T>;

template <class T, bool HasB>
class BackSubstitution {
    using R = Real<T>;

public:
    BackSubstitution(const SchurForm<T>& form, Hand hand)
        : stored_(form), is_left_(hand == Hand::left), a_(oriented(form.a)), b_(HasB ? oriented(form.b) : form.b) {
        const R sizes[] = {largest_part<T>(form.a, {is_complex<T> ? 0 : 1, Band::unlimited}),
                           largest_part<T>(form.b, upper_triangle)};
        limit_ = huge<R> / std::max({R(1), sizes[0], sizes[1]});
        for (const int k : {0, 1}) factors_[k] = normalizer(sizes[k]);
    }

    void run(const Choice& choice, const Matrix<T>& all_v, bool is_multiplied, T* room) {
        const Index n = a_.rows;
        const Index count = choice.count_in(stored_.a);
        if (count == 0) return;
        const Matrix<T> v = with_columns_oriented(all_v.left_of(count));
        // Without workspace, each panel has one eigenvalue.
        T on_stack[2][2 * block_rows + 2];
        Matrix<T> x_room = column_major(room, n, 2 / parts<T>, n);
        Matrix<T> old_room = column_major(on_stack[0], block_rows, 2, block_rows);
        Matrix<T> b_room = column_major(on_stack[1], block_rows + 1, 2, block_rows + 1);
        const Index width = min(count, widest_panel<T>);
        Matrix<T> own[3];
        const Scratch scratch([&](Arena& arena) {
            for (const int k : {0, 1, 2}) own[k] = arena.matrix<T>(k < 2 ? n : block_rows + 1, width);
        });
        if (!scratch.failed()) x_room = own[0], old_room = own[1], b_room = own[2];
        for (Index end = n, placed = count; placed > 0;) {
            const Index cols = choose_panel(choice, end, x_room.cols);
            const Range rows{0, wanted_[0].first + wanted_[0].size};
            const Matrix<T> x = oriented_room(x_room.block(rows, {0, cols}));
            solve_panel(x, b_room.left_of(cols));
            const Range target{placed - cols, placed};
            placed -= cols;
            for (Index j = 0; is_left_ && j < cols; ++j) conjugate(x.rows, x.column(j));
            if (is_multiplied) {
                transform_back(v, target, x, old_room);
            } else {
                const Matrix<T> to = (is_left_ ? v.flipped() : v).cols_in(target);
                for (Index j = 0; j < cols; ++j)
                    for (Index i = 0; i < n; ++i) to(i, j) = i < x.rows ? x(i, j) : T(0);
            }
            for (const Wanted& each : std::span(wanted_, wanted_count_))
                normalize(v.cols_in({target.end - each.from_end, target.end - each.from_end + each.size}));
        }
    }

private:
    // One eigenvector: (beta A - alpha B) x = 0, scaled so that both products are about 1 or less. A matrix has beta =
    // 1 and B = I.
    struct Wanted {
        Index first, size, from_end;  // from_end counts the panel's columns from this one's first to the end
        Complex<R> alpha;
        T beta;
    };

    Matrix<const T> oriented(const Matrix<const T>& m) const { return is_left_ ? m.transposed().reversed() : m; }
    Matrix<T> oriented_room(const Matrix<T>& m) const { return is_left_ ? m.reversed() : m; }
    Matrix<T> with_columns_oriented(const Matrix<T>& m) const { return is_left_ ? m.mirrored() : m; }

    // Takes as many chosen blocks before row `end` as fit, and moves `end` up. Returns how many columns they fill.
    Index choose_panel(const Choice& choice, Index& end, Index width) {
        Index cols = 0;
        wanted_count_ = 0;
        for (Index size = 0; end > 0; end -= size) {
            size = block_before(a_, end);
            const Index stored_first = is_left_ ? a_.rows - end : end - size;
            if (!choice.has_block(stored_first, size)) continue;
            if (cols + size > width) break;
            auto [alpha, beta] = eigenvalue_of<T>(stored_.a, stored_.b, stored_first, size);
            if constexpr (HasB) {
                alpha = factors_[0] * alpha, beta = factors_[1] * beta;
                const R common = normalizer(std::max(magnitude(alpha), magnitude(beta)));
                alpha = factors_[1] * (common * alpha), beta = factors_[0] * (common * beta);
            }
            wanted_[wanted_count_++] = {end - size, size, cols += size, alpha, beta};
        }
        return cols;
    }

    void solve_panel(const Matrix<T>& x, const Matrix<T>& b_room) {
        set_zero(is_left_ ? x.reversed() : x);
        for (Index end = x.rows; end > 0;) {
            Range rows{max(end - block_rows, 0), end};
            rows.begin -= rows.begin > 0 ? block_at(a_, rows.begin - 1) - 1 : 0;
            const Range known{end, x.rows};
            const Matrix<T> with_b = oriented_room(b_room.above(rows.size()));
            if (!known.empty()) multiply_forwards(1, a_.block(rows, known), x.rows_in(known), 0, x.rows_in(rows));
            if (!known.empty() && HasB) multiply_forwards(1, b_.block(rows, known), x.rows_in(known), 0, with_b);
            for (Index j = 0; j < rows.size(); ++j) {
                for (Index i = 0; i < min(j + 2 / parts<T>, rows.size()); ++i) {
                    diagonal_[0][j][i] = a_(rows.begin + i, rows.begin + j);
                    if constexpr (HasB) diagonal_[1][j][i] = i <= j ? b_(rows.begin + i, rows.begin + j) : T(0);
                }
            }
            in_parallel({0, wanted_count_}, 4, cycles_per_entry * x.cols * rows.size(), [&](Range some) {
                for (const Wanted& each : std::span(wanted_ + some.begin, some.size())) {
                    if (each.first < rows.begin) break;
                    const Range cols{x.cols - each.from_end, x.cols - each.from_end + each.size};
                    if (each.size == 2) substitute<Complex<R>>(each, rows, x.cols_in(cols), with_b.cols_in(cols));
                    else substitute<T>(each, rows, x.cols_in(cols), with_b.cols_in(cols));
                }
            });
            end = rows.begin;
        }
    }

    template <class V>
    static V narrowed(Complex<R> value) {
        if constexpr (is_complex<V>) return value;
        else return value.re;
    }

    // Solves for those rows of one vector. They hold A's part of the right-hand side, and `with_b` holds B's.
    template <class V>
    void substitute(const Wanted& e, Range rows, const Matrix<T>& x, const Matrix<T>& with_b) const {
        const V alpha = narrowed<V>(e.alpha);
        const auto above = [&](Index i, Index j) {
            if constexpr (HasB) return V(e.beta * diagonal_[0][j][i]) - diagonal_[1][j][i] * alpha;
            else return diagonal_[0][j][i];
        };
        const auto m = [&](Index i, Index j) { return !HasB && i == j ? V(above(i, j)) - alpha : V(above(i, j)); };
        V y[block_rows + 1] = {};
        const auto eliminate = [&](Index first, Index size) {
            for (Index j = first; j < first + size; ++j)
                for (Index i = 0; i < first; ++i) y[i] = y[i] - above(i, j) * y[j];
        };
        Index end = min(e.first, rows.end) - rows.begin;
        if (e.first < rows.end) {
            start<V>(y + end, [&](Index i, Index j) { return m(end + i, end + j); });
            eliminate(end, e.size);
        } else {
            for (Index i = 0; i < end; ++i) {
                y[i] = -narrowed<V>(entry_of(x, rows.begin + i));
                if constexpr (HasB) y[i] = e.beta * y[i] + alpha * narrowed<V>(entry_of(with_b, i));
            }
        }
        Safeguards<R> guards{HasB ? epsilon<R> * pivot_scale(e) : epsilon<R> * magnitude(e.alpha), limit_};
        guards.least_pivot = std::max(guards.least_pivot, std::numeric_limits<R>::min());
        const auto solve = [&]<int Size>(Index first, SmallSystem<V, Size> system) {
            for (int i = 0; i < Size; ++i) {
                system.x[i] = y[first + i];
                for (int j = 0; j < Size; ++j) system.m[i][j] = m(first + i, first + j);
            }
            if (const R factor = system.solve(guards); factor != 1) [[unlikely]] {
                for (V& each : y) each = factor * each;
                for (Index j = 0; j < x.cols; ++j)
                    for (Index i = rows.end; i < x.rows; ++i) x(i, j) = factor * x(i, j);
            }
            std::copy_n(system.x, Size, y + first);
            eliminate(first, Size);
            return first;
        };
        while (end > 0) {
            const bool is_pair = !is_complex<T> && end >= 2 && real(diagonal_[0][end - 2][end - 1]) != 0;
            end = is_pair ? solve(end - 2, SmallSystem<V, 2 / parts<T>>{}) : solve(end - 1, SmallSystem<V, 1>{});
        }
        for (Index i = 0; i < rows.size(); ++i) {
            if constexpr (std::is_same_v<V, T>) x(rows.begin + i, 0) = y[i];
            else x(rows.begin + i, 0) = y[i].re, x(rows.begin + i, 1) = y[i].im;
        }
    }

    // The size of the eigenvalue's own entries in beta A and alpha B, as |lambda| is for a matrix.
    R pivot_scale(const Wanted& e) const {
        return std::max({magnitude(e.beta) * magnitude(a_(e.first, e.first)),
                         magnitude(e.alpha) * magnitude(b_(e.first, e.first)), epsilon<R> * epsilon<R>});
    }

    // The null vector of the eigenvalue's own block m, with the phase that dtrevc gives it.
    template <class V, class Entry>
    void start(V* y, const Entry& m) const {
        const R size = limit_ < 4 ? 1 / normalizer(limit_ / 4) : 1;
        y[0] = size;
        if constexpr (!std::is_same_v<V, T>) {
            const auto size_of = [&](Index row) { return magnitude(m(row, 0)) + magnitude(m(row, 1)); };
            const Index row = HasB ? size_of(1) > size_of(0) : magnitude(m(1, 0)) > magnitude(m(0, 1));
            const int pivot = magnitude(m(row, 1)) >= magnitude(m(row, 0)) && (HasB || row == 0) ? 1 : 0;
            y[1 - pivot] = pivot == 1 ? V{size, 0} : V{0, size};
            y[pivot] = size_of(row) > 0 ? -(divide(m(row, 1 - pivot), m(row, pivot)) * y[1 - pivot]) : V(0);
        }
    }

    // The panel's own columns of V are both read and written, so they pass through a copy.
    void transform_back(const Matrix<T>& v, Range panel, const Matrix<T>& x, const Matrix<T>& old_room) const {
        for (const Range rows : Steps({0, v.rows}, old_room.rows)) {
            const Matrix<T> old = with_columns_oriented(old_room.block({0, rows.size()}, {0, panel.size()}));
            copy(with_columns_oriented(v.block(rows, panel)), with_columns_oriented(old));
            multiply_forwards(1, old, x.rows_in(panel), 0, v.block(rows, panel));
        }
        if (panel.begin > 0) multiply_forwards(1, v.left_of(panel.begin), x.above(panel.begin), 1, v.cols_in(panel));
    }

    static void normalize(const Matrix<T>& columns) {
        R largest = 0;
        if (columns.cols == 1)
            largest = magnitude(columns(level1::extreme<true, T>(columns.rows, columns.column(0)), 0));
        for (Index i = 0; columns.cols == 2 && i < columns.rows; ++i)
            largest = std::max(largest, magnitude(entry_of(columns, i)));
        if (!(largest > 0 && std::isfinite(largest))) return;
        const R power = has_reciprocal(largest) ? 1 : normalizer(largest);
        for (Index j = 0; j < columns.cols; ++j) {
            if (power != 1) scale(columns.rows, power, columns.column(j));
            scale(columns.rows, 1 / (power * largest), columns.column(j));
        }
    }

    SchurForm<T> stored_;
    bool is_left_;
    Matrix<const T> a_, b_;
    R limit_, factors_[2];
    Wanted wanted_[widest_panel<T>];
    Index wanted_count_ = 0;
    T diagonal_[HasB ? 2 : 1][block_rows + 1][block_rows + 1];  // by columns
};

}  // namespace

template <class T>
void SchurForm<T>::find_vectors(Hand hand, const Choice& choice, const Matrix<T>& v, bool is_multiplied,
                                T* room) const {
    if (a.empty()) return;
    const Index n = a.rows;
    const OneThreadIfShort serial(max(cycles_to_multiply<T>(n, n, n), cycles_per_entry * n * min(n, block_rows)));
    if (b.rows > 0) BackSubstitution<T, true>(*this, hand).run(choice, v, is_multiplied, room);
    else BackSubstitution<T, false>(*this, hand).run(choice, v, is_multiplied, room);
}

template void SchurForm<float>::find_vectors(Hand, const Choice&, const Matrix<float>&, bool, float*) const;
template void SchurForm<double>::find_vectors(Hand, const Choice&, const Matrix<double>&, bool, double*) const;
template void SchurForm<Complex<float>>::find_vectors(Hand, const Choice&, const Matrix<Complex<float>>&, bool,
                                                      Complex<float>*) const;
template void SchurForm<Complex<double>>::find_vectors(Hand, const Choice&, const Matrix<Complex<double>>&, bool,
                                                       Complex<double>*) const;

}  // namespace hpc::lapack
