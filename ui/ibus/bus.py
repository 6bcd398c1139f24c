"""A connection to ibus-daemon, which runs a D-Bus of its own."""

import os
import socket
import subprocess
from collections import deque
from collections.abc import Iterable
from contextlib import suppress

from jeepney import HeaderFields, Message, MessageType
from jeepney.io.blocking import open_dbus_connection

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _

_GREETING_SECONDS = 30
_READ_BYTES = 1 << 16


def member_of(message: Message) -> str:
    return str(message.header.fields.get(HeaderFields.member))


def path_of(message: Message) -> str:
    return str(message.header.fields.get(HeaderFields.path))


def daemon_address() -> str:
    return (
        os.environ.get("IBUS_ADDRESS")
        or subprocess.run(["ibus", "address"], capture_output=True, text=True).stdout.strip()
    )


class Bus:
    def __init__(self, address: str) -> None:
        try:
            self._connection = open_dbus_connection(address, auth_timeout=_GREETING_SECONDS)
        except (OSError, ValueError, RuntimeError) as error:
            raise QiaopinError(_("IBus is not running.")) from error
        self.socket: socket.socket = self._connection.sock
        self.calls: deque[Message] = deque()  # received and not yet answered

    def receive(self) -> None:
        """Queue the calls that have arrived. Raises ConnectionError once the daemon is gone."""
        parser = self._connection.parser
        with suppress(BlockingIOError):
            while data := self.socket.recv(_READ_BYTES, socket.MSG_DONTWAIT):
                parser.add_data(data)
            raise ConnectionResetError
        for message in iter(parser.get_next_message, None):
            if message.header.message_type is MessageType.method_call:
                self.calls.append(message)

    def send(self, messages: Iterable[Message]) -> None:
        """In one write, so that the daemon wakes once for all that a key brings about."""
        serials = self._connection.outgoing_serial
        self.socket.sendall(b"".join([message.serialise(next(serials)) for message in messages]))

    def hang_up(self) -> None:
        """Safe in a signal handler: the next `receive` raises."""
        with suppress(OSError):
            self.socket.shutdown(socket.SHUT_RD)

    def close(self) -> None:
        self._connection.close()
