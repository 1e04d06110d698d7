// Each tiny order of LU, Cholesky and the inverse is compiled on its own, so each is tried, and the first one beyond.
#include <gtest/gtest.h>
#include <hpcblas/blas.h>

#include <complex>
#include <limits>
#include <random>
#include <span>
#include <tuple>
#include <vector>

using Getri = void(const int* n, void* a, const int* lda, const int* ipiv, void* work, const int* lwork, int* info);
extern "C" Getri sgetri_, dgetri_, cgetri_, zgetri_;

namespace test {
namespace {

template <class T>
class Tiny : public testing::Test {
protected:
    using R = decltype(std::abs(T{}));
    using Wide = std::complex<double>;
    using Square = std::vector<T>;  // by columns, with a spare row and a spare column

    static constexpr int most = 8;
    static constexpr int ld = most + 1;

    static constexpr auto of_precision(auto... routines) {
        return std::get<(sizeof(R) == 8) + 2 * (sizeof(T) > sizeof(R))>(std::tuple{routines...});
    }

    Square draw() {
        Square a(ld * ld);
        for (R& x : std::span(reinterpret_cast<R*>(a.data()), a.size() * (sizeof(T) > sizeof(R) ? 2 : 1)))
            x = std::uniform_real_distribution<R>(-1, 1)(random_);
        return a;
    }

    // The entries of the product are those wanted, to a few roundings of the largest sum.
    static void expect_product(int n, auto left, auto right, auto wanted) {
        double error = 0;
        double size = 0;
        for (int i = 0; i < n; ++i) {
            for (int j = 0; j < n; ++j) {
                Wide sum = -Wide(wanted(i, j));
                for (int p = 0; p < n; ++p) {
                    sum += Wide(left(i, p)) * Wide(right(p, j));
                    size = std::max(size, std::abs(Wide(left(i, p)) * Wide(right(p, j))));
                }
                error += std::abs(sum);
            }
        }
        EXPECT_LE(error, 4 * n * n * size * std::numeric_limits<R>::epsilon()) << "order " << n;
    }

    static auto entries(const Square& a) {
        return [&a](int i, int j) { return Wide(a[i + j * ld]); };
    }

private:
    std::mt19937 random_{1};
};

using Precisions = testing::Types<float, double, std::complex<float>, std::complex<double>>;
TYPED_TEST_SUITE(Tiny, Precisions);

TYPED_TEST(Tiny, LuHasTheBitsOfTheKernelThatAWiderMatrixGets) {
    const auto getrf = this->of_precision(sgetrf_, dgetrf_, cgetrf_, zgetrf_);
    for (int n = 1; n <= this->most; ++n) {
        auto square = this->draw();
        auto wide = square;
        std::vector<int> pivots(n), wide_pivots(n);
        const int cols = n + 1;
        int info = 0;
        getrf(&n, &n, square.data(), &this->ld, pivots.data(), &info);
        getrf(&n, &cols, wide.data(), &this->ld, wide_pivots.data(), &info);
        for (auto* each : {&square, &wide}) each->resize(n * this->ld);
        EXPECT_EQ(square, wide) << "order " << n;
        EXPECT_EQ(pivots, wide_pivots) << "order " << n;
    }
}

TYPED_TEST(Tiny, SystemsAreSolvedAndMatricesInverted) {
    const auto gesv = this->of_precision(sgesv_, dgesv_, cgesv_, zgesv_);
    const auto getri = this->of_precision(sgetri_, dgetri_, cgetri_, zgetri_);
    for (int n = 1; n <= this->most; ++n) {
        const auto a = this->draw();
        const auto b = this->draw();
        auto inverse = a, x = b, work = a;
        std::vector<int> pivots(n);
        int info = 0;
        gesv(&n, &n, inverse.data(), &this->ld, pivots.data(), x.data(), &this->ld, &info);
        this->expect_product(n, this->entries(a), this->entries(x), this->entries(b));
        getri(&n, inverse.data(), &this->ld, pivots.data(), work.data(), &n, &info);
        this->expect_product(n, this->entries(inverse), this->entries(a), [](int i, int j) { return i == j; });
    }
}

TYPED_TEST(Tiny, CholeskyFactorsEitherHalfAndNamesEachBadMinor) {
    const auto potrf = this->of_precision(spotrf_, dpotrf_, cpotrf_, zpotrf_);
    for (const char* uplo : {"L", "U"}) {
        const auto as_lower = [uplo](const auto& a, int i, int j) {
            return *uplo == 'L' ? TestFixture::entries(a)(i, j) : std::conj(TestFixture::entries(a)(j, i));
        };
        for (int n = 1; n <= this->most; ++n) {
            auto a = this->draw();
            for (int j = 0; j < n; ++j) a[j + j * this->ld] = 12;
            auto factor = a;
            int info = 0;
            potrf(uplo, &n, factor.data(), &this->ld, &info);
            const auto l = [&](int i, int j) { return i >= j ? as_lower(factor, i, j) : 0; };
            this->expect_product(
                n, l, [&](int i, int j) { return std::conj(l(j, i)); },
                [&](int i, int j) { return i >= j ? as_lower(a, i, j) : std::conj(as_lower(a, j, i)); });
            for (int bad = 0; bad < n; ++bad) {
                factor = a;
                factor[bad + bad * this->ld] = 0;
                potrf(uplo, &n, factor.data(), &this->ld, &info);
                EXPECT_EQ(info, bad + 1) << "order " << n;
            }
        }
    }
}

}  // namespace
}  // namespace test
