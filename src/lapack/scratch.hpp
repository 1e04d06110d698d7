// Several arrays in one workspace, or in the part of the caller's `work` that a routine has no other use for.
#pragma once

#include "src/core/matrix.hpp"
#include "src/runtime/dispatch.hpp"
#include "src/runtime/poison.hpp"
#include "src/runtime/workspace.hpp"

namespace hpc::lapack {

class Arena {
public:
    explicit Arena(char* memory) : memory_(memory) {}

    template <class T>
    T* array(Index count) {
        char* const start = memory_ != nullptr ? memory_ + used_ : nullptr;
        const Index bytes = count * Index{sizeof(T)};
        const Index taken = round_up(bytes + poisoned_gap, cache_line);
        if (start != nullptr) poison(start + bytes, taken - bytes);
        used_ += taken;
        return reinterpret_cast<T*>(start);
    }

    // Columns are aligned, and an odd number of cache lines apart so that they spread over all cache sets.
    template <class T>
    Matrix<T> matrix(Index rows, Index cols) {
        constexpr Index line = cache_line / sizeof(T);
        const Index step = round_up(rows, line) | line;
        return column_major(array<T>(step * cols), rows, cols, step);
    }

    // A matrix that is row-major if `like` is.
    template <class T>
    Matrix<T> matrix_like(const Matrix<T>& like, Index rows, Index cols) {
        return like.is_column_major() ? matrix<T>(rows, cols) : matrix<T>(cols, rows).transposed();
    }

    Index used() const { return used_; }

private:
    char* memory_;
    Index used_ = 0;
};

// The unused end of the caller's work array.
struct Spare {
    char* memory = nullptr;
    Index bytes = 0;

    template <class T>
    static Spare after(T* work, Index used, Index length) {
        return {reinterpret_cast<char*>(work + used), max(length - used, 0) * Index{sizeof(T)}};
    }
};

// lay_out(Arena&) is called twice: to find the size, and then with the memory.
class Scratch {
public:
    // A copy that is only for speed is refused if it would add much to the memory that LAPACK's routine takes.
    enum Need { essential, for_speed };

    template <class LayOut>
    explicit Scratch(const LayOut& lay_out) : Scratch(essential, {}, lay_out) {}

    template <class LayOut>
    Scratch(Need need, Spare spare, const LayOut& lay_out)
        : bytes_(bytes_for(lay_out)),
          is_in_spare_(bytes_ + spare_margins <= spare.bytes),
          is_refused_(!is_in_spare_ && need == for_speed && bytes_ > dispatch.crossovers.copied_bytes),
          workspace_(is_in_spare_ || is_refused_ ? 0 : bytes_),
          memory_(is_in_spare_ ? spare.memory + cache_line + (-Index(spare.memory) & (cache_line - 1))
                               : workspace_.as<char>()),
          rest_(is_in_spare_ ? Spare::after(spare.memory, bytes_ + spare_margins, spare.bytes) : spare) {
        Arena arena(memory_);
        lay_out(arena);
    }
    ~Scratch() {
        if (memory_ != nullptr) unpoison(memory_, bytes_);
    }

    // If so, the caller must take a path that needs none.
    bool failed() const { return is_refused_ || workspace_.failed(); }
    Spare rest_of_spare() const { return rest_; }

private:
    // Room for alignment, and for a masked load at each end.
    static constexpr Index spare_margins = 3 * cache_line;

    template <class LayOut>
    static Index bytes_for(const LayOut& lay_out) {
        Arena counter(nullptr);
        lay_out(counter);
        return counter.used();
    }

    Index bytes_;
    bool is_in_spare_, is_refused_;
    Workspace workspace_;
    char* memory_;
    Spare rest_;
};

}  // namespace hpc::lapack
