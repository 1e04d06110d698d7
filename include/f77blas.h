/* OpenBLAS's name for the Fortran interface. */
#ifndef OPENBLAS_F77BLAS_H
#define OPENBLAS_F77BLAS_H

#include <hpcblas/blas.h>

#include "openblas_config.h"

#ifdef __cplusplus
extern "C" {
#endif

void openblas_set_num_threads_(const int* count);

#ifdef __cplusplus
}
#endif

#endif
