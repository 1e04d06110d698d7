// Masks for instruction sets that have none. Included after Vec and fma are defined.
#pragma once

namespace hpc::HPC_ISA {

// These instruction sets fold no unaligned load into arithmetic, so the compiler needs no restraint here.
template <class V>
V in_register(V v) {
    return v;
}

template <class V>
unsigned equal_lanes(V a, V b) {
    unsigned bits = 0;
    for (unsigned i = 0; i < sizeof(V) / sizeof(a[0]); ++i) bits |= unsigned{a[i] == b[i]} << i;
    return bits;
}

template <class R>
class Mask {
    using V = Vec<R>;

public:
    explicit Mask(unsigned bits) : bits_(bits) {}

    V load(const R* p) const { return choose(p, V{}); }
    V load_padded(const R* p) const { return choose(p, V{} + R(__builtin_nan(""))); }
    void store(R* p, V v) const {
        each_lane([&](int i) { p[i] = v[i]; });
    }
    // The masked-off lanes of a are +0, so they add -0, which leaves c unchanged.
    V fma(V a, V b, V c) const { return HPC_ISA::fma(a, choose(b, -V{}), c); }
    template <class Source>
    V choose(Source inside, V outside) const {
        each_lane([&](int i) { outside[i] = inside[i]; });
        return outside;
    }

private:
    template <class Visit>
    void each_lane(Visit visit) const {
#pragma GCC unroll 4
        for (int i = 0; i < int{vector_bytes / sizeof(R)}; ++i)
            if ((bits_ >> i & 1) != 0) visit(i);
    }

    unsigned bits_;
};

}  // namespace hpc::HPC_ISA
