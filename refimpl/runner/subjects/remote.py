"""A subject in another process, which is started again whenever a case is lost."""

import time
from collections.abc import Callable
from dataclasses import replace

from refimpl.errors import InputError, RefimplError
from refimpl.runner.subjects import protocol
from refimpl.runner.subjects.channel import Channel
from refimpl.runner.subjects.patience import DEFAULT_TIMEOUT, Patience
from refimpl.runner.subjects.protocol import ProtocolError
from refimpl.runner.subjects.subject import Reply, Source, Status, Subject
from refimpl.suite.case import Case

Connect = Callable[[], Channel]


class Remote(Subject):
    """`name` overrides the one in the handshake, and `label` stands in where there is neither."""

    def __init__(self, connect: Connect, label: str, source: Source, name: str | None, timeout: float | None) -> None:
        super().__init__(name or label, source)
        self._connect = connect
        self._is_named = name is not None
        self._patience = Patience(DEFAULT_TIMEOUT if timeout is None else timeout)
        self._channel: Channel | None = None
        self._last_loss: Status = "crashed"

    def start(self) -> None:
        self._patience = Patience(self._patience.timeout)
        self._open()

    def stop(self) -> None:
        self._close(gently=True)

    def ask(self, case: Case) -> Reply:
        patience = self._patience
        if patience.is_spent:
            return Reply(self._last_loss, message=f"not asked: it has crashed or hung on {patience.losses} cases")
        began = time.monotonic()
        reply = self._attempt(case, patience.for_case)
        if self._channel is None:
            patience.note_loss(time.monotonic() - began, hung=reply.status == "hung")
            self._last_loss = reply.status
        return reply

    def _attempt(self, case: Case, seconds: float) -> Reply:
        try:
            channel = self._channel or self._open()
        except RefimplError as error:
            return Reply("crashed", message=str(error))
        channel.forget_output()
        began = time.monotonic()
        try:
            reply = protocol.read_reply(channel.exchange(protocol.fit_request(case, self.source.packed), seconds))
        except (TimeoutError, ProtocolError) as error:
            return Reply("hung" if isinstance(error, TimeoutError) else "crashed", message=self._abandon(error))
        except BaseException:  # Ctrl-C: the subject is at work, and would not see its input close
            self._close()
            raise
        self._patience.note_reply(time.monotonic() - began)
        return reply

    def _open(self) -> Channel:
        try:
            self._channel = self._connect()
            self._greet(self._channel)
        except (OSError, ProtocolError, InputError) as error:
            hint = " (each reply must end in a newline, and be flushed)" if isinstance(error, TimeoutError) else ""
            raise RefimplError(f"{self.name} could not start: {self._abandon(f'{error}{hint}')}") from error
        except BaseException:
            self._close()
            raise
        return self._channel

    def _greet(self, channel: Channel) -> None:
        seconds = self._patience.for_start
        greeting = protocol.read_greeting(channel.exchange(protocol.hello_request(), seconds))
        protocol.check_echo(channel.exchange(protocol.echo_request(greeting.packed), seconds))
        self.version, self.declarations = greeting.version, greeting.declarations
        self.source = replace(self.source, packed=greeting.packed)
        if greeting.name and not self._is_named:
            self.name = greeting.name

    def _abandon(self, cause: object) -> str:
        """End the process, and say why and what it last wrote."""
        return f"{protocol.printable(cause)}\n{self._close()}".strip()

    def _close(self, *, gently: bool = False) -> str:
        channel, self._channel = self._channel, None
        return channel.close(gently=gently) if channel else ""
