#include <gtest/gtest.h>

#include "tests/models/models.hpp"

namespace test {
namespace {

// Level 1 refuses nothing, so its increments are plain integers.
Argument increment(const Operand& x) { return integer(x.step().number); }

// The prefix of routines that return a real number, and of those that take one.
std::string to_real(const Trial& t) { return t.is_complex() ? std::string{t.precision().real().letter, '?'} : "?"; }
std::string by_real(const Trial& t) { return t.is_complex() ? std::string{'?', t.precision().real().letter} : "?"; }

Matrix single(Value z) {
    return {1, 1, [&](Index, Index) { return z; }};
}

struct TwoVectors {
    TwoVectors(Trial& t, Operand::Use x_use, Operand::Use y_use)
        : n(t.draw_size()),
          x(t.draw(n, 1)),
          y(t.draw(n, 1)),
          in_x(t.store_vector(x, x_use)),
          in_y(t.store_vector(y, y_use)) {}

    std::vector<Argument> arguments() const {
        return {integer(n), in_x.data(), increment(in_x), in_y.data(), increment(in_y)};
    }
    std::vector<Argument> arguments(const std::vector<std::pair<int, Argument>>& inserted) const {
        std::vector<Argument> all = arguments();
        for (const auto& [place, argument] : inserted) all.insert(all.begin() + place, argument);
        return all;
    }

    Index n;
    Matrix x, y;
    const Operand& in_x;
    const Operand& in_y;
};

void axpy(Trial& t) {
    const Value alpha = t.draw_scalar();
    const TwoVectors v(t, unless_zero(alpha), Operand::output);
    const bool conjugates = t.is_complex() && t.pick("nnc") == 'c';
    if (t.call(conjugates ? "?axpyc" : "?axpy", v.arguments({{1, t.scalar(alpha)}})))
        t.expect(v.in_y, plus(times(alpha, v.x.op(conjugates ? 'R' : 'N')), v.y), 2);
}

void axpby(Trial& t) {
    const Value alpha = t.draw_scalar();
    const Value beta = t.draw_scalar();
    const TwoVectors v(t, unless_zero(alpha), updated_by(beta));
    if (t.call("?axpby", v.arguments({{1, t.scalar(alpha)}, {4, t.scalar(beta)}})))
        t.expect(v.in_y, plus(times(alpha, v.x), times(beta, v.y)), 2);
}

void copy(Trial& t) {
    const TwoVectors v(t, Operand::input, Operand::overwritten);
    if (t.call("?copy", v.arguments())) t.expect(v.in_y, v.x, 0);
}

void swap(Trial& t) {
    const TwoVectors v(t, Operand::output, Operand::output);
    if (!t.call("?swap", v.arguments())) return;
    t.expect(v.in_x, v.y, 0);
    t.expect(v.in_y, v.x, 0);
}

void expect_rotated(const Trial& t, const TwoVectors& v, const Matrix& h) {
    t.expect(v.in_x, plus(times(h(0, 0), v.x), times(h(0, 1), v.y)), 2);
    t.expect(v.in_y, plus(times(h(1, 0), v.x), times(h(1, 1), v.y)), 2);
}

void rot(Trial& t) {
    Matrix h = t.draw(2, 2);
    h(0, 0) = h(1, 1) = h(0, 0).real();
    h(0, 1) = h(0, 1).real();
    h(1, 0) = -h(0, 1);
    const TwoVectors v(t, Operand::output, Operand::output);
    if (t.call(by_real(t) + "rot", v.arguments({{5, t.real(h(0, 0))}, {6, t.real(h(0, 1))}}))) expect_rotated(t, v, h);
}

void rotm(Trial& t) {
    if (t.is_complex()) return rot(t);
    const Index flag = t.between(-2, 1);
    Matrix h = t.draw(2, 2);
    const Matrix parameters(5, 1,
                            [&](Index i, Index) { return i == 0 ? Value(double(flag)) : h((i - 1) % 2, (i - 1) / 2); });
    if (flag == -2) h = identity(2);
    if (flag == 0) h(0, 0) = h(1, 1) = 1;
    if (flag == 1) h(1, 0) = -(h(0, 1) = 1);
    const TwoVectors v(t, Operand::output, Operand::output);
    const Operand& stored = t.store(parameters, Operand::input, {Storage::vector, 1});
    if (t.call("?rotm", v.arguments({{5, stored.data()}}))) expect_rotated(t, v, h);
}

void scal(Trial& t) {
    const bool real_factor = t.pick("yn") == 'y';
    const Value alpha = real_factor ? t.draw_scalar().real() : t.draw_scalar();
    const Matrix x = t.draw(t.draw_size(), 1);
    const Operand& stored = t.store_vector(x, Operand::output, true);
    if (t.call((real_factor ? by_real(t) : "?") + "scal",
               {integer(x.rows()), real_factor ? t.real(alpha) : t.scalar(alpha), stored.data(), increment(stored)}))
        t.expect(stored, times(alpha, x), 1);
}

void dot(Trial& t) {
    const char op = t.is_complex() ? t.pick("TC") : 'T';
    const std::string name = !t.is_complex() ? "?dot" : op == 'T' ? "?dotu" : "?dotc";
    const TwoVectors v(t, Operand::input, Operand::input);
    if (t.pick("yn") == 'y') {
        if (t.call(name, v.arguments(), Trial::element)) t.expect(single(t.result()), product(v.x.op(op), v.y), v.n);
        return;
    }
    if (!t.is_complex()) t.restrict_to(Trial::fortran_only);
    const Operand& result = t.store(single(0), Operand::overwritten);
    if (t.call(name + (t.is_cblas() ? "_sub" : "sub"), v.arguments({{5, result.data()}})))
        t.expect(result, product(v.x.op(op), v.y), v.n);
}

void dot_in_double(Trial& t) {
    if (t.precision().letter != 's') return dot(t);
    const Value start = t.draw_scalar();
    const TwoVectors v(t, Operand::input, Operand::input);
    const Exact want = product(v.x.op('T'), v.y);
    if (t.call("sdsdot", v.arguments({{1, t.scalar(start)}}), Trial::element))
        t.expect(single(t.result()), plus(want, single(start)), 2);
    if (t.call("dsdot", v.arguments(), Trial::wide_real))
        t.expect(single(t.result()), {want.value, Value(0x1p-29L) * want.scale}, v.n);
}

void sums(Trial& t) {
    const Matrix x = t.draw(t.draw_size(), 1);
    const Operand& stored = t.store_vector(x, Operand::input, true);
    long double total = 0;
    long double magnitudes = 0;
    long double squares = 0;
    for (Index i = 0; i < x.rows(); ++i) {
        total += x(i, 0).real() + x(i, 0).imag();
        magnitudes += magnitude(x(i, 0));
        squares += std::norm(x(i, 0));
    }
    const auto check = [&](const char* name, long double want, long double scale) {
        if (t.call(to_real(t) + name, {integer(x.rows()), stored.data(), increment(stored)}, Trial::real_part))
            t.expect(single(t.result()), {single(want), single(scale)}, x.rows() + 1);
    };
    check("sum", total, magnitudes);
    check("asum", magnitudes, magnitudes);
    check("nrm2", std::sqrt(squares), std::sqrt(squares));
}

void extremes(Trial& t) {
    // Few distinct values, so that there are ties, and magnitudes are exact.
    const Index spread = t.between(1, 2000);
    const auto part = [&] { return static_cast<long double>(t.between(-spread, spread)); };
    const Matrix x(t.draw_size(), 1, [&](Index, Index) { return Value{part(), t.is_complex() ? part() : 0}; });
    const Operand& stored = t.store_vector(x, Operand::input, true);
    const std::vector<Argument> arguments{integer(x.rows()), stored.data(), increment(stored)};
    for (const int sign : {1, -1}) {
        Index best = 0;
        for (Index i = 1; i < x.rows(); ++i)
            if (sign * magnitude(x(i, 0)) > sign * magnitude(x(best, 0))) best = i;
        const std::string name = sign > 0 ? "amax" : "amin";
        if (!t.call("i?" + name, arguments, Trial::index)) continue;
        EXPECT_EQ(t.result().real(), best + (t.is_cblas() || x.rows() == 0 ? 0 : 1)) << t.description();
        t.call(to_real(t) + name, arguments, Trial::real_part);
        EXPECT_EQ(t.result().real(), x.rows() > 0 ? magnitude(x(best, 0)) : 0) << t.description();
    }
}

}  // namespace

std::vector<Model> level1_models() {
    return {{"axpy", axpy, 1}, {"axpby", axpby, 1},      {"copy", copy, 1},
            {"swap", swap, 1}, {"rot", rot, 1},          {"rotm", rotm, 1},
            {"scal", scal, 1}, {"dot", dot, 1},          {"dsdot", dot_in_double, 1},
            {"sums", sums, 1}, {"extremes", extremes, 1}};
}

}  // namespace test
