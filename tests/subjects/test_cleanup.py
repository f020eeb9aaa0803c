"""No process outlives the run. Each holds a lock on a file, which only its death releases."""

import os
import signal
import subprocess
import sys

import pytest

from tests.subjects.support import eventually, named, posix, puppet

pytestmark = posix

# The subject takes the lock, and shares it with a child that ignores the polite signal.
BREED = """
import fcntl, subprocess, time
lock = open({path!r}, "w")
fcntl.flock(lock, fcntl.LOCK_EX)
subprocess.Popen(["sh", "-c", "trap '' TERM; echo ready >&0; sleep 600"], stdin=lock)
while not os.path.getsize(lock.name): time.sleep(0.01)
"""
HOST = """
import os, signal, sys
from refimpl.runner.subjects import from_function
from refimpl.suite.case import Case, np
signal.signal(signal.SIGINT, signal.default_int_handler)
with from_function(lambda case: exec(sys.argv[1], {"os": os})) as subject:
    subject.ask(Case(x=np.ones((1, 1)), y=np.ones(1), new_x=np.ones((1, 1))))
"""


def is_free(path):
    import fcntl

    with path.open() as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True


@pytest.mark.parametrize(
    ("then", "status"), [("", "answered"), ("os._exit(1)", "crashed"), ("time.sleep(600)", "hung")]
)
def test_after_a_run(tmp_path, then, status):
    lock = tmp_path / "lock"
    with puppet(timeout=0.4 if status == "hung" else None) as subject:
        assert subject.ask(named(BREED.format(path=str(lock)) + then)).status == status
        assert status != "answered" or not is_free(lock)
    assert eventually(lambda: is_free(lock))


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_after_a_signal(tmp_path, name):
    lock = tmp_path / "lock"
    deed = BREED.format(path=str(lock)) + "time.sleep(600)"
    with subprocess.Popen([sys.executable, "-c", HOST, deed], stderr=subprocess.DEVNULL) as host:
        assert eventually(lambda: lock.exists() and lock.read_text())
        assert not is_free(lock)
        os.kill(host.pid, getattr(signal, name))
    assert eventually(lambda: is_free(lock))


def test_a_subject_may_clean_up_when_its_input_ends(tmp_path):
    with puppet() as subject:
        subject.ask(named(f"import atexit; atexit.register(os.mkdir, {str(tmp_path / 'done')!r})"))
    assert (tmp_path / "done").is_dir()
