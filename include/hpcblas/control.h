/* hpcblas's own settings. Any thread may call these at any time. */
#ifndef HPCBLAS_CONTROL_H
#define HPCBLAS_CONTROL_H

#ifdef __cplusplus
extern "C" {
#endif

/* The most threads that a call may use. A count of 0 or less restores the default. */
void hpcblas_set_num_threads(int count);

/* The same for calls from this thread alone, overriding the process's count. A count of 0 or less removes the override.
   Returns the previous override, or 0, so that it can be restored. */
int hpcblas_set_num_threads_local(int count);

/* The count in force for this thread. */
int hpcblas_get_num_threads(void);

/* This thread's override, or 0. */
int hpcblas_get_num_threads_local(void);

/* Such as "0.1.0". */
const char* hpcblas_get_version(void);

/* "portable", "avx2", "avx512" or "neon". */
const char* hpcblas_get_kernel_set(void);

typedef struct hpcblas_block_sizes {
    int mr, nr, kc, mc, nc;
} hpcblas_block_sizes;

/* For precision 's', 'd', 'c' or 'z'. Returns 0, or -1 with `sizes` untouched if an argument is bad. */
int hpcblas_get_block_sizes(char precision, hpcblas_block_sizes* sizes);

/* Levels of Strassen's method in large gemm calls: 0 (the default), 1 or 2. It has a weaker error bound, and may spread
   NaN and Inf. Returns 0, or -1 with nothing changed for any other value. */
int hpcblas_set_strassen(int levels);
int hpcblas_get_strassen(void);

/* Counts calls until the matching hpcblas_profile_stop. Profiles may overlap: the counters only ever grow, so read them
   before and after. */
void hpcblas_profile_start(void);
void hpcblas_profile_stop(void);

typedef struct hpcblas_profile_row {
    const char* routine; /* empty if it was never counted */
    double calls, seconds, flops;
} hpcblas_profile_row;

/* Rows are numbered from 0. Returns 0, or -1 past the last. */
int hpcblas_profile_read(int index, hpcblas_profile_row* row);

/* The same for the LAPACK routines that were passed on to another library. Their seconds leave out the calls that came
   back to hpcblas, and their flops are 0. */
int hpcblas_profile_read_passed_on(int index, hpcblas_profile_row* row);

/* The path of each other BLAS or LAPACK library that has been seen in the process, from 0, and then NULL. */
const char* hpcblas_other_library(int index);

#ifdef __cplusplus
}
#endif

#endif
