// A small triangle of C is computed as a full square on the stack, which can take any route and needs no masks.
#pragma once

#include "src/core/paired.hpp"
#include "src/level3/multiply.hpp"

namespace hpc::level3 {

// For syr2k and her2k: C also receives the product's transpose or adjoint.
enum class Mirror : char { none, transpose, adjoint };

// syr2k gets both of its products from one square, so it gains up to a larger order.
inline constexpr Index widest_mirrored_square = 32;

template <class T>
bool suits_square(const Product<T>& p, Mirror mirror = Mirror::none) {
    const Index order = max(p.m(), p.n());
    const Index widest = mirror != Mirror::none ? widest_mirrored_square : p.k() > 4 * order ? 12 : 8;
    return order <= widest && !p.band.is_whole() && p.k() > 0 && !(p.alpha == T(0));
}

template <class T>
[[gnu::noinline]] void multiply_through_square(const Product<T>& p, Mirror mirror) {
    alignas(cache_line) T whole[widest_mirrored_square * widest_mirrored_square];
    const Index step = round_up(p.m(), cache_line / sizeof(T));
    multiply(Product<T>{p.alpha, p.a, p.b, 0, column_major(whole, p.m(), p.n(), step)});
    const T beta = p.beta;
    for (Index j = 0; j < p.n(); ++j) {
        const Range rows = p.band.rows_of({j, j + 1}).within({0, p.m()});
        T* const c = p.c_at(0, j);
        for (Index i = rows.begin; i < rows.end; ++i) {
            auto sum = get(whole[i + j * step]);
            if (mirror != Mirror::none) sum = sum + conj(get(whole[j + i * step]), mirror == Mirror::adjoint);
            put(c[i], beta == T(0) ? sum : sum + scaled(beta, get(c[i])));
        }
    }
}

}  // namespace hpc::level3
