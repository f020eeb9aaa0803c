"""Check the bundled libraries, and gather their results in the one document from which every view is drawn."""

import multiprocessing
import os
import platform
import signal
import threading
from collections.abc import Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from multiprocessing.process import BaseProcess
from typing import Any, cast

import numpy as np
from tqdm import tqdm

import refimpl
from refimpl import adapters
from refimpl.adapters import Library
from refimpl.errors import InputError, RefimplError
from refimpl.report.results import FORMAT, Json
from refimpl.suite import corpus

MOST_WORKERS = 4  # each works out the exact answers anew, so more would gain little


def survey(names: Sequence[str] | None = None) -> Json:
    """Of every library, or of those that these bundled names belong to."""
    libraries = _named(names) if names else adapters.LIBRARIES
    routines = [entry.name for library in libraries if library.installed() for entry in library.entries]
    outcomes = _check_all(routines)
    errors = {outcome["library"]: outcome["error"] for outcome in outcomes if "error" in outcome}
    return {
        "format": FORMAT,
        "generator": "refimpl report",
        "refimpl": refimpl.__version__,
        "corpus": corpus.VERSION,
        "date": datetime.now(UTC).date().isoformat(),
        "machine": _machine(),
        "families": {name: {"tier": f.tier, "hunts": f.hunts} for name, f in corpus.FAMILIES.items()},
        "libraries": [
            {"title": library.title, "install": library.install, "error": errors.get(library.title)}
            for library in libraries
        ],
        "subjects": [outcome for outcome in outcomes if "error" not in outcome],
    }


def _named(names: Sequence[str]) -> tuple[Library, ...]:
    for name in names:
        if name.lower() not in adapters.BUNDLED:
            known = ", ".join(library.entries[0].name for library in adapters.LIBRARIES)
            raise InputError(f"no bundled library is called {name!r}: choose from {known}")
    return tuple(dict.fromkeys(adapters.BUNDLED[name.lower()][0] for name in names))


def _check_all(routines: list[str]) -> list[Json]:
    workers = max(1, min(os.cpu_count() or 1, MOST_WORKERS, len(routines)))
    with multiprocessing.get_context("spawn").Pool(workers, _follow_parent) as pool:
        return list(tqdm(pool.imap(_check, routines), total=len(routines), unit="routine", leave=False, disable=None))


def _follow_parent() -> None:
    """A worker leaves Ctrl-C to its parent, and ends with it. Each subject's watchdog then ends the subject."""

    def wait() -> None:
        cast(BaseProcess, multiprocessing.parent_process()).join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    tqdm.set_lock(threading.RLock())  # its own is a semaphore, which an interrupted worker would leak
    threading.Thread(target=wait, daemon=True).start()


def _check(name: str) -> Json:
    library, entry = adapters.BUNDLED[name]
    about = {"name": name, "library": library.title, "call": entry.call, "limits": list(map(asdict, entry.limits))}
    try:
        return about | refimpl.check(adapters.subject(name)).to_json()
    except RefimplError as error:  # a broken installation costs its own row, and not the report
        return about | {"error": str(error)}


def _machine() -> dict[str, str]:
    configuration: Any = np.show_config(mode="dicts")
    blas = configuration["Build Dependencies"]["blas"]
    return {
        "system": f"{platform.system()} {platform.machine()}",
        "python": platform.python_version(),
        "numpy": np.__version__,
        "blas": f"{blas['name']} {blas.get('version', '')}".strip(),
    }
