// Strassen's method without temporaries: packing forms the sums of blocks of A and B, and each tile is added to
// several blocks of C (Huang, Smith, Henry and van de Geijn, "Strassen's Algorithm Reloaded", 2016).
#include "src/level3/multiply.hpp"

namespace hpc::level3 {
namespace {

// The signs of the quadrants 11, 12, 21 and 22 in each of the seven products. In A and B the first sign is +1.
struct Recipe {
    int a[4], b[4], c[4];
};

constexpr Recipe recipes[] = {
    {{1, 0, 0, 1}, {1, 0, 0, 1}, {1, 0, 0, 1}},  {{0, 0, 1, 1}, {1, 0, 0, 0}, {0, 0, 1, -1}},
    {{1, 0, 0, 0}, {0, 1, 0, -1}, {0, 1, 0, 1}}, {{0, 0, 0, 1}, {1, 0, -1, 0}, {-1, 0, -1, 0}},
    {{1, 1, 0, 0}, {0, 0, 0, 1}, {-1, 1, 0, 0}}, {{1, 0, -1, 0}, {1, 1, 0, 0}, {0, 0, 0, -1}},
    {{0, 1, 0, -1}, {0, 0, 1, 1}, {1, 0, 0, 0}},
};

// Replaces each block of a sum by its signed quadrants, which lie `down` and `right` of each other.
BlockSum refine(const BlockSum& sum, const int (&signs)[4], Index down, Index right) {
    BlockSum refined{};
    for (int term = 0; term < sum.count; ++term) {
        for (int quadrant = 0; quadrant < 4; ++quadrant) {
            if (signs[quadrant] == 0) continue;
            refined.offsets[refined.count] = sum.offsets[term] + quadrant / 2 * down + quadrant % 2 * right;
            refined.signs[refined.count++] = sum.signs[term] * signs[quadrant];
        }
    }
    return refined;
}

template <class T>
void recurse(Product<T> p, const BlockSums& sums, int levels) {
    p.sums = &sums;
    if (levels == 0) return multiply_planned(p);
    p = p.block({0, p.m() / 2}, {0, p.n() / 2}, {0, p.k() / 2});
    for (const Recipe& recipe : recipes) {
        recurse(p,
                {refine(sums.a, recipe.a, p.m() * p.a.matrix.row_step, p.k() * p.a.matrix.col_step),
                 refine(sums.b, recipe.b, p.k() * p.b.matrix.col_step, p.n() * p.b.matrix.row_step),
                 refine(sums.c, recipe.c, p.m(), p.n() * p.c.col_step)},
                levels - 1);
    }
}

}  // namespace

template <class T>
void multiply_by_strassen(const Product<T>& p, int levels) {
    // Each level doubles the additions, so it needs blocks twice as large again to repay them.
    const Index shortest = min(p.m(), min(p.n(), p.k()));
    while (levels > 0 && shortest < Index{dispatch.tuning.costs.strassen_order} << 2 * (levels - 1)) --levels;
    if (levels == 0 || p.alpha == T(0)) return multiply(p);

    scale(p.beta, p.c);
    Product<T> sum = p;
    sum.beta = 1;
    const Index m = p.m() >> levels << levels;
    const Index n = p.n() >> levels << levels;
    const Index k = p.k() >> levels << levels;
    recurse(sum.block({0, m}, {0, n}, {0, k}), {one_block, one_block, one_block}, levels);
    // What does not divide evenly is a thin fringe of ordinary products.
    multiply_planned(sum.block({0, m}, {0, n}, {k, p.k()}));
    multiply_planned(sum.block({m, p.m()}, {0, n}, {0, p.k()}));
    multiply_planned(sum.block({0, p.m()}, {n, p.n()}, {0, p.k()}));
}

template void multiply_by_strassen(const Product<float>&, int);
template void multiply_by_strassen(const Product<double>&, int);
template void multiply_by_strassen(const Product<Complex<float>>&, int);
template void multiply_by_strassen(const Product<Complex<double>>&, int);

}  // namespace hpc::level3
