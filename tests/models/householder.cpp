#include "tests/models/lapack.hpp"

namespace test {
namespace {

// H1 H2 ... times the first columns of the identity, from reflectors in LAPACK's format.
Matrix product_of_reflectors(const Matrix& v, const Array& tau, Index count, Index cols, bool conjugate_tau = false) {
    Matrix q = block(identity(std::max(v.rows(), cols)), v.rows(), cols);
    for (Index p = count - 1; p >= 0; --p) {
        for (Index j = 0; j < cols; ++j) {
            Value sum = q(p, j);
            for (Index i = p + 1; i < v.rows(); ++i) sum += std::conj(v(i, p)) * q(i, j);
            sum *= conjugate_tau ? std::conj(tau[p]) : tau[p];
            q(p, j) -= sum;
            for (Index i = p + 1; i < v.rows(); ++i) q(i, j) -= v(i, p) * sum;
        }
    }
    return q;
}

Index draw_height(Trial& t) { return t.draw_size() * (t.pick("sst") == 't' ? 4 : 1); }

// An LQ factorization is the adjoint of a QR one.
void qr(Trial& t) {
    t.restrict_to(Trial::fortran_only);
    const bool by_rows = t.pick("ql") == 'l';
    const char op = by_rows ? 'C' : 'N';
    const Index m = draw_height(t);
    const Matrix a = draw_awkward(t, m, t.draw_size());
    const Index k = std::min(m, a.cols());
    const Matrix given = a.op(op);
    const Operand& stored = t.store(given, Operand::output);
    const Array tau(t, k);
    const Work work(t, a.cols());
    const bool verify = call(
        t, by_rows ? "?gelqf" : "?geqrf",
        {size(given.rows()), size(given.cols()), stored.data(), stored.step(), tau.data(), work.data(), work.length()});
    if (t.was_refused()) return;
    tau.record(t, k);
    const Matrix factors = stored.read().op(op);

    const char from = t.pick("LR");
    const char applied = t.pick(t.is_complex() ? "NC" : "NT");
    const Index others = t.draw_size();
    const Matrix c = from == 'L' ? t.draw(m, others) : t.draw(others, m);
    const Operand& in_c = t.store(c, Operand::output);
    const Operand& reflectors = t.store(block(factors, m, k).op(op), Operand::input);
    const Work more_work(t, others);
    call(t, by_rows ? named(t, "ormlq", "unmlq") : named(t, "ormqr", "unmqr"),
         {side(from), trans(applied), size(c.rows()), size(c.cols()), size(k), reflectors.data(), reflectors.step(),
          tau.data(), in_c.data(), in_c.step(), more_work.data(), more_work.length()});

    const Index cols = t.between(k, std::min(m, k + 9));
    const Matrix start = Matrix(m, cols, [&](Index i, Index j) { return j < k ? factors(i, j) : Value(7); }).op(op);
    const Operand& in_q = t.store(start, Operand::output);
    const Work last_work(t, cols);
    call(t, by_rows ? named(t, "orglq", "unglq") : named(t, "orgqr", "ungqr"),
         {size(start.rows()), size(start.cols()), size(k), in_q.data(), in_q.step(), tau.data(), last_work.data(),
          last_work.length()});
    if (!verify) return;

    const Matrix q = product_of_reflectors(factors, tau, k, m);
    expect_orthonormal(t, block(q, m, k));
    expect_near(t, q * factors.band(0, Storage::all), a, norm(a), "A - Q R");
    expect_near(t, in_q.read().op(op), block(q, m, cols), 1, "the generated Q");
    const Matrix used = q.op(op).op(applied);
    expect_near(t, in_c.read(), from == 'L' ? used * c : c * used, norm(c), "the product");
    for (Index j = 0; j < k; ++j) {
        EXPECT_EQ(factors(j, j).imag(), 0) << t.description();
        EXPECT_TRUE(tau[j] == Value(0) || (tau[j].real() > 0.9999 && tau[j].real() < 2.0001))
            << t.description() << ": a sign is not LAPACK's";
    }
}

void block_reflector(Trial& t) {
    t.restrict_to(Trial::fortran_only);
    const Index m = std::max<Index>(t.draw_size(), 1);
    const Index k = t.between(1, m);
    const bool backward = t.pick("FB") == 'B';
    const char storage = t.pick("CR");
    // These routines refuse nothing, so geqrf stands first.
    const Operand& factored = t.store(t.draw(m, k), Operand::output);
    const Array tau(t, k);
    const Work work(t, k);
    if (call(t, "?geqrf", {size(m), size(k), factored.data(), factored.step(), tau.data(), work.data(), work.length()});
        t.was_refused())
        return;
    const Matrix forward = factored.read();
    const auto turned = [&](const Matrix& a) {
        return backward
                   ? Matrix(a.rows(), a.cols(), [&](Index i, Index j) { return a(a.rows() - 1 - i, a.cols() - 1 - j); })
                   : a;
    };
    const Operand& v = t.store(turned(forward).op(storage == 'R' ? 'C' : 'N'), Operand::input);
    const Operand& taus = t.store(turned(Matrix(k, 1, [&](Index i, Index) { return tau[i]; })), Operand::input);
    const Operand& triangle = t.store(t.draw(k, k), Operand::overwritten, Storage::triangle(backward ? 'L' : 'U'));
    const std::vector<Argument> form{letter(backward ? 'B' : 'F'), letter(storage)};
    t.call("?larft",
           form + std::vector{size(m), size(k), v.data(), v.step(), taus.data(), triangle.data(), triangle.step()});

    const char from = t.pick("LR");
    const char applied = t.pick("NC");
    const Index others = std::max<Index>(t.draw_size(), 1);
    const Matrix c = from == 'L' ? t.draw(m, others) : t.draw(others, m);
    const Operand& in_c = t.store(c, Operand::output);
    const Work room(t, others * k);
    const Operand& column = t.store_vector(t.draw(m - 1, 1), Operand::output, true);
    const Matrix tail = column.read();
    const Matrix alpha = t.draw(1, 1);
    const Operand& head = t.store(alpha, Operand::output);
    const Array own_tau(t, 1);
    t.call("?larfg", {size(m), head.data(), column.data(), column.step(), own_tau.data()});
    if (!t.call("?larfb", std::vector{side(from), trans(applied)} + form +
                              std::vector{size(c.rows()), size(c.cols()), size(k), v.data(), v.step(), triangle.data(),
                                          triangle.step(), in_c.data(), in_c.step(), room.data(), size(others)}))
        return;
    const Matrix h = turned(product_of_reflectors(forward, tau, k, m)).op(applied);
    expect_near(t, in_c.read(), from == 'L' ? h * c : c * h, norm(c), "the product");
    const Matrix reflector = column.read();
    const auto joined = [&](Value top, const Matrix& rest) {
        return Matrix(m, 1, [&](Index i, Index) { return i == 0 ? top : rest(i - 1, 0); });
    };
    const Matrix x = joined(alpha(0, 0), tail);
    expect_near(t, head.read()(0, 0) * product_of_reflectors(joined(1, reflector), own_tau, 1, 1), x, norm(x),
                "one reflector");
}

void pivoted_qr(Trial& t) {
    t.restrict_to(Trial::fortran_only);
    const Index m = t.draw_size();
    const Matrix a = draw_awkward(t, m, t.draw_size());
    const Index n = a.cols();
    const Index k = std::min(m, n);
    const Operand& stored = t.store(a, Operand::output);
    const Integers order(t, n);
    const Index fixed = n > 2 && t.pick("yn") == 'y' ? 2 : 0;
    for (Index j = 0; j < n; ++j) order.set(j, j >= n - fixed ? 5 : 0);
    const Array tau(t, k);
    const Work work(t, t.is_complex() ? n + 1 : 3 * n + 1);
    const Array lengths(t, 2 * n, true);
    if (!call(t, "?geqp3",
              std::vector{size(m), size(n), stored.data(), stored.step(), order.data(), tau.data(), work.data(),
                          work.length()} +
                  if_complex(t, {lengths.data()})))
        return;
    const Matrix r = stored.read().band(0, Storage::all);
    const Matrix permuted(m, n, [&](Index i, Index j) { return a(i, order[j] - 1); });
    expect_near(t, product_of_reflectors(stored.read(), tau, k, m) * r, permuted, norm(a), "A P - Q R");
    for (Index j = 0; j < fixed; ++j) EXPECT_EQ(order[j], n - fixed + j + 1) << t.description();
    for (Index j = fixed + 1; j < k; ++j)
        EXPECT_LE(std::abs(r(j, j)), 1.01 * std::abs(r(j - 1, j - 1))) << t.description();
}

// The residual is orthogonal to the columns, and the solution is a combination of the rows.
void least_squares(Trial& t) {
    t.restrict_to(Trial::fortran_only);
    const bool by_values = t.pick("qs") == 's';
    const Index shorter = t.draw_size();
    const Index longer = shorter + 2 + t.draw_size() * t.between(0, 2);
    const bool is_tall = t.pick("tw") == 't';
    const Index m = is_tall ? longer : shorter;
    const Index n = is_tall ? shorter : longer;
    const Index rank = by_values && t.pick("fd") == 'd' ? shorter / 2 : shorter;
    // Repeated columns or rows lower the rank exactly.
    const Matrix base = t.draw(m, n) + Value(4) * block(identity(longer), m, n);
    const Matrix a = Matrix(m, n, [&](Index i, Index j) -> Value {
        return rank == 0 ? 0 : std::complex<float>(is_tall ? base(i, j % rank) : base(i % rank, j));
    });
    const char op = by_values ? 'N' : t.pick(t.is_complex() ? "NC" : "NT");
    const Matrix given = a.op(op);
    const Index count = t.between(1, 12);
    const Matrix b = t.draw(longer, count);
    const Operand& in_a = t.store(given, Operand::output);
    const Operand& in_b = t.store(b, Operand::output);
    const Work work(t, by_values ? 3 * shorter : shorter + std::max(shorter, count));
    const Array values(t, shorter, true);
    const Work reals(t, shorter, true);
    const Integers found(t, 2);
    const std::vector<Argument> system{size(given.rows()), size(given.cols()), size(count), in_a.data(),
                                       in_a.step(),        in_b.data(),        in_b.step()};
    const Integers more(t, 1);
    if (!(by_values
              ? call(t, "?gelsd",
                     system + std::vector{values.data(), t.real(0x1p-14L), found.data(), work.data(), work.length()} +
                         if_complex(t, {reals.data()}) + std::vector{more.data()})
              : call(t, "?gels", std::vector{trans(op)} + system + std::vector{work.data(), work.length()})) ||
        shorter == 0)
        return;
    if (by_values) {
        EXPECT_EQ(found[0], rank) << t.description();
    }
    const Matrix x = block(in_b.read(), n, count);
    const long double size = norm(a.op('C')) * (norm(a) * norm(x) + norm(b));
    expect_near(t, a.op('C') * (a * x), a.op('C') * block(b, m, count), size, "the normal equations");
    if (!is_tall) {
        // Gram and Schmidt take the rows out of X.
        Matrix rows = block(a, rank, n).op('C');
        Matrix rest = x;
        for (Index j = 0; j < rank; ++j) {
            Matrix own = block(rows, n, 1, 0, j);
            own = Value(1 / std::sqrt((own.op('C') * own)(0, 0).real())) * own;
            for (Matrix* each : {&rows, &rest}) {
                const Matrix along = own.op('C') * *each;
                for (Index c = 0; c < each->cols(); ++c)
                    for (Index i = 0; i < n; ++i) (*each)(i, c) -= own(i, 0) * along(0, c);
            }
        }
        expect_near(t, rest, Value(0) * x, 30 * norm(x), "the part of X outside the rows' span");
    }
}

}  // namespace

std::vector<Model> householder_models() {
    return {{"qr_lq", qr, 4},
            {"larfg_larft_larfb", block_reflector, 4},
            {"geqp3", pivoted_qr, 4},
            {"gels_gelsd", least_squares, 4}};
}

}  // namespace test
