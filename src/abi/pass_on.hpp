// Under a preload, the host's OpenBLAS still serves the rest of LAPACK, and its own controls have been displaced.
#pragma once

#include "src/runtime/loaded.hpp"
#include "src/runtime/per_thread.hpp"

namespace hpc::abi {

enum class Control {
    threads,
    local_threads,
    goto_threads,
    wide_threads,
    scipy_threads,
    scipy_wide_threads,
    callback,
    xerbla
};

inline constexpr const char* control_names[] = {"openblas_set_num_threads",
                                                "openblas_set_num_threads_local",
                                                "goto_set_num_threads",
                                                "openblas_set_num_threads64_",
                                                "scipy_openblas_set_num_threads",
                                                "scipy_openblas_set_num_threads64_",
                                                "openblas_set_threads_callback_function",
                                                "openblas_set_xerbla"};

// A bit for each control that this thread is passing on. The other library may call back: OpenBLAS calls its own
// controls by name, and FlexiBLAS calls those of its back end, which may be hpcblas.
inline constinit PerThread passing_on;

// Calls that control in every other library that has it, and says whether one had.
template <class Value>
bool pass_on(Control control, Value value) {
    const Index bit = Index{1} << int(control);
    if ((passing_on.get() & bit) != 0) return true;
    const PerThread::Scope marked(passing_on, passing_on.get() | bit);
    bool taken = false;
    for (int object = 0; void* found = next_definition(control_names[int(control)], object); taken = true)
        reinterpret_cast<void (*)(Value)>(found)(value);
    return taken;
}

}  // namespace hpc::abi
