from judge.audit.probes import provider
from judge.problems.loading import load_problem
from judge.sandbox.choose import open_sandbox
from tests.audit.ship_probes import STAMP, content, stamp, wanted

REMEDY = "Run: python -m tests.audit.ship_probes"


def test_they_are_what_the_code_chooses_today():
    with open_sandbox("none") as sandbox:
        files = wanted(sandbox)
        assert set(provider.SHIPPED.glob("*.zlib")) == files.keys(), REMEDY
        checked = list(files)[:1] if STAMP.read_text() == stamp() else files
        stale = [file for file in checked if content(file) != provider.chosen_json(*files[file])]
    assert not stale, REMEDY


def test_they_spare_the_choosing_unless_they_are_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    task = load_problem("map-coloring").tasks[0]
    settings = task.kind, task.goal, provider.with_backtracking(task.requires), 0

    def afresh():
        provider._chosen.cache_clear()
        return provider.probes(*settings)

    shipped, whole = afresh(), provider.shipped_file(*settings).read_bytes()
    assert not list(tmp_path.iterdir())
    monkeypatch.setattr(provider, "SHIPPED", tmp_path)
    provider.shipped_file(*settings).write_bytes(whole[:-9])
    assert afresh() == shipped
    assert len(list(tmp_path.rglob("*.json"))) == 1
