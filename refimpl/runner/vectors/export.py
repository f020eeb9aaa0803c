"""Every case with its exact answers and accepted ranges, as JSON that a project can vendor."""

import json
from collections.abc import Iterable, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from refimpl import __version__
from refimpl.errors import InputError
from refimpl.files import write_whole
from refimpl.judge.comparable import Comparison, must_refuse
from refimpl.judge.tiers import for_precision, must_answer
from refimpl.judge.tolerance import Reference
from refimpl.suite import corpus
from refimpl.suite.case import GATING_TIERS, Case
from refimpl.suite.declarations import Declarations
from refimpl.suite.encoding import encode
from refimpl.suite.quantities import QUANTITIES

FORMAT = 1
ROWS_KEPT = 16  # of a quantity with a value for each row; all of them would triple the file


def export(
    folder: Path, declarations: Declarations, quantities: Sequence[str] = (), *, overwrite: bool = False
) -> list[Path]:
    """Write the vectors, the schemas and a Node script that uses them."""
    if unknown := [name for name in quantities if name not in QUANTITIES]:
        raise InputError(f"{unknown[0]!r} is no quantity: choose among {', '.join(QUANTITIES)}")
    texts = {
        folder / "vectors.json": vectors(corpus.cases(declarations), declarations, quantities or list(QUANTITIES)),
        folder / "vectors.schema.json": json.dumps(schema("vectors"), indent=2) + "\n",
        folder / "answers.schema.json": json.dumps(schema("answers"), indent=2) + "\n",
        folder / "check.mjs": _resource("vectors/check.mjs"),
    }
    for path, text in texts.items():
        if not overwrite and path.exists() and path.read_bytes() != text.encode():
            raise InputError(f"{path} exists and differs, so nothing was written: add --force to replace it")
    for path, text in texts.items():
        write_whole(path, text)
    return list(texts)


def vectors(cases: Sequence[Case], declarations: Declarations, quantities: Sequence[str]) -> str:
    """One JSON document with a line for each case, so that a new corpus makes a readable diff."""
    heading = {
        "format": FORMAT,
        "refimpl": __version__,
        "corpus": corpus.VERSION,
        "declarations": declarations.to_json(),
        "quantities": {name: QUANTITIES[name].definition for name in quantities},
        "families": {case.family: {"hunts": corpus.FAMILIES[case.family].hunts} for case in cases},
    }
    tests = (_test(Reference(case, declarations), quantities) for case in cases)
    lines = ",\n".join(json.dumps(test, separators=(",", ":"), allow_nan=False) for test in tests)
    return json.dumps(heading, indent=2).removesuffix("\n}") + f',\n  "tests": [\n{lines}\n  ]\n}}\n'


def schema(name: str) -> dict[str, Any]:
    """That of "vectors" or of "answers", with the protocol's definitions, so that it stands alone."""
    shared = json.loads(_resource("subjects/protocol.schema.json"))
    own = json.loads(_resource("vectors/schemas.json"))[name]
    return {"$schema": shared["$schema"], **own, "$defs": shared["$defs"]}


def _test(reference: Reference, quantities: Iterable[str]) -> dict[str, Any]:
    case = for_precision(reference)
    names = [name for name in quantities if QUANTITIES[name].applies(case)]
    # Ranges depend on which collinear columns an answer drops. One that drops none is held only to what all share.
    any_solution = {name: np.zeros(QUANTITIES[name].shape(case)) for name in names}
    comparison = Comparison(reference, any_solution | {"coef": np.nan_to_num(reference.fit.coef)})
    return {
        "case": case.to_json(),
        "gates": case.tier in GATING_TIERS,
        "rank": reference.fit.rank,
        "refusal": _refusal(reference, case),
        "expected": {name: _ranges(comparison, name) for name in names},
    }


def _refusal(reference: Reference, case: Case) -> str:
    if must_refuse(reference):
        return "required"
    return "fails" if case.tier == "textbook" and must_answer(reference) else "allowed"


def _ranges(comparison: Comparison, name: str) -> dict[str, Any]:
    ranges = vars(comparison.expect(name))
    if QUANTITIES[name].axes != "n" or (length := len(ranges["exact"])) <= ROWS_KEPT:
        return {part: encode(numbers) for part, numbers in ranges.items()}
    rows = [step * (length - 1) // (ROWS_KEPT - 1) for step in range(ROWS_KEPT)]
    return {"rows": rows} | {part: encode(numbers[rows]) for part, numbers in ranges.items()}


def _resource(name: str) -> str:
    return files("refimpl.runner").joinpath(name).read_text(encoding="utf-8")
