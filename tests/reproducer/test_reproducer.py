"""Every reproducer here is run, by its own language alone."""

import math
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from refimpl import adapters
from refimpl.runner.reproducer import literals, reproducer
from refimpl.runner.subjects import Source, from_command, from_function, from_target
from refimpl.runner.subjects.languages import LANGUAGES
from tests.engines import need, need_library
from tests.subjects.support import LINE, PUPPET

SLOPE = ("coef", (1,), 0.8, 0.8 - 1e-12, 0.8 + 1e-12)
WRONG_SLOPE = ("coef", (1,), 0.9, 0.9 - 1e-12, 0.9 + 1e-12)
WITHOUT_REFIMPL = "import runpy, sys; sys.modules['refimpl'] = None; runpy.run_path(sys.argv[1], run_name='__main__')"
FAULTS = {
    "python": ("q.T @ case.y)", "q.T @ case.y) + 1"),
    "r": ("model$coefficients", "model$coefficients + 1"),
    "javascript": ("meanX, slope]", "meanX, slope + 1]"),
    "julia": ("(coef=coef,", "(coef=coef .+ 1,"),
}


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(language, script):
    """What the script complains of, which is nothing if it passes."""
    file = "test_it" + (".cjs" if language == "javascript" else LANGUAGES[language].suffix)
    with open(file, "w", encoding="utf-8") as stream:
        stream.write(script)
    command = [sys.executable, "-B", "-c", WITHOUT_REFIMPL] if language == "python" else LANGUAGES[language].command
    need(command[0])
    done = subprocess.run([*command, file], capture_output=True, text=True)
    return done.stderr if done.returncode else ""


@pytest.mark.parametrize("name", LANGUAGES)
def test_it_fails_before_the_fix_and_passes_after(name, tmp_path):
    language = LANGUAGES[name]
    path = tmp_path / f"it's $mine{language.suffix}"
    path.write_text(language.starter().replace(*FAULTS[name]), encoding="utf-8")
    source = from_command([*language.command, str(path)]).source
    script = reproducer(source, replace(LINE, id='"$x\\'), *SLOPE)
    assert "should be 0.8, but is 1." in run(name, script)
    path.write_text(language.starter(), encoding="utf-8")
    assert run(name, script) == ""


@pytest.mark.parametrize("name", ["numpy", "statistics", "gsl-line", "r", "julia", "simple-statistics", "jstat"])
def test_a_bundled_adapter_gives_a_script_that_stands_alone(name):
    need_library(name)
    source = adapters.subject(name).source
    assert "should be 0.9, but is 0." in run(source.language, reproducer(source, LINE, *WRONG_SLOPE))
    assert name == "julia" or run(source.language, reproducer(source, LINE, *SLOPE)) == ""


@pytest.mark.parametrize("name", [name for name, (library, _) in adapters.BUNDLED.items() if library.language != "sql"])
def test_it_holds_one_entry_point_and_no_word_of_refimpl(name):
    library, entry = adapters.BUNDLED[name]
    script = reproducer(Source(library.language, entry.function, library.path, bundled=True), LINE, *SLOPE)
    assert "refimpl" not in script
    assert script.count(entry.function) >= 2  # defined and called
    assert name != "numpy" or "polyfit" not in script
    assert name != "r-cor" or "anova" not in script


@pytest.mark.parametrize("name", ["numpy-corrcoef", "r-cor", "jstat-cor"])
def test_an_undefined_value(name):
    need_library(name)
    source, undefined = adapters.subject(name).source, ("cor", (), math.nan, math.nan, math.nan)
    assert run(source.language, reproducer(source, replace(LINE, y=np.ones(5)), *undefined)) == ""
    assert "cor should be undefined" in run(source.language, reproducer(source, LINE, *undefined))


def test_a_refusal_or_a_crash(tmp_path):
    (tmp_path / "mine.py").write_text("def fit(case):\n    assert case.n > 5, 'too few rows'")
    script = reproducer(from_target("mine:fit").source, LINE, None, (), math.nan, math.nan, math.nan)
    assert "too few rows" in run("python", script)
    (tmp_path / "mine.py").write_text("def fit(case): return {}")
    assert run("python", script) == ""


def test_a_lambda_is_called_by_the_name_that_the_comment_gives():
    seen = []
    x = np.array([[2**62 + 1, -3]] * 40)
    case = replace(LINE, x=x, y=x[:, 0], new_x=x[:1], weights=np.full(40, 0.1))
    script = reproducer(from_function(lambda case: None).source, case, "vcov", (0, 1), 2.0, 2.0, math.inf)
    assert "Paste this where `fit` is" in script
    exec(script, {"__name__": "__main__", "fit": lambda case: seen.append(case) or {"vcov": [[1, 2]]}})
    for name in literals.FIELDS:
        np.testing.assert_array_equal(getattr(seen[0], name), getattr(case, name), strict=True)


@pytest.mark.parametrize("packed", [False, True])
def test_any_other_command_is_asked_through_the_protocol(packed):
    source = replace(from_command([sys.executable, "-S", "-c", PUPPET]).source, packed=packed)
    claim = ("r2", (), 0.5, 0.49, 0.51)
    assert "r2 should be 0.5, but is 0.64" in run("python", reproducer(source, LINE, *claim))
    assert run("python", reproducer(source, replace(LINE, id="reply['values']['r2'] = 0.5"), *claim)) == ""


def test_r_reads_every_literal_as_the_same_double():
    rng = np.random.default_rng(1)
    short = [float(f"{digits}e{power}") for digits, power in rng.integers([1, -25], [10**9, 25], (6000, 2))]
    values = np.array([*short, *rng.normal(size=100), 5e-324, 3e-310, 1.7e308, -0.1, 0.0])
    text = "\n".join(literals.wrap(literals.R.literal(values), ""))
    assert run("r", f'writeBin({text}, "doubles")') == ""
    assert (np.fromfile("doubles") == values).all()


def passed(engine, queries):
    if engine == "duckdb":
        import duckdb

        return [duckdb.execute(query).fetchone()[-1] for query in queries]
    ask = "import sys; from refimpl.adapters.postgresql_server import connect; ask = connect()"
    script = f"{ask}; print(*(ask(query)[-1] for query in sys.argv[1:]))"  # the cluster goes when the process ends
    return [cell == b"t" for cell in subprocess.check_output([sys.executable, "-c", script, *queries]).split()]


@pytest.mark.parametrize("engine", ["duckdb", "postgresql"])
def test_sql(engine):
    need_library(engine)
    source = adapters.subject(engine).source
    gap = replace(LINE, x=np.append(LINE.x, 0.1)[:, None], y=np.append(LINE.y, np.nan))
    undefined = ("cor", (), math.nan, math.nan, math.nan)
    claims = [(gap, SLOPE), (gap, WRONG_SLOPE), (replace(LINE, y=np.ones(5)), undefined), (LINE, undefined)]
    queries = [reproducer(source, case, *claim) for case, claim in claims]
    assert passed(engine, queries) == [True, False, True, False]
