// Each test here runs in a process of its own, which has not called the library before.
#pragma once

#include <cblas.h>
#include <gtest/gtest.h>
#include <hpcblas/control.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <functional>
#include <thread>

namespace test {

// The child must end by itself, in time, and with no failure.
inline void in_own_process(const std::function<void()>& body) {
    std::fflush(nullptr);
    const pid_t child = fork();
    if (child == 0) {
        alarm(240);
        body();
        std::fflush(nullptr);
        _exit(testing::Test::HasFailure() ? 1 : 0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
}

inline void clear_settings() {
    for (const char* name : {"HPCBLAS_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "GOTO_NUM_THREADS",
                             "OPENBLAS_DEFAULT_NUM_THREADS", "HPCBLAS_ARCH", "HPCBLAS_VERBOSE", "HPCBLAS_BLOCKS",
                             "HPCBLAS_STRASSEN", "HWLOC_SYNTHETIC"})
        unsetenv(name);
}

// The word after `key` in a file such as /proc/self/status.
inline std::string field(const std::string& key, const std::filesystem::path& path = "/proc/self/status") {
    std::ifstream file(path);
    std::string word;
    while (file >> word && word != key) {
    }
    file >> word;
    return word;
}

inline long mebibytes(const std::string& key) { return std::stol(field(key)) / 1024; }

inline std::vector<std::filesystem::path> workers() {
    std::vector<std::filesystem::path> found;
    for (const auto& task : std::filesystem::directory_iterator("/proc/self/task"))
        if (field("Name:", task.path() / "status") == "hpcblas-worker") found.push_back(task.path());
    return found;
}

// A product of constant matrices, whose result is exact.
class Square {
public:
    explicit Square(int order, double a = 1, double b = 2) : n_(order), a_(size(), a), b_(size(), b), c(size()) {}

    void multiply(double beta = 0, decltype(cblas_dgemm)* dgemm = cblas_dgemm) {
        dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, n_, n_, n_, 1, a_.data(), n_, b_.data(), n_, beta, c.data(),
              n_);
    }
    bool multiplies_rightly(decltype(cblas_dgemm)* dgemm = cblas_dgemm) {
        multiply(0, dgemm);
        return std::size_t(std::ranges::count(c, a_[0] * b_[0] * n_)) == size();
    }
    void set_corners(std::size_t place, double value) { a_[place] = b_[place] = value; }
    std::size_t size() const { return std::size_t(n_) * n_; }

private:
    int n_;
    std::vector<double> a_, b_;

public:
    std::vector<double> c;
};

// Keeps multiplying on another thread.
inline std::jthread keep_computing(int order) {
    return std::jthread([order](const std::stop_token& stop) {
        for (Square square(order); !stop.stop_requested();) EXPECT_TRUE(square.multiplies_rightly());
    });
}

}  // namespace test

#define HOST_TEST(suite, name)                                           \
    void suite##name();                                                  \
    TEST(suite, name) { clear_settings(), in_own_process(suite##name); } \
    void suite##name()
