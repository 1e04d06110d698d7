// The diagonal blocks of a Schur form: their standard form, and their eigenvalues.
#include "src/lapack/schur/pencil.hpp"
#include "src/lapack/spectral/bidiagonal_qr.hpp"

namespace hpc::lapack {
namespace {

template <class R>
Turn<R> after(const Turn<R>& first, const Turn<R>& second) {
    return {first.c * second.c - first.s * second.s, first.s * second.c + first.c * second.s};
}

// The discriminant of (a, b; c, d), with half = (a - d) / 2. The eigenvalues are d + half +- sqrt(size * scaled).
template <class R>
struct Discriminant {
    Discriminant(R half, R b, R c) {
        const auto [small, large] = std::minmax({magnitude(b), magnitude(c)});
        size = std::max(magnitude(half), large);
        scaled = size > 0 ? half / size * half + large / size * ((b < 0) == (c < 0) ? small : -small) : 0;
    }
    R root() const { return square_root(size) * square_root(magnitude(scaled)); }

    R size, scaled;
};

// Makes the block triangular, or else its diagonal entries equal, with the signs of dlanv2. Returns the rotation.
template <class R>
Turn<R> standardize_block(R& a, R& b, R& c, R& d) {
    if (c == 0 || (a == d && b != 0 && (b < 0) != (c < 0))) return {1, 0};
    if (b == 0) {
        std::swap(a, d);
        b = -std::exchange(c, R(0));
        return {0, 1};
    }
    const R half = (a - d) / 2;
    const Discriminant<R> discriminant(half, b, c);
    if (discriminant.scaled > 4 * epsilon<R> * (half / discriminant.size * half)) {
        const R further = half + std::copysign(discriminant.root(), half);
        const R factor = normalizer(std::max(magnitude(c), magnitude(further)));
        const R length = length_of(factor * c, factor * further);
        const Turn<R> g{factor * further / length, factor * c / length};
        a = d + further;
        d -= magnitude(b) > magnitude(c) ? b / further * c : c / further * b;
        b -= std::exchange(c, R(0));
        return g;
    }
    // The eigenvalues are complex, or too close for the formula above.
    const R factor = normalizer(std::max(magnitude(b + c), magnitude(a - d)));
    const R length = length_of(factor * (b + c), factor * (a - d));
    const R cosine = length > 0 ? square_root((1 + factor * magnitude(b + c) / length) / 2) : 1;
    const Turn<R> g{cosine, length > 0 ? -factor * (a - d) / (2 * length * std::copysign(cosine, b + c)) : 0};
    const R columns[2][2] = {{a * g.c + b * g.s, c * g.c + d * g.s}, {b * g.c - a * g.s, d * g.c - c * g.s}};
    a = d = (columns[0][0] * g.c + columns[0][1] * g.s + columns[1][1] * g.c - columns[1][0] * g.s) / 2;
    b = columns[1][0] * g.c + columns[1][1] * g.s;
    c = columns[0][1] * g.c - columns[0][0] * g.s;
    if (b == 0 || c == 0 || (b < 0) != (c < 0)) return after(g, standardize_block(a, b, c, d));
    const R roots[] = {square_root(magnitude(b)), square_root(magnitude(c))};
    const R hypotenuse = std::hypot(roots[0], roots[1]);
    const R offset = std::copysign(roots[0] * roots[1], c);
    a += offset;
    d -= offset;
    b -= std::exchange(c, R(0));
    return after(g, {roots[0] / hypotenuse, roots[1] / hypotenuse});
}

// A 2 x 2 pencil whose B is diagonal and positive, as the matrix B^-1/2 A B^-1/2 times `scale`. Forming it keeps each
// entry's relative accuracy.
template <class R>
struct Quotient {
    Quotient(const Matrix<R>& a, const Matrix<R>& b, Index i)
        : scale(square_root(double{b(i, i)}) * square_root(double{b(i + 1, i + 1)})),
          first(a(i, i) * (scale / b(i, i))),
          last(a(i + 1, i + 1) * (scale / b(i + 1, i + 1))),
          discriminant((first - last) / 2, a(i, i + 1), a(i + 1, i)) {}

    double scale, first, last;
    Discriminant<double> discriminant;
};

// Makes an entry of B's diagonal real and not negative.
template <class T>
void make_b_positive(const Pencil<T>& p, Index j, Index until) {
    if (imag(p.b(j, j)) == 0 && !std::signbit(real(p.b(j, j)))) return;
    const T large = normalizer(magnitude(p.b(j, j))) * p.b(j, j);
    const T phase = large == T(0) ? T(1) : divide(conj(large), T(modulus(large)));
    const Real<T> size = modulus(p.b(j, j));
    p.for_matrices(
        [&](const Matrix<T>& each) { scale(until - p.kept.begin, phase, each.column(j).from(p.kept.begin)); });
    if (p.z.rows > 0) scale(p.z.rows, phase, p.z.column(j));
    p.b(j, j) = size;
}

// Triangularizes a 2 x 2 block that has the real eigenvalue alpha / beta.
template <class R>
void split_pencil_block(const Pencil<R>& p, Index i, double alpha, double beta) {
    const Matrix<R>& a = p.a;
    const Matrix<R>& b = p.b;
    const double b_size = std::max(magnitude(b(i, i)), magnitude(b(i + 1, i + 1)));
    // Its eigenvector is the null vector of the larger row of beta A - alpha B.
    const double a_size = largest_part<R>(a.block({i, i + 2}, {i, i + 2}));
    const double factor = normalizer(std::max(magnitude(alpha), beta));
    const auto singular = [&](Index row, Index col) {
        return factor * beta * a(i + row, i + col) - factor * alpha * b(i + row, i + col);
    };
    const auto size_of = [&](Index row) { return magnitude(singular(row, 0)) + magnitude(singular(row, 1)); };
    const Index row = size_of(0) > size_of(1) ? 0 : 1;
    R x = R(normalizer(size_of(row)) * singular(row, 1));
    p.mix_columns(Small<R>(turn_into_first(x, R(-normalizer(size_of(row)) * singular(row, 0)))), i, i + 2);
    // Both first columns are now parallel. The one that is the more accurate gives the rotation.
    const Matrix<R>& source = beta * a_size >= magnitude(alpha) * b_size && b_size > 0 ? b : a;
    x = source(i, i);
    p.mix_rows(Small<R>(turn_into_first(x, source(i + 1, i))), i, i);
    a(i + 1, i) = b(i + 1, i) = 0;
    for (const Index j : {i, i + 1}) make_b_positive(p, j, j + 1);
}

// A real eigenvalue from A inverse(B), if B is nearly diagonal. The SVD of such a B may need a large rotation, which
// would cost A's small entries their accuracy.
template <class R>
std::optional<double> real_eigenvalue(const Matrix<R>& a, const Matrix<R>& b, Index i) {
    const auto [least, most] = std::minmax({magnitude(b(i, i)), magnitude(b(i + 1, i + 1))});
    if (!(magnitude(b(i, i + 1)) <= least && least > epsilon<R> * most)) return {};
    const double first[] = {double{a(i, i)} / b(i, i), double{a(i + 1, i)} / b(i, i)};
    const auto second = [&](Index row) { return (a(i + row, i + 1) - first[row] * b(i, i + 1)) / b(i + 1, i + 1); };
    const double half = (first[0] - second(1)) / 2;
    const Discriminant<double> discriminant(half, second(0), first[1]);
    if (!(discriminant.scaled > 0) || !std::isfinite(discriminant.size)) return {};
    return first[0] + second(0) * (first[1] / (half + std::copysign(discriminant.root(), half)));
}

// dlagv2. The SVD of B's block shows whether the eigenvalues are real.
template <class R>
void standardize_pencil_block(const Pencil<R>& p, Index i) {
    const Matrix<R>& a = p.a;
    const Matrix<R>& b = p.b;
    if (b(i, i + 1) != 0) {
        if (const std::optional<double> value = real_eigenvalue(a, b, i)) return split_pencil_block(p, i, *value, 1);
        R d[] = {b(i, i), b(i + 1, i + 1)};
        R e = b(i, i + 1);
        Small<R> u(2);
        Small<R> v(2);
        decompose_pair(d, &e, 0, u.view(), v.view());
        p.mix_rows(u, i, i);
        p.mix_columns(v, i, i + 2);
        b(i, i) = d[0], b(i + 1, i + 1) = d[1], b(i, i + 1) = b(i + 1, i) = 0;
    }
    for (const Index j : {i, i + 1}) make_b_positive(p, j, i + 2);
    // alpha / beta is a real eigenvalue, which is infinite if B is singular to working precision.
    double alpha = 1;
    double beta = 0;
    const auto [b_least, b_size] = std::minmax({b(i, i), b(i + 1, i + 1)});
    if (b_least > epsilon<R> * epsilon<R> * b_size) {
        const Quotient<R> m(a, b, i);
        if (m.discriminant.scaled < 0) return;
        const double further = (m.first - m.last) / 2 + std::copysign(m.discriminant.root(), m.first - m.last);
        alpha = further != 0 ? m.first + a(i, i + 1) * (a(i + 1, i) / further) : m.first;
        beta = m.scale;
    }
    split_pencil_block(p, i, alpha, beta);
}

}  // namespace

template <class T>
void Pencil<T>::restore_b_by_rows(Index i, Index from) const {
    T x = b(i, i);
    mix_rows(Small<T>(turn_into_first(x, b(i + 1, i))), i, from);
    b(i, i) = x;
    b(i + 1, i) = 0;
}

template <class T>
void Pencil<T>::restore_b_by_columns(Index i, Index until) const {
    T x = b(i + 1, i + 1);
    const Turn<T> g = turn_into_first(x, b(i + 1, i));
    mix_columns(Small<T>(Turn<T>{g.c, -g.s}), i, until);
    b(i + 1, i + 1) = x;
    b(i + 1, i) = 0;
}

template <class T>
void Pencil<T>::standardize(Index first, Index size) const {
    if (size == 1 && has_b()) make_b_positive(*this, first, first + 1);
    if constexpr (!is_complex<T>) {
        if (size == 1) return;
        if (has_b()) return standardize_pencil_block(*this, first);
        const Turn<T> g =
            standardize_block(a(first, first), a(first, first + 1), a(first + 1, first), a(first + 1, first + 1));
        if (g.s == 0 && g.c == 1) return;
        mix_rows(Small<T>(g), first, first + 2);
        mix_columns(Small<T>(g), first, first);
    }
}

template <class T>
Eigenvalue<T> eigenvalue_of(const Matrix<const T>& a, const Matrix<const T>& b, Index first, Index size) {
    using R = Real<T>;
    const T corner = a(first, first);
    if (size == 1) return {{real(corner), imag(corner)}, b.rows > 0 ? b(first, first) : T(1)};
    if constexpr (!is_complex<T>) {
        if (b.rows > 0) {
            // In a form that the caller supplies, B's block may be triangular rather than diagonal.
            Small<T> blocks[] = {Small<T>(a.block({first, first + 2}, {first, first + 2})),
                                 Small<T>(b.block({first, first + 2}, {first, first + 2}))};
            blocks[1](1, 0) = 0;
            const Pencil<T> own{blocks[0].view(), blocks[1].view()};
            own.standardize(0, 2);
            if (block_at(own.a, 0) == 1) return own.eigenvalue(0, 1);
            const Quotient<R> m(own.a, own.b, 0);
            return {{R((m.first + m.last) / 2), R(m.discriminant.root())}, R(m.scale)};
        }
    }
    return {{real(corner), square_root(magnitude(a(first, first + 1))) * square_root(magnitude(a(first + 1, first)))},
            1};
}

template <class T>
void Pencil<T>::list_eigenvalues(Range span, const Spectrum<T>& spectrum) const {
    for (Index i = span.begin, size = 0; i < span.end; i += size) {
        size = min(block_at(a, i), span.end - i);
        const Eigenvalue<T> value = eigenvalue(i, size);
        spectrum.set(i, value);
        if (size == 2) spectrum.set(i + 1, {conj(value.alpha), value.beta});
    }
}

template Eigenvalue<float> eigenvalue_of(const Matrix<const float>&, const Matrix<const float>&, Index, Index);
template Eigenvalue<double> eigenvalue_of(const Matrix<const double>&, const Matrix<const double>&, Index, Index);
template Eigenvalue<Complex<float>> eigenvalue_of(const Matrix<const Complex<float>>&,
                                                  const Matrix<const Complex<float>>&, Index, Index);
template Eigenvalue<Complex<double>> eigenvalue_of(const Matrix<const Complex<double>>&,
                                                   const Matrix<const Complex<double>>&, Index, Index);
template struct Pencil<float>;
template struct Pencil<double>;
template struct Pencil<Complex<float>>;
template struct Pencil<Complex<double>>;

}  // namespace hpc::lapack
