"""Places the points of a mesh so that each cell is about round and of its size, and none overlap.

A cell is a fan of triangles. Tutte's embedding gives a start without folds. Newton's method then
lowers the triangles' distortion, and takes no step that folds one or makes the coast cross itself.
So the map is true whenever the steps stop.
"""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass

# On matrices this small, further threads only spin while the solvers need the cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from numpy.typing import NDArray

from judge.kinds.coloring.drawing.geometry import Line, sides

Reals = NDArray[np.float64]
Points = NDArray[np.complex128]

_MOST_STEPS = 90
_SETTLED = 0.002
"""A step that gains less than this share of the energy is the last."""
_SIZE_WEIGHT = 1.5
"""Of a triangle's size, against its shape."""
_STRAIT, _STRAIT_WEIGHT = 0.45, 0.6
"""Stretches of coast that are nearer than this push each other away."""


@dataclass(frozen=True)
class Cell:
    middle: int
    ring: list[int]
    """Anticlockwise."""
    area: float
    firmness: float = 1.0


def relax(cells: Sequence[Cell], coast: list[int], places: Line, pull: float) -> Line:
    """The first points are pulled to `places`. The coast runs anticlockwise around all cells."""
    sheet = _Sheet(cells, coast, places, pull)
    points = sheet.start()
    energy = sheet.energy(points)
    for _ in range(_MOST_STEPS):
        step, before = sheet.step(points), energy
        best = points
        for length in (2 * 0.5**halvings for halvings in range(16)):
            moved = points + length * step
            if (lower := sheet.energy(moved)) < energy and not _crosses_itself(moved[coast]):
                best, energy = moved, lower
            if energy < before and length <= 1:
                break
        points = best
        if energy >= (1 - _SETTLED) * before:
            break
    return [complex(point) for point in points]


class _Sheet:
    def __init__(self, cells: Sequence[Cell], coast: list[int], places: Line, pull: float) -> None:
        self.corners = np.array([(c.middle, a, b) for c in cells for a, b in sides(c.ring)])
        self.size = int(self.corners.max()) + 1
        self.area = sum(cell.area for cell in cells)
        self.coast, self.places, self.pull = np.array(coast), np.array(places, complex), pull
        counts = [len(cell.ring) for cell in cells]
        self.weights = np.repeat([cell.firmness / len(cell.ring) for cell in cells], counts)
        self.maps = np.repeat([_to_jacobian(cell) for cell in cells], counts, axis=0)
        self.unknowns = (2 * self.corners[:, :, None] + np.arange(2)).reshape(-1, 6)
        first, second = np.triu_indices(len(coast), 3)
        apart = second - first <= len(coast) - 3
        self.facing = self.coast[first[apart]], self.coast[second[apart]]

    def start(self) -> Points:
        """The coast on a circle, and every other point at the mean of its neighbours."""
        links = np.zeros((self.size, self.size))
        links[self.corners, np.roll(self.corners, 1, axis=1)] = -1
        links = np.minimum(links, links.T)
        np.fill_diagonal(links, -links.sum(axis=1))
        links[self.coast] = 0
        links[self.coast, self.coast] = 1
        circle = np.zeros(self.size, complex)
        circle[self.coast] = np.exp(1j * np.linspace(0, math.tau, len(self.coast), endpoint=False))
        points = np.linalg.solve(links, circle.view(float).reshape(-1, 2)).ravel().view(complex)
        turn = np.angle(np.vdot(points[: len(self.places)], self.places))
        return np.asarray(points * np.exp(1j * turn) * math.sqrt(self.area / math.pi), complex)

    def jacobians(self, points: Points) -> tuple[Reals, Reals]:
        """From each triangle's ideal shape to its present one, and their determinants."""
        flat = (self.maps @ points.view(float)[self.unknowns][:, :, None])[:, :, 0]
        return flat, flat[:, 0] * flat[:, 3] - flat[:, 1] * flat[:, 2]

    def energy(self, points: Points) -> float:
        flat, det = self.jacobians(points)
        if det.min() <= 0:
            return math.inf
        distortion = ((flat**2).sum(axis=1) / 2 + _SIZE_WEIGHT * (det**2 + 1)) / det
        gaps = np.minimum(abs(points[self.facing[0]] - points[self.facing[1]]), _STRAIT)
        return float(
            self.weights @ (distortion - 2 * _SIZE_WEIGHT)
            + _STRAIT_WEIGHT * ((_STRAIT - gaps) ** 2 / gaps).sum()
            + self.pull * (abs(points[: len(self.places)] - self.places) ** 2).sum()
        )

    def step(self, points: Points) -> Points:
        """Newton's, without the terms of the Hessian that could make it lead uphill."""
        flat, det = self.jacobians(points)
        det = det[:, None]
        cofactors = flat[:, ::-1] * (1, -1, -1, 1)
        above = (flat**2).sum(axis=1, keepdims=True) / 2 + _SIZE_WEIGHT
        slopes = flat / det + (_SIZE_WEIGHT - above / det**2) * cofactors
        mixed = flat[:, :, None] * (cofactors / det**2)[:, None, :]
        curves = np.eye(4) / det[:, :, None] - mixed - mixed.transpose(0, 2, 1)
        curves += cofactors[:, :, None] * (2 * above * cofactors / det**3)[:, None, :]
        back = self.maps.transpose(0, 2, 1) * self.weights[:, None, None]
        n = 2 * self.size
        gradient = np.bincount(self.unknowns.ravel(), (back @ slopes[:, :, None]).ravel(), n)
        entries = (n * self.unknowns[:, :, None] + self.unknowns[:, None, :]).ravel()
        hessian = np.bincount(entries, (back @ curves @ self.maps).ravel(), n * n).reshape(n, n)

        # The springs: to the places, and across straits.
        forces, stiffness = np.zeros(self.size, complex), np.full(self.size, 1e-3)
        placed = len(self.places)
        forces[:placed] = 2 * self.pull * (points[:placed] - self.places)
        stiffness[:placed] += 2 * self.pull
        across = points[self.facing[0]] - points[self.facing[1]]
        near = abs(across) < _STRAIT
        gaps = abs(across[near])
        push = _STRAIT_WEIGHT * (1 - (_STRAIT / gaps) ** 2) * across[near] / gaps
        for ends, sign in zip(self.facing, (1, -1), strict=True):
            np.add.at(forces, ends[near], sign * push)
            np.add.at(stiffness, ends[near], 2 * _STRAIT_WEIGHT * _STRAIT**2 / gaps**3)
        # The small share keeps the matrix regular where the start has tiny triangles.
        diagonal = hessian.diagonal() * (1 + 1e-12) + stiffness.repeat(2)
        np.fill_diagonal(hessian, diagonal)
        return np.linalg.solve(hessian, -gradient - forces.view(float)).view(np.complex128)


def _to_jacobian(cell: Cell) -> Reals:
    """From a triangle's six coordinates. Its ideal is a slice of a regular polygon."""
    angle = math.tau / len(cell.ring)
    radius = math.sqrt(2 * cell.area / len(cell.ring) / math.sin(angle))
    ideal = radius * np.array([[1, math.cos(angle)], [0, math.sin(angle)]])
    slopes = np.array([[-1, -1], [1, 0], [0, 1]]) @ np.linalg.inv(ideal)
    return np.asarray(np.kron(slopes.T, np.eye(2)), float)


def _crosses_itself(ring: Points) -> bool:
    along = np.roll(ring, -1) - ring
    side = (along.conj()[:, None] * (ring - ring[:, None])).imag
    parts = side * np.roll(side, -1, axis=1) < 0
    return bool(np.triu(parts & parts.T, 2)[:, :-1].any() or (parts & parts.T)[1:-2, -1].any())
