"""Large values, in a table of their own so that no list has to read past them."""

import zlib

from django.db import models


class Blob(models.Model):
    packed = models.BinaryField()

    @classmethod
    def keep(cls, data: bytes) -> "Blob":
        return cls.objects.create(packed=zlib.compress(data))

    def read(self) -> bytes:
        return zlib.decompress(self.packed)
