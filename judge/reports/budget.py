"""Keeps a report small whatever was submitted."""

from collections.abc import Iterable

from markupsafe import Markup


class Budget:
    """A number of bytes to spend on HTML."""

    def __init__(self, size_bytes: int) -> None:
        self.left_bytes = size_bytes

    def affords(self, html: str) -> bool:
        """Pays for the piece if it can."""
        cost = len(html.encode())
        if cost > self.left_bytes:
            return False
        self.left_bytes -= cost
        return True

    def take(self, pieces: Iterable[Markup]) -> list[Markup]:
        """The pieces before the first that is too dear. Later ones are not asked for."""
        taken = []
        for piece in pieces:
            if not self.affords(piece):
                break
            taken.append(piece)
        return taken
