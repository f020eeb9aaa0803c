"""`refimpl proofs`, and the manual's way of adding a theorem."""

import re
from pathlib import Path

import pytest

from refimpl.cli import main
from refimpl.proofs import contents

pytestmark = pytest.mark.usefixtures("few_drawn_tables")

MANUAL = (Path(__file__).parents[2] / "docs" / "book.md").read_text(encoding="utf-8")
THEOREM = re.search(r"```python\n(from refimpl.proofs.authoring .*?)```", MANUAL, re.DOTALL)[1]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return lambda *words: (main(["proofs", *words]), *capsys.readouterr())


@pytest.fixture
def only_one_section(monkeypatch):
    monkeypatch.setattr(contents, "PACKAGES", ())


def test_one_proof_is_shown_and_nothing_is_written(run):
    status, out, _ = run("decomposition")
    assert status == 0
    assert "TSS = RSS + ESS" in out
    assert "2,145,232 = 2,145,232   [ok, difference 0]" in out
    assert list(Path().iterdir()) == []


def test_a_table_is_read_as_fit_reads_it(run):
    Path("heights.csv").write_text("Fuß;Größe\n1;1,0\n2;3,0\n3;2,0\n4;5,0\n5;4,0\n6;?\n", encoding="utf-8")
    status, out, _ = run("slope", "--data", "heights.csv", "--formula", "Größe ~ Fuß", "--missing", "?")
    assert status == 0
    assert "0.8 = 0.8" in out


def test_an_added_theorem_takes_its_place(run):
    Path("swap.py").write_text(THEOREM, encoding="utf-8")
    ids = [line.split()[1] for line in run("--list", "--add", "swap.py")[1].splitlines()]
    assert ids[ids.index("r2") + 1] == "fit-correlation"
    assert run("fit-correlation", "--add", "swap.py")[0] == 0


@pytest.mark.usefixtures("only_one_section")
def test_a_wrong_theorem_fails_the_build_and_is_marked_on_the_page(run):
    Path("wrong.py").write_text(THEOREM.replace('"= R2"', '"= R2^2"'), encoding="utf-8")
    status, out, _ = run("--add", "wrong.py", "--out", "notes")
    assert status == 1
    assert "FAIL fit-correlation" in out
    assert "FAILED" in Path("notes/index.html").read_text(encoding="utf-8")


@pytest.mark.usefixtures("only_one_section")
def test_only_an_earlier_book_is_overwritten(run):
    assert [run()[0], run()[0]] == [0, 0]
    Path("book/index.html").write_text("my home page")
    status, _, error = run()
    assert (status, Path("book/index.html").read_text()) == (2, "my home page")
    assert "not an earlier build" in error


@pytest.mark.parametrize(
    ("words", "theorem", "cause"),
    [
        (["gaus-markov"], "", "did you mean gauss-markov?"),
        (["zzz"], "", "--list"),
        (["--data", "t.py"], "", "go together"),
        (["--data", "none.csv", "--formula", "y ~ x"], "", "none.csv"),
        (["--out", "t.py"], "", "needs a folder"),
        (["--add", "none.py"], "", "no file"),
        (["--add", "t.py"], "", "must define SECTION"),
        (["--add", "t.py"], THEOREM.replace('"= R2"', '"= R2 +"'), "cannot read the formula"),
        (["--add", "t.py"], THEOREM.replace("fit-correlation", "mean"), "two sections have the id"),
        (["--add", "t.py"], THEOREM.replace("3.25", "30"), "the chapters are 1 to"),
        (["fit-correlation", "--add", "t.py"], THEOREM.replace('"= R2"', '"= R3"'), "R3 is not defined"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_bad_input_gets_one_line(run, words, theorem, cause):
    Path("t.py").write_text(theorem, encoding="utf-8")
    status, _, error = run(*words)
    assert (status, error.count("\n")) == (2, 1)
    assert cause in error
