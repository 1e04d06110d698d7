// Plans a product, and divides it among threads.
#include "src/level3/multiply.hpp"

#include "src/level1/update.hpp"
#include "src/level2/level2.hpp"
#include "src/level3/mirrored.hpp"
#include "src/level3/routes/routes.hpp"
#include "src/level3/shared_blocks.hpp"
#include "src/level3/square.hpp"

namespace hpc::level3 {
namespace {

template <class T>
void multiply_cell(const Product<T>& p, const Plan& plan, const Cell& cell) {
    with_route(plan.route, [&]<class Each>(Each) { Each::run(p, plan, cell); });
}

// Where two threads split short columns of C, each pass over k causes false sharing at the boundary. So each works in a
// private copy.
template <class T>
[[gnu::noinline]] void multiply_cell_apart(Product<T> p, const Plan& plan, const Cell& cell) {
    // Each pass repays copying so much of a column.
    constexpr Index least_passes = 4, most_passes = 16, bytes_per_pass = 1024;
    const Index ld = round_up(cell.rows.size(), cache_line / sizeof(T));
    const Index passes = min(cell.depth.size() / plan.kc, most_passes);
    if (plan.route != Route::panels || !p.band.is_whole() || passes < least_passes ||
        ld * Index{sizeof(T)} > passes * bytes_per_pass)
        return multiply_cell(p, plan, cell);
    const Workspace room(ld * cell.cols.size() * sizeof(T));
    if (room.failed()) return multiply_cell(p, plan, cell);
    const Matrix<T> shared = p.c.block(cell.rows, cell.cols);
    const Matrix<T> own = column_major(room.as<T>(), shared.rows, shared.cols, ld);
    if (!(p.beta == T(0))) copy_block<T>(shared, own);
    p.c = column_major(own.data - cell.rows.begin - cell.cols.begin * ld, p.m(), p.n(), ld);
    multiply_cell(p, plan, cell);
    copy_block<T>(own, shared);
}

// Each chunk of k but the first has a private C, and those are added in order at the end.
template <class T>
[[gnu::noinline]] void multiply_large(const Product<T>& p, const Plan& plan) {
    const Index ld = round_up(p.m(), cache_line / sizeof(T));
    const Workspace partial((plan.depth_chunks - 1) * ld * p.n() * sizeof(T));
    const Index chunks = partial.failed() ? 1 : plan.depth_chunks;
    const Team team(plan.cycles);
    if (team.size() == 1 && chunks == 1) return multiply_cell(p, plan, p.whole());
    if (plan.route == Route::blocks && chunks == 1) return multiply_by_shared_blocks(p, plan, team);

    const Index cells = ceil_div(team.pieces_for(plan.cycles, max(p.m(), p.n()) / streaming_elements<T>), chunks);
    const Grid grid = grid_for(p.band.is_whole() ? p.m() : ceil_div(p.m(), 2), p.n(), plan, cells);
    const Index row_unit =
        p.a.form == Form::prepacked ? plan.mr : max(kernels<T>().products.lanes, cache_line / sizeof(T));
    const auto partial_c = [&](Index chunk) { return partial.as<T>() + (chunk - 1) * ld * p.n(); };
    team.for_each(chunks * grid.rows * grid.cols, [&](Index piece) {
        const Index chunk = piece / (grid.rows * grid.cols);
        Cell cell{{},
                  share_of_band({0, p.n()}, p.band, {0, p.m()}, piece / grid.rows % grid.cols, grid.cols, plan.nr),
                  share({0, p.k()}, chunk, chunks, 16)};
        const Range all_rows = p.band.rows_of(cell.cols).within({0, p.m()});
        cell.rows = share({all_rows.begin / row_unit * row_unit, all_rows.end}, piece % grid.rows, grid.rows, row_unit);
        if (cell.rows.empty() || cell.cols.empty()) return;
        Product<T> own = p;
        if (chunk > 0) {
            own.beta = 0;
            own.c = column_major(partial_c(chunk), p.m(), p.n(), ld);
        }
        grid.rows > 1 ? multiply_cell_apart(own, plan, cell) : multiply_cell(own, plan, cell);
    });
    if (chunks == 1) return;
    const Index count = min(team.size(), worth_threads(cycles_to_read<T>(chunks * p.m() * p.n())) ? p.n() : 1);
    team.for_each(count, [&](Index piece) {
        const Range cols = share({0, p.n()}, piece, count, 1);
        for (Index chunk = 1; chunk < chunks; ++chunk)
            kernels<T>().products.merge(p.m(), cols.size(), partial_c(chunk) + cols.begin * ld, ld, 1, 1,
                                        p.c_at(0, cols.begin), p.c.col_step, p.band.from(0, cols.begin));
    });
}

// With one column or one row of C, nothing is reused, and level 2 streams the matrix better.
template <class T>
[[gnu::noinline]] bool multiply_as_level2(const Product<T>& p) {
    const Operand<T>& matrix = p.n() == 1 ? p.a : p.b;
    const Operand<T>& vector = p.n() == 1 ? p.b : p.a;
    if (p.a.form != Form::general || p.b.form != Form::general) return false;
    if (p.m() * p.n() == 1 && p.a.matrix.col_step == 1 && p.b.matrix.col_step == 1) return false;  // a dot tile
    Strided<const T> x = vector.matrix.row(0);
    constexpr Index most_conjugated = 128;
    T conjugated[most_conjugated];
    if (is_complex<T> && vector.conjugate) {
        if (p.m() > 1 || p.k() > most_conjugated) return false;  // tiles serve a column well enough
        for (Index i = 0; i < p.k(); ++i) conjugated[i] = conj(x[i]);
        x = {conjugated, 1};
    }
    level2::multiply<T>(p.alpha, matrix.matrix, matrix.conjugate, x, p.beta, p.n() == 1 ? p.c.column(0) : p.c.row(0));
    return true;
}

template <class T>
bool repays_copying_a(const Product<T>& p) {
    constexpr Index least_rows = 17, least_cols = 12;
    return p.m() * parts<T> >= least_rows && p.n() * parts<T> >= least_cols &&
           has_conflict_misses(p.a.matrix.col_step * Index{sizeof(T)}, p.k() + 1);
}

// The tile loops with no plan, for general operands and all of C. A must fit on the stack.
template <class T>
[[gnu::noinline]] void multiply_unplanned(const Product<T>& p) {
    const ProductKernels<T>& kernel = kernels<T>().products;
    alignas(cache_line) T buffer[stack_bytes / sizeof(T)];
    const T* a = p.a.matrix.data;
    TileArgs<T> args = tile_args(p, p.a.matrix.col_step);
    const Index padded_rows = kernel.vectors_for(p.m()) * kernel.lanes;
    if ((p.a.matrix.row_step != 1 && p.m() > 1) || (repays_copying_a(p) && padded_rows * p.k() <= std::ssize(buffer))) {
        args.a_step = padded_rows;
        copy_to_panels<T>(p.m(), p.k(), p.a.matrix, buffer, args.a_step, 0);
        a = buffer;
    }
    const Index mr = blocks<T>().mr;
    Index i = 0;
    if (p.m() >= 4 * mr && p.n() <= blocks<T>().nr) {
        // With one tile to a panel, a single call takes all but the last two panels.
        args.repeats = p.m() / mr - 1;
        args.a_next = args.c_next = mr;
        tile_for<T>(mr, p.n())(args, a, p.b.matrix.data, p.c.data, mr, nullptr);
        i = args.repeats * std::exchange(args.a_next, 0);
    }
    for (Index height = 0; i < p.m(); i += height) {
        height = next_height(p.m() - i, mr, kernel.lanes);
        const Index widest = kernel.cols[kernel.vectors_for(height) - 1];
        for (Index j = 0, width = 0; j < p.n(); j += args.repeats * width) {
            width = next_width(p.n() - j, widest);
            args.repeats = alike_tiles(p.n() - j, widest);
            args.b_next = width * p.b.matrix.row_step;
            args.c_next = width * p.c.col_step;
            tile_for<T>(height, width)(args, a + i, &p.b.matrix(j, 0), p.c_at(i, j), height, nullptr);
        }
    }
}

}  // namespace

template <class T>
void scale(T beta, Matrix<T> c, Band band) {
    if (beta == T(1) || c.empty()) return;
    if (!c.is_column_major()) return scale(beta, c.transposed(), band.transposed());
    in_parallel({0, c.cols}, 1, cycles_to_read<T>(c.rows * c.cols), [=](Range cols) {
        for (Index j = cols.begin; j < cols.end; ++j) {
            const Range rows = band.rows_of({j, j + 1}).within({0, c.rows});
            if (!rows.empty()) level1::apply_beta<T>(rows.size(), beta, c.column(j).from(rows.begin));
        }
    });
}

template <class T>
void execute(const Product<T>& p, const Plan& plan) {
    if (worth_threads(plan.cycles)) multiply_large(p, plan);
    else multiply_cell(p, plan, p.whole());
}

template <class T>
void multiply_small(const Product<T>& p) {
    // With one row, a tile would use a single lane.
    constexpr Index least_for_level2 = 128;
    if (p.m() == 1 && p.n() * p.k() * parts<T> >= least_for_level2 && multiply_as_level2(p)) return;
    multiply_unplanned(p);
}

template <class T>
void multiply_planned(const Product<T>& p) {
    HPC_EXPECT(p.c.is_column_major() || p.m() <= 1);
    if (p.m() == 0 || p.n() == 0) return;
    if (p.k() == 0 || p.alpha == T(0)) return scale(p.beta, p.c, p.band);
    if (suits_halving(p)) return multiply_by_halves(p);
    if (min(p.m(), p.n()) == 1 && multiply_as_level2(p)) return;
    if (suits_square(p)) return multiply_through_square(p, Mirror::none);
    if (needs_no_plan(p)) return multiply_unplanned(p);
    execute(p, plan_for(shape_of(p)));
}

template <class T>
void multiply_part(const Product<T>& whole, Range rows, Range cols) {
    if (rows.empty() || cols.empty()) return;
    const Product<T> part = whole.block(rows, cols, {0, whole.k()});
    if (is_small(whole)) return multiply_unplanned(part);
    Plan plan = plan_for(shape_of(whole));
    plan.depth_chunks = 1;
    const double share_of_work = double(part.m() * part.n()) / double(whole.m() * whole.n());
    plan.cycles = Index(double(plan.cycles) * share_of_work);
    execute(part, plan);
}

template void scale(float, Matrix<float>, Band);
template void scale(double, Matrix<double>, Band);
template void scale(Complex<float>, Matrix<Complex<float>>, Band);
template void scale(Complex<double>, Matrix<Complex<double>>, Band);
template void execute(const Product<float>&, const Plan&);
template void execute(const Product<double>&, const Plan&);
template void execute(const Product<Complex<float>>&, const Plan&);
template void execute(const Product<Complex<double>>&, const Plan&);
template void multiply_small(const Product<float>&);
template void multiply_small(const Product<double>&);
template void multiply_small(const Product<Complex<float>>&);
template void multiply_small(const Product<Complex<double>>&);
template void multiply_part(const Product<float>&, Range, Range);
template void multiply_part(const Product<double>&, Range, Range);
template void multiply_part(const Product<Complex<float>>&, Range, Range);
template void multiply_part(const Product<Complex<double>>&, Range, Range);
template void multiply_planned(const Product<float>&);
template void multiply_planned(const Product<double>&);
template void multiply_planned(const Product<Complex<float>>&);
template void multiply_planned(const Product<Complex<double>>&);

}  // namespace hpc::level3
