// Applies sequences of rotations (dlasr) and of 3 x 3 reflectors (dlaqr5), each of which overlaps the last. A strip
// stays in registers from one step to the next (Van Zee, van de Geijn and Quintana-Orti, 2014), so a step costs little
// more than its multiply-adds.
#include "kernels/vector.hpp"

namespace hpc::HPC_ISA {
namespace {

constexpr int strip_vectors = 4;

// A few vectors of one row or column, in registers.
template <class T, int Vectors, class Live>
struct Strip {
    T* data;
    Index step;
    Live live;

    Vec<T> load(Index line, int v) const { return live.load(data + line * step + v * lanes<T>); }
    void store(Index line, int v, Vec<T> value) const { live.store(data + line * step + v * lanes<T>, value); }
};

template <class T>
struct Turns {
    const Run<Turn<T>>* runs;
    Index count;
    bool conjugate;

    template <int Vectors, class Live>
    HPC_KERNEL void operator()(const Strip<T, Vectors, Live> strip) const {
        for (Index r = 0; r < count; ++r) {
            const Run<Turn<T>> run = runs[r];
            Vec<T> x[Vectors];
            unroll<Vectors>([&](int v) { x[v] = strip.load(run.first, v); });
            for (Index i = 0; i < run.count; ++i) {
                const Vec<T> c = broadcast(run.steps[i].c);
                const Factor<T> s(conj(run.steps[i].s, conjugate));
                const Factor<T> back(-conj(run.steps[i].s, !conjugate));
                unroll<Vectors>([&](int v) {
                    const Vec<T> y = strip.load(run.first + i + 1, v);
                    strip.store(run.first + i, v, s.times_plus(y, c * x[v]));
                    x[v] = back.times_plus(x[v], c * y);
                });
            }
            unroll<Vectors>([&](int v) { strip.store(run.first + run.count, v, x[v]); });
        }
    }
};

template <class R>
struct Reflections {
    const Run<Reflector3<R>>* runs;
    Index count;

    template <int Vectors, class Live>
    HPC_KERNEL void operator()(const Strip<R, Vectors, Live> strip) const {
        for (Index r = 0; r < count; ++r) {
            const Run<Reflector3<R>> run = runs[r];
            const Index whole = run.count - (run.ends_short ? 1 : 0);
            Vec<R> x[Vectors];
            Vec<R> y[Vectors];
            unroll<Vectors>([&](int v) { x[v] = strip.load(run.first, v), y[v] = strip.load(run.first + 1, v); });
            for (Index i = 0; i < whole; ++i) {
                const Reflector3<R> h = run.steps[i];
                unroll<Vectors>([&](int v) {
                    const Vec<R> z = strip.load(run.first + i + 2, v);
                    const Vec<R> sum = fma(y[v], broadcast(h.v1), fma(z, broadcast(h.v2), x[v]));
                    strip.store(run.first + i, v, fma(sum, broadcast(-h.t0), x[v]));
                    x[v] = fma(sum, broadcast(-h.t1), y[v]);
                    y[v] = fma(sum, broadcast(-h.t2), z);
                });
            }
            unroll<Vectors>([&](int v) {
                if (run.ends_short) {
                    const Vec<R> sum = fma(y[v], broadcast(run.steps[whole].v1), x[v]);
                    x[v] = fma(sum, broadcast(-run.steps[whole].t0), x[v]);
                    y[v] = fma(sum, broadcast(-run.steps[whole].t1), y[v]);
                }
                strip.store(run.first + whole, v, x[v]);
                strip.store(run.first + whole + 1, v, y[v]);
            });
        }
    }
};

template <class T>
struct Mixture {
    const T* square;
    Range lines;
    bool conjugate;

    template <int Vectors, class Live>
    HPC_KERNEL void operator()(const Strip<T, Vectors, Live> strip) const {
        const auto mix = [&]<int Order>(std::integral_constant<int, Order>) {
            for (int v = 0; v < Vectors; ++v) {
                Vec<T> old[Order];
                unroll<Order>([&](int i) { old[i] = strip.load(lines.begin + i, v); });
                unroll<Order>([&](int j) {
                    const auto factor = [&](int i) {
                        return Factor<T>(conj(square[i + j * max_mixed_lines], conjugate));
                    };
                    Vec<T> sum = factor(0).times(old[0]);
                    unroll<Order - 1>([&](int i) { sum = factor(i + 1).times_plus(old[i + 1], sum); });
                    strip.store(lines.begin + j, v, sum);
                });
            }
        };
        // A complex Schur form has no 2 x 2 blocks.
        if (is_complex<T> || lines.size() == 2) mix(std::integral_constant<int, 2>{});
        else if (lines.size() == 3) mix(std::integral_constant < int, is_complex<T> ? 2 : 3 > {});
        else mix(std::integral_constant < int, is_complex<T> ? 2 : 4 > {});
    }
};

// Calls body(first, vectors) for strips that cover so many whole vectors.
template <class Body, int Vectors = strip_vectors>
void for_strips(Index first, Index vectors, Body body) {
    for (; first + Vectors <= vectors; first += Vectors) body(first, std::integral_constant<int, Vectors>{});
    if constexpr (Vectors > 1) for_strips<Body, Vectors / 2>(first, vectors, body);
}

// Transposes `count` rows by `width` columns of a matrix into the buffer, or back.
template <bool ToBuffer, class T>
HPC_KERNEL void move_transposed(T* matrix, Index step, Index count, Index width, T* buffer) {
    constexpr Index line_step = Index{strip_vectors} * lanes<T>;
    for (Index left = 0; left < width; left += lanes<T>) {
        const Index last = width - 1 - left;  // repeated in place of the columns past the end
        for_vectors<T>({0, count}, 0, [&](Index top, auto live) {
            Vec<T> square[lanes<T>];
            T* const corner = matrix + top + left * step;
            T* const lines = buffer + top * line_step + left;
            unroll<lanes<T>>([&](int i) {
                square[i] = ToBuffer ? live.load(corner + min(i, last) * step) : load(lines + i * line_step);
            });
            transpose<T>(square);
            unroll<lanes<T>>([&](int i) {
                if (ToBuffer) store(lines + i * line_step, square[i]);
                else live.store(corner + min(i, last) * step, square[i]);
            });
        });
    }
}

template <class T, class Operation>
void apply(const Lines<T>& lines, const Operation& operation) {
    const View<T> view = lines.view;
    if (view.row_step == 1) {
        const Index whole = lines.length / lanes<T>;
        for_strips(0, whole, [&]<int Vectors>(Index first, std::integral_constant<int, Vectors>) {
            operation(Strip<T, Vectors, AllLanes<T>>{view.data + first * lanes<T>, view.col_step, {}});
        });
        if (const Index done = whole * lanes<T>; done < lines.length)
            operation(Strip<T, 1, SomeLanes<T>>{view.data + done, view.col_step, {0, lines.length - done}});
        return;
    }
    constexpr Index line_step = Index{strip_vectors} * lanes<T>;
    alignas(vector_bytes) T buffer[max_transposed_lines * line_step];
    const Index lowest = view.col_step > 0 ? lines.touched.begin : lines.touched.end - 1;  // in memory
    const Index step = view.col_step * line_step;
    for_strips(0, ceil_div(lines.length, lanes<T>),
               [&]<int Vectors>(Index first, std::integral_constant<int, Vectors>) {
                   T* const corner = &view(first * lanes<T>, lowest);
                   const Index width = min(Index{Vectors} * lanes<T>, lines.length - first * lanes<T>);
                   move_transposed<true>(corner, view.row_step, lines.touched.size(), width, buffer);
                   operation(Strip<T, Vectors, AllLanes<T>>{buffer - lowest * step, step, {}});
                   move_transposed<false>(corner, view.row_step, lines.touched.size(), width, buffer);
               });
}

template <class T>
void turn(const Lines<T>& lines, const Run<Turn<T>>* runs, Index count) {
    apply(lines, Turns<T>{runs, count, lines.conjugate});
}

template <class R>
void reflect(const Lines<R>& lines, const Run<Reflector3<R>>* runs, Index count) {
    apply(lines, Reflections<R>{runs, count});
}

template <class T>
void mix(const Lines<T>& lines, const T* square) {
    apply(lines, Mixture<T>{square, lines.touched, lines.conjugate});
}

}  // namespace

constinit const PerPrecision<SequenceKernels> sequence_kernels =
    PerPrecision<SequenceKernels>{}.each([]<class T>(T, SequenceKernels<T>& table) {
        table.turn = turn<T>;
        if constexpr (!is_complex<T>) table.reflect = reflect<T>;
        table.mix = mix<T>;
    });

}  // namespace hpc::HPC_ISA
