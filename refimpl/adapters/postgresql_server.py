"""A session with PostgreSQL: on a throw-away cluster with a private socket, or on the server that the user names."""

import atexit
import os
import shutil
import stat
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import takewhile
from pathlib import Path
from typing import IO, Any, cast

from refimpl.errors import RefimplError

SERVER_VARIABLE = "REFIMPL_POSTGRESQL"
PIPES: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
LONGEST_ROOT = 60  # bytes, of the 103 that a socket's whole path may have on macOS
END = "-- end\n"

# The keeper removes the cluster once its input closes, which happens however this process ends, SIGKILL included.
KEEPER = """
trap '' PIPE
"$1/initdb" --pgdata=data --auth=trust --username=refimpl --no-locale --no-sync >log 2>&1 &&
  "$1/pg_ctl" start --pgdata=data --log=log --wait --silent -o "-F -k .. -h ''" >>log 2>&1 &&
  echo ready && read -r _ || command -p tail -n 3 log
"$1/pg_ctl" stop --pgdata=data --mode=immediate >/dev/null 2>&1
command -p rm -rf "$2"
"""


def programs() -> Path | None:
    """The folder with the server's programs. Debian keeps it off PATH, one for each major version."""
    if initdb := shutil.which("initdb"):
        return Path(initdb).resolve().parent
    installed = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    return max((path.parent for path in installed), key=lambda path: float(path.parent.name), default=None)


def available() -> bool:
    """Starting a cluster takes Unix sockets and a POSIX shell."""
    return bool(shutil.which("psql") if os.environ.get(SERVER_VARIABLE) else os.name == "posix" and programs())


def connect() -> Callable[[str], list[str]]:
    """A function from a query to the cells of its one row. The session lasts as long as this process."""
    stack = ExitStack()
    atexit.register(stack.close)
    if server := os.environ.get(SERVER_VARIABLE):
        return stack.enter_context(session("psql", server, dict(os.environ)))
    if (folder := programs()) is None:
        raise RefimplError("PostgreSQL's initdb was not found")
    socket = stack.enter_context(cluster(folder))
    private = _environment() | {"PGHOST": str(socket), "PGUSER": "refimpl"}
    return stack.enter_context(session(str(folder / "psql"), "postgres", private))


@contextmanager
def cluster(programs: Path) -> Iterator[Path]:
    """The folder of a new server's socket. No other user can enter it, and the server has no TCP port."""
    # Not a TemporaryDirectory, whose own hook at exit would remove the file by which the keeper stops the server.
    folder = tempfile.mkdtemp(prefix="refimpl-pg-", dir=_temporary_root())
    try:
        command = ["/bin/sh", "-c", KEEPER, "keeper", str(programs), folder]
        options = _unprivileged(folder) | PIPES
        with subprocess.Popen(command, cwd=folder, env=_environment(), start_new_session=True, **options) as keeper:
            output = cast(IO[str], keeper.stdout)
            if (line := output.readline()) != "ready\n":
                raise RefimplError(f"PostgreSQL did not start: {' '.join((line + output.read()).split())}")
            yield Path(folder)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def session(psql: str, database: str, environment: dict[str, str]) -> Iterator[Callable[[str], list[str]]]:
    command = [psql, "--no-psqlrc", "--no-password", "--quiet", "--no-align", "--tuples-only", f"--dbname={database}"]
    with subprocess.Popen(command, env=environment, **PIPES) as client:

        def ask(query: str) -> list[str]:
            print(f"{query};\n\\echo :ERROR\n\\echo {END}", file=client.stdin, flush=True)
            lines = [line.strip() for line in takewhile(END.__ne__, cast(IO[str], client.stdout))]
            if lines[-1:] != ["false"]:
                raise RefimplError(lines[0] if lines else "psql has ended")
            return lines[-2].split("|")

        ask("SELECT set_config('extra_float_digits', '3', false)")  # every digit, whatever the server's setting
        yield ask


def _environment() -> dict[str, str]:
    """Without PGHOSTADDR, PGSERVICE and their like, which could point at some other server."""
    return {name: value for name, value in os.environ.items() if not name.startswith("PG")}


def _temporary_root() -> Path:
    """The usual one, unless it is too long for a socket's address, or is root's own and closed to the server."""
    usual = Path(tempfile.gettempdir()).resolve()
    is_open = os.geteuid() != 0 or all(path.stat().st_mode & stat.S_IXOTH for path in (usual, *usual.parents))
    return usual if is_open and len(bytes(usual)) <= LONGEST_ROOT else Path("/tmp")


def _unprivileged(folder: str) -> dict[str, Any]:
    """PostgreSQL refuses to run as root, so root hands the folder and the server to `nobody`."""
    if os.geteuid() != 0:
        return {}
    import pwd  # Unix only

    shutil.chown(folder, "nobody")
    return {"user": "nobody", "group": pwd.getpwnam("nobody").pw_gid, "extra_groups": []}
