// What Netlib's LAPACK needs in place of libgfortran, and in place of its own LAPACKE_xerbla. All can be replaced,
// since a static link may bring the real ones.
#include <cstdio>
#include <cstring>
#include <ctime>

#include "kernels/scalar.hpp"
#include HPC_FORMAT_HEADER

#pragma GCC visibility push(default)
extern "C" {

void xerbla_(const char* routine, const int* position, std::size_t routine_length);

// NOLINTNEXTLINE(bugprone-reserved-identifier): gfortran's name for the operator //
HPC_REPLACEABLE [[gnu::visibility("hidden")]] void _gfortran_concat_string(hpc::Index room, char* joined,
                                                                           hpc::Index first_length, const char* first,
                                                                           hpc::Index second_length,
                                                                           const char* second) {
    for (hpc::Index i = 0; i < room; ++i)
        joined[i] = i < first_length ? first[i] : i - first_length < second_length ? second[i - first_length] : ' ';
}

HPC_REPLACEABLE double dsecnd_() { return double(std::clock()) / CLOCKS_PER_SEC; }
HPC_REPLACEABLE float second_() { return float(dsecnd_()); }

HPC_REPLACEABLE void LAPACKE_xerbla(const char* routine, int info) {
    constexpr int first_memory_error = -1010;
    const int position = -info;
    if (info <= first_memory_error) std::fprintf(stderr, "hpcblas: %s: there is not enough memory\n", routine);
    else if (info < 0) xerbla_(routine, &position, std::strlen(routine));
}
}
#pragma GCC visibility pop
