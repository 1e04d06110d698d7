// Several arrays in one workspace.
#pragma once

#include "src/core/matrix.hpp"
#include "src/runtime/workspace.hpp"

namespace hpc::lapack {

class Arena {
public:
    explicit Arena(char* memory) : memory_(memory) {}

    template <class T>
    T* array(Index count) {
        char* const start = memory_ != nullptr ? memory_ + used_ : nullptr;
        used_ += round_up(count * sizeof(T), cache_line);
        return reinterpret_cast<T*>(start);
    }

    // Columns are aligned, and an odd number of lines apart so that they never collide in the cache.
    template <class T>
    Matrix<T> matrix(Index rows, Index cols) {
        constexpr Index line = cache_line / sizeof(T);
        const Index step = round_up(rows, line) | line;
        return column_major(array<T>(step * cols), rows, cols, step);
    }

    Index used() const { return used_; }

private:
    char* memory_;
    Index used_ = 0;
};

// lay_out(Arena&) is called twice: to find the size, and then with the memory.
class Scratch {
public:
    template <class LayOut>
    explicit Scratch(const LayOut& lay_out) : workspace_(bytes_for(lay_out)) {
        Arena arena(workspace_.as<char>());
        lay_out(arena);
    }

    // If so, the caller must take a path that needs none.
    bool failed() const { return workspace_.failed(); }

private:
    template <class LayOut>
    static Index bytes_for(const LayOut& lay_out) {
        Arena counter(nullptr);
        lay_out(counter);
        return counter.used();
    }

    Workspace workspace_;
};

}  // namespace hpc::lapack
