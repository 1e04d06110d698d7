// Level 1 reports no errors. Routines of one vector, other than nrm2, do nothing unless its increment is positive.
#pragma once

#include "src/abi/call.hpp"
#include "src/level1/reduce.hpp"
#include "src/level1/rotations.hpp"
#include "src/level1/update.hpp"

namespace hpc::abi {

template <class T>
HPC_INLINE void axpy(const Call&, Index n, T alpha, const T* x, Index incx, T* y, Index incy) {
    level1::axpy(n, alpha, vector_of(x, n, incx), vector_of(y, n, incy));
}

template <class T>
void axpyc(const Call&, Index n, T alpha, const T* x, Index incx, T* y, Index incy) {
    level1::axpy_conjugated(n, alpha, vector_of(x, n, incx), vector_of(y, n, incy));
}

template <class T>
void axpby(const Call&, Index n, T alpha, const T* x, Index incx, T beta, T* y, Index incy) {
    level1::axpby(n, alpha, vector_of(x, n, incx), beta, vector_of(y, n, incy));
}

template <class T>
HPC_INLINE void copy(const Call&, Index n, const T* x, Index incx, T* y, Index incy) {
    level1::copy(n, vector_of(x, n, incx), vector_of(y, n, incy));
}

template <class T>
HPC_INLINE void swap(const Call&, Index n, T* x, Index incx, T* y, Index incy) {
    level1::swap(n, vector_of(x, n, incx), vector_of(y, n, incy));
}

template <class T, class Scalar>
HPC_INLINE void scal(const Call&, Index n, Scalar alpha, T* x, Index incx) {
    if (incx > 0 && !(alpha == Scalar(1))) level1::scale<T>(n, alpha, {x, incx}, {x, incx});
}

template <class T>
HPC_INLINE void rot(const Call&, Index n, T* x, Index incx, T* y, Index incy, Real<T> c, Real<T> s) {
    level1::rotate(n, vector_of(x, n, incx), vector_of(y, n, incy), {c, s, -s, c});
}

template <class T>
void rotg(const Call&, T* a, T* b, Real<T>* c, T* s) {
    level1::make_rotation(*a, *b, *c, *s);
}

template <class T>
void rotm(const Call&, Index n, T* x, Index incx, T* y, Index incy, const T* param) {
    if (n <= 0 || param[0] == T(level1::identity)) return;
    level1::rotate(n, vector_of(x, n, incx), vector_of(y, n, incy), level1::modified_rotation(param));
}

template <class T>
void rotmg(const Call&, T* d1, T* d2, T* x1, T y1, T* param) {
    level1::make_modified_rotation(*d1, *d2, *x1, y1, param);
}

template <class T>
HPC_INLINE T dotu(const Call&, Index n, const T* x, Index incx, const T* y, Index incy) {
    return n > 0 ? level1::dot<false>(n, vector_of(x, n, incx), vector_of(y, n, incy)) : T(0);
}

template <class T>
HPC_INLINE T dotc(const Call&, Index n, const T* x, Index incx, const T* y, Index incy) {
    return n > 0 ? level1::dot<true>(n, vector_of(x, n, incx), vector_of(y, n, incy)) : T(0);
}

template <class T>
double dsdot(const Call&, Index n, const T* x, Index incx, const T* y, Index incy) {
    return n > 0 ? level1::dot_in_double(n, vector_of(x, n, incx), vector_of(y, n, incy)) : 0;
}

template <class T>
T sdsdot(const Call& call, Index n, T alpha, const T* x, Index incx, const T* y, Index incy) {
    return T(alpha + dsdot(call, n, x, incx, y, incy));
}

template <class T>
Real<T> nrm2(const Call&, Index n, const T* x, Index incx) {
    return n > 0 ? level1::norm(n, vector_of(x, n, incx)) : 0;
}

template <class T>
HPC_INLINE Real<T> asum(const Call&, Index n, const T* x, Index incx) {
    return n > 0 && incx > 0 ? level1::sum_of_magnitudes<T>(n, {x, incx}) : 0;
}

template <class T>
Real<T> sum(const Call&, Index n, const T* x, Index incx) {
    return n > 0 && incx > 0 ? level1::sum<T>(n, {x, incx}) : 0;
}

template <class T>
HPC_INLINE Index iamax(const Call&, Index n, const T* x, Index incx) {
    return n > 0 && incx > 0 ? level1::extreme<true, T>(n, {x, incx}) + 1 : 0;
}

template <class T>
Index iamin(const Call&, Index n, const T* x, Index incx) {
    return n > 0 && incx > 0 ? level1::extreme<false, T>(n, {x, incx}) + 1 : 0;
}

template <class T>
Real<T> amax(const Call& call, Index n, const T* x, Index incx) {
    const Index place = iamax(call, n, x, incx);
    return place > 0 ? magnitude(x[(place - 1) * incx]) : 0;
}

template <class T>
Real<T> amin(const Call& call, Index n, const T* x, Index incx) {
    const Index place = iamin(call, n, x, incx);
    return place > 0 ? magnitude(x[(place - 1) * incx]) : 0;
}

template <class T, bool Largest>
Index imax(const Call&, Index n, const T* x, Index incx) {
    return n > 0 && incx > 0 ? level1::signed_extreme<Largest, T>(n, {x, incx}) + 1 : 0;
}

template <class T, bool Largest>
T extreme_value(const Call& call, Index n, const T* x, Index incx) {
    const Index place = imax<T, Largest>(call, n, x, incx);
    return place > 0 ? x[(place - 1) * incx] : 0;
}

template <class T>
Real<T> abs1(const Call&, const T* z) {
    return magnitude(*z);
}

}  // namespace hpc::abi
