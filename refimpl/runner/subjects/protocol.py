"""The messages of the JSON-lines protocol, as refimpl writes and reads them. `protocol.schema.json` publishes them."""

import math
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from refimpl.runner.subjects.languages.serve import ARRAYS, pack, unpack
from refimpl.runner.subjects.subject import Reply
from refimpl.suite.case import Case
from refimpl.suite.declarations import Declarations
from refimpl.suite.encoding import decode, encode

Message = dict[str, Any]

VERSION = 1
STATUSES = ("answered", "unsupported", "refused", "crashed")
LONGEST_TEXT = 2000  # characters kept of each text that a subject sends
MOST_WARNINGS = 10

_EDGES = [0.0, 1.0, 0.1, 0.1 + 0.2, 1 + 2**-52, 2.0**53 + 2, 1e23, 5e-324, sys.float_info.min, sys.float_info.max]
# Full mantissas at every scale: a parser that is not correctly rounded errs on only a few numbers in a thousand.
_SPREAD = [math.ldexp(pow(3, 100 + step, 2**53) | 2**52, step - 1100) for step in range(2048)]
PROBES = np.array([*_EDGES, *(-edge for edge in _EDGES), math.nan, math.inf, -math.inf, *_SPREAD])


class ProtocolError(Exception):
    """A message that breaks the protocol."""


@dataclass(frozen=True)
class Greeting:
    name: str
    version: str
    declarations: Declarations
    packed: bool


def hello_request() -> Message:
    return {"op": "hello", "protocol": VERSION}


def echo_request(packed: bool) -> Message:
    return {"op": "echo", "values": pack(PROBES) if packed else encode(PROBES)}


def fit_request(case: Case, packed: bool) -> Message:
    arrays = {name: getattr(case, name) for name in ARRAYS if packed}
    fields = case.to_json() | {name: pack(array) for name, array in arrays.items() if array is not None}
    return {"op": "fit", "case": fields}


def read_greeting(message: Message) -> Greeting:
    if message.get("protocol") != VERSION:
        raise ProtocolError(f"it speaks protocol {message.get('protocol')!r:.40}, and this refimpl speaks {VERSION}")
    declarations = Declarations.from_json(message.get("declarations") or {})
    name, version = (printable(message.get(key) or "") for key in ("name", "version"))
    return Greeting(name, version, declarations, message.get("packed") is True)


def check_echo(message: Message) -> None:
    """Raise unless every probe came back as the same double. The sign of a zero may be lost, as no verdict uses it."""
    echoed = _numbers("values", message.get("values"))
    if echoed.shape != PROBES.shape:
        raise ProtocolError(f"the echo test sent {PROBES.size} numbers and got back the shape {echoed.shape}")
    changed = (echoed != PROBES) & ~(np.isnan(echoed) & np.isnan(PROBES))
    if changed.any():
        sent, returned = float(PROBES[changed][0]), float(echoed[changed][0])
        raise ProtocolError(
            f"the echo test failed on {changed.sum()} of {PROBES.size} numbers: {sent!r} came back as {returned!r}. "
            'Write 17 significant digits, and "NaN", "Infinity" and "-Infinity" as strings, or use packed arrays'
        )


def read_reply(message: Message) -> Reply:
    status, warnings = message.get("status"), message.get("warnings") or []
    if status not in STATUSES:
        raise ProtocolError(f'"status" must be one of {", ".join(STATUSES)}, not {status!r:.40}')
    if not isinstance(warnings, list):
        raise ProtocolError('"warnings" must be a list')
    values = read_values(message.get("values")) if status == "answered" else {}
    texts = tuple(dict.fromkeys(map(printable, warnings)))[:MOST_WARNINGS]
    return Reply(status, values, texts, printable(message.get("message") or ""))


def read_values(values: object) -> dict[str, NDArray[np.float64]]:
    if not isinstance(values, Mapping):
        raise ProtocolError(f'"values" must map quantities to numbers, not be {values!r:.40}')
    return {printable(name): _numbers(name, numbers) for name, numbers in values.items()}


def printable(text: object) -> str:
    """A subject's text, cut short and without the control characters that a terminal or an XML parser acts on."""
    return "".join(char if char.isprintable() or char == "\n" else " " for char in str(text)[:LONGEST_TEXT])


def _numbers(name: str, numbers: object) -> NDArray[np.float64]:
    try:
        return unpack(numbers).astype(np.float64) if isinstance(numbers, dict) else decode(numbers)
    except (ValueError, TypeError, KeyError, OverflowError) as error:
        raise ProtocolError(f"{name!r:.40} is not a number or a rectangular array of numbers: {error}") from error
