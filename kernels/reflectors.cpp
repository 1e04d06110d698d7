// Householder reflectors, one at a time, on matrices that are in the cache.
#include "kernels/vector.hpp"

namespace hpc::HPC_ISA {
namespace {

// Calls body(j, width) for groups of columns, whose width is a constant.
template <int Width, class Body>
void for_groups(Index first, Index end, Body body) {
    for (; first + Width <= end; first += Width) body(first, std::integral_constant<int, Width>{});
    if constexpr (Width > 1) for_groups<Width / 2>(first, end, body);
}

template <class T>
Vec<T> conjugated(Vec<T> v, bool wanted) {
    if constexpr (is_complex<T>) return v * alternate<Real<T>>(1, wanted ? -1 : 1);
    else return v;
}

// A long sum is formed in runs of this many terms, whose totals are added with Kahan's compensation. So its error does
// not grow with the length, as it would for a reflector of millions of rows.
constexpr Index terms_per_run = 128;

template <class V>
struct CompensatedSum {
    V total{}, lost{};

    V add(V term) {
        const V corrected = term + lost;
        const V next = total + corrected;
        lost = corrected - (next - total);
        return total = next;
    }
};

// dlarf from the left: a few columns are multiplied by v, and then updated while they are still in L1.
template <class T>
HPC_KERNEL void reflect_columns(const Reflection<T>& arguments) {
    using V = Vec<T>;
    const Reflection<T> r = arguments;
    V one{};
    one[0] = 1;
    const V head = conjugated<T>(SomeLanes<T>(0, 1).choose(one, SomeLanes<T>(1, r.length).load(r.v.data)), r.conjugate);
    const auto along = [&](Range rows, auto body) {
        if (r.length < lanes<T>) return body(0, SomeLanes<T>(0, r.length), head);
        if (rows.begin == 0) body(0, AllLanes<T>{}, head);
        rows.begin = max(rows.begin, lanes<T>);
        for_vectors<T>(rows, rows.begin,
                       [&](Index i, auto live) { body(i, live, conjugated<T>(live.load(r.v.data + i), r.conjugate)); });
    };
    for_groups<8 / parts<T>>(0, r.count, [&]<int Width>(Index first, std::integral_constant<int, Width>) {
        T* const c = r.c + first * r.step;
        constexpr Index run = terms_per_run * lanes<T>;
        V products[Width] = {};
        CompensatedSum<V> totals[Width];
        for (Index top = 0; top < r.length; top += run) {
            ProductSum<T> sums[Width];
            along({top, min(top + run, r.length)}, [&](Index i, auto live, V v) {
                unroll<Width>([&](int j) { sums[j].add(v, live.load(c + j * r.step + i)); });
            });
            unroll<Width>([&](int j) { products[j] = sums[j].elements(true); });
            if (r.length <= run) break;
            unroll<Width>([&](int j) { products[j] = totals[j].add(products[j]); });
        }
        Factor<T> factors[Width];
        constexpr int together = int(min(Width, lanes<T>));
        unroll<Width / together>([&](int group) {
            V vectors[together];
            unroll<together>([&](int j) { vectors[j] = products[group * together + j]; });
            const V scaled = Factor<T>(-r.tau).times(fold_each<T>(vectors));
            unroll<together>([&](int j) { factors[group * together + j] = Factor<T>(element<T>(scaled, j)); });
        });
        along({0, r.length}, [&](Index i, auto live, V v) {
            // All loads come first, since a load stalls on a masked store that overlaps it.
            V updated[Width];
            unroll<Width>([&](int j) { updated[j] = factors[j].times_plus(v, live.load(c + j * r.step + i)); });
            unroll<Width>([&](int j) { live.store(c + j * r.step + i, updated[j]); });
        });
    });
}

// dlarf on contiguous rows: each lane holds a column of its own, so no horizontal sums are needed.
template <class T>
HPC_KERNEL void reflect_rows(const Reflection<T>& arguments) {
    const Reflection<T> r = arguments;
    const auto strip = [&]<int Vectors>(Index first, std::integral_constant<int, Vectors>, auto live) {
        T* const c = r.c + first;
        Vec<T> sums[Vectors];
        unroll<Vectors>([&](int v) { sums[v] = live.load(c + v * lanes<T>); });
        CompensatedSum<Vec<T>> totals[Vectors];
        for (Index top = 1; top < r.length; top += terms_per_run) {
            if (top > 1) unroll<Vectors>([&](int v) { sums[v] = Vec<T>{}; });
            for (Index i = top; i < min(top + terms_per_run, r.length); ++i) {
                const Factor<T> factor(conj(r.v[i], !r.conjugate));
                unroll<Vectors>(
                    [&](int v) { sums[v] = factor.times_plus(live.load(c + i * r.step + v * lanes<T>), sums[v]); });
            }
            if (r.length <= terms_per_run) break;
            unroll<Vectors>([&](int v) { sums[v] = totals[v].add(sums[v]); });
        }
        unroll<Vectors>([&](int v) { sums[v] = Factor<T>(-r.tau).times(sums[v]); });
        unroll<Vectors>([&](int v) { live.store(c + v * lanes<T>, live.load(c + v * lanes<T>) + sums[v]); });
        for (Index i = 1; i < r.length; ++i) {
            const Factor<T> factor(conj(r.v[i], r.conjugate));
            T* const row = c + i * r.step;
            unroll<Vectors>([&](int v) {
                live.store(row + v * lanes<T>, factor.times_plus(sums[v], live.load(row + v * lanes<T>)));
            });
        }
    };
    const Index whole = r.count / lanes<T>;
    for_groups<8>(0, whole, [&](Index first, auto vectors) { strip(first * lanes<T>, vectors, AllLanes<T>{}); });
    if (const Index done = whole * lanes<T>; done < r.count)
        strip(done, std::integral_constant<int, 1>{}, SomeLanes<T>(0, r.count - done));
}

// Each element is read and written once for four multiply-adds, which L2 can keep up with.
template <class T>
HPC_KERNEL void update_and_multiply(const SymmetricStep<T>& arguments) {
    using V = Vec<T>;
    constexpr int width = int(min(lanes<T>, vector_registers / 8 / parts<T> + (vector_registers < 16 ? 1 : 0)));
    const SymmetricStep<T> s = arguments;
    const Index end = round_up(s.span.end, lanes<T>);
    const Index top = s.span.begin & -lanes<T>;
    // The dot products go to an array of their own, since a scalar store into y would stall the next vector load.
    T* const along_rows = s.y + end;
    for (Index i = top; i < end; i += lanes<T>) {
        store(s.y + i, V{});
        store(along_rows + i, V{});
    }
    for (Index first = s.span.begin & -width; first < s.span.end; first += width) {
        Factor<T> by_w[width];
        Factor<T> by_v[width];
        Factor<T> by_u[width];
        ProductSum<T> sums[width];
        unroll<width>([&](int j) {
            by_w[j] = Factor<T>(-conj(s.w[first + j]));
            by_v[j] = Factor<T>(-conj(s.v[first + j]));
            by_u[j] = Factor<T>(s.u[first + j]);
        });
        T* const a = s.a + first * s.step;
        const auto rows = [&](Index i, auto is_below) {
            const V v = load(s.v + i);
            const V w = load(s.w + i);
            const V u = load(s.u + i);
            V y = is_below ? load(s.y + i) : V{};
            unroll<width>([&](int j) {
                const V updated = by_v[j].times_plus(w, by_w[j].times_plus(v, load(a + j * s.step + i)));
                store(a + j * s.step + i, updated);
                sums[j].add(updated, u);
                if (is_below) y = by_u[j].times_plus(updated, y);
            });
            if (is_below) store(s.y + i, y);
        };
        Index i = first & -lanes<T>;
        rows(i, std::false_type{});
        for (i += lanes<T>; i < end; i += lanes<T>) rows(i, std::true_type{});
        V vectors[width];
        unroll<width>([&](int j) { vectors[j] = sums[j].elements(true); });
        const V folded = fold_each<T>(vectors);
        unroll<width>([&](int j) { along_rows[first + j] = element<T>(folded, j); });
    }
    for (Index i = top; i < end; i += lanes<T>)
        store(s.y + i, SomeLanes<T>(s.span.begin - i, lanes<T>).choose(load(s.y + i) + load(along_rows + i), V{}));
}

}  // namespace

constinit const PerPrecision<ReflectorKernels> reflector_kernels =
    PerPrecision<ReflectorKernels>{}.each([]<class T>(T, ReflectorKernels<T>& table) {
        table = {reflect_columns<T>, reflect_rows<T>, update_and_multiply<T>};
    });

}  // namespace hpc::HPC_ISA
