// gemm against OpenBLAS, at sizes that the plain loops would take too long over.
#include <dlfcn.h>
#include <gtest/gtest.h>

#include "tests/models/gemm.hpp"

namespace test {
namespace {

TEST(OpenBlas, AgreesOnGemm) {
    void* openblas = dlopen(OPENBLAS_LIBRARY, RTLD_NOW | RTLD_LOCAL);
    ASSERT_NE(openblas, nullptr) << dlerror();
    ASSERT_NE(dlsym(openblas, "dgemm_"), dlsym(RTLD_DEFAULT, "dgemm_"));
    for (unsigned seed = 0; seed < 24; ++seed) {
        const Conditions sizes{.smallest = 1, .largest = seed < 12 ? 100 : 900};
        Trial shapes("sdcz"[seed % 4], seed, sizes);
        const GemmCase g{shapes.draw_size(), shapes.draw_size(),   shapes.draw_size(),  shapes.pick("NTC"),
                         shapes.pick("NTC"), shapes.draw_scalar(), shapes.draw_scalar()};
        std::vector<Matrix> results;
        for (void* library : {openblas, static_cast<void*>(nullptr)}) {
            Trial trial(shapes.precision().letter, seed, {.library = library});
            const GemmOperands operands(trial, g);
            trial.call("?gemm", operands.gemm_arguments(trial));
            results.push_back(operands.in_c.read());
        }
        // Each is within gamma |A| |B| of the truth, and |A| |B| is at most the product of a row's and a column's
        // length.
        Trial trial(shapes.precision().letter, seed);
        const GemmOperands operands(trial, g);
        const auto lengths = [&](const Matrix& a) {
            return Matrix(a.rows(), 1, [&](Index i, Index) {
                long double squares = 0;
                for (Index p = 0; p < g.k; ++p) squares += magnitude(a(i, p)) * magnitude(a(i, p));
                return std::sqrt(squares);
            });
        };
        const Exact bound =
            updated(g.alpha, lengths(operands.a), lengths(operands.b.op('T')).op('T'), g.beta, operands.c);
        trial.expect(results[1], {results[0], bound.scale}, 2 * (g.k + 3));
    }
}

}  // namespace
}  // namespace test
