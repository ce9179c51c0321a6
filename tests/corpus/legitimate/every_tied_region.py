"""Wasteful but right: loops over all the regions that tie, and gives no depth."""

from judge_trace import trace


def remaining(city, plan, roads, colors):
    return [c for c in colors if all(plan.get(o) != c for o in roads[city])]


def best_cities(plan, roads, colors):
    keys = {}
    for city in roads:
        if city not in plan:
            keys[city] = (len(remaining(city, plan, roads, colors)), -len(roads[city]))
    return [city for city in keys if keys[city] == min(keys.values())]


def harm(city, c, plan, roads, colors):
    return sum(c in remaining(o, plan, roads, colors) for o in roads[city] if o not in plan)


def paint(plan, roads, colors):
    if len(plan) == len(roads):
        return True
    for city in best_cities(plan, roads, colors):
        scored = [
            (harm(city, c, plan, roads, colors), c) for c in remaining(city, plan, roads, colors)
        ]
        for _, c in sorted(scored):
            trace(city, c)
            plan[city] = c
            if paint(plan, roads, colors):
                return True
            del plan[city]
    return False


def solve(roads, colors):
    plan = {}
    return plan if paint(plan, roads, colors) else None
