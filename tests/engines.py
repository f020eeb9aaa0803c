"""Tests that drive another program skip without it, unless REFIMPL_REQUIRE_ENGINES=1 says that it must be there."""

import os
import shutil

import pytest

from refimpl.adapters import BUNDLED

# CI installs these, so there a skip would hide that nothing was tested.
REQUIRED_IN_CI = {"Rscript", "r", "node", "simple-statistics", "jstat", "postgresql", "chromium"}


def need(program):
    """The path of a program on PATH."""
    return shutil.which(program) or _absent(program, f"{program} is not on PATH")


def need_library(name):
    """Make sure that the library behind a bundled name is installed."""
    library, _ = BUNDLED[name]
    if not library.installed():
        _absent(name, f"{library.title} is not installed: {library.install}")


def _absent(name, reason):
    if name in REQUIRED_IN_CI and os.environ.get("REFIMPL_REQUIRE_ENGINES") == "1":
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)
