#include "tests/support/matrix.hpp"

namespace test {

Matrix::Matrix(Index rows, Index cols, const Entry& entry) : rows_(rows), cols_(cols) {
    values_.reserve(rows * cols);
    for (Index j = 0; j < cols; ++j)
        for (Index i = 0; i < rows; ++i) values_.push_back(entry(i, j));
}

Matrix Matrix::op(char trans) const {
    const bool transpose = trans == 'T' || trans == 'C';
    return {transpose ? cols_ : rows_, transpose ? rows_ : cols_, [&](Index i, Index j) {
                const Value z = transpose ? (*this)(j, i) : (*this)(i, j);
                return trans == 'C' || trans == 'R' ? std::conj(z) : z;
            }};
}

Matrix Matrix::magnitudes() const {
    return {rows_, cols_, [&](Index i, Index j) { return magnitude((*this)(i, j)); }};
}

Matrix Matrix::band(Index below, Index above) const {
    return {rows_, cols_, [&](Index i, Index j) { return i - j <= below && j - i <= above ? (*this)(i, j) : 0; }};
}

long double magnitude(Value z) { return std::abs(z.real()) + std::abs(z.imag()); }

Matrix identity(Index n) {
    return {n, n, [](Index i, Index j) { return i == j ? 1 : 0; }};
}

Matrix operator*(const Matrix& a, const Matrix& b) {
    const Matrix rows = a.op('T');
    return {a.rows(), b.cols(), [&](Index i, Index j) {
                long double re = 0;
                long double im = 0;
                for (Index p = 0; p < b.rows(); ++p) {
                    const Value& x = rows(p, i);
                    const Value& y = b(p, j);
                    re += x.real() * y.real() - x.imag() * y.imag();
                    im += x.real() * y.imag() + x.imag() * y.real();
                }
                return Value(re, im);
            }};
}

Matrix operator*(Value factor, const Matrix& a) {
    return {a.rows(), a.cols(), [&](Index i, Index j) { return factor * a(i, j); }};
}

Matrix operator+(const Matrix& a, const Matrix& b) {
    return {a.rows(), a.cols(), [&](Index i, Index j) { return a(i, j) + b(i, j); }};
}

Exact product(const Matrix& a, const Matrix& b) { return {a * b, a.magnitudes() * b.magnitudes()}; }
Exact times(Value factor, const Exact& a) { return {factor * a.value, Value(magnitude(factor)) * a.scale}; }
Exact plus(const Exact& a, const Exact& b) { return {a.value + b.value, a.scale + b.scale}; }

}  // namespace test
