"""All that is particular to one kind of problem, in a folder for each.

No other package asks which kind it has. It asks the `Kind`, or the `Instance`.
"""

from judge.core.instance import Instance
from judge.kinds.coloring.kind import Coloring
from judge.kinds.csp.kind import Csp
from judge.kinds.custom.kind import Custom
from judge.kinds.kind import Kind
from judge.kinds.queens.kind import Queens
from judge.kinds.sudoku.kind import Sudoku

KINDS: dict[str, Kind] = {
    kind.name: kind for kind in (Coloring(), Queens(), Sudoku(), Csp(), Custom())
}


def kind_of(instance: Instance) -> Kind:
    return KINDS[instance.kind]
