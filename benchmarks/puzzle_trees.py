"""Walks the search trees of Sudokus with a strong solver, for benchmarks/breed_puzzles.py.

The solver uses naked singles, hidden singles and naked twins. Every state that it comes to is a
puzzle itself, with the solved cells as its givens, and on that puzzle even it must guess.
"""

from contextlib import suppress
from dataclasses import dataclass

from judge.kinds.sudoku.generation import full_grid
from judge.kinds.sudoku.instance import Puzzle

MOST_NODES = 70


@dataclass
class Subtree:
    cells: str
    solutions: int = 0
    dead_ends: int = 0
    traps: float = 0
    """The chance that a search with random digits meets a dead end before a solution."""

    @property
    def empty(self):
        return self.cells.count(".")


class TooLarge(Exception):
    pass


def propagate(grid, masks, changed):
    """Prunes the masks of candidates in place. False at a contradiction."""
    while changed:
        for cell in changed:
            if not (mask := masks[cell]):
                return False
            for peer in grid.peers[cell] if mask.bit_count() == 1 else ():
                if masks[peer] & mask:
                    masks[peer] ^= mask
                    changed.append(peer)
        # Stronger inference leaves hardly a dead end on a 4×4 grid.
        changed = [] if grid.size == 4 else prune_units(grid, masks)
    return changed is not None


def prune_units(grid, masks):
    """By hidden singles and naked twins. The cells that lost a digit, or None."""
    changed = []
    for _, cells in grid.units:
        once = twice = 0
        for cell in cells:
            twice |= once & masks[cell]
            once |= masks[cell]
        if once.bit_count() < grid.size:
            return None
        pairs = [masks[cell] for cell in cells if masks[cell].bit_count() == 2] if twice else ()
        twins = {mask for mask in pairs if pairs.count(mask) > 1}
        for cell in cells if twice else ():
            mask = masks[cell] & ~twice or masks[cell]
            if mask & ~twice and mask.bit_count() > 1:
                return None
            for twin in twins - {mask}:
                mask &= ~twin
            if mask != masks[cell]:
                masks[cell] = mask
                changed.append(cell)
    return changed


def cells_of(masks):
    return Puzzle.of(mask.bit_length() * (mask.bit_count() == 1) for mask in masks).cells


def walk(grid, masks, random, found, budget):
    """The subtree beneath these masks. It is added to `found`, as those inside it are."""
    sizes = [mask.bit_count() for mask in masks]
    tree = Subtree(cells_of(masks))
    if max(sizes) == 1:
        return Subtree(tree.cells, solutions=1)
    fewest = min(size for size in sizes if size > 1)
    cell = random.choice([cell for cell, size in enumerate(sizes) if size == fewest])
    for bit in (1 << digit for digit in range(grid.size) if masks[cell] >> digit & 1):
        if next(budget, None) is None:
            raise TooLarge
        after = [*masks[:cell], bit, *masks[cell + 1 :]]
        alive = propagate(grid, after, [cell])
        below = walk(grid, after, random, found, budget) if alive else Subtree("", dead_ends=1)
        tree.solutions += below.solutions
        tree.dead_ends += below.dead_ends
        tree.traps += (below.traps if below.solutions else 1) / fewest
    found.append(tree)
    return tree


def propagated(grid, digits):
    """The masks of candidates; None at a contradiction."""
    masks = [1 << digit - 1 if digit else (1 << grid.size) - 1 for digit in digits]
    return masks if propagate(grid, masks, [c for c, digit in enumerate(digits) if digit]) else None


def subtrees(grid, digits, random):
    found = []
    if masks := propagated(grid, digits):
        with suppress(TooLarge):
            walk(grid, masks, random, found, iter(range(MOST_NODES)))
    return found


def sparse_puzzle(grid, random):
    erasures = round(grid.size**2 * random.uniform(0.62, 0.9 if grid.size == 4 else 0.75))
    return mutated(grid, full_grid(grid, random), random, erasures)


def mutated(grid, digits, random, erasures):
    """With fewer givens, and perhaps one that no solution had."""
    digits = list(digits)
    givens = [cell for cell, digit in enumerate(digits) if digit]
    for cell in random.sample(givens, min(erasures, len(givens))):
        digits[cell] = 0
    for cell in random.sample([c for c, d in enumerate(digits) if not d], random.randint(0, 1)):
        digits[cell] = random.choice(grid.legal(digits, cell) or [0])
    return digits


def climb(grid, score, steps, random):
    """The best subtree that so many mutations find."""
    cells, found = grid.size**2, []
    while not any(map(score, found)):
        found = subtrees(grid, sparse_puzzle(grid, random), random)
    best = max(found, key=score)
    for step in range(steps):
        digits = Puzzle(best.cells).digits
        # A score depends on tie-breaks, so a lucky one must not stand for ever.
        again = subtrees(grid, digits, random)[-1:] if step % 10 == 9 else []
        best = next(filter(score, again), best)
        erasures = random.randint(1, max(2, (cells - best.empty) // 3))
        rivals = subtrees(grid, mutated(grid, digits, random, erasures), random)
        best = max([*rivals, best], key=score)
    return best
