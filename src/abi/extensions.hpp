// OpenBLAS's copies and batches, and MKL's pre-packed gemm.
#pragma once

#include "src/abi/gemm.hpp"
#include "src/level3/batch.hpp"
#include "src/level3/prepacked.hpp"
#include "src/level3/rearrange.hpp"

namespace hpc::abi {

inline bool is_bad_copy(const Call& call, Layout layout, Trans trans, Index m, Index n, Index lda, Index ldb) {
    const Checks bad(call);
    return bad.option("layout", layout) || bad.option("trans", trans) || bad.size("m", m) || bad.size("n", n) ||
           bad.leading("lda", lda, m, n, by_rows(layout)) || bad.leading("ldb", ldb, m, n, by_rows(layout, trans));
}

template <class T>
void omatcopy(const Call& call, Layout layout, Trans trans, Index m, Index n, T alpha, const T* a, Index lda, T* b,
              Index ldb) {
    if (is_bad_copy(call, layout, trans, m, n, lda, ldb)) return;
    level3::add<T>(alpha, {matrix_of(a, m, n, lda, by_rows(layout)), conjugates(trans)}, 0,
                   matrix_of(b, m, n, ldb, by_rows(layout, trans)));
}

template <class T>
void imatcopy(const Call& call, Layout layout, Trans trans, Index m, Index n, T alpha, T* a, Index lda, Index ldb) {
    if (is_bad_copy(call, layout, trans, m, n, lda, ldb)) return;
    if (by_rows(layout)) std::swap(m, n);
    level3::rearrange_in_place(m, n, alpha, transposes(trans), conjugates(trans), a, lda, ldb);
}

// As in OpenBLAS 0.3.34, op(A) and op(C) are m x n, and neither is ever conjugated.
template <class T>
void geadd(const Call& call, Layout layout, Trans transa, Trans transc, Index m, Index n, T alpha, const T* a,
           Index lda, T beta, T* c, Index ldc) {
    const Checks bad(call);
    if (bad.option("layout", layout) || bad.option("transa", transa) || bad.option("transc", transc) ||
        bad.size("m", m) || bad.size("n", n) || bad.leading("lda", lda, m, n, by_rows(layout, transa)) ||
        bad.leading("ldc", ldc, m, n, by_rows(layout, transc)))
        return;
    level3::add<T>(alpha, matrix_of(a, m, n, lda, by_rows(layout, transa)), beta,
                   matrix_of(c, m, n, ldc, by_rows(layout, transc)));
}

template <class T>
void geadd_fortran(const Call& call, Index m, Index n, T alpha, const T* a, Index lda, T beta, T* c, Index ldc,
                   Trans transa, Trans transc) {
    geadd(call, Layout::column_major, transa, transc, m, n, alpha, a, lda, beta, c, ldc);
}

template <class Int>
double batch_flops(const Int* m, const Int* n, const Int* k, double groups, const Int* sizes) {
    double flops = 0;
    for (Index g = 0; g < Index(groups); ++g) flops += 2.0 * m[g] * n[g] * k[g] * sizes[g];
    return flops;
}

inline Trans batch_trans(char letter) { return trans_letter(letter); }
inline Trans batch_trans(int value) { return to_trans(value); }

// The whole batch is checked before any member is computed.
template <class T, class Option, class Int>
void gemm_batch(const Call& call, Layout layout, const Option* transa, const Option* transb, const Int* m, const Int* n,
                const Int* k, const T* alpha, const T** a, const Int* lda, const T** b, const Int* ldb, const T* beta,
                T** c, const Int* ldc, Index group_count, const Int* group_size) {
    const Checks bad(call);
    const auto shape = [=](Index g) {
        return GemmShape{layout, batch_trans(transa[g]), batch_trans(transb[g]), m[g], n[g], k[g], lda[g], ldb[g],
                         ldc[g]};
    };
    if (bad.option("layout", layout) || bad.size("group_count", group_count)) return;
    Index members = 0;
    Index cycles = 0;
    for (Index g = 0; g < group_count; ++g) {
        if (shape(g).is_bad(bad) || bad.size("group_size", group_size[g])) return;
        members += group_size[g];
        cycles += level3::cycles_of_members<T>(group_size[g], m[g], n[g], k[g]);
    }
    level3::for_members(members, cycles, [=](Range some) {
        for (Index g = 0, first = 0; first < some.end; first += group_size[g++])
            for (Index i = max(first, some.begin); i < min(first + group_size[g], some.end); ++i)
                level3::multiply(shape(g).product(alpha[g], a[i], b[i], beta[g], c[i]));
    });
}

template <class T>
void gemm_batch_strided(const Call& call, Layout layout, Trans transa, Trans transb, Index m, Index n, Index k, T alpha,
                        const T* a, Index lda, Index stridea, const T* b, Index ldb, Index strideb, T beta, T* c,
                        Index ldc, Index stridec, Index group_size) {
    const Checks bad(call);
    const GemmShape shape{layout, transa, transb, m, n, k, lda, ldb, ldc};
    if (bad.option("layout", layout) || shape.is_bad(bad) || bad.size("stridea", stridea) ||
        bad.size("strideb", strideb) || bad.size("stridec", stridec) || bad.size("group_size", group_size))
        return;
    // Members that all write the same C must run one after another.
    const Index cycles = stridec > 0 ? level3::cycles_of_members<T>(group_size, m, n, k) : 0;
    level3::for_members(group_size, cycles, [=](Range some) {
        for (Index i = some.begin; i < some.end; ++i)
            level3::multiply(shape.product(alpha, a + i * stridea, b + i * strideb, beta, c + i * stridec));
    });
}

inline level3::Role role_of(Layout layout, Identifier identifier) {
    return (identifier == Identifier::a) != by_rows(layout) ? level3::Role::a : level3::Role::b;
}

inline bool is_bad_packing(const Checks<>& bad, Identifier identifier, Trans trans, Index m, Index n, Index k) {
    return bad.option("identifier", identifier) || bad.option("trans", trans) || bad.size("m", m) || bad.size("n", n) ||
           bad.size("k", k);
}

template <class T>
std::size_t gemm_pack_get_size(const Call& call, Identifier identifier, Index m, Index n, Index k) {
    const Checks bad(call);
    if (is_bad_packing(bad, identifier, Trans::none, m, n, k)) return 0;
    const Index bytes = level3::Prepacked<T>::bytes_for(identifier == Identifier::a ? m : n, k);
    return bad.unless(bytes > 0, "k", "is %lld, so the buffer would have over 2^62 bytes", k) ? 0 : bytes;
}

template <class T>
void gemm_pack(const Call& call, Layout layout, Identifier identifier, Trans trans, Index m, Index n, Index k, T alpha,
               const T* src, Index ld, T* dest) {
    const Checks bad(call);
    const bool is_a = identifier == Identifier::a;
    if (bad.option("layout", layout) || is_bad_packing(bad, identifier, trans, m, n, k) ||
        bad.leading("ld", ld, is_a ? m : k, is_a ? k : n, by_rows(layout, trans)) ||
        bad.unless(dest != nullptr, "dest", "is null"))
        return;
    const level3::Operand<T> source = operand_of(src, is_a ? m : k, is_a ? k : n, ld, layout, trans);
    level3::Prepacked<T>::write(dest, role_of(layout, identifier), alpha, is_a ? source : source.transposed());
}

template <class T>
void gemm_compute(const Call& call, Layout layout, Index transa, Index transb, Index m, Index n, Index k, const T* a,
                  Index lda, const T* b, Index ldb, T beta, T* c, Index ldc) {
    const Checks bad(call);
    const auto option = [](Index trans) {
        return trans == prepacked ? Trans::none : to_trans(int(clamp(trans, 0, prepacked)));
    };
    const GemmShape shape{layout, option(transa), option(transb), m, n, k, lda, ldb, ldc};
    level3::Operand<T> left = operand_of(a, m, k, lda, layout, shape.transa);
    level3::Operand<T> right = operand_of(b, k, n, ldb, layout, shape.transb).transposed();
    T alpha = 1;
    const auto is_bad_buffer = [&](const char* name, Identifier identifier, Index rows, level3::Operand<T>& operand) {
        const level3::Prepacked<T> buffer(operand.matrix.data);
        if (const char* misfit = buffer.misfit(role_of(layout, identifier), rows, k))
            return bad.unless(false, name, misfit);
        operand = buffer.operand();
        alpha = scaled(alpha, buffer.alpha());
        return false;
    };
    if (bad.option("layout", layout) || shape.has_bad_sizes(bad) ||
        (transa == prepacked ? is_bad_buffer("a", Identifier::a, m, left)
                             : bad.leading("lda", lda, m, k, by_rows(layout, shape.transa))) ||
        (transb == prepacked ? is_bad_buffer("b", Identifier::b, n, right)
                             : bad.leading("ldb", ldb, k, n, by_rows(layout, shape.transb))) ||
        bad.leading("ldc", ldc, m, n, by_rows(layout)))
        return;
    level3::multiply(shape.product(alpha, left, right, beta, c));
}

}  // namespace hpc::abi
