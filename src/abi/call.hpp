// What every exported routine does first: set up on the first call, and check its arguments.
#pragma once

#include <cstdio>

#include "src/abi/options.hpp"
#include "src/runtime/profile.hpp"
#include "src/runtime/start_up.hpp"

namespace hpc::abi {

enum class Interface : char { fortran, cblas };

// One exported function.
struct Call {
    profile::Routine routine;
    Interface interface;
    int integer_bits;
    const char* arguments;  // their names in order, separated by spaces, from which a check finds a position
};

template <class Body, class... Values>
[[gnu::noinline, gnu::cold]] auto enter_observed(const Call& call, Values... values) {
    initialize();
    const profile::Timer timer(call.routine, Body::flops(0, values...));
    return Body::run(call, values...);
}

template <class Body, class... Values>
HPC_INLINE auto enter(const Call& call, Values... values) {
    if (!dispatch.direct.load(std::memory_order_acquire)) [[unlikely]]
        return enter_observed<Body>(call, values...);
    return Body::run(call, values...);
}

inline CBLAS_INDEX zero_based(Index place) { return max(place, 1) - 1; }

int position_of(const Call& call, const char* argument);

// Passes a bad argument to the error handler. `format` says what is wrong with it, and may use the two numbers.
[[gnu::cold]] void report(const Call& call, int position, const char* argument, const char* format, long long first,
                          long long second);

// Each check returns true, after reporting, if the argument is bad. Chained with ||, they report the first one only.
// Nothing is held meanwhile, because a handler may never return.
template <class Int = int>
class Checks {
public:
    // LAPACK also returns the position, negated, in `info`.
    explicit Checks(const Call& call, Int* info = nullptr) : call_(call), info_(info) {
        if (info != nullptr) *info = 0;
    }

    [[gnu::always_inline]] bool unless(bool fine, const char* argument, const char* format, long long first = 0,
                                       long long second = 0) const {
        if (fine) [[likely]]
            return false;
        fail(call_, info_, argument, format, first, second);
        return true;
    }
    template <class Option>
    [[gnu::always_inline]] bool option(const char* argument, Option value) const {
        return unless(is_valid(value), argument, "is not one of its options");
    }
    [[gnu::always_inline]] bool at_least(const char* argument, Index value, Index least) const {
        return unless(value >= least, argument, "is %lld, but must be at least %lld", value, least);
    }
    // A workspace query whose answer overflows the integer is no fault of the caller's, so xerbla is not called.
    bool too_large(bool is_so, const char* length) const {
        if (!is_so) return false;
        *info_ = -position_of(call_, length);
        std::fprintf(stderr, "hpcblas: %s: the %s that this problem needs does not fit its integer\n",
                     call_.routine.name, length);
        return true;
    }
    bool letter(const char* argument, Letter value, std::string_view letters) const {
        return unless(value.is_one_of(letters), argument, "is not one of its options");
    }
    bool within(const char* argument, Index value, Index least, Index most) const {
        return at_least(argument, value, least) ||
               unless(value <= most, argument, "is %lld, but must be at most %lld", value, most);
    }
    [[gnu::always_inline]] bool size(const char* argument, Index value) const { return at_least(argument, value, 0); }
    [[gnu::always_inline]] bool increment(const char* argument, Index value) const {
        return unless(value != 0, argument, "must not be 0");
    }
    // The leading dimension of a rows x cols matrix. An empty one may have 0, which OpenBLAS accepts.
    [[gnu::always_inline]] bool leading(const char* argument, Index value, Index rows, Index cols,
                                        bool rows_contiguous = false) const {
        return leading_at_least(argument, value, max(1, rows_contiguous ? cols : rows), rows == 0 || cols == 0);
    }
    [[gnu::always_inline]] bool leading_at_least(const char* argument, Index value, Index least, bool is_empty) const {
        if (value >= least) [[likely]]
            return false;
        return !(is_empty && value == 0) && at_least(argument, value, least);
    }

private:
    [[gnu::cold, gnu::noinline]] static void fail(const Call& call, Int* info, const char* argument, const char* format,
                                                  long long first, long long second) {
        const int position = position_of(call, argument);
        if (info != nullptr) *info = -position;
        report(call, position, argument, format, first, second);
    }

    const Call& call_;
    Int* info_;
};

}  // namespace hpc::abi
