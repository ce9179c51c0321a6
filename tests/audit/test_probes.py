import pytest

from judge.audit.probes import provider as cached
from judge.audit.probes.power import power
from judge.audit.probes.provider import probes
from judge.audit.probes.selection import choose_probes
from judge.core.terms import Goal, Rule
from judge.kinds import KINDS
from judge.kinds.coloring.drawing.figure import MOST_REGIONS
from judge.kinds.expected import solve

EVERYTHING = tuple(rule for rule in Rule if rule is not Rule.FIXED_ORDER)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "goal", "rules", "seed"),
    [
        ("coloring", Goal.ONE, EVERYTHING, 0),
        ("coloring", Goal.ONE, tuple(set(EVERYTHING) - {Rule.AC3}), 0),
        ("coloring", Goal.ONE, (Rule.DEGREE, Rule.LCV), 4),
        ("coloring", Goal.ONE, (Rule.FIXED_ORDER, Rule.AC3), 2),
        ("coloring", Goal.ALL, (Rule.MRV,), 3),
        ("queens", Goal.ALL, (Rule.MRV, Rule.FORWARD_CHECKING), 0),
        ("queens", Goal.ONE, (Rule.FIXED_ORDER, Rule.AC3), 0),
    ],
)
def test_each_near_miss_is_caught_five_times(kind, goal, rules, seed):
    assert {name: n for name, n in power(KINDS[kind], goal, rules, seed).items() if n < 5} == {}


def test_maps_are_connected_drawable_and_of_both_sorts():
    chosen = probes(KINDS["coloring"], Goal.ONE, EVERYTHING, 0)
    assert [probe.extra for probe in chosen] == sorted(probe.extra for probe in chosen)
    assert all(probe.extra for probe in chosen if len(probe.instance.colors) > 4)
    maps = [probe.instance for probe in chosen]
    assert {solve(each) is None for each in maps} == {True, False}
    for each in maps:
        reached = {0}
        for _ in each.regions:
            reached |= {other for region in reached for other in each.neighbors[region]}
        assert len(reached) == len(each.regions) <= MOST_REGIONS


def test_the_seed_decides_and_the_cache_only_saves_time(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    chosen = []
    monkeypatch.setattr(cached, "choose_probes", lambda *a: chosen.append(a) or choose_probes(*a))

    def afresh(seed):
        cached._chosen.cache_clear()
        return probes(KINDS["coloring"], Goal.ONE, (), seed)

    first = afresh(1)
    assert (afresh(1), len(chosen)) == (first, 1)
    [file] = tmp_path.rglob("*.json")
    file.write_text("[{")
    assert (afresh(1), len(chosen)) == (first, 2)
    assert afresh(2) != first
