"""Nonsymmetric, generalized, band and rank-deficient problems are solved as accurately as Netlib's routine of the same
name solves them. They are posed in single precision, so that Netlib's double precision can stand for the truth."""

import numpy as np
import pytest
from drivers import TYPES, Lapack, Work, own
from harness import LIBRARY

OURS, NETLIB = Lapack(LIBRARY), Lapack.netlib()
LUCK = 10  # rounding differs between any two libraries
WIDER = {"s": np.float64, "c": np.complex128}
in_single_precision = pytest.mark.parametrize("precision", "sc")


def gauss(random, precision, *shape):
    return random.standard_normal(shape) + (1j * random.standard_normal(shape) if precision in "cz" else 0)


def if_complex(a, *arrays):
    return arrays if np.iscomplexobj(a) else ()


def eig(library, a, b=None, job="N"):
    n = len(a)
    parts, beta = [np.empty(n, a.dtype) for _ in range(2 - np.iscomplexobj(a))], np.ones(n, a.dtype)
    problem = [own(a), *parts] if b is None else [own(a), own(b), *parts, beta]
    v, reals = own(a), if_complex(a, np.empty(8 * n, a.real.dtype))
    library.call(a, "geev" if b is None else "ggev", "N", job, n, *problem, own(a), v, Work(a.dtype), *reals)
    values = (parts[0] + (1j * parts[1] if len(parts) == 2 else 0)).astype(complex) / beta
    return values if job == "N" else v


def value_error(found, exact):
    return max(np.abs(found - each).min() / abs(each) for each in exact)


def expect_as_accurate(precision, draw, solve, error=value_error, count=6):
    errors = []
    for seed in range(count):
        problem = [each.astype(TYPES[precision]) for each in draw(np.random.default_rng(seed))]
        exact = solve(NETLIB, *(each.astype(WIDER[precision]) for each in problem))
        errors.append([error(solve(library, *problem), exact) for library in (OURS, NETLIB)])
    ours, netlib = np.exp(np.log(np.maximum(errors, 1e-7)).mean(axis=0))
    assert ours <= LUCK / 2 * netlib, errors
    assert np.max(errors, axis=0)[0] <= 2 * LUCK * max(np.max(errors, axis=0)[1], 1e-7), errors


def units(n, spread):
    return np.geomspace(1, 1 / spread, n)


def companion(a):
    n = min(len(a), 12)
    top = -np.poly(a[0, :n] * np.geomspace(1e2, 1e-2, n))[1:]
    return np.vstack([top, np.eye(n)[:-1]])


KINDS = {
    "graded": lambda a: a * np.outer(units(len(a), 1e3), units(len(a), 1e3)),
    "graded upwards": lambda a: a * np.outer(units(len(a), 30), units(len(a), 30))[::-1, ::-1],
    "graded rows": lambda a: a * units(len(a), 1e5)[:, None],
    "unbalanced": lambda a: a * np.outer(units(len(a), 1e9), 1 / units(len(a), 1e9)),
    "companion": companion,
    "nearly defective": lambda a: np.eye(len(a)) + np.diag(np.arange(len(a) - 1) % 3 > 0, 1) + a * 1e-4,
    "nearly reducible": lambda a: np.triu(a, 1) / len(a) + np.diag(units(len(a), 1e4)) + np.tril(a, -1) * 1e-9,
    "tiny": lambda a: a * 1e-34,
    "huge": lambda a: a * 1e35,
}


@in_single_precision
@pytest.mark.parametrize("n", [4, 15, 60, 170])
@pytest.mark.parametrize("kind", KINDS)
def test_eigenvalues_of_a_matrix(precision, n, kind):
    expect_as_accurate(
        precision, lambda random: [KINDS[kind](gauss(random, precision, n, n))], eig, count=3 + 3 * (n < 99)
    )


@in_single_precision
@pytest.mark.parametrize("n", [4, 15, 90])
@pytest.mark.parametrize("kind", ["graded", "graded rows", "nearly reducible", "tiny", "huge"])
@pytest.mark.parametrize("b_spread", [1, 1e3])
def test_eigenvalues_of_a_pencil(precision, n, kind, b_spread):
    def draw(random):
        a, b = gauss(random, precision, 2, n, n)
        return KINDS[kind](a / b_spread), (np.eye(n) + b / (2 * n)) * units(n, b_spread)

    expect_as_accurate(precision, draw, eig)


@pytest.mark.parametrize("precision", "dz")
@pytest.mark.parametrize("n", [2, 3, 4, 7, 12, 25])
def test_small_matrices_get_the_order_and_the_vectors_of_netlib(precision, n):
    """Each sweep turns some signs of the real vectors. Beyond order 7 rounding decides how many there are."""
    matrices = [gauss(np.random.default_rng(seed), precision, n, n) for seed in range(40)]
    for job in "NV" if n <= 7 or precision == "z" else "N":
        assert np.mean([np.allclose(eig(OURS, a, job=job), eig(NETLIB, a, job=job)) for a in matrices]) >= 0.9, job


def graded_definite(random, precision, n, width, spread):
    x = np.triu(np.tril(gauss(random, precision, n, n), width), -width) / (8 * width)
    return (np.eye(n) + x + x.conj().T) * np.outer(units(n, spread), units(n, spread))


@in_single_precision
@pytest.mark.parametrize("n", [5, 70])
@pytest.mark.parametrize("job", "NV")
def test_eigenvalues_of_a_definite_pencil(precision, n, job):
    def solve(library, a, b):
        w, reals = np.empty(n, a.real.dtype), if_complex(a, np.empty(3 * n, a.real.dtype))
        library.call(a, "sygv", 1, job, "L", n, own(a), own(b), w, Work(a.dtype), *reals)
        return w

    expect_as_accurate(
        precision, lambda random: [graded_definite(random, precision, n, n, s) for s in (1e5, 1e2)], solve
    )


@in_single_precision
@pytest.mark.parametrize("n", [9, 80])
@pytest.mark.parametrize("width", [1, 4])
@pytest.mark.parametrize("job", "NV")
def test_eigenvalues_of_a_band(precision, n, width, job):
    def solve(library, a):
        band = own([np.r_[np.diag(a, -k), np.zeros(k, a.dtype)] for k in range(width + 1)])
        w, reals = np.empty(n, a.real.dtype), if_complex(a, np.empty(3 * n, a.real.dtype))
        library.call(a, "sbev", job, "L", n, width, band, w, own(a), np.empty(3 * n, a.dtype), *reals)
        return w

    expect_as_accurate(precision, lambda random: [graded_definite(random, precision, n, width, 1e4)], solve)


@in_single_precision
@pytest.mark.parametrize("driver", ["gelsy", "gelss"])
@pytest.mark.parametrize("shape", [(40, 8), (200, 40), (45, 40), (8, 20)])
def test_coefficients_in_mixed_units(precision, driver, shape):
    m, n = shape

    def solve(library, a, b):
        real, x = a.real.dtype, own(b)
        second = np.zeros(n, np.int32 if driver == "gelsy" else real)
        rest = [np.full(1, 1e-12, real), np.zeros(1, np.int32), Work(a.dtype), *if_complex(a, np.empty(5 * n, real))]
        library.call(a, driver, m, n, 1, own(a), x, second, *rest)
        return x[:n]

    def draw(random):
        return gauss(random, precision, m, n) * units(n, 1e5), gauss(random, precision, max(m, n), 1)

    expect_as_accurate(precision, draw, solve, lambda found, exact: np.abs(found / exact - 1).max())


def schur_form(library, a, b):
    n, one = len(a), np.zeros(1, np.int32)
    s, t, q, z = own(a), own(b), own(a), own(a)
    spectrum = np.empty((3, n))
    library.call(a, "gges", "V", "V", "N", 0, n, s, t, one, *spectrum, q, z, Work(float), np.empty(n, np.int32))
    return s, t, q, z, spectrum


def test_infinite_eigenvalues_come_last_as_in_netlib():
    a, b = np.random.default_rng(1).standard_normal((2, 6, 6))
    b[4:] = 0
    assert list(schur_form(OURS, a, b)[4][2] == 0) == list(schur_form(NETLIB, a, b)[4][2] == 0)


def test_a_nearly_double_eigenvalue_of_a_pencil_keeps_its_small_gap():
    """Turning B into its singular vectors would blur the tiny entry that sets the gap."""
    a, b = np.array([[1, 0], [-1e-14, 1]]), np.array([[1, 1e-2], [0, 1]])
    real, imaginary, beta = schur_form(OURS, a, b)[4]
    assert not imaginary.any()
    assert np.allclose(np.sort(real / beta - 1), [-1e-8, 1e-8], rtol=1e-4, atol=0)


def test_the_zero_over_zero_of_a_singular_pencil_can_be_moved():
    a, b, rows = own(np.diag([0.0, 1])), own(np.diag([0.0, 0.5])), np.array([[2], [1]], np.int32)
    OURS.call(a, "tgexc", 0, 0, 2, a, b, own(a), own(a), *rows, Work(float))
    assert (a[0, 0] / b[0, 0], a[1, 1], b[1, 1]) == (2, 0, 0)


@pytest.mark.parametrize("sizes", [(1, 2), (2, 1), (2, 2)])
def test_exchanged_blocks_lie_as_in_netlib(sizes):
    n = sum(sizes)
    for seed in range(10):
        t = np.triu(np.random.default_rng(seed).standard_normal((n, n)))
        for i in (first for first, size in zip((0, sizes[0]), sizes) if size == 2):
            t[i + 1, i : i + 2] = -3 * t[i, i + 1], t[i, i]
        forms = [own(t), own(t)]
        for library, form in zip((OURS, NETLIB), forms):
            library.call(t, "trexc", "N", n, form, own(t), *np.array([[n], [1]], np.int32), np.empty(n))
        assert np.allclose(*forms)
