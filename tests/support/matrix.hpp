// Plain matrices in higher precision, for the models that results are checked against.
#pragma once

#include <complex>
#include <cstdint>
#include <functional>
#include <vector>

namespace test {

using Index = std::int64_t;
using Value = std::complex<long double>;

class Matrix {
public:
    Matrix() = default;
    template <class Entry>
    Matrix(Index rows, Index cols, const Entry& entry) : rows_(rows), cols_(cols), values_(rows * cols) {
        for (Index j = 0; j < cols; ++j)
            for (Index i = 0; i < rows; ++i) (*this)(i, j) = entry(i, j);
    }

    Index rows() const { return rows_; }
    Index cols() const { return cols_; }
    Value& operator()(Index i, Index j) { return values_[i + j * rows_]; }
    const Value& operator()(Index i, Index j) const { return values_[i + j * rows_]; }

    // 'N', 'T', 'C' for the conjugate transpose, or 'R' for the conjugate.
    Matrix op(char trans) const;
    // |re| + |im| of each entry.
    Matrix magnitudes() const;
    // Zero outside -above <= i - j <= below.
    Matrix band(Index below, Index above) const;

private:
    Index rows_ = 0, cols_ = 0;
    std::vector<Value> values_;
};

long double magnitude(Value z);
Matrix identity(Index n);
Matrix operator*(const Matrix& a, const Matrix& b);
Matrix operator*(Value factor, const Matrix& a);
Matrix operator+(const Matrix& a, const Matrix& b);

// An exact result, with the sum of the magnitudes of its terms, to which rounding errors are proportional.
struct Exact {
    Exact(const Matrix& matrix) : value(matrix), scale(matrix.magnitudes()) {}
    Exact(Matrix value, Matrix scale) : value(std::move(value)), scale(std::move(scale)) {}

    Matrix value, scale;
};

Exact product(const Matrix& a, const Matrix& b);
Exact times(Value factor, const Exact& a);
Exact plus(const Exact& a, const Exact& b);

}  // namespace test
