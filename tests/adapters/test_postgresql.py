"""The throw-away cluster is private, and is gone however its owner ends."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from refimpl import adapters
from refimpl.adapters import postgresql_server
from refimpl.errors import RefimplError
from tests.adapters.cases import LINE
from tests.engines import need_library

OWNER = """
from refimpl.adapters.postgresql_server import connect
print(connect()("SHOW data_directory")[0], flush=True)
input()
"""


@pytest.fixture(autouse=True)
def own_server_only(monkeypatch):
    monkeypatch.delenv(postgresql_server.SERVER_VARIABLE, raising=False)
    need_library("postgresql")


@pytest.fixture(scope="module")
def cluster():
    if postgresql_server.programs() is None:
        need_library("postgresql")
    with postgresql_server.cluster(postgresql_server.programs()) as folder:
        yield folder


@pytest.fixture
def ask(cluster):
    psql = str(postgresql_server.programs() / "psql")
    with postgresql_server.session(psql, "postgres", {"PGHOST": str(cluster), "PGUSER": "refimpl"}) as ask:
        yield ask


def eventually(condition):
    deadline = time.monotonic() + 10
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout.strip()
    return bool(state) and not state.startswith("Z")


def test_only_a_private_socket_reaches_the_server(cluster, ask):
    assert ask("SHOW listen_addresses") == [""]
    assert cluster.stat().st_mode & 0o077 == 0
    assert cluster.stat().st_uid != 0


def test_an_error_costs_one_query(ask):
    with pytest.raises(RefimplError, match="overflow"):
        ask("SELECT 1e308::float8 * 10")
    assert ask("SELECT 0.1::float8 + 0.2::float8, NULL") == ["0.30000000000000004", ""]


def test_a_named_server_is_used_and_left_running(cluster, ask, monkeypatch):
    sessions = "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'named'"
    monkeypatch.setenv("PATH", f"{postgresql_server.programs()}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("REFIMPL_POSTGRESQL", f"host={cluster} user=refimpl dbname=postgres application_name=named")
    with adapters.subject("postgresql") as subject:
        assert subject.ask(LINE).values["coef"] == pytest.approx([0.6, 0.8])
        assert ask(sessions) == ["1"]
    assert eventually(lambda: ask(sessions) == ["0"])


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "killed"])
def test_nothing_is_left_behind(ending, tmp_path):
    stray = {"PGHOST": str(tmp_path), "PGSERVICE": "none-such", "PGDATA": str(tmp_path)}  # all to be ignored
    awkward = {"PATH": str(postgresql_server.programs()), "TMPDIR": str(tmp_path)}  # no shell tools; a closed folder
    options = {"env": os.environ | stray | awkward, "start_new_session": True} | postgresql_server.PIPES
    with subprocess.Popen([sys.executable, "-c", OWNER], **options) as owner:
        data = Path(owner.stdout.readline().strip())
        server = (data / "postmaster.pid").read_text().split()[0]
        assert is_running(server)
        os.killpg(owner.pid, ending)
    assert eventually(lambda: not data.parent.exists() and not is_running(server))


def test_a_server_that_cannot_start_says_why_and_leaves_nothing(monkeypatch):
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        monkeypatch.setattr(tempfile, "tempdir", folder)
        with pytest.raises(RefimplError, match=r"did not start.*initdb"), postgresql_server.cluster(Path(folder)):
            pass
        assert not os.listdir(folder)
