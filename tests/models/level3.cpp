#include <bit>

#include "tests/models/gemm.hpp"

namespace test {
namespace {

// Half of them have the shapes that Goto names, with one or two short sides and the others longer.
GemmCase draw_gemm(Trial& t) {
    Index sizes[] = {t.draw_size(), t.draw_size(), t.draw_size()};
    const auto short_sides = unsigned(t.between(0, 1) * t.between(1, 6));
    for (unsigned i = 0; i < 3 && short_sides != 0; ++i)
        sizes[i] = (short_sides >> i & 1) != 0 ? sizes[i] / t.between(6, 40) + 1
                                               : sizes[i] * (std::has_single_bit(short_sides) ? 3 : 60);
    return {sizes[0], sizes[1], sizes[2], t.draw_trans(), t.draw_trans(), t.draw_scalar(), t.draw_scalar()};
}

void gemm(Trial& t) {
    const GemmCase g = draw_gemm(t);
    check_gemm(t, g, t.is_complex() && t.between(0, 7) == 0 ? "?gemm3m" : "?gemm");
}

void gemmtr(Trial& t) {
    GemmCase g = draw_gemm(t);
    g.m = g.n = std::min(g.m, g.n);
    const char half = t.pick("UL");
    const GemmOperands operands(t, g, Storage::triangle(half));
    if (t.call(t.pick("yn") == 'y' ? "?gemmtr" : "?gemmt",
               operands.after(t, {t.layout(), uplo(half), trans(g.transa), trans(g.transb)})))
        operands.check(t);
}

void prepacked(Trial& t) {
    t.restrict_to(Trial::cblas_only);
    const GemmCase g = draw_gemm(t);
    const GemmOperands operands(t, g);
    const char which = t.pick("AB2");
    std::deque<Guarded> buffers;
    const auto pack = [&](Index identifier, char op, const Operand& source, Value alpha) {
        const std::vector<Argument> sizes{size(g.m), size(g.n), size(g.k)};
        if (!t.was_refused())
            t.call("?gemm_pack_get_size", {integer(identifier), sizes[0], sizes[1], sizes[2]}, Trial::index);
        const Guarded& buffer = buffers.emplace_back(std::size_t(t.result().real()), Guarded::at_end);
        if (!t.was_refused())
            t.call("?gemm_pack", {t.layout(), integer(identifier), trans(op), sizes[0], sizes[1], sizes[2],
                                  t.scalar(alpha), source.data(), source.step(), address(buffer.data())});
        return std::vector{integer(151), address(buffer.data()), integer(0)};
    };
    const auto plain = [](char op, const Operand& source) {
        return std::vector{trans(op), source.data(), source.step()};
    };
    const auto a = which != 'B' ? pack(161, g.transa, operands.in_a, g.alpha) : plain(g.transa, operands.in_a);
    const Value b_alpha = which == 'B' || g.alpha == Value(0) ? g.alpha : 1;
    const auto b = which != 'A' ? pack(162, g.transb, operands.in_b, b_alpha) : plain(g.transb, operands.in_b);
    if (!t.was_refused() &&
        t.call("?gemm_compute", {t.layout(), a[0], b[0], size(g.m), size(g.n), size(g.k), a[1], a[2], b[1], b[2],
                                 t.scalar(g.beta), operands.in_c.data(), operands.in_c.step()}))
        operands.check(t);
}

void symm(Trial& t) {
    const bool hermitian = t.is_complex() && t.pick("yn") == 'y';
    const char where = t.pick("LR");
    const char half = t.pick("UL");
    const GemmCase g = draw_gemm(t);
    const Index order = std::min(g.m, g.k);
    const Matrix a = t.draw_mirrored(order, hermitian);
    const Matrix b = where == 'L' ? t.draw(order, g.n) : t.draw(g.n, order);
    const Matrix c = t.draw(b.rows(), b.cols());
    Storage storage = Storage::triangle(half);
    storage.real_diagonal = hermitian;
    const Operand& in_a = t.store(a, unless_zero(g.alpha), storage);
    const Operand& in_b = t.store(b, unless_zero(g.alpha));
    const Operand& in_c = t.store(c, updated_by(g.beta));
    if (t.call(hermitian ? "?hemm" : "?symm",
               {t.layout(), side(where), uplo(half), size(c.rows()), size(c.cols()), t.scalar(g.alpha), in_a.data(),
                in_a.step(), in_b.data(), in_b.step(), t.scalar(g.beta), in_c.data(), in_c.step()}))
        t.expect(in_c, where == 'L' ? updated(g.alpha, a, b, g.beta, c) : updated(g.alpha, b, a, g.beta, c), order + 3);
}

void rank_update(Trial& t) {
    const bool hermitian = t.is_complex() && t.pick("yn") == 'y';
    const bool rank_two = t.pick("yn") == 'y';
    const char mirror = hermitian ? 'C' : 'T';
    const char op = t.pick("yn") == 'y' ? 'N' : t.is_complex() ? mirror : t.pick("TC");
    const char half = t.pick("UL");
    const GemmCase g = draw_gemm(t);
    const Index n = std::min(g.m, g.n);
    const bool real_alpha = hermitian && !rank_two;
    const Value alpha = real_alpha ? g.alpha.real() : g.alpha;
    const Value beta = hermitian ? g.beta.real() : g.beta;
    const Matrix a = t.draw(n, g.k);
    const Matrix b = rank_two ? t.draw(n, g.k) : a;
    const Matrix c = t.draw_mirrored(n, hermitian);
    Storage storage = Storage::triangle(half);
    storage.real_diagonal = hermitian && (beta != Value(1) || (alpha != Value(0) && g.k > 0));
    const Operand& in_a = t.store(a.op(op), unless_zero(alpha));
    const Operand& in_b = t.store(b.op(op), unless_zero(alpha));
    const Operand& in_c = t.store(c, updated_by(beta), storage);
    std::vector arguments{t.layout(),  uplo(half), trans(op),
                          size(n),     size(g.k),  real_alpha ? t.real(alpha) : t.scalar(alpha),
                          in_a.data(), in_a.step()};
    if (rank_two) arguments.insert(arguments.end(), {in_b.data(), in_b.step()});
    arguments.insert(arguments.end(), {hermitian ? t.real(beta) : t.scalar(beta), in_c.data(), in_c.step()});
    if (!t.call(std::string(hermitian ? "?he" : "?sy") + (rank_two ? "r2k" : "rk"), arguments)) return;
    Exact want = updated(alpha, a, b.op(mirror), beta, c);
    if (rank_two) want = plus(want, times(hermitian ? std::conj(alpha) : alpha, product(b, a.op(mirror))));
    t.expect(in_c, want, 2 * g.k + 3);
}

void triangular(Trial& t) {
    const bool solve = t.pick("yn") == 'y';
    const char where = t.pick("LR");
    const char half = t.pick("UL");
    const char unit = t.pick("NU");
    const GemmCase g = draw_gemm(t);
    const Index order = std::min(g.m, g.k);
    const Matrix a = t.draw_triangle(order, half, unit);
    const Matrix b = where == 'L' ? t.draw(order, g.n) : t.draw(g.n, order);
    Storage storage = Storage::triangle(half);
    storage.unit_diagonal = unit == 'U';
    const Operand& in_a = t.store(a, unless_zero(g.alpha), storage);
    const Operand& in_b = t.store(b, updated_by(g.alpha));
    if (!t.call(solve ? "?trsm" : "?trmm",
                {t.layout(), side(where), uplo(half), trans(g.transa), diag(unit), size(b.rows()), size(b.cols()),
                 t.scalar(g.alpha), in_a.data(), in_a.step(), in_b.data(), in_b.step()}))
        return;
    const auto applied = [&](const Matrix& x) {
        return where == 'L' ? product(a.op(g.transa), x) : product(x, a.op(g.transa));
    };
    if (solve) expect_solution(t, applied(in_b.read()), g.alpha * b, order + 5);
    else t.expect(in_b, times(g.alpha, applied(b)), order + 2);
}

void omatcopy(Trial& t) {
    const char op = t.pick("NTCR");
    const Value alpha = t.draw_scalar();
    const Index m = 3 * t.draw_size();
    const Matrix a = t.draw(m, 2 * t.draw_size());
    const Operand& in_a = t.store(a, unless_zero(alpha));
    const Operand& in_b = t.store(a.op(op), Operand::overwritten);
    Argument order = t.layout();
    order.letter = 'C';
    if (t.call("?omatcopy", {order, trans(op), size(m), size(a.cols()), t.scalar(alpha), in_a.data(), in_a.step(),
                             in_b.data(), in_b.step()}))
        t.expect(in_b, times(alpha, a.op(op)), 1);
}

void geadd(Trial& t) {
    const char transa = t.pick("NT");
    const char transc = t.pick("NT");
    const Value alpha = t.draw_scalar();
    const Value beta = t.draw_scalar();
    const Index m = 3 * t.draw_size();
    const Matrix a = t.draw(m, 2 * t.draw_size());
    const Matrix c = t.draw(m, a.cols());
    const Operand& in_a = t.store(a.op(transa), unless_zero(alpha));
    const Operand& in_c = t.store(c.op(transc), updated_by(beta));
    std::vector arguments{t.layout(),  size(m),        size(a.cols()), t.scalar(alpha), in_a.data(),
                          in_a.step(), t.scalar(beta), in_c.data(),    in_c.step()};
    arguments.insert(t.is_cblas() ? arguments.begin() + 1 : arguments.end(), {trans(transa), trans(transc)});
    if (t.call("?geadd", arguments)) t.expect(in_c, plus(times(alpha, a.op(transc)), times(beta, c.op(transc))), 2);
}

}  // namespace

std::vector<Model> level3_models() {
    return {{"gemm", gemm, 3},
            {"gemmtr", gemmtr, 3},
            {"prepacked", prepacked, 3},
            {"symm", symm, 3},
            {"syrk_syr2k", rank_update, 3},
            {"trmm_trsm", triangular, 3},
            {"omatcopy", omatcopy, 3},
            {"geadd", geadd, 3}};
}

}  // namespace test
