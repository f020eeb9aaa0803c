"""Requests and replies over a child's pipes. Threads do all that can block, so that a deadline always holds."""

import json
import os
import re
import time
from contextlib import suppress
from itertools import count
from queue import Empty, SimpleQueue
from threading import Thread

from refimpl.runner.subjects.process import Process, describe_exit
from refimpl.runner.subjects.protocol import LONGEST_TEXT, Message, ProtocolError, printable

LONGEST_REPLY = 64 * 2**20  # bytes; all quantities for ten thousand rows take about 1.5 MB
MEANT_AS_REPLY = re.compile(rb'"(id|protocol)"\s*:')  # any other line is stray output
OUTPUT_KEPT = 2**16  # bytes of standard error and stray output
LINES_SHOWN = 30
OWN_FRAMES = re.compile(r'  File ".*serve\.py", line \d+ in call(?s:.*)')  # in the stack that Python dumps as it dies
EXIT_SECONDS = 2.0  # for a subject to clean up once its input has closed
GLANCE_SECONDS = 0.1  # between looks at whether it lives: its own children can hold the pipe open


class Channel:
    def __init__(self, process: Process, preamble: bytes = b"") -> None:
        self._process = process
        self._ids = count()
        self._id = -1
        self._requests: SimpleQueue[bytes | None] = SimpleQueue()
        self._replies: SimpleQueue[Message | ProtocolError | None] = SimpleQueue()
        self._output = bytearray()
        self._requests.put(preamble)
        self._threads = [Thread(target=job, daemon=True) for job in (self._write, self._read, self._read_errors)]
        for thread in self._threads:
            thread.start()

    def exchange(self, request: Message, seconds: float) -> Message:
        """The reply to a request, or a TimeoutError or a ProtocolError, after which the channel is of no use."""
        self._id = next(self._ids)
        self._requests.put(json.dumps({"id": self._id, **request}, separators=(",", ":")).encode() + b"\n")
        deadline = time.monotonic() + seconds
        while (reply := self._next_reply(deadline)) is not None:
            if reply.get("id") == self._id:
                return reply
            if reply.get("id") not in range(self._id):  # a repeat of an earlier reply is harmless
                raise ProtocolError(f"the reply to request {self._id} has the id {reply.get('id')!r:.40}")
        raise TimeoutError(f"no reply in {seconds:.3g} s")

    def forget_output(self) -> None:
        self._output.clear()

    def close(self, *, gently: bool = False) -> str:
        """End the process, and return the last of its standard error and stray output."""
        self._requests.put(None)
        try:
            self._process.wait(EXIT_SECONDS if gently else 0)
        finally:
            self._process.kill()
        for thread in self._threads:
            thread.join(GLANCE_SECONDS * 5)
        text = OWN_FRAMES.sub("", self._output.decode(errors="replace")).strip()
        return printable("\n".join(text[-LONGEST_TEXT:].splitlines()[-LINES_SHOWN:]))

    def _next_reply(self, deadline: float) -> Message | None:
        while time.monotonic() < deadline:
            had_exited = self._process.poll() is not None
            try:
                reply = self._replies.get(timeout=GLANCE_SECONDS)
            except Empty:
                if not had_exited:
                    continue
                reply = None
            if isinstance(reply, dict):
                return reply
            raise reply or self._silence()
        return None

    def _silence(self) -> ProtocolError:
        status = self._process.wait(EXIT_SECONDS)
        return ProtocolError("it closed its standard output" if status is None else describe_exit(status))

    def _write(self) -> None:
        with suppress(OSError), self._process.stdin as pipe:  # the reader reports a subject that has gone
            while (request := self._requests.get()) is not None:
                pipe.write(request)
                pipe.flush()

    def _read(self) -> None:
        with self._process.stdout as pipe:
            try:
                while line := pipe.readline(LONGEST_REPLY + 1):
                    self._take(line)
                self._replies.put(None)
            except ProtocolError as error:
                self._replies.put(error)

    def _take(self, line: bytes) -> None:
        if len(line) > LONGEST_REPLY:
            raise ProtocolError(f"it wrote a line of more than {LONGEST_REPLY >> 20} MiB")
        if MEANT_AS_REPLY.search(line):
            self._replies.put(_parse(line))
        elif not line.isspace():
            self._keep(line)

    def _read_errors(self) -> None:
        with self._process.stderr as pipe:
            while chunk := os.read(pipe.fileno(), OUTPUT_KEPT):
                self._keep(chunk)

    def _keep(self, output: bytes) -> None:
        self._output += output
        del self._output[:-OUTPUT_KEPT]


def _parse(line: bytes) -> Message:
    try:
        reply = json.loads(line.decode("utf-8-sig", errors="replace"))
    except (ValueError, RecursionError) as error:
        raise ProtocolError(f"its reply is not one line of JSON ({error}): {line[:80]!r}") from error
    if not isinstance(reply, dict):
        raise ProtocolError(f"its reply is not a JSON object: {line[:80]!r}")
    return reply
