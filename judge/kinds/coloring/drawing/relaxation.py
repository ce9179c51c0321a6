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

_MOST_STEPS = 150
_SETTLED = 0.002
"""The search ends after two steps that each gain less than this share of the energy."""
_SIZE_WEIGHT = 1.5
"""Of a triangle's size, against its shape."""
_STRAIT, _INLET, _STRAIT_WEIGHT = 0.4, 0.1, 0.3
"""Stretches of coast that are nearer than this push each other away. An inlet's sides join."""
_LEAST_START = 1e-9
"""No triangle should start with less than this share of its size."""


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
    energy, idle = sheet.energy(points), 0
    for _ in range(_MOST_STEPS):
        step, before = sheet.step(points), energy
        best = points
        for length in (2 * 0.5**halvings for halvings in range(20)):
            moved = points + length * step
            if (lower := sheet.energy(moved)) < energy and not _crosses_itself(moved[coast]):
                best, energy = moved, lower
            elif energy < before:
                break
        points = best
        idle = idle + 1 if energy >= (1 - _SETTLED) * before else 0
        if idle == 2:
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
        self.unknowns = _unknowns(self.corners)
        ahead = (np.arange(len(coast)) - np.arange(len(coast))[:, None]) % len(coast)
        apart = np.minimum(ahead, len(coast) - 1 - ahead)
        self.reach = np.select([apart >= 3, apart >= 1], [_STRAIT, _INLET], 0.0)
        """How near each point of the coast may come to each stretch before it is pushed."""

    def start(self) -> Points:
        points = self.on_springs()
        # On springs, rings within rings shrink past what a float can hold.
        if self.jacobians(points)[1].min() < _LEAST_START:
            points = self.on_a_grid()
        turn = np.angle(np.vdot(points[: len(self.places)], self.places))
        return np.asarray(points * np.exp(1j * turn) * math.sqrt(self.area / math.pi), complex)

    def on_springs(self) -> Points:
        """The coast on the unit circle, and every other point at the mean of its neighbours."""
        links = np.zeros((self.size, self.size))
        links[self.corners, np.roll(self.corners, 1, axis=1)] = -1
        links = np.minimum(links, links.T)
        np.fill_diagonal(links, -links.sum(axis=1))
        links[self.coast] = 0
        links[self.coast, self.coast] = 1
        circle = np.zeros(self.size, complex)
        circle[self.coast] = np.exp(1j * np.linspace(0, math.tau, len(self.coast), endpoint=False))
        return np.linalg.solve(links, circle.view(float).reshape(-1, 2)).ravel().view(complex)

    def on_a_grid(self) -> Points:
        """Crooked, but with no tiny triangle."""
        import networkx

        links = [link for triangle in self.corners.tolist() for link in sides(triangle)]
        grid = networkx.planar_layout(networkx.Graph(links), scale=2)
        points = np.array([complex(*grid[point]) for point in range(self.size)])
        return points if self.jacobians(points)[1].min() > 0 else points.conj()

    def straits(self, points: Points) -> tuple[NDArray[np.int64], Reals, Points, Reals]:
        """Each point that is too near a stretch of coast, with the ends of that stretch.

        Also the shares of those three in the gap, the gap, and how wide it should be.
        """
        ring = points[self.coast]
        along, offsets = np.roll(ring, -1) - ring, ring[:, None] - ring
        own, other = np.nonzero(abs(offsets) < self.reach + abs(along))
        share = np.clip((offsets[own, other] / along[other]).real, 0, 1)
        across, reach = offsets[own, other] - share * along[other], self.reach[own, other]
        near = abs(across) < reach
        three = self.coast[np.stack([own, other, (other + 1) % len(ring)], axis=1)]
        shares = np.stack([np.ones(len(own)), share - 1, -share], axis=1)
        return three[near], shares[near], across[near], reach[near]

    def jacobians(self, points: Points) -> tuple[Reals, Reals]:
        """From each triangle's ideal shape to its present one, and their determinants."""
        flat = (self.maps @ points.view(float)[self.unknowns][:, :, None])[:, :, 0]
        return flat, flat[:, 0] * flat[:, 3] - flat[:, 1] * flat[:, 2]

    def energy(self, points: Points) -> float:
        flat, det = self.jacobians(points)
        if det.min() <= 0:
            return math.inf
        distortion = ((flat**2).sum(axis=1) / 2 + _SIZE_WEIGHT * (det**2 + 1)) / det
        *_, across, reach = self.straits(points)
        gaps = abs(across) + 1e-12
        return float(
            self.weights @ (distortion - 2 * _SIZE_WEIGHT)
            + _STRAIT_WEIGHT * ((reach - gaps) ** 2 / gaps).sum()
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
        slopes, curves = (back @ slopes[:, :, None])[:, :, 0], back @ curves @ self.maps

        three, shares, across, reach = self.straits(points)
        gaps = abs(across) + 1e-12
        widening = (shares * (across / gaps)[:, None]).view(float)
        push = _STRAIT_WEIGHT * (1 - (reach / gaps) ** 2)[:, None] * widening
        stiffness = (2 * _STRAIT_WEIGHT * reach**2 / gaps**3)[:, None, None]
        slopes = np.concatenate([slopes, push])
        curves = np.concatenate([curves, stiffness * widening[:, :, None] * widening[:, None, :]])

        n, placed = 2 * self.size, len(self.places)
        unknowns = np.concatenate([self.unknowns, _unknowns(three)])
        gradient = np.bincount(unknowns.ravel(), slopes.ravel(), n).astype(float)
        gradient[: 2 * placed] += (2 * self.pull * (points[:placed] - self.places)).view(float)
        entries = (n * unknowns[:, :, None] + unknowns[:, None, :]).ravel()
        hessian = np.bincount(entries, curves.ravel(), n * n).reshape(n, n)
        # The small terms keep the matrix regular, also where the start has tiny triangles.
        diagonal = hessian.diagonal() * (1 + 1e-12) + 1e-3
        diagonal[: 2 * placed] += 2 * self.pull
        np.fill_diagonal(hessian, diagonal)
        return np.linalg.solve(hessian, -gradient).view(np.complex128)


def _unknowns(corners: NDArray[np.int64]) -> NDArray[np.int64]:
    """Where the six coordinates of each three points are among those of all."""
    return (2 * corners[:, :, None] + np.arange(2)).reshape(-1, 6)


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
