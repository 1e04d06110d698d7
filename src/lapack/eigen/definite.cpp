// dsygst, recursively. Adding half of a product before the syr2k and half after it saves a second syr2k.
#include "src/lapack/eigen/definite.hpp"

#include "src/level3/symmetric_update.hpp"

namespace hpc::lapack {
namespace {

template <class T>
constexpr Index leaf_order = sizeof(T) > 8 ? 32 : 48;

// A small block is expanded to both triangles. That doubles the operations, but takes only two level-3 calls.
template <class T>
[[gnu::noinline]] void reduce_leaf(Apply apply, const Matrix<T>& a, const Matrix<const T>& l) {
    alignas(cache_line) T room[leaf_order<T> * leaf_order<T>];
    const Matrix<T> whole = column_major(room, a.rows, a.rows, leaf_order<T>);
    for (Index j = 0; j < a.rows; ++j) {
        whole(j, j) = real(a(j, j));
        for (Index i = j + 1; i < a.rows; ++i) whole(j, i) = conj(whole(i, j) = a(i, j));
    }
    const Triangular<T> right = apply == Apply::inverse ? lower_of(l).adjoint() : lower_of(l);
    level3::apply_right(apply, 1, right, whole);
    level3::apply_left(apply, 1, right.adjoint(), whole);
    copy(whole, a, lower_triangle);
    level3::make_diagonal_real(a);
}

template <class T>
void reduce_lower(Apply apply, const Matrix<T>& a, const Matrix<const T>& l) {
    if (a.rows <= leaf_order<T>) return reduce_leaf(apply, a, l);
    const Index first = min(halve(a.rows, 16), crossovers().widest_panel);
    const Matrix<T> a11 = a.leading(first);
    const Matrix<T> a21 = a.left_of(first).below(first);
    const Matrix<T> a22 = a.trailing(first);
    const Matrix<const T> l21 = l.left_of(first).below(first);
    const Triangular<T> l11 = lower_of(l.leading(first));
    const Triangular<T> l22 = lower_of(l.trailing(first));
    const auto add_half = [&] {
        if (apply == Apply::inverse)
            level3::multiply(Real<T>(-0.5), {a11, true, level3::Form::hermitian}, l21.transposed(), 1,
                             a21.transposed());
        else level3::multiply(Real<T>(0.5), {a22, false, level3::Form::hermitian}, l21, 1, a21);
    };
    reduce_lower(apply, a11, l11.matrix);
    level3::apply_right(apply, 1, apply == Apply::inverse ? l11.adjoint() : l11, a21);
    add_half();
    if (apply == Apply::inverse) level3::add_hermitian_pair<T>(-1, l21, a21, a22);
    else level3::add_hermitian_pair<T>(1, adjoint(l21), adjoint(a21), a11);
    add_half();
    level3::apply_left(apply, 1, apply == Apply::inverse ? l22 : l22.adjoint(), a21);
    reduce_lower(apply, a22, l22.matrix);
}

}  // namespace

// An upper triangle is the lower one of the transposed problem.
template <class T>
void DefinitePencil<T>::reduce() const {
    if (a.empty()) return;
    const OneThreadIfShort serial(cycles_to_multiply<T>(a.rows, a.rows, a.rows));
    reduce_lower(pairing == Pairing::ax_lambda_bx ? Apply::inverse : Apply::product, factor.lower ? a : a.transposed(),
                 factor.lower ? factor.matrix : factor.matrix.transposed());
}

template struct DefinitePencil<float>;
template struct DefinitePencil<double>;
template struct DefinitePencil<Complex<float>>;
template struct DefinitePencil<Complex<double>>;

}  // namespace hpc::lapack
