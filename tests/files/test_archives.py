import io
import stat
import zipfile

import pytest

from judge.files.archives import (
    ArchiveError,
    ArchiveLimits,
    read_folder,
    read_zip,
    unwrap,
    write_zip,
)

LIMITS = ArchiveLimits(files=3, file_bytes=1000, total_bytes=1500)


def test_reads_what_matters():
    files = {"hw/解.py": b"1", "hw\\b.py": b"2", "__MACOSX/hw/._b.py": b"", "hw/.DS_Store": b""}
    assert unwrap(read_zip(write_zip(files), LIMITS)) == {"解.py": b"1", "b.py": b"2"}


@pytest.mark.parametrize(("encoding", "name"), [("utf-8", "张三.py"), ("gbk", "张三.py")])
def test_names_that_the_zip_does_not_mark_as_utf8(encoding, name):
    raw = "张三".encode(encoding)
    data = write_zip({"#" * len(raw) + ".py": b""}).replace(b"#" * len(raw), raw)
    assert list(read_zip(data, LIMITS)) == [name]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"../a.py": b""}, "leads outside"),
        ({"a\\..\\..\\a.py": b""}, "leads outside"),
        ({"/a.py": b""}, "leads outside"),
        ({"C:/a.py": b""}, "leads outside"),
        ({"a/" * 30 + "b": b""}, "too deeply nested"),
        ({"a": b"", "./a": b""}, "holds a twice"),
        ({"a": bytes(1001)}, "a is larger than"),
        ({"a": bytes(800), "b": bytes(800)}, "come to more than"),
        (dict.fromkeys("abcd", b""), "more than 3 files"),
    ],
)
def test_refuses_unsafe_and_oversized_zips(files, message):
    with pytest.raises(ArchiveError, match=message):
        read_zip(write_zip(files), LIMITS)


def test_refuses_links(tmp_path):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        member = zipfile.ZipInfo("a.py")
        member.external_attr = (stat.S_IFLNK | 0o777) << 16
        archive.writestr(member, "elsewhere")
    (tmp_path / "a.py").symlink_to("elsewhere")
    for read, source in ((read_zip, buffer.getvalue()), (read_folder, tmp_path)):
        with pytest.raises(ArchiveError, match=r"a\.py is a link"):
            read(source, LIMITS)


def test_a_zip_that_understates_its_size_is_damaged():
    size, claimed = (5_000_000).to_bytes(4, "little"), (10).to_bytes(4, "little")
    with pytest.raises(ArchiveError, match="damaged"):
        read_zip(write_zip({"a": bytes(5_000_000)}).replace(size, claimed), LIMITS)


def test_any_damaged_byte_is_harmless_or_refused():
    whole = write_zip({"a.py": b"print(1)\n" * 5})
    refused = 0
    for place in range(len(whole)):
        try:
            found = read_zip(whole[:place] + b"\xff" + whole[place + 1 :], LIMITS)
        except ArchiveError:
            refused += 1
        else:
            assert list(found.values()) == [b"print(1)\n" * 5]
    assert refused
