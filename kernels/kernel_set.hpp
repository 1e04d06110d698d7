// The contract between the drivers in src/ and the kernels: plain data and function pointers.
//
// Every kernel reads and writes only the elements described, raises no floating-point flag from a padding lane, and
// gives bits that depend on neither the alignment of its operands nor the shape of tile that an element falls in.
#pragma once

#include "kernels/scalar.hpp"

namespace hpc {

inline constexpr int max_tile_vectors = 4;
inline constexpr int max_tile_cols = 8;
inline constexpr int max_dot_rows = 4;
inline constexpr int max_dense_rows = 4;
inline constexpr int max_shallow_depth = 4;
inline constexpr int max_cholesky_order = 32;
inline constexpr int max_panel_cols = 32;
inline constexpr Index cache_line = 64;

// Element (i, j) is data[i * row_step + j * col_step].
template <class T>
struct View {
    T* data;
    Index row_step, col_step;

    HPC_INLINE T& operator()(Index i, Index j) const { return data[i * row_step + j * col_step]; }
    HPC_INLINE View from(Index i, Index j) const { return {&(*this)(i, j), row_step, col_step}; }
    HPC_INLINE View transposed() const { return {data, col_step, row_step}; }
    HPC_INLINE operator View<const T>() const { return {data, row_step, col_step}; }
};

template <class T>
struct Strided {
    T* data;
    Index step;

    HPC_INLINE T& operator[](Index i) const { return data[i * step]; }
    HPC_INLINE Strided from(Index i) const { return {data + i * step, step}; }
    HPC_INLINE operator Strided<const T>() const { return {data, step}; }
};

// The elements (i, j) with -above <= i - j <= below.
struct Band {
    static constexpr Index unlimited = Index{1} << 60;
    Index below = unlimited, above = unlimited;

    HPC_INLINE constexpr Range rows_of(Range cols) const { return {cols.begin - above, cols.end + below}; }
    HPC_INLINE constexpr Range cols_of(Range rows) const { return {rows.begin - below, rows.end + above}; }
    // The rows that lie inside the band in every one of these columns.
    HPC_INLINE constexpr Range common_rows(Range cols) const { return {cols.end - 1 - above, cols.begin + below + 1}; }
    HPC_INLINE constexpr Band from(Index i, Index j) const { return {below - i + j, above + i - j}; }
    HPC_INLINE constexpr Band transposed() const { return {above, below}; }
    HPC_INLINE constexpr bool is_whole() const { return below == unlimited && above == unlimited; }
};

// ---- Level 3

inline constexpr int max_strassen_levels = 2;

// A signed sum of equally shaped blocks of one matrix, for Strassen's method.
struct BlockSum {
    int count;
    Index offsets[1 << max_strassen_levels];
    int signs[1 << max_strassen_levels];
};

static constexpr BlockSum one_block{1, {0}, {1}};

// What the tiles of one block have in common. A tile is the micro-kernel's part of C = alpha A B + beta C. It reads no
// C if beta is zero.
template <class T>
struct TileArgs {
    Index k;
    Index a_step;                  // An outer-product tile: between columns of A. A dot tile: between its rows.
    Index b_row_step, b_col_step;  // A dot tile needs b_row_step == 1.
    Index c_step;                  // between columns of C
    T alpha, beta;
    bool conjugate_a, conjugate_b;
    Index ahead_step = 0;  // bytes that the prefetch address advances by in each step of k
    Index c_ahead = 0;     // offset from a tile's own C to the part of C that it prefetches
    // A strided tile can be repeated along a row or a column of C, which saves shallow ones the cost of a call.
    Index repeats = 1, a_next = 0, b_next = 0, c_next = 0;
    // The blocks of C that packed_to_targets adds its product to.
    const BlockSum* targets = nullptr;
};

// `ahead`, unless null, is the start of memory that later tiles will need.
template <class T>
using Tile = void (*)(const TileArgs<T>& args, const T* a, const T* b, T* c, Index rows, const void* ahead);

template <class T>
struct ProductKernels {
    int lanes;                   // elements in a vector
    int vectors;                 // vectors in a column of the tallest tile
    int cols[max_tile_vectors];  // columns of the widest tile, by vectors - 1
    int dot_rows, dot_cols;

    // Outer-product tiles, by vectors - 1 and columns - 1. Those in `edge` mask their last vector.
    Tile<T> whole[max_tile_vectors][max_tile_cols];
    Tile<T> edge[max_tile_vectors][max_tile_cols];
    // The widest tile of each height, for A and B packed at exactly its size.
    Tile<T> packed[max_tile_vectors];
    Tile<T> packed_to_targets[max_tile_vectors];
    // Tiles that are vectorized along k, by rows - 1 and columns - 1.
    Tile<T> dot[max_dot_rows][max_tile_cols];

    // C = alpha P + beta C inside the band, rounded as a tile rounds it.
    void (*merge)(Index rows, Index cols, const T* p, Index p_step, T alpha, T beta, T* c, Index c_step, Band band);

    // Copies rows x depth of the source, one of whose steps is 1, into panels of `width` rows that lie `panel_step`
    // apart. Element (i, p) of a panel is at [i + p * width]. A last, short panel is not padded.
    void (*pack)(Index rows, Index depth, View<const T> source, T* panels, Index width, Index panel_step);
    // The same, but adds sign * source to what the panels hold.
    void (*pack_add)(Index rows, Index depth, View<const T> source, T* panels, Index width, Index panel_step,
                     Real<T> sign);

    HPC_INLINE Index vectors_for(Index rows) const { return ((rows - 1) >> __builtin_ctz(lanes)) + 1; }
    HPC_INLINE Tile<T> tile(Index rows, Index width) const {
        return ((rows & (lanes - 1)) != 0 ? edge : whole)[vectors_for(rows) - 1][width - 1];
    }
};

// X = alpha X U, or X = alpha X inverse(U), for an upper triangle U. Steps may be negative.
template <class T>
struct TriangleArgs {
    Index order;
    View<const T> u;
    const T* diagonal;  // reciprocals for a solve; null for a unit diagonal
    bool conjugate;     // applies to U, but not to `diagonal`
    T alpha;
};

template <class T>
struct TriangleKernels {
    // Works on a strip of rows of X. Earlier columns are read from `known`, which is X itself or a copy padded to whole
    // vectors.
    using Strip = void (*)(const TriangleArgs<T>& args, Strided<T> x, Strided<T> known, Index rows);
    int strip_rows;                                             // the most rows of one call, unless it works in place
    Strip multiply[max_tile_vectors], solve[max_tile_vectors];  // by vectors - 1
    // trmm where each row of X is contiguous and fits one vector. `reversed` rows run backwards. Null if complex, or no
    // faster.
    void (*multiply_short_rows)(const TriangleArgs<T>& args, bool reversed, Strided<T> rows, Index count);
};

// ---- Level 2

// Full, band or packed storage, as contiguous columns. In packed storage the distance between columns changes by
// `growth` each time.
template <class T>
struct Columns {
    T* origin;
    Index step, growth;
    Band band;

    HPC_INLINE T* column(Index j) const { return origin + j * step + growth * (j * (j - 1) / 2); }
};

// What the gemv kernels prefetch while they work on a group of columns.
enum class Fetch : char {
    nothing,
    next_group,  // the next columns, into L1
    in_order,    // one sequential stream into L2, for columns with no gaps between them
};

// gemv or symv on a window of A. "Scatter" is the axpy form, and "gather" the dot-product form. The two contiguous
// vectors start at the window's first row, and the two strided ones at column 0 of A.
template <class T>
struct Sweep {
    Columns<const T> a;
    Range rows, cols;
    T alpha;
    // y_rows += alpha A x_cols
    Strided<const T> x_cols;
    T* y_rows;
    bool conjugate_scatter;
    // y_cols += alpha transpose(A) x_rows
    const T* x_rows;
    Strided<T> y_cols;
    bool conjugate_gather;
    Fetch fetch = Fetch::nothing;
};

// A window of A += sum over the terms of alpha x transpose(y). x starts at the window's first row.
template <class T>
struct ColumnUpdate {
    struct Term {
        T alpha;
        const T* x;
        Strided<const T> y;
    };
    Columns<T> a;
    Range rows, cols;
    Term terms[2];
    bool conjugate_x, conjugate_y;
};

// The longest vector that a kernel copies to the stack.
template <class T>
inline constexpr Index padded_elements = 8192 / sizeof(T);

template <class T>
struct TriangularColumns {
    Columns<const T> a;  // without the diagonal in its band
    bool lower, transpose, conjugate, unit;
    bool fetch_in_order = false;  // prefetch sequentially, for a large band with no gaps between its columns
};

// The largest order of a WholeTriangle, in vectors. Beyond it, aligned loads and wider column groups matter more than
// masks.
inline constexpr Index whole_triangle_vectors = 32;

// The diagonal block `span`, with x and y starting at its first row. Scatter or gather alone is trmv, y = op(A) x. Both
// together are symv, y += alpha A x, which leaves out the diagonal if it is complex.
template <class T>
struct WholeTriangle {
    const Columns<const T>& a;
    Range span;
    T alpha;
    const T* x;
    T* y;
    bool conjugate_scatter, conjugate_gather, unit;
};

template <class T>
struct WholeTriangleKernels {
    void (*upper)(const WholeTriangle<T>&);
    void (*lower)(const WholeTriangle<T>&);
};

template <class T>
struct ColumnKernels {
    void (*scatter)(const Sweep<T>&);
    void (*gather)(const Sweep<T>&);
    void (*scatter_and_gather)(const Sweep<T>&);
    void (*update[2])(const ColumnUpdate<T>&);  // by terms - 1
    // trsv, by transpose and lower, on the diagonal block `span` of at most padded_elements rows. x starts at its first
    // row.
    void (*substitute[2][2])(const TriangularColumns<T>&, Range span, T* x);
    // gemv for full storage no taller than a tile, by vectors - 1.
    void (*scatter_few_rows[max_tile_vectors])(const Sweep<T>&);
    // Transposed gemv for full storage no taller than a vector, by ceil(log2(rows)).
    void (*gather_few_rows[5])(const Sweep<T>&);
    // Transposed gemv where lda equals the number of rows, by rows - 2.
    void (*gather_dense_rows[max_dense_rows - 1])(const Sweep<T>&);
    WholeTriangleKernels<T> whole_scatter, whole_gather, whole_both;
    // gemm as a rank update of the band of C, for a real beta; by k - 1. It rounds unlike a tile.
    void (*shallow_product[max_shallow_depth])(const TileArgs<T>&, const T* a, const T* b, T* c, Index rows, Index cols,
                                               Band);
};

// ---- Level 1, on contiguous elements

template <class R>
struct Rotation {
    R xx, xy, yx, yy;  // x' = xx x + xy y, and y' = yx x + yy y
};

// Up to this many real numbers, nrm2 checks the range of each, which costs less than saving and restoring the flags.
inline constexpr Index most_harmless_squares = 128;

template <class T>
struct VectorKernels {
    using R = Real<T>;
    T (*dot)(Index n, const T* x, const T* y, bool conjugate_x);
    // These four run over n real numbers.
    R (*sum)(Index n, const R* x);
    R (*sum_of_magnitudes)(Index n, const R* x);
    R (*sum_of_squares)(Index n, const R* x);
    // The sum of at most most_harmless_squares squares. Negative, with no flag raised, if one could overflow or
    // underflow.
    double (*harmless_squares)(Index n, const R* x);
    double (*dot_in_double)(Index n, const float* x, const float* y);
    // iamax and iamin: the index of the first NaN, or else of the first largest or smallest magnitude.
    Index (*largest)(Index n, const T* x);
    Index (*smallest)(Index n, const T* x);

    void (*axpy)(Index n, T alpha, const T* x, T* y);
    void (*axpby)(Index n, T alpha, const T* x, T beta, T* y);
    void (*scale)(Index n, T alpha, const T* x, T* y);  // x may be y
    void (*copy)(Index n, const T* x, T* y);
    void (*swap)(Index n, T* x, T* y);
    void (*rotate)(Index n, R* x, R* y, R xx, R xy, R yx, R yy);  // a Rotation, in registers
};

// ---- Factorizations. Each returns LAPACK's info.

template <class T>
struct FactorKernels {
    // LU with partial pivoting of at most max_panel_cols columns. Pivots count from 0.
    Index (*lu)(Index m, Index n, T* a, Index lda, Index* pivots);
    // One elimination step on some rows: column 0 is divided by pivot_row[0], and subtracted from the others.
    void (*eliminate)(Range rows, Index n, T* a, Index lda, const T* pivot_row);
    // Cholesky's factor of the lower triangle, of order max_cholesky_order at most.
    Index (*cholesky)(Index n, View<T> a);
};

// ---- Reflectors

// dlarf: C = (I - tau v v') C, where the first element of v is taken as 1.
template <class T>
struct Reflection {
    Index length, count;  // C's rows and columns
    Strided<const T> v;
    bool conjugate;  // whether v is stored conjugated
    T tau;
    T* c;
    Index step;  // between C's columns or its rows, whichever are contiguous
};

// A fused step of dsytd2: A -= v w' + w v', and then y = A u, on the trailing part `span`. A holds its lower triangle,
// and full diagonal blocks one cache line wide. All arrays are aligned and zero-padded to that width, and u is zero
// before the span. y needs twice the room.
template <class T>
struct SymmetricStep {
    Range span;
    T* a;
    Index step;
    const T *v, *w, *u;
    T* y;
};

template <class T>
struct ReflectorKernels {
    void (*reflect_columns)(const Reflection<T>&);  // for a contiguous v
    void (*reflect_rows)(const Reflection<T>&);
    void (*update_and_multiply)(const SymmetricStep<T>&);
};

// ---- Sequences of small transformations, as in the QR and QZ iterations

// A Givens rotation: x' = c x + s y, and y' = c y - conj(s) x.
template <class T>
struct Turn {
    Real<T> c;
    T s;
};

// A Householder reflector of order 3, as in dlaqr5: I - t v', where v = (1, v1, v2) and t = tau v.
template <class R>
struct Reflector3 {
    R v1, v2, t0, t1, t2;
};

// Consecutive transformations, as in dlasr: step i acts on the lines from first + i on. If `ends_short`, the last
// reflector has order 2.
template <class Step>
struct Run {
    const Step* steps;
    Index first, count;
    bool ends_short = false;
};

inline constexpr Index max_transposed_lines = 96;
inline constexpr int max_mixed_lines = 4;

// The rows or columns that transformations combine, seen as the columns of a view. Either they are contiguous, or their
// step is 1 or -1 and at most max_transposed_lines of them are touched.
template <class T>
struct Lines {
    View<T> view;
    Index length;
    Range touched;
    bool conjugate;  // whether to conjugate the transformations
};

template <class T>
struct SequenceKernels {
    void (*turn)(const Lines<T>&, const Run<Turn<T>>* runs, Index count);
    void (*reflect)(const Lines<T>&, const Run<Reflector3<T>>* runs, Index count);  // for real T
    // Multiplies the touched lines by a small square matrix with leading dimension max_mixed_lines.
    void (*mix)(const Lines<T>&, const T* square);
};

// ---- Eigenvalues and singular values

// A root of the secular equation, stored as an offset from its nearest pole so that its distance to each pole is
// accurate, as in dlaed4: origin + shift, or origin^2 + shift for singular values.
struct Root {
    double origin, shift;
    bool squared;
};

// The sums of z^2 / (pole - root) and of its derivative, over the poles before a split and from there on (psi and phi
// in dlaed4).
struct SecularSums {
    double left, left_slope, right, right_slope;
};

// The eigenvector of a root, before it is normalized: |shift| numerators / (poles - root). For a left singular vector,
// each entry is also multiplied by its pole.
struct SecularVector {
    Index n;
    const double *poles, *numerators;
    Root root;
};

// The squared norms of the right and the left vector, and the right one's dot products with two rows.
struct VectorSums {
    double squares, left_squares, first, last;
};

// A tridiagonal matrix, and the power of two that brings its norm near 1.
template <class R>
struct SturmMatrix {
    Index n;
    Strided<const R> d;
    const R* e;
    double scale;
};

inline constexpr int bisection_width = 32;

struct SpectrumKernels {
    SecularSums (*secular_sums)(Index n, Index split, const double* poles, const double* z, const Root& root);
    // Loewner's formula: the product of the roots' distances from one pole, over that of the other poles' distances.
    double (*product_of_ratios)(Index n, Index own, const double* poles, const double* origins, const double* shifts,
                                bool squared);
    VectorSums (*vector_sums)(const SecularVector& vector, const double* first, const double* last);
    void (*vector_entries)(const SecularVector& vector, bool is_left, double factor, double* out);
    // Sturm counts: how many eigenvalues of the scaled matrix are at most each of bisection_width bounds.
    void (*count_floats)(const SturmMatrix<float>& matrix, const double* bounds, Index* counts);
    void (*count_doubles)(const SturmMatrix<double>& matrix, const double* bounds, Index* counts);
};

template <template <class> class Table>
struct PerPrecision {
    Table<float> s;
    Table<double> d;
    Table<Complex<float>> c;
    Table<Complex<double>> z;

    template <class T, class Self>
    HPC_INLINE static constexpr auto& select(Self& self) {
        if constexpr (std::is_same_v<T, float>) return self.s;
        else if constexpr (std::is_same_v<T, double>) return self.d;
        else if constexpr (std::is_same_v<T, Complex<float>>) return self.c;
        else return self.z;
    }
    template <class T>
    HPC_INLINE constexpr const Table<T>& of() const {
        return select<T>(*this);
    }
    template <class T>
    HPC_INLINE constexpr Table<T>& of() {
        return select<T>(*this);
    }
    // Calls visit with a value of each scalar type, and that type's table.
    template <class Visit>
    HPC_INLINE constexpr PerPrecision& each(Visit visit) {
        visit(float{}, s);
        visit(double{}, d);
        visit(Complex<float>{}, c);
        visit(Complex<double>{}, z);
        return *this;
    }
};

struct KernelSet {
    const char* name;
    int vector_bytes;
    const PerPrecision<ProductKernels>* products;
    const PerPrecision<TriangleKernels>* triangles;
    const PerPrecision<ColumnKernels>* columns;
    const PerPrecision<VectorKernels>* vectors;
    const PerPrecision<FactorKernels>* factors;
    const PerPrecision<ReflectorKernels>* reflectors;
    const PerPrecision<SequenceKernels>* sequences;
    const SpectrumKernels* spectra;
};

}  // namespace hpc
