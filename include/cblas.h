/* The C interface to the BLAS, with OpenBLAS's extensions and MKL's pre-packed gemm. Complex data is passed by address,
   as a real part followed by an imaginary part. */
#ifndef CBLAS_H
#define CBLAS_H

#include "openblas_config.h"

#ifdef __cplusplus
extern "C" {
#endif

#define CBLAS_INDEX size_t
#define CBLAS_INT int
#define CBLAS_IFMT "d"
#define OPENBLAS_CONST const

/* In C++ any int is a value of these types, so that a bad one can be passed and reported. */
#ifdef __cplusplus
#define HPCBLAS_ENUM(name) enum name : int
#else
#define HPCBLAS_ENUM(name) enum name
#endif
typedef HPCBLAS_ENUM(CBLAS_LAYOUT){CblasRowMajor = 101, CblasColMajor = 102} CBLAS_LAYOUT;
typedef HPCBLAS_ENUM(CBLAS_TRANSPOSE){CblasNoTrans = 111, CblasTrans = 112, CblasConjTrans = 113,
                                      CblasConjNoTrans = 114} CBLAS_TRANSPOSE;
typedef HPCBLAS_ENUM(CBLAS_UPLO){CblasUpper = 121, CblasLower = 122} CBLAS_UPLO;
typedef HPCBLAS_ENUM(CBLAS_DIAG){CblasNonUnit = 131, CblasUnit = 132} CBLAS_DIAG;
typedef HPCBLAS_ENUM(CBLAS_SIDE){CblasLeft = 141, CblasRight = 142} CBLAS_SIDE;
typedef HPCBLAS_ENUM(CBLAS_STORAGE){CblasPacked = 151} CBLAS_STORAGE;
typedef HPCBLAS_ENUM(CBLAS_IDENTIFIER){CblasAMatrix = 161, CblasBMatrix = 162} CBLAS_IDENTIFIER;
#undef HPCBLAS_ENUM
/* A macro, so that "enum CBLAS_ORDER" works too. */
#define CBLAS_ORDER CBLAS_LAYOUT

/* Called with the position of a bad argument. A program may define its own. */
void cblas_xerbla(blasint position, const char* routine, const char* format, ...);
void cblas_xerbla_64(int64_t position, const char* routine, const char* format, ...);

/* Installs a handler that comes before the program's xerbla_, and returns the previous one. NULL removes it. */
#ifndef OPENBLAS_XERBLA_HANDLER_DEFINED
#define OPENBLAS_XERBLA_HANDLER_DEFINED
typedef void (*openblas_xerbla_handler)(const char* routine, const blasint* position, size_t routine_length);
#endif
openblas_xerbla_handler openblas_set_xerbla(openblas_xerbla_handler handler);

/* Thread limits reach hpcblas and any OpenBLAS in the process. */
#define OPENBLAS_SEQUENTIAL 0
#define OPENBLAS_THREAD 1
#define OPENBLAS_OPENMP 2
#ifdef OPENBLAS_OS_LINUX
/* The last of the openblas_get_num_threads() threads is the calling one. Each returns 0 if it worked. */
int openblas_setaffinity(int thread, size_t bytes, cpu_set_t* cpus);
int openblas_getaffinity(int thread, size_t bytes, cpu_set_t* cpus);
#endif
/* The callback must call do_job(i, (char*)jobs + i * job_bytes, extra) for each i, on any threads, and wait. */
typedef void (*openblas_dojob_callback)(int i, void* job, int extra);
typedef void (*openblas_threads_callback)(int wait, openblas_dojob_callback do_job, int count, size_t job_bytes,
                                          void* jobs, int extra);
void openblas_set_threads_callback_function(openblas_threads_callback callback);
void goto_set_num_threads(int count);
void openblas_set_num_threads(int count);
int openblas_set_num_threads_local(int count);
int openblas_get_num_threads(void);
int openblas_get_num_procs(void);
int openblas_get_parallel(void);
char* openblas_get_config(void);
char* openblas_get_corename(void);

/* Generated from src/abi/routines.txt by the build target update-headers. */
/* clang-format off */
void cblas_saxpy(blasint n, float alpha, const float* x, blasint incx, float* y, blasint incy);
void cblas_daxpy(blasint n, double alpha, const double* x, blasint incx, double* y, blasint incy);
void cblas_caxpy(blasint n, const void* alpha, const void* x, blasint incx, void* y, blasint incy);
void cblas_zaxpy(blasint n, const void* alpha, const void* x, blasint incx, void* y, blasint incy);
void cblas_saxpby(blasint n, float alpha, const float* x, blasint incx, float beta, float* y, blasint incy);
void cblas_daxpby(blasint n, double alpha, const double* x, blasint incx, double beta, double* y, blasint incy);
void cblas_caxpby(blasint n, const void* alpha, const void* x, blasint incx, const void* beta, void* y, blasint incy);
void cblas_zaxpby(blasint n, const void* alpha, const void* x, blasint incx, const void* beta, void* y, blasint incy);
void cblas_scopy(blasint n, const float* x, blasint incx, float* y, blasint incy);
void cblas_dcopy(blasint n, const double* x, blasint incx, double* y, blasint incy);
void cblas_ccopy(blasint n, const void* x, blasint incx, void* y, blasint incy);
void cblas_zcopy(blasint n, const void* x, blasint incx, void* y, blasint incy);
void cblas_sswap(blasint n, float* x, blasint incx, float* y, blasint incy);
void cblas_dswap(blasint n, double* x, blasint incx, double* y, blasint incy);
void cblas_cswap(blasint n, void* x, blasint incx, void* y, blasint incy);
void cblas_zswap(blasint n, void* x, blasint incx, void* y, blasint incy);
void cblas_sscal(blasint n, float alpha, float* x, blasint incx);
void cblas_dscal(blasint n, double alpha, double* x, blasint incx);
void cblas_cscal(blasint n, const void* alpha, void* x, blasint incx);
void cblas_zscal(blasint n, const void* alpha, void* x, blasint incx);
void cblas_csscal(blasint n, float alpha, void* x, blasint incx);
void cblas_zdscal(blasint n, double alpha, void* x, blasint incx);
void cblas_srot(blasint n, float* x, blasint incx, float* y, blasint incy, float c, float s);
void cblas_drot(blasint n, double* x, blasint incx, double* y, blasint incy, double c, double s);
void cblas_csrot(blasint n, void* x, blasint incx, void* y, blasint incy, float c, float s);
void cblas_zdrot(blasint n, void* x, blasint incx, void* y, blasint incy, double c, double s);
void cblas_srotg(float* a, float* b, float* c, float* s);
void cblas_drotg(double* a, double* b, double* c, double* s);
void cblas_crotg(void* a, void* b, float* c, void* s);
void cblas_zrotg(void* a, void* b, double* c, void* s);
void cblas_srotm(blasint n, float* x, blasint incx, float* y, blasint incy, const float* param);
void cblas_drotm(blasint n, double* x, blasint incx, double* y, blasint incy, const double* param);
void cblas_srotmg(float* d1, float* d2, float* x1, float y1, float* param);
void cblas_drotmg(double* d1, double* d2, double* x1, double y1, double* param);
float cblas_sdot(blasint n, const float* x, blasint incx, const float* y, blasint incy);
double cblas_ddot(blasint n, const double* x, blasint incx, const double* y, blasint incy);
openblas_complex_float cblas_cdotu(blasint n, const void* x, blasint incx, const void* y, blasint incy);
void cblas_cdotu_sub(blasint n, const void* x, blasint incx, const void* y, blasint incy, void* result);
openblas_complex_double cblas_zdotu(blasint n, const void* x, blasint incx, const void* y, blasint incy);
void cblas_zdotu_sub(blasint n, const void* x, blasint incx, const void* y, blasint incy, void* result);
openblas_complex_float cblas_cdotc(blasint n, const void* x, blasint incx, const void* y, blasint incy);
void cblas_cdotc_sub(blasint n, const void* x, blasint incx, const void* y, blasint incy, void* result);
openblas_complex_double cblas_zdotc(blasint n, const void* x, blasint incx, const void* y, blasint incy);
void cblas_zdotc_sub(blasint n, const void* x, blasint incx, const void* y, blasint incy, void* result);
double cblas_dsdot(blasint n, const float* x, blasint incx, const float* y, blasint incy);
float cblas_sdsdot(blasint n, float alpha, const float* x, blasint incx, const float* y, blasint incy);
float cblas_snrm2(blasint n, const float* x, blasint incx);
double cblas_dnrm2(blasint n, const double* x, blasint incx);
float cblas_scnrm2(blasint n, const void* x, blasint incx);
double cblas_dznrm2(blasint n, const void* x, blasint incx);
float cblas_sasum(blasint n, const float* x, blasint incx);
double cblas_dasum(blasint n, const double* x, blasint incx);
float cblas_scasum(blasint n, const void* x, blasint incx);
double cblas_dzasum(blasint n, const void* x, blasint incx);
CBLAS_INDEX cblas_isamax(blasint n, const float* x, blasint incx);
CBLAS_INDEX cblas_idamax(blasint n, const double* x, blasint incx);
CBLAS_INDEX cblas_icamax(blasint n, const void* x, blasint incx);
CBLAS_INDEX cblas_izamax(blasint n, const void* x, blasint incx);
float cblas_scabs1(const void* z);
double cblas_dcabs1(const void* z);
CBLAS_INDEX cblas_isamin(blasint n, const float* x, blasint incx);
CBLAS_INDEX cblas_idamin(blasint n, const double* x, blasint incx);
CBLAS_INDEX cblas_icamin(blasint n, const void* x, blasint incx);
CBLAS_INDEX cblas_izamin(blasint n, const void* x, blasint incx);
float cblas_samax(blasint n, const float* x, blasint incx);
double cblas_damax(blasint n, const double* x, blasint incx);
float cblas_scamax(blasint n, const void* x, blasint incx);
double cblas_dzamax(blasint n, const void* x, blasint incx);
float cblas_samin(blasint n, const float* x, blasint incx);
double cblas_damin(blasint n, const double* x, blasint incx);
float cblas_scamin(blasint n, const void* x, blasint incx);
double cblas_dzamin(blasint n, const void* x, blasint incx);
CBLAS_INDEX cblas_ismax(blasint n, const float* x, blasint incx);
CBLAS_INDEX cblas_idmax(blasint n, const double* x, blasint incx);
CBLAS_INDEX cblas_ismin(blasint n, const float* x, blasint incx);
CBLAS_INDEX cblas_idmin(blasint n, const double* x, blasint incx);
CBLAS_INDEX cblas_icmax(blasint n, const void* x, blasint incx);
CBLAS_INDEX cblas_izmax(blasint n, const void* x, blasint incx);
CBLAS_INDEX cblas_icmin(blasint n, const void* x, blasint incx);
CBLAS_INDEX cblas_izmin(blasint n, const void* x, blasint incx);
void cblas_caxpyc(blasint n, const void* alpha, const void* x, blasint incx, void* y, blasint incy);
void cblas_zaxpyc(blasint n, const void* alpha, const void* x, blasint incx, void* y, blasint incy);
float cblas_ssum(blasint n, const float* x, blasint incx);
double cblas_dsum(blasint n, const double* x, blasint incx);
float cblas_scsum(blasint n, const void* x, blasint incx);
double cblas_dzsum(blasint n, const void* x, blasint incx);
void cblas_sgemv(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE trans, blasint m, blasint n, float alpha, const float* a, blasint lda, const float* x, blasint incx, float beta, float* y, blasint incy);
void cblas_dgemv(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE trans, blasint m, blasint n, double alpha, const double* a, blasint lda, const double* x, blasint incx, double beta, double* y, blasint incy);
void cblas_cgemv(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE trans, blasint m, blasint n, const void* alpha, const void* a, blasint lda, const void* x, blasint incx, const void* beta, void* y, blasint incy);
void cblas_zgemv(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE trans, blasint m, blasint n, const void* alpha, const void* a, blasint lda, const void* x, blasint incx, const void* beta, void* y, blasint incy);
void cblas_sgbmv(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE trans, blasint m, blasint n, blasint kl, blasint ku, float alpha, const float* a, blasint lda, const float* x, blasint incx, float beta, float* y, blasint incy);
void cblas_dgbmv(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE trans, blasint m, blasint n, blasint kl, blasint ku, double alpha, const double* a, blasint lda, const double* x, blasint incx, double beta, double* y, blasint incy);
void cblas_cgbmv(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE trans, blasint m, blasint n, blasint kl, blasint ku, const void* alpha, const void* a, blasint lda, const void* x, blasint incx, const void* beta, void* y, blasint incy);
void cblas_zgbmv(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE trans, blasint m, blasint n, blasint kl, blasint ku, const void* alpha, const void* a, blasint lda, const void* x, blasint incx, const void* beta, void* y, blasint incy);
void cblas_ssymv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, blasint n, float alpha, const float* a, blasint lda, const float* x, blasint incx, float beta, float* y, blasint incy);
void cblas_dsymv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, blasint n, double alpha, const double* a, blasint lda, const double* x, blasint incx, double beta, double* y, blasint incy);
void cblas_chemv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, blasint n, const void* alpha, const void* a, blasint lda, const void* x, blasint incx, const void* beta, void* y, blasint incy);
void cblas_zhemv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, blasint n, const void* alpha, const void* a, blasint lda, const void* x, blasint incx, const void* beta, void* y, blasint incy);
void cblas_ssbmv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, blasint n, blasint k, float alpha, const float* a, blasint lda, const float* x, blasint incx, float beta, float* y, blasint incy);
void cblas_dsbmv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, blasint n, blasint k, double alpha, const double* a, blasint lda, const double* x, blasint incx, double beta, double* y, blasint incy);
void cblas_chbmv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, blasint n, blasint k, const void* alpha, const void* a, blasint lda, const void* x, blasint incx, const void* beta, void* y, blasint incy);
void cblas_zhbmv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, blasint n, blasint k, const void* alpha, const void* a, blasint lda, const void* x, blasint incx, const void* beta, void* y, blasint incy);
void cblas_sspmv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, blasint n, float alpha, const float* ap, const float* x, blasint incx, float beta, float* y, blasint incy);
void cblas_dspmv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, blasint n, double alpha, const double* ap, const double* x, blasint incx, double beta, double* y, blasint incy);
void cblas_chpmv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, blasint n, const void* alpha, const void* ap, const void* x, blasint incx, const void* beta, void* y, blasint incy);
void cblas_zhpmv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, blasint n, const void* alpha, const void* ap, const void* x, blasint incx, const void* beta, void* y, blasint incy);
void cblas_strmv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, blasint n, const float* a, blasint lda, float* x, blasint incx);
void cblas_dtrmv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, blasint n, const double* a, blasint lda, double* x, blasint incx);
void cblas_ctrmv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, blasint n, const void* a, blasint lda, void* x, blasint incx);
void cblas_ztrmv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, blasint n, const void* a, blasint lda, void* x, blasint incx);
void cblas_stbmv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, blasint n, blasint k, const float* a, blasint lda, float* x, blasint incx);
void cblas_dtbmv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, blasint n, blasint k, const double* a, blasint lda, double* x, blasint incx);
void cblas_ctbmv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, blasint n, blasint k, const void* a, blasint lda, void* x, blasint incx);
void cblas_ztbmv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, blasint n, blasint k, const void* a, blasint lda, void* x, blasint incx);
void cblas_stpmv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, blasint n, const float* ap, float* x, blasint incx);
void cblas_dtpmv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, blasint n, const double* ap, double* x, blasint incx);
void cblas_ctpmv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, blasint n, const void* ap, void* x, blasint incx);
void cblas_ztpmv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, blasint n, const void* ap, void* x, blasint incx);
void cblas_strsv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, blasint n, const float* a, blasint lda, float* x, blasint incx);
void cblas_dtrsv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, blasint n, const double* a, blasint lda, double* x, blasint incx);
void cblas_ctrsv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, blasint n, const void* a, blasint lda, void* x, blasint incx);
void cblas_ztrsv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, blasint n, const void* a, blasint lda, void* x, blasint incx);
void cblas_stbsv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, blasint n, blasint k, const float* a, blasint lda, float* x, blasint incx);
void cblas_dtbsv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, blasint n, blasint k, const double* a, blasint lda, double* x, blasint incx);
void cblas_ctbsv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, blasint n, blasint k, const void* a, blasint lda, void* x, blasint incx);
void cblas_ztbsv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, blasint n, blasint k, const void* a, blasint lda, void* x, blasint incx);
void cblas_stpsv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, blasint n, const float* ap, float* x, blasint incx);
void cblas_dtpsv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, blasint n, const double* ap, double* x, blasint incx);
void cblas_ctpsv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, blasint n, const void* ap, void* x, blasint incx);
void cblas_ztpsv(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, CBLAS_DIAG diag, blasint n, const void* ap, void* x, blasint incx);
void cblas_sger(CBLAS_LAYOUT layout, blasint m, blasint n, float alpha, const float* x, blasint incx, const float* y, blasint incy, float* a, blasint lda);
void cblas_dger(CBLAS_LAYOUT layout, blasint m, blasint n, double alpha, const double* x, blasint incx, const double* y, blasint incy, double* a, blasint lda);
void cblas_cgeru(CBLAS_LAYOUT layout, blasint m, blasint n, const void* alpha, const void* x, blasint incx, const void* y, blasint incy, void* a, blasint lda);
void cblas_zgeru(CBLAS_LAYOUT layout, blasint m, blasint n, const void* alpha, const void* x, blasint incx, const void* y, blasint incy, void* a, blasint lda);
void cblas_cgerc(CBLAS_LAYOUT layout, blasint m, blasint n, const void* alpha, const void* x, blasint incx, const void* y, blasint incy, void* a, blasint lda);
void cblas_zgerc(CBLAS_LAYOUT layout, blasint m, blasint n, const void* alpha, const void* x, blasint incx, const void* y, blasint incy, void* a, blasint lda);
void cblas_ssyr(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, blasint n, float alpha, const float* x, blasint incx, float* a, blasint lda);
void cblas_dsyr(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, blasint n, double alpha, const double* x, blasint incx, double* a, blasint lda);
void cblas_cher(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, blasint n, float alpha, const void* x, blasint incx, void* a, blasint lda);
void cblas_zher(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, blasint n, double alpha, const void* x, blasint incx, void* a, blasint lda);
void cblas_sspr(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, blasint n, float alpha, const float* x, blasint incx, float* ap);
void cblas_dspr(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, blasint n, double alpha, const double* x, blasint incx, double* ap);
void cblas_chpr(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, blasint n, float alpha, const void* x, blasint incx, void* ap);
void cblas_zhpr(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, blasint n, double alpha, const void* x, blasint incx, void* ap);
void cblas_ssyr2(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, blasint n, float alpha, const float* x, blasint incx, const float* y, blasint incy, float* a, blasint lda);
void cblas_dsyr2(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, blasint n, double alpha, const double* x, blasint incx, const double* y, blasint incy, double* a, blasint lda);
void cblas_cher2(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, blasint n, const void* alpha, const void* x, blasint incx, const void* y, blasint incy, void* a, blasint lda);
void cblas_zher2(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, blasint n, const void* alpha, const void* x, blasint incx, const void* y, blasint incy, void* a, blasint lda);
void cblas_sspr2(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, blasint n, float alpha, const float* x, blasint incx, const float* y, blasint incy, float* ap);
void cblas_dspr2(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, blasint n, double alpha, const double* x, blasint incx, const double* y, blasint incy, double* ap);
void cblas_chpr2(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, blasint n, const void* alpha, const void* x, blasint incx, const void* y, blasint incy, void* ap);
void cblas_zhpr2(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, blasint n, const void* alpha, const void* x, blasint incx, const void* y, blasint incy, void* ap);
void cblas_sgemm(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE transa, CBLAS_TRANSPOSE transb, blasint m, blasint n, blasint k, float alpha, const float* a, blasint lda, const float* b, blasint ldb, float beta, float* c, blasint ldc);
void cblas_dgemm(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE transa, CBLAS_TRANSPOSE transb, blasint m, blasint n, blasint k, double alpha, const double* a, blasint lda, const double* b, blasint ldb, double beta, double* c, blasint ldc);
void cblas_cgemm(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE transa, CBLAS_TRANSPOSE transb, blasint m, blasint n, blasint k, const void* alpha, const void* a, blasint lda, const void* b, blasint ldb, const void* beta, void* c, blasint ldc);
void cblas_zgemm(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE transa, CBLAS_TRANSPOSE transb, blasint m, blasint n, blasint k, const void* alpha, const void* a, blasint lda, const void* b, blasint ldb, const void* beta, void* c, blasint ldc);
void cblas_cgemm3m(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE transa, CBLAS_TRANSPOSE transb, blasint m, blasint n, blasint k, const void* alpha, const void* a, blasint lda, const void* b, blasint ldb, const void* beta, void* c, blasint ldc);
void cblas_zgemm3m(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE transa, CBLAS_TRANSPOSE transb, blasint m, blasint n, blasint k, const void* alpha, const void* a, blasint lda, const void* b, blasint ldb, const void* beta, void* c, blasint ldc);
void cblas_sgemmtr(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE transa, CBLAS_TRANSPOSE transb, blasint n, blasint k, float alpha, const float* a, blasint lda, const float* b, blasint ldb, float beta, float* c, blasint ldc);
void cblas_dgemmtr(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE transa, CBLAS_TRANSPOSE transb, blasint n, blasint k, double alpha, const double* a, blasint lda, const double* b, blasint ldb, double beta, double* c, blasint ldc);
void cblas_cgemmtr(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE transa, CBLAS_TRANSPOSE transb, blasint n, blasint k, const void* alpha, const void* a, blasint lda, const void* b, blasint ldb, const void* beta, void* c, blasint ldc);
void cblas_zgemmtr(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE transa, CBLAS_TRANSPOSE transb, blasint n, blasint k, const void* alpha, const void* a, blasint lda, const void* b, blasint ldb, const void* beta, void* c, blasint ldc);
void cblas_sgemmt(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE transa, CBLAS_TRANSPOSE transb, blasint n, blasint k, float alpha, const float* a, blasint lda, const float* b, blasint ldb, float beta, float* c, blasint ldc);
void cblas_dgemmt(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE transa, CBLAS_TRANSPOSE transb, blasint n, blasint k, double alpha, const double* a, blasint lda, const double* b, blasint ldb, double beta, double* c, blasint ldc);
void cblas_cgemmt(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE transa, CBLAS_TRANSPOSE transb, blasint n, blasint k, const void* alpha, const void* a, blasint lda, const void* b, blasint ldb, const void* beta, void* c, blasint ldc);
void cblas_zgemmt(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE transa, CBLAS_TRANSPOSE transb, blasint n, blasint k, const void* alpha, const void* a, blasint lda, const void* b, blasint ldb, const void* beta, void* c, blasint ldc);
void cblas_ssymm(CBLAS_LAYOUT layout, CBLAS_SIDE side, CBLAS_UPLO uplo, blasint m, blasint n, float alpha, const float* a, blasint lda, const float* b, blasint ldb, float beta, float* c, blasint ldc);
void cblas_dsymm(CBLAS_LAYOUT layout, CBLAS_SIDE side, CBLAS_UPLO uplo, blasint m, blasint n, double alpha, const double* a, blasint lda, const double* b, blasint ldb, double beta, double* c, blasint ldc);
void cblas_csymm(CBLAS_LAYOUT layout, CBLAS_SIDE side, CBLAS_UPLO uplo, blasint m, blasint n, const void* alpha, const void* a, blasint lda, const void* b, blasint ldb, const void* beta, void* c, blasint ldc);
void cblas_zsymm(CBLAS_LAYOUT layout, CBLAS_SIDE side, CBLAS_UPLO uplo, blasint m, blasint n, const void* alpha, const void* a, blasint lda, const void* b, blasint ldb, const void* beta, void* c, blasint ldc);
void cblas_chemm(CBLAS_LAYOUT layout, CBLAS_SIDE side, CBLAS_UPLO uplo, blasint m, blasint n, const void* alpha, const void* a, blasint lda, const void* b, blasint ldb, const void* beta, void* c, blasint ldc);
void cblas_zhemm(CBLAS_LAYOUT layout, CBLAS_SIDE side, CBLAS_UPLO uplo, blasint m, blasint n, const void* alpha, const void* a, blasint lda, const void* b, blasint ldb, const void* beta, void* c, blasint ldc);
void cblas_ssyrk(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, blasint n, blasint k, float alpha, const float* a, blasint lda, float beta, float* c, blasint ldc);
void cblas_dsyrk(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, blasint n, blasint k, double alpha, const double* a, blasint lda, double beta, double* c, blasint ldc);
void cblas_csyrk(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, blasint n, blasint k, const void* alpha, const void* a, blasint lda, const void* beta, void* c, blasint ldc);
void cblas_zsyrk(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, blasint n, blasint k, const void* alpha, const void* a, blasint lda, const void* beta, void* c, blasint ldc);
void cblas_cherk(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, blasint n, blasint k, float alpha, const void* a, blasint lda, float beta, void* c, blasint ldc);
void cblas_zherk(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, blasint n, blasint k, double alpha, const void* a, blasint lda, double beta, void* c, blasint ldc);
void cblas_ssyr2k(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, blasint n, blasint k, float alpha, const float* a, blasint lda, const float* b, blasint ldb, float beta, float* c, blasint ldc);
void cblas_dsyr2k(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, blasint n, blasint k, double alpha, const double* a, blasint lda, const double* b, blasint ldb, double beta, double* c, blasint ldc);
void cblas_csyr2k(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, blasint n, blasint k, const void* alpha, const void* a, blasint lda, const void* b, blasint ldb, const void* beta, void* c, blasint ldc);
void cblas_zsyr2k(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, blasint n, blasint k, const void* alpha, const void* a, blasint lda, const void* b, blasint ldb, const void* beta, void* c, blasint ldc);
void cblas_cher2k(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, blasint n, blasint k, const void* alpha, const void* a, blasint lda, const void* b, blasint ldb, float beta, void* c, blasint ldc);
void cblas_zher2k(CBLAS_LAYOUT layout, CBLAS_UPLO uplo, CBLAS_TRANSPOSE trans, blasint n, blasint k, const void* alpha, const void* a, blasint lda, const void* b, blasint ldb, double beta, void* c, blasint ldc);
void cblas_strmm(CBLAS_LAYOUT layout, CBLAS_SIDE side, CBLAS_UPLO uplo, CBLAS_TRANSPOSE transa, CBLAS_DIAG diag, blasint m, blasint n, float alpha, const float* a, blasint lda, float* b, blasint ldb);
void cblas_dtrmm(CBLAS_LAYOUT layout, CBLAS_SIDE side, CBLAS_UPLO uplo, CBLAS_TRANSPOSE transa, CBLAS_DIAG diag, blasint m, blasint n, double alpha, const double* a, blasint lda, double* b, blasint ldb);
void cblas_ctrmm(CBLAS_LAYOUT layout, CBLAS_SIDE side, CBLAS_UPLO uplo, CBLAS_TRANSPOSE transa, CBLAS_DIAG diag, blasint m, blasint n, const void* alpha, const void* a, blasint lda, void* b, blasint ldb);
void cblas_ztrmm(CBLAS_LAYOUT layout, CBLAS_SIDE side, CBLAS_UPLO uplo, CBLAS_TRANSPOSE transa, CBLAS_DIAG diag, blasint m, blasint n, const void* alpha, const void* a, blasint lda, void* b, blasint ldb);
void cblas_strsm(CBLAS_LAYOUT layout, CBLAS_SIDE side, CBLAS_UPLO uplo, CBLAS_TRANSPOSE transa, CBLAS_DIAG diag, blasint m, blasint n, float alpha, const float* a, blasint lda, float* b, blasint ldb);
void cblas_dtrsm(CBLAS_LAYOUT layout, CBLAS_SIDE side, CBLAS_UPLO uplo, CBLAS_TRANSPOSE transa, CBLAS_DIAG diag, blasint m, blasint n, double alpha, const double* a, blasint lda, double* b, blasint ldb);
void cblas_ctrsm(CBLAS_LAYOUT layout, CBLAS_SIDE side, CBLAS_UPLO uplo, CBLAS_TRANSPOSE transa, CBLAS_DIAG diag, blasint m, blasint n, const void* alpha, const void* a, blasint lda, void* b, blasint ldb);
void cblas_ztrsm(CBLAS_LAYOUT layout, CBLAS_SIDE side, CBLAS_UPLO uplo, CBLAS_TRANSPOSE transa, CBLAS_DIAG diag, blasint m, blasint n, const void* alpha, const void* a, blasint lda, void* b, blasint ldb);
void cblas_somatcopy(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE trans, blasint m, blasint n, float alpha, const float* a, blasint lda, float* b, blasint ldb);
void cblas_domatcopy(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE trans, blasint m, blasint n, double alpha, const double* a, blasint lda, double* b, blasint ldb);
void cblas_comatcopy(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE trans, blasint m, blasint n, const void* alpha, const void* a, blasint lda, void* b, blasint ldb);
void cblas_zomatcopy(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE trans, blasint m, blasint n, const void* alpha, const void* a, blasint lda, void* b, blasint ldb);
void cblas_simatcopy(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE trans, blasint m, blasint n, float alpha, float* a, blasint lda, blasint ldb);
void cblas_dimatcopy(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE trans, blasint m, blasint n, double alpha, double* a, blasint lda, blasint ldb);
void cblas_cimatcopy(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE trans, blasint m, blasint n, const void* alpha, void* a, blasint lda, blasint ldb);
void cblas_zimatcopy(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE trans, blasint m, blasint n, const void* alpha, void* a, blasint lda, blasint ldb);
void cblas_sgeadd(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE transa, CBLAS_TRANSPOSE transc, blasint m, blasint n, float alpha, const float* a, blasint lda, float beta, float* c, blasint ldc);
void cblas_dgeadd(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE transa, CBLAS_TRANSPOSE transc, blasint m, blasint n, double alpha, const double* a, blasint lda, double beta, double* c, blasint ldc);
void cblas_cgeadd(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE transa, CBLAS_TRANSPOSE transc, blasint m, blasint n, const void* alpha, const void* a, blasint lda, const void* beta, void* c, blasint ldc);
void cblas_zgeadd(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE transa, CBLAS_TRANSPOSE transc, blasint m, blasint n, const void* alpha, const void* a, blasint lda, const void* beta, void* c, blasint ldc);
void cblas_sgemm_batch(CBLAS_LAYOUT layout, const CBLAS_TRANSPOSE* transa, const CBLAS_TRANSPOSE* transb, const blasint* m, const blasint* n, const blasint* k, const float* alpha, const float** a, const blasint* lda, const float** b, const blasint* ldb, const float* beta, float** c, const blasint* ldc, blasint group_count, const blasint* group_size);
void cblas_dgemm_batch(CBLAS_LAYOUT layout, const CBLAS_TRANSPOSE* transa, const CBLAS_TRANSPOSE* transb, const blasint* m, const blasint* n, const blasint* k, const double* alpha, const double** a, const blasint* lda, const double** b, const blasint* ldb, const double* beta, double** c, const blasint* ldc, blasint group_count, const blasint* group_size);
void cblas_cgemm_batch(CBLAS_LAYOUT layout, const CBLAS_TRANSPOSE* transa, const CBLAS_TRANSPOSE* transb, const blasint* m, const blasint* n, const blasint* k, const void* alpha, const void** a, const blasint* lda, const void** b, const blasint* ldb, const void* beta, void** c, const blasint* ldc, blasint group_count, const blasint* group_size);
void cblas_zgemm_batch(CBLAS_LAYOUT layout, const CBLAS_TRANSPOSE* transa, const CBLAS_TRANSPOSE* transb, const blasint* m, const blasint* n, const blasint* k, const void* alpha, const void** a, const blasint* lda, const void** b, const blasint* ldb, const void* beta, void** c, const blasint* ldc, blasint group_count, const blasint* group_size);
void cblas_sgemm_batch_strided(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE transa, CBLAS_TRANSPOSE transb, blasint m, blasint n, blasint k, float alpha, const float* a, blasint lda, blasint stridea, const float* b, blasint ldb, blasint strideb, float beta, float* c, blasint ldc, blasint stridec, blasint group_size);
void cblas_dgemm_batch_strided(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE transa, CBLAS_TRANSPOSE transb, blasint m, blasint n, blasint k, double alpha, const double* a, blasint lda, blasint stridea, const double* b, blasint ldb, blasint strideb, double beta, double* c, blasint ldc, blasint stridec, blasint group_size);
void cblas_cgemm_batch_strided(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE transa, CBLAS_TRANSPOSE transb, blasint m, blasint n, blasint k, const void* alpha, const void* a, blasint lda, blasint stridea, const void* b, blasint ldb, blasint strideb, const void* beta, void* c, blasint ldc, blasint stridec, blasint group_size);
void cblas_zgemm_batch_strided(CBLAS_LAYOUT layout, CBLAS_TRANSPOSE transa, CBLAS_TRANSPOSE transb, blasint m, blasint n, blasint k, const void* alpha, const void* a, blasint lda, blasint stridea, const void* b, blasint ldb, blasint strideb, const void* beta, void* c, blasint ldc, blasint stridec, blasint group_size);
size_t cblas_sgemm_pack_get_size(CBLAS_IDENTIFIER identifier, blasint m, blasint n, blasint k);
size_t cblas_dgemm_pack_get_size(CBLAS_IDENTIFIER identifier, blasint m, blasint n, blasint k);
size_t cblas_cgemm_pack_get_size(CBLAS_IDENTIFIER identifier, blasint m, blasint n, blasint k);
size_t cblas_zgemm_pack_get_size(CBLAS_IDENTIFIER identifier, blasint m, blasint n, blasint k);
void cblas_sgemm_pack(CBLAS_LAYOUT layout, CBLAS_IDENTIFIER identifier, CBLAS_TRANSPOSE trans, blasint m, blasint n, blasint k, float alpha, const float* src, blasint ld, float* dest);
void cblas_dgemm_pack(CBLAS_LAYOUT layout, CBLAS_IDENTIFIER identifier, CBLAS_TRANSPOSE trans, blasint m, blasint n, blasint k, double alpha, const double* src, blasint ld, double* dest);
void cblas_cgemm_pack(CBLAS_LAYOUT layout, CBLAS_IDENTIFIER identifier, CBLAS_TRANSPOSE trans, blasint m, blasint n, blasint k, const void* alpha, const void* src, blasint ld, void* dest);
void cblas_zgemm_pack(CBLAS_LAYOUT layout, CBLAS_IDENTIFIER identifier, CBLAS_TRANSPOSE trans, blasint m, blasint n, blasint k, const void* alpha, const void* src, blasint ld, void* dest);
void cblas_sgemm_compute(CBLAS_LAYOUT layout, blasint transa, blasint transb, blasint m, blasint n, blasint k, const float* a, blasint lda, const float* b, blasint ldb, float beta, float* c, blasint ldc);
void cblas_dgemm_compute(CBLAS_LAYOUT layout, blasint transa, blasint transb, blasint m, blasint n, blasint k, const double* a, blasint lda, const double* b, blasint ldb, double beta, double* c, blasint ldc);
void cblas_cgemm_compute(CBLAS_LAYOUT layout, blasint transa, blasint transb, blasint m, blasint n, blasint k, const void* a, blasint lda, const void* b, blasint ldb, const void* beta, void* c, blasint ldc);
void cblas_zgemm_compute(CBLAS_LAYOUT layout, blasint transa, blasint transb, blasint m, blasint n, blasint k, const void* a, blasint lda, const void* b, blasint ldb, const void* beta, void* c, blasint ldc);
/* clang-format on */

#ifdef __cplusplus
}
#endif

#endif
