import os
import venv
from pathlib import Path

import numpy as np
import pytest

from refimpl import adapters
from refimpl.errors import RefimplError
from refimpl.runner.subjects import from_target
from tests.subjects.support import LINE, posix


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    files = {
        "helper.py": "SCALE = 2",
        "my-ols.py": "print('hi', end='')\nfrom helper import SCALE\ndef fit(case): return {'rss': SCALE}",
        "broken.py": "import absent",
        "notes.txt": "",
        "routine.R": "",
        "src/lib/__init__.py": "",
        "src/lib/core.py": "SCALE = 2",
        "src/lib/ols.py": "from .core import SCALE\nclass Model:\n  def fit(case): return {'rss': SCALE}",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("target", ["my-ols.py:fit", "src/lib/ols.py:Model.fit", "src.lib.ols:Model.fit"])
def test_files_and_modules(target):
    with from_target(target) as subject:
        assert subject.ask(LINE).values == {"rss": 2}


@pytest.mark.parametrize(
    ("target", "options", "words"),
    [
        ("my-ols.py", {}, "names no function"),
        ("absent.py:fit", {}, "there is no file absent.py"),
        ("notes.txt:fit", {}, "neither a module nor a file that ends in .py"),
        ("my-ols.py:fti", {}, "has no function 'fti'; it defines fit"),
        ("broken.py:fit", {}, r"(?s)broken.py\", line 1.*No module named 'absent'"),
        ("my-ols.py:fit", {"python": "no-such-python"}, "no-such-python"),
        ("my-ols.py:fit", {"python": "src"}, "not a folder"),
        ("routine.R:fit", {"python": "python"}, "written in R"),
    ],
)
def test_a_bad_target_names_its_cause(target, options, words):
    with pytest.raises(RefimplError, match=words) as caught, from_target(target, **options):
        pass
    assert "Traceback" not in str(caught.value)


def test_an_edit_within_the_same_second_is_seen():
    for value in (1, 2):
        Path("edited.py").write_text(f"def fit(case): return {{'rss': {value}}}")
        os.utime("edited.py", (0, 0))
        with from_target("edited.py:fit") as subject:
            assert subject.ask(LINE).values == {"rss": value}


@pytest.fixture(scope="module")
def bare_python(tmp_path_factory):
    """An environment with NumPy and nothing else."""
    home = tmp_path_factory.mktemp("bare")
    venv.create(home, symlinks=True)
    for folder in Path(np.__file__).parent.parent.glob("numpy*"):
        (next(home.glob("lib/*/site-packages")) / folder.name).symlink_to(folder)
    return str(home / "bin" / "python")


@posix
def test_another_python_needs_no_refimpl(bare_python):
    Path("probe.py").write_text(
        "from importlib.util import find_spec\n"
        "def fit(case): return {'alone': find_spec('refimpl') is None, 'sizes': [case.n, case.k, case.p], 'y': case.y}"
    )
    with from_target("probe.py:fit", python=bare_python) as subject:
        np.testing.assert_equal(subject.ask(LINE).values, {"alone": 1, "sizes": [5, 1, 2], "y": LINE.y})


@posix
def test_a_bundled_adapter_takes_its_library_from_the_other_python(bare_python):
    with adapters.subject("numpy", python=bare_python) as subject:
        assert subject.ask(LINE).values["coef"] == pytest.approx([0.6, 0.8])
    with pytest.raises(RefimplError, match="No module named 'scipy'"), adapters.subject("scipy", python=bare_python):
        pass
