"""On badly scaled input, every driver is as accurate in any order of rows and columns as Netlib's is in the best."""

import drivers
import numpy as np
import pytest
import scaled
from drivers import Lapack, own
from harness import LIBRARY
from scaled import Draw, Eigenproblem, Table

OURS, NETLIB = Lapack(LIBRARY), Lapack.netlib()
# Rounding differs between any two libraries, so the worst error of a few draws may be this many times Netlib's.
LUCK = 10
EIGH = ["syev", "syevd", "syevr"]
in_all_precisions = pytest.mark.parametrize("precision", "sdcz")


def epsilon(precision):
    return float(np.finfo(drivers.TYPES[precision]).eps)


def draws(precision, n):
    spreads = (1e3, 3e3, 1e4) if precision in "sc" else (1e3, 1e5, 1e9)
    spreads *= 3 if n < 20 else 1  # the errors of small matrices vary most
    return [Draw(np.random.default_rng([seed, n]), precision, n, spread) for seed, spread in enumerate(spreads)]


def expect_as_accurate(errors, precision, what):
    ours, netlib = np.max(errors, axis=0)
    assert ours <= LUCK * max(netlib, 4 * epsilon(precision)), what
    assert ours < 0.1, what


@in_all_precisions
@pytest.mark.parametrize("n", [3, 12, 25, 44])
@pytest.mark.parametrize("table", scaled.TABLES)
def test_eigenvalues_and_vector_components(precision, n, table):
    problems = [(each, Eigenproblem(each.covariance(table(each)))) for each in draws(precision, n)]
    for driver in EIGH:
        for job in "NV":
            # syev is Netlib's most accurate driver.
            errors = [
                (
                    problem.error(OURS, driver, job, order, uplo),
                    problem.error(NETLIB, "syev", job, np.arange(n)),
                )
                for draw, problem in problems
                for uplo in "LU"
                for order in (np.arange(n), draw.random.permutation(n))
            ]
            expect_as_accurate(errors, precision, f"{driver} {job}")


@in_all_precisions
@pytest.mark.parametrize("n", [5, 12, 25, 36])
@pytest.mark.parametrize("table", [*scaled.TABLES, Draw.weighted_rows])
@pytest.mark.parametrize("height", [4, 1.4], ids=["very tall", "nearly square"])
def test_singular_values_and_coefficients(precision, n, table, height):
    m = int(height * n)
    problems = [(each, Table(each.typed(table(each)[:m]), each.random)) for each in draws(precision, n)]
    calls = [(driver, job, wide) for driver in ("gesvd", "gesdd") for job in "NS" for wide in (False, True)]
    for driver, job, wide in [*calls, ("gelsd", "", False)]:
        errors = [
            (
                problem.error(OURS, driver, job, rows, cols, wide),
                problem.error(NETLIB, driver.replace("gesdd", "gesvd"), job, np.arange(m), np.arange(n)),
            )
            for draw, problem in problems
            for rows, cols in ((np.arange(m), np.arange(n)), (draw.random.permutation(m), draw.random.permutation(n)))
        ]
        expect_as_accurate(errors, precision, f"{driver} {job} {'wide' * wide}")


def tridiagonal(d, e):
    return own(np.diag(d) + np.diag(e, 1) + np.diag(e, -1))


@pytest.mark.parametrize("driver", EIGH)
@pytest.mark.parametrize("n", [20, 70])
def test_the_weights_of_a_gauss_rule(driver, n):
    """Laguerre's integrates x^k exp(-x) to k!, and for a large k only its tiniest weights count."""
    nodes, vectors = OURS.eigh(driver, tridiagonal(2.0 * np.arange(n) + 1, np.arange(1.0, n)))
    terms = np.cumprod(nodes / np.arange(1, 2 * n)[:, None], axis=0) * vectors[0] ** 2
    assert np.abs(terms.sum(axis=1) - 1).max() < 1e-11


@pytest.mark.parametrize(("driver", "count"), [("syev", 0), ("syevd", 0), ("syevr", 0), ("syevr", 3), ("syevr", 90)])
def test_stiff_walls(driver, count):
    n, modes = 400, np.arange(1, 4)
    values, vectors = OURS.eigh(driver, tridiagonal(np.r_[1e20, np.full(n - 2, 2), 1e20], -np.ones(n - 1)), count=count)
    assert np.allclose(values[:3], 4 * np.sin(modes * np.pi / (2 * n - 2)) ** 2, rtol=1e-10, atol=0)
    waves = np.sin(np.outer(np.arange(n), modes) * np.pi / (n - 1)) * np.sqrt(2 / (n - 1))
    assert np.abs(np.abs(vectors[:, :3]) - np.abs(waves)).max() < 1e-11


@pytest.mark.parametrize("n", [4, 10, 60])
def test_an_interval_holds_its_values(n):
    for seed in range(20):
        x = np.random.default_rng(seed).standard_normal((n, n // 3))
        found, values, z = np.zeros(1, np.int32), np.empty(n), np.empty((n, n), order="F")
        selection = (np.zeros(1), np.full(1, np.inf), 1, n, np.zeros(1), found, values, z, np.empty(2 * n, np.int32))
        OURS.call(x, "syevr", "V", "V", "L", n, own(x @ x.T), *selection, drivers.Work(float), drivers.Work(np.int32))
        assert found[0] >= n // 3
        assert (values[: found[0]] > 0).all()


@pytest.mark.parametrize("precision", "dz")
@pytest.mark.parametrize("spread", [1, 300])
def test_small_vectors_have_the_signs_of_netlib(precision, spread):
    """syevr is asked for all but one. For all, rounding decides its signs, and no two libraries agree."""
    agreed = []
    for seed in range(96):
        n = (2, 3, 7, 25)[seed % 4]
        draw = Draw(np.random.default_rng(seed), precision, n, spread)
        table = draw.graded()[:, draw.random.permutation(n)]
        tables = [each for m in (n, n + 1, 4 * n) for each in (table[:m], table[:m].T)]
        vectors = [
            [library.eigh(driver, own(draw.covariance(table)), "V", uplo, n - 1)[1] for driver in EIGH for uplo in "LU"]
            + [library.svd(driver, own(a))[0] for driver in ("gesvd", "gesdd") for a in tables]
            for library in (OURS, NETLIB)
        ]
        agreed.append([np.allclose(ours, netlib, atol=1e-5) for ours, netlib in zip(*vectors)])
    assert np.mean(agreed, axis=0).min() >= 0.9


@in_all_precisions
@pytest.mark.parametrize("driver", ["gesvd", "gesdd"])
def test_a_single_row_or_column_has_the_signs_of_netlib(driver, precision):
    for length in (1, 2, 40):
        column = np.arange(2, 2 + length, dtype=drivers.TYPES[precision])[:, None]
        for a in (column, -column, column.T, -column.T):
            assert np.allclose(OURS.svd(driver, own(a))[0], NETLIB.svd(driver, own(a))[0], atol=1e-5)


@pytest.mark.parametrize("driver", ["gels", "gelsd"])
@pytest.mark.parametrize("offset", [0, 100])
def test_a_fit_to_millions_of_rows(driver, offset):
    random = np.random.default_rng(1)
    a = own(random.random((2_000_000, 4), np.float32) + offset)
    b = (a @ np.arange(1.0, 5)).astype(np.float32)
    assert np.abs(OURS.lstsq(driver, a, b) / np.arange(1, 5) - 1).max() < 1e-5
