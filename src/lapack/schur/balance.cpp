// Balancing (Parlett and Reinsch, 1969), with the 2-norms that James, Langou and Lowery (2014) advise.
#include "src/lapack/schur/hessenberg.hpp"

namespace hpc::lapack {
namespace {

// The only index in the span where is_nonzero holds, or `otherwise` if there is none. Empty if there are several.
template <class IsNonzero>
std::optional<Index> only_place(Range span, Index otherwise, const IsNonzero& is_nonzero) {
    std::optional<Index> found;
    for (Index i = span.begin; i < span.end; ++i)
        if (is_nonzero(i) && std::exchange(found, i)) return {};
    return found.value_or(otherwise);
}

// The permutation step of dgebal and dggbal. partner(i, by_rows, span) is the column of row i's only nonzero, or the
// row of column i's. Such a row goes to the bottom of the span, and such a column to its top, through exchange(place,
// row, col).
template <class Partner, class Exchange>
Range isolate(Index n, const Partner& partner, const Exchange& exchange) {
    Range span{0, n};
    for (const bool by_rows : {true, false}) {
        for (Index tried = 0; tried < span.size() && span.size() > 1;) {
            const Index i = by_rows ? span.end - 1 - tried : span.begin + tried;
            const std::optional<Index> other = partner(i, by_rows, span);
            tried = other ? 0 : tried + 1;
            if (other && by_rows) exchange(--span.end, i, *other);
            else if (other) exchange(span.begin++, *other, i);
        }
    }
    return span;
}

template <class T>
void exchange_lines(const Matrix<T>& a, Index place, Index row, Index col) {
    if (row != place) swap(a.cols, a.row(place), a.row(row));
    if (col != place) swap(a.rows, a.column(place), a.column(col));
}

}  // namespace

template <class R>
template <class T>
void Balance<R>::permute(const Matrix<T>& a) {
    const auto partner = [&](Index i, bool by_rows, Range within) {
        return only_place(within, i, [&](Index k) { return k == i || !((by_rows ? a(i, k) : a(k, i)) == T(0)); });
    };
    span = isolate(n, partner, [&](Index place, Index row, Index col) {
        record[place] = R(row + 1);
        exchange_lines(a, place, row, col);
    });
}

template <class T>
void permute_pencil(const Matrix<T>& a, const Matrix<T>& b, Balance<Real<T>>& rows, Balance<Real<T>>& cols) {
    const auto has = [&](Index i, Index j) { return !(a(i, j) == T(0) && b(i, j) == T(0)); };
    const auto partner = [&](Index i, bool by_rows, Range within) {
        return only_place(within, within.end - 1, [&](Index k) { return by_rows ? has(i, k) : has(k, i); });
    };
    rows.span = cols.span = isolate(a.rows, partner, [&](Index place, Index row, Index col) {
        rows.record[place] = Real<T>(row + 1);
        cols.record[place] = Real<T>(col + 1);
        for (const Matrix<T>* each : {&a, &b}) exchange_lines(*each, place, row, col);
    });
}

template <class R>
template <class T>
void Balance<R>::scale(const Matrix<T>& a) const {
    constexpr R least = 2 * std::numeric_limits<R>::min() / epsilon<R>;
    // Each change lowers the norm by a fixed fraction, so the loop terminates.
    for (bool changed = true; std::exchange(changed, false);) {
        for (Index i = span.begin; i < span.end; ++i) {
            R column = level1::norm<T>(span.size(), a.column(i).from(span.begin));
            R row = level1::norm<T>(span.size(), a.row(i).from(span.begin));
            if (std::isnan(column + row)) return;
            if (column == 0 || row == 0 || (column >= row / 2 && column / 2 < row)) continue;
            const R before = column + row;
            const R column_most = magnitude(a(level1::extreme<true, T>(span.end, a.column(i)), i));
            const R row_most =
                magnitude(a(i, span.begin + level1::extreme<true, T>(n - span.begin, a.row(i).from(span.begin))));
            R factor = 1;
            const auto may_grow = [&](R grown, R grown_most, R shrunk, R shrunk_most) {
                return std::max(grown, grown_most) < 1 / least && std::min(shrunk / 2, shrunk_most) > least;
            };
            while (column < row / 2 && factor < 1 / least &&
                   may_grow(column, column_most * factor, row, row_most / factor))
                factor *= 2, column *= 2, row /= 2;
            while (column / 2 >= row && factor > least &&
                   may_grow(row, row_most / factor, column, column_most * factor))
                factor /= 2, column /= 2, row *= 2;
            const bool is_in_range = factor < 1 ? record[i] > least / factor / 2 : record[i] < 2 / least / factor;
            if (!(column + row < R(0.95) * before) || !is_in_range) continue;
            changed = true;
            record[i] *= factor;
            lapack::scale(n - span.begin, 1 / factor, a.row(i).from(span.begin));
            lapack::scale(span.end, factor, a.column(i));
        }
    }
}

template void Balance<float>::permute(const Matrix<float>&);
template void Balance<float>::scale(const Matrix<float>&) const;
template void permute_pencil(const Matrix<float>&, const Matrix<float>&, Balance<float>&, Balance<float>&);
template void Balance<double>::permute(const Matrix<double>&);
template void Balance<double>::scale(const Matrix<double>&) const;
template void permute_pencil(const Matrix<double>&, const Matrix<double>&, Balance<double>&, Balance<double>&);
template void Balance<float>::permute(const Matrix<Complex<float>>&);
template void Balance<float>::scale(const Matrix<Complex<float>>&) const;
template void permute_pencil(const Matrix<Complex<float>>&, const Matrix<Complex<float>>&, Balance<float>&,
                             Balance<float>&);
template void Balance<double>::permute(const Matrix<Complex<double>>&);
template void Balance<double>::scale(const Matrix<Complex<double>>&) const;
template void permute_pencil(const Matrix<Complex<double>>&, const Matrix<Complex<double>>&, Balance<double>&,
                             Balance<double>&);

}  // namespace hpc::lapack
