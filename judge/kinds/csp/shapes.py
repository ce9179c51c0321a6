"""Random instances with dead ends built in, before their variables and values have names.

Each is connected and arc consistent. No constraint is on one variable alone, and no two
constraints share a pair of variables.
"""

import math
from dataclasses import dataclass
from itertools import combinations, cycle, islice, pairwise, permutations, product
from random import Random

VALUES = 6
_LOOSEST = 0.92
# For each neighbour: its size, and how many values it loses to the better and to the worse value.
_CLOSE_CALLS = (((6, 0, 3), (3, 2, 0)), ((6, 2, 0), (3, 0, 2), (3, 0, 1)))

Scope = tuple[int, ...]


@dataclass(frozen=True)
class Shape:
    domains: list[list[int]]
    tables: dict[Scope, set[tuple[int, ...]]]


@dataclass(frozen=True)
class Recipe:
    """Each pair of numbers is the least and the most."""

    variables: tuple[int, int]
    domain_sizes: tuple[int, ...]
    neighbors: tuple[float, float]
    """On average over the variables."""
    solutions: tuple[float, float]
    """The expected number before any trap, in powers of ten. It sets how tight the tables are."""
    traps: float = 0
    """How many for each variable: see `_set_trap`."""
    has_decoy: bool = False
    """See `_add_decoy`, which needs domains of four values or more."""

    def __call__(self, arity: int, random: Random) -> Shape:
        size = random.randint(*self.variables)
        sizes = random.choices(self.domain_sizes, k=size)
        domains = [random.sample(range(VALUES), each) for each in sizes]
        pairs = round(size * random.uniform(*self.neighbors) / 2)
        scopes = _scopes(size, min(pairs, math.comb(size, 2) * 2 // 3), arity, random)
        share = 10 ** random.uniform(*self.solutions) / math.prod(sizes)
        looseness = min(share ** (1 / len(scopes)), _LOOSEST)
        tables = {scope: _table([domains[v] for v in scope], looseness, random) for scope in scopes}
        shape = Shape(domains, tables)
        smallest_first = sorted(range(size), key=sizes.__getitem__)
        for variable in islice(cycle(smallest_first), round(size * self.traps)):
            _set_trap(shape, variable, random)
        if self.has_decoy:
            _add_decoy(shape, random)
        return shape


def ring(arity: int, random: Random) -> Shape:
    """Each value forces the next variable's, and at most one comes back to itself.

    Only a propagation that goes all the way round sees the others fail.
    """
    size, width = random.randint(18, 22), random.randint(3, 4)
    domains = [random.sample(range(VALUES), width) for _ in range(size)]
    tables: dict[Scope, set[tuple[int, ...]]] = {
        (v, v + 1): set(zip(domains[v], domains[v + 1], strict=True)) for v in range(size - 1)
    }
    first, kept = domains[0], random.randint(0, 1)
    turned = [*first[:kept], *first[kept + 1 :], first[kept]]
    tables[size - 1, 0] = set(zip(domains[-1], turned, strict=True))
    if arity > 2:
        # One link goes through a wide constraint, which prunes with two variables unassigned.
        domains.append(random.sample(range(VALUES), width))
        tables[0, size, 1] = {(a, x, b) for a, b in tables.pop((0, 1)) for x in domains[size]}
    return Shape(domains, tables)


def pigeonholes(random: Random) -> Shape:
    """Five variables that must take four values between them, and one bystander.

    A solver that propagates each value before it traces it walks round every trap, but not this.
    """
    domains = [random.sample(range(VALUES), 4) for _ in range(6)]
    tables: dict[Scope, set[tuple[int, ...]]] = {
        (a, b): {(domains[a][i], domains[b][j]) for i, j in permutations(range(4), 2)}
        for a, b in [*combinations(range(5), 2), (0, 5)]
    }
    return Shape(domains, tables)


def unequal_pigeonholes(random: Random) -> Shape:
    """Each value of the five also rules out another number of values of a bystander of its own.

    So every value is tried, and LCV has an order for all of them, not only for the first.
    """
    shape = pigeonholes(random)
    for variable in range(5):
        shape.tables[variable, len(shape.domains)] = {
            (value, other)
            for value, lost in zip(shape.domains[variable], random.sample(range(4), 4), strict=True)
            for other in range(lost, VALUES)
        }
        shape.domains.append(list(range(VALUES)))
    return shape


def close_calls(random: Random) -> Shape:
    """Choices between two values, of which the better rules out just one value fewer.

    The two take values from domains of other sizes, so that a count with any weights goes wrong.
    """
    shape, links = Shape([], {}), list[int]()
    for losers in random.sample(_CLOSE_CALLS * 3, 3 * len(_CLOSE_CALLS)):
        chooser, values = len(shape.domains), random.sample(range(VALUES), 2)
        shape.domains.append(values)
        for size, *losses in losers:
            domain = random.sample(range(VALUES), size)
            shape.tables[chooser, len(shape.domains)] = {
                (value, other)
                for value, lost in zip(values, losses, strict=True)
                for other in domain[lost:]
            }
            shape.domains.append(domain)
        links.append(chooser + 1)
    for scope in pairwise(links):
        shape.tables[scope] = _table([shape.domains[each] for each in scope], 1, random)
    return shape


def _set_trap(shape: Shape, variable: int, random: Random) -> None:
    """Makes one value of the variable look harmless, and yet belong to no solution.

    It leaves to two neighbours only values that their own constraint does not allow together. So
    even a search with every heuristic has to go back, and still has choices to make afterwards.
    """
    domains, tables = shape.domains, shape.tables
    pairs: list[Scope] = [scope for scope in tables if len(scope) == 2]
    around = {scope[scope[0] == variable]: scope for scope in pairs if variable in scope}
    triangles = [scope for scope in pairs if around.keys() >= set(scope)]
    if not triangles:
        return
    bait, ends = random.choice(domains[variable]), random.choice(triangles)
    left = {end: random.sample(domains[end], len(domains[end]) // 2) for end in ends}
    changed: dict[Scope, set[tuple[int, ...]]] = {ends: tables[ends] - set(product(*left.values()))}
    for other, scope in around.items():
        place = scope.index(variable)
        with_bait = product([bait], left.get(other, domains[other]))
        changed[scope] = {row for row in tables[scope] if row[place] != bait}
        changed[scope] |= {row[::-1] if place else row for row in with_bait}
    for scope, rows in changed.items():
        if any({row[i] for row in rows} != set(domains[each]) for i, each in enumerate(scope)):
            return
    tables |= changed


def _add_decoy(shape: Shape, random: Random) -> None:
    """Adds a variable that MRV takes first, with a value that LCV tries first and that fails.

    That value rules out values all over the instance which the other one leaves. A solver that
    does not restore its counts then makes every later choice from wrong ones.
    """
    domains, tables = shape.domains, shape.tables
    others = range(len(domains))
    decoy, first, second = range(len(domains), len(domains) + 3)
    bait, right = random.sample(range(VALUES), 2)
    for place, other in enumerate(random.sample(others, len(others) - 2)):
        values = random.sample(domains[other], len(domains[other]))
        lost = random.randint(1, len(values) // 2 - 1)
        # The bait takes four values from the pair below, and the right value only two.
        under_bait = values[lost - (place < 3) :]
        tables[decoy, other] = {*product([bait], under_bait), *product([right], values[:-lost])}
    # Under the bait, two more variables that must differ have the same one value left.
    shared, *rest = random.sample(range(VALUES), 3)
    domains += [[bait, right], [shared, *rest], [shared, *rest]]
    tables[first, second] = set(permutations([shared, *rest], 2))
    for each in (first, second):
        tables[decoy, each] = {(bait, shared), *product([right], rest)}


def _scopes(size: int, pairs: int, arity: int, random: Random) -> list[Scope]:
    """They join all the variables, and about this many pairs of them."""
    scopes: list[Scope] = []
    joined: set[Scope] = set()

    def add(*scope: int) -> None:
        own = set(combinations(sorted(scope), 2))
        if not own & joined:
            scopes.append(scope)
            joined.update(own)

    for _ in range(size // 2 if arity > 2 else 0):
        add(*random.sample(range(size), arity))
    for variable in range(1, size):
        add(variable, random.randrange(variable))
    while len(joined) < pairs:
        add(*random.sample(range(size), 2))
        # Two neighbours of one variable: dead ends come from short cycles.
        middle = random.randrange(size)
        around = [a + b - middle for a, b in sorted(joined) if middle in (a, b)]
        if len(around) > 1:
            add(*random.sample(around, 2))
    return scopes


def _table(domains: list[list[int]], looseness: float, random: Random) -> set[tuple[int, ...]]:
    """It allows about this share of the combinations, forbids one, and supports every value."""
    rows = list(product(*domains))
    random.shuffle(rows)
    longest = max(map(len, domains))
    turned = [random.sample(domain, len(domain)) for domain in domains]
    allowed = {tuple(domain[i % len(domain)] for domain in turned) for i in range(longest)}
    wanted = min(round(looseness * len(rows) + random.uniform(-0.5, 0.5)), len(rows) - 1)
    while len(allowed) < wanted:
        allowed.add(rows.pop())
    return allowed
