"""Answers in long double, by Jacobi's methods, whose errors do not depend on how rows and columns are scaled (Demmel
and Veselic, 1992). No BLAS is called."""

from collections.abc import Iterator

import numpy as np
from drivers import Array

MOST_SWEEPS = 60
CONVERGED = 1e-18


def widened(a: Array) -> Array:
    return a.astype(np.clongdouble if np.iscomplexobj(a) else np.longdouble)


def disjoint_pairs(n: int) -> Iterator[tuple[Array, Array]]:
    """Every pair once: those whose sum is the same modulo n share no member."""
    places = np.arange(n)
    for total in range(n):
        partners = (total - places) % n
        if (chosen := places < partners).any():
            yield places[chosen], partners[chosen]


def rotations(first: Array, second: Array, coupling: Array) -> tuple[Array, Array]:
    """Cosines and sines that diagonalize Hermitian 2 x 2 matrices."""
    half = (second - first).real / 2
    divisor = half + np.copysign(np.hypot(half, np.abs(coupling)), half)
    tangent = coupling / np.where(divisor == 0, 1, divisor)
    cosine = 1 / np.hypot(1, np.abs(tangent))
    return cosine, cosine * tangent


def turn(a: Array, p: Array, q: Array, cosine: Array, sine: Array) -> None:
    a[:, p], a[:, q] = cosine * a[:, p] - sine.conj() * a[:, q], cosine * a[:, q] + sine * a[:, p]


def eigh(matrix: Array) -> tuple[Array, Array]:
    a = widened(matrix)
    z = np.eye(len(a), dtype=a.dtype)
    for _ in range(MOST_SWEEPS):
        sizes = np.sqrt(np.abs(np.diag(a)))
        if (np.abs(np.triu(a, 1)) <= CONVERGED**2 * np.outer(sizes, sizes)).all():
            order = np.argsort(np.diag(a).real)
            return np.diag(a).real[order], z[:, order]
        for p, q in disjoint_pairs(len(a)):
            cosine, sine = rotations(a[p, p], a[q, q], a[p, q])
            turn(a, p, q, cosine, sine)
            turn(a.T, p, q, cosine, sine.conj())
            turn(z, p, q, cosine, sine)
            a[p, q] = a[q, p] = 0
    raise ArithmeticError("Jacobi's method did not converge")


def svd(matrix: Array) -> tuple[Array, Array, Array]:
    """For a matrix of full rank, of which the rows or the columns may be scaled."""
    if len(matrix) < len(matrix.T):
        u, values, w = svd(matrix.T)
        return w.T, values, u.T
    a = widened(matrix)
    v = np.eye(len(a.T), dtype=a.dtype)
    for _ in range(MOST_SWEEPS):
        worst = 0.0
        for p, q in disjoint_pairs(len(a.T)):
            squares = (np.abs(a) ** 2).sum(axis=0)
            coupling = (a[:, p].conj() * a[:, q]).sum(axis=0)
            worst = max(worst, float((np.abs(coupling) / np.sqrt(squares[p] * squares[q])).max()))
            cosine, sine = rotations(squares[p], squares[q], coupling)
            turn(a, p, q, cosine, sine)
            turn(v, p, q, cosine, sine)
        if worst <= CONVERGED:
            values = np.sqrt((np.abs(a) ** 2).sum(axis=0))
            order = np.argsort(-values)
            return (a / values)[:, order], values[order], v[:, order].conj().T
    raise ArithmeticError("Jacobi's method did not converge")


def fit(decomposition: tuple[Array, Array, Array], b: Array) -> Array:
    """The least-squares solution that an SVD gives."""
    u, values, w = (widened(each) for each in decomposition)
    solution: Array = w.conj().T @ (u.conj().T @ widened(b) / values)
    return solution
