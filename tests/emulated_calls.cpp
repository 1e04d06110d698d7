// Small and packed products in every precision, and a call into each other kernel file, for an emulated older CPU.
#include <hpcblas/blas.h>
#include <hpcblas/control.h>

#include <algorithm>
#include <complex>
#include <cstdio>
#include <vector>

namespace {

template <class T>
bool is_right(auto gemm, auto gemv, auto potrf, auto axpy) {
    bool right = true;
    for (const int n : {3, 13, 310}) {
        const std::size_t size = std::size_t(n) * n;
        // Some emulators read the masked-off lanes of a load, so there is room after each array.
        const std::vector<T> ones(size + 16, 1);
        std::vector<T> c(size + 16);
        const T zero = 0;
        const int unit = 1;
        const int diagonal = n + 1;
        int info = -1;
        gemm("T", "T", &n, &n, &n, ones.data(), ones.data(), &n, ones.data(), &n, &zero, c.data(), &n);
        right = right && std::size_t(std::count(c.begin(), c.end(), T(n))) == size;
        std::vector<T> y(n + 16);
        gemv("N", &n, &n, ones.data(), c.data(), &n, ones.data(), &unit, &zero, y.data(), &unit);
        axpy(&n, ones.data(), ones.data(), &unit, y.data(), &unit);
        axpy(&n, ones.data(), y.data(), &unit, c.data(), &diagonal);
        potrf("L", &n, c.data(), &n, &info);
        right = right && y[n - 1] == T(n * n + 1) && info == 0;
    }
    return right;
}

}  // namespace

int main() {
    const bool right = is_right<float>(sgemm_, sgemv_, spotrf_, saxpy_) &&
                       is_right<double>(dgemm_, dgemv_, dpotrf_, daxpy_) &&
                       is_right<std::complex<float>>(cgemm_, cgemv_, cpotrf_, caxpy_) &&
                       is_right<std::complex<double>>(zgemm_, zgemv_, zpotrf_, zaxpy_);
    std::printf("%s: %s\n", hpcblas_get_kernel_set(), right ? "right" : "wrong");
}
