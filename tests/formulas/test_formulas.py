import re
from pathlib import Path

import numpy as np
import pytest

from tests.formulas import mutation
from tests.formulas.examples import EXAMPLES, evaluate

PAGE = Path(__file__).parents[2] / "docs/formulas.md"


def label(formula):
    return f"{formula.__module__.rpartition('.')[2]}.{formula.__name__}"


@pytest.mark.parametrize(("formula", "arguments", "value"), EXAMPLES, ids=[label(row[0]) for row in EXAMPLES])
def test_worked_example(formula, arguments, value):
    np.testing.assert_array_equal(evaluate(formula, arguments), value)


def test_only_equivalent_mutants_survive():
    _, survivors = mutation.run()
    assert survivors == set(mutation.EQUIVALENT)


def test_the_page_lists_every_formula_and_no_other():
    listed = re.findall(r"`(\w+\.\w+)`", "".join(re.findall(r"(?m)^\|.*", PAGE.read_text(encoding="utf-8"))))
    assert set(listed) == set(map(label, mutation.FORMULAS))
