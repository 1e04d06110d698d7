#include "tests/models/lapack.hpp"

namespace test {
namespace {

// P L and U, whose product is A.
std::pair<Matrix, Matrix> unpack_lu(const Trial& t, const Matrix& factors, const Integers& pivots) {
    const Index steps = std::min(factors.rows(), factors.cols());
    Matrix l(factors.rows(), steps, [&](Index i, Index j) { return i > j ? factors(i, j) : Value(i == j ? 1 : 0); });
    const Matrix u(steps, factors.cols(), [&](Index i, Index j) { return i <= j ? factors(i, j) : 0; });
    long double largest = 0;
    for (Index i = steps - 1; i >= 0; --i) {
        for (Index p = 0; p < l.rows(); ++p) largest = std::max(largest, std::abs(l(p, i)));
        EXPECT_TRUE(pivots[i] > i && pivots[i] <= l.rows()) << t.description();
        for (Index j = 0; j < steps; ++j) std::swap(l(i, j), l(pivots[i] - 1, j));
    }
    EXPECT_LE(largest, t.is_complex() ? 1.4143 : 1.0001) << t.description() << ": a pivot was not the largest";
    return {l, u};
}

void expect_solved_by(const Trial& t, const Matrix& a, const Matrix& scale, const Matrix& x, const Matrix& b) {
    expect_solution(t, {a * x, scale * x.magnitudes()}, b, 3 * a.rows() + 12);
}

void getrf(Trial& t) {
    t.restrict_to(Trial::fortran_only);
    const Index m = 2 * t.draw_size() + t.between(0, 1);
    const Matrix a = t.draw(m, 2 * t.draw_size() + t.between(0, 1));
    const Operand& stored = t.store(a, Operand::output);
    const Integers pivots(t, std::min(m, a.cols()));
    if (!call(t, "?getrf", {size(m), size(a.cols()), stored.data(), stored.step(), pivots.data()})) return;
    const auto [l, u] = unpack_lu(t, stored.read(), pivots);
    t.expect(a, product(l, u), u.rows() + 4);
}

void gesv(Trial& t) {
    t.restrict_to(Trial::fortran_only);
    const Index n = t.draw_size();
    const char op = t.pick("NTC");
    const Matrix a = t.draw(n, n);
    const Matrix b = t.draw(n, t.between(0, 2) == 0 ? 1 : t.draw_size());
    const Operand& in_a = t.store(a, Operand::output);
    const Operand& first = t.store(b, Operand::output);
    const Operand& second = t.store(b, Operand::output);
    const Integers pivots(t, n);
    call(t, "?gesv", {size(n), size(b.cols()), in_a.data(), in_a.step(), pivots.data(), first.data(), first.step()});
    if (!call(t, "?getrs",
              {trans(op), size(n), size(b.cols()), in_a.data(), in_a.step(), pivots.data(), second.data(),
               second.step()}))
        return;
    const auto [l, u] = unpack_lu(t, in_a.read(), pivots);
    const Matrix scale = l.magnitudes() * u.magnitudes();
    expect_solved_by(t, a, scale, first.read(), b);
    expect_solved_by(t, a.op(op), scale.op(op), second.read(), b);
}

void cholesky(Trial& t) {
    t.restrict_to(Trial::fortran_only);
    const Index n = 2 * t.draw_size() + t.between(0, 1);
    const char half = t.pick("UL");
    Matrix a = t.draw_mirrored(n, true);
    for (Index j = 0; j < n; ++j) a(j, j) = float(2 * std::sqrt(double(n)) + 3 + a(j, j).real());
    const Matrix b = t.draw(n, t.draw_size() / 4);
    const Operand& in_a = t.store(a, Operand::output, Storage::triangle(half));
    const Operand& in_b = t.store(b, Operand::output);
    const bool in_one_call = t.pick("yn") == 'y';
    if (!in_one_call) call(t, "?potrf", {uplo(half), size(n), in_a.data(), in_a.step()});
    if (!call(t, in_one_call ? "?posv" : "?potrs",
              {uplo(half), size(n), size(b.cols()), in_a.data(), in_a.step(), in_b.data(), in_b.step()}))
        return;
    const Matrix l = in_a.read().op(half == 'L' ? 'N' : 'C');
    const Exact square = product(l, l.op('C'));
    t.expect(a, square, n + 4);
    expect_solved_by(t, a, square.scale, in_b.read(), b);
}

void triangle(Trial& t) {
    t.restrict_to(Trial::fortran_only);
    const Index n = t.draw_size();
    const char half = t.pick("UL");
    const char unit = t.pick("NU");
    const char op = t.pick("NTC");
    const Matrix a = t.draw_triangle(n, half, unit);
    const Matrix b = t.draw(n, t.draw_size());
    Storage storage = Storage::triangle(half);
    storage.unit_diagonal = unit == 'U';
    const Operand& in_a = t.store(a, Operand::output, storage);
    const Operand& in_b = t.store(b, Operand::output);
    call(t, "?trtrs",
         {uplo(half), trans(op), diag(unit), size(n), size(b.cols()), in_a.data(), in_a.step(), in_b.data(),
          in_b.step()});
    if (!call(t, "?trtri", {uplo(half), diag(unit), size(n), in_a.data(), in_a.step()})) return;
    expect_solution(t, product(a.op(op), in_b.read()), b, n + 4);
    const Matrix inverse = unit == 'U' ? in_a.read() + identity(n) : in_a.read();
    expect_solution(t, product(inverse, a), identity(n), 2 * n + 4);
}

}  // namespace

std::vector<Model> lapack_models() {
    std::vector<Model> all{
        {"getrf", getrf, 3}, {"gesv_getrs", gesv, 3}, {"cholesky", cholesky, 3}, {"trtrs_trtri", triangle, 3}};
    for (const auto& more :
         {householder_models(), solver_models(), spectral_models(), nonsymmetric_models(), structured_models()})
        all.insert(all.end(), more.begin(), more.end());
    return all;
}

}  // namespace test
