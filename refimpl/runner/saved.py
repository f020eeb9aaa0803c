"""Cases as plain files, one each, which any later release replays."""

import hashlib
import json
from dataclasses import replace
from pathlib import Path

from refimpl.files import write_whole
from refimpl.judge.tolerance import Reference
from refimpl.runner.stored import read_stored
from refimpl.suite.case import Case

FORMAT = 1


def named(case: Case) -> Case:
    """With an id that its content decides, so that saving it never replaces another case."""
    digest = hashlib.sha256(json.dumps(replace(case, id="").to_json()).encode()).hexdigest()
    return replace(case, id=f"{case.family}/{digest[:12]}")


def save(case: Case, folder: Path) -> Path:
    case = named(case)
    path = folder / f"{case.id.replace('/', '-')}.json"
    write_whole(path, json.dumps({"format": FORMAT, "case": case.to_json()}) + "\n")
    return path


def load(path: Path) -> list[Case]:
    """The case in a file, or those in a folder."""
    if path.is_dir():
        return [case for file in sorted(path.glob("*.json")) for case in load(file)]
    with read_stored(path, "saved case", FORMAT) as data:
        case = Case.from_json(data["case"])
        Reference(case).expect("confint")  # refuses what is no regression problem, while the file can be named
        return [case]
