// Definite pencils, tridiagonal and band problems, and the less common factorizations.
#include "tests/models/lapack.hpp"

namespace test {
namespace {

Matrix draw_definite(Trial& t, Index n, Index width) {
    return t.draw_mirrored(n, true).band(width, width) + Value(4 * std::min(width, n) + 4) * identity(n);
}

// LAPACK's band storage of one triangle.
const Operand& store_half_band(Trial& t, const Matrix& a, char half, Index width) {
    return t.store({width + 1, a.cols(),
                    [&](Index row, Index j) {
                        const Index i = j + row - (half == 'U' ? width : 0);
                        return i >= 0 && i < a.rows() ? a(i, j) : 0;
                    }},
                   Operand::output);
}

Argument band_step(const Operand& band) {
    Argument step = band.step();
    step.illegal = 0;
    return step;
}

void definite_pencils(Trial& t) {
    t.restrict_to(Trial::fortran_only);
    const Index n = t.draw_size();
    const char driver = t.pick("vdxe");  // sygv, sygvd, sygvx or syevx
    const Index type = driver == 'e' ? 1 : t.between(1, 3);
    const char half = t.pick("UL");
    const Matrix a = t.draw_mirrored(n, true);
    const Matrix b = driver == 'e' ? identity(n) : draw_definite(t, n, n);
    const Operand& stored = t.store(a, Operand::output);
    const Operand& factor = t.store(b, Operand::output);
    const bool has_range = driver == 'x' || driver == 'e';
    const Index count = has_range && n > 0 ? t.between(1, n) : n;
    const Operand& z = has_range ? t.store(t.draw(n, count), Operand::overwritten) : stored;
    const Array values(t, n, true);
    const Work work(t, driver == 'd' ? 1 + n * (6 + 2 * n) : (t.is_complex() ? 2 : has_range ? 8 : 3) * n);
    const Work reals(t, 1 + n * (7 + 2 * n), true);
    const Integers more[] = {{t, 3 + 5 * n}, {t, n}, {t, 1}};
    Arguments all = (driver == 'e' ? Arguments{} : Arguments{integer(type)}) + Arguments{letter('V')} +
                    (has_range ? Arguments{letter('I')} : Arguments{}) + Arguments{uplo(half), size(n)} +
                    with_step(stored) + (driver == 'e' ? Arguments{} : with_step(factor));
    if (has_range)
        all = all + Arguments{t.real(0),      t.real(0),     integer(1), integer(count),          t.real(0),
                              more[2].data(), values.data(), z.data(),   integer(z.step().number)};
    else all.push_back(values.data());
    all = all + with_length(work) + if_complex(t, driver == 'd' ? with_length(reals) : Arguments{reals.data()});
    if (driver != 'v') all = all + Arguments{more[0].data(), has_range ? more[1].data() : integer(3 + 5 * n)};
    const std::string suffix = driver == 'e' ? "evx" : driver == 'v' ? "gv" : std::string("gv") + driver;
    if (!call(t, named(t, "sy", "he") + suffix, all)) return;
    const Matrix x = z.read();
    const Matrix w = values.diagonal(count, count);
    expect_near(t,
                type == 1   ? a * x
                : type == 2 ? a * (b * x)
                            : b * (a * x),
                type == 1 ? b * x * w : x * w, 2 * norm(a) * norm(x) * (type == 1 ? 1 : norm(b)), "the residual");
    const Index growth = 2 + n / std::max<Index>(count, 4);
    if (type < 3) expect_near(t, x.op('C') * b * x, identity(count), growth, "Z' B Z - I");
    if (driver == 'e' || type != 1) return;
    const Operand& reduced = t.store(a, Operand::output);
    call(t, named(t, "sygst", "hegst"),
         Arguments{integer(1), uplo(half), size(n)} + with_step(reduced) + with_step(factor));
    const Matrix c = half == 'L' ? reduced.read().band(n, 0) : reduced.read().band(0, n).op('C');
    const Matrix l = half == 'L' ? factor.read().band(n, 0) : factor.read().band(0, n).op('C');
    expect_near(t, l * (c + c.band(n, -1).op('C')) * l.op('C'), a, 2 * norm(a), "L C L' - A");
}

void band_eigenvalues(Trial& t) {
    t.restrict_to(Trial::fortran_only);
    const Index n = std::max<Index>(t.draw_size(), 1);
    const Index width = t.between(0, 9);
    const char half = t.pick("UL");
    const Matrix even = t.draw_mirrored(n, true).band(width, width);
    const int spread = t.pick("eg") == 'g' ? 8 : 0;
    const Matrix a(n, n, [&](Index i, Index j) { return even(i, j) * std::ldexp(1.0L, int(-spread * (i + j) / n)); });
    const Operand& band = store_half_band(t, a, half, width);
    const Operand& z = t.store(a, Operand::overwritten);
    const Array d(t, n, true);
    const Array e(t, n, true);
    const Arguments problem{letter('V'), uplo(half), size(n), size(width), band.data(), band_step(band), d.data()};
    const Work work(t, 1 + n * (5 + 2 * n));
    const Work reals(t, 1 + n * (18 + 2 * n), true);
    const Integers more[] = {{t, 10 * n}, {t, 2 * n}, {t, n}, {t, n}, {t, 1}, {t, 1}};
    const Arguments integers{more[0].data(), integer(10 * n)};
    const char way = t.pick(t.is_complex() ? "bdqmz" : "bdqmzvwr");
    if (way == 'b' || way == 'd') {
        const Arguments rest = way == 'b' ? Arguments{work.data()} + if_complex(t, {reals.data()})
                                          : with_length(work) + if_complex(t, with_length(reals)) + integers;
        if (call(t, named(t, "sbev", "hbev") + (way == 'd' ? "d" : ""), problem + with_step(z) + rest))
            expect_eigenpairs(t, a, d, z.read());
        return;
    }
    const Operand& q = t.store(a, Operand::overwritten);
    call(t, named(t, "sbtrd", "hbtrd"), problem + Arguments{e.data()} + with_step(q) + Arguments{work.data()});
    const Array w(t, n, true);
    const Arguments chain{size(n), d.data(), e.data()};
    const Arguments all{t.real(0), t.real(0), integer(1), integer(n)};
    const Arguments found = Arguments{more[4].data(), w.data()} + with_step(z);
    const Work room(t, 20 * n, true);
    bool verify = false;
    if (way == 'q') verify = call(t, "?steqr", Arguments{letter('I')} + chain + with_step(z) + Arguments{room.data()});
    if (way == 'v') verify = call(t, "?stev", Arguments{letter('V')} + chain + with_step(z) + Arguments{room.data()});
    if (way == 'w')
        verify = call(t, "?stevd", Arguments{letter('V')} + chain + with_step(z) + with_length(work) + integers);
    if (way == 'r')
        verify = call(t, "?stevr",
                      Arguments{letter('V'), letter('A')} + chain + all + Arguments{t.real(0)} + found +
                          Arguments{more[1].data()} + with_length(room) + integers);
    if (way == 'm')
        verify = call(t, "?stemr",
                      Arguments{letter('V'), letter('A')} + chain + all + found +
                          Arguments{integer(n), more[1].data(), more[5].data()} + with_length(room) + integers);
    if (way == 'z') {
        call(t, std::string(1, t.precision().real().letter) + "stebz",
             Arguments{letter('A'), letter('B'), size(n)} + all +
                 Arguments{t.real(0), d.data(), e.data(), more[4].data(), more[5].data(), w.data(), more[2].data(),
                           more[3].data(), room.data(), more[0].data()});
        if (!call(t, "?stein",
                  chain + Arguments{size(n), w.data(), more[2].data(), more[3].data()} + with_step(z) +
                      Arguments{room.data(), more[0].data(), more[1].data()}))
            return;
        expect_orthonormal(t, z.read());
        return expect_near(t, a * q.read() * z.read(), q.read() * z.read() * w.diagonal(n, n), norm(a), "A Z - Z W");
    }
    if (verify) expect_eigenpairs(t, a, way == 'r' || way == 'm' ? w : d, q.read() * z.read());
}

void bidiagonal_iteration(Trial& t) {
    t.restrict_to(Trial::fortran_only);
    const Index n = std::max<Index>(t.draw_size(), 1);
    const char half = t.pick("UL");
    const Matrix drawn = t.draw(n, 2);
    const Array d(t, n, true);
    const Array e(t, n - 1, true);
    for (Index i = 0; i < 2 * n - 1; ++i) (i < n ? d : e).set(i % n, drawn(i % n, i / n));
    const Matrix b = d.diagonal(n, n) + e.diagonal(n, n, half == 'U' ? 1 : -1);
    const Operand* const given[] = {&t.store(identity(n), Operand::output), &t.store(identity(n), Operand::output),
                                    &t.store(b, Operand::output)};
    const Work work(t, 4 * n, true);
    if (!call(t, "?bdsqr",
              Arguments{uplo(half), size(n), size(n), size(n), size(n), d.data(), e.data()} + with_step(*given[0]) +
                  with_step(*given[1]) + with_step(*given[2]) + Arguments{work.data()}))
        return;
    expect_orthonormal(t, given[1]->read());
    expect_near(t, given[1]->read() * d.diagonal(n, n) * given[0]->read(), b, 2 * norm(b), "B - U S V'");
    expect_near(t, given[1]->read() * given[2]->read(), b, 2 * norm(b), "U U' C - C");
}

void band_systems(Trial& t) {
    t.restrict_to(Trial::fortran_only);
    const Index n = t.draw_size();
    const Index columns = t.between(0, 9);
    const char kind = t.pick("gpb");
    const bool in_one_call = t.pick("yn") == 'y';
    const Index width = kind == 'b' ? t.between(0, 20) : 1;
    const Matrix a = kind == 'g' ? t.draw(n, n).band(1, 1) : draw_definite(t, n, width);
    const Matrix b = t.draw(n, columns);
    const Operand& x = t.store(b, Operand::output);
    const Array diagonals[] = {{t, n - 1}, {t, n, kind == 'p'}, {t, n - 1}, {t, n - 2}};
    for (Index i = 0; i < n; ++i) diagonals[1].set(i, a(i, i));
    for (Index i = 0; i + 1 < n; ++i) diagonals[0].set(i, a(i + 1, i)), diagonals[2].set(i, a(i, i + 1));
    const char half = kind == 'p' && (in_one_call || !t.is_complex()) ? 'L' : t.pick("UL");
    const char op = kind == 'g' && !in_one_call ? t.pick("NTC") : 'N';
    const Operand& band = store_half_band(t, a, half, width);
    const Integers pivots(t, n);
    Arguments factors{diagonals[0].data(), diagonals[1].data(), diagonals[2].data()};
    if (kind == 'g' && !in_one_call) factors = factors + Arguments{diagonals[3].data(), pivots.data()};
    if (kind == 'p') factors = {diagonals[1].data(), diagonals[half == 'L' ? 0 : 2].data()};
    if (kind == 'b') factors = {band.data(), integer(std::max(band.step().number, width + 1))};
    const std::string family = kind == 'g' ? "?gt" : kind == 'p' ? "?pt" : "?pb";
    const Arguments shape = kind == 'b' ? Arguments{uplo(half), size(n), size(width)} : Arguments{size(n)};
    Arguments first;
    if (!in_one_call) {
        call(t, family + "trf", shape + factors);
        first = kind == 'g' ? Arguments{trans(op)} : kind == 'p' ? if_complex(t, {uplo(half)}) : first;
    }
    if (call(t, family + (in_one_call ? "sv" : "trs"),
             first + shape + Arguments{size(columns)} + factors + with_step(x)))
        expect_near(t, a.op(op) * x.read(), b, norm(a) * norm(x.read()), "A X - B");
}

void other_orthogonal_forms(Trial& t) {
    t.restrict_to(Trial::fortran_only);
    const Index m = t.draw_size();
    const Index n = t.draw_size();
    const Index k = std::min(m, n);
    const Matrix a = draw_awkward(t, m, n);
    const Operand& stored = t.store(a, Operand::output);
    const Operand& c = t.store(a, Operand::output);
    if (t.pick("rt") == 't') {
        const Index width = t.between(1, std::max<Index>(k, 1));
        const Work triangles(t, width * k);
        const Work work(t, width * n);
        const Arguments factors =
            Arguments{integer(width)} + with_step(stored) + Arguments{triangles.data(), integer(width)};
        call(t, "?geqrt", Arguments{size(m), size(n)} + factors + Arguments{work.data()});
        if (call(t, "?gemqrt",
                 Arguments{side('L'), trans('C'), size(m), size(n), size(k)} + factors + with_step(c) +
                     Arguments{work.data()}))
            expect_near(t, c.read(), stored.read().band(0, n), 2 * norm(a), "Q' A - R");
        return;
    }
    const Array tau(t, k);
    const Work work(t, m);
    call(t, "?gerqf", Arguments{size(m), size(n)} + with_step(stored) + Arguments{tau.data()} + with_length(work));
    const Matrix r = stored.read().band(m - n, n);
    const Operand& q = t.store(block(stored.read(), k, n, m - k), Operand::output);
    const Arguments reflectors = Arguments{size(n), size(k)} + with_step(q) + Arguments{tau.data()};
    call(t, named(t, "ormrq", "unmrq"),
         Arguments{side('R'), trans('C'), size(m)} + reflectors + with_step(c) + with_length(work));
    if (!call(t, named(t, "orgrq", "ungrq"), Arguments{size(k)} + reflectors + with_length(work))) return;
    expect_near(t, c.read(), r, 2 * (norm(a) + norm(r)), "A Q' - R");
    expect_near(t, block(r, m, k, 0, n - k) * q.read(), a, 2 * (norm(a) + norm(r)), "A - R Q");
}

// A has exactly that rank: its other columns repeat the first ones.
void deficient_problems(Trial& t) {
    t.restrict_to(Trial::fortran_only);
    const Index m = std::max<Index>(t.draw_size(), 1);
    const Index n = std::max<Index>(t.draw_size(), 1);
    const Index rank = t.between(1, std::min(m, n));
    const Matrix basis = t.draw(m, rank) + Value(2 * m) * block(identity(m), m, rank);
    const Matrix a(m, n, [&](Index i, Index j) { return basis(i, j % rank); });
    const Integers order(t, n);
    const Integers found(t, 1);
    const Work reals(t, 5 * n, true);
    const char way = t.pick("ysp");
    if (way == 'p') {
        const char half = t.pick("UL");
        const Matrix small = draw_definite(t, rank, rank);
        const Matrix gram(n, n, [&](Index i, Index j) { return small(i % rank, j % rank); });
        const Operand& stored = t.store(gram, Operand::output);
        if (!call(t, "?pstrf",
                  Arguments{uplo(half), size(n)} + with_step(stored) +
                      Arguments{order.data(), found.data(), t.real(0.5), reals.data()},
                  rank < n))
            return;
        ASSERT_EQ(found[0], rank) << t.description();
        const Matrix l = block(stored.read().op(half == 'L' ? 'N' : 'C').band(n, 0), n, rank);
        return expect_near(t, l * l.op('C'), {n, n, [&](Index i, Index j) { return gram(order[i] - 1, order[j] - 1); }},
                           norm(gram), "P' A P - L L'");
    }
    const Index columns = t.between(1, 5);
    const Index k = std::min(m, n);
    const Matrix b = t.draw(std::max(m, n), columns);
    const Operand& stored = t.store(a, Operand::output);
    const Operand& x = t.store(b, Operand::output);
    const Array values(t, k, true);
    const Work work(t, way == 'y'
                           ? k + std::max({2 * k, (t.is_complex() ? n : 3 * n) + 1, k + columns})
                           : (t.is_complex() ? 2 : 3) * k + std::max({t.is_complex() ? 0 : 2 * k, m, n, columns}));
    for (Index j = 0; j < n; ++j) order.set(j, 0);
    if (!call(t, way == 'y' ? "?gelsy" : "?gelss",
              Arguments{size(m), size(n), size(columns)} + with_step(stored) + with_step(x) +
                  Arguments{way == 'y' ? order.data() : values.data(), t.real(0x1p-10), found.data()} +
                  with_length(work) + if_complex(t, {reals.data()})))
        return;
    const Matrix solution = block(x.read(), n, columns);
    EXPECT_EQ(found[0], rank) << t.description();
    expect_near(t, a.op('C') * (a * solution), a.op('C') * block(b, m, columns), 4 * norm(a) * norm(b),
                "the normal equations");
    // The least norm gives equal columns equal shares.
    expect_near(t, solution, {n, columns, [&](Index i, Index j) { return solution(i % rank, j); }}, 4 * norm(b) / m,
                "the least norm");
}

}  // namespace

std::vector<Model> structured_models() {
    return {{"sygv_sygvd_sygvx_sygst_syevx", definite_pencils, 4},
            {"sbev_sbtrd_stev_stevr_stemr_steqr_stebz_stein", band_eigenvalues, 4},
            {"bdsqr", bidiagonal_iteration, 4},
            {"gtsv_ptsv_pbsv", band_systems, 4},
            {"gerqf_geqrt", other_orthogonal_forms, 4},
            {"gelsy_gelss_pstrf", deficient_problems, 4}};
}

}  // namespace test
