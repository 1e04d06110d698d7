#include "tests/models/models.hpp"

namespace test {
namespace {

using Arguments = std::vector<Argument>;

Arguments operator+(Arguments first, const Arguments& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Index draw_reach(Trial& t) { return t.between(0, 2) == 0 ? t.between(0, 3) : t.draw_size() / t.between(1, 4); }

// A triangle in one of the three storages.
struct Shape {
    Shape(Trial& t, Storage::Form form)
        : n(t.draw_size()),
          half(t.pick("UL")),
          reach(form == Storage::band ? draw_reach(t) : Storage::all),
          storage(Storage::triangle(half, form, reach)) {}

    char letter(char if_full) const {
        return storage.form == Storage::band ? 'b' : storage.form == Storage::packed ? 'p' : if_full;
    }
    std::string mirrored_prefix(const Trial& t) const {
        return {'?', t.is_complex() ? 'h' : 's', letter(t.is_complex() ? 'e' : 'y')};
    }
    Arguments sizes() const {
        return storage.form == Storage::band ? Arguments{size(n), size(reach)} : Arguments{size(n)};
    }
    Arguments pass(const Operand& a) const {
        return storage.form == Storage::packed ? Arguments{a.data()} : Arguments{a.data(), a.step()};
    }

    Index n;
    char half;
    Index reach;
    Storage storage;
};

// The arguments from alpha on, and the check, of y = alpha A x + beta y.
void check_product(Trial& t, const std::string& name, const Arguments& head, Value alpha, const Arguments& matrix,
                   const Matrix& a) {
    const Value beta = t.draw_scalar();
    const Matrix x = t.draw(a.cols(), 1);
    const Matrix y = t.draw(a.rows(), 1);
    const bool is_empty = a.cols() == 0;  // Netlib then leaves y alone
    const Operand& in_x = t.store_vector(x, unless_zero(alpha));
    const Operand& in_y = t.store_vector(y, is_empty ? Operand::input : updated_by(beta));
    const Arguments tail{in_x.data(), in_x.step(), t.scalar(beta), in_y.data(), in_y.step()};
    if (t.call(name, head + Arguments{t.scalar(alpha)} + matrix + tail) && !is_empty)
        t.expect(in_y, updated(alpha, a, x, beta, y), a.cols() + 3);
}

template <Storage::Form Form>
void general(Trial& t) {
    const char op = t.draw_trans();
    // Some are very tall or very wide, which threads split differently.
    const Index skew = t.between(0, 2) == 0 ? t.between(2, 60) : 1;
    Index m = t.draw_size() * skew;
    Index n = t.draw_size() / skew;
    if (t.pick("yn") == 'y') std::swap(m, n);
    Storage storage{Form};
    Arguments head{t.layout(), trans(op), size(m), size(n)};
    if (Form == Storage::band) {
        storage.below = draw_reach(t);
        storage.above = draw_reach(t);
        head = head + Arguments{size(storage.below), size(storage.above)};
    }
    const Value alpha = t.draw_scalar();
    const Matrix a = t.draw(m, n).band(storage.below, storage.above);
    const Operand& stored = t.store(a, unless_zero(alpha), storage);
    check_product(t, Form == Storage::band ? "?gbmv" : "?gemv", head, alpha, {stored.data(), stored.step()}, a.op(op));
}

template <Storage::Form Form>
void mirrored(Trial& t) {
    Shape shape(t, Form);
    shape.storage.real_diagonal = true;
    const Value alpha = t.draw_scalar();
    const Matrix a = t.draw_mirrored(shape.n, true).band(shape.reach, shape.reach);
    check_product(t, shape.mirrored_prefix(t) + "mv", Arguments{t.layout(), uplo(shape.half)} + shape.sizes(), alpha,
                  shape.pass(t.store(a, unless_zero(alpha), shape.storage)), a);
}

template <Storage::Form Form>
void triangular(Trial& t) {
    Shape shape(t, Form);
    const char op = t.draw_trans();
    const char unit = t.pick("NU");
    const bool solve = t.pick("yn") == 'y';
    shape.storage.unit_diagonal = unit == 'U';
    const Matrix a = t.draw_triangle(shape.n, shape.half, unit, shape.reach);
    const Matrix x = t.draw(shape.n, 1);
    const Operand& in_a = t.store(a, Operand::input, shape.storage);
    const Operand& in_x = t.store_vector(x, Operand::output);
    if (!t.call({'?', 't', shape.letter('r'), solve ? 's' : 'm', 'v'},
                Arguments{t.layout(), uplo(shape.half), trans(op), diag(unit)} + shape.sizes() + shape.pass(in_a) +
                    Arguments{in_x.data(), in_x.step()}))
        return;
    if (solve) expect_solution(t, product(a.op(op), in_x.read()), x, shape.n + 4);
    else t.expect(in_x, product(a.op(op), x), shape.n);
}

void ger(Trial& t) {
    const char op = t.is_complex() ? t.pick("TC") : 'T';
    const Value alpha = t.draw_scalar();
    const Matrix x = t.draw(t.draw_size(), 1);
    const Matrix y = t.draw(t.draw_size() / (t.between(0, 3) == 0 ? 15 : 1), 1);
    const Matrix a = t.draw(x.rows(), y.rows());
    const Operand& in_x = t.store_vector(x, unless_zero(alpha));
    const Operand& in_y = t.store_vector(y, unless_zero(alpha));
    const Operand& in_a = t.store(a, Operand::output);
    if (t.call(!t.is_complex() ? "?ger"
               : op == 'T'     ? "?geru"
                               : "?gerc",
               {t.layout(), size(a.rows()), size(a.cols()), t.scalar(alpha), in_x.data(), in_x.step(), in_y.data(),
                in_y.step(), in_a.data(), in_a.step()}))
        t.expect(in_a, updated(alpha, x, y.op(op), 1, a), 3);
}

template <Storage::Form Form>
void rank_update(Trial& t) {
    Shape shape(t, Form);
    const bool rank_two = t.pick("yn") == 'y';
    const Value alpha = rank_two ? t.draw_scalar() : t.draw_scalar().real();
    shape.storage.real_diagonal = alpha != Value(0);
    const Matrix x = t.draw(shape.n, 1);
    const Matrix y = rank_two ? t.draw(shape.n, 1) : x;
    const Matrix a = t.draw_mirrored(shape.n, true);
    const Operand& in_x = t.store_vector(x, unless_zero(alpha));
    const Operand& in_y = t.store_vector(y, unless_zero(alpha));
    const Operand& in_a = t.store(a, Operand::output, shape.storage);
    Arguments arguments{t.layout(),  uplo(shape.half), size(shape.n), rank_two ? t.scalar(alpha) : t.real(alpha),
                        in_x.data(), in_x.step()};
    if (rank_two) arguments = arguments + Arguments{in_y.data(), in_y.step()};
    if (!t.call(shape.mirrored_prefix(t) + (rank_two ? "r2" : "r"), arguments + shape.pass(in_a))) return;
    const Exact first = updated(alpha, x, y.op('C'), 1, a);
    t.expect(in_a, rank_two ? plus(first, times(std::conj(alpha), product(y, x.op('C')))) : first, 4);
}

}  // namespace

std::vector<Model> level2_models() {
    return {{"gemv", general<Storage::full>, 2},
            {"gbmv", general<Storage::band>, 2},
            {"symv", mirrored<Storage::full>, 2},
            {"sbmv", mirrored<Storage::band>, 2},
            {"spmv", mirrored<Storage::packed>, 2},
            {"trmv_trsv", triangular<Storage::full>, 2},
            {"tbmv_tbsv", triangular<Storage::band>, 2},
            {"tpmv_tpsv", triangular<Storage::packed>, 2},
            {"ger", ger, 2},
            {"syr_syr2", rank_update<Storage::full>, 2},
            {"spr_spr2", rank_update<Storage::packed>, 2}};
}

}  // namespace test
