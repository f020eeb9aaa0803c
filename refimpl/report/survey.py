"""Check the bundled libraries, and gather their results in the one document from which every view is drawn."""

import platform
from collections.abc import Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

import numpy as np
from tqdm import tqdm

import refimpl
from refimpl import adapters
from refimpl.adapters import Entry, Library
from refimpl.errors import InputError, RefimplError
from refimpl.report.results import FORMAT, Json
from refimpl.suite import corpus


def survey(names: Sequence[str] | None = None) -> Json:
    """Of every library, or of those that these bundled names belong to."""
    libraries = _named(names) if names else adapters.LIBRARIES
    installed = [library for library in libraries if library.installed()]
    entries = [(library, entry) for library in installed for entry in library.entries]
    subjects, errors = [], {}
    for library, entry in (progress := tqdm(entries, unit="routine", leave=False, disable=None)):
        progress.set_description(entry.name)
        try:
            subjects.append(_check(library, entry))
        except RefimplError as error:  # a broken installation costs its own row, and not the report
            errors[library.title] = str(error)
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
        "subjects": subjects,
    }


def _named(names: Sequence[str]) -> tuple[Library, ...]:
    for name in names:
        if name.lower() not in adapters.BUNDLED:
            known = ", ".join(library.entries[0].name for library in adapters.LIBRARIES)
            raise InputError(f"no bundled library is called {name!r}: choose from {known}")
    return tuple(dict.fromkeys(adapters.BUNDLED[name.lower()][0] for name in names))


def _check(library: Library, entry: Entry) -> Json:
    result = refimpl.check(adapters.subject(entry.name)).to_json()
    return {"library": library.title, "call": entry.call, "limits": list(map(asdict, entry.limits))} | result


def _machine() -> dict[str, str]:
    configuration: Any = np.show_config(mode="dicts")
    blas = configuration["Build Dependencies"]["blas"]
    return {
        "system": f"{platform.system()} {platform.machine()}",
        "python": platform.python_version(),
        "numpy": np.__version__,
        "blas": f"{blas['name']} {blas.get('version', '')}".strip(),
    }
