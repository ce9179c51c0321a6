import io
import struct
import zipfile
import zlib

import pytest

from judge.files.zip_names import decode_names, member_names


def windows_zip(files, encoding, unicode_path=False):
    """A zip whose names are in a code page, with or without the Unicode Path field."""

    class Member(zipfile.ZipInfo):
        def _encodeFilenameFlags(self):
            return self.filename.encode(encoding, "replace"), self.flag_bits

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            member = Member(name)
            if unicode_path:
                checksum = zlib.crc32(name.encode(encoding, "replace"))
                field = struct.pack("<BI", 1, checksum) + name.encode()
                member.extra = struct.pack("<HH", 0x7075, len(field)) + field
            archive.writestr(member, data)
    return buffer.getvalue()


def read(data, encoding=None):
    return member_names(zipfile.ZipFile(io.BytesIO(data)), encoding)


@pytest.mark.parametrize(
    ("codec", "shown", "paths"),
    [
        ("gbk", "GBK", ("学生一/作业.py", "学生二.py", "学/a.py", "plain.py")),
        ("cp932", "Shift-JIS", ("学生一/ソルバー.py", "学生二/課題表.py")),  # ソ and 表 hold "\"
        ("gbk", "GBK", tuple(f"学生_{n}_900{n}_solver-1.py" for n in range(9))),
        ("big5", "Big5", ("學生一.py", "學生二/功課.py")),
        ("cp949", "EUC-KR", ("학생가.py", "학생나.py")),
        ("cp850", "cp850", ("Schüler A/Lösung.py", "Schüler B/Übung.py")),
        ("utf-8", "", ("学生一.py", "Élève B.py")),
    ],
)
def test_one_guess_serves_the_whole_zip(codec, shown, paths):
    names = read(windows_zip(dict.fromkeys(paths, ""), codec))
    assert (names.paths, names.encoding, names.guessed) == (paths, shown, bool(shown))


def test_a_named_encoding_is_not_guessed():
    names = read(windows_zip({"Uczeń Ł.py": ""}, "cp852"), "cp852")
    assert (names.paths, names.guessed) == (("Uczeń Ł.py",), False)


def test_the_unicode_path_field_gives_what_the_code_page_cannot_hold():
    data = windows_zip({"学生一.py": "", "学生二.py": ""}, "cp437", unicode_path=True)
    names = read(data, "cp1252")
    assert (names.paths, names.encoding) == (("学生一.py", "学生二.py"), "")


def test_the_field_of_an_entry_that_was_renamed_since_is_ignored():
    data = windows_zip({"学.py": ""}, "cp437", unicode_path=True).replace(b"?.py", b"b.py")
    assert read(data).paths == ("b.py",)


@pytest.mark.parametrize("pair", [(b"\x87\x90", b"\x81\xe0"), (b"a\x81", b"a\x82")])
def test_two_names_stay_two(pair):
    assert len(set(decode_names(pair, "cp932").paths)) == 2


def test_backslashes_part_folders():
    assert decode_names([b"a\\b.py", "c\\d.py"]).paths == ("a/b.py", "c/d.py")
