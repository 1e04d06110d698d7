// Values at which libraries differ: NaN, infinity, subnormals, zero increments and huge offsets. The property tests
// cover unread operands, negative increments, guard pages and flags from unused storage.
#include <cblas.h>
#include <gtest/gtest.h>
#include <hpcblas/blas.h>
#include <hpcblas/ilp64.h>

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <complex>
#include <limits>
#include <numeric>
#include <vector>

#include "tests/support/guarded.hpp"
#include "tests/support/tuned.hpp"

// ilp64.h declares only LU and Cholesky.
extern "C" void dsyevr_64_(const char* job, ...);
extern "C" void dgelsd_64_(const std::int64_t* m, ...);

namespace test {
namespace {

using Doubles = std::vector<double>;
using Complex = std::complex<double>;
using Complexes = std::vector<Complex>;

constexpr double nan = std::numeric_limits<double>::quiet_NaN();
constexpr double inf = std::numeric_limits<double>::infinity();
constexpr double subnormal = 0x1p-1060;
constexpr int alarms = FE_INVALID | FE_OVERFLOW | FE_UNDERFLOW | FE_DIVBYZERO;

// The parameter is the length or order. Each case starts with no flag raised.
class Corner : public testing::TestWithParam<int> {
protected:
    void SetUp() override { std::feclearexcept(FE_ALL_EXCEPT); }

    // Calls check(x, increment, place), where x is all `rest` but for `value` at the start, middle or end.
    template <class Check>
    void with_one(double value, double rest, Check check) const {
        for (const int increment : {1, 2}) {
            for (const int place : {0, n / 2, n - 1}) {
                Doubles x(std::size_t(n) * increment, rest);
                x[std::size_t(place) * increment] = value;
                check(x, increment, place);
            }
        }
    }

    const int n = GetParam();
    const std::size_t area = std::size_t(n) * n;
};

TEST_P(Corner, ScalByZeroKeepsNaN) {
    for (const double value : {nan, inf}) {
        with_one(value, 1, [&](Doubles& x, int increment, int place) {
            cblas_dscal(n, 0, x.data(), increment);
            for (int i = 0; i < n; ++i) EXPECT_EQ(std::isnan(x[std::size_t(i) * increment]), i == place);
        });
    }
}

TEST_P(Corner, ARealFactorKeepsThePartsApart) {
    Complexes x(n, {inf, 1});
    cblas_zdscal(n, 2, x.data(), 1);
    EXPECT_EQ(x, Complexes(n, {inf, 2}));
    const Complexes zeros(area);
    const Complex one = 1;
    Complexes c(area, {inf, 1});
    cblas_zgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, n, n, &one, zeros.data(), n, zeros.data(), n, &one,
                c.data(), n);
    EXPECT_EQ(c, Complexes(area, {inf, 1}));
}

TEST_P(Corner, TheFirstNaNIsTheExtreme) {
    with_one(nan, 1, [&](Doubles& x, int increment, int place) {
        if (place > 0) x[0] = inf;
        if (place < n - 1) x[std::size_t(n - 1) * increment] = -std::nan("12345");
        EXPECT_EQ(cblas_idamax(n, x.data(), increment), place);
        EXPECT_EQ(cblas_idamin(n, x.data(), increment), place);
    });
    EXPECT_EQ(std::fetestexcept(alarms), 0);
}

TEST(Extreme, TheFirstOfEqualsWinsWhereverTheOthersLie) {
    constexpr int n = 1100;
    for (const double extreme : {2.0, nan}) {
        for (int place = 0; place < n; ++place) {
            const int shift = place % 5;
            Doubles reals(n + shift, 1);
            Complexes complexes(n + shift, {0.5, -0.5});
            for (int i = place; i < n; i += 97) {
                reals[shift + i] = -extreme;
                complexes[shift + i] = {i % 2 * extreme, (i % 2 - 1) * extreme};
            }
            ASSERT_EQ(cblas_idamax(n, reals.data() + shift, 1), place);
            ASSERT_EQ(cblas_izamax(n, complexes.data() + shift, 1), place);
        }
    }
}

TEST_P(Corner, Nrm2NeitherOverflowsNorUnderflows) {
    for (const double value : {0x1p1000, 0x1p520, 0x1p480, 0x1p-480, 0x1p-520, 0x1p-1000, 0.0}) {
        const Doubles x(n, value);
        EXPECT_NEAR(cblas_dnrm2(n, x.data(), 1), value * std::sqrt(n), value * 0x1p-45);
    }
    for (const float value : {0x1p120F, 0x1p65F, 0x1p50F, 0x1p-50F, 0x1p-65F, 0x1p-100F}) {
        const std::vector<float> x(n, value);
        EXPECT_NEAR(cblas_snrm2(n, x.data(), 1), value * std::sqrt(n), value * 0x1p-16);
    }
    for (const auto& [value, rest] : {std::pair{subnormal, 0.0}, {0x1p1023, 1.0}, {1.0, subnormal}, {inf, 1.0}})
        with_one(-value, rest, [&, want = value](Doubles& x, int increment, int) {
            EXPECT_EQ(cblas_dnrm2(n, x.data(), increment), want);
        });
    with_one(nan, inf,
             [&](Doubles& x, int increment, int) { EXPECT_TRUE(std::isnan(cblas_dnrm2(n, x.data(), increment))); });
    EXPECT_EQ(std::fetestexcept(alarms), 0);
}

TEST_P(Corner, AnIncrementOfZeroWorksInOrder) {
    double one = 3;
    Doubles many(n, 1);
    EXPECT_DOUBLE_EQ(cblas_dnrm2(n, &one, 0), 3 * std::sqrt(n));
    cblas_daxpy(n, 2, &one, 0, many.data(), 1);
    EXPECT_EQ(many, Doubles(n, 7));
    cblas_daxpy(n, 2, many.data(), 1, &one, 0);
    EXPECT_EQ(one, 3 + 14 * n);
    cblas_dswap(n, &one, 0, many.data(), 1);
    EXPECT_EQ(many[0], 3 + 14 * n);
    EXPECT_EQ(one, 7);
    cblas_dscal(n, 2, &one, 0);
    EXPECT_EQ(one, 7);
    EXPECT_EQ(cblas_dasum(n, &one, 0), 0);
    EXPECT_EQ(cblas_idamax(n, many.data(), -1), 0);
}

TEST_P(Corner, NaNTimesZeroIsNaN) {
    const Doubles a(area, nan);
    const Doubles zeros(area, 0);
    Doubles c(area);
    Doubles y(n);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, a.data(), n, zeros.data(), n, 0, c.data(), n);
    cblas_dgemv(CblasColMajor, CblasNoTrans, n, n, 1, a.data(), n, zeros.data(), 1, 0, y.data(), 1);
    Doubles shallow(area);
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n, n, 1, 1, a.data(), n, zeros.data(), 1, 0, shallow.data(),
                n);
    for (const Doubles& result : {c, y, shallow})
        EXPECT_TRUE(std::ranges::all_of(result, [](double v) { return std::isnan(v); }));
}

TEST_P(Corner, InfinityMeetsNoPaddingAndNoUnusedHalf) {
    const Doubles ones(area, 1);
    const Doubles infinite(area, inf);
    for (const auto trans : {CblasNoTrans, CblasTrans}) {
        for (const auto& [a, b] : {std::pair{ones.data(), infinite.data()}, {infinite.data(), ones.data()}}) {
            Doubles c(area);
            cblas_dgemm(CblasColMajor, trans, CblasNoTrans, n, n, n, 1, a, n, b, n, 0, c.data(), n);
            EXPECT_EQ(c, infinite);
            c.assign(b, b + area);
            cblas_dtrmm(CblasColMajor, CblasLeft, CblasLower, trans, CblasNonUnit, n, n, 1, a, n, c.data(), n);
            EXPECT_EQ(c, infinite);
            Doubles y[4] = {Doubles(n), Doubles(n), Doubles(n), Doubles(b, b + n)};
            cblas_dgemv(CblasColMajor, trans, n, n, 1, a, n, b, 1, 0, y[0].data(), 1);
            cblas_dgbmv(CblasColMajor, trans, n, n, n / 3, n / 4, 1, a, n, b, 1, 0, y[1].data(), 1);
            cblas_dsymv(CblasColMajor, CblasLower, n, 1, a, n, b, 1, 0, y[2].data(), 1);
            cblas_dtpmv(CblasColMajor, CblasUpper, trans, CblasNonUnit, n, a, y[3].data(), 1);
            for (const Doubles& result : y) EXPECT_EQ(result, Doubles(n, inf));
        }
    }
    EXPECT_EQ(std::fetestexcept(alarms), 0);
}

TEST_P(Corner, ASubnormalDiagonalIsDividedBy) {
    Doubles a(area);
    for (int j = 0; j < n; ++j) a[std::size_t(j) * (n + 1)] = subnormal;
    for (const auto uplo : {CblasUpper, CblasLower}) {
        for (const auto side : {CblasLeft, CblasRight}) {
            Doubles b(area, subnormal);
            cblas_dtrsm(CblasColMajor, side, uplo, CblasNoTrans, CblasNonUnit, n, n, 1, a.data(), n, b.data(), n);
            EXPECT_EQ(b, Doubles(area, 1));
        }
        Doubles x(n, subnormal);
        cblas_dtrsv(CblasColMajor, uplo, CblasTrans, CblasNonUnit, n, a.data(), n, x.data(), 1);
        EXPECT_EQ(x, Doubles(n, 1));
    }
    Doubles column(n, subnormal);
    const int one = 1;
    int pivot = 0;
    int info = -1;
    dgetrf_(&n, &one, column.data(), &n, &pivot, &info);
    EXPECT_EQ(std::count(column.begin(), column.end(), 1.0), n - 1);
}

TEST_P(Corner, AComplexDiagonalIsNeverSquaredOutOfRange) {
    for (const double size : {0x1p-1000, 0x1p-600, 0x1p-499, 1.0, 0x1p499, 0x1p600, 0x1p1000}) {
        Complexes a(area);
        for (int j = 0; j < n; ++j) a[std::size_t(j) * (n + 1)] = {size, -size};
        for (const auto trans : {CblasNoTrans, CblasTrans}) {
            Complexes x(n, 2 * size);
            cblas_ztrsv(CblasColMajor, CblasLower, trans, CblasNonUnit, n, a.data(), n, x.data(), 1);
            EXPECT_EQ(x, Complexes(n, {1, 1})) << size;
        }
    }
    EXPECT_EQ(std::fetestexcept(alarms), 0);
}

TEST_P(Corner, FactorizationsNameTheFirstBadPivot) {
    const int bad = n * 2 / 3;
    const auto diagonal_with = [&](double value) {
        Doubles a(area);
        for (int j = 0; j < n; ++j) a[std::size_t(j) * (n + 1)] = j == bad || j == n - 1 ? value : 4;
        return a;
    };
    std::vector<int> pivots(n);
    int info = 0;
    Doubles a = diagonal_with(0);
    dgetrf_(&n, &n, a.data(), &n, pivots.data(), &info);
    EXPECT_EQ(info, bad + 1);
    dtrtri_("U", "N", &n, a.data(), &n, &info);
    EXPECT_EQ(info, bad + 1);
    Doubles b(area, 1);
    dtrtrs_("L", "N", "N", &n, &n, a.data(), &n, b.data(), &n, &info);
    EXPECT_EQ(info, bad + 1);
    dgesv_(&n, &n, a.data(), &n, pivots.data(), b.data(), &n, &info);
    EXPECT_EQ(info, bad + 1);
    EXPECT_EQ(a, diagonal_with(0));
    EXPECT_EQ(b, Doubles(area, 1));
    for (const double value : {0.0, -1.0, nan}) {
        for (const char* uplo : {"U", "L"}) {
            a = diagonal_with(value);
            dpotrf_(uplo, &n, a.data(), &n, &info);
            EXPECT_EQ(info, bad + 1);
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Lengths, Corner, testing::Values(1, 7, 33, 150));

TEST(Corners, AnIncrementOfZeroIsNeverSplitAmongThreads) {
    const Doubles ones(1 << 20, 1);
    double total = 0;
    cblas_daxpy(int(ones.size()), 1, ones.data(), 1, &total, 0);
    EXPECT_EQ(total, double(ones.size()));
}

TEST(Corners, AnInfinityUnderASmallTriangleReachesOnlyItsOwnRows) {
    constexpr int cols = 41;
    for (int order = 2; order <= 9; ++order) {
        for (const auto half : {CblasLower, CblasUpper}) {
            const Doubles ones(std::size_t(order) * order, 1);
            Doubles b, expected;
            for (int j = 0; j < cols; ++j) {
                for (int i = 0; i < order; ++i) {
                    const int place = j % order;
                    const int terms = half == CblasLower ? i + 1 : order - i;
                    b.push_back(i == place ? inf : 1);
                    expected.push_back((half == CblasLower ? i >= place : i <= place) ? inf : 2 * terms);
                }
            }
            std::feclearexcept(FE_ALL_EXCEPT);
            cblas_dtrmm(CblasColMajor, CblasLeft, half, CblasNoTrans, CblasNonUnit, order, cols, 2, ones.data(), order,
                        b.data(), order);
            EXPECT_EQ(std::fetestexcept(alarms), 0) << order;
            EXPECT_EQ(b, expected) << order;
        }
    }
}

TEST(Corners, ColumnsThatAdvanceByTurnsAreEachUpdatedOnce) {
    const Retuned tuning(2);
    Retuned::shrink_the_machine();
    for (const auto& [m, n] : {std::pair{1501, 3}, {700, 21}}) {
        Doubles x(m), y(n), a(std::size_t(m) * n, 1), expected;
        std::iota(x.begin(), x.end(), 1);
        std::iota(y.begin(), y.end(), 1);
        for (const double factor : y)
            for (const double element : x) expected.push_back(1 + element * factor);
        cblas_dger(CblasColMajor, m, n, 1, x.data(), 1, y.data(), 1, a.data(), m);
        EXPECT_EQ(a, expected);
    }
}

TEST(Corners, OffsetsPassTwoToThe32) {
    constexpr int n = 5;
    constexpr int ld = std::numeric_limits<int>::max();
    const Guarded memory((std::size_t{ld} * (n - 1) + n) * sizeof(float), Guarded::at_end);
    auto* a = memory.data<float>();
    for (int j = 0; j < n; ++j) std::fill_n(a + std::size_t{ld} * j, n, float(j + 1));
    EXPECT_EQ(cblas_sdot(n, a, ld, a, -ld), 35);
    const std::vector<float> ones(std::size_t{n} * n, 1);
    std::vector<float> c(ones.size());
    cblas_sgemv(CblasColMajor, CblasNoTrans, n, n, 1, a, ld, ones.data(), 1, 0, c.data(), 1);
    EXPECT_EQ(c[0], 15);
    cblas_sgemm(CblasColMajor, CblasTrans, CblasNoTrans, n, n, n, 1, a, ld, a, ld, 0, c.data(), n);
    EXPECT_EQ(c.back(), 125);
    cblas_strmm(CblasColMajor, CblasRight, CblasUpper, CblasNoTrans, CblasUnit, n, n, 1, ones.data(), n, a, ld);
    EXPECT_EQ(a[std::size_t{ld} * (n - 1)], 15);
}

// Pages that are only read all map to one page of zeros, so this takes little memory.
TEST(Corners, ADimensionPassesTwoToThe31) {
    constexpr std::int64_t n = (std::int64_t{1} << 31) + 100;
    const Guarded memory(n * sizeof(float), Guarded::at_end);
    auto* x = memory.data<float>();
    prefer_huge_pages(x - (reinterpret_cast<std::uintptr_t>(x) % Guarded::page) / sizeof(float), n * sizeof(float));
    x[3] = 3;
    x[n - 2] = -4;
    const std::int64_t one = 1;
    EXPECT_EQ(isamax_64_(&n, x, &one), n - 1);
    float c = 0;
    cblas_sgemm_64(CblasColMajor, CblasTrans, CblasNoTrans, 1, 1, n, 1, x, n, x, n, 0, &c, 1);
    EXPECT_EQ(c, 25);
}

TEST(Corners, AFewEigenvaluesOfADiagonalMatrixAreExact) {
    const std::int64_t n = 30, first = 3, last = 4, room = 26 * n;
    for (const double size : {0.0, 0.1}) {
        Doubles a(n * n), values(n), z(n * n), work(room);
        for (std::int64_t i = 0; i < n; ++i) a[i + i * n] = size * double(n - i);
        std::vector<std::int64_t> support(2 * n), integers(room);
        std::int64_t found = 0, info = -1;
        const double unused = 0;
        dsyevr_64_("V", "I", "L", &n, a.data(), &n, &unused, &unused, &first, &last, &unused, &found, values.data(),
                   z.data(), &n, support.data(), work.data(), &room, integers.data(), &room, &info);
        EXPECT_EQ(std::tuple(info, found, values[0], values[1]), std::tuple(0, 2, size * first, size * last));
    }
}

TEST(Rotations, RotgScalesSafely) {
    struct Case {
        double a, b, r, c, s, z;
    };
    for (const double scale : {1.0, 0x1p1020, 0x1p-1022, subnormal}) {
        for (const Case& want : {Case{0, 0, 0, 1, 0, 0}, Case{-2, 0, -2, 1, 0, 0}, Case{0, -2, -2, 0, 1, 1},
                                 Case{-4, 3, -5, 0.8, -0.6, -0.6}, Case{3, -4, -5, -0.6, 0.8, -1 / 0.6}}) {
            Case got{want.a * scale, want.b * scale, 0, 0, 0, 0};
            cblas_drotg(&got.a, &got.b, &got.c, &got.s);
            EXPECT_DOUBLE_EQ(got.a, want.r * scale);
            EXPECT_DOUBLE_EQ(got.b, want.z);
            EXPECT_DOUBLE_EQ(got.c, want.c);
            EXPECT_DOUBLE_EQ(got.s, want.s);
        }
        Complex a = Complex(3, 4) * scale;
        Complex b = Complex(0, 12) * scale;
        Complex s;
        double c = 0;
        cblas_zrotg(&a, &b, &c, &s);
        EXPECT_DOUBLE_EQ(c, 5.0 / 13);
        EXPECT_LT(std::abs(s - Complex(9.6, -7.2) / 13.0), 1e-15);
        EXPECT_DOUBLE_EQ(a.real(), 7.8 * scale);
        EXPECT_DOUBLE_EQ(a.imag(), 10.4 * scale);
    }
}

TEST(Rotations, RotmgKeepsHThroughRepeatedRescaling) {
    for (const double weight : {1.0, 3e9, 3e-18, 1e40, 1e-40}) {
        for (const double y : {0.0, 0.5, 40.0}) {
            double d1 = weight;
            double d2 = weight / 3;
            double top = 5;
            double parameters[5] = {};
            cblas_drotmg(&d1, &d2, &top, y, parameters);
            double rotated[] = {5, y};
            cblas_drotm(1, rotated, 1, rotated + 1, 1, parameters);
            EXPECT_NEAR(rotated[0] / top, 1, 1e-15);
            EXPECT_NEAR(rotated[1] / top, 0, 1e-15);
            EXPECT_NEAR(d1 * top * top / (weight * 25 + weight / 3 * y * y), 1, 1e-15);
        }
    }
}

// NumPy's query passes a pointer that it has not set.
TEST(UnreadScalars, AQueryDoesNotReadRcond) {
    const std::int64_t n = 3, query = -1;
    std::int64_t integers = 0, info = 1;
    double size = 0;
    dgelsd_64_(&n, &n, &n, nullptr, &n, nullptr, &n, nullptr, nullptr, nullptr, &size, &query, &integers, &info);
    EXPECT_EQ(info, 0);
    EXPECT_GE(size, 12 * n);
}

TEST(UnreadScalars, AllEigenvaluesNeedNoBounds) {
    const std::int64_t n = 2, room = 100;
    const double tolerance = 0;
    Doubles a = {2, 0, 0, 1}, values(n), work(room);
    std::int64_t found = 0, supports[2 * n], integers[room], info = 1;
    dsyevr_64_("N", "A", "L", &n, a.data(), &n, nullptr, nullptr, nullptr, nullptr, &tolerance, &found, values.data(),
               nullptr, &n, supports, work.data(), &room, integers, &room, &info);
    EXPECT_EQ(info, 0);
    EXPECT_EQ(values, (Doubles{1, 2}));
}

}  // namespace
}  // namespace test
