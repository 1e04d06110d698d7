#include "tests/models/lapack.hpp"

namespace test {
namespace {

// Random, or with few distinct eigenvalues, or nearly split into equal blocks.
Matrix draw_hermitian(Trial& t, Index n) {
    const Matrix a = t.draw_mirrored(n, true);
    const char kind = t.pick("rrrogb");
    return {n, n, [&](Index i, Index j) -> Value {
                if (kind == 'o') return i == j ? 3 : 1;
                if (kind == 'g') return a(i, j) * std::ldexp(1.0L, int(-20 * (i + j) / n));
                if (kind == 'b') return i / 5 == j / 5 ? a(i % 5, j % 5) : std::abs(i - j) == 1 ? 0x1p-22L : 0;
                return a(i, j);
            }};
}

Storage hermitian_triangle(char half) {
    Storage storage = Storage::triangle(half);
    storage.real_diagonal = true;
    return storage;
}

// With vectors they are checked, and then they check the values alone and some of the pairs.
void eigenvalues(Trial& t) {
    t.restrict_to(Trial::fortran_only);
    const Index n = t.draw_size();
    const Matrix a = draw_hermitian(t, n);
    const char half = t.pick("UL");
    const auto solve_all = [&](char job, const Operand& stored, const Array& values) {
        const std::vector<Argument> problem{letter(job),   uplo(half),    size(n),
                                            stored.data(), stored.step(), values.data()};
        const Index square = job == 'V' ? n * n : 0;
        const bool by_halves = t.pick("yn") == 'y';
        const Work work(t, by_halves ? (t.is_complex() ? 2 * n + square : 1 + 6 * n + 2 * square)
                                     : (t.is_complex() ? 2 : 3) * n - 1);
        const Work reals(t, by_halves ? 1 + 5 * n + 2 * square : 3 * n - 2, true);
        const Integers more(t, 3 + 5 * n);
        const bool verify =
            by_halves
                ? call(t, named(t, "syevd", "heevd"),
                       problem + std::vector{work.data(), work.length()} +
                           if_complex(t, {reals.data(), reals.length()}) + std::vector{more.data(), integer(3 + 5 * n)})
                : call(t, named(t, "syev", "heev"),
                       problem + std::vector{work.data(), work.length()} + if_complex(t, {reals.data()}));
        values.record(t, n);
        return verify;
    };
    const Operand& vectors = t.store(a, Operand::output);
    const Array values(t, n, true);
    const Array alone(t, n, true);
    if (!t.sabotages() || t.pick("yn") == 'y') solve_all('V', vectors, values);
    if (!t.sabotages()) solve_all('N', t.store(a, Operand::output, hermitian_triangle(half)), alone);

    const Index first = t.between(1, std::max<Index>(n, 1));
    const char range = n > 0 ? t.pick("AII") : 'A';
    const Index count =
        range == 'A' ? n : t.between(1, t.pick("fm") == 'f' ? std::min<Index>(3, n - first + 1) : n - first + 1);
    const Operand& again = t.store(a, Operand::output, hermitian_triangle(half));
    const Operand& z = t.store(t.draw(n, count), Operand::overwritten);
    const Array some(t, n, true);
    const Index order = n > 1 ? n : 0;  // order 1 needs no work
    const Work work(t, (t.is_complex() ? 2 : 26) * order);
    const Work reals(t, 24 * order, true);
    const Integers found(t, 1);
    const Integers support(t, count == n ? 2 * n : 0);  // as SciPy passes it
    const Integers more(t, 10 * order + 1);
    Argument z_step = z.step();
    z_step.illegal = -1;
    if (!call(t, named(t, "syevr", "heevr"),
              std::vector{letter('V'), letter(range), uplo(half), size(n), again.data(), again.step(), t.real(0),
                          t.real(0), integer(first), integer(first + count - 1), t.real(0), found.data(), some.data(),
                          z.data(), z_step, support.data(), work.data(), work.length()} +
                  if_complex(t, {reals.data(), reals.length()}) + std::vector{more.data(), integer(10 * order + 1)}))
        return;
    expect_eigenpairs(t, a, values, vectors.read());
    expect_near(t, alone.diagonal(n, n), values.diagonal(n, n), norm(a), "the values alone");
    ASSERT_EQ(found[0], count) << t.description();
    expect_eigenpairs(t, a, some, z.read());
    for (Index j = 0; j < count; ++j)
        expect_near(t, some[j] * identity(1), values[j + (range == 'A' ? 0 : first - 1)] * identity(1), norm(a) * n / 4,
                    "a chosen value");
}

void tridiagonal(Trial& t) {
    t.restrict_to(Trial::fortran_only);
    const Index n = t.draw_size();
    const Matrix a = draw_hermitian(t, n);
    const char half = t.pick("UL");
    const Operand& stored = t.store(a, Operand::output, hermitian_triangle(half));
    const Array d[] = {{t, n, true}, {t, n, true}};
    const Array e[] = {{t, n - 1, true}, {t, n - 1, true}};
    const Array tau(t, n - 1);
    const Work least(t, 1);
    const Work work(t, 2 * n);
    const Work reals(t, 2 * n, true);
    const Integers more(t, 1);
    const Operand& copy = t.store(a, Operand::output, hermitian_triangle(half));
    const auto reduce = [&](const Operand& own, int i) {
        call(t, named(t, "sytrd", "hetrd"),
             {uplo(half), size(n), own.data(), own.step(), d[i].data(), e[i].data(), tau.data(), least.data(),
              least.length()});
    };
    const bool vectors_first = t.pick("yn") == 'y';
    const Operand& z = t.store(identity(n), Operand::output);
    const auto transform = [&] {
        const bool from_left = vectors_first || t.pick("LR") == 'L';
        call(t, named(t, "ormtr", "unmtr"),
             {side(from_left ? 'L' : 'R'), uplo(half), trans('N'), size(n), size(n), stored.data(), stored.step(),
              tau.data(), z.data(), z.step(), work.data(), work.length()});
    };
    if (!t.sabotages() || t.pick("ynn") == 'y') {
        reduce(copy, 1);
        reduce(stored, 0);
    }
    if (!vectors_first) transform();
    const bool verify = call(t, "?stedc",
                             std::vector{letter(vectors_first ? 'I' : 'V'), size(n), d[0].data(), e[0].data(), z.data(),
                                         z.step(), work.data(), work.length()} +
                                 if_complex(t, {reals.data(), reals.length()}) + std::vector{more.data(), integer(1)});
    if (vectors_first) transform();
    call(t, std::string(1, t.precision().real().letter) + "sterf", {size(n), d[1].data(), e[1].data()});
    d[1].record(t, n);
    if (!verify) return;
    expect_eigenpairs(t, a, d[0], z.read());
    expect_near(t, d[1].diagonal(n, n), d[0].diagonal(n, n), norm(a), "the values alone");
}

void expect_decomposition(const Trial& t, const Matrix& a, const Matrix& u, const Array& values, const Matrix& w) {
    const Index k = std::min(a.rows(), a.cols());
    expect_ordered(t, values, k, -1);
    EXPECT_TRUE(k == 0 || values[k - 1].real() >= 0) << t.description();
    if (k == 0) return;
    expect_orthonormal(t, u);
    expect_orthonormal(t, w.op('C'));
    expect_near(t, block(u, a.rows(), k) * values.diagonal(k, k) * block(w, k, a.cols()), a, norm(a), "A - U S V'");
}

Matrix draw_any_shape(Trial& t) {
    const Index rows = t.draw_size() * t.between(1, 2);
    return draw_awkward(t, rows, t.draw_size()).op(t.pick("NC"));
}

void singular_values(Trial& t) {
    t.restrict_to(Trial::fortran_only);
    const Matrix a = draw_any_shape(t);
    const Index m = a.rows();
    const Index n = a.cols();
    const Index k = std::min(m, n);
    const Array values(t, k, true);
    const Array alone(t, k, true);
    const bool by_halves = t.pick("yn") == 'y';
    const std::string jobs = std::vector<std::string>{"AA", "SS", "OS", "SO", "AS"}[t.between(0, by_halves ? 1 : 4)];
    const bool overwrites = by_halves && jobs == "SS" && t.pick("yn") == 'y';
    const Operand& stored = t.store(a, Operand::output);
    const Operand& u = t.store(t.draw(m, jobs[0] == 'A' ? m : k), Operand::overwritten);
    const Operand& w = t.store(t.draw(jobs[1] == 'A' ? n : k, n), Operand::overwritten);
    const Work work(t, 3 * k);
    const Work reals(t, 5 * k, true);
    const Integers more(t, 8 * k);
    const auto decompose = [&](const std::string& letters, const Operand& own, const Array& out) {
        std::vector<Argument> rest{size(m),  size(n),  own.data(), own.step(),  out.data(),   u.data(),
                                   u.step(), w.data(), w.step(),   work.data(), work.length()};
        rest[6].illegal = rest[8].illegal = -1;
        const bool verify =
            by_halves
                ? call(
                      t, "?gesdd",
                      std::vector{letter(letters[0])} + rest + if_complex(t, {reals.data()}) + std::vector{more.data()})
                : call(t, "?gesvd",
                       std::vector{letter(letters[0]), letter(letters[1])} + rest + if_complex(t, {reals.data()}));
        out.record(t, k);
        return verify;
    };
    decompose(overwrites ? "O" : jobs, stored, values);
    if (!decompose("NN", t.store(a, Operand::output), alone)) return;
    expect_decomposition(t, a, jobs[0] == 'O' || (overwrites && m >= n) ? block(stored.read(), m, k) : u.read(), values,
                         jobs[1] == 'O' || (overwrites && m < n) ? block(stored.read(), k, n) : w.read());
    expect_near(t, alone.diagonal(k, k), values.diagonal(k, k), norm(a) + norm(a.op('C')), "the values alone");
}

void bidiagonal(Trial& t) {
    t.restrict_to(Trial::fortran_only);
    const Matrix a = draw_any_shape(t);
    const Index m = a.rows();
    const Index n = a.cols();
    const Index k = std::min(m, n);
    const Operand& stored = t.store(a, Operand::output);
    const Array d(t, k, true);
    const Array e(t, k - 1, true);
    const Array taus[] = {{t, k}, {t, k}};
    const Work work(t, std::max(m, n));
    const bool verify = call(t, "?gebrd",
                             {size(m), size(n), stored.data(), stored.step(), d.data(), e.data(), taus[0].data(),
                              taus[1].data(), work.data(), work.length()});
    if (t.was_refused() || k == 0) return;
    const Matrix reduced = stored.read();
    const Matrix b = d.diagonal(k, k) + e.diagonal(k, k, m >= n ? 1 : -1);
    const Operand& q = t.store(block(reduced, m, k), Operand::output);
    const Operand& p = t.store(block(reduced, k, n), Operand::output);
    const Operand& c = t.store(a, Operand::output);
    for (const char vect : {'Q', 'P'}) {
        const bool is_q = vect == 'Q';
        const Operand& own = is_q ? q : p;
        const Argument tau = taus[is_q ? 0 : 1].data();
        call(t, named(t, "orgbr", "ungbr"),
             {letter(vect), size(is_q ? m : k), size(is_q ? k : n), size(is_q ? n : m), own.data(), own.step(), tau,
              work.data(), work.length()});
        call(t, named(t, "ormbr", "unmbr"),
             {letter(vect), side(is_q ? 'L' : 'R'), trans(is_q ? 'C' : 'N'), size(m), size(n), size(is_q ? n : m),
              stored.data(), stored.step(), tau, c.data(), c.step(), work.data(), work.length()});
    }
    if (verify) {
        expect_orthonormal(t, q.read());
        expect_near(t, q.read() * b * p.read(), a, norm(a), "A - Q B P'");
        expect_near(t, c.read(), block(identity(std::max(m, n)), m, k) * b * block(identity(std::max(m, n)), k, n),
                    norm(a) + norm(a.op('C')), "Q' A P - B");
    }
    if (t.is_complex()) return;
    const Operand& u = t.store(b, Operand::overwritten);
    const Operand& w = t.store(b, Operand::overwritten);
    const Work room(t, 4 * k);
    if (call(t, "?bdsdc",
             {uplo(m >= n ? 'U' : 'L'), letter('I'), size(k), d.data(), e.data(), u.data(), u.step(), w.data(),
              w.step(), room.data(), room.data(), room.data(), room.data()}))
        expect_decomposition(t, b, u.read(), d, w.read());
}

}  // namespace

std::vector<Model> spectral_models() {
    return {{"syev_syevd_syevr", eigenvalues, 4},
            {"sytrd_ormtr_stedc_sterf", tridiagonal, 4},
            {"gesvd_gesdd", singular_values, 4},
            {"gebrd_orgbr_ormbr_bdsdc", bidiagonal, 4}};
}

}  // namespace test
