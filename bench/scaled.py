"""Badly scaled matrices, and the errors of a library's drivers on them. The benchmark and the tests share this."""

from collections.abc import Callable
from dataclasses import dataclass

import exact
import numpy as np
from drivers import TYPES, Array, Lapack, own


@dataclass
class Draw:
    """Variables whose units span the factor `spread`, with the largest first."""

    random: np.random.Generator
    precision: str
    n: int
    spread: float

    def normal(self, m: int) -> Array:
        real, imaginary = self.random.standard_normal((2, m, self.n))
        entries: Array = real + 1j * imaginary if self.precision in "cz" else real
        return entries

    def graded(self) -> Array:
        return self.normal(4 * self.n) * np.geomspace(1, 1 / self.spread, self.n)

    def mixed_units(self) -> Array:
        """One column of timestamps beside others near 1."""
        table: Array = self.normal(4 * self.n) * np.r_[self.spread, np.ones(self.n - 1)]
        return table

    def independent_blocks(self) -> Array:
        first = np.arange(self.n) < self.n // 2
        table: Array = self.graded() * np.equal.outer(np.tile(first, 4), first)
        return table

    def weighted_rows(self) -> Array:
        return self.normal(4 * self.n) * np.geomspace(1, self.spread**-4, 4 * self.n)[:, None]

    def typed(self, a: Array) -> Array:
        return a.astype(TYPES[self.precision])

    def covariance(self, table: Array) -> Array:
        product = table.conj().T @ table
        return self.typed((product + product.conj().T) / 2)


TABLES: list[Callable[[Draw], Array]] = [Draw.graded, Draw.mixed_units, Draw.independent_blocks]


def relative_error(got: Array, want: Array) -> float:
    return float(np.abs(got / want - 1).max())


def componentwise_error(got: Array, want: Array, values: Array, units: Array) -> float:
    """Of columns, whatever their signs. In a graded matrix, a component is as small as its row's unit is far from its
    column's value, and it is judged beside that (Barlow and Demmel, 1990). Close values excuse an error."""
    overlaps = (got.conj() * want).sum(axis=0)
    errors = np.abs(got * np.exp(1j * np.angle(overlaps)) - want)
    sizes = np.minimum(np.outer(units, 1 / values), np.outer(1 / units, values))
    gaps = np.abs(np.subtract.outer(values, values)) / np.add.outer(values, values) + np.eye(len(values))
    return float((errors / sizes * gaps.min(axis=0)).max())


class Eigenproblem:
    def __init__(self, a: Array) -> None:
        self.a, (self.values, self.vectors) = a, exact.eigh(a)

    def error(self, library: Lapack, driver: str, job: str, order: Array, uplo: str = "L") -> float:
        """With the rows and columns in that order."""
        values, vectors = library.eigh(driver, own(self.a[order][:, order]), job, uplo)
        units = np.sqrt(np.diag(self.a).real)[order]
        of_vectors = componentwise_error(vectors, self.vectors[order], np.sqrt(self.values), units) if job == "V" else 0
        return max(relative_error(values, self.values), of_vectors)


class Table:
    """A tall matrix, and observations that it explains well."""

    def __init__(self, a: Array, random: np.random.Generator) -> None:
        self.a, self.decomposition = a, exact.svd(a)
        self.units = np.abs(a).max(axis=0)
        noise = random.standard_normal(len(a)) * np.abs(a / self.units).max(axis=1) / 100
        self.b = (a @ (random.standard_normal(len(self.units)) / self.units) + noise).astype(a.dtype)

    def error(self, library: Lapack, driver: str, job: str, rows: Array, cols: Array, wide: bool = False) -> float:
        """Of the singular values, and of the coefficients that the vectors or the driver give, each in its own unit."""
        a, b, units = self.a[rows][:, cols], self.b[rows], self.units[cols]
        if driver.startswith("gels"):
            of_values, found = 0.0, library.lstsq(driver, own(a), b)
        else:
            u, values, w = library.svd(driver, own(a.T if wide else a), job)
            of_values = relative_error(values, self.decomposition[1])
            if job == "N" or not values.all():
                return of_values
            found = exact.fit((w.T, values, u.T) if wide else (u, values, w), b)
        wanted = exact.fit(self.decomposition, self.b)[cols] * units
        return max(of_values, float(np.abs(found * units - wanted).max() / np.abs(wanted).max()))
