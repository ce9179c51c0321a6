"""How often a planar map without positions is drawn as a map, how wide, and at what cost.

Run: python -m benchmarks.map_drawing
"""

import time
from statistics import median

from judge.kinds.coloring.drawing.layout import layout
from judge.kinds.coloring.instance import palette
from judge.kinds.coloring.random_maps import RandomMap

MAPS = 20
LABEL_WIDTH = 72


def main() -> None:
    print("regions  as a map  median width  widest  CPU seconds each")
    for size in (12, 20, 30, 60):
        maps = [RandomMap(size, palette(4), True).draw(str(seed)) for seed in range(MAPS)]
        start = time.process_time()
        plans = [layout(each.neighbors, None, (LABEL_WIDTH,) * size) for each in maps]
        seconds = (time.process_time() - start) / MAPS
        widths = [plan.size.real for plan in plans]
        drawn = f"{sum(plan.is_map for plan in plans)} of {MAPS}"
        print(f"{size:7}  {drawn:>8}  {median(widths):12.0f}  {max(widths):6.0f}  {seconds:16.2f}")


if __name__ == "__main__":
    main()
