// The arguments of a gemm, which its relatives share.
#pragma once

#include "src/abi/call.hpp"
#include "src/level3/multiply.hpp"

namespace hpc::abi {

// op(A), which is rows x cols.
template <class T>
HPC_INLINE level3::Operand<T> operand_of(const T* a, Index rows, Index cols, Index lda, Layout layout, Trans trans) {
    return {matrix_of(a, rows, cols, lda, by_rows(layout, trans)), conjugates(trans)};
}

struct GemmShape {
    Layout layout;
    Trans transa, transb;
    Index m, n, k, lda, ldb, ldc;

    HPC_INLINE bool has_bad_sizes(const Checks<>& bad, const char* m_name = "m") const {
        return bad.option("transa", transa) || bad.option("transb", transb) || bad.size(m_name, m) ||
               bad.size("n", n) || bad.size("k", k);
    }
    HPC_INLINE bool is_bad(const Checks<>& bad, const char* m_name = "m") const {
        return has_bad_sizes(bad, m_name) || bad.leading("lda", lda, m, k, by_rows(layout, transa)) ||
               bad.leading("ldb", ldb, k, n, by_rows(layout, transb)) || bad.leading("ldc", ldc, m, n, by_rows(layout));
    }

    template <class T>
    HPC_INLINE level3::Product<T> product(T alpha, level3::Operand<T> a, level3::Operand<T> b, T beta, T* c,
                                          Band band = {}) const {
        if (by_rows(layout)) return {alpha, b, a, beta, column_major(c, n, m, ldc), band.transposed()};
        return {alpha, a, b, beta, column_major(c, m, n, ldc), band};
    }
    template <class T>
    HPC_INLINE level3::Product<T> product(T alpha, const T* a, const T* b, T beta, T* c, Band band = {}) const {
        return product(alpha, operand_of(a, m, k, lda, layout, transa),
                       operand_of(b, k, n, ldb, layout, transb).transposed(), beta, c, band);
    }
};

}  // namespace hpc::abi
