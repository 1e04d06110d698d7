// Householder's reduction to Hessenberg form. While the trailing matrix is large, a panel's updates are delayed, as in
// dlahr2 (Quintana-Orti and van de Geijn, 2006).
#include "src/lapack/schur/hessenberg.hpp"

#include "src/lapack/householder/reflector.hpp"
#include "src/lapack/scratch.hpp"

namespace hpc::lapack {
namespace {

// The panel's reflectors are I - V T V', and Y is A V T. V has its zeros and ones written out.
template <class T>
void reduce_panel(const HessenbergForm<T>& form, Range panel, const Matrix<T>& all_v, const Matrix<T>& all_y,
                  const Matrix<T>& t) {
    const Matrix<T>& a = form.a;
    const Range rows{panel.begin + 1, form.span.end};
    const Matrix<T> v = all_v.above(rows.size());
    const Matrix<T> y = all_y.rows_in(rows);
    set_zero(v.above(v.cols));
    for (Index done = 0; done < panel.size(); ++done) {
        const Index j = panel.begin + done;
        const Strided<T> column = a.column(j).from(rows.begin);
        const Strided<T> small = t.column(done);
        const Matrix<T> earlier = v.left_of(done);
        if (done > 0) {
            for (Index p = 0; p < done; ++p) small[p] = conj(v(done - 1, p));
            multiply_vector(-1, y.left_of(done), small, 1, column);
            multiply_vector(1, adjoint(earlier), column, 0, small);
            level2::apply_triangle(Apply::product, upper_of(t.leading(done)).adjoint(), small);
            multiply_vector(-1, earlier, small, 1, column);
        }
        const Index length = rows.size() - done;
        const T tau = t(done, done) = form.tau[j] = make_reflector(length, column.from(done));
        const Strided<T> own = v.column(done).from(done);
        level1::copy<T>(length, column.from(done), own);
        own[0] = 1;
        multiply_vector(tau, a.block(rows, {j + 1, rows.end}), own, 0, y.column(done));
        if (done == 0) continue;
        multiply_vector(-tau, adjoint(earlier.below(done)), own, 0, small);
        multiply_vector(1, y.left_of(done), small, 1, y.column(done));
        level2::apply_triangle(Apply::product, upper_of(t.leading(done)), small);
    }
    const Matrix<T> top = all_y.above(rows.begin);
    level3::multiply(1, a.block({0, rows.begin}, rows), v, 0, top);
    level3::apply_right(Apply::product, 1, upper_of(t), top);
    level3::multiply(-1, top, adjoint(v), 1, a.block({0, rows.begin}, rows));
    level3::multiply(-1, y, adjoint(v.below(v.cols - 1)), 1, a.block(rows, {panel.end, rows.end}));
    // Y is no longer needed, so it holds (T' V' A)'.
    const Matrix<T> rest = a.block(rows, {panel.end, a.cols});
    const Matrix<T> w = all_y.above(rest.cols);
    level3::multiply(1, adjoint(rest), v, 0, w);
    level3::apply_right(Apply::product, 1, upper_of(t), w);
    level3::multiply(-1, v, adjoint(w), 1, rest);
}

}  // namespace

template <class T>
void HessenbergForm<T>::reduce() const {
    std::fill_n(tau, max(a.rows - 1, 0), T(0));
    const Index width = crossovers().narrowest_panel;
    const auto is_worth_panels = [&](Index j) {
        return (span.end - j) * parts<T> > crossovers().hessenberg_by_panels && j + width + 1 < span.end;
    };
    Matrix<T> v;
    Matrix<T> y;
    Matrix<T> t;
    const Scratch scratch([&](Arena& arena) {
        if (!is_worth_panels(span.begin)) return;
        for (Matrix<T>* each : {&v, &y}) *each = arena.matrix<T>(a.rows, width);
        t = arena.matrix<T>(width, width);
    });
    Index j = span.begin;
    for (; is_worth_panels(j) && !scratch.failed(); j += width) reduce_panel(*this, {j, j + width}, v, y, t);
    for (; j + 1 < span.end; ++j) {
        const Strided<T> column = a.column(j).from(j + 1);
        tau[j] = make_reflector(span.end - j - 1, column);
        reflect(column, tau[j], a.block({0, span.end}, {j + 1, span.end}).transposed(), true);
        reflect(column, conj(tau[j]), a.block({j + 1, span.end}, {j + 1, a.cols}));
    }
}

template <class T>
void HessenbergForm<T>::generate(const Matrix<T>& q) const {
    const Index n = a.rows;
    if (q.data != a.data) copy(a.block(span, span), q.block(span, span), {Band::unlimited, -2});
    Orthogonal<T>::generate_shifted(q.block(span, span), tau + span.begin);
    for (const Range outside : {Range{0, span.begin}, Range{span.end, n}}) {
        if (outside.empty()) continue;
        set_zero(q.rows_in(outside));
        set_zero(q.cols_in(outside));
        set_identity(q.block(outside, outside));
    }
}

template struct HessenbergForm<float>;
template struct HessenbergForm<double>;
template struct HessenbergForm<Complex<float>>;
template struct HessenbergForm<Complex<double>>;

}  // namespace hpc::lapack
