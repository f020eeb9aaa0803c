"""Reproducers in Python. Each is a pytest test, and runs as a script too."""

import json
from pathlib import Path

from refimpl.runner.reproducer import excerpts
from refimpl.runner.reproducer.claim import Claim
from refimpl.runner.reproducer.literals import FIELDS, PYTHON, wrap
from refimpl.runner.subjects import Source, protocol
from refimpl.runner.subjects.languages.launch import importable_as
from refimpl.suite.case import Case

NUMPY = "import numpy as np"
ATTRIBUTES = (*FIELDS, "n", "k", "p", "dtype")

ASK_COMMAND = """\
def fit(case):
    requests = [{hello}, {{"id": 1, "op": "fit", "case": case}}]
    lines = "".join(json.dumps(request) + "\\n" for request in requests)
    output = subprocess.run({command}, input=lines, stdout=subprocess.PIPE, text=True, timeout=60).stdout
    reply = json.loads([line for line in output.splitlines() if '"id"' in line][-1])
    assert reply["id"] == 1 and reply["status"] in ("answered", "unsupported"), reply
    return {{name: unpack(value) for name, value in (reply.get("values") or {{}}).items()}}


def unpack(value):
    if not isinstance(value, dict):
        return value
    return np.frombuffer(bytes.fromhex(value["hex"]), value["dtype"]).reshape(value["shape"])"""


def write(source: Source, case: Case, claim: Claim) -> str:
    imports, definitions = _reach(source)
    test = f"test_{claim.quantity or 'returns'}"
    body = [*_build(source, case, definitions), *_assert(f"{source.function}(case)", claim)]
    parts = ["\n".join(dict.fromkeys(imports)), *definitions, "\n".join([f"def {test}():", *body])]
    return "\n\n\n".join([*parts, f'if __name__ == "__main__":\n    {test}()\n'])


def _reach(source: Source) -> tuple[list[str], list[str]]:
    """The imports and the definitions that bring the function into scope."""
    if source.command:
        hello = json.dumps({"id": 0, **protocol.hello_request()})
        ask = ASK_COMMAND.format(hello=hello, command=PYTHON.literal(list(source.command)))
        return ["import json", "import subprocess", NUMPY], [ask]
    imports = ["from types import SimpleNamespace", NUMPY]
    name = source.function.partition(".")[0]
    if source.path and source.bundled:
        own, definitions = excerpts.python_definitions(source.path, name)
        return imports + own, definitions
    if source.path:
        return imports + _import_file(source.path, name), []
    if source.module:
        return [*imports, f"from {source.module} import {name}"], []
    return [f"# Paste this where `{name}` is your function.", *imports], []


def _import_file(path: Path, name: str) -> list[str]:
    root, module = importable_as(path)
    reach_folder = ["import sys", f"sys.path.insert(0, {PYTHON.literal(str(root))})"]
    if all(part.isidentifier() for part in module.split(".")):
        return [*reach_folder, f"from {module} import {name}"]
    return ["import runpy", *reach_folder, f'{name} = runpy.run_path({PYTHON.literal(str(path))})["{name}"]']


def _build(source: Source, case: Case, definitions: list[str]) -> list[str]:
    if source.command:
        fields = protocol.fit_request(case, source.packed)["case"]
        return ["    case = {", *(line for field in fields.items() for line in _entry(*field)), "    }"]
    used_by = "\n".join(definitions) if source.bundled else None
    return ["    case = SimpleNamespace(", PYTHON.fields(case, 8, used_by, ATTRIBUTES), "    )"]


def _entry(name: str, value: object) -> list[str]:
    text = f"{name!r}: {value!r},"
    return wrap(text, " " * 8) if isinstance(value, list) else [" " * 8 + text]


def _assert(call: str, claim: Claim) -> list[str]:
    if claim.quantity is None:
        return [f"    {call}  # must return"]
    ndmin = f", ndmin={len(claim.index)}" if claim.index else ""
    within = f"{PYTHON.literal(claim.low)} <= got <= {PYTHON.literal(claim.high)}"
    return [
        f'    got = np.array({call}["{claim.quantity}"], dtype=float{ndmin}){claim.subscript() or ".item()"}',
        f'    assert {"not np.isfinite(got)" if claim.is_undefined else within}, f"{claim.expectation()} {{got}}"',
    ]
