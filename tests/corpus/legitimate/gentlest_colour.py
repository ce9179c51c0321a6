"""LCV alone, in the order given, with Chinese names."""

from judge_trace import trace


def 可用(地区, 方案, 邻接, 颜色表):
    return [色 for 色 in 颜色表 if not any(方案.get(邻) == 色 for 邻 in 邻接[地区])]


def 回溯(方案, 邻接, 颜色表):
    for 地区 in 邻接:
        if 地区 not in 方案:
            break
    else:
        return True
    影响 = dict.fromkeys(可用(地区, 方案, 邻接, 颜色表), 0)
    for 邻 in 邻接[地区]:
        if 邻 not in 方案:
            for 色 in 可用(邻, 方案, 邻接, 颜色表):
                if 色 in 影响:
                    影响[色] += 1
    for 色 in sorted(影响, key=影响.get):
        方案[地区] = 色
        trace(地区, 色, depth=len(方案))
        if 回溯(方案, 邻接, 颜色表):
            return True
        方案.pop(地区)
    return False


def solve(邻接, 颜色表):
    方案 = {}
    return 方案 if 回溯(方案, 邻接, 颜色表) else None
