// Nonsymmetric eigenproblems. Each model draws a matrix or a pencil, where a matrix is a pencil with B = I and Q = Z.
#include "tests/models/lapack.hpp"

namespace test {
namespace {

Arguments if_real(const Trial& t, const Arguments& more) { return t.is_complex() ? Arguments{} : more; }

class Spectrum {
public:
    Spectrum(Trial& t, Index n, bool has_beta)
        : t_(t), n_(n), has_beta_(has_beta), alpha_(t, n), imaginary_(t, n), beta_(t, n) {}

    Arguments arrays() const {
        return Arguments{alpha_.data()} + if_real(t_, {imaginary_.data()}) +
               (has_beta_ ? Arguments{beta_.data()} : Arguments{});
    }
    Value alpha(Index i) const { return t_.is_complex() ? alpha_[i] : Value(alpha_[i].real(), imaginary_[i].real()); }
    Value beta(Index i) const { return has_beta_ ? beta_[i] : 1; }
    void record() const { alpha_.record(t_, n_); }

    // A real routine keeps a pair of vectors as a real and an imaginary column.
    Matrix unpacked(const Matrix& v) const {
        return {v.rows(), v.cols(), [&](Index i, Index j) {
                    if (t_.is_complex() || alpha(j).imag() == 0) return v(i, j);
                    return alpha(j).imag() > 0 ? v(i, j) + Value(0, 1) * v(i, j + 1)
                                               : v(i, j - 1) - Value(0, 1) * v(i, j);
                }};
    }

    void expect_vectors(const Matrix& a, const Matrix& b, const Matrix& packed, bool is_left) const {
        const Matrix v = unpacked(packed);
        for (Index j = 0; j < n_; ++j) {
            const Matrix x = block(v, n_, 1, 0, j);
            const Matrix shifted = (beta(j) * a + -alpha(j) * b).op(is_left ? 'C' : 'N');
            const long double size = std::abs(beta(j)) * (norm(a) + norm(a.op('C'))) + std::abs(alpha(j)) * norm(b);
            EXPECT_GT(norm(x), 0.5) << t_.description();
            expect_near(t_, shifted * x, Value(0) * x, size * norm(x), "the residual of a vector");
        }
    }

private:
    Trial& t_;
    Index n_;
    bool has_beta_;
    Array alpha_, imaginary_, beta_;
};

struct Problem {
    explicit Problem(Trial& trial, Index least_order = 0, Matrix (*draw)(Trial&, Index, Index) = draw_awkward)
        : t((trial.restrict_to(Trial::fortran_only), trial)),
          n(std::max(t.draw_size(), least_order)),
          is_pencil(t.pick("mp") == 'p'),
          a(draw(t, n, n)),
          b(is_pencil ? draw(t, n, n) : identity(n)),
          s(t.store(a, Operand::output)),
          p(t.store(b, Operand::output)),
          q(t.store(identity(n), Operand::output)),
          z(t.store(identity(n), Operand::output)),
          w(t, n, is_pencil),
          reals(t, 8 * n, true),
          flags(t, n + 6) {}

    Arguments matrices() const { return Arguments{size(n)} + with_step(s) + (is_pencil ? with_step(p) : Arguments{}); }
    Arguments bases() const { return (is_pencil ? with_step(q) : Arguments{}) + with_step(z); }
    Arguments jobs(char job) const { return Arguments(is_pencil ? 2 : 1, letter(job)); }

    bool find_schur_form() const {
        const Work work(t, t.is_complex() ? 2 * n : is_pencil ? 8 * n + 16 : 3 * n);
        const Integers count(t, 1);
        return call(t, is_pencil ? (t.pick("on") == 'n' ? "?gges3" : "?gges") : "?gees",
                    jobs('V') + Arguments{letter('N'), address(nullptr)} + matrices() + Arguments{count.data()} +
                        w.arrays() + bases() + with_length(work) + if_complex(t, {reals.data()}) +
                        Arguments{flags.data()});
    }

    void expect_schur_form() const {
        const Matrix left = is_pencil ? q.read() : z.read();
        const Matrix form = s.read();
        expect_orthonormal(t, left);
        expect_orthonormal(t, z.read());
        expect_near(t, a * z.read(), left * form.band(t.is_complex() ? 0 : 1, n), 2 * norm(a), "A Z - Q S");
        if (is_pencil) expect_near(t, b * z.read(), left * p.read().band(0, n), 2 * norm(b), "B Z - Q T");
        for (Index i = 0; i + 1 < n && !t.is_complex(); ++i)
            EXPECT_EQ(form(i + 1, i) != Value(0), w.alpha(i).imag() > 0) << t.description();
    }

    Trial& t;
    Index n;
    bool is_pencil;
    Matrix a, b;
    const Operand &s, &p, &q, &z;
    Spectrum w;
    Array reals;
    Integers flags;
};

void drivers(Trial& t) {
    const Problem x(t);
    const Index n = x.n;
    const bool is_expert = !x.is_pencil && t.pick("yn") == 'y';
    const Work work(t, is_expert        ? n * (n + (t.is_complex() ? 2 : 6))
                       : t.is_complex() ? 2 * n
                                        : (x.is_pencil ? 8 : 4) * n);
    const Array conditions[] = {{t, n, true}, {t, n, true}, {t, n, true}, {t, 1, true}};
    const Integers span[] = {{t, 1}, {t, 1}, {t, 2 * n}};
    const Arguments problem = x.matrices() + x.w.arrays() + with_step(x.q) + with_step(x.z);
    const bool verify =
        is_expert
            ? call(t, "?geevx",
                   Arguments{letter(t.pick("NPSB")), letter('V'), letter('V'), letter('B')} + problem +
                       Arguments{span[0].data(), span[1].data(), conditions[2].data(), conditions[3].data(),
                                 conditions[0].data(), conditions[1].data()} +
                       with_length(work) + Arguments{t.is_complex() ? x.reals.data() : span[2].data()})
            : call(t,
                   !x.is_pencil          ? "?geev"
                   : t.pick("on") == 'n' ? "?ggev3"
                                         : "?ggev",
                   Arguments{letter('V'), letter('V')} + problem + with_length(work) + if_complex(t, {x.reals.data()}));
    x.w.record();
    if (!verify) return;
    x.w.expect_vectors(x.a, x.b, x.q.read(), true);
    x.w.expect_vectors(x.a, x.b, x.z.read(), false);
    for (Index j = 0; j < n && is_expert; ++j) {
        EXPECT_LE(conditions[0][j].real(), 1.001L) << t.description();
        EXPECT_GE(conditions[1][j].real(), 0) << t.description();
    }
}

// Of the Schur form itself.
void expect_one_chosen_vector(const Problem& x, const Work& work) {
    Trial& t = x.t;
    Index j = t.between(0, x.n - 1);
    j -= !t.is_complex() && x.w.alpha(j).imag() < 0 ? 1 : 0;
    const Index cols = !t.is_complex() && x.w.alpha(j).imag() > 0 ? 2 : 1;
    for (Index i = 0; i < x.n; ++i) x.flags.set(i, i == j ? 1 : 0);
    const Operand& v = t.store(t.draw(x.n, cols), Operand::overwritten);
    const Integers count(t, 1);
    call(t, x.is_pencil ? "?tgevc" : "?trevc",
         Arguments{letter('R'), letter('S'), x.flags.data()} + x.matrices() + with_step(v) + with_step(v) +
             Arguments{integer(cols), count.data(), work.data()} + if_complex(t, {x.reals.data()}));
    const Matrix vector = v.read() * Matrix(cols, 1, [](Index i, Index) { return i == 0 ? Value(1) : Value(0, 1); });
    const Matrix terms[] = {x.w.beta(j) * x.s.read(), x.w.alpha(j) * x.p.read().band(0, x.n)};
    EXPECT_GT(norm(vector), 0.5) << t.description();
    expect_near(t, terms[0] * vector, terms[1] * vector, (norm(terms[0]) + norm(terms[1])) * norm(vector),
                "a chosen vector");
}

// What the drivers do, one routine at a time.
void steps(Trial& t) {
    const Problem x(t, 1);
    const Index n = x.n;
    const Work work(t, 6 * n);
    const Array tau(t, n);
    const Integers span[] = {{t, 1}, {t, 1}};
    const Array scale(t, n, true);
    Arguments order{size(n), integer(1), integer(n)};
    bool verify = false;
    if (x.is_pencil) {
        call(t, "?geqrf", Arguments{size(n), size(n)} + with_step(x.p) + Arguments{tau.data()} + with_length(work));
        for (const Operand* each : {&x.s, &x.q})
            call(t, named(t, "ormqr", "unmqr"),
                 Arguments{side('L'), trans(each == &x.s ? 'C' : 'N'), size(n), size(n), size(n)} + with_step(x.p) +
                     Arguments{tau.data()} + with_step(*each) + with_length(work));
        const bool is_newer = t.pick("on") == 'n';
        call(t, is_newer ? "?gghd3" : "?gghrd",
             x.jobs('V') + order + with_step(x.s) + with_step(x.p) + x.bases() +
                 (is_newer ? with_length(work) : Arguments{}));
        verify = call(t, "?hgeqz",
                      Arguments{letter('S')} + x.jobs('V') + order + with_step(x.s) + with_step(x.p) + x.w.arrays() +
                          x.bases() + with_length(work) + if_complex(t, {x.reals.data()}));
    } else {
        call(t, "?gebal",
             Arguments{letter('P')} + x.matrices() + Arguments{span[0].data(), span[1].data(), scale.data()});
        if (!t.was_refused()) order = {size(n), integer(span[0][0]), integer(span[1][0])};
        call(t, "?gehrd", order + with_step(x.s) + Arguments{tau.data()} + with_length(work));
        call(t, named(t, "ormhr", "unmhr"),
             Arguments{side(t.pick("LR")), trans('N'), size(n)} + order + with_step(x.s) + Arguments{tau.data()} +
                 with_step(x.z) + with_length(work));
        const Operand& formed = t.store(x.s.read(), Operand::output);
        if (call(t, named(t, "orghr", "unghr"), order + with_step(formed) + Arguments{tau.data()} + with_length(work)))
            expect_near(t, formed.read(), x.z.read(), n, "Q formed and Q applied");
        call(t, "?hseqr",
             Arguments{letter('S'), letter('V')} + order + with_step(x.s) + x.w.arrays() + with_step(x.z) +
                 with_length(work));
        verify = call(t, "?gebak",
                      Arguments{letter('P'), side('R')} + order + Arguments{scale.data(), size(n)} + with_step(x.z));
    }
    if (verify) x.expect_schur_form();
    const Operand& left = t.store((x.is_pencil ? x.q : x.z).read(), Operand::output);
    const Integers count(t, 1);
    const bool is_newer = !x.is_pencil && t.pick("on") == 'n';
    if (!call(t,
              x.is_pencil ? "?tgevc"
              : is_newer  ? "?trevc3"
                          : "?trevc",
              Arguments{letter('B'), letter('B'), x.flags.data()} + x.matrices() + with_step(left) + with_step(x.z) +
                  Arguments{integer(n), count.data()} +
                  (is_newer ? with_length(work) + if_complex(t, with_length(x.reals))
                            : Arguments{work.data()} + if_complex(t, {x.reals.data()}))))
        return;
    x.w.expect_vectors(x.a, x.b, left.read(), true);
    expect_one_chosen_vector(x, work);
    x.w.expect_vectors(x.a, x.b, x.z.read(), false);
}

// Eigenvalues of random matrices are far enough apart for every exchange to succeed.
void reordering(Trial& t) {
    const Problem x(t, 1, [](Trial& trial, Index rows, Index cols) { return trial.draw(rows, cols); });
    const Index n = x.n;
    x.find_schur_form();
    const Work work(t, n * (n + 6) + 16);
    const Integers places[] = {{t, 1}, {t, 1}, {t, n * n + 6}};
    for (const int i : {0, 1}) places[i].set(0, t.between(1, n));
    const Arguments wanted = x.is_pencil ? Arguments{integer(1), integer(1)} : x.jobs('V');
    call(t, x.is_pencil ? "?tgexc" : "?trexc",
         wanted + x.matrices() + x.bases() + Arguments{places[0].data(), places[1].data()} +
             if_real(t, x.is_pencil ? with_length(work) : Arguments{work.data()}));
    for (Index i = 0; i < n; ++i) x.flags.set(i, t.between(0, 1));
    const Array results[] = {{t, 1, true}, {t, 1, true}, {t, 2, true}};
    const Arguments integers{places[2].data(), integer(n * n + 6)};
    const Arguments outputs{places[0].data(), results[0].data(), results[1].data()};
    if (!(x.is_pencil ? call(t, "?tgsen",
                             Arguments{integer(t.between(4, 5))} + wanted + Arguments{x.flags.data()} + x.matrices() +
                                 x.w.arrays() + x.bases() + outputs + Arguments{results[2].data()} + with_length(work) +
                                 integers)
                      : call(t, "?trsen",
                             Arguments{letter('B')} + wanted + Arguments{x.flags.data()} + x.matrices() + x.bases() +
                                 x.w.arrays() + outputs + with_length(work) + if_real(t, integers))))
        return;
    x.expect_schur_form();
    EXPECT_GT(results[0][0].real(), 0) << t.description();
    EXPECT_LE(results[0][0].real(), 1) << t.description();
    EXPECT_GT(results[x.is_pencil ? 2 : 1][0].real(), 0) << t.description();
    if (x.is_pencil || n == 1) return;
    // No separation is more than the distance to another eigenvalue, but for the change of norm.
    const Array separations(t, n, true);
    const Arguments unused{work.data(), integer(1)};
    call(t, "?trsna",
         Arguments{letter('V'), letter('A'), x.flags.data()} + x.matrices() + unused + unused +
             Arguments{x.reals.data(), separations.data(), integer(n), places[0].data(), work.data(), integer(n),
                       places[2].data()});
    for (Index i = 1; i < n; ++i)
        EXPECT_LE(separations[i].real(), 4 * n * std::abs(x.w.alpha(i) - x.w.alpha(i - 1))) << t.description();
}

void sylvester(Trial& t) {
    t.restrict_to(Trial::fortran_only);
    const Index m = std::max<Index>(t.draw_size(), 1);
    const Index n = std::max<Index>(t.draw_size(), 1);
    // The two spectra lie far apart. A real form has a 2 x 2 block in every third row.
    const auto form = [&](Index order, long double centre, bool has_blocks) {
        const Matrix r = t.draw(order, order);
        return Matrix(order, order, [&](Index i, Index j) -> Value {
            if (i > j) return has_blocks && !t.is_complex() && i == j + 1 && j % 3 == 0 ? -0.5L : 0;
            return i == j ? centre : r(i, j) / 128.0L;
        });
    };
    const bool is_pencil = t.pick("mp") == 'p';
    const Matrix given[] = {form(m, 3, true),  form(n, 1, true),  t.draw(m, n),
                            form(m, 1, false), form(n, 2, false), t.draw(m, n)};
    Arguments matrices{size(m), size(n)};
    const Operand* stored[6] = {};
    for (int i = 0; i < (is_pencil ? 6 : 3); ++i)
        matrices =
            matrices + with_step(*(stored[i] = &t.store(given[i], i % 3 == 2 ? Operand::output : Operand::input)));
    const char adjoint = t.is_complex() ? 'C' : 'T';
    const char ops[] = {t.pick("NA") == 'A' ? adjoint : 'N', t.pick("NA") == 'A' ? adjoint : 'N'};
    const Index sign = t.pick("+-") == '+' ? 1 : -1;
    const Array results[] = {{t, 1, true}, {t, 1, true}, {t, 2, true}};
    const Work work(t, 2 * m * n);
    const Integers more(t, m + n + 6);
    const bool is_newer = t.pick("on") == 'n';
    const Arguments rooms = if_real(t, {more.data(), integer(1)}) + Arguments{results[2].data(), integer(2)};
    if (!(is_pencil
              ? call(t, "?tgsyl",
                     Arguments{trans(ops[0]), integer(1)} + matrices + Arguments{results[0].data(), results[1].data()} +
                         with_length(work) + Arguments{more.data()})
              : call(t, is_newer ? "?trsyl3" : "?trsyl",
                     Arguments{trans(ops[0]), trans(ops[1]), integer(sign)} + matrices + Arguments{results[0].data()} +
                         (is_newer ? rooms : Arguments{}))))
        return;
    const auto& [a, b, c, d, e, f] = given;
    const Matrix x = stored[2]->read();
    EXPECT_EQ(results[0][0], Value(1)) << t.description();
    if (!is_pencil)
        return expect_near(t, a.op(ops[0]) * x + Value(sign) * (x * b.op(ops[1])), c, 4 * norm(x), "A X + X B - C");
    const Matrix y = stored[5]->read();
    const long double size = 4 * (norm(x) + norm(y));
    expect_near(t, ops[0] == 'N' ? a * x + Value(-1) * (y * b) : a.op('C') * x + d.op('C') * y, c, size,
                "the first equation");
    expect_near(t, ops[0] == 'N' ? d * x + Value(-1) * (y * e) : Value(-1) * (x * b.op('C') + y * e.op('C')), f, size,
                "the second equation");
    if (ops[0] == 'N') {
        EXPECT_GT(results[1][0].real(), 0.1L) << t.description();
    }
}

}  // namespace

std::vector<Model> nonsymmetric_models() {
    return {{"geev_geevx_ggev", drivers, 4},
            {"gebal_gehrd_hseqr_trevc_gghrd_hgeqz_tgevc", steps, 4},
            {"gees_trexc_trsen_trsna_gges_tgexc_tgsen", reordering, 4},
            {"trsyl_tgsyl", sylvester, 4}};
}

}  // namespace test
