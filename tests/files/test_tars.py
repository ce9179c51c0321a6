import gzip
import tarfile

import pytest

from judge.files.archives import ArchiveError, ArchiveLimits
from judge.files.tars import read_tar
from tests.intake.hand_ins import tar

LIMITS = ArchiveLimits(files=3, file_bytes=1000, total_bytes=1500)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"../a.py": b""}, "leads outside"),
        ({"/a.py": b""}, "leads outside"),
        ({"a.py": "elsewhere"}, r"a\.py is a link"),
        ({"a": b"", "./a": b""}, "holds a twice"),
        ({"a": bytes(1001)}, "a is larger than"),
        ({"a": bytes(800), "b": bytes(800)}, "come to more than"),
        (dict.fromkeys("abcd", b""), "more than 3 files"),
        ({".cache/a": bytes(2**21)}, "come to more than"),
        ({"a" * 2**17: b""}, "header is too long"),
    ],
)
def test_refuses_what_a_zip_is_refused_for(files, message):
    with pytest.raises(ArchiveError, match=message):
        read_tar("a.tgz", tar(files), LIMITS)


def test_a_link_in_a_virtual_environment_does_no_harm():
    files = {"e/pyvenv.cfg": b"", "e/bin/python": "elsewhere", "解.py": b"1"}
    assert read_tar("a.tgz", tar(files), LIMITS) == {"解.py": b"1"}


def test_one_compressed_file_is_limited_too():
    with pytest.raises(ArchiveError, match=r"a\.py is larger"):
        read_tar("a.py.gz", gzip.compress(bytes(10**6)), LIMITS)


def test_damage_never_loses_a_file_silently():
    files = {"a.py": b"1", "b.py": b"2"}
    plain, second = tar(files, ""), 2 * tarfile.BLOCKSIZE
    for damaged in (plain[:second] + b"?" + plain[second + 1 :], tar(files)[:-6]):
        with pytest.raises(ArchiveError, match="damaged"):
            read_tar("a.tar", damaged, LIMITS)
