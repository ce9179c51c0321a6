"""Graphs that are built to bring a solver to choices which planar maps hardly ever offer.

Their regions are numbered in an order in which a solver without MRV comes to those choices too.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, count, pairwise, product
from random import Random

from judge.kinds.coloring.planar import Edge

Graph = tuple[int, list[Edge]]
"""The number of regions, and the borders."""

BLOCK_COLORS, LIST_COLORS = 4, 8
_BLOCKS, _BLOCK_SIZE = 3, 9
_BLOCK = ((0, 4, 5), (2, 6), (3, 7), (1, 8))
"""Its regions by colour. Taken in order, each has its colour forced as soon as it can be."""
_LINKS = ((0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (2, 0), (2, 2))
"""Pairs of colours that differ. Colour i of one block can then only be colour 3 - i of the next."""
_HUB_BORDERS = ((1, 0, 2), (1, 4, 3))
_CLOSE_CALLS = 5
_TAIL = 20


def linked_blocks(random: Random, outer: Sequence[Sequence[int]] = ()) -> Graph:
    """A row of blocks, in which a search needs the second and third colour of a region.

    Within a block, any triangle forces all other colours. No region borders more than one of the
    next block, so there a search has three colours to choose from. The links leave only one of
    them right, which is often the most constraining, and a wrong one fails only some steps later.
    Each of `outer` is one more region, given by its neighbours in the first block.
    """
    edges: list[Edge] = []
    blocks = []
    for start in range(0, _BLOCKS * _BLOCK_SIZE, _BLOCK_SIZE):
        a, b, c, d = ([start + region for region in regions] for regions in _BLOCK)
        edges += product(a, (*b, *c, *d))
        edges += pairwise((d[1], b[0], c[0], b[1], c[1], d[1]))
        edges += product((*b, *c), d[:1])
        blocks.append((a, b, c))
    for pair in pairwise(blocks):
        first, second = ([random.sample(each, len(each)) for each in block] for block in pair)
        edges += [(first[i].pop(), second[j].pop()) for i, j in _LINKS]
    size = _BLOCKS * _BLOCK_SIZE
    edges += [(region, inner) for region, around in enumerate(outer, size) for inner in around]
    # Or the right colour would have the same place in a solver's order on every graph.
    place = [*random.sample(range(BLOCK_COLORS), BLOCK_COLORS)]
    place += range(BLOCK_COLORS, size + len(outer))
    return len(place), [(place[first], place[second]) for first, second in edges]


def shuffled_blocks(random: Random, *, with_hub: bool) -> Graph:
    """Numbered at random, so that one lucky way to break ties is not lucky on every graph.

    By degree, the most constraining colour is always the last to be used, so that the given order
    of the colours is by chance LCV's too. `with_hub` makes it the first: two more regions, whose
    colours are forced, give a region of that colour the most neighbours.
    """
    size, edges = linked_blocks(random, _HUB_BORDERS if with_hub else ())
    place = random.sample(range(size), size)
    return size, [(place[first], place[second]) for first, second in edges]


def crowded(random: Random) -> Graph:
    """One region more than there are colours, all bordering each other, with a tail of others.

    Even a solver that tries out each colour before it chooses has to go back here.
    """
    size = BLOCK_COLORS + 1 + _TAIL
    edges = list(combinations(range(BLOCK_COLORS + 1), 2))
    edges += pairwise((random.randrange(BLOCK_COLORS + 1), *range(BLOCK_COLORS + 1, size)))
    return size, edges


def close_calls(random: Random, *, blocks_again: bool) -> Graph:
    """Choices between two colours, of which one rules out a single value and the other two.

    The neighbours that lose them differ in all else, so that a count with any weights goes wrong.
    The first regions all border each other and so take one colour each. Every other region is
    given its colours by bordering those that hold the rest.
    """
    palette = range(LIST_COLORS)
    edges = list(combinations(palette, 2))
    numbers: Iterator[int] = count(LIST_COLORS)

    def region_with(colors: list[int]) -> int:
        region = next(numbers)
        edges.extend((holder, region) for holder in palette if holder not in colors)
        return region

    # Two regions are there to mislead: either they rule out the worse colour once more for those
    # that have lost it, or they are coloured by the time of the choice and could take the better.
    worse, better, *others = random.sample(palette, LIST_COLORS)
    decoys = [region_with([worse] if blocks_again else [better, others[0]]) for _ in range(2)]
    choosers = [region_with([worse, better]) for _ in range(_CLOSE_CALLS)]
    many, few = len(others), 2
    for number, chooser in enumerate(choosers, random.randrange(2)):
        spare = (many, few, few) if number % 2 else (few, many, many - 1)
        losers = [
            region_with([color, *random.sample(others, more)])
            for color, more in zip((better, worse, worse), spare, strict=True)
        ]
        edges += [(chooser, loser) for loser in losers]
        edges += [(decoy, losers[0] if blocks_again else chooser) for decoy in decoys]
    # A solver that breaks ties by a seeded generator would go the same way on every graph.
    size, first = next(numbers), choosers[-1] + 1
    place = [*range(first), *random.sample(range(first, size), size - first)]
    return size, [(place[a], place[b]) for a, b in edges]
