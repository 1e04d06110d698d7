// Plane rotations, with the signs of LAPACK's dlartg.
#pragma once

#include "src/lapack/dense.hpp"

namespace hpc::lapack {

// sqrt(x^2 + y^2), where the squares may underflow but not overflow.
template <class R>
R length_of(R x, R y) {
    constexpr R least_square = std::numeric_limits<R>::min() / epsilon<R>;
    const R square = x * x + y * y;
    return square > least_square ? square_root(square) : std::hypot(x, y);
}

template <class R>
struct Givens {
    R c = 1, s = 0, r = 0;

    // Turns (x, y) into (r, 0), where r has the sign of x.
    static Givens zeroing(R x, R y) {
        const R length = length_of(x, y);
        if (length == 0) return {};
        const R r = x < 0 ? -length : length;
        return {x / r, y / r, r};
    }

    Givens inverse() const { return {c, -s, r}; }

    // Column i becomes c q_i + s q_j, and column j becomes c q_j - s q_i.
    template <class T>
    void turn_columns(const Matrix<T>& q, Index i, Index j) const {
        using Part = Real<T>;
        const Rotation<Part> by{Part(c), Part(s), Part(-s), Part(c)};
        // A few elements are quicker without vectors, whose masked stores the next rotation would wait for.
        constexpr Index least_for_vectors = 8;
        const Index in_vectors = q.is_column_major() ? q.rows & -least_for_vectors : 0;
        if (in_vectors > 0)
            kernels<T>().vectors.rotate(in_vectors * parts<T>, as_reals(&q(0, i)), as_reals(&q(0, j)), by.xx, by.xy,
                                        by.yx, by.yy);
        for (Index row = in_vectors; row < q.rows; ++row) {
            const T first = q(row, i);
            q(row, i) = by.xx * first + by.xy * q(row, j);
            q(row, j) = by.yx * first + by.yy * q(row, j);
        }
    }
};

}  // namespace hpc::lapack
