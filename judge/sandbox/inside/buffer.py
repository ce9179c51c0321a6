"""Memory that a fork does not inherit, so that no case can read another's input or answer."""

from __future__ import annotations

import mmap
import os
import select


class Buffer:
    def __init__(self, size: int) -> None:
        self._memory = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
        self._memory.madvise(mmap.MADV_DONTFORK)
        self._view = memoryview(self._memory)
        self.used = self.seen = 0

    def clear(self) -> None:
        self.used = self.seen = 0

    def read(self, descriptor: int) -> int:
        """Once full, it keeps the start and the end of what it has seen."""
        if self.used == len(self._view):
            quarter = self.used // 4
            self._memory.move(quarter, self.used - quarter, quarter)
            self.used = 2 * quarter
        count = os.readv(descriptor, [self._view[self.used :]])
        self.used += count
        self.seen += count
        return count

    def drain(self, descriptor: int) -> None:
        """Take what a pipe holds now."""
        for _ in range(64):
            if not select.select([descriptor], [], [], 0)[0] or not self.read(descriptor):
                return

    def content(self) -> memoryview:
        return self._view[: self.used]
