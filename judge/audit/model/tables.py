"""Propagation of one table constraint over packed domains."""

from collections import defaultdict

from judge.core.model import Table


class PackedTable:
    """For each value of each variable, the rows that hold it, as the bits of one integer."""

    def __init__(self, table: Table, width: int) -> None:
        self.scope = table.scope
        stride = width + 1
        self.fields = [((1 << width) - 1) << variable * stride for variable in table.scope]
        self.flags = sum(1 << variable * stride + width for variable in table.scope)
        self._all_fields = sum(self.fields)
        self._rows_with: list[dict[int, int]] = []
        for place, variable in enumerate(table.scope):
            bits: dict[int, bytearray] = defaultdict(lambda: bytearray(len(table.rows) // 8 + 1))
            for number, row in enumerate(table.rows):
                bits[row[place]][number >> 3] |= 1 << (number & 7)
            self._rows_with.append(
                {1 << variable * stride + x: int.from_bytes(b, "little") for x, b in bits.items()}
            )
        self._known: dict[int, int] = {}

    def unsupported(self, domains: int) -> int:
        """The values in its scope that are in no row whose other values are all still left."""
        domains &= self._all_fields
        found = self._known.get(domains)
        if found is None:
            possible = -1
            for rows_with in self._rows_with:
                possible &= sum(rows for bit, rows in rows_with.items() if bit & domains)
            supported = sum(
                bit for each in self._rows_with for bit, rows in each.items() if rows & possible
            )
            found = self._known[domains] = domains & ~supported
        return found
