// Multiplies before main and after it. The exit status says whether both were right.
#include <cblas.h>
#include <unistd.h>

#include <vector>

namespace {

void multiply_or_fail() {
    constexpr int n = 400;
    const std::vector<double> ones(std::size_t{n} * n, 1);
    std::vector<double> c(ones.size());
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, ones.data(), n, ones.data(), n, 0, c.data(), n);
    if (c != std::vector<double>(c.size(), n)) _exit(1);
}

const struct BeforeAndAfter {
    BeforeAndAfter() { multiply_or_fail(); }
    ~BeforeAndAfter() {
        multiply_or_fail();
        _exit(0);
    }
} before_and_after;

}  // namespace

int main() { return 2; }
