#include "src/lapack/eigen/hermitian.hpp"

#include "src/lapack/eigen/tridiagonalize.hpp"
#include "src/lapack/eigen/two_stage.hpp"
#include "src/lapack/grading/grading.hpp"

namespace hpc::lapack {
namespace {

// Scales A into a safe range, and returns the factor, or NaN if A is not finite. `largest` is its largest entry then.
template <class T>
Real<T> scale_into_range(const Hermitian<T>& problem, Real<T>& largest) {
    for (Index j = 0; j < problem.a.rows && is_complex<T>; ++j) problem.a(j, j) = real(problem.a(j, j));
    largest = largest_part<T>(problem.a, triangle_band(problem.lower));
    if (!std::isfinite(largest)) return not_a_number<Real<T>>;
    const Real<T> factor = safe_scale(largest);
    level3::scale<T>(factor, problem.a, triangle_band(problem.lower));
    largest *= factor;
    return factor;
}

template <class T>
bool give_up(Index count, Real<T>* values, const Matrix<T>& z) {
    std::fill_n(values, count, not_a_number<Real<T>>);
    fill(z, not_a_number<Real<T>>);
    return false;
}

template <class T>
bool goes_through_a_band(const Hermitian<T>& problem, bool with_vectors) {
    return !with_vectors && problem.a.rows * parts<T> >= crossovers().two_stage_order;
}

// A as a lower triangle that is reduced from its first column on. As in LAPACK, an upper one starts from its last.
template <class T>
Matrix<T> in_order_of_reduction(const Hermitian<T>& problem, bool with_vectors) {
    if (problem.lower) return problem.a;
    return goes_through_a_band(problem, with_vectors) ? problem.a.transposed() : problem.a.reversed();
}

template <class T>
void reduce(const Hermitian<T>& problem, bool with_vectors, const Tridiagonal<Real<T>>& t) {
    if (!goes_through_a_band(problem, with_vectors) ||
        !tridiagonalize_in_two_stages(in_order_of_reduction(problem, false), t.d, t.e))
        problem.tridiagonalize(t.d, t.e);
}

template <class T>
void transform_back(const Hermitian<T>& reduced, const Matrix<T>& z) {
    tridiagonal_basis<T>(reduced.a, reduced.lower, reduced.tau).apply(reduced.lower ? z.below(1) : z.above(z.rows - 1));
}

// dorgtr.
template <class T>
void generate_basis(const Hermitian<T>& reduced) {
    if (reduced.lower) return Orthogonal<T>::generate_shifted(reduced.a, reduced.tau);
    reverse_in_place(reduced.a);
    std::reverse(reduced.tau, reduced.tau + reduced.a.rows - 1);
    Orthogonal<T>::generate_shifted(reduced.a, reduced.tau);
    reverse_in_place(reduced.a);
}

// With the reflectors in a copy, the tridiagonal's vectors are formed in A and transformed back, as in dsyevd. That
// takes a third fewer operations, and lets tiny components be recomputed. Without a copy, Q is formed in A and updated,
// as in dsyev.
template <class T>
bool solve_with_vectors(const Hermitian<T>& problem, const Tridiagonal<Real<T>>& t) {
    const bool prefers_copy = t.n > crossovers().iterated_order || t.noise == 0;
    Hermitian<T> reduced = problem;
    const Scratch scratch(Scratch::for_speed, problem.spare,
                          [&](Arena& arena) { reduced.a = arena.matrix<T>(t.n, prefers_copy ? t.n : 0); });
    if (!prefers_copy || scratch.failed()) {
        problem.tridiagonalize(t.d, t.e);
        generate_basis(problem);
        return solve<T>(t, multiplied(problem.a));
    }
    copy(problem.a, reduced.a, triangle_band(problem.lower));
    reduced.tridiagonalize(t.d, t.e);
    const bool solved = solve<T>(t, {problem.a});
    transform_back(reduced, problem.a);
    return solved;
}

// solve(problem, z, noise) must leave the number of vectors in `count`. This calls it on the sorted matrix. Sorting
// changes the signs of the vectors, so for a small matrix they are taken from a first solution, of an unsorted copy.
template <class T, class Solve>
bool solve_sorted(const Hermitian<T>& problem, Real<T> largest, const Matrix<T>& z, const Index& count,
                  const Solve& solve) {
    const Matrix<T> view = in_order_of_reduction(problem, z.rows > 0);
    const Grading<T> grading(view, Grading<T>::hermitian, largest);
    if (!grading.reorders()) return solve(problem, z, grading.noise);
    const Index n = view.rows;
    const bool keeps_signs = z.rows > 0 && n <= crossovers().iterated_order && grading.has_meaningful_signs();
    Hermitian<T> unsorted{{}, problem.lower, problem.tau};
    Matrix<T> model;
    const Scratch scratch([&](Arena& arena) {
        unsorted.a = arena.matrix<T>(n, keeps_signs ? n : 0);
        model = z.data == problem.a.data ? unsorted.a : arena.matrix<T>(n, keeps_signs ? n : 0);
    });
    if (keeps_signs && !scratch.failed()) copy(problem.a, unsorted.a, triangle_band(problem.lower));
    const Index modelled = keeps_signs && !scratch.failed() && solve(unsorted, model, largest) ? count : 0;
    for (Index k = 0; k < grading.rows.count; ++k) exchange_symmetrically(view, 0, k, grading.rows.partners[k], true);
    const bool solved = solve(problem, z, grading.noise);
    if (z.rows > 0) grading.rows.undo_in_rows((problem.lower ? z : z.flipped()).left_of(count));
    if (modelled > 0 && modelled == count) match_signs<T>(model.left_of(count), z, no_vectors<T>());
    return solved;
}

}  // namespace

template <class T>
void Hermitian<T>::tridiagonalize(Real<T>* d, Real<T>* e) const {
    if (a.empty()) return;
    const Tridiagonalizer<T> reduction(a, lower, d, e, tau);
    if (a.rows <= crossovers().leaf_order * 3 / 4 || !reduction.by_passes()) reduction.one_by_one();
    if (lower) return;
    std::reverse(d, d + a.rows);
    std::reverse(e, e + a.rows - 1);
    std::reverse(tau, tau + a.rows - 1);
}

template <class T>
bool Hermitian<T>::solve(bool with_vectors, Real<T>* values, Real<T>* e) const {
    const Index n = a.rows;
    const Matrix<T> z = with_vectors ? a : no_vectors<T>();
    Real<T> largest = 0;
    const Real<T> factor = scale_into_range(*this, largest);
    if (std::isnan(factor)) return give_up(n, values, z);
    const bool solved =
        solve_sorted(*this, largest, z, n, [&](const Hermitian& problem, const Matrix<T>&, Real<T> noise) {
            const Tridiagonal<Real<T>> t{n, values, e, noise};
            if (with_vectors) return solve_with_vectors(problem, t);
            reduce(problem, false, t);
            return lapack::solve<T>(t, {z});
        });
    unscale(n, values, factor);
    return solved;
}

template <class T>
bool Hermitian<T>::solve_some(const Selection<Real<T>>& selection, Index& count, Real<T>* values, const Matrix<T>& z,
                              Real<T>* room) const {
    const Index n = a.rows;
    Real<T> largest = 0;
    const Real<T> factor = scale_into_range(*this, largest);
    count = selection.is_by_rank() ? selection.ranks.size() : 0;
    if (std::isnan(factor)) return give_up(count, values, z.left_of(z.rows > 0 ? count : 0));
    return solve_sorted(*this, largest, z, count, [&](const Hermitian& problem, const Matrix<T>& own, Real<T> noise) {
        const Tridiagonal<Real<T>> t{n, room, room + n, noise};
        reduce(problem, own.rows > 0, t);
        const bool solved = solve_selected(t, factor, selection, count, values, real_part_room(own), room + 2 * n);
        if (own.rows == 0) return solved;
        widen(own.left_of(count));
        transform_back(problem, own.left_of(count));
        return solved;
    });
}

template struct Hermitian<float>;
template struct Hermitian<double>;
template struct Hermitian<Complex<float>>;
template struct Hermitian<Complex<double>>;

}  // namespace hpc::lapack
