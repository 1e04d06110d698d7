// Aligned scratch memory that is reused from call to call. It belongs to no thread, so threads that end leak nothing.
#pragma once

#include "kernels/scalar.hpp"

namespace hpc {

class Workspace {
public:
    // Zero bytes take nothing, and never fail.
    explicit Workspace(Index bytes) : failed_(bytes > 0 && !acquire(bytes)) {}
    ~Workspace() {
        if (memory_ != nullptr) release();
    }
    Workspace(const Workspace&) = delete;
    Workspace& operator=(const Workspace&) = delete;

    // If so, the caller must take a path that needs none.
    bool failed() const { return failed_; }

    // The contents are whatever an earlier call left.
    template <class T>
    T* as() const {
        return static_cast<T*>(memory_) + (memory_ != nullptr ? margin / sizeof(T) : 0);
    }

private:
    // At both ends. A masked load that reaches into an unmapped page is slow, and faults under qemu 7.
    static constexpr Index margin = 64;

    bool acquire(Index bytes);
    void release() const;

    void* memory_ = nullptr;
    Index bytes_ = 0;
    int slot_ = -1;  // none: the memory is returned to the system
    bool failed_;
};

// The most that partial sums may take. It keeps the workspace from growing with the problem.
inline constexpr Index partial_sum_bytes = 8 << 20;

void reset_workspace_after_fork();

}  // namespace hpc
