// Bidiagonal reduction, the bidiagonal SVD, and the back-transformation. A very tall matrix is first reduced to a
// triangle (Chan, 1982). A wide matrix is the transpose of a tall one.
#include "src/lapack/svd/svd.hpp"

namespace hpc::lapack {
namespace {

// How a tall view relates to the user's matrix. LAPACK's signs depend on it.
enum class Origin { as_given, transposed, triangle_of_transposed };

template <class T>
bool has_vectors(const Svd<T>& svd) {
    return !svd.u.empty() || !svd.w.empty();
}

template <class T>
bool replaces_a(const Svd<T>& svd, const Matrix<T>& vectors) {
    return !vectors.empty() && vectors.data == svd.a.data;
}

// Whether to start with QR. A small matrix keeps LAPACK's own crossover, since QR changes the vectors' signs.
template <class T>
bool is_very_tall(const Svd<T>& svd) {
    const Index m = svd.a.rows;
    const Index n = svd.a.cols;
    if (m == n) return false;
    if (!has_vectors(svd)) return 5 * m >= (n > crossovers().narrowest_panel / 4 ? 7 : 40) * n;
    if (svd.driver == Svd<T>::gesvd || n > crossovers().iterated_order) return m >= 8 * n / 5;
    return m >= (is_complex<T> ? 17 * n / 9 : 11 * n / 6);
}

// The bidiagonal's vectors are formed in U and W, and transformed back, as in dgesdd. If they would overwrite the
// reflectors, Q and P' are formed first, as in dgesvd, which takes more operations.
template <class T>
bool decompose_directly(const Svd<T>& svd, Origin origin, Real<T> noise, const Exchanges& pivots = {}) {
    if (origin == Origin::triangle_of_transposed) return decompose_directly(svd.transposed(), Origin::as_given, noise);
    const Index n = svd.a.cols;
    const bool overwrites = replaces_a(svd, svd.u) || replaces_a(svd, svd.w);
    // The reduction passes over the matrix n times, which repays a copy with aligned columns.
    const bool prefers_copy = n > crossovers().narrowest_panel;
    Matrix<T> aligned;
    const Scratch scratch(Scratch::for_speed, svd.room.spare,
                          [&](Arena& arena) { aligned = arena.matrix<T>(svd.a.rows, prefers_copy ? n : 0); });
    const bool copies = prefers_copy && !scratch.failed();
    if (copies) copy(svd.a, aligned);
    const BidiagonalForm<T> form{copies ? aligned : svd.a, svd.values, svd.room.e, svd.room.taus,
                                 svd.room.taus + n,        pivots};
    has_vectors(svd) ? form.reduce() : form.reduce_for_values();
    const auto solve_bidiagonal = [&](const Vectors<T>& u, const Vectors<T>& v) {
        const Bidiagonal<Real<T>> b{.n = n,
                                    .d = form.d,
                                    .e = form.e,
                                    .noise = noise,
                                    .lower = origin == Origin::transposed,
                                    .resolves_every_gap = svd.driver == Svd<T>::gesvd,
                                    .is_graded = pivots.count > 0};
        // A negative value's sign goes to V, but at order 1 dbdsdc puts it in U.
        const bool swaps = b.lower != (n == 1 && svd.driver == Svd<T>::gesdd);
        return solve<T>(b, swaps ? v : u, swaps ? u : v);
    };
    if (overwrites && !copies) {
        if (!svd.u.empty() && !replaces_a(svd, svd.u)) form.generate_q(svd.u);
        if (!svd.w.empty()) form.generate_p_adjoint(svd.w);
        if (replaces_a(svd, svd.u)) form.generate_q(svd.u);
        pivots.undo_in_rows(svd.w.transposed());
        const Matrix<T> u = svd.u.empty() ? svd.u : svd.u.left_of(n);
        return solve_bidiagonal(multiplied(u), multiplied(svd.w.transposed()));
    }
    const Matrix<T> u = svd.u.empty() ? svd.u : svd.u.leading(n);
    const bool solved = solve_bidiagonal({u}, {svd.w.transposed()});
    if (!svd.u.empty()) {
        extend_by_identity(svd.u, n);
        form.q().apply(svd.u, svd.u.cols);
    }
    if (!svd.w.empty()) form.p().adjoint().apply_from_right(svd.w.right_of(1));
    pivots.undo_in_rows(svd.w.transposed());
    return solved;
}

// QR first, and then decompose_square(svd) on R. Empty if there is no memory.
template <class T, class DecomposeSquare>
std::optional<bool> decompose_by_qr(const Svd<T>& svd, const DecomposeSquare& decompose_square) {
    const Matrix<T>& a = svd.a;
    const Index n = a.cols;
    const bool needs_q = !svd.u.empty();
    const bool u_replaces_a = replaces_a(svd, svd.u);
    Svd<T> inner = svd;
    Matrix<T> triangles;
    Matrix<T> old_rows;
    T* tau = nullptr;
    const Scratch scratch(Scratch::essential, svd.room.spare, [&](Arena& arena) {
        inner.a = needs_q ? arena.matrix_like(a, n, n) : a.above(n);
        tau = needs_q ? arena.array<T>(n) : svd.room.taus;
        triangles =
            arena.matrix<T>(needs_q && !u_replaces_a ? Orthogonal<T>::block_width(a.rows, n) : 0, needs_q ? n : 0);
        old_rows = arena.matrix_like(a, crossovers().widest_panel, u_replaces_a ? n : 0);
    });
    if (scratch.failed()) return {};
    Orthogonal<T>::factor(a, tau, triangles);
    needs_q ? copy(upper_of(a.above(n)), inner.a) : set_zero(inner.a, without_diagonal(lower_triangle, true));
    inner.room.spare = scratch.rest_of_spare();
    if (needs_q) inner.u = u_replaces_a ? inner.a : svd.u.leading(n);
    if (replaces_a(svd, svd.w)) inner.w = inner.a;
    const bool solved = decompose_square(inner);
    if (u_replaces_a) {
        Orthogonal<T>::generate(a, n, tau);
        for (const Range rows : Steps({0, a.rows}, old_rows.rows)) {
            copy(a.rows_in(rows), old_rows.above(rows.size()));
            level3::multiply(1, old_rows.above(rows.size()), inner.u, 0, a.rows_in(rows));
        }
    } else if (needs_q) {
        extend_by_identity(svd.u, n);
        Orthogonal<T>{.all = {a}, .tau = tau, .triangles = triangles}.apply(svd.u, svd.u.cols);
        if (replaces_a(svd, svd.w)) copy(inner.w, svd.w);
    }
    return solved;
}

template <class T>
bool decompose_sorted(const Svd<T>& svd, Origin origin, Real<T> largest);

// Once a reduction has spread its rounding errors (noise > 0), sorting R gains nothing.
template <class T>
bool decompose_in_given_order(const Svd<T>& svd, Origin origin, Real<T> noise, const Exchanges& pivots = {}) {
    if (!is_very_tall(svd)) return decompose_directly(svd, origin, noise, pivots);
    const Origin inner_origin = origin == Origin::as_given ? origin : Origin::triangle_of_transposed;
    const std::optional<bool> solved = decompose_by_qr(svd, [&](const Svd<T>& inner) {
        if (noise > 0) return decompose_directly(inner, inner_origin, noise);
        return decompose_sorted(inner, inner_origin, largest_part<T>(inner.a));
    });
    return solved ? *solved : decompose_directly(svd, origin, noise);
}

// Sorting a graded matrix changes the signs of its vectors. So for a small matrix the signs are taken from a second
// decomposition, of an unsorted copy.
template <class T>
bool decompose_sorted(const Svd<T>& svd, Origin origin, Real<T> largest) {
    const Index n = svd.a.cols;
    const Grading<T> grading(svd.a, is_very_tall(svd) ? Grading<T>::tall : Grading<T>::square, largest);
    const Exchanges pivots = grading.room_for_pivots();
    if (!grading.reorders() && pivots.count == 0) return decompose_in_given_order(svd, origin, grading.noise);
    const bool keeps_signs = has_vectors(svd) && n <= crossovers().iterated_order && grading.has_meaningful_signs();
    Svd<T> model{{}, nullptr, no_vectors<T>(), no_vectors<T>(), {svd.room.e, svd.room.taus, {}}, svd.driver};
    const Scratch scratch(Scratch::for_speed, {}, [&](Arena& arena) {
        if (!keeps_signs) return;
        model.a = arena.matrix<T>(svd.a.rows, n);
        model.values = arena.array<Real<T>>(n);
        if (svd.w.empty()) model.u = arena.matrix<T>(svd.a.rows, n);
        else model.w = arena.matrix<T>(n, n).transposed();
    });
    if (keeps_signs && !scratch.failed()) copy(svd.a, model.a);
    grading.rows.apply_to_rows(svd.a);
    grading.cols.apply_to_rows(svd.a.transposed());
    const bool solved = decompose_in_given_order(svd, Origin::as_given, grading.noise, pivots);
    grading.rows.undo_in_rows(svd.u);
    grading.cols.undo_in_rows(svd.w.transposed());
    const bool has_model = keeps_signs && !scratch.failed() && decompose_in_given_order(model, origin, largest);
    if (has_model && svd.w.empty()) match_signs<T>(model.u, svd.u, svd.w);
    else if (has_model) match_signs<T>(model.w.transposed(), svd.w.transposed(), svd.u.transposed());
    return solved;
}

}  // namespace

template <class T>
Outcome Svd<T>::decompose() const {
    using R = Real<T>;
    if (a.empty()) return Outcome::solved;
    const Index n = min(a.rows, a.cols);
    const R size = largest_part<T>(a);
    if (!std::isfinite(size)) {
        std::fill_n(values, n, not_a_number<R>);
        fill(u, not_a_number<R>);
        fill(w, not_a_number<R>);
        return std::isnan(size) ? Outcome::has_nan : Outcome::has_infinity;
    }
    const R factor = safe_scale(size);
    level3::scale<T>(factor, a);
    const bool solved = a.rows < a.cols ? decompose_sorted(transposed(), Origin::transposed, factor * size)
                                        : decompose_sorted(*this, Origin::as_given, factor * size);
    unscale(n, values, factor);
    return solved ? Outcome::solved : Outcome::did_not_converge;
}

template struct Svd<float>;
template struct Svd<double>;
template struct Svd<Complex<float>>;
template struct Svd<Complex<double>>;

}  // namespace hpc::lapack
