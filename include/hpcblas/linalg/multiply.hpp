#pragma once

#include <cstdio>
#include <memory>
#include <new>

#include "tiling.hpp"
#include "tuned.hpp"
#include "views.hpp"

namespace hpcblas {

// True on success. As in the BLAS, an error is also printed to stderr, nothing is thrown, and C is untouched.
class Status {
public:
    Status() = default;

    template <class... Values>
    static Status failure(const char* format, Values... values) {
        Status status;
        std::snprintf(status.message_.data(), status.message_.size(), format, values...);
        std::fprintf(stderr, "hpcblas: %s\n", status.message());
        return status;
    }

    explicit operator bool() const { return message_[0] == '\0'; }
    const char* message() const { return message_.data(); }

private:
    std::array<char, 160> message_{};
};

namespace detail {

constexpr bool may_agree(std::size_t a, std::size_t b) { return a == dynamic || b == dynamic || a == b; }

template <class A, class B, class C>
Status check_extents(const A& a, const B& b, const C& c) {
    static_assert(std::same_as<typename A::value_type, typename C::value_type> &&
                      std::same_as<typename B::value_type, typename C::value_type>,
                  "A, B and C must have the same element type");
    static_assert(may_agree(A::static_cols, B::static_rows), "A must have as many columns as B has rows");
    static_assert(may_agree(A::static_rows, C::static_rows), "A must have as many rows as C");
    static_assert(may_agree(B::static_cols, C::static_cols), "B must have as many columns as C");
    if (a.cols() == b.rows() && a.rows() == c.rows() && b.cols() == c.cols()) return {};
    return Status::failure("multiply_add: the extents disagree: A is %zu x %zu, B is %zu x %zu, and C is %zu x %zu",
                           a.rows(), a.cols(), b.rows(), b.cols(), c.rows(), c.cols());
}

// Null if there is no memory.
template <class T>
std::unique_ptr<T[]> allocate(std::size_t count) {
    return std::unique_ptr<T[]>(new (std::nothrow) T[count]);
}

template <class From, class To>
To copy(const From& from, const To& to) {
    for (std::size_t j = 0; j < from.cols(); ++j)
        for (std::size_t i = 0; i < from.rows(); ++i) to(i, j) = from(i, j);
    return to;
}

template <Ring T, class A, class B, class C>
void multiply_plainly(const A& a, const B& b, const C& c) {
    for (std::size_t i = 0; i < c.rows(); ++i)
        for (std::size_t p = 0; p < a.cols(); ++p)
            for (std::size_t j = 0; j < c.cols(); ++j) c(i, j) = T(T(c(i, j)) + T(T(a(i, p)) * T(b(p, j))));
}

// A tile of C in local variables, whose fixed size lets the compiler keep them in registers. A is column-major and B
// row-major, both contiguous.
template <Ring T, std::size_t Rows, std::size_t Cols, class C>
void multiply_tile(std::size_t depth, const T* a, const T* b, const C& c) {
    T sums[Rows * Cols] = {};
    for (std::size_t p = 0; p < depth; ++p, a += Rows, b += Cols) {
#pragma GCC unroll 4
        for (std::size_t i = 0; i < Rows; ++i) {
#pragma GCC unroll 16
            for (std::size_t j = 0; j < Cols; ++j) sums[i * Cols + j] = T(sums[i * Cols + j] + T(a[i] * b[j]));
        }
    }
    for (std::size_t i = 0; i < Rows; ++i)
        for (std::size_t j = 0; j < Cols; ++j) c(i, j) = T(T(c(i, j)) + sums[i * Cols + j]);
}

// Packs A and B as gemm does, for whole tiles only: a ring has no padding that is sure to be harmless.
template <Ring T, class A, class B, class C>
void multiply_generic_block(const A& a, const B& b, const C& c, T* buffer) {
    constexpr std::size_t mr = 4;
    constexpr std::size_t nr = std::clamp<std::size_t>(32 / sizeof(T), 1, 16);
    const std::size_t m = c.rows() / mr * mr;
    const std::size_t n = c.cols() / nr * nr;
    const std::size_t k = a.cols();
    T* const sliver = buffer + m * k;
    for (std::size_t i = 0; i < m; i += mr) copy(block(a, i, 0, mr, k), col_major(buffer + i * k, mr, k));
    for (std::size_t j = 0; j < n && m > 0; j += nr) {
        copy(block(b, 0, j, k, nr), row_major(sliver, k, nr));
        for (std::size_t i = 0; i < m; i += mr)
            multiply_tile<T, mr, nr>(k, buffer + i * k, sliver, block(c, i, j, mr, nr));
    }
    multiply_plainly<T>(block(a, 0, 0, m, k), block(b, 0, n, k, c.cols() - n), block(c, 0, n, m, c.cols() - n));
    multiply_plainly<T>(block(a, m, 0, c.rows() - m, k), b, block(c, m, 0, c.rows() - m, c.cols()));
}

// The one recursive multiply-accumulate: it walks a tiling, and hands each tile's blocks to `leaf`.
template <class A, class B, class C, class Leaf>
void walk(const Tiling& tiling, const A& a, const B& b, const C& c, const Leaf& leaf) {
    tiling.for_each_tile({c.rows(), c.cols(), a.cols()}, [&](Extents at, Extents size) {
        leaf(block(a, at[along_m], at[along_k], size[along_m], size[along_k]),
             block(b, at[along_k], at[along_n], size[along_k], size[along_n]),
             block(c, at[along_m], at[along_n], size[along_m], size[along_n]));
    });
}

// The best kernel that the element type and the layouts allow.
template <Ring T, class A, class B, class C>
void multiply_best(const A& a, const B& b, const C& c) {
    if (c.rows() == 0 || c.cols() == 0 || a.cols() == 0) return;
    if constexpr (BlasType<T>) {
        if (multiply_in_place<T>(a, b, c)) return;
    }
    const Extents whole{c.rows(), c.cols(), a.cols()};
    const std::size_t depth = BlasType<T> ? 512 : std::clamp<std::size_t>(1024 / sizeof(T), 16, 256);
    const Extents most{std::min<std::size_t>(whole[0], BlasType<T> ? 512 : 256), std::min<std::size_t>(whole[1], 512),
                       std::min(whole[2], depth)};
    const auto [m, n, k] = most;
    const auto buffer = allocate<T>(BlasType<T> ? m * k + k * n + m * n : (m + std::min<std::size_t>(n, 16)) * k);
    if (!buffer) return multiply_plainly<T>(a, b, c);
    walk(most == whole ? Tiling() : cache_blocking(whole, most), a, b, c,
         [&](const auto& left, const auto& right, const auto& out) {
             if constexpr (BlasType<T>) {
                 T* free = buffer.get();
                 const auto stage = [&](const auto& part) {
                     return copy(part, col_major(std::exchange(free, free + part.rows() * part.cols()), part.rows(),
                                                 part.cols()));
                 };
                 const auto staged = stage(out);
                 multiply_in_place<T>(stage(left), stage(right), staged);
                 copy(staged, out);
             } else {
                 multiply_generic_block<T>(left, right, out, buffer.get());
             }
         });
}

}  // namespace detail

// C += A B, tile by tile if a tiling is given. C must not overlap A or B.
template <Matrix A, Matrix B, Matrix C>
requires Ring<value_of<C>> Status multiply_add(A&& a, B&& b, C&& c, const Tiling& tiling = {}) {
    const auto left = view(a);
    const auto right = view(b);
    const auto out = view(c);
    if (const Status status = detail::check_extents(left, right, out); !status) return status;
    if (!tiling.fits({out.rows(), out.cols(), left.cols()}))
        return Status::failure("multiply_add: the tiling's parts do not add up to m = %zu, n = %zu and k = %zu",
                               out.rows(), out.cols(), left.cols());
    detail::walk(tiling, left, right, out,
                 [](const auto&... blocks) { detail::multiply_best<value_of<C>>(blocks...); });
    return {};
}

}  // namespace hpcblas
