"""Large values, in a table of their own so that no list has to read past them."""

import zlib

from django.db import models


class Blob(models.Model):
    packed = models.BinaryField()

    @classmethod
    def of(cls, data: bytes) -> "Blob":
        """Not yet saved."""
        return cls(packed=zlib.compress(data))

    @classmethod
    def keep(cls, data: bytes) -> "Blob":
        blob = cls.of(data)
        blob.save()
        return blob

    def read(self) -> bytes:
        return zlib.decompress(self.packed)
