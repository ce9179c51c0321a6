import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.files.text import ENCODINGS, EncodingError, codec_name, decode


@pytest.mark.parametrize(
    ("text", "saved_as", "shown"),
    [
        ("username,name\r\ns1,学生丙\r\n", "gbk", "GBK"),
        ("# 回溯搜索\ndef solve(): ...\n", "gbk", "GBK"),
        ("学籍番号,氏名\n1,学生 一\n", "cp932", "Shift-JIS"),
        ("學號,姓名\n1,學生甲\n", "big5", "Big5"),
        ("username;name\ns1;Schüler Ä\n", "cp1252", "Windows-1252"),
        ("It’s “late” – sorry", "cp1252", "Windows-1252"),
        ("name\t学生\r\n", "utf-16", "UTF-16"),
        ("username,name\r\na,b\r\n", "utf-16-le", "UTF-16"),
        ("username,name\r\na,b\r\n", "utf-16-be", "UTF-16BE"),
        ("é", "utf-8-sig", "UTF-8"),
        ("", "utf-8", "UTF-8"),
    ],
)
def test_text_is_read_as_it_was_saved(text, saved_as, shown):
    data = text.encode(saved_as)
    decoded = decode(data)
    assert (decoded.text, decoded.encoding) == (text, shown)
    assert decoded.bom + text.encode(decoded.codec) == data


@settings(derandomize=True, max_examples=60)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_utf8_is_never_misread(text):
    for encoding in (None, "gbk"):
        decoded = decode(text.encode(), encoding)
        assert (decoded.text, decoded.encoding, decoded.guessed) == (text, "UTF-8", False)


def test_a_named_encoding_is_used_and_is_no_guess():
    data = "Öğrenci A".encode("cp1254")
    assert decode(data).guessed
    decoded = decode(data, "Windows-1254")
    assert (decoded.text, decoded.guessed) == ("Öğrenci A", False)


def test_every_name_that_is_shown_can_be_typed():
    assert [codec_name(name) for name in ENCODINGS.values()] == list(ENCODINGS)


@pytest.mark.parametrize("name", ["klingon", "hex", "idna", "unicode_escape", "a\0"])
def test_what_is_no_encoding_is_refused(name):
    with pytest.raises(EncodingError, match="There is no encoding called"):
        decode(b"plain", name)


def test_bytes_that_do_not_fit_are_refused_with_their_line_or_replaced():
    with pytest.raises(EncodingError, match="cannot be read as UTF-8") as caught:
        decode(b"a\nb\xe9\n", "utf-8")
    assert caught.value.line == 2
    binary = bytes(range(32)) * 9 + b"\xff"
    with pytest.raises(EncodingError, match="not a text file"):
        decode(binary)
    assert decode(binary, errors="replace").text.endswith("\ufffd")


def test_utf8_does_not_load_the_detector():
    code = "import sys, judge.files.text as t; t.decode(b'a'); sys.exit('chardet' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
