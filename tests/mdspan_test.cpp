// Built only when MDSPAN_INCLUDE_DIR names the reference implementation, as in `./dev test --full`.
#include <experimental/mdspan>

#include "tests/support/rings.hpp"

namespace test {
namespace {

namespace md = std::experimental;
using Dynamic = md::dextents<int, 2>;

// Looks like plain memory by its types, but is not.
template <class T>
struct EveryOther : md::default_accessor<T> {
    T& access(T* data, std::size_t i) const { return data[2 * i]; }
};

static_assert(hpcblas::Matrix<md::mdspan<int, Dynamic>> && !hpcblas::Matrix<md::mdspan<int, md::dextents<int, 3>>>);
static_assert(hpcblas::detail::is_plain_memory<md::mdspan<double, Dynamic, md::layout_left>>);
static_assert(decltype(hpcblas::view(md::mdspan<int, md::extents<int, 2, 3>>(nullptr)))::static_cols == 3);

template <class T>
void check_mdspans() {
    std::mt19937 random(1);
    const auto a = draw_elements<T>(2000, random);
    auto b = draw_elements<T>(2000, random);
    auto c = draw_elements<T>(2000, random);
    const md::mdspan<const T, md::extents<std::size_t, 13, 7>> fixed(a.data());
    const md::mdspan<T, Dynamic, md::layout_left> left(b.data(), 7, 19);
    expect_multiply_add(fixed, left, md::mdspan<T, Dynamic>(c.data(), 13, 19));
    const md::layout_stride::mapping<Dynamic> apart(Dynamic(13, 19), std::array{2, 30});
    expect_multiply_add(fixed, left, md::mdspan<T, Dynamic, md::layout_stride>(c.data(), apart));
    const md::mdspan<T, Dynamic, md::layout_right, EveryOther<T>> sparse(b.data(), 7, 19);
    EXPECT_EQ(&hpcblas::view(sparse)(1, 1), &b[40]);
    expect_multiply_add(fixed, sparse, hpcblas::col_major(c.data(), 13, 19));
}

TEST(Mdspan, AnyLayoutAndAccessorIsAccepted) {
    check_mdspans<double>();
    check_mdspans<Quaternion>();
}

}  // namespace
}  // namespace test
