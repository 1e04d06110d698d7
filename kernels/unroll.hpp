// Loops of a constant length, for the kernels and the drivers. Each body is a lambda with a type of its own, so no
// instantiation is shared between instruction sets.
#pragma once

#include <utility>

namespace hpc {

// This is no lambda, since nested closures make GCC likelier to keep arrays of vectors in memory.
template <class Body, int... I>
constexpr void call_with_each([[maybe_unused]] Body body, std::integer_sequence<int, I...> /*constants*/) {
    (body(std::integral_constant<int, I>{}), ...);
}

// Calls body(0), ..., body(Count - 1), each with a constant, so that arrays stay in registers.
template <int Count, class Body>
constexpr void unroll(Body body) {
    call_with_each(body, std::make_integer_sequence<int, Count>{});
}

}  // namespace hpc
