// What the instruction sets share. Each file beside this one defines, in its own namespace:
//   vector_bytes, vector_registers, has_fma, Vec<T>, fma(a, b, c), equal_lanes(a, b),
//   in_register(v), which is v, with its origin hidden from the compiler, and
//   Mask<R>(bits), for the lanes whose bits are set, with
//     load(p)         zero in the other lanes, whose memory is not touched
//     load_padded(p)  quiet NaN in the other lanes: unlike zero, it meets an infinity without raising a flag
//     store(p, v)
//     fma(a, b, c)    c in the other lanes, where a is zero
//     choose(a, b)    a in the lanes, and b in the others
#pragma once

#include "kernels/scalar.hpp"

namespace hpc {

template <class E, int Bytes>
struct NativeVector {
    using type [[gnu::vector_size(Bytes)]] = E;
    using unaligned [[gnu::vector_size(Bytes), gnu::aligned(1), gnu::may_alias]] = E;
};

// The signed integer with the size of R.
template <class R>
using Bits = std::conditional_t<sizeof(R) == 4, std::int32_t, std::int64_t>;

}  // namespace hpc
