/* The Fortran interface to the BLAS and to LAPACK's LU and Cholesky routines, as seen from C. The hidden lengths of
   option letters are never read, so they are left out. lapack.h has all of LAPACK: include it before this. */
#ifndef HPCBLAS_BLAS_H
#define HPCBLAS_BLAS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__cplusplus) || defined(_MSC_VER)
typedef struct {
    float real, imag;
} hpcblas_complex_float;
typedef struct {
    double real, imag;
} hpcblas_complex_double;
#else
typedef float _Complex hpcblas_complex_float;
typedef double _Complex hpcblas_complex_double;
#endif

/* Called with the position of a bad argument. A program may define its own. */
void xerbla_(const char* routine, const int* position, size_t routine_length);
void xerbla_array_(const char* routine, const int* routine_length, const int* position);
#ifndef LAPACK_H
int lsame_(const char* a, const char* b);
#endif

/* Generated from src/abi/routines.txt by the build target update-headers. */
/* clang-format off */
void saxpy_(const int* n, const float* alpha, const float* x, const int* incx, float* y, const int* incy);
void daxpy_(const int* n, const double* alpha, const double* x, const int* incx, double* y, const int* incy);
void caxpy_(const int* n, const void* alpha, const void* x, const int* incx, void* y, const int* incy);
void zaxpy_(const int* n, const void* alpha, const void* x, const int* incx, void* y, const int* incy);
void saxpby_(const int* n, const float* alpha, const float* x, const int* incx, const float* beta, float* y, const int* incy);
void daxpby_(const int* n, const double* alpha, const double* x, const int* incx, const double* beta, double* y, const int* incy);
void caxpby_(const int* n, const void* alpha, const void* x, const int* incx, const void* beta, void* y, const int* incy);
void zaxpby_(const int* n, const void* alpha, const void* x, const int* incx, const void* beta, void* y, const int* incy);
void scopy_(const int* n, const float* x, const int* incx, float* y, const int* incy);
void dcopy_(const int* n, const double* x, const int* incx, double* y, const int* incy);
void ccopy_(const int* n, const void* x, const int* incx, void* y, const int* incy);
void zcopy_(const int* n, const void* x, const int* incx, void* y, const int* incy);
void sswap_(const int* n, float* x, const int* incx, float* y, const int* incy);
void dswap_(const int* n, double* x, const int* incx, double* y, const int* incy);
void cswap_(const int* n, void* x, const int* incx, void* y, const int* incy);
void zswap_(const int* n, void* x, const int* incx, void* y, const int* incy);
void sscal_(const int* n, const float* alpha, float* x, const int* incx);
void dscal_(const int* n, const double* alpha, double* x, const int* incx);
void cscal_(const int* n, const void* alpha, void* x, const int* incx);
void zscal_(const int* n, const void* alpha, void* x, const int* incx);
void csscal_(const int* n, const float* alpha, void* x, const int* incx);
void zdscal_(const int* n, const double* alpha, void* x, const int* incx);
void srot_(const int* n, float* x, const int* incx, float* y, const int* incy, const float* c, const float* s);
void drot_(const int* n, double* x, const int* incx, double* y, const int* incy, const double* c, const double* s);
void csrot_(const int* n, void* x, const int* incx, void* y, const int* incy, const float* c, const float* s);
void zdrot_(const int* n, void* x, const int* incx, void* y, const int* incy, const double* c, const double* s);
void srotg_(float* a, float* b, float* c, float* s);
void drotg_(double* a, double* b, double* c, double* s);
void crotg_(void* a, void* b, float* c, void* s);
void zrotg_(void* a, void* b, double* c, void* s);
void srotm_(const int* n, float* x, const int* incx, float* y, const int* incy, const float* param);
void drotm_(const int* n, double* x, const int* incx, double* y, const int* incy, const double* param);
void srotmg_(float* d1, float* d2, float* x1, const float* y1, float* param);
void drotmg_(double* d1, double* d2, double* x1, const double* y1, double* param);
float sdot_(const int* n, const float* x, const int* incx, const float* y, const int* incy);
void sdotsub_(const int* n, const float* x, const int* incx, const float* y, const int* incy, float* result);
double ddot_(const int* n, const double* x, const int* incx, const double* y, const int* incy);
void ddotsub_(const int* n, const double* x, const int* incx, const double* y, const int* incy, double* result);
hpcblas_complex_float cdotu_(const int* n, const void* x, const int* incx, const void* y, const int* incy);
void cdotusub_(const int* n, const void* x, const int* incx, const void* y, const int* incy, void* result);
hpcblas_complex_double zdotu_(const int* n, const void* x, const int* incx, const void* y, const int* incy);
void zdotusub_(const int* n, const void* x, const int* incx, const void* y, const int* incy, void* result);
hpcblas_complex_float cdotc_(const int* n, const void* x, const int* incx, const void* y, const int* incy);
void cdotcsub_(const int* n, const void* x, const int* incx, const void* y, const int* incy, void* result);
hpcblas_complex_double zdotc_(const int* n, const void* x, const int* incx, const void* y, const int* incy);
void zdotcsub_(const int* n, const void* x, const int* incx, const void* y, const int* incy, void* result);
double dsdot_(const int* n, const float* x, const int* incx, const float* y, const int* incy);
void dsdotsub_(const int* n, const float* x, const int* incx, const float* y, const int* incy, double* result);
float sdsdot_(const int* n, const float* alpha, const float* x, const int* incx, const float* y, const int* incy);
void sdsdotsub_(const int* n, const float* alpha, const float* x, const int* incx, const float* y, const int* incy, float* result);
float snrm2_(const int* n, const float* x, const int* incx);
void snrm2sub_(const int* n, const float* x, const int* incx, float* result);
double dnrm2_(const int* n, const double* x, const int* incx);
void dnrm2sub_(const int* n, const double* x, const int* incx, double* result);
float scnrm2_(const int* n, const void* x, const int* incx);
void scnrm2sub_(const int* n, const void* x, const int* incx, float* result);
double dznrm2_(const int* n, const void* x, const int* incx);
void dznrm2sub_(const int* n, const void* x, const int* incx, double* result);
float sasum_(const int* n, const float* x, const int* incx);
void sasumsub_(const int* n, const float* x, const int* incx, float* result);
double dasum_(const int* n, const double* x, const int* incx);
void dasumsub_(const int* n, const double* x, const int* incx, double* result);
float scasum_(const int* n, const void* x, const int* incx);
void scasumsub_(const int* n, const void* x, const int* incx, float* result);
double dzasum_(const int* n, const void* x, const int* incx);
void dzasumsub_(const int* n, const void* x, const int* incx, double* result);
int isamax_(const int* n, const float* x, const int* incx);
void isamaxsub_(const int* n, const float* x, const int* incx, int* result);
int idamax_(const int* n, const double* x, const int* incx);
void idamaxsub_(const int* n, const double* x, const int* incx, int* result);
int icamax_(const int* n, const void* x, const int* incx);
void icamaxsub_(const int* n, const void* x, const int* incx, int* result);
int izamax_(const int* n, const void* x, const int* incx);
void izamaxsub_(const int* n, const void* x, const int* incx, int* result);
float scabs1_(const void* z);
void scabs1sub_(const void* z, float* result);
double dcabs1_(const void* z);
void dcabs1sub_(const void* z, double* result);
int isamin_(const int* n, const float* x, const int* incx);
int idamin_(const int* n, const double* x, const int* incx);
int icamin_(const int* n, const void* x, const int* incx);
int izamin_(const int* n, const void* x, const int* incx);
float samax_(const int* n, const float* x, const int* incx);
double damax_(const int* n, const double* x, const int* incx);
float scamax_(const int* n, const void* x, const int* incx);
double dzamax_(const int* n, const void* x, const int* incx);
float samin_(const int* n, const float* x, const int* incx);
double damin_(const int* n, const double* x, const int* incx);
float scamin_(const int* n, const void* x, const int* incx);
double dzamin_(const int* n, const void* x, const int* incx);
int ismax_(const int* n, const float* x, const int* incx);
int idmax_(const int* n, const double* x, const int* incx);
int ismin_(const int* n, const float* x, const int* incx);
int idmin_(const int* n, const double* x, const int* incx);
float smax_(const int* n, const float* x, const int* incx);
double dmax_(const int* n, const double* x, const int* incx);
float smin_(const int* n, const float* x, const int* incx);
double dmin_(const int* n, const double* x, const int* incx);
void caxpyc_(const int* n, const void* alpha, const void* x, const int* incx, void* y, const int* incy);
void zaxpyc_(const int* n, const void* alpha, const void* x, const int* incx, void* y, const int* incy);
float ssum_(const int* n, const float* x, const int* incx);
double dsum_(const int* n, const double* x, const int* incx);
float scsum_(const int* n, const void* x, const int* incx);
double dzsum_(const int* n, const void* x, const int* incx);
void sgemv_(const char* trans, const int* m, const int* n, const float* alpha, const float* a, const int* lda, const float* x, const int* incx, const float* beta, float* y, const int* incy);
void dgemv_(const char* trans, const int* m, const int* n, const double* alpha, const double* a, const int* lda, const double* x, const int* incx, const double* beta, double* y, const int* incy);
void cgemv_(const char* trans, const int* m, const int* n, const void* alpha, const void* a, const int* lda, const void* x, const int* incx, const void* beta, void* y, const int* incy);
void zgemv_(const char* trans, const int* m, const int* n, const void* alpha, const void* a, const int* lda, const void* x, const int* incx, const void* beta, void* y, const int* incy);
void sgbmv_(const char* trans, const int* m, const int* n, const int* kl, const int* ku, const float* alpha, const float* a, const int* lda, const float* x, const int* incx, const float* beta, float* y, const int* incy);
void dgbmv_(const char* trans, const int* m, const int* n, const int* kl, const int* ku, const double* alpha, const double* a, const int* lda, const double* x, const int* incx, const double* beta, double* y, const int* incy);
void cgbmv_(const char* trans, const int* m, const int* n, const int* kl, const int* ku, const void* alpha, const void* a, const int* lda, const void* x, const int* incx, const void* beta, void* y, const int* incy);
void zgbmv_(const char* trans, const int* m, const int* n, const int* kl, const int* ku, const void* alpha, const void* a, const int* lda, const void* x, const int* incx, const void* beta, void* y, const int* incy);
void ssymv_(const char* uplo, const int* n, const float* alpha, const float* a, const int* lda, const float* x, const int* incx, const float* beta, float* y, const int* incy);
void dsymv_(const char* uplo, const int* n, const double* alpha, const double* a, const int* lda, const double* x, const int* incx, const double* beta, double* y, const int* incy);
void chemv_(const char* uplo, const int* n, const void* alpha, const void* a, const int* lda, const void* x, const int* incx, const void* beta, void* y, const int* incy);
void zhemv_(const char* uplo, const int* n, const void* alpha, const void* a, const int* lda, const void* x, const int* incx, const void* beta, void* y, const int* incy);
void ssbmv_(const char* uplo, const int* n, const int* k, const float* alpha, const float* a, const int* lda, const float* x, const int* incx, const float* beta, float* y, const int* incy);
void dsbmv_(const char* uplo, const int* n, const int* k, const double* alpha, const double* a, const int* lda, const double* x, const int* incx, const double* beta, double* y, const int* incy);
void chbmv_(const char* uplo, const int* n, const int* k, const void* alpha, const void* a, const int* lda, const void* x, const int* incx, const void* beta, void* y, const int* incy);
void zhbmv_(const char* uplo, const int* n, const int* k, const void* alpha, const void* a, const int* lda, const void* x, const int* incx, const void* beta, void* y, const int* incy);
void sspmv_(const char* uplo, const int* n, const float* alpha, const float* ap, const float* x, const int* incx, const float* beta, float* y, const int* incy);
void dspmv_(const char* uplo, const int* n, const double* alpha, const double* ap, const double* x, const int* incx, const double* beta, double* y, const int* incy);
void chpmv_(const char* uplo, const int* n, const void* alpha, const void* ap, const void* x, const int* incx, const void* beta, void* y, const int* incy);
void zhpmv_(const char* uplo, const int* n, const void* alpha, const void* ap, const void* x, const int* incx, const void* beta, void* y, const int* incy);
void strmv_(const char* uplo, const char* trans, const char* diag, const int* n, const float* a, const int* lda, float* x, const int* incx);
void dtrmv_(const char* uplo, const char* trans, const char* diag, const int* n, const double* a, const int* lda, double* x, const int* incx);
void ctrmv_(const char* uplo, const char* trans, const char* diag, const int* n, const void* a, const int* lda, void* x, const int* incx);
void ztrmv_(const char* uplo, const char* trans, const char* diag, const int* n, const void* a, const int* lda, void* x, const int* incx);
void stbmv_(const char* uplo, const char* trans, const char* diag, const int* n, const int* k, const float* a, const int* lda, float* x, const int* incx);
void dtbmv_(const char* uplo, const char* trans, const char* diag, const int* n, const int* k, const double* a, const int* lda, double* x, const int* incx);
void ctbmv_(const char* uplo, const char* trans, const char* diag, const int* n, const int* k, const void* a, const int* lda, void* x, const int* incx);
void ztbmv_(const char* uplo, const char* trans, const char* diag, const int* n, const int* k, const void* a, const int* lda, void* x, const int* incx);
void stpmv_(const char* uplo, const char* trans, const char* diag, const int* n, const float* ap, float* x, const int* incx);
void dtpmv_(const char* uplo, const char* trans, const char* diag, const int* n, const double* ap, double* x, const int* incx);
void ctpmv_(const char* uplo, const char* trans, const char* diag, const int* n, const void* ap, void* x, const int* incx);
void ztpmv_(const char* uplo, const char* trans, const char* diag, const int* n, const void* ap, void* x, const int* incx);
void strsv_(const char* uplo, const char* trans, const char* diag, const int* n, const float* a, const int* lda, float* x, const int* incx);
void dtrsv_(const char* uplo, const char* trans, const char* diag, const int* n, const double* a, const int* lda, double* x, const int* incx);
void ctrsv_(const char* uplo, const char* trans, const char* diag, const int* n, const void* a, const int* lda, void* x, const int* incx);
void ztrsv_(const char* uplo, const char* trans, const char* diag, const int* n, const void* a, const int* lda, void* x, const int* incx);
void stbsv_(const char* uplo, const char* trans, const char* diag, const int* n, const int* k, const float* a, const int* lda, float* x, const int* incx);
void dtbsv_(const char* uplo, const char* trans, const char* diag, const int* n, const int* k, const double* a, const int* lda, double* x, const int* incx);
void ctbsv_(const char* uplo, const char* trans, const char* diag, const int* n, const int* k, const void* a, const int* lda, void* x, const int* incx);
void ztbsv_(const char* uplo, const char* trans, const char* diag, const int* n, const int* k, const void* a, const int* lda, void* x, const int* incx);
void stpsv_(const char* uplo, const char* trans, const char* diag, const int* n, const float* ap, float* x, const int* incx);
void dtpsv_(const char* uplo, const char* trans, const char* diag, const int* n, const double* ap, double* x, const int* incx);
void ctpsv_(const char* uplo, const char* trans, const char* diag, const int* n, const void* ap, void* x, const int* incx);
void ztpsv_(const char* uplo, const char* trans, const char* diag, const int* n, const void* ap, void* x, const int* incx);
void sger_(const int* m, const int* n, const float* alpha, const float* x, const int* incx, const float* y, const int* incy, float* a, const int* lda);
void dger_(const int* m, const int* n, const double* alpha, const double* x, const int* incx, const double* y, const int* incy, double* a, const int* lda);
void cgeru_(const int* m, const int* n, const void* alpha, const void* x, const int* incx, const void* y, const int* incy, void* a, const int* lda);
void zgeru_(const int* m, const int* n, const void* alpha, const void* x, const int* incx, const void* y, const int* incy, void* a, const int* lda);
void cgerc_(const int* m, const int* n, const void* alpha, const void* x, const int* incx, const void* y, const int* incy, void* a, const int* lda);
void zgerc_(const int* m, const int* n, const void* alpha, const void* x, const int* incx, const void* y, const int* incy, void* a, const int* lda);
void ssyr_(const char* uplo, const int* n, const float* alpha, const float* x, const int* incx, float* a, const int* lda);
void dsyr_(const char* uplo, const int* n, const double* alpha, const double* x, const int* incx, double* a, const int* lda);
void cher_(const char* uplo, const int* n, const float* alpha, const void* x, const int* incx, void* a, const int* lda);
void zher_(const char* uplo, const int* n, const double* alpha, const void* x, const int* incx, void* a, const int* lda);
void sspr_(const char* uplo, const int* n, const float* alpha, const float* x, const int* incx, float* ap);
void dspr_(const char* uplo, const int* n, const double* alpha, const double* x, const int* incx, double* ap);
void chpr_(const char* uplo, const int* n, const float* alpha, const void* x, const int* incx, void* ap);
void zhpr_(const char* uplo, const int* n, const double* alpha, const void* x, const int* incx, void* ap);
void ssyr2_(const char* uplo, const int* n, const float* alpha, const float* x, const int* incx, const float* y, const int* incy, float* a, const int* lda);
void dsyr2_(const char* uplo, const int* n, const double* alpha, const double* x, const int* incx, const double* y, const int* incy, double* a, const int* lda);
void cher2_(const char* uplo, const int* n, const void* alpha, const void* x, const int* incx, const void* y, const int* incy, void* a, const int* lda);
void zher2_(const char* uplo, const int* n, const void* alpha, const void* x, const int* incx, const void* y, const int* incy, void* a, const int* lda);
void sspr2_(const char* uplo, const int* n, const float* alpha, const float* x, const int* incx, const float* y, const int* incy, float* ap);
void dspr2_(const char* uplo, const int* n, const double* alpha, const double* x, const int* incx, const double* y, const int* incy, double* ap);
void chpr2_(const char* uplo, const int* n, const void* alpha, const void* x, const int* incx, const void* y, const int* incy, void* ap);
void zhpr2_(const char* uplo, const int* n, const void* alpha, const void* x, const int* incx, const void* y, const int* incy, void* ap);
void sgemm_(const char* transa, const char* transb, const int* m, const int* n, const int* k, const float* alpha, const float* a, const int* lda, const float* b, const int* ldb, const float* beta, float* c, const int* ldc);
void dgemm_(const char* transa, const char* transb, const int* m, const int* n, const int* k, const double* alpha, const double* a, const int* lda, const double* b, const int* ldb, const double* beta, double* c, const int* ldc);
void cgemm_(const char* transa, const char* transb, const int* m, const int* n, const int* k, const void* alpha, const void* a, const int* lda, const void* b, const int* ldb, const void* beta, void* c, const int* ldc);
void zgemm_(const char* transa, const char* transb, const int* m, const int* n, const int* k, const void* alpha, const void* a, const int* lda, const void* b, const int* ldb, const void* beta, void* c, const int* ldc);
void cgemm3m_(const char* transa, const char* transb, const int* m, const int* n, const int* k, const void* alpha, const void* a, const int* lda, const void* b, const int* ldb, const void* beta, void* c, const int* ldc);
void zgemm3m_(const char* transa, const char* transb, const int* m, const int* n, const int* k, const void* alpha, const void* a, const int* lda, const void* b, const int* ldb, const void* beta, void* c, const int* ldc);
void sgemmtr_(const char* uplo, const char* transa, const char* transb, const int* n, const int* k, const float* alpha, const float* a, const int* lda, const float* b, const int* ldb, const float* beta, float* c, const int* ldc);
void dgemmtr_(const char* uplo, const char* transa, const char* transb, const int* n, const int* k, const double* alpha, const double* a, const int* lda, const double* b, const int* ldb, const double* beta, double* c, const int* ldc);
void cgemmtr_(const char* uplo, const char* transa, const char* transb, const int* n, const int* k, const void* alpha, const void* a, const int* lda, const void* b, const int* ldb, const void* beta, void* c, const int* ldc);
void zgemmtr_(const char* uplo, const char* transa, const char* transb, const int* n, const int* k, const void* alpha, const void* a, const int* lda, const void* b, const int* ldb, const void* beta, void* c, const int* ldc);
void sgemmt_(const char* uplo, const char* transa, const char* transb, const int* n, const int* k, const float* alpha, const float* a, const int* lda, const float* b, const int* ldb, const float* beta, float* c, const int* ldc);
void dgemmt_(const char* uplo, const char* transa, const char* transb, const int* n, const int* k, const double* alpha, const double* a, const int* lda, const double* b, const int* ldb, const double* beta, double* c, const int* ldc);
void cgemmt_(const char* uplo, const char* transa, const char* transb, const int* n, const int* k, const void* alpha, const void* a, const int* lda, const void* b, const int* ldb, const void* beta, void* c, const int* ldc);
void zgemmt_(const char* uplo, const char* transa, const char* transb, const int* n, const int* k, const void* alpha, const void* a, const int* lda, const void* b, const int* ldb, const void* beta, void* c, const int* ldc);
void ssymm_(const char* side, const char* uplo, const int* m, const int* n, const float* alpha, const float* a, const int* lda, const float* b, const int* ldb, const float* beta, float* c, const int* ldc);
void dsymm_(const char* side, const char* uplo, const int* m, const int* n, const double* alpha, const double* a, const int* lda, const double* b, const int* ldb, const double* beta, double* c, const int* ldc);
void csymm_(const char* side, const char* uplo, const int* m, const int* n, const void* alpha, const void* a, const int* lda, const void* b, const int* ldb, const void* beta, void* c, const int* ldc);
void zsymm_(const char* side, const char* uplo, const int* m, const int* n, const void* alpha, const void* a, const int* lda, const void* b, const int* ldb, const void* beta, void* c, const int* ldc);
void chemm_(const char* side, const char* uplo, const int* m, const int* n, const void* alpha, const void* a, const int* lda, const void* b, const int* ldb, const void* beta, void* c, const int* ldc);
void zhemm_(const char* side, const char* uplo, const int* m, const int* n, const void* alpha, const void* a, const int* lda, const void* b, const int* ldb, const void* beta, void* c, const int* ldc);
void ssyrk_(const char* uplo, const char* trans, const int* n, const int* k, const float* alpha, const float* a, const int* lda, const float* beta, float* c, const int* ldc);
void dsyrk_(const char* uplo, const char* trans, const int* n, const int* k, const double* alpha, const double* a, const int* lda, const double* beta, double* c, const int* ldc);
void csyrk_(const char* uplo, const char* trans, const int* n, const int* k, const void* alpha, const void* a, const int* lda, const void* beta, void* c, const int* ldc);
void zsyrk_(const char* uplo, const char* trans, const int* n, const int* k, const void* alpha, const void* a, const int* lda, const void* beta, void* c, const int* ldc);
void cherk_(const char* uplo, const char* trans, const int* n, const int* k, const float* alpha, const void* a, const int* lda, const float* beta, void* c, const int* ldc);
void zherk_(const char* uplo, const char* trans, const int* n, const int* k, const double* alpha, const void* a, const int* lda, const double* beta, void* c, const int* ldc);
void ssyr2k_(const char* uplo, const char* trans, const int* n, const int* k, const float* alpha, const float* a, const int* lda, const float* b, const int* ldb, const float* beta, float* c, const int* ldc);
void dsyr2k_(const char* uplo, const char* trans, const int* n, const int* k, const double* alpha, const double* a, const int* lda, const double* b, const int* ldb, const double* beta, double* c, const int* ldc);
void csyr2k_(const char* uplo, const char* trans, const int* n, const int* k, const void* alpha, const void* a, const int* lda, const void* b, const int* ldb, const void* beta, void* c, const int* ldc);
void zsyr2k_(const char* uplo, const char* trans, const int* n, const int* k, const void* alpha, const void* a, const int* lda, const void* b, const int* ldb, const void* beta, void* c, const int* ldc);
void cher2k_(const char* uplo, const char* trans, const int* n, const int* k, const void* alpha, const void* a, const int* lda, const void* b, const int* ldb, const float* beta, void* c, const int* ldc);
void zher2k_(const char* uplo, const char* trans, const int* n, const int* k, const void* alpha, const void* a, const int* lda, const void* b, const int* ldb, const double* beta, void* c, const int* ldc);
void strmm_(const char* side, const char* uplo, const char* transa, const char* diag, const int* m, const int* n, const float* alpha, const float* a, const int* lda, float* b, const int* ldb);
void dtrmm_(const char* side, const char* uplo, const char* transa, const char* diag, const int* m, const int* n, const double* alpha, const double* a, const int* lda, double* b, const int* ldb);
void ctrmm_(const char* side, const char* uplo, const char* transa, const char* diag, const int* m, const int* n, const void* alpha, const void* a, const int* lda, void* b, const int* ldb);
void ztrmm_(const char* side, const char* uplo, const char* transa, const char* diag, const int* m, const int* n, const void* alpha, const void* a, const int* lda, void* b, const int* ldb);
void strsm_(const char* side, const char* uplo, const char* transa, const char* diag, const int* m, const int* n, const float* alpha, const float* a, const int* lda, float* b, const int* ldb);
void dtrsm_(const char* side, const char* uplo, const char* transa, const char* diag, const int* m, const int* n, const double* alpha, const double* a, const int* lda, double* b, const int* ldb);
void ctrsm_(const char* side, const char* uplo, const char* transa, const char* diag, const int* m, const int* n, const void* alpha, const void* a, const int* lda, void* b, const int* ldb);
void ztrsm_(const char* side, const char* uplo, const char* transa, const char* diag, const int* m, const int* n, const void* alpha, const void* a, const int* lda, void* b, const int* ldb);
void somatcopy_(const char* layout, const char* trans, const int* m, const int* n, const float* alpha, const float* a, const int* lda, float* b, const int* ldb);
void domatcopy_(const char* layout, const char* trans, const int* m, const int* n, const double* alpha, const double* a, const int* lda, double* b, const int* ldb);
void comatcopy_(const char* layout, const char* trans, const int* m, const int* n, const void* alpha, const void* a, const int* lda, void* b, const int* ldb);
void zomatcopy_(const char* layout, const char* trans, const int* m, const int* n, const void* alpha, const void* a, const int* lda, void* b, const int* ldb);
void simatcopy_(const char* layout, const char* trans, const int* m, const int* n, const float* alpha, float* a, const int* lda, const int* ldb);
void dimatcopy_(const char* layout, const char* trans, const int* m, const int* n, const double* alpha, double* a, const int* lda, const int* ldb);
void cimatcopy_(const char* layout, const char* trans, const int* m, const int* n, const void* alpha, void* a, const int* lda, const int* ldb);
void zimatcopy_(const char* layout, const char* trans, const int* m, const int* n, const void* alpha, void* a, const int* lda, const int* ldb);
void sgeadd_(const int* m, const int* n, const float* alpha, const float* a, const int* lda, const float* beta, float* c, const int* ldc, const char* transa, const char* transc);
void dgeadd_(const int* m, const int* n, const double* alpha, const double* a, const int* lda, const double* beta, double* c, const int* ldc, const char* transa, const char* transc);
void cgeadd_(const int* m, const int* n, const void* alpha, const void* a, const int* lda, const void* beta, void* c, const int* ldc, const char* transa, const char* transc);
void zgeadd_(const int* m, const int* n, const void* alpha, const void* a, const int* lda, const void* beta, void* c, const int* ldc, const char* transa, const char* transc);
void sgemm_batch_(const char* transa, const char* transb, const int* m, const int* n, const int* k, const float* alpha, const float** a, const int* lda, const float** b, const int* ldb, const float* beta, float** c, const int* ldc, const int* group_count, const int* group_size);
void dgemm_batch_(const char* transa, const char* transb, const int* m, const int* n, const int* k, const double* alpha, const double** a, const int* lda, const double** b, const int* ldb, const double* beta, double** c, const int* ldc, const int* group_count, const int* group_size);
void cgemm_batch_(const char* transa, const char* transb, const int* m, const int* n, const int* k, const void* alpha, const void** a, const int* lda, const void** b, const int* ldb, const void* beta, void** c, const int* ldc, const int* group_count, const int* group_size);
void zgemm_batch_(const char* transa, const char* transb, const int* m, const int* n, const int* k, const void* alpha, const void** a, const int* lda, const void** b, const int* ldb, const void* beta, void** c, const int* ldc, const int* group_count, const int* group_size);
void sgemm_batch_strided_(const char* transa, const char* transb, const int* m, const int* n, const int* k, const float* alpha, const float* a, const int* lda, const int* stridea, const float* b, const int* ldb, const int* strideb, const float* beta, float* c, const int* ldc, const int* stridec, const int* group_size);
void dgemm_batch_strided_(const char* transa, const char* transb, const int* m, const int* n, const int* k, const double* alpha, const double* a, const int* lda, const int* stridea, const double* b, const int* ldb, const int* strideb, const double* beta, double* c, const int* ldc, const int* stridec, const int* group_size);
void cgemm_batch_strided_(const char* transa, const char* transb, const int* m, const int* n, const int* k, const void* alpha, const void* a, const int* lda, const int* stridea, const void* b, const int* ldb, const int* strideb, const void* beta, void* c, const int* ldc, const int* stridec, const int* group_size);
void zgemm_batch_strided_(const char* transa, const char* transb, const int* m, const int* n, const int* k, const void* alpha, const void* a, const int* lda, const int* stridea, const void* b, const int* ldb, const int* strideb, const void* beta, void* c, const int* ldc, const int* stridec, const int* group_size);
#ifndef LAPACK_H
void sgetrf_(const int* m, const int* n, float* a, const int* lda, int* ipiv, int* info);
void dgetrf_(const int* m, const int* n, double* a, const int* lda, int* ipiv, int* info);
void cgetrf_(const int* m, const int* n, void* a, const int* lda, int* ipiv, int* info);
void zgetrf_(const int* m, const int* n, void* a, const int* lda, int* ipiv, int* info);
void sgetrs_(const char* trans, const int* n, const int* nrhs, const float* a, const int* lda, const int* ipiv, float* b, const int* ldb, int* info);
void dgetrs_(const char* trans, const int* n, const int* nrhs, const double* a, const int* lda, const int* ipiv, double* b, const int* ldb, int* info);
void cgetrs_(const char* trans, const int* n, const int* nrhs, const void* a, const int* lda, const int* ipiv, void* b, const int* ldb, int* info);
void zgetrs_(const char* trans, const int* n, const int* nrhs, const void* a, const int* lda, const int* ipiv, void* b, const int* ldb, int* info);
void sgesv_(const int* n, const int* nrhs, float* a, const int* lda, int* ipiv, float* b, const int* ldb, int* info);
void dgesv_(const int* n, const int* nrhs, double* a, const int* lda, int* ipiv, double* b, const int* ldb, int* info);
void cgesv_(const int* n, const int* nrhs, void* a, const int* lda, int* ipiv, void* b, const int* ldb, int* info);
void zgesv_(const int* n, const int* nrhs, void* a, const int* lda, int* ipiv, void* b, const int* ldb, int* info);
void slaswp_(const int* n, float* a, const int* lda, const int* k1, const int* k2, const int* ipiv, const int* incx);
void dlaswp_(const int* n, double* a, const int* lda, const int* k1, const int* k2, const int* ipiv, const int* incx);
void claswp_(const int* n, void* a, const int* lda, const int* k1, const int* k2, const int* ipiv, const int* incx);
void zlaswp_(const int* n, void* a, const int* lda, const int* k1, const int* k2, const int* ipiv, const int* incx);
void spotrf_(const char* uplo, const int* n, float* a, const int* lda, int* info);
void dpotrf_(const char* uplo, const int* n, double* a, const int* lda, int* info);
void cpotrf_(const char* uplo, const int* n, void* a, const int* lda, int* info);
void zpotrf_(const char* uplo, const int* n, void* a, const int* lda, int* info);
void spotrs_(const char* uplo, const int* n, const int* nrhs, const float* a, const int* lda, float* b, const int* ldb, int* info);
void dpotrs_(const char* uplo, const int* n, const int* nrhs, const double* a, const int* lda, double* b, const int* ldb, int* info);
void cpotrs_(const char* uplo, const int* n, const int* nrhs, const void* a, const int* lda, void* b, const int* ldb, int* info);
void zpotrs_(const char* uplo, const int* n, const int* nrhs, const void* a, const int* lda, void* b, const int* ldb, int* info);
void sposv_(const char* uplo, const int* n, const int* nrhs, float* a, const int* lda, float* b, const int* ldb, int* info);
void dposv_(const char* uplo, const int* n, const int* nrhs, double* a, const int* lda, double* b, const int* ldb, int* info);
void cposv_(const char* uplo, const int* n, const int* nrhs, void* a, const int* lda, void* b, const int* ldb, int* info);
void zposv_(const char* uplo, const int* n, const int* nrhs, void* a, const int* lda, void* b, const int* ldb, int* info);
void strtri_(const char* uplo, const char* diag, const int* n, float* a, const int* lda, int* info);
void dtrtri_(const char* uplo, const char* diag, const int* n, double* a, const int* lda, int* info);
void ctrtri_(const char* uplo, const char* diag, const int* n, void* a, const int* lda, int* info);
void ztrtri_(const char* uplo, const char* diag, const int* n, void* a, const int* lda, int* info);
void strtrs_(const char* uplo, const char* trans, const char* diag, const int* n, const int* nrhs, const float* a, const int* lda, float* b, const int* ldb, int* info);
void dtrtrs_(const char* uplo, const char* trans, const char* diag, const int* n, const int* nrhs, const double* a, const int* lda, double* b, const int* ldb, int* info);
void ctrtrs_(const char* uplo, const char* trans, const char* diag, const int* n, const int* nrhs, const void* a, const int* lda, void* b, const int* ldb, int* info);
void ztrtrs_(const char* uplo, const char* trans, const char* diag, const int* n, const int* nrhs, const void* a, const int* lda, void* b, const int* ldb, int* info);
#endif
/* clang-format on */

#ifdef __cplusplus
}
#endif

#endif
