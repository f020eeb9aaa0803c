"""What is committed in reports/ is whole, and its confirmation can fail."""

import doctest
import math
import re

import pytest

from refimpl.adapters import BUNDLED, LIBRARIES
from reports import writeups

SCOREBOARD = (writeups.FOLDER.parent / "README.md").read_text(encoding="utf-8")
DRAFT = "# Title\n\n```py\n{code}\n```\n\n```text\n```\n\n```pycon\n>>> 0.8\n0.8\n\n```\n"


def test_every_library_and_routine_is_on_the_scoreboard():
    first_cells = re.findall(r"^\| (\S+)", SCOREBOARD, re.MULTILINE)
    assert {library.title for library in LIBRARIES} | set(BUNDLED) <= set(first_cells)


def test_each_write_up_shows_a_wrong_value_from_the_library_alone():
    every = writeups.every()
    assert len(every) >= 10
    for writeup in every:
        assert not math.isclose(writeup.got, writeup.exact, rel_tol=writeups.WRONG_BY), writeup.title
        assert "refimpl" not in writeup.code
        assert doctest.testfile(str(writeup.path), module_relative=False, encoding="utf-8") == (0, 2)
        assert f"(wrong-answers/{writeup.path.name}) | {writeup.release} |" in SCOREBOARD


def confirm(tmp_path, code):
    (path := tmp_path / "draft.md").write_text(DRAFT.format(code=f"print('library 1.0')\n{code}"))
    return writeups.WriteUp.read(path).confirm()


def test_confirming_records_what_the_reproducer_prints(tmp_path):
    confirmed = confirm(tmp_path, "print(0.5)")
    assert (confirmed.release, confirmed.got) == ("library 1.0", 0.5)


@pytest.mark.parametrize(
    "code",
    ["print(0.8000001)", "print('nan')", "import warnings; warnings.warn('ill-conditioned'); print(0.5)", "1 / 0"],
    ids=["mended", "refuses", "warns", "raises"],
)
def test_a_fault_that_is_no_longer_silent_and_wrong_is_not_confirmed(tmp_path, code):
    with pytest.raises(writeups.NotConfirmedError):
        confirm(tmp_path, code)
