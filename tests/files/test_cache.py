from judge.files.cache import cached_bytes


def test_changed_bytes_are_computed_again_even_if_they_look_right(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert cached_bytes("a/b", lambda: b"[1,\n2]") == cached_bytes("a/b", bytes) == b"[1,\n2]"
    file = tmp_path / "judge/a/b"
    for damaged in (file.read_bytes().replace(b"2]", b"3]"), b"[]", b""):
        file.write_bytes(damaged)
        assert cached_bytes("a/b", lambda: b"again") == b"again"


def test_a_cache_that_cannot_be_written_does_no_harm_and_keeps_no_draft(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    (tmp_path / "judge/a").mkdir(parents=True)
    assert cached_bytes("a", lambda: b"data") == b"data"
    assert [path.name for path in (tmp_path / "judge").iterdir()] == ["a"]
