#pragma once

#include <windows.h>

namespace hpc::os {

// A BLAS call changes GetLastError no more than it does errno.
class KeepLastError {
public:
    KeepLastError() = default;
    ~KeepLastError() { SetLastError(saved_); }
    KeepLastError(const KeepLastError&) = delete;
    KeepLastError& operator=(const KeepLastError&) = delete;

private:
    DWORD saved_ = GetLastError();
};

}  // namespace hpc::os
