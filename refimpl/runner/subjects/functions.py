"""Subjects made from live Python functions: lambdas, closures and those of a notebook included."""

import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from refimpl.errors import InputError, RefimplError
from refimpl.runner.subjects import protocol
from refimpl.runner.subjects.channel import Channel
from refimpl.runner.subjects.languages import PYTHON, serve
from refimpl.runner.subjects.process import fork, spawn
from refimpl.runner.subjects.remote import Remote
from refimpl.runner.subjects.subject import Reply, Source, Status, Subject
from refimpl.suite.case import Case

Function = Callable[[Any], Any]

CAN_FORK = sys.platform == "linux"  # the system libraries of macOS, its BLAS among them, do not survive a fork
STALL_SECONDS = 3.0  # after which a fork is taken to be waiting for a thread that it lacks


def from_function(
    function: Function, *, isolate: bool = True, timeout: float | None = None, name: str | None = None
) -> Subject:
    """A subject that runs `function` in a process of its own, or in this one, where a debugger can follow it."""
    if not callable(function):
        raise InputError(f"a subject is a function that takes a case, not {function!r:.60}")
    return Isolated(function, name, timeout) if isolate else InProcess(function, name)


class InProcess(Subject):
    """Survives exceptions, `sys.exit` and writes to the input, but neither a hang nor a crash."""

    def __init__(self, function: Function, name: str | None) -> None:
        greeting = protocol.read_greeting(serve.greet(function))
        super().__init__(name or greeting.name, _source_of(function))
        self.version, self.declarations = greeting.version, greeting.declarations
        self._function = function

    def ask(self, case: Case) -> Reply:
        return protocol.read_reply(serve.answer(self._function, case.copy()))


class Isolated(Remote):
    """A fork starts at once and has the caller's exact state: patches, settings and objects that cannot be pickled.

    But it lacks the caller's threads, so a pool that was already running (polars, OpenMP) deadlocks or aborts in it.
    A case lost in that way is asked again in a fresh interpreter, which serves from then on.
    """

    def __init__(self, function: Function, name: str | None, timeout: float | None) -> None:
        label = protocol.read_greeting(serve.greet(function)).name
        super().__init__(self._fork if CAN_FORK else self._spawn, label, _source_of(function), name, timeout)
        self._function = function
        self._doubted: set[Status] = {"crashed", "hung"} if CAN_FORK else set()  # losses that may be the fork's doing

    def _attempt(self, case: Case, seconds: float) -> Reply:
        reply = super()._attempt(case, min(STALL_SECONDS, self._patience.timeout) if self._doubted else seconds)
        if self._channel is not None:
            self._doubted.discard("crashed")
        return self._second_opinion(case, seconds, reply.status) if reply.status in self._doubted else reply

    def _second_opinion(self, case: Case, seconds: float, loss: Status) -> Reply:
        self._connect, self._doubted = self._spawn, set()
        try:
            self._open()
        except RefimplError:  # a fork is all there is, so it gets the full time
            self._connect = self._fork
        reply = super()._attempt(case, seconds)
        if reply.status == loss == "crashed":  # the function's own doing, and a fork starts again sooner
            self._close()
            self._connect, self._doubted = self._fork, {"hung"}
        return reply

    def _fork(self) -> Channel:
        return Channel(fork(lambda: serve.serve(self._function, case_type=Case)))

    def _spawn(self) -> Channel:
        preamble = pickle.dumps(sys.path) + _pickled(self._function)
        return Channel(spawn([sys.executable, str(PYTHON.launcher), "--beside-refimpl"]), preamble)


def _pickled(function: Function) -> bytes:
    """By value if possible, as importing the function's module again might run the check again."""
    import cloudpickle  # type: ignore[import-untyped]

    with suppress(Exception):
        cloudpickle.register_pickle_by_value(module := sys.modules[function.__module__])
        try:
            return bytes(cloudpickle.dumps(function))
        finally:
            cloudpickle.unregister_pickle_by_value(module)
    try:
        return bytes(cloudpickle.dumps(function))
    except Exception as error:
        raise InputError(f"it cannot be sent to another process ({error}): pass isolate=False") from error


def _source_of(function: Function) -> Source:
    """A lambda, a closure, and a function of a script or a notebook cannot be imported."""
    name, home = getattr(function, "__name__", ""), getattr(function, "__module__", "")
    importable = home != "__main__" and getattr(sys.modules.get(home), name, None) is function
    return Source(function=name if name.isidentifier() else "fit", module=home if importable else None)
