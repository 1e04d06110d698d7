// Golub and Kahan's reduction of a tall matrix to a real upper bidiagonal one. A panel's updates are delayed, and both
// of a step's products are formed in one pass over the trailing matrix (Howell, Demmel, Fulton, Hammarling and Marmol,
// 2008).
#include "src/lapack/householder/reflector.hpp"
#include "src/lapack/svd/svd.hpp"
#include "src/lapack/svd/two_stage.hpp"

namespace hpc::lapack {
namespace {

// Column pivoting for the right reflector that reduces `row`, from column `first` on. Returns the new pivot's index in
// the row.
template <class T>
Index exchange_pivot_column(const BidiagonalForm<T>& form, Index first, Strided<const T> row) {
    constexpr Real<T> harmless_ratio = 64;
    if (form.pivots.count == 0) return 0;
    const Index best = level1::extreme<true, T>(form.a.cols - first, row);
    if (magnitude(row[best]) / harmless_ratio <= magnitude(row[0])) return 0;
    swap(form.a.rows, form.a.column(first), form.a.column(form.pivots.partners[first] = first + best));
    return best;
}

// dgebd2, for any steps. It needs no workspace.
template <class T>
void bidiagonalize_one_by_one(const BidiagonalForm<T>& form, Index first = 0) {
    const Matrix<T>& a = form.a;
    for (Index j = first; j < a.cols; ++j) {
        form.left_tau[j] = eliminate_first_column(a.trailing(j));
        form.d[j] = real(a(j, j));
        if (j + 2 < a.cols) exchange_pivot_column<T>(form, j + 1, a.row(j).from(j + 1));
        form.right_tau[j] =
            j + 1 < a.cols ? conj(eliminate_first_column(a.below(j).right_of(j + 1).transposed())) : T(0);
        if (j + 1 < a.cols) form.e[j] = real(a(j, j + 1));
    }
}

// Within a panel, the trailing matrix is A - L transpose(R), where each step adds two columns to each.
template <class T>
class Bidiagonalizer {
    using R = Real<T>;

public:
    static constexpr Index most_chunks = 32;

    explicit Bidiagonalizer(const BidiagonalForm<T>& form)
        : form_(form), a_(form.a), width_(crossovers().narrowest_panel / 2), scratch_([&](Arena& arena) {
              left_ = arena.matrix<T>(a_.rows, 2 * width_);
              right_ = arena.matrix<T>(a_.cols, 2 * width_);
              sums_ = arena.matrix<T>(a_.rows, most_chunks);
              weights_ = arena.array<T>(a_.rows);
              row_ = arena.array<T>(a_.cols);
          }) {}

    bool has_memory() const { return !scratch_.failed(); }

    static bool is_worth_panels(const Matrix<T>& a) {
        return a.cols > crossovers().narrowest_panel &&
               a.rows * a.cols * Index{sizeof(T)} > crossovers().cached_bytes / 8;
    }

    void run() {
        const R size = largest_part<T>(a_);
        may_fuse_ = a_.is_column_major() && std::isfinite(size) && safe_scale(size) == 1;
        Index first = 0;
        for (; is_worth_panels(a_.trailing(first)); first += width_) {
            for (Index j = first; j < first + width_; ++j) step(j, 2 * (j - first));
            const Index end = first + width_;
            level3::multiply(-1, left_.below(end), right_.below(end).transposed(), 1, a_.trailing(end));
        }
        bidiagonalize_one_by_one(form_, first);
    }

private:
    void step(Index j, Index done) const {
        const Index rows = a_.rows - j;
        const Index cols = a_.cols - j - 1;
        const Matrix<T> left = left_.below(j);
        const Matrix<T> right = right_.below(j + 1);
        const Strided<T> column = a_.column(j).from(j);
        const Strided<T> weights{weights_, 1};
        const Strided<T> row{row_, 1};
        T room[max_panel_cols];
        const Strided<T> small{room, 1};

        multiply_vector(-1, left.left_of(done), right_.row(j), 1, column);
        const T left_tau = form_.left_tau[j] = make_reflector(rows, column);
        form_.d[j] = real(column[0]);
        level1::copy<T>(rows, column, left.column(done));
        left(0, done) = 1;
        level1::scale<T>(rows, left_tau, left.column(done), weights);
        conjugate(rows, weights);

        multiply_vector(1, left.left_of(done).transposed(), weights, 0, small);
        multiply_vector(-1, right.left_of(done), small, 0, right.column(done));
        level1::copy<T>(cols, a_.row(j).from(j + 1), row);
        multiply_vector(-1, right.left_of(done), left.row(0), 1, row);
        const Matrix<T> rest = a_.below(j).right_of(j + 1);
        const bool fuses = may_fuse_ && rows * cols * Index{sizeof(T)} > crossovers().cached_bytes;
        if (fuses) {
            multiply_twice(rest, &right(0, done));
        } else {
            multiply_vector(1, rest.transposed(), weights, 1, right.column(done));
            axpy(cols, -1, right.column(done), row);
        }

        if (const Index pivot = exchange_pivot_column<T>(form_, j + 1, row)) {
            std::swap(row[0], row[pivot]);
            swap(done + 1, right.row(0), right.row(pivot));
        }
        const T alpha = row[0];
        const T right_tau = form_.right_tau[j] = conj(make_reflector(cols, row));
        const R beta = form_.e[j] = real(row[0]);
        level1::copy<T>(cols, row, a_.row(j).from(j + 1));
        row[0] = 1;
        level1::copy<T>(cols, row, right.column(done + 1));
        conjugate(cols, row);
        const Strided<T> x = left.column(done + 1).from(1);
        // A times the reflector follows from A times the unscaled row, less beta times A's first column. That fails for
        // a tiny row, whose products underflow.
        constexpr R least_length = sizeof(R) == 4 ? R(0x1p-40) : R(0x1p-400);
        if (fuses && !(right_tau == T(0)) && magnitude(beta) > least_length) {
            axpy(rows - 1, -beta, rest.column(0).from(1), sums_.column(0));
            level1::scale<T>(rows - 1, divide(right_tau, conj(alpha - T(beta))), sums_.column(0), x);
        } else {
            multiply_vector(right_tau, rest.below(1), row, 0, x);
        }
        multiply_vector(right_tau, right.left_of(done + 1).transposed(), row, 0, small);
        multiply_vector(-1, left.left_of(done + 1).below(1), small, 1, x);
    }

    // Both products of dlabrd in one pass, a few columns at a time while they are in the cache: y += transpose(A)
    // weights, the row is updated by y, and A times the row's conjugate is summed.
    void multiply_twice(const Matrix<T>& a, T* y) const {
        constexpr Index near_bytes = 64 << 10;
        constexpr Index most_cols = 64;
        const Index cycles = cycles_to_read<T>(2 * a.rows * a.cols);
        const Index chunks = fixed_chunks(cycles, clamp(a.cols / most_cols, 1, most_chunks));
        const Index step = clamp(near_bytes / (a.rows * sizeof(T)) & -8, 8 / parts<T>, most_cols);
        const ColumnKernels<T>& kernel = kernels<T>().columns;
        Team(cycles, chunks).for_each(chunks, [&](Index chunk) {
            level1::apply_beta<T>(a.rows - 1, 0, sums_.column(chunk));
            for (const Range cols : Steps(share({0, a.cols}, chunk, chunks, 8), step)) {
                T factors[most_cols];
                const Sweep<T> sweep{level2::full<const T>(&a(0, cols.begin), a.col_step),
                                     {0, a.rows},
                                     {0, cols.size()},
                                     1,
                                     {factors, 1},
                                     &sums_(0, chunk),
                                     false,
                                     weights_,
                                     {y + cols.begin, 1},
                                     false};
                kernel.gather(sweep);
                for (Index c = cols.begin; c < cols.end; ++c) factors[c - cols.begin] = conj(row_[c] = row_[c] - y[c]);
                Sweep<T> below = sweep;
                below.rows.begin = 1;
                kernel.scatter(below);
            }
        });
        for (Index chunk = 1; chunk < chunks; ++chunk) level1::add(a.rows - 1, &sums_(0, chunk), sums_.column(0));
    }

    BidiagonalForm<T> form_;
    Matrix<T> a_, left_, right_, sums_;
    T *weights_, *row_;
    Index width_;
    bool may_fuse_ = false;  // the product of two entries is in range
    Scratch scratch_;
};

// dgebrd for at least as many rows as columns, in either storage order.
template <class T>
void bidiagonalize(const BidiagonalForm<T>& form) {
    if (!Bidiagonalizer<T>::is_worth_panels(form.a)) return bidiagonalize_one_by_one(form);
    BidiagonalForm<T> columns = form;
    const Scratch scratch(Scratch::for_speed, {}, [&](Arena& arena) {
        if (!form.a.is_column_major()) columns.a = arena.matrix<T>(form.a.rows, form.a.cols);
    });
    const bool copies = !form.a.is_column_major() && !scratch.failed();
    Bidiagonalizer<T> reduction(copies ? columns : form);
    if (!reduction.has_memory()) return bidiagonalize_one_by_one(form);
    if (copies) copy(form.a, columns.a);
    reduction.run();
    if (copies) copy(columns.a, form.a);
}

}  // namespace

template <class T>
void BidiagonalForm<T>::reduce() const {
    if (a.rows >= a.cols) return bidiagonalize(*this);
    bidiagonalize<T>({a.transposed(), d, e, right_tau, left_tau});
    for (T* tau : {left_tau, right_tau}) conjugate(a.rows, Strided<T>{tau, 1});
}

template <class T>
void BidiagonalForm<T>::reduce_for_values() const {
    if (2 * a.cols * parts<T> < crossovers().two_stage_order || !bidiagonalize_in_two_stages(a, d, e)) reduce();
}

template struct BidiagonalForm<float>;
template struct BidiagonalForm<double>;
template struct BidiagonalForm<Complex<float>>;
template struct BidiagonalForm<Complex<double>>;

}  // namespace hpc::lapack
