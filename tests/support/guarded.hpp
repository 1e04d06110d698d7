#pragma once

#include "tests/support/system.hpp"

namespace test {

// Memory between two pages that fault when touched. Pages that are never touched cost nothing.
class Guarded {
public:
    static constexpr std::size_t page = 64 << 10;  // a multiple of any system's

    enum Place { at_start, at_end };

    Guarded(std::size_t bytes, Place place, std::size_t shift = 0) : span_((bytes + shift) / page * page + 3 * page) {
        area_ = map_guarded(span_, page);
        data_ = place == at_end ? area_ + span_ - page - bytes : area_ + page + shift;
    }
    ~Guarded() { unmap_guarded(area_, span_); }
    Guarded(const Guarded&) = delete;
    Guarded& operator=(const Guarded&) = delete;

    template <class T = char>
    T* data() const {
        return reinterpret_cast<T*>(data_);
    }

private:
    std::size_t span_;
    char* area_ = nullptr;
    char* data_ = nullptr;
};

}  // namespace test
