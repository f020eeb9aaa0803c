"""What the catalogue knows about a library: how to reach it, how to install it, and what its documents promise."""

import ctypes.util
import importlib.util
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

Probe = Callable[[], bool]


@dataclass(frozen=True)
class Limit:
    """A limit that the library documents. Findings with this cause are listed under it, and not as faults."""

    cause: str
    says: str
    source: str


@dataclass(frozen=True)
class Entry:
    """One entry point, graded apart from the library's others."""

    name: str  # as typed after `refimpl check`
    call: str  # as a user of the library would write it
    function: str = "fit"  # in the adapter's file
    limits: tuple[Limit, ...] = ()


@dataclass(frozen=True)
class Library:
    title: str
    language: str  # of its users, and so of its reproducers
    file: str  # the adapter, in this package
    install: str
    installed: Probe
    entries: tuple[Entry, ...]

    @property
    def path(self) -> Path:
        return Path(__file__).parent / self.file


def python_module(name: str) -> Probe:
    return lambda: importlib.util.find_spec(name) is not None


def program(name: str) -> Probe:
    return lambda: shutil.which(name) is not None


def shared_library(name: str) -> Probe:
    return lambda: ctypes.util.find_library(name) is not None


def node_package(name: str) -> Probe:
    """Whether Node finds the package from the working folder, or through NODE_PATH."""

    def resolves() -> bool:
        command = ["node", "--eval", "require.resolve(process.argv[1])", name]
        return program("node")() and subprocess.run(command, capture_output=True).returncode == 0

    return resolves
