"""The two inferences that Sudoku solvers add to arc consistency, on any all-different group."""

from judge.audit.model.packed import PackedModel, Pruning

WITH_UNITS = (Pruning.HIDDEN_SINGLES, Pruning.TWINS, Pruning.HIDDEN_SINGLES_AND_TWINS)


def propagate_with_units(model: PackedModel, domains: int, pruning: Pruning) -> int:
    """From arc consistent domains, until nothing changes or a domain is empty."""
    while not model.emptied(domains):
        before = domains
        for unit in model.units:
            masks = [model.mask(domains, variable) for variable in unit]
            lost = [0] * len(unit)
            if pruning is not Pruning.TWINS and len(unit) == model.width:
                lost = _by_hidden_singles(masks, model.width)
            if pruning is not Pruning.HIDDEN_SINGLES:
                lost = [a | b for a, b in zip(lost, _by_naked_twins(masks), strict=True)]
            for variable, values in zip(unit, lost, strict=True):
                domains &= ~(values << variable * model.stride)
        if domains == before:
            break
        domains = model.propagate(domains, model.more_than(domains ^ before, 0), Pruning.ARCS)
    return domains


def _by_hidden_singles(masks: list[int], width: int) -> list[int]:
    """A value that has only one place in the unit must go there. One that has none ends it all."""
    once = twice = 0
    for mask in masks:
        twice |= once & mask
        once |= mask
    if once.bit_count() < width:
        return masks
    singles = (mask & ~twice for mask in masks)
    return [
        (mask & ~single if single.bit_count() == 1 else mask) if single else 0
        for mask, single in zip(masks, singles, strict=True)
    ]


def _by_naked_twins(masks: list[int]) -> list[int]:
    """Two variables that are left with the same two values take them from all the others."""
    twins = {mask for mask in masks if mask.bit_count() == 2 and masks.count(mask) > 1}
    lost = [0] * len(masks)
    for pair in twins:
        crowded = masks.count(pair) > 2
        lost = [
            old | pair * (crowded or mask != pair) for old, mask in zip(lost, masks, strict=True)
        ]
    return lost
