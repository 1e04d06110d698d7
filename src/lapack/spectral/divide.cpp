// The values of divide and conquer. A merge needs only the first and the last row of its halves' vectors, so only those
// are kept.
#include "src/lapack/spectral/divide.hpp"

#include <bit>
#include <numeric>

#include "src/lapack/spectral/bidiagonal_qr.hpp"
#include "src/lapack/spectral/tridiagonal_qr.hpp"

namespace hpc::lapack {
namespace {

// Zero rows pad a leaf's vectors, so that rotations run on whole registers.
constexpr Index leaf_padding = 8;

// The panels together stay within the limit on copies, unless that would make them too narrow for a fast gemm.
template <class R>
Index panel_size(Index n) {
    const Index fitting = crossovers().copied_bytes / (2 * n * Index{sizeof(R)});
    return round_up(min(max(fitting, crossovers().widest_panel), n + 1), cache_line / sizeof(R));
}

}  // namespace

template <class R>
Divider<R>::Divider(Index n, Kind kind, Wanted wanted)
    : n_(n),
      singular_(kind == singular_values),
      wanted_(wanted),
      is_recorded_(wanted.right || wanted.left),
      panel_(is_recorded_ ? panel_size<R>(n) : 0),
      scratch_([this](Arena& arena) { lay_out(arena); }) {}

template <class R>
void Divider<R>::lay_out(Arena& arena) {
    for (double** each : {&d_, &e_, &scales_}) *each = arena.array<double>(n_);
    end_rows_ = column_major(arena.array<double>(2 * n_), 2, n_, 2);
    const Index leaf_rows = round_up(crossovers().leaf_order + 1, leaf_padding);
    leaves_[right_hand] = arena.matrix<R>(wanted_.right ? leaf_rows : 2, n_);
    leaves_[left_hand] = arena.matrix<R>(leaf_rows, wanted_.left ? n_ : 0);
    for (Index** each : {&block_ends_, &order_}) *each = arena.array<Index>(n_);
    is_split_ = arena.array<bool>(n_);
    merges_ = arena.array<Merge>(is_recorded_ ? n_ : 0);
    const Index levels = is_recorded_ ? Index(std::bit_width(std::uint64_t(n_))) + 2 : 1;
    record_.lay_out(arena, levels * n_);
    room_.lay_out(arena, n_);
    for (R*& each : panels_) each = arena.array<R>(panel_ * n_);
}

template <class R>
bool Divider<R>::solve(const R* d, const R* e, R noise, R* values) {
    const OneThreadIfShort serial(16 * n_ * n_);
    std::copy_n(d, n_, d_);
    std::copy_n(e, n_ - 1, e_);
    std::fill_n(is_split_, n_, false);
    for (Index first = 0; first < n_; first = block_ends_[first]) {
        block_ends_[first] =
            singular_ ? std::find(e_ + first, e_ + n_ - 1, 0) - e_ + 1 : end_of_block<R>(n_, d_, e_, first);
        const Index size = block_ends_[first] - first;
        const double factor = scale_chain(size, d_ + first, e_ + first, normalizer<double>);
        noise_ = std::min(double{noise}, 4 / factor) * factor;
        for (Index i = 0; i < size && !singular_; ++i)
            scales_[first + i] = std::max(row_scale(size, d_ + first, e_ + first, i), noise_);
        if (!solve(Node{.span = {first, first + size}, .level = 0, .has_extra_column = false})) return false;
        unscale(size, d_ + first, factor);
    }
    std::iota(order_, order_ + n_, 0);
    std::sort(order_, order_ + n_, [&](Index a, Index b) { return singular_ ? d_[a] > d_[b] : d_[a] < d_[b]; });
    for (Index j = 0; j < n_; ++j) values[j] = R(d_[order_[j]]);
    return true;
}

template <class R>
bool Divider<R>::solve(const Node& node) const {
    const auto [first, end] = node.span;
    const auto suits_iteration = [&, first = first, end = end] {
        return singular_ || is_graded(end - first, magnitude(d_[end - 1]) >= magnitude(d_[first]),
                                      [&](Index i) { return scales_[first + i]; });
    };
    if (end - first <= 2 || (end - first <= crossovers().leaf_order && suits_iteration())) return solve_leaf(node);
    const Index split = split_of(node);
    is_split_[split] = true;
    double above = d_[split];
    double below = e_[singular_ ? split : split - 1];
    if (!singular_) {
        // The rank-one tear takes the same fraction of both rows' scales, so that a small diagonal entry is not
        // swamped.
        const double coupling = below;
        constexpr double least = std::numeric_limits<double>::min();
        const double ratio =
            square_root(std::max(scales_[split - 1], least)) / square_root(std::max(scales_[split], least));
        above = square_root(magnitude(coupling)) * square_root(ratio);
        below = coupling / above;
        d_[split - 1] -= above * above;
        d_[split] -= below * below;
    }
    bool solved[2] = {};
    visit_halves(node, [&](const Node& half, int which) { solved[which] = solve(half); });
    if (solved[0] && solved[1]) join(node, above, below);
    return solved[0] && solved[1];
}

template <class R>
[[gnu::noinline]] bool Divider<R>::solve_leaf(const Node& node) const {
    const Index n = node.span.size();
    double* const d = d_ + node.span.begin;
    double* const e = e_ + node.span.begin;
    const auto start = [&](Hand hand) {
        const Range cols = node.cols(hand);
        const Matrix<R> q =
            leaves_[hand].block({0, min(round_up(cols.size(), leaf_padding), leaves_[hand].rows)}, cols);
        fill(q, R(0));
        for (Index j = 0; j < q.cols && (hand == left_hand || wanted_.right); ++j) q(j, j) = 1;
        return q;
    };
    const Matrix<R> u = wanted_.left ? start(left_hand) : no_vectors<R>();
    const Matrix<R> v = start(right_hand);
    const Index last_row = wanted_.right ? v.cols - 1 : 1;
    v(0, 0) = v(last_row, v.cols - 1) = 1;
    // Rotations chase the entry in the extra column out at the top.
    double outside = node.has_extra_column ? e[n - 1] : 0;
    for (Index i = n - 1; i >= 0 && outside != 0; --i) {
        const auto g = Givens<double>::zeroing(d[i], outside);
        g.turn_columns(v, i, n);
        d[i] = g.r;
        if (i == 0) break;
        outside = -g.s * e[i - 1];
        e[i - 1] *= g.c;
    }
    const bool solved =
        singular_ ? iterate_bidiagonal(n, d, e, u, v, Splitting::strict) : iterate_tridiagonal(n, d, e, v);
    for (Index j = 0; j < v.cols; ++j) {
        end_rows_(0, node.span.begin + j) = v(0, j);
        end_rows_(1, node.span.begin + j) = v(last_row, j);
    }
    return solved;
}

template <class R>
[[gnu::noinline]] void Divider<R>::join(const Node& node, double above, double below) const {
    const auto [first, end] = node.span;
    const Merge done = merge({.n = end - first,
                              .middle = split_of(node) - first,
                              .singular = singular_,
                              .d = d_ + first,
                              .end_rows = end_rows_.cols_in(node.cols(right_hand)),
                              .above = above,
                              .below = below,
                              .least_scale = singular_ ? noise_ : *std::min_element(scales_ + first, scales_ + end),
                              .tolerance = 2 * epsilon<R>,
                              .needs_vectors = is_recorded_ || node.level > 0},
                             room_.from(first), record_.from(first + (is_recorded_ ? node.level * n_ : 0)));
    if (is_recorded_) merges_[split_of(node)] = done;
}

template class Divider<float>;
template class Divider<double>;

}  // namespace hpc::lapack
