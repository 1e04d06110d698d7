#pragma once

#include "tests/models/models.hpp"

namespace test {

struct GemmCase {
    Index m, n, k;
    char transa, transb;
    Value alpha, beta;
};

// The operands of C = alpha op(A) op(B) + beta C.
struct GemmOperands {
    GemmOperands(Trial& t, const GemmCase& g, Storage c_storage = {})
        : g(g),
          a(t.draw(g.m, g.k)),
          b(t.draw(g.k, g.n)),
          c(t.draw(g.m, g.n)),
          in_a(t.store(a.op(g.transa), unless_zero(g.alpha))),
          in_b(t.store(b.op(g.transb), unless_zero(g.alpha))),
          in_c(t.store(c, updated_by(g.beta), c_storage)) {}

    std::vector<Argument> after(const Trial& t, std::vector<Argument> head) const {
        head.insert(head.end(), {size(g.n), size(g.k), t.scalar(g.alpha), in_a.data(), in_a.step(), in_b.data(),
                                 in_b.step(), t.scalar(g.beta), in_c.data(), in_c.step()});
        return head;
    }
    std::vector<Argument> gemm_arguments(const Trial& t) const {
        return after(t, {t.layout(), trans(g.transa), trans(g.transb), size(g.m)});
    }
    Exact exact() const { return updated(g.alpha, a, b, g.beta, c); }
    // The k roundings of the sum, and one for each scalar that is not trivial.
    void check(const Trial& t) const {
        const Index scalars = (g.alpha == Value(1) ? 0 : 1) + (g.beta == Value(0) ? 0 : 2);
        t.expect(in_c, exact(), g.k + scalars);
    }

    GemmCase g;
    Matrix a, b, c;
    const Operand& in_a;
    const Operand& in_b;
    const Operand& in_c;
};

inline void check_gemm(Trial& t, const GemmCase& g, const std::string& routine = "?gemm") {
    const GemmOperands operands(t, g);
    if (t.call(routine, operands.gemm_arguments(t))) operands.check(t);
}

}  // namespace test
