"""A child process that takes its descendants with it, however this process ends."""

import faulthandler
import gc
import os
import signal
import subprocess
import sys
import time
import traceback
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from subprocess import DEVNULL, PIPE
from typing import IO, NoReturn, cast

# The watchdog's input closes when this process ends, even by SIGKILL, which no signal handler would see.
WATCHDOG = 'read _; kill -s TERM -- "-$0" && sleep 1 && kill -s KILL -- "-$0"'


class Process:
    """The leader of a process group of its own, with a pipe to each of its standard streams."""

    def __init__(self, pid: int, poll: Callable[[], int | None], pipes: Sequence[IO[bytes] | None]) -> None:
        self.stdin, self.stdout, self.stderr = cast(Sequence[IO[bytes]], pipes)
        self.poll = poll
        self._pid = pid
        if sys.platform != "win32":
            command = ["/bin/sh", "-c", WATCHDOG, str(pid)]
            self._watchdog = subprocess.Popen(
                command, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True
            )

    def wait(self, seconds: float) -> int | None:
        """The exit status, or None if the process runs on."""
        deadline = time.monotonic() + seconds
        while (status := self.poll()) is None and time.monotonic() < deadline:
            time.sleep(0.002)
        return status

    def kill(self) -> None:
        """End the whole group, first with a signal that lets it clean up."""
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/T", "/F", "/PID", str(self._pid)], capture_output=True)
            return
        for number, seconds in ((signal.SIGTERM, 0.5), (signal.SIGKILL, 5)):
            with suppress(ProcessLookupError, PermissionError):  # the second is how macOS says that all have exited
                os.killpg(self._pid, number)
            self.wait(seconds)
        with self._watchdog:
            self._watchdog.kill()


def spawn(command: Sequence[str], env: Mapping[str, str] | None = None) -> Process:
    """Run a command, with `env` added to this process's environment."""
    environment = {**os.environ, **(env or {})}
    child = subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, env=environment, start_new_session=True)
    return Process(child.pid, child.poll, [child.stdin, child.stdout, child.stderr])


def fork(main: Callable[[], None]) -> Process:
    """Run `main` in a copy of this process."""
    (child_in, stdin), (stdout, child_out), (stderr, child_err) = os.pipe(), os.pipe(), os.pipe()
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # the caller handles a deadlock
        pid = os.fork()
    for end in (child_in, child_out, child_err) if pid else (stdin, stdout, stderr):
        os.close(end)
    if not pid:
        _live_as_child(main, (child_in, child_out, child_err))
    return Process(pid, _poller(pid), [os.fdopen(stdin, "wb"), os.fdopen(stdout, "rb"), os.fdopen(stderr, "rb")])


def describe_exit(status: int) -> str:
    if status >= 0:
        return f"it exited with status {status}"
    return f"it was ended by signal {-status} ({signal.strsignal(-status)})"


def _live_as_child(main: Callable[[], None], streams: Sequence[int]) -> NoReturn:
    try:
        os.setsid()
        gc.freeze()  # the parent's garbage must not be finalised twice
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
        _parents_streams = sys.stdin, sys.stdout, sys.stderr  # pytest's or a notebook's: kept, so as not to be closed
        sys.stdin = open(os.devnull)  # noqa: SIM115
        sys.stdout = sys.stderr = os.fdopen(2, "w", buffering=1, errors="backslashreplace")
        faulthandler.enable(all_threads=False)
        main()
        os._exit(0)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def _poller(pid: int) -> Callable[[], int | None]:
    status = None

    def poll() -> int | None:
        nonlocal status
        if status is None and (ended := os.waitpid(pid, os.WNOHANG))[0]:
            status = os.waitstatus_to_exitcode(ended[1])
        return status

    return poll
