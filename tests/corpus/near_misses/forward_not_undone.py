"""What forward checking removes is never put back."""

from judge_trace import trace


def solve(touches, paints):
    cans = {zone: list(paints) for zone in touches}
    wall = {}

    def strike(zone, paint):
        for other in touches[zone]:
            if other not in wall:
                cans[other] = [p for p in cans[other] if p != paint]
                if not cans[other]:
                    return False
        return True

    def carry_on(zones):
        if not zones:
            return True
        for paint in cans[zones[0]]:
            trace(zones[0], paint)
            wall[zones[0]] = paint
            if strike(zones[0], paint) and carry_on(zones[1:]):
                return True
            del wall[zones[0]]
        return False

    return wall if carry_on(list(touches)) else None
