"""A throw-away PostgreSQL cluster, reachable only through a socket in a private folder."""

import shutil
from pathlib import Path


def programs() -> Path | None:
    """The folder with the server's programs. Debian keeps it off PATH, one for each major version."""
    if initdb := shutil.which("initdb"):
        return Path(initdb).resolve().parent
    installed = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    return max((path.parent for path in installed), key=lambda path: float(path.parent.name), default=None)


def server_available() -> bool:
    return programs() is not None
