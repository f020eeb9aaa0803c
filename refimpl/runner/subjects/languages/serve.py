# The subject's end of refimpl's protocol, version 1. It needs Python 3.7 and NumPy, and no change.

import json
import os
import sys
import warnings
from types import SimpleNamespace
from typing import Any

import numpy as np

ARRAYS = ("x", "y", "weights", "new_x", "contrast", "contrast_rhs")
# These speak of the code, and say nothing about the answer.
HOUSEKEEPING = (DeprecationWarning, PendingDeprecationWarning, FutureWarning, ImportWarning, ResourceWarning)


def serve(function: Any, streams: Any = None, case_type: Any = None) -> None:
    """Reply to each request until the input ends."""
    requests, replies = streams or claim_standard_streams()
    for line in requests:
        request = json.loads(line)
        if request["op"] == "hello":
            reply = greet(function)
        elif request["op"] == "echo":
            reply = {"values": pack(unpack(request["values"]))}
        else:
            reply = answer(function, read_case(request["case"], case_type))
        sys.stdout.flush()
        replies.write(b"\n" + json.dumps({"id": request["id"], **reply}, default=str).encode() + b"\n")
        replies.flush()


def claim_standard_streams() -> Any:
    """Keep both pipes from the routine, which then reads nothing and prints to standard error, from C as well."""
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return streams


def greet(function: Any) -> "dict[str, Any]":
    declarations = getattr(function, "refimpl", {})
    about = {"name": getattr(function, "__name__", type(function).__name__), "version": ""}
    if isinstance(declarations, dict):
        declarations = dict(declarations)
        about = {key: str(declarations.pop(key, default)) for key, default in about.items()}
    return {"protocol": 1, "packed": True, "declarations": declarations, **about}


def read_case(fields: "dict[str, Any]", case_type: Any) -> Any:
    fields.update({name: unpack(fields[name]) for name in ARRAYS if fields[name] is not None})
    if case_type is not None:
        return case_type(**{name: fields[name] for name in case_type.__dataclass_fields__ if name in fields})
    n, k = fields["x"].shape
    return SimpleNamespace(n=n, k=k, p=k + fields["intercept"], **fields)


def answer(function: Any, case: Any) -> "dict[str, Any]":
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        reply = call(function, case)
    warned = (warning for warning in caught if not issubclass(warning.category, HOUSEKEEPING))
    return {**reply, "warnings": list(dict.fromkeys(f"{w.category.__name__}: {w.message}" for w in warned))}


def call(function: Any, case: Any) -> "dict[str, Any]":
    try:
        values = function(case)
    except NotImplementedError:
        values = None
    except Exception as error:
        return {"status": "refused", "message": f"{type(error).__name__}: {error}"}
    except SystemExit as error:
        return {"status": "crashed", "message": f"it called sys.exit({error.code!r})"}
    return {"status": "unsupported"} if values is None else write_values(values)


def write_values(values: Any) -> "dict[str, Any]":
    if not hasattr(values, "items"):
        return {"status": "crashed", "message": f"it returned a {type(values).__name__}, not a dict of quantities"}
    packed = {}
    for name, value in values.items():
        try:
            packed[str(name)] = pack(as_doubles(value))
        except Exception as error:
            return {"status": "crashed", "message": f"{name!r} is not a number or an array of numbers: {error}"}
    return {"status": "answered", "values": packed}


def as_doubles(value: Any) -> Any:
    """None and masked cells become NaN."""
    array = np.asanyarray(value)
    if array.dtype.kind == "c":
        if array.imag.any():
            raise TypeError("it is complex")
        array = array.real
    doubles = array.astype(np.float64)
    return doubles.filled(np.nan) if hasattr(doubles, "filled") else doubles


def pack(array: Any) -> "dict[str, Any]":
    data = array.astype(array.dtype.newbyteorder("<"), copy=False).tobytes()
    return {"dtype": array.dtype.name, "shape": array.shape, "hex": data.hex()}


def unpack(packed: "dict[str, Any]") -> "np.ndarray[Any, Any]":
    dtype = np.dtype(packed["dtype"])
    return np.frombuffer(bytes.fromhex(packed["hex"]), dtype.newbyteorder("<")).reshape(packed["shape"]).astype(dtype)
