// Setting up plane rotations, with no overflow or underflow on the way.
#pragma once

#include <algorithm>
#include <cmath>

#include "kernels/kernel_set.hpp"

namespace hpc::level1 {

// rotg. On return a is r, and b is the z from which c and s can be rebuilt.
template <std::floating_point R>
void make_rotation(R& a, R& b, R& c, R& s) {
    if (b == 0 || a == 0) {
        s = b == 0 ? 0 : 1;
        c = 1 - s;
        a = b == 0 ? a : b;
        b = s;
        return;
    }
    const bool a_leads = std::isgreater(magnitude(a), magnitude(b));
    const R lead = a_leads ? a : b;
    // A power of two scales exactly. Ordinary sizes, the usual case, need none.
    const R size = magnitude(lead);
    const bool is_extreme = std::isfinite(size) && (size > R(0x1p40) || size < R(0x1p-40));
    const R scale = is_extreme ? std::ldexp(R(1), std::ilogb(size)) : R(1);
    const R x = a / scale;
    const R y = b / scale;
    const R r = std::copysign(square_root(x * x + y * y), lead);
    c = x / r;
    s = y / r;
    a = r * scale;
    b = a_leads ? s : c != 0 ? 1 / c : 1;
}

// A complex number as a length times a power of two, and a direction.
template <class R>
struct Polar {
    explicit Polar(Complex<R> z) {
        const R size = std::fmax(magnitude(z.re), magnitude(z.im));
        exponent = std::isfinite(size) && size != 0 ? std::ilogb(size) : 0;
        z = {std::ldexp(z.re, -exponent), std::ldexp(z.im, -exponent)};
        length = square_root(squared_modulus(z));
        direction = {z.re / length, z.im / length};
    }

    int exponent;
    R length;
    Complex<R> direction;
};

template <class R>
void make_rotation(Complex<R>& a, const Complex<R>& b, R& c, Complex<R>& s) {
    if (b == R(0)) {
        c = 1;
        s = 0;
        return;
    }
    const Polar<R> g(b);
    if (a == R(0)) {
        c = 0;
        s = conj(g.direction);
        a = std::ldexp(g.length, g.exponent);
        return;
    }
    const Polar<R> f(a);
    const int exponent = std::max(f.exponent, g.exponent);
    const R x = std::ldexp(f.length, f.exponent - exponent);
    const R y = std::ldexp(g.length, g.exponent - exponent);
    const R r = std::hypot(x, y);
    c = x / r;
    s = (y / r) * (f.direction * conj(g.direction));
    a = {std::ldexp(r * f.direction.re, exponent), std::ldexp(r * f.direction.im, exponent)};
}

// rotm's five parameters are a flag and H by columns. The flag says which entries are implied.
enum ModifiedForm { identity = -2, full = -1, unit_diagonal = 0, unit_off_diagonal = 1 };

template <class R>
Rotation<R> modified_rotation(const R* parameters) {
    if (parameters[0] < 0) return {parameters[1], parameters[3], parameters[2], parameters[4]};
    if (parameters[0] == 0) return {1, parameters[3], parameters[2], 1};
    return {parameters[1], 1, -1, parameters[4]};
}

// rotmg: the H that zeroes the second component of (sqrt(d1) x, sqrt(d2) y).
template <class R>
void make_modified_rotation(R& d1, R& d2, R& x, R y, R* parameters) {
    const auto give_up = [&] {
        d1 = d2 = x = 0;
        parameters[0] = full;
        std::fill_n(parameters + 1, 4, R(0));
    };
    if (d1 < 0) return give_up();
    const R weighted_x = d1 * x;
    const R weighted_y = d2 * y;
    if (weighted_y == 0) {
        parameters[0] = identity;
        return;
    }
    ModifiedForm form = magnitude(weighted_x * x) > magnitude(weighted_y * y) ? unit_diagonal : unit_off_diagonal;
    Rotation<R> h = form == unit_diagonal ? Rotation<R>{1, weighted_y / weighted_x, -y / x, 1}
                                          : Rotation<R>{weighted_x / weighted_y, 1, -1, x / y};
    const R determinant = h.xx * h.yy - h.xy * h.yx;
    if (form == unit_diagonal ? determinant <= 0 : weighted_y * y < 0) return give_up();
    if (form == unit_off_diagonal) {
        std::swap(d1, d2);
        x = y;
    }
    d1 /= determinant;
    d2 /= determinant;
    x *= determinant;

    // Keeps a weight near 1 by moving powers of two into its row of H. Returns what the row was multiplied by.
    const auto rescale = [&](R& weight, R& left, R& right) {
        constexpr R step = 4096;
        R total = 1;
        while (weight != 0 && std::isfinite(weight) &&
               (magnitude(weight) <= 1 / (step * step) || magnitude(weight) >= step * step)) {
            const R factor = magnitude(weight) < 1 ? 1 / step : step;
            weight /= factor * factor;
            total *= factor;
            form = full;
        }
        left *= total;
        right *= total;
        return total;
    };
    x *= rescale(d1, h.xx, h.xy);
    rescale(d2, h.yx, h.yy);

    parameters[0] = R(form);
    if (form != unit_diagonal) {
        parameters[1] = h.xx;
        parameters[4] = h.yy;
    }
    if (form != unit_off_diagonal) {
        parameters[2] = h.yx;
        parameters[3] = h.xy;
    }
}

}  // namespace hpc::level1
