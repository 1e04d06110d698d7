#include <gmock/gmock.h>

#include <map>

#include "tests/host/host.hpp"

namespace test {
namespace {

using Settings = std::map<std::string, std::string>;

// Checks what two calls print under these settings, and then anything else.
void with(
    const Settings& settings, const testing::Matcher<std::string>& printed,
    const std::function<void()>& check = [] {}) {
    clear_settings();
    in_own_process([&] {
        for (const auto& [name, value] : settings) setenv(name.c_str(), value.c_str(), 1);
        testing::internal::CaptureStderr();
        EXPECT_TRUE(Square(200).multiplies_rightly() && Square(3).multiplies_rightly());
        EXPECT_THAT(testing::internal::GetCapturedStderr(), printed);
        check();
    });
}

auto one_warning(const std::string& cause) {
    return testing::MatchesRegex("hpcblas: ignoring [^\n]*" + cause + "[^\n]*\n");
}
auto threads_are(int count) {
    return [count] { EXPECT_EQ(hpcblas_get_num_threads(), count); };
}

TEST(Settings, ThreadVariablesHaveAnOrder) {
    with({{"HPCBLAS_NUM_THREADS", " 3 "}, {"OPENBLAS_NUM_THREADS", "5"}, {"OMP_NUM_THREADS", "7"}}, "", threads_are(3));
    with({{"HPCBLAS_NUM_THREADS", ""}, {"OPENBLAS_NUM_THREADS", "+5"}, {"OMP_NUM_THREADS", "7"}}, "", threads_are(5));
    with({{"GOTO_NUM_THREADS", "5"}, {"OMP_NUM_THREADS", "7"}}, "", threads_are(5));
    with({{"OPENBLAS_DEFAULT_NUM_THREADS", "5"}}, "", threads_are(5));
    with({{"OPENBLAS_DEFAULT_NUM_THREADS", "5"}, {"OMP_NUM_THREADS", "7"}}, "", threads_are(7));
    with({{"OMP_NUM_THREADS", "4 ,2"}}, "", threads_are(4));
    for (const char* bad : {"0", "-2", "two", "2.5", "3x", "4,2", "99999999999999999999"})
        with({{"HPCBLAS_NUM_THREADS", bad}, {"OMP_NUM_THREADS", "7"}}, one_warning("HPCBLAS_NUM_THREADS.*whole number"),
             threads_are(7));
}

TEST(Settings, TheKernelSetIsNamedInAnyCase) {
    with({{"HPCBLAS_ARCH", " Portable\t"}}, "", [] { EXPECT_STREQ(hpcblas_get_kernel_set(), "portable"); });
    with({{"HPCBLAS_ARCH", "sse9"}}, one_warning("sse9.*portable, "));
}

TEST(Settings, VerbosePrintsOnce) {
    const auto report = testing::MatchesRegex(
        "hpcblas: version [^\n]*\nhpcblas: CPU: [^\n]*\nhpcblas: kernel set: [^\n]*\n"
        "(hpcblas: . blocks: mr=[^\n]*\n){4}hpcblas: threads: 2 .OMP_NUM_THREADS.\n");
    with({{"HPCBLAS_VERBOSE", "1"}, {"OMP_NUM_THREADS", "2"}}, report);
    with({{"HPCBLAS_VERBOSE", " TRUE"}, {"OMP_NUM_THREADS", "2"}}, report);
    with({{"HPCBLAS_VERBOSE", "0"}}, "");
    with({{"HPCBLAS_VERBOSE", "loud"}}, one_warning("0 or 1"));
}

TEST(Settings, StrassenTakesUpToTwoLevels) {
    with({{"HPCBLAS_STRASSEN", " 2"}}, "", [] { EXPECT_EQ(hpcblas_get_strassen(), 2); });
    with({{"HPCBLAS_STRASSEN", "3"}}, one_warning("0, 1 or 2"), [] { EXPECT_EQ(hpcblas_get_strassen(), 0); });
}

hpcblas_block_sizes blocks_of(char precision) {
    hpcblas_block_sizes sizes{};
    EXPECT_EQ(hpcblas_get_block_sizes(precision, &sizes), 0);
    return sizes;
}

TEST(Settings, BlocksAreAppliedWhollyOrNotAtAll) {
    with({{"HPCBLAS_BLOCKS", "kc=50, D.KC = 77 ,z.mc=9,d.nc=13"}}, "", [] {
        EXPECT_EQ(blocks_of('s').kc, 50);
        EXPECT_EQ(blocks_of('D').kc, 77);
        EXPECT_EQ(blocks_of('z').mc % blocks_of('z').mr, 0);
        EXPECT_LT(blocks_of('d').nc, 13 + blocks_of('d').nr);
        EXPECT_TRUE(Square(700).multiplies_rightly());
        hpcblas_block_sizes sizes{};
        EXPECT_EQ(hpcblas_get_block_sizes('x', &sizes), -1);
        EXPECT_EQ(hpcblas_get_block_sizes('d', nullptr), -1);
    });
    const auto unchanged = [] { EXPECT_NE(blocks_of('d').kc, 77); };
    for (const char* bad : {"d.kc=77,mr=8", "d.kc=77,q.kc=64", "d.kc=77,nc", "384,160,3072"})
        with({{"HPCBLAS_BLOCKS", bad}}, one_warning("expected items such as"), unchanged);
    for (const char* bad : {"d.kc=77,mc=0", "kc=-4", "nc=1000000"})
        with({{"HPCBLAS_BLOCKS", bad}}, one_warning("must be from 8"), unchanged);
    with({{"HPCBLAS_BLOCKS", "kc=50,rate.speed=3"}}, one_warning("names that hpcblas tune prints"), unchanged);
    with({{"HPCBLAS_BLOCKS", "kc=50,rate.pack=0"}}, one_warning("from 1 to"), unchanged);
    with({{"HPCBLAS_BLOCKS", " Rate.Pack = 350 "}}, "", [] {
        hpcblas_get_kernel_set();
        EXPECT_EQ(hpc::dispatch.tuning.rates.pack, 3.5);
    });
}

}  // namespace
}  // namespace test
