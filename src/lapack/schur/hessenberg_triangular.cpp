// The reduction of a pencil to Hessenberg-triangular form (Moler and Stewart, 1973). Each column of A takes a run of
// rotations from the left, from the bottom up, and B is made triangular again by a run from the right. Q, Z and the
// rows above a panel of columns are not needed meanwhile, so they get all of its runs in one pass (Kagstrom, Kressner
// and the Quintana-Ortis, 2008).
#include "src/lapack/schur/pencil.hpp"

namespace hpc::lapack {
namespace {

// The rotations run from the bottom up, so this view counts rows or columns back from the end of the span.
template <class T>
Matrix<T> backwards(const Matrix<T>& lines, Index end) {
    return lines.rows > 0 ? lines.left_of(end).mirrored() : lines;
}

// Makes some of the rotations that reduce column j. Rows before `top` are updated later.
template <class T>
void reduce_part_of_column(const Pencil<T>& p, Index j, Index end, Index top, Range steps, Turn<T>* left,
                           Turn<T>* right) {
    const Index n = p.order();
    const auto row_of = [=](Index step) { return end - 1 - step; };  // the row that a step zeroes
    for (Index step = steps.begin; step < steps.end; ++step) {
        const Index i = row_of(step);
        const Turn<T> g = turn_into_first(p.a(i - 1, j), std::exchange(p.a(i, j), T(0)));
        left[step - steps.begin] = {g.c, -conj(g.s)};
    }
    // A column of B needs only the rotations from its diagonal up.
    const Run<Turn<T>> from_left{left, steps.begin, steps.size()};
    const Index strip = 4 * kernels<T>().products.lanes;
    const Range triangle{row_of(steps.end), row_of(steps.begin)};
    apply_run(from_left, false, backwards(p.a.right_of(j + 1).transposed(), end));
    apply_run(from_left, false, backwards(p.b.cols_in({triangle.end, n}).transposed(), end));
    const Index strips = ceil_div(triangle.size(), strip);
    Team(cycles_to_multiply<T>(triangle.size(), triangle.size(), 4), strips).for_each(strips, [&](Index which) {
        const Range cols = triangle.within({triangle.begin + which * strip, triangle.begin + (which + 1) * strip});
        const Index skipped = triangle.end - cols.end;
        apply_run(Run<Turn<T>>{left + skipped, steps.begin + skipped, steps.size() - skipped}, false,
                  backwards(p.b.cols_in(cols).transposed(), end));
    });
    // Only the rows near the diagonal are needed for the next few rotations.
    constexpr Index steps_in_scalars = 8;
    for (const Range some : Steps(steps, steps_in_scalars)) {
        const Index near = row_of(some.end);
        for (Index step = some.begin; step < some.end; ++step) {
            const Index i = row_of(step);
            const Turn<T> g = turn_into_first(p.b(i, i), std::exchange(p.b(i, i - 1), T(0)));
            apply_step(right[step - steps.begin] = g, false, backwards(p.b, end), step, {near, i});
        }
        apply_run(Run<Turn<T>>{right + some.begin - steps.begin, some.begin, some.size()}, false,
                  backwards(p.b.rows_in({top, near}), end));
    }
    apply_run(Run<Turn<T>>{right, steps.begin, steps.size()}, false, backwards(p.a.rows_in({top, end}), end));
}

}  // namespace

template <class T>
void Pencil<T>::reduce_with_b(Range span) const {
    // Without workspace, a column's rotations are made a part at a time.
    constexpr Index widest = 16, steps_on_stack = 64;
    Turn<T> on_stack[2 * steps_on_stack];
    Turn<T>* room = nullptr;
    const bool is_short = span.size() <= crossovers().leaf_order;
    const Scratch scratch([&](Arena& arena) { room = arena.array<Turn<T>>(is_short ? 0 : 2 * widest * span.size()); });
    const bool has_room = !is_short && !scratch.failed();
    const Index longest = has_room ? span.size() : steps_on_stack;
    const OneThreadIfShort serial(cycles_to_multiply<T>(span.size(), span.size(), span.size()) / 4);
    for (const Range panel : Steps({span.begin, span.end - 2}, has_room ? widest : 1)) {
        for (Index first = 0; first < span.end - 2 - panel.begin; first += longest) {
            Run<Turn<T>> runs[2][widest];
            for (Index j = panel.begin; j < panel.end; ++j) {
                const Range steps{first, min(first + longest, span.end - 2 - j)};
                Turn<T>* const left = (has_room ? room : on_stack) + 2 * (j - panel.begin) * longest;
                reduce_part_of_column(*this, j, span.end, panel.begin + 1, steps, left, left + longest);
                runs[0][j - panel.begin] = {left, first, steps.size()};
                runs[1][j - panel.begin] = {left + longest, first, steps.size()};
            }
            const auto apply = [&](int side, const Matrix<T>& lines) {
                apply_runs<T, Turn<T>>({runs[side], std::size_t(panel.size())}, side == 0, backwards(lines, span.end));
            };
            for_matrices([&](const Matrix<T>& each) { apply(1, each.above(panel.begin + 1)); });
            apply(0, q);
            apply(1, z);
        }
    }
}

template void Pencil<float>::reduce_with_b(Range) const;
template void Pencil<double>::reduce_with_b(Range) const;
template void Pencil<Complex<float>>::reduce_with_b(Range) const;
template void Pencil<Complex<double>>::reduce_with_b(Range) const;

}  // namespace hpc::lapack
