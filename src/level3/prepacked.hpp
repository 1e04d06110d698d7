// An operand that the caller keeps packed from call to call: a header, then whole-depth panels.
#pragma once

#include <cstring>

#include "src/level3/packing.hpp"
#include "src/runtime/pool.hpp"

namespace hpc::level3 {

// Whether an operand is the A or the B of a column-major product.
enum class Role : Index { a, b };

template <class T>
class Prepacked {
public:
    // The size of a buffer for either role, with room for alignment. 0 if it would overflow.
    static Index bytes_for(Index rows, Index depth) {
        const Index padded = max(round_up(rows, blocks<T>().mr), round_up(rows, blocks<T>().nr));
        if (double(padded) * double(depth) * sizeof(T) > 0x1p62) return 0;
        return Index{sizeof(Header)} + cache_line + padded * depth * Index{sizeof(T)};
    }

    // alpha is kept beside the panels, so that it rounds as it does in gemm.
    static void write(void* buffer, Role role, T alpha, const Operand<T>& source) {
        const Index rows = source.matrix.rows;
        const Index depth = source.matrix.cols;
        const Index width = role == Role::a ? blocks<T>().mr : blocks<T>().nr;
        const auto address = reinterpret_cast<Index>(buffer);
        const Header header{
            signature(),      role, rows, depth, width, round_up(address + sizeof(Header), cache_line) - address,
            source.conjugate, alpha};
        std::memcpy(buffer, &header, sizeof header);
        if (alpha == T(0) || rows == 0 || depth == 0) return;
        T* const panels = reinterpret_cast<T*>(static_cast<char*>(buffer) + header.offset);
        in_parallel({0, rows}, width, cycles_to_read<T>(2 * rows * depth), [=](Range part) {
            pack(source, nullptr, part, {0, depth}, width, panels + part.begin * depth);
        });
    }

    explicit Prepacked(const void* buffer) : buffer_(static_cast<const char*>(buffer)) {
        if (buffer != nullptr) std::memcpy(&header_.signature, buffer, sizeof header_.signature);
        if (header_.signature == signature()) std::memcpy(&header_, buffer, sizeof header_);
    }

    // Why the buffer cannot serve, or null if it can.
    const char* misfit(Role role, Index rows, Index depth) const {
        if (header_.signature != signature()) return "was not packed by this process in this precision";
        if (header_.role != role) return "was packed as the other operand, or for the other layout";
        return header_.rows != rows || header_.depth != depth ? "was packed for other dimensions" : nullptr;
    }

    T alpha() const { return header_.alpha; }

    Operand<T> operand() const {
        const View<const T> panels{reinterpret_cast<const T*>(buffer_ + header_.offset), header_.depth, header_.width};
        return {{panels, header_.rows, header_.depth}, header_.conjugate, Form::prepacked};
    }

private:
    struct Header {
        std::uint64_t signature;
        Role role;
        Index rows, depth, width, offset;
        bool conjugate;
        T alpha;
    };

    // Differs between precisions, and between processes other than a forked child.
    static std::uint64_t signature() { return dispatch.identity + sizeof(T) + parts<T>; }

    const char* buffer_;
    Header header_{};
};

}  // namespace hpc::level3
