// What the models of LAPACK's routines share.
#pragma once

#include <gtest/gtest.h>

#include "tests/models/models.hpp"

namespace test {

// An array of the trial's integers.
class Integers {
public:
    Integers(const Trial& t, Index count) : wide_(t.is_wide()), memory_(count * (wide_ ? 8 : 4), Guarded::at_end) {}

    Argument data() const { return address(memory_.data()); }
    Index operator[](Index i) const { return wide_ ? memory_.data<Index>()[i] : memory_.data<int>()[i]; }
    void set(Index i, Index value) const {
        wide_ ? void(memory_.data<Index>()[i] = value) : void(memory_.data<int>()[i] = int(value));
    }

private:
    bool wide_;
    Guarded memory_;
};

// An array of the trial's elements, or of its real numbers. It starts as NaN, and ends at a guard page.
class Array {
public:
    Array(Trial& t, Index count, bool is_real = false)
        : type_(is_real ? t.precision().real() : t.precision()),
          count_(std::max<Index>(count, 0)),
          memory_(count_ * type_.bytes(), Guarded::at_end) {
        for (Index i = 0; i < count_; ++i) type_.write(memory_.data() + i * type_.bytes(), {NAN, NAN});
    }

    Argument data() const { return address(memory_.data()); }
    Argument length() const { return {Argument::integer, count_, 0, {}, nullptr, 0}; }
    Value operator[](Index i) const { return type_.read(memory_.data() + i * type_.bytes()); }
    void set(Index i, Value value) const { type_.write(memory_.data() + i * type_.bytes(), value); }
    Matrix diagonal(Index rows, Index cols, Index shift = 0) const {
        return {rows, cols, [&](Index i, Index j) { return j - i == shift ? (*this)[std::min(i, j)] : 0; }};
    }
    // Makes it part of the outcome whose bits must repeat.
    void record(Trial& t, Index count) const { t.record({memory_.data(), std::size_t(count * type_.bytes())}); }

private:
    Precision type_;
    Index count_;
    Guarded memory_;
};

// A work array of the least length that LAPACK documents, with that length.
class Work : public Array {
public:
    Work(Trial& t, Index least, bool is_real = false) : Array(t, std::max<Index>(least, 1), is_real) {}
};

inline Argument letter(char value) { return {Argument::option, 0, value, {}, nullptr, 0}; }

// Of the real routine, or of its complex twin.
inline std::string named(const Trial& t, const char* real, const char* complex) {
    return std::string("?") + (t.is_complex() ? complex : real);
}

inline std::vector<Argument> operator+(std::vector<Argument> a, const std::vector<Argument>& b) {
    a.insert(a.end(), b.begin(), b.end());
    return a;
}

inline std::vector<Argument> if_complex(const Trial& t, const std::vector<Argument>& more) {
    return t.is_complex() ? more : std::vector<Argument>{};
}

using Arguments = std::vector<Argument>;

inline Arguments with_step(const Operand& a) { return {a.data(), a.step()}; }
inline Arguments with_length(const Array& work) { return {work.data(), work.length()}; }

// Appends info, which must be as expected, or negative if the call was refused.
inline bool call(Trial& t, const std::string& name, std::vector<Argument> arguments, Index expected_info = 0) {
    if (t.was_refused()) return false;
    const Integers info(t, 1);
    arguments.push_back(info.data());
    const bool verify = t.call(name, arguments);
    EXPECT_TRUE(t.was_refused() ? info[0] < 0 : info[0] == expected_info) << t.description() << ": info " << info[0];
    return verify;
}

inline Matrix block(const Matrix& a, Index rows, Index cols, Index top = 0, Index left = 0) {
    return {rows, cols, [&](Index i, Index j) { return a(top + i, left + j); }};
}

// The largest sum of a column's moduli.
inline long double norm(const Matrix& a) {
    long double largest = 0;
    for (Index j = 0; j < a.cols(); ++j) {
        long double sum = 0;
        for (Index i = 0; i < a.rows(); ++i) sum += std::abs(a(i, j));
        if (!(sum <= largest) && !std::isnan(largest)) largest = sum;
    }
    return largest;
}

// Errors of orthogonal methods are small in norm. The bound is a third of what LAPACK's own testers allow.
inline void expect_near(const Trial& t, const Matrix& got, const Matrix& want, long double size, const char* what) {
    const auto order = static_cast<long double>(std::max({got.rows(), got.cols(), Index{4}}));
    EXPECT_LE(norm(got + Value(-1) * want), 10 * order * t.precision().unit_roundoff() * size)
        << t.description() << ": " << what;
}

inline void expect_orthonormal(const Trial& t, const Matrix& q) {
    const auto height = static_cast<long double>(std::max<Index>(q.rows(), 1));
    expect_near(t, q.op('C') * q, identity(q.cols()), std::max(1.0L, height / std::max<long double>(q.cols(), 4)),
                "orthogonality");
}

inline void expect_ordered(const Trial& t, const Array& values, Index count, int sign) {
    for (Index j = 1; j < count; ++j) EXPECT_GE(sign * (values[j] - values[j - 1]).real(), 0) << t.description();
}

inline void expect_eigenpairs(const Trial& t, const Matrix& a, const Array& values, const Matrix& z) {
    expect_ordered(t, values, z.cols(), 1);
    expect_orthonormal(t, z);
    expect_near(t, a * z, z * values.diagonal(z.cols(), z.cols()), norm(a), "A Z - Z W");
}

// Random, or with columns that are graded, nearly equal or zero, which take other paths.
inline Matrix draw_awkward(Trial& t, Index rows, Index cols) {
    const Matrix a = t.draw(rows, cols);
    const char kind = t.pick("rrrgnzt");
    return {rows, cols, [&](Index i, Index j) -> Value {
                if (kind == 'g') return a(i, j) * std::ldexp(1.0L, int(-40 * j / cols));
                if (kind == 'n') return std::complex<float>(a(i, 0) + a(i, j) / 8.0L);
                return (kind == 'z' && j % 3 == 1) || (kind == 't' && i > j) ? 0 : a(i, j);
            }};
}

std::vector<Model> householder_models();
std::vector<Model> solver_models();
std::vector<Model> spectral_models();
std::vector<Model> nonsymmetric_models();
std::vector<Model> structured_models();

}  // namespace test
