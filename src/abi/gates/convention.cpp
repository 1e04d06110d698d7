// What is known of another library's convention. For the standard names, the library that holds the definition, or the
// BLAS under it, must show it on calls that are harmless under any convention. For the others, it must be a library
// that is known to mean the same by them.
#include <cstdio>

#include "src/abi/gates/gate.hpp"
#include "src/runtime/loaded.hpp"

namespace hpc::abi {
namespace {

// Whether the first of the functions that the library has gives 1 for a vector that is just the number 1.
template <class R>
bool gives_one(const os::LoadedObject& library, std::initializer_list<const char*> names, std::int64_t n) {
    using Function = R(const void*, const void*, const void*, const void*, const void*);
    const std::int64_t step = 1;
    const R x = 1;
    for (const char* name : names)
        if (void* found = library.found_from(name))
            return is_ours(os::object_at(found)) || reinterpret_cast<Function*>(found)(&n, &x, &step, &x, &step) == 1;
    return false;
}

// n is 0 in either place. Only a function that returns through its first argument clears the mark.
bool returns_in_registers(void* dot) {
    double first[2] = {0, 1};
    const std::int64_t zero = 0;
    using Word = const void*;
    reinterpret_cast<void (*)(void*, Word, Word, Word, Word, Word)>(dot)(first, &zero, &zero, &zero, &zero, &zero);
    return first[1] != 0;
}

// The version of the OpenBLAS that the library is, as one number, or 0 if it is none.
int openblas_version(const os::LoadedObject& library) {
    if (library.defined({"dgemm_", "cblas_dgemm", "dgemm_64_", "scipy_dgemm_", "scipy_dgemm_64_"}) == nullptr) return 0;
    for (const char* name : {"openblas_get_config", "openblas_get_config64_", "scipy_openblas_get_config",
                             "scipy_openblas_get_config64_"}) {
        int parts[3] = {};
        auto* config = reinterpret_cast<const char* (*)()>(library.found_from(name));
        if (config != nullptr && std::sscanf(config(), "OpenBLAS %d.%d.%d", parts, parts + 1, parts + 2) == 3)
            return (parts[0] * 1000 + parts[1]) * 1000 + parts[2];
    }
    return 0;
}

}  // namespace

const char* difference_from_ours(const void* definition, std::uint8_t doubts) {
    const os::LoadedObject library = os::object_at(definition);
    const auto depends_on = [&](Doubt doubt) { return (doubts & doubt) != 0; };
    const bool is_wide = !depends_on(integer_width);
    // This n is 1 as a 32-bit integer, and negative as a 64-bit one.
    if (!is_wide && !gives_one<double>(library, {"dasum_", "dnrm2_", "ddot_"}, 1 - (std::int64_t{1} << 32)))
        return "it may have 64-bit integers under the plain names";
    if (depends_on(float_result) && !(is_wide ? gives_one<float>(library, {"sasum_64_", "snrm2_64_", "sdot_64_"}, 1)
                                              : gives_one<float>(library, {"sasum_", "snrm2_", "sdot_"}, 1)))
        return "it may return a double where a float is due, as f2c does";
    if (depends_on(complex_result)) {
        void* const dot = library.found_from(is_wide ? "zdotc_64_" : "zdotc_");
        if (dot == nullptr || !returns_in_registers(dot))
            return "it may return complex results through a hidden argument";
    }
    if (depends_on(new_arguments) && openblas_version(library) < 3034) return "its geadd has other arguments";
    if (depends_on(extension) && openblas_version(library) == 0 &&
        library.defined({"mkl_get_version", "MKL_Get_Version", "flexiblas_get_version", "lbt_forward"}) == nullptr)
        return "it may mean something else by OpenBLAS's extensions";
    return nullptr;
}

}  // namespace hpc::abi
