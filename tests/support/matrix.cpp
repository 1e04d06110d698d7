#include "tests/support/matrix.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace test {
namespace {

// Products are summed in pairs of doubles (Ogita, Rump and Oishi, 2005). That is more accurate than x86's long double,
// and far quicker than AArch64's, which is software.
struct Pair {
    double high = 0, low = 0;

    static Pair of(long double x) { return {double(x), double(x - double(x))}; }
    long double value() const { return static_cast<long double>(high) + low; }

    void add_product(Pair x, Pair y) {
        const double product = x.high * y.high;
        const double sum = high + product;
        const double taken = sum - high;
        low += (high - (sum - taken)) + (product - taken) + std::fma(x.high, y.high, -product) +
               (x.high * y.low + x.low * y.high);
        high = sum;
    }
};

// The real and the imaginary parts, column by column. A part that is zero throughout is empty.
std::array<std::vector<Pair>, 2> parts_of(const Matrix& a) {
    std::array<std::vector<Pair>, 2> parts;
    for (auto& part : parts) part.reserve(a.rows() * a.cols());
    for (Index j = 0; j < a.cols(); ++j) {
        for (Index i = 0; i < a.rows(); ++i) {
            parts[0].push_back(Pair::of(a(i, j).real()));
            parts[1].push_back(Pair::of(a(i, j).imag()));
        }
    }
    for (auto& part : parts)
        if (std::ranges::all_of(part, [](Pair x) { return x.high == 0; })) part.clear();
    return parts;
}

}  // namespace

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
    const auto rows = parts_of(a.op('T'));
    const auto cols = parts_of(b);
    const Index k = b.rows();
    return {a.rows(), b.cols(), [&](Index i, Index j) {
                const auto dot = [&](int of_a, int of_b) -> long double {
                    if (rows[of_a].empty() || cols[of_b].empty()) return 0;
                    Pair sum;
                    for (Index p = 0; p < k; ++p) sum.add_product(rows[of_a][p + i * k], cols[of_b][p + j * k]);
                    return sum.value();
                };
                return Value(dot(0, 0) - dot(1, 1), dot(0, 1) + dot(1, 0));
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
