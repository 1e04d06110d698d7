#include "src/lapack/grading/grading.hpp"

#include <bit>
#include <numeric>
#include <span>

namespace hpc::lapack {
namespace {

// Sizes are kept as biased binary exponents, so zero has size 0.
using Size = std::int16_t;

// A matrix whose ordering could cost its values no more bits than this is not sorted.
constexpr int harmless_spread = 8;
// Divide and conquer resolves values over this many bits with no help from bisection.
constexpr int resolved_spread = 100;

template <class T>
Size size_of(T x) {
    const double part = std::max(magnitude(real(x)), magnitude(imag(x)));
    return Size(std::bit_cast<std::uint64_t>(part) >> (std::numeric_limits<double>::digits - 1));
}

// Visits the entries in storage order.
template <class T, class Visit>
void for_entries(const Matrix<const T>& a, Band band, const Visit& visit) {
    const bool by_rows = std::abs(a.row_step) > std::abs(a.col_step);
    for (Index line = 0; line < (by_rows ? a.rows : a.cols); ++line) {
        if (by_rows)
            for (Index j = 0; j < min(line + band.above + 1, a.cols); ++j) visit(line, j, a(line, j));
        else
            for (Index i = max(line - band.above, 0); i < a.rows; ++i) visit(i, line, a(i, line));
    }
}

template <class T>
bool reaches(Index n, Strided<const T> x, Real<T> bound) {
    for (Index i = 0; i < n; ++i)
        if (std::max(magnitude(real(x[i])), magnitude(imag(x[i]))) >= bound) return true;
    return false;
}

int spread_of(std::span<const Size> sizes) {
    const Size largest = std::ranges::max(sizes);
    Size least = largest;
    for (const Size size : sizes) least = size > 0 ? std::min(least, size) : least;
    return largest - least;
}

// The independent blocks of a matrix, which sorting must not interleave: a reflector would then mix one block's large
// rows into another's small ones. A block that is tridiagonal or bidiagonal needs no reflectors, and keeps its order.
class Blocks {
public:
    void lay_out(Arena& arena, Index lines) {
        leaders_ = {arena.array<Index>(lines), std::size_t(lines)};
        needs_reflectors_ = arena.array<bool>(lines);
    }

    // Finds the connected components. Row i is node first_row + i, and column j is node j.
    template <class T>
    void find(const Matrix<const T>& a, Band stored, Band reduced, Index first_row) {
        const Index lines = Index(leaders_.size());
        const auto is_full = [](Index n, Strided<const T> x) {
            Index i = 0;
            while (i < n && !(x[i] == T(0))) ++i;
            return i == n;
        };
        is_dense_ = is_full(a.rows, a.column(0)) && (first_row == 0 || is_full(a.cols, a.row(0)));
        std::fill_n(needs_reflectors_, lines, is_dense_);
        for (Index i = 0; i < lines; ++i) leaders_[i] = is_dense_ ? 0 : i;
        if (is_dense_) return;
        for_entries(a, stored, [&](Index i, Index j, T entry) {
            if (entry == T(0)) return;
            if (i - j > reduced.below || j - i > reduced.above) needs_reflectors_[j] = true;
            if (leaders_[first_row + i] == leaders_[j]) return;
            const auto [first, second] = std::minmax({leader(first_row + i), leader(j)});
            leaders_[second] = leaders_[first_row + i] = leaders_[j] = first;
        });
        for (Index i = 0; i < lines; ++i) needs_reflectors_[leaders_[i] = leader(i)] |= needs_reflectors_[i];
    }

    bool is_dense() const { return is_dense_; }
    bool is_reduced() const { return std::count(needs_reflectors_, needs_reflectors_ + leaders_.size(), true) == 0; }

    // The sort key of a row or column. Zero ones go last, and those of similar size keep their order.
    std::tuple<Index, int, Index> key(Index line, Size size) const {
        if (leaders_.empty()) return {0, -size, line};
        return {size > 0 ? leaders_[line] : Band::unlimited, needs_reflectors_[leaders_[line]] ? -size : 0, line};
    }

private:
    Index leader(Index line) const {
        while (leaders_[line] != line) line = leaders_[line] = leaders_[leaders_[line]];
        return line;
    }

    std::span<Index> leaders_;
    bool* needs_reflectors_ = nullptr;
    bool is_dense_ = false;
};

// The exchanges that bring the first `count` rows or columns of the sorted order to the front.
Exchanges sorting(std::span<const Size> sizes, const Blocks& blocks, Index first_line, Index count, Index* partners) {
    const auto precedes = [&](Index a, Index b) {
        return blocks.key(first_line + a, sizes[a]) < blocks.key(first_line + b, sizes[b]);
    };
    // A heap keeps the best `count` so far, so a long side needs no array of its own.
    std::iota(partners, partners + count, Index{0});
    std::make_heap(partners, partners + count, precedes);
    for (Index line = count; count > 0 && line < std::ssize(sizes); ++line) {
        if (!precedes(line, partners[0])) continue;
        std::pop_heap(partners, partners + count, precedes);
        partners[count - 1] = line;
        std::push_heap(partners, partners + count, precedes);
    }
    std::sort_heap(partners, partners + count, precedes);
    for (Index k = 0; k < count; ++k)
        while (partners[k] < k) partners[k] = partners[partners[k]];
    return {count, partners};
}

// Whether QR's pivot rows are as large as any, after scaling the columns to equal size.
template <class T>
bool has_large_pivot_rows(const Matrix<const T>& a) {
    Real<T>* sizes = nullptr;
    const Scratch scratch([&](Arena& arena) { sizes = arena.array<Real<T>>(a.cols); });
    if (scratch.failed()) return true;
    std::fill_n(sizes, a.cols, Real<T>(0));
    if (a.is_column_major())
        for (Index j = 0; j < a.cols; ++j) sizes[j] = largest_part(a.cols_in({j, j + 1}));
    else for_entries(a, {}, [&](Index, Index j, T entry) { sizes[j] = std::max(sizes[j], magnitude(entry)); });
    for (Index i = 0; i < a.cols; ++i) {
        Index j = 0;
        while (j < a.cols && !(magnitude(a(i, j)) > sizes[j] / (1 << harmless_spread))) ++j;
        if (j == a.cols) return false;
    }
    return true;
}

}  // namespace

template <class T>
Grading<T>::Grading(const Matrix<const T>& a, Shape shape, Real<T> largest) : a_(a), shape_(shape), largest_(largest) {
    if (!is_even()) {
        if (a.cols > 1 && (shape != tall || !has_large_pivot_rows(a))) sort();
        return;
    }
    // A dense first reflector spreads its rounding errors over every row, whatever is done afterwards.
    const Index sampled = min(a.rows, 2 * a.cols);
    Index large = 0;
    for (Index i = 0; i < sampled; ++i) large += magnitude(a(i, 0)) > largest / (4 << harmless_spread) ? 1 : 0;
    if (2 * large > sampled) noise = largest;
}

template <class T>
bool Grading<T>::is_even() const {
    const Real<T> bound = largest_ / (1 << harmless_spread);
    const Real<T> off_diagonal_bound = largest_ / (1 << harmless_spread / 2);
    for (Index j = 0; j < a_.cols; ++j) {
        if (shape_ != hermitian) {
            if (!reaches(a_.rows, a_.column(j), bound)) return false;
        } else if (!reaches(1, a_.column(j).from(j), bound) &&
                   !reaches(a_.rows - j, a_.column(j).from(j), off_diagonal_bound) &&
                   !reaches(j, a_.row(j), off_diagonal_bound)) {
            return false;
        }
    }
    for (Index i = 0; i < (shape_ == hermitian ? 0 : shape_ == tall ? a_.cols : a_.rows); ++i)
        if (!reaches(a_.cols, a_.row(i), bound)) return false;
    return true;
}

template <class T>
void Grading<T>::sort() {
    const Index n = a_.cols;
    const Index first_row = shape_ == hermitian ? 0 : n;
    const Index lines = first_row + a_.rows;
    const Index sorted_rows = shape_ == tall ? n : a_.rows;
    Size* sizes = nullptr;
    Index* partners = nullptr;
    Blocks blocks;
    scratch_.emplace([&](Arena& arena) {
        sizes = arena.array<Size>(lines);
        partners = arena.array<Index>(first_row + sorted_rows);
        pivots_.partners = arena.array<Index>(n);
        blocks.lay_out(arena, shape_ == tall ? 0 : lines);
    });
    if (scratch_->failed()) return;
    std::fill_n(sizes, lines, 0);
    const Band stored = shape_ == hermitian ? lower_triangle : Band{};
    for_entries(a_, stored, [&](Index i, Index j, T entry) {
        const Size size = size_of(entry);
        sizes[j] = std::max(sizes[j], size);
        sizes[first_row + i] = std::max(sizes[first_row + i], size);
    });
    // A Hermitian matrix is D B D with B well scaled. These are the sizes of D^2: the diagonal, if the matrix is
    // definite.
    for (Index j = 0; j < n && shape_ == hermitian; ++j)
        if (sizes[j] > 0) sizes[j] = Size(std::max({2 * sizes[j] - size_of(largest_), int{size_of(a_(j, j))}, 1}));
    const std::span<const Size> col_sizes(sizes, n);
    const std::span<const Size> row_sizes(sizes + first_row, a_.rows);
    spread_ = std::max(spread_of(row_sizes), shape_ == tall ? 0 : spread_of(col_sizes));
    if (spread_ <= harmless_spread) return;
    std::iota(pivots_.partners, pivots_.partners + n, 0);
    pivots_.count = shape_ == square ? n : 0;
    if (shape_ != tall) blocks.find(a_, stored, shape_ == hermitian ? Band{1, 1} : Band{0, 1}, first_row);
    if (shape_ != tall && blocks.is_reduced()) return;
    // Dense reflectors leave rounding errors in every row, of the size of the smallest row.
    const int depth = spread_of(row_sizes) + (shape_ == square ? spread_of(col_sizes) : 0);
    if (blocks.is_dense() && depth < resolved_spread) noise = std::ldexp(largest_, -depth - harmless_spread);
    rows = sorting(row_sizes, blocks, first_row, sorted_rows, partners + first_row);
    if (shape_ != hermitian) cols = sorting(col_sizes, blocks, 0, n, partners);
}

template class Grading<float>;
template class Grading<double>;
template class Grading<Complex<float>>;
template class Grading<Complex<double>>;

}  // namespace hpc::lapack
