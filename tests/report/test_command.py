"""`refimpl report`, as a user types it."""

import json
import platform
import sys

import pytest

from refimpl.cli import main
from tests.report import sample


def report(*words):
    return main(["report", *map(str, words)])


def test_it_checks_what_is_installed_and_survives_what_is_broken(tmp_path, monkeypatch, capsys):
    (tmp_path / "sklearn.py").write_text("raise ImportError('built for another NumPy')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delitem(sys.modules, "sklearn", raising=False)
    monkeypatch.chdir(tmp_path)
    assert report("--only", "statistics", "scikit-learn", "R") == 0
    printed = capsys.readouterr().out
    assert "diamond anscombe norris" in printed
    assert "0 of 1 library gives" in printed
    assert "not installed: apt install r-base-core" in printed
    assert "built for another NumPy" in printed
    results = json.loads((tmp_path / "reports/results.json").read_bytes())
    assert results["format"] == 1
    assert [subject["name"] for subject in results["subjects"]] == ["statistics", "statistics-correlation"]
    assert results["subjects"][0]["named"]["diamond"]["coef"][0] > 14
    page = (tmp_path / "reports/index.html").read_text(encoding="utf-8")
    for stamp in (platform.python_version(), results["machine"]["blas"], f"corpus {results['corpus']}"):
        assert stamp in page

    assert report("--from", "reports/results.json", "--out", "again") == 0
    assert (tmp_path / "again/index.html").read_text(encoding="utf-8") == page


def test_it_replaces_its_own_files_and_no_others(tmp_path, capsys):
    assert report("--from", sample.SAMPLE, "--out", tmp_path) == 0
    assert report("--from", tmp_path / "results.json", "--out", tmp_path) == 0
    (tmp_path / "index.html").write_text("my home page")
    assert report("--from", sample.SAMPLE, "--out", tmp_path) == 2
    assert "index.html was not written by" in capsys.readouterr().err
    assert (tmp_path / "index.html").read_text() == "my home page"


def test_an_unknown_library_is_named(tmp_path, capsys):
    assert report("--only", "sklearn", "--out", tmp_path) == 2
    assert "scikit-learn" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "cannot be read"),
        ("[1]", "cannot be read"),
        ('{"format": 1, "passed": true}', "it lacks"),
        ('{"format": 2}', "later refimpl"),
        (sample.SAMPLE.read_text(encoding="utf-8")[:5000], "cannot be read"),
    ],
    ids=["empty", "a list", "a check's result", "a later format", "cut short"],
)
def test_a_bad_file_gets_one_line_and_writes_nothing(content, cause, tmp_path, capsys):
    (bad := tmp_path / "bad.json").write_text(content, encoding="utf-8")
    for words in (["--from", bad, "--out", tmp_path / "out"], ["--compare", sample.SAMPLE, bad]):
        assert report(*words) == 2
        [line] = capsys.readouterr().err.splitlines()
        assert cause in line
        assert "bad.json" in line
    assert not list(tmp_path.glob("out/*"))


def test_a_subjects_text_cannot_drive_the_terminal(tmp_path, capsys):
    results = sample.results()
    sample.subject(results, "scipy")["version"] = "1.0\x1b[2J"
    path = sample.saved(results, tmp_path / "new.json")
    assert report("--from", path, "--out", tmp_path) == report("--compare", sample.SAMPLE, path) == 0
    assert "\x1b" not in capsys.readouterr().out


def test_a_comparison_shows_what_a_release_mended_and_what_it_broke(tmp_path, capsys):
    results = sample.results()
    scipy = sample.subject(results, "scipy")
    scipy |= {"version": "99.0", "findings": []}
    scipy["families"]["practical/near-perfect"]["verdicts"] = {"ok": 19}
    later = sample.saved(results, tmp_path / "later.json")

    assert report("--compare", sample.SAMPLE, later) == 0
    lines = capsys.readouterr().out.splitlines()
    title, fault, family = lines[lines.index("") + 1 :][:3]
    assert title.endswith("→ 99.0")
    assert fault.startswith("  gone    ✗ wrong: se: near a perfect fit")
    assert family.split()[:2] == ["better", "practical/near-perfect"]
    assert lines[-1].startswith("Unchanged: julia")

    assert report("--compare", later, sample.SAMPLE) == 0
    assert {"new", "worse"} <= set(capsys.readouterr().out.split())
