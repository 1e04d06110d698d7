// Exact rings, and a check of multiply_add on any three matrices over one.
#pragma once

#include <gtest/gtest.h>

#include <hpcblas/linalg.hpp>
#include <random>

namespace test {

struct Modular {
    static constexpr std::uint64_t prime = 1'000'000'007;
    std::uint64_t value = 0;

    friend Modular operator+(Modular a, Modular b) { return {(a.value + b.value) % prime}; }
    friend Modular operator*(Modular a, Modular b) { return {a.value * b.value % prime}; }
    bool operator==(const Modular&) const = default;
};

// Its zero is not all-zero bits.
struct MinPlus {
    double length = HUGE_VAL;

    friend MinPlus operator+(MinPlus a, MinPlus b) { return {std::min(a.length, b.length)}; }
    friend MinPlus operator*(MinPlus a, MinPlus b) { return {a.length + b.length}; }
    bool operator==(const MinPlus&) const = default;
};

// Its multiplication does not commute.
struct Quaternion {
    int w = 0, x = 0, y = 0, z = 0;

    friend Quaternion operator+(Quaternion a, Quaternion b) { return {a.w + b.w, a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend Quaternion operator*(Quaternion a, Quaternion b) {
        return {a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z, a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x, a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w};
    }
    bool operator==(const Quaternion&) const = default;
};

// Small whole numbers, so that floating-point sums are exact too.
template <class T>
std::vector<T> draw_elements(std::size_t count, std::mt19937& random) {
    const auto small = [&] { return int(random() % 19) - 9; };
    std::vector<T> elements(count);
    for (T& element : elements) {
        if constexpr (std::same_as<T, Modular>) element = {random() % Modular::prime};
        else if constexpr (std::same_as<T, MinPlus>) element = {double(random() % 1000 + 1)};
        else if constexpr (std::same_as<T, Quaternion>) element = {small(), small(), small(), small()};
        else if constexpr (std::is_arithmetic_v<T>) element = T(small());
        else element = T(small(), small());
    }
    return elements;
}

// `multiply` must add A B to C.
template <class A, class B, class C, class Multiply>
void expect_product(const A& a, const B& b, const C& c, Multiply multiply) {
    using T = typename C::value_type;
    std::vector<T> want;
    for (std::size_t i = 0; i < c.rows(); ++i) {
        for (std::size_t j = 0; j < c.cols(); ++j) {
            T sum = c(i, j);
            for (std::size_t p = 0; p < a.cols(); ++p) sum = sum + a(i, p) * b(p, j);
            want.push_back(sum);
        }
    }
    ASSERT_TRUE(multiply());
    for (std::size_t place = 0; place < want.size(); ++place)
        ASSERT_TRUE(T(c(place / c.cols(), place % c.cols())) == want[place])
            << "element " << place << " of " << c.rows() << " x " << c.cols() << " x " << a.cols();
}

template <class A, class B, class C>
void expect_multiply_add(A&& a, B&& b, C&& c, const hpcblas::Tiling& tiling = {}) {
    expect_product(hpcblas::view(a), hpcblas::view(b), hpcblas::view(c),
                   [&] { return hpcblas::multiply_add(a, b, c, tiling); });
}

}  // namespace test
