/* The types and macros that programs written for OpenBLAS expect. */
#ifndef OPENBLAS_CONFIG_H
#define OPENBLAS_CONFIG_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#if defined(__linux__)
#include <sched.h>
#define OPENBLAS_OS_LINUX 1
#elif defined(_WIN32)
#define OPENBLAS_OS_WINNT 1
#endif
#define OPENBLAS___64BIT__ 1
/* The release of OpenBLAS whose interface this is. */
#define OPENBLAS_VERSION " OpenBLAS 0.3.34 interface of hpcblas "
#define BLASFUNC(name) name##_

typedef int blasint;
typedef ptrdiff_t BLASLONG;
typedef size_t BLASULONG;

#if defined(_MSC_VER) /* which has no _Complex */
typedef struct {
    float real, imag;
} openblas_complex_float;
typedef struct {
    double real, imag;
} openblas_complex_double;
#elif defined(__cplusplus)
extern "C++" {
/* Converts to std::complex and to _Complex. */
template <class Real, class Builtin>
struct hpcblas_complex_result {
    Real real, imag;
    template <template <class> class Complex>
    operator Complex<Real>() const {
        return Complex<Real>(real, imag);
    }
    operator Builtin() const {
        Builtin z = real;
        __extension__ __imag__ z = imag;
        return z;
    }
};
__extension__ typedef hpcblas_complex_result<float, _Complex float> openblas_complex_float;
__extension__ typedef hpcblas_complex_result<double, _Complex double> openblas_complex_double;
enum { hpcblas_complex_bytes = sizeof(openblas_complex_float) + sizeof(openblas_complex_double) }; /* instantiates */
}
#endif

#if defined(_MSC_VER) || defined(__cplusplus)
#define openblas_complex_double_real(z) ((z).real)
#define openblas_complex_double_imag(z) ((z).imag)
#define openblas_make_complex_float(real, imag) \
    { (real), (imag) }
#define openblas_make_complex_double openblas_make_complex_float
#else
#define openblas_make_complex_float(real, imag) __builtin_complex((float)(real), (float)(imag))
#define openblas_make_complex_double(real, imag) __builtin_complex((double)(real), (double)(imag))
typedef float _Complex openblas_complex_float;
typedef double _Complex openblas_complex_double;
#define openblas_complex_double_real(z) (__extension__ __real__(z))
#define openblas_complex_double_imag(z) (__extension__ __imag__(z))
#endif
#define openblas_complex_float_real openblas_complex_double_real
#define openblas_complex_float_imag openblas_complex_double_imag

#endif
