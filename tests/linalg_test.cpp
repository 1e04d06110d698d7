// hpcblas/linalg.hpp
#include "src/runtime/pool.hpp"
#include "tests/support/rings.hpp"

namespace test {
namespace {

using namespace hpcblas;

static_assert(Ring<int> && Ring<Quaternion> && !Ring<int*> && !Ring<std::string>);
static_assert(hpcblas::Matrix<Strided<const int>> && !hpcblas::Matrix<std::vector<int>>);

template <class T>
struct Problem {
    Problem(std::mt19937& random, std::size_t largest)
        : m(random() % largest),
          n(random() % largest),
          k(random() % largest),
          a(draw_elements<T>(4 * (m + 2) * (k + 2), random)),
          b(draw_elements<T>(4 * (k + 2) * (n + 2), random)),
          c(draw_elements<T>(4 * (m + 2) * (n + 2), random)) {}

    std::size_t m, n, k;
    std::vector<T> a, b, c;
};

// Row-major, column-major, a block of a larger matrix, every other element, or backwards.
template <class T>
Strided<T> draw_layout(T* data, std::size_t rows, std::size_t cols, std::mt19937& random) {
    switch (random() % 5) {
        case 0: return row_major(data, rows, cols);
        case 1: return col_major(data, rows, cols);
        case 2: return block(transpose(row_major(data, cols + 2, rows + 2)), 1, 2, rows, cols);
        case 3: return strided(data, rows, cols, 2, std::ptrdiff_t(2 * rows));
        default: return strided(data + rows * cols, rows, cols, -1, -std::ptrdiff_t(rows));
    }
}

Tiling draw_tiling(Extents extents, std::mt19937& random, int levels) {
    if (levels == 0 || random() % 5 == 0) return {};
    const auto axis = Axis(random() % 3);
    Tiling::Parts parts;
    for (std::size_t left = extents[axis]; left > 0; left -= extents[axis]) {
        extents[axis] = random() % (left + 1);
        parts.emplace_back(extents[axis], draw_tiling(extents, random, levels - 1));
    }
    return {axis, parts};
}

template <class T>
class AnyRing : public testing::Test {};
using Rings = testing::Types<int, Modular, MinPlus, Quaternion, float, std::complex<double>>;
TYPED_TEST_SUITE(AnyRing, Rings, );

TYPED_TEST(AnyRing, EveryLayoutAndEveryPartitionGiveTheExactProduct) {
    std::mt19937 random(1);
    for (int round = 0; round < 200; ++round) {
        Problem<TypeParam> p(random, round < 3 ? 330 : 40);
        const Extents whole{p.m, p.n, p.k};
        const Tiling tilings[] = {
            {}, draw_tiling(whole, random, 4), cache_blocking(whole, {5, 11, 7}), cache_oblivious(whole, 9)};
        expect_multiply_add(draw_layout(p.a.data(), p.m, p.k, random), draw_layout(p.b.data(), p.k, p.n, random),
                            draw_layout(p.c.data(), p.m, p.n, random), tilings[round < 3 ? 0 : round % 4]);
    }
}

template <class T>
class BlasType : public testing::Test {};
using BlasTypes = testing::Types<float, double, std::complex<float>, std::complex<double>>;
TYPED_TEST_SUITE(BlasType, BlasTypes, );

TYPED_TEST(BlasType, APackedOperandServesEitherSideInEveryLayout) {
    std::mt19937 random(2);
    for (int round = 0; round < 60; ++round) {
        Problem<TypeParam> p(random, 70);
        const auto a = draw_layout(p.a.data(), p.m, p.k, random);
        const auto b = draw_layout(p.b.data(), p.k, p.n, random);
        const auto c = draw_layout(p.c.data(), p.m, p.n, random);
        expect_product(a, b, c, [&, packed = pack_left(a)] { return multiply_add(packed, b, c); });
        expect_product(a, b, c, [&, packed = pack_right(b)] { return multiply_add(a, packed, c); });
    }
}

TEST(Linalg, TiledLayoutsReachTheTunedKernels) {
    std::mt19937 random(3);
    auto a = draw_elements<double>(std::size_t{530} * 520, random);
    auto b = draw_elements<double>(std::size_t{520} * 60, random);
    auto c = draw_elements<double>(std::size_t{530} * 60, random);
    hpc::take_widest_team();
    expect_multiply_add(tiled(a.data(), 530, 520, 16, 24), transpose(tiled(b.data(), 60, 520, 7, 0)),
                        tiled(c.data(), 530, 60, 32, 32));
    EXPECT_EQ(hpc::take_widest_team(), 2);
}

TEST(Linalg, TheTiledLayoutIsTileByTile) {
    const int data[] = {1, 2, 4, 5, 3, 6, 7, 8, 9};
    const auto m = tiled(data, 3, 3, 2, 2);
    for (int place = 0; place < 9; ++place) EXPECT_EQ(m(place / 3, place % 3), place + 1);
}

TEST(Linalg, AMatrixMayOwnItsElements) {
    struct Owning {
        std::vector<long> elements = {1, 2, 3, 4};
        static std::size_t rows() { return 2; }
        static std::size_t cols() { return 2; }
        long& operator()(std::size_t i, std::size_t j) { return elements[2 * i + j]; }
    } a, c;
    EXPECT_TRUE(multiply_add(a, transpose(a), c));
    EXPECT_EQ(c.elements, (std::vector<long>{6, 13, 14, 29}));
}

TEST(Linalg, ErrorsNameTheCauseAndWriteNothing) {
    const std::vector<double> ones(100, 1);
    std::vector<double> c = ones;
    const auto a = row_major(ones.data(), 4, 3);
    const auto b = row_major(ones.data(), 3, 5);
    const auto out = row_major(c.data(), 4, 5);
    EXPECT_STREQ(multiply_add(a, a, out).message(),
                 "multiply_add: the extents disagree: A is 4 x 3, B is 4 x 3, and C is 4 x 5");
    EXPECT_FALSE(multiply_add(a, b, transpose(out)));
    EXPECT_FALSE(multiply_add(pack_left(b), b, out));
    EXPECT_FALSE(multiply_add(a, b, out, Tiling(along_m, {{2, {}}, {2, Tiling(along_k, {{1, {}}, {1, {}}})}})));
    EXPECT_FALSE(multiply_add(a, b, out, Tiling(along_n, {{6, {}}, {SIZE_MAX, {}}})));
    EXPECT_EQ(c, ones);
}

}  // namespace
}  // namespace test
