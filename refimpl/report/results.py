"""The file results.json."""

import json
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from refimpl.runner.stored import read_stored

FORMAT = 1
Json = dict[str, Any]


def dumps(results: Json) -> str:
    return json.dumps(results, allow_nan=False, separators=(",", ":")) + "\n"


def read(path: Path) -> AbstractContextManager[Json]:
    return read_stored(path, "results file of `refimpl report`", FORMAT)
