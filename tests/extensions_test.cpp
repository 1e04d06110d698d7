// Routines whose arguments do not fit a Trial: in-place copies, batches, row exchanges and packed buffers.
#include <cblas.h>
#include <gtest/gtest.h>
#include <hpcblas/blas.h>

#include <numeric>

#include "src/level3/rearrange.hpp"
#include "tests/support/trial.hpp"
#include "tests/support/tuned.hpp"

namespace test {
namespace {

using Doubles = std::vector<double>;

Doubles counting(std::size_t size) {
    Doubles values(size);
    std::iota(values.begin(), values.end(), 1.0);
    return values;
}

TEST(Imatcopy, AgreesWithOmatcopy) {
    for (unsigned seed = 0; seed < 300; ++seed) {
        Trial random('z', seed, {.smallest = 1, .largest = 70});
        const auto layout = random.is_row_major() ? CblasRowMajor : CblasColMajor;
        const auto op = CBLAS_TRANSPOSE(trans(random.pick("NTCR")).number);
        const int m = int(random.draw_size());
        const int n = seed % 3 == 0 ? m : int(random.draw_size());
        const bool b_by_rows = random.is_row_major() != (op == CblasTrans || op == CblasConjTrans);
        const int lda = (random.is_row_major() ? n : m) + int(random.between(0, 2));
        const int ldb = (b_by_rows ? n : m) + int(random.between(0, 2));
        const double alpha[] = {seed % 2 == 0 ? 1.0 : 2.0, seed % 4 == 1 ? -3.0 : 0.0};
        Doubles a = counting(std::size_t{2} * 72 * 72);
        Doubles want(a.size(), NAN);
        cblas_zomatcopy(layout, op, m, n, alpha, a.data(), lda, want.data(), ldb);
        cblas_zimatcopy(layout, op, m, n, alpha, a.data(), lda, ldb);
        ASSERT_EQ(std::ranges::count_if(want, [](double v) { return !std::isnan(v); }), 2 * m * n);
        for (std::size_t i = 0; i < a.size(); ++i)
            ASSERT_TRUE(std::isnan(want[i]) || a[i] == want[i]) << "seed " << seed;
    }
}

TEST(Imatcopy, TransposesWithoutMemoryAndLeavesPaddingAlone) {
    for (Index shape = 0; shape < Index{7} * 7 * 3 * 3; ++shape) {
        const Index m = 1 + shape % 7;
        const Index n = 1 + shape / 7 % 7;
        const Index lda = m + shape / 49 % 3;
        const Index ldb = n + shape / 147;
        const Doubles before = counting(100);
        Doubles after = before;
        hpc::level3::transpose_by_cycles(m, n, after.data(), lda, ldb);
        for (Index place = 0; place < 100; ++place) {
            if (place % ldb < n && place / ldb < m) {
                ASSERT_EQ(after[place], before[place / ldb + place % ldb * lda]) << shape;
            } else if (place % lda >= m || place / lda >= n) {
                ASSERT_EQ(after[place], before[place]) << shape;
            }
        }
    }
}

class Batch : public testing::Test {
protected:
    static constexpr int members = 41;
    static constexpr int stride = 50 * 50;

    Batch() {
        for (double& value : inputs) value = std::sin(value);
        for (std::ptrdiff_t i = 0; i < members; ++i) {
            a.push_back(&inputs[i * stride]);
            b.push_back(&inputs[i * stride + 1]);
            c.push_back(&got[i * stride]);
        }
    }
    void compute_one_by_one(int first, int count, int g) {
        for (std::ptrdiff_t i = first; i < first + count; ++i)
            cblas_dgemm(CblasRowMajor, ops[g], CblasNoTrans, m[g], n[g], k[g], alpha[g], a[i], 50, b[i], 50, beta[g],
                        &want[i * stride], 50);
    }
    void compute_groups() {
        const CBLAS_TRANSPOSE none[] = {CblasNoTrans, CblasNoTrans, CblasNoTrans};
        cblas_dgemm_batch(CblasRowMajor, ops, none, m, n, k, alpha, a.data(), ld, b.data(), ld, beta, c.data(), ld, 3,
                          sizes);
    }

    Doubles inputs = counting(std::size_t{members} * stride + 1), got = counting(std::size_t{members} * stride),
            want = got;
    std::vector<const double*> a, b;
    std::vector<double*> c;
    CBLAS_TRANSPOSE ops[3] = {CblasTrans, CblasNoTrans, CblasNoTrans};
    int m[3] = {50, 9, 3}, n[3] = {40, 9, 50}, k[3] = {45, 9, 7}, ld[3] = {50, 50, 50}, sizes[3] = {30, 0, 11};
    double alpha[3] = {2, 1, -1}, beta[3] = {0, 1, 0.5};
};

TEST_F(Batch, GroupsRunInParallelWithTheBitsOfSingleCalls) {
    const Retuned tuning(3);
    Retuned::make_threads_cheap();
    compute_one_by_one(0, 30, 0);
    compute_one_by_one(30, 11, 2);
    hpc::take_widest_team();
    compute_groups();
    EXPECT_EQ(hpc::take_widest_team(), 3);
    EXPECT_EQ(got, want);
}

TEST_F(Batch, StridedMembersMatchSingleCallsInBothInterfaces) {
    compute_one_by_one(0, members, 0);
    cblas_dgemm_batch_strided(CblasRowMajor, ops[0], CblasNoTrans, m[0], n[0], k[0], alpha[0], a[0], 50, stride, b[0],
                              50, stride, beta[0], c[0], 50, stride, members);
    EXPECT_EQ(got, want);
    got = counting(got.size());
    dgemm_batch_strided_("n", "T", n, m, k, alpha, b[0], ld, &stride, a[0], ld, &stride, beta, got.data(), ld, &stride,
                         &members);
    EXPECT_EQ(got, want);
}

TEST_F(Batch, ABadLastGroupLeavesEveryOutputAlone) {
    k[2] = -1;
    compute_groups();
    EXPECT_EQ(take_complaint().position, 6);
    EXPECT_EQ(got, want);
}

TEST(Laswp, FollowsPivotsInEitherDirectionAndAtAnyIncrement) {
    const int n = 9;
    const int lda = 6;
    const int k1 = 2;
    const int k2 = 4;
    const auto exchanged = [&](std::vector<int> pivots, int increment) {
        Doubles a = counting(std::size_t{lda} * n);
        dlaswp_(&n, a.data(), &lda, &k1, &k2, pivots.data(), &increment);
        for (int i = 0; i < lda; ++i) EXPECT_EQ(a[i + lda * (n - 1)], a[i] + lda * (n - 1));
        return Doubles(a.begin(), a.begin() + lda);
    };
    EXPECT_EQ(exchanged({0, 3, 6, 1}, 1), (Doubles{4, 3, 6, 1, 5, 2}));
    EXPECT_EQ(exchanged({0, 3, 0, 6, 0, 1}, 2), (Doubles{4, 3, 6, 1, 5, 2}));
    EXPECT_EQ(exchanged({0, 3, 0, 6, 0, 1}, -2), (Doubles{4, 6, 2, 1, 5, 3}));
    EXPECT_EQ(exchanged({0, 3, 6, 1}, 0), counting(lda));
}

TEST(Prepacked, ASizeThatWouldWrapIsRefused) {
    EXPECT_EQ(cblas_zgemm_pack_get_size(CblasAMatrix, 1 << 30, 1, 1 << 30), 0U);
    EXPECT_EQ(take_complaint().position, 4);
    EXPECT_GT(cblas_sgemm_pack_get_size(CblasBMatrix, 1, 1 << 29, 1 << 29), std::size_t{1} << 60);
}

TEST(SignedExtremes, TheSignCounts) {
    const double x[] = {-9, 0, 2, 0, 5, 0, 5, 0, -9};
    const int n = 5;
    const int step = 2;
    EXPECT_EQ(cblas_idmax(n, x, step), 2U);
    EXPECT_EQ(idmin_(&n, x, &step), 1);
    EXPECT_EQ(dmax_(&n, x, &step), 5);
    EXPECT_EQ(dmin_(&n, x, &step), -9);
    EXPECT_EQ(cblas_izmin(4, x, 1), 1U) << "complex numbers have only magnitudes";
}

TEST(Prepacked, ABufferThatDoesNotFitIsRefused) {
    const Doubles a = counting(100);
    Doubles packed(cblas_dgemm_pack_get_size(CblasAMatrix, 5, 4, 3) / sizeof(double) + 1);
    Doubles c(100, 7);
    const auto position = [&](CBLAS_LAYOUT layout, int m, int n, int k, const double* buffer) {
        cblas_dgemm_compute(layout, CblasPacked, CblasNoTrans, m, n, k, buffer, 0, a.data(), 10, 0, c.data(), 10);
        return take_complaint().position;
    };
    EXPECT_EQ(position(CblasColMajor, 5, 4, 3, packed.data()), 7);
    cblas_dgemm_pack(CblasColMajor, CblasAMatrix, CblasNoTrans, 5, 4, 3, 1, a.data(), 10, packed.data());
    EXPECT_EQ(position(CblasColMajor, 6, 4, 3, packed.data()), 7);
    EXPECT_EQ(position(CblasColMajor, 5, 4, 2, packed.data()), 7);
    EXPECT_EQ(position(CblasRowMajor, 5, 4, 3, packed.data()), 7);
    EXPECT_EQ(position(CblasColMajor, 5, 4, 3, nullptr), 7);
    cblas_dgemm_compute(CblasColMajor, CblasNoTrans, CblasPacked, 4, 5, 3, a.data(), 10, packed.data(), 0, 0, c.data(),
                        10);
    EXPECT_EQ(take_complaint().position, 9);
    auto* single = reinterpret_cast<float*>(c.data());
    cblas_sgemm_compute(CblasColMajor, CblasPacked, CblasNoTrans, 5, 4, 3, reinterpret_cast<float*>(packed.data()), 0,
                        single, 10, 0, single, 10);
    EXPECT_EQ(take_complaint().position, 7);
    ++hpc::dispatch.identity;  // as in another process
    EXPECT_EQ(position(CblasColMajor, 5, 4, 3, packed.data()), 7);
    --hpc::dispatch.identity;
    EXPECT_EQ(c, Doubles(100, 7));
    EXPECT_EQ(position(CblasColMajor, 5, 9, 3, packed.data()), 0) << "any number of columns may follow";
    EXPECT_EQ(c[0], 1 * 1 + 11 * 2 + 21 * 3);
}

}  // namespace
}  // namespace test
