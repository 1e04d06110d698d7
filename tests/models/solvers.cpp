#include "tests/models/lapack.hpp"

namespace test {
namespace {

// The estimate of the inverse's norm is a lower bound, and seldom far off.
void expect_condition(const Trial& t, const Array& reciprocal, const Matrix& a, const Matrix& inverse) {
    if (a.rows() == 0) return;
    const long double ratio = reciprocal[0].real() * norm(a) * norm(inverse);
    EXPECT_TRUE(ratio > 0.9 && ratio < 10) << t.description() << ": " << ratio;
}

void general_inverse(Trial& t) {
    t.restrict_to(Trial::fortran_only);
    const Index n = t.draw_size();
    const Matrix a = t.draw(n, n);
    const Operand& stored = t.store(a, Operand::output);
    const Integers pivots(t, n);
    for (Index j = 0; j < n; ++j) pivots.set(j, j + 1);
    const Work work(t, 2 * n);
    const Work column(t, n);
    const Array reciprocal(t, 1, true);
    const char kind = t.pick("1OI");
    const char op = kind == 'I' ? 'C' : 'N';
    if (!t.sabotages()) {
        if (t.call("?lange", {letter(kind), size(n), size(n), stored.data(), stored.step(), work.data()},
                   Trial::real_part))
            expect_near(t, t.result() * identity(1), Value(norm(a.op(op))) * identity(1), norm(a) * n, "the norm");
        call(t, "?getrf", {size(n), size(n), stored.data(), stored.step(), pivots.data()});
    }
    if (!t.sabotages() || t.pick("yn") == 'y')
        call(t, "?gecon",
             {letter(kind), size(n), stored.data(), stored.step(), t.real(norm(a.op(op))), reciprocal.data(),
              work.data(), column.data()});
    if (!call(t, "?getri", {size(n), stored.data(), stored.step(), pivots.data(), column.data(), column.length()}))
        return;
    const Matrix inverse = stored.read();
    expect_near(t, inverse * a, identity(n), norm(a) * norm(inverse), "X A - I");
    expect_condition(t, reciprocal, a.op(op), inverse.op(op));
}

void triangular_products(Trial& t) {
    t.restrict_to(Trial::fortran_only);
    const Index n = t.draw_size();
    const char half = t.pick("UL");
    Matrix factor = t.draw_triangle(n, half, 'N');
    for (Index j = 0; j < n; ++j) factor(j, j) = std::abs(factor(j, j).real());
    const Matrix u = factor.op(half == 'U' ? 'N' : 'C');
    const Matrix a = u.op('C') * u;
    const Operand& squared = t.store(factor, Operand::output, Storage::triangle(half));
    const Operand& inverted = t.store(factor, Operand::output, Storage::triangle(half));
    const Work work(t, 2 * n);
    const Array of_product(t, 1, true);
    const Array of_triangle(t, 1, true);
    const std::function<bool()> calls[] = {
        [&] {
            return call(t, "?pocon",
                        {uplo(half), size(n), squared.data(), squared.step(), t.real(norm(a)), of_product.data(),
                         work.data(), work.data()});
        },
        [&] {
            return call(t, "?trcon",
                        {letter('1'), uplo(half), diag('N'), size(n), squared.data(), squared.step(),
                         of_triangle.data(), work.data(), work.data()});
        },
        [&] {
            return call(t, "?lauum", {uplo(half), size(n), squared.data(), squared.step()});
        },
        [&] {
            return call(t, "?potri", {uplo(half), size(n), inverted.data(), inverted.step()});
        }};
    bool verify = false;
    for (Index i = t.sabotages() ? t.between(0, 3) : 0; i < 4; ++i) verify = calls[i]();
    if (!verify) return;
    t.expect(squared, product(u, u.op('C')), n + 2);
    const Matrix stored = inverted.read();
    const Matrix inverse(
        n, n, [&](Index i, Index j) { return inverted.holds(i, j) ? stored(i, j) : std::conj(stored(j, i)); });
    expect_near(t, inverse * a, identity(n), norm(a) * norm(inverse), "X A - I");
    expect_condition(t, of_product, a, inverse);
    expect_condition(t, of_triangle, factor, (inverse * u.op('C')).op(half == 'U' ? 'N' : 'C'));
}

void indefinite(Trial& t) {
    t.restrict_to(Trial::fortran_only);
    const Index n = t.draw_size();
    const bool hermitian = t.is_complex() && t.pick("hs") == 'h';
    const std::string prefix = hermitian ? "?he" : "?sy";
    const char half = t.pick("UL");
    Matrix a = t.draw_mirrored(n, hermitian);
    if (n > 1 && t.pick("yn") == 'y')
        for (Index j = 0; j < n; ++j) a(j, j) = 0;
    const Matrix b = t.draw(n, t.between(0, 1) == 0 ? 1 : t.draw_size());
    Storage storage = Storage::triangle(half);
    storage.real_diagonal = hermitian;
    const Operand& in_a = t.store(a, Operand::output, storage);
    const Operand& in_b = t.store(b, Operand::output);
    const Integers pivots(t, n);
    const Work work(t, 1);
    const std::vector<Argument> system{uplo(half),  size(n),       size(b.cols()), in_a.data(),
                                       in_a.step(), pivots.data(), in_b.data(),    in_b.step()};
    const bool in_one_call = t.pick("yn") == 'y';
    if (!in_one_call)
        call(t, prefix + "trf",
             {uplo(half), size(n), in_a.data(), in_a.step(), pivots.data(), work.data(), work.length()});
    if (in_one_call ? call(t, prefix + "sv", system + std::vector{work.data(), work.length()})
                    : call(t, prefix + "trs", system))
        expect_near(t, a * in_b.read(), b, norm(a) * norm(in_b.read()), "A X - B");
}

void banded(Trial& t) {
    t.restrict_to(Trial::fortran_only);
    const Index n = 2 * t.draw_size();
    const Index below = t.between(0, n / 2 + 1);
    const Index above = t.between(below > 0 ? 1 : 0, n / 3 + 1);
    const char op = t.pick("NTC");
    const Matrix a = t.draw(n, n).band(below, above) + Value(below * above == 0 ? 2 : 0) * identity(n);
    const Matrix b = t.draw(n, t.between(1, 6));
    const Operand& in_a = t.store(a, Operand::output, {Storage::band, below, below + above});
    const Matrix rounded = in_a.read();
    const Operand& first = t.store(b, Operand::output);
    const Operand& second = t.store(b, Operand::output);
    const Integers pivots(t, n);
    const std::vector<Argument> shape{size(n), size(below), size(above)};
    const std::vector<Argument> factors{in_a.data(), in_a.step(), pivots.data()};
    const bool in_one_call = t.pick("yn") == 'y';
    if (in_one_call)
        call(t, "?gbsv", shape + std::vector{size(b.cols())} + factors + std::vector{first.data(), first.step()});
    else call(t, "?gbtrf", std::vector{size(n)} + shape + factors);
    if (!call(t, "?gbtrs",
              std::vector{trans(op)} + shape + std::vector{size(b.cols())} + factors +
                  std::vector{second.data(), second.step()}))
        return;
    if (in_one_call) expect_near(t, rounded * first.read(), b, norm(a) * norm(first.read()), "A X - B");
    expect_near(t, rounded.op(op) * second.read(), b, norm(a) * norm(second.read()), "op(A) X - B");
}

}  // namespace

std::vector<Model> solver_models() {
    return {{"getri_gecon_lange", general_inverse, 4},
            {"potri_lauum_pocon_trcon", triangular_products, 4},
            {"sytrf_sytrs_sysv", indefinite, 4},
            {"gbtrf_gbtrs_gbsv", banded, 4}};
}

}  // namespace test
