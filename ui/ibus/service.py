"""The engine's process: answers the daemon's calls in order, until the daemon goes."""

from __future__ import annotations

import signal
from collections.abc import Callable
from contextlib import closing, suppress
from itertools import count
from select import select
from typing import TYPE_CHECKING

from jeepney import Message, new_error, new_method_return
from jeepney.bus_messages import message_bus

from qiaopin.ui.ibus.bus import Bus, daemon_address, member_of, path_of
from qiaopin.ui.ibus.engine import Engine
from qiaopin.ui.ibus.loader import Loader
from qiaopin.ui.ibus.log import log_fault
from qiaopin.ui.ibus.names import COMPONENT

if TYPE_CHECKING:
    from qiaopin.ime.backend import Backend

# Keys wait this long for the models, and then pass through. The daemon gives up on one at 15 s.
_PATIENCE_SECONDS = 10.0
_PROPERTIES = {"FocusId": ("b", True), "ActiveSurroundingText": ("b", False)}
_KEY = "ProcessKeyEvent"
_FOCUS_OUT = ("FocusOut", "FocusOutId")


def serve(load: Callable[[], Backend], patience: float = _PATIENCE_SECONDS) -> None:
    with closing(Bus(daemon_address())) as bus, closing(Loader(load, patience)) as loader:
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            signal.signal(number, lambda *_: bus.hang_up())
        with suppress(ConnectionError):
            _Service(bus, loader).run()


class _Service:
    def __init__(self, bus: Bus, loader: Loader) -> None:
        self._bus, self._loader = bus, loader
        self._engines: dict[str, Engine] = {}
        self._numbers = count(1)

    def run(self) -> None:
        bus, bell = self._bus, self._loader.bell
        bus.send([message_bus.RequestName(COMPONENT)])  # the daemon calls us before it replies
        while True:
            bus.receive()
            while bus.calls:
                bus.send(self._answer(bus.calls.popleft()))
            if bell in select([bus.socket, bell], [], [])[0]:
                bell.recv(1)
                for engine in self._engines.values():
                    self._guarded(engine, "redraw", lambda: None)
                    bus.send(engine.display.take_signals())

    def _answer(self, call: Message) -> list[Message]:
        member, engine = member_of(call), self._engines.get(path_of(call))
        if engine and member in engine.methods:
            return self._act(engine, member, call)
        if member == "CreateEngine":
            path = f"/org/freedesktop/IBus/Engine/{next(self._numbers)}"
            self._engines[path] = Engine(path, self._loader)
            self._loader.start()
            return [new_method_return(call, "o", (path,))]
        if member == "GetAll":
            return [new_method_return(call, "a{sv}", (_PROPERTIES,))]
        if member == "Get":
            if call.body[1] in _PROPERTIES:
                return [new_method_return(call, "v", (_PROPERTIES[call.body[1]],))]
            return [new_error(call, "org.freedesktop.DBus.Error.UnknownProperty")]
        if member == "Destroy":
            self._engines.pop(path_of(call), None)
        return [new_method_return(call)]  # the rest, such as the cursor's place, is not for us

    def _act(self, engine: Engine, member: str, call: Message) -> list[Message]:
        handled = self._guarded(engine, member, lambda: engine.methods[member](*call.body))
        signals = engine.display.take_signals()
        if signals and self._has_lost_focus(path_of(call)):
            # They would reach the next window. The key goes back to the one it was typed in.
            if handled:
                engine.forget_field()
            signals, handled = [], False
        if member == _KEY:
            return [*signals, new_method_return(call, "b", (handled,))]
        return [*signals, new_method_return(call)]

    def _guarded(self, engine: Engine, activity: str, action: Callable[[], object]) -> bool:
        try:
            handled = action()
            engine.redraw()
        except Exception as error:
            log_fault(activity, error)
            engine.recover()
            return False
        return bool(handled)

    def _has_lost_focus(self, path: str) -> bool:
        self._bus.receive()
        waiting = self._bus.calls
        return any(member_of(call) in _FOCUS_OUT and path_of(call) == path for call in waiting)
