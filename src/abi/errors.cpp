// A bad argument goes to the host's handler if it has one, and otherwise to stderr. It never goes to the handler of
// another BLAS or LAPACK: Netlib's stops the program.
#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <string_view>

#include "src/abi/call.hpp"
#include "src/abi/pass_on.hpp"
#include HPC_FORMAT_HEADER

template <class Int>
using FortranHandler = void(const char* routine, const Int* position, std::size_t routine_length);
using CblasHandler = void(int position, const char* routine, const char* format, ...);

extern "C" {
// The exported names may be a program's own. The hidden ones always mean hpcblas's.
FortranHandler<int> hpc_xerbla;
FortranHandler<std::int64_t> hpc_xerbla_64;
CblasHandler hpc_cblas_xerbla;
#pragma GCC visibility push(default)
HPC_REPLACEABLE HPC_ALIAS(xerbla_, hpc_xerbla);
HPC_REPLACEABLE HPC_ALIAS(xerbla_64_, hpc_xerbla_64);
HPC_REPLACEABLE HPC_ALIAS(cblas_xerbla, hpc_cblas_xerbla);
// The position is in a register, whose low half serves.
HPC_REPLACEABLE HPC_ALIAS(cblas_xerbla_64, hpc_cblas_xerbla);
// Netlib's CBLAS testers refer to these.
HPC_REPLACEABLE int RowMajorStrg = 0;
HPC_REPLACEABLE int CBLAS_CallFromC = 0;
#pragma GCC visibility pop
}

namespace hpc::abi {
namespace {

constinit std::atomic<FortranHandler<int>*> installed_handler = nullptr;

// Not toupper, which depends on the host's locale.
char upper_case(char c) { return c >= 'a' && c <= 'z' ? char(c - 'a' + 'A') : c; }

// A preloaded handler displaces the host's, which must then be searched for.
template <class Handler>
Handler* host_handler(Handler* exported, Handler* own, std::initializer_list<const char*> names) {
    if (exported != own && !is_in_linear_algebra_library(reinterpret_cast<void*>(exported))) return exported;
    for (const char* name : names) {
        int object = 0;
        while (void* found = next_definition(name, object))
            if (!is_in_linear_algebra_library(found)) return reinterpret_cast<Handler*>(found);
    }
    return nullptr;
}

// Returns whether there was a handler.
bool tell_host(std::string_view routine, int position, int integer_bits) {
    // Also for a handler that takes an int, since a host may have 64-bit integers under the plain name.
    const std::int64_t wide_position = position;
    const int* const either_position = reinterpret_cast<const int*>(&wide_position);
    if (auto* installed = installed_handler.load()) {
        installed(routine.data(), either_position, routine.size());
        return true;
    }
    if (auto* wide = integer_bits == 64 ? host_handler(xerbla_64_, hpc_xerbla_64, {"xerbla_64_", "scipy_xerbla_64_"})
                                        : nullptr) {
        wide(routine.data(), &wide_position, routine.size());
        return true;
    }
    auto* narrow = host_handler(xerbla_, hpc_xerbla, {"xerbla_", "scipy_xerbla_"});
    if (narrow != nullptr) narrow(routine.data(), either_position, routine.size());
    return narrow != nullptr;
}

CblasHandler* host_cblas_handler() { return host_handler(cblas_xerbla, hpc_cblas_xerbla, {"cblas_xerbla"}); }

using WideCblasHandler = void(std::int64_t position, const char* routine, const char* format, ...);

WideCblasHandler* host_wide_cblas_handler() {
    void* found = reinterpret_cast<void*>(host_handler(cblas_xerbla_64, hpc_cblas_xerbla, {"cblas_xerbla_64"}));
    return reinterpret_cast<WideCblasHandler*>(found);
}

void print(std::string_view routine, int position, const char* cause) {
    while (routine.ends_with(' ')) routine.remove_suffix(1);
    std::fprintf(stderr, "hpcblas: %.*s: parameter %d is illegal%s%s\n", int(routine.size()), routine.data(), position,
                 *cause != '\0' ? ": " : "", cause);
}

// For errors that other code reports through the exported handlers. C callers may omit the length.
void handle(const char* routine, std::size_t length, int position, int integer_bits) {
    const std::string_view name(routine, strnlen(routine, std::min<std::size_t>(length, 32)));
    if (!tell_host(name, position, integer_bits)) print(name, position, "");
}

}  // namespace

int position_of(const Call& call, const char* argument) {
    const std::size_t length = std::strlen(argument);
    int position = 1;
    for (const char* word = call.arguments; *word != '\0'; ++position) {
        const std::size_t size = std::strcspn(word, " ");
        if (size == length && std::strncmp(word, argument, size) == 0) break;
        word += size + std::strspn(word + size, " ");
    }
    return position;
}

void report(const Call& call, int position, const char* argument, const char* format, long long first,
            long long second) {
    char cause[160];
    const int used = std::snprintf(cause, sizeof cause, "%s ", argument);
    std::snprintf(cause + used, sizeof cause - used, format, first, second);
    char fortran_name[40];
    const auto length = std::size_t(std::snprintf(fortran_name, sizeof fortran_name, "%-6s", call.routine.name));
    std::transform(fortran_name, fortran_name + length, fortran_name, upper_case);
    if (call.interface == Interface::fortran) {
        if (!tell_host({fortran_name, length}, position, call.integer_bits)) print(fortran_name, position, cause);
        return;
    }
    char name[40];
    std::snprintf(name, sizeof name, "cblas_%s", call.routine.name);
    if (auto* wide = call.integer_bits == 64 ? host_wide_cblas_handler() : nullptr)
        return wide(position, name, "%s\n", cause);
    if (CblasHandler* handler = host_cblas_handler()) {
        // Netlib's handlers would otherwise translate the position for a row-major call.
        if (RowMajorStrg != 0) RowMajorStrg = 0;
        return handler(position, name, "%s\n", cause);
    }
    // A program written for OpenBLAS has only xerbla_, and expects Fortran's positions in it.
    if (!tell_host({fortran_name, length}, position - 1, call.integer_bits)) print(name, position, cause);
}

}  // namespace hpc::abi

extern "C" {

void hpc_xerbla(const char* routine, const int* position, std::size_t routine_length) {
    hpc::abi::handle(routine, routine_length, *position, 32);
}

// What openblas_set_xerbla gives as the default, which an installed handler may call in its turn.
static void hpc_xerbla_alone(const char* routine, const int* position, std::size_t routine_length) {
    hpc::abi::print({routine, strnlen(routine, routine_length)}, *position, "");
}

void hpc_xerbla_64(const char* routine, const std::int64_t* position, std::size_t routine_length) {
    hpc::abi::handle(routine, routine_length, int(*position), 64);
}

void hpc_cblas_xerbla(int position, const char* routine, const char* format, ...) {
    char cause[160];
    va_list values;
    va_start(values, format);
    std::vsnprintf(cause, sizeof cause, format != nullptr ? format : "", values);
    va_end(values);
    cause[std::strcspn(cause, "\n")] = '\0';
    if (CblasHandler* handler = hpc::abi::host_cblas_handler()) handler(position, routine, "%s\n", cause);
    else hpc::abi::print(routine, position, cause);
}

#pragma GCC visibility push(default)

FortranHandler<int>* openblas_set_xerbla(FortranHandler<int>* handler) {
    hpc::abi::pass_on(hpc::abi::Control::xerbla, handler);
    FortranHandler<int>* previous =
        hpc::abi::installed_handler.exchange(handler != hpc_xerbla_alone ? handler : nullptr);
    return previous != nullptr ? previous : hpc_xerbla_alone;
}

// These can be replaced because a static LAPACK may bring its own.
HPC_REPLACEABLE void xerbla_array_(const char* routine, const int* length, const int* position) {
    xerbla_(routine, position, hpc::max(*length, 0));
}

HPC_REPLACEABLE void xerbla_array_64_(const char* routine, const std::int64_t* length, const std::int64_t* position) {
    xerbla_64_(routine, position, hpc::max(*length, 0));
}

// As wide as any host's LOGICAL.
HPC_REPLACEABLE std::int64_t lsame_(const char* a, const char* b) {
    return hpc::abi::upper_case(*a) == hpc::abi::upper_case(*b) ? 1 : 0;
}

HPC_REPLACEABLE std::int64_t lsame_64_(const char* a, const char* b) { return lsame_(a, b); }

#pragma GCC visibility pop
}
