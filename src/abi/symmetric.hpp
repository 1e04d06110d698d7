// What the drivers of symmetric eigenproblems share: their work arrays, and their choice of eigenvalues.
#pragma once

#include "src/abi/work.hpp"
#include "src/lapack/eigen/hermitian.hpp"

namespace hpc::abi {

struct Sizes {
    double elements, reals, integers;
};

// The three work arrays of the divide-and-conquer and the subset drivers. The real routines have no `rwork`.
template <class T, class Int>
struct Works {
    T* work;
    Index lwork;
    Real<T>* rwork;
    Index lrwork;
    Int* iwork;
    Index liwork;

    template <class Compute>
    void run(const Checks<Int>& bad, Sizes least, Sizes offered, const Compute& compute) const {
        const Work reals = is_complex<T> ? Work{"lrwork", lrwork, least.reals, offered.reals} : Work{"", 1, 1, 1};
        with_work(bad,
                  {{"lwork", lwork, least.elements, offered.elements},
                   reals,
                   {"liwork", liwork, least.integers, offered.integers}},
                  compute, [&] {
                      put_size(work, offered.elements);
                      if (is_complex<T>) put_size(rwork, offered.reals);
                      put_size(iwork, offered.integers);
                  });
    }
};

template <class R>
struct Subset {
    Letter range;
    R vl, vu;
    Index il, iu;
    R abstol;

    template <class Int>
    bool is_bad(const Checks<Int>& bad, Index n) const {
        return (range.is('v') && bad.unless(n == 0 || std::isgreater(vu, vl), "vu", "must be more than vl")) ||
               (range.is('i') && (bad.within("il", il, 1, max(n, 1)) || bad.within("iu", iu, min(n, il), n)));
    }

    lapack::Selection<R> selection(Index n) const {
        lapack::Selection<R> chosen{.ranks = range.is('i') ? Range{il - 1, iu} : Range{0, n}, .tolerance = abstol};
        if (range.is('v')) chosen.low = vl, chosen.high = vu;
        return chosen;
    }
};

// `isuppz`: the first and the last entry of each vector that is not zero.
template <class T, class Int>
void put_supports(const Matrix<T>& z, Int* supports) {
    for (Index j = 0; j < z.cols; ++j) {
        Range rows{0, z.rows};
        while (rows.size() > 1 && z(rows.begin, j) == T(0)) ++rows.begin;
        while (rows.size() > 1 && z(rows.end - 1, j) == T(0)) --rows.end;
        supports[2 * j] = Int(rows.begin + 1), supports[2 * j + 1] = Int(rows.end);
    }
}

}  // namespace hpc::abi
