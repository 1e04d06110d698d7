// Where rounding decides what a factorization reports, hpcblas reports what Netlib's LAPACK does.
#include <dlfcn.h>
#include <gtest/gtest.h>
#include <hpcblas/blas.h>

#include <cmath>
#include <random>

extern "C" void dgecon_(const char*, const int*, const double*, const int*, const double*, double*, double*, int*,
                        int*);

namespace {

// In a namespace of its own, where it is bound to Netlib's BLAS.
template <class Function>
Function* netlib(const char* name) {
    static void* const blas = dlmopen(LM_ID_NEWLM, NETLIB_BLAS, RTLD_NOW);
    Lmid_t space = 0;
    if (blas == nullptr || dlinfo(blas, RTLD_DI_LMID, &space) != 0) throw std::runtime_error(dlerror());
    return reinterpret_cast<Function*>(dlsym(dlmopen(space, NETLIB_LAPACK, RTLD_NOW), name));
}

template <class R, class Getrf>
bool is_flagged(Getrf* getrf, int n, std::vector<R> a) {
    std::vector<int> pivots(n);
    int info = 0;
    getrf(&n, &n, a.data(), &n, pivots.data(), &info);
    return info > 0;
}

template <class R, class Getrf>
void expect_the_same_matrices_flagged(Getrf* ours, const char* name) {
    Getrf* const theirs = netlib<Getrf>(name);
    std::mt19937 random(1);
    int flagged = 0;
    for (int trial = 0; trial < 1900; ++trial) {
        const int n = 2 + trial % 19;
        std::vector<R> a(std::size_t(n) * n);
        for (R& entry : a) entry = R(int(random() % 19) - 9);
        const std::size_t from = random() % n;
        const std::size_t to = (from + 1 + random() % (n - 1)) % n;
        for (int i = 0; i < n; ++i) a[i + to * n] = R(1 + trial / 19 % 2) * a[i + from * n];
        const bool is_singular = is_flagged(theirs, n, a);
        EXPECT_EQ(is_flagged(ours, n, a), is_singular) << "trial " << trial;
        flagged += is_singular ? 1 : 0;
    }
    EXPECT_GT(flagged, 500) << "the sample must have both kinds";
}

TEST(Netlib, TheSameSingularMatricesAreFlaggedUpToOrder20) {
    EXPECT_TRUE(is_flagged<double>(dgetrf_, 2, {1, 3, 2, 6}));
    expect_the_same_matrices_flagged<double>(dgetrf_, "dgetrf_");
    expect_the_same_matrices_flagged<float>(sgetrf_, "sgetrf_");
}

TEST(Netlib, CholeskyNamesTheSameMinorForANaN) {
    const auto info_of = [](auto* potrf, const char* uplo, int n, int i, int j) {
        std::vector<double> a(std::size_t(n) * n, 1);
        for (int d = 0; d < n; ++d) a[d + d * n] = n + 1;
        a[i + j * n] = a[j + i * n] = NAN;
        int info = 0;
        potrf(uplo, &n, a.data(), &n, &info);
        return info;
    };
    auto* const theirs = netlib<decltype(dpotrf_)>("dpotrf_");
    for (const char* uplo : {"L", "U"})
        for (const int n : {3, 40, 150})
            for (const auto& [i, j] : {std::pair{0, 0}, {n - 1, n - 1}, {n - 1, 0}, {n / 2, 1}})
                EXPECT_EQ(info_of(dpotrf_, uplo, n, i, j), info_of(theirs, uplo, n, i, j));
}

TEST(Netlib, FactorsWithANaNHaveNoConditionNumber) {
    const double factors[] = {2, 0.5, NAN, 1};
    const int n = 2;
    const double norm = 3;
    double rcond = 0;
    double work[8];
    int more[2];
    int info = 0;
    dgecon_("1", &n, factors, &n, &norm, &rcond, work, more, &info);
    EXPECT_TRUE(std::isnan(rcond));
    EXPECT_EQ(info, 1);
}

// Netlib would pass over it, unless it came first.
TEST(Netlib, ButANaNIsTakenAsThePivot) {
    double column[] = {1, 5, NAN};
    int rows = 3;
    int cols = 1;
    int pivot = 0;
    int info = 0;
    dgetrf_(&rows, &cols, column, &rows, &pivot, &info);
    EXPECT_EQ(pivot, 3);
}

}  // namespace
