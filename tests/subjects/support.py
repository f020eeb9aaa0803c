import json
import sys
import time
from dataclasses import replace
from importlib.resources import files

import numpy as np
import pytest
from jsonschema import Draft202012Validator

from refimpl.runner.subjects import from_command
from refimpl.suite.case import Case

# By hand: intercept 0.6, slope 0.8, R² 0.64.
LINE = Case(x=np.arange(1.0, 6)[:, None], y=np.array([1.0, 3, 2, 5, 4]), new_x=np.array([[6.0]]), id="line")
SCHEMA = json.loads((files("refimpl.runner.subjects") / "protocol.schema.json").read_text(encoding="utf-8"))
posix = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals")

# A subject written from the protocol's description alone. A case's id is Python for it to run before it replies.
PUPPET = """
import json, os, subprocess, sys, time
for line in sys.stdin:
    request = json.loads(line)
    reply = {"id": request["id"]}
    if request["op"] == "hello":
        reply.update(protocol=1, name="puppet", version="2", declarations={"weights": True})
    elif request["op"] == "echo":
        reply["values"] = request["values"]
    else:
        reply.update(status="answered", values={"r2": 0.64})
        exec(request["case"]["id"])
    exec(os.environ.get("ON_" + request["op"].upper(), ""))
    print(json.dumps(reply), flush=True)
"""


def puppet(timeout=None, **env):
    return from_command([sys.executable, "-S", "-c", PUPPET], timeout=timeout, env=env)


def named(text):
    return replace(LINE, id=text)


def validate(message, part):
    Draft202012Validator({"$defs": SCHEMA["$defs"], "$ref": f"#/$defs/{part}"}).validate(message)


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()
