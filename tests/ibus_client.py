"""The two other parties to an IBus engine: an application's text field, and the desktop's panel."""

from jeepney import (
    DBusAddress,
    HeaderFields,
    MessageType,
    Properties,
    new_method_call,
    new_method_return,
    new_signal,
)
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg
from private_desktop import PATIENCE

from qiaopin.ime.session.key_scripts import TextField, parse_script
from qiaopin.ui.ibus import values
from qiaopin.ui.ibus.bus import member_of, path_of

_IBUS = "org.freedesktop.IBus"
_DAEMON = DBusAddress("/org/freedesktop/IBus", _IBUS, _IBUS)
_PANEL = DBusAddress("/org/freedesktop/IBus/Panel", interface=f"{_IBUS}.Panel")
_PREEDIT, _FOCUS, _SURROUNDING_TEXT = 1, 8, 32
RELEASE = 1 << 30
KEYSYMS = {
    "Space": 0x20,
    "Backspace": 0xFF08,
    "Tab": 0xFF09,
    "Enter": 0xFF0D,
    "Esc": 0xFF1B,
    "Home": 0xFF50,
    "Left": 0xFF51,
    "Down": 0xFF54,
    "Shift": 0xFFE1,
}


class Client:
    """One connection for both, so that what the daemon sends them keeps its order."""

    def __init__(self, address, with_panel=True):
        self._connection = open_dbus_connection(address, auth_timeout=PATIENCE)
        self._replies, self._fields = {}, {}
        self.panel, self.focused = Panel(self), None
        self.call(message_bus.AddMatch(f"type='signal',interface='{_IBUS}.InputContext'"))
        if with_panel:
            self.call(message_bus.RequestName(f"{_IBUS}.Panel"))

    def field(self, client="gtk3-im:test", reports_text=False):
        (path,) = self.call(new_method_call(_DAEMON, "CreateInputContext", "s", (client,)))
        field = self._fields[path] = Field(self, path)
        field.call("SetCapabilities", "u", _PREEDIT | _FOCUS | _SURROUNDING_TEXT * reports_text)
        field.focus()
        return field

    def select(self, engine):
        self.call(new_method_call(_DAEMON, "SetGlobalEngine", "s", (engine,)))

    def send(self, message):
        serial = next(self._connection.outgoing_serial)
        self._connection.send(message, serial)
        return serial

    def reply_to(self, serial):
        self.wait_until(lambda: serial in self._replies)
        return unwrap_msg(self._replies.pop(serial))

    def call(self, message):
        return self.reply_to(self.send(message))

    def wait_until(self, condition):
        while not condition():
            message = self._connection.receive(timeout=PATIENCE)
            kind = message.header.message_type
            if kind is MessageType.method_call:
                self.panel.answer(message)
            elif kind is not MessageType.signal:
                self._replies[message.header.fields[HeaderFields.reply_serial]] = message
            elif field := self._fields.get(path_of(message)):
                field.follow(member_of(message), message.body)

    def close(self):
        self._connection.close()


class Field(TextField):
    def __init__(self, client, path):
        super().__init__()
        self._client = client
        self._address = DBusAddress(path, _IBUS, f"{_IBUS}.InputContext")
        self.preedit, self.caret, self.was_asked_for_text = "", 0, False

    def call(self, method, signature=None, *body):
        return self._client.call(new_method_call(self._address, method, signature, body))

    def focus(self):
        left, self._client.focused = self._client.focused, self
        if left and left is not self:
            left.call("FocusOut")
        self.call("FocusIn")

    def declare(self, purpose=0, hints=0):
        self._client.call(Properties(self._address).set("ContentType", "(uu)", (purpose, hints)))

    def report(self, before, after=""):
        text = values.text(before + after)
        self.call("SetSurroundingText", "vuu", text, len(before), len(before))

    def send_key(self, keysym, state=0):
        """Without waiting. Give the result to `is_handled`."""
        event = new_method_call(self._address, "ProcessKeyEvent", "uuu", (keysym, 0, state))
        return self._client.send(event)

    def is_handled(self, serial):
        return self._client.reply_to(serial)[0]

    def type(self, script):
        """Press and release each key. No release may ever be kept from the application."""
        for key in parse_script(script):
            keysym = KEYSYMS.get(key.name) or ord(key.name)
            state = key.shift + 4 * key.ctrl + 8 * key.alt
            if not self.is_handled(self.send_key(keysym, state)):
                self.press(key)
            assert not self.is_handled(self.send_key(keysym, state | RELEASE))
        return self.text

    def follow(self, signal, body):
        if signal == "CommitText":
            self.insert(values.content_of(body[0]))
        elif signal == "UpdatePreeditText":
            self.preedit, self.caret = values.content_of(body[0]) if body[2] else "", body[1]
        elif signal == "RequireSurroundingText":
            self.was_asked_for_text = True


class Panel:
    def __init__(self, client):
        self._client = client
        self.focused, self.heading = None, ""
        self.candidates, self.highlight, self.has_other_pages = [], 0, False
        self.entries = {}  # key: (symbol, is checked)

    def use(self, signal, signature=None, *body):
        self._client.send(new_signal(_PANEL, signal, signature, body))

    def answer(self, call):
        method, body = member_of(call), call.body
        if method == "GetAll":
            self._client.send(new_method_return(call, "a{sv}", ({},)))
            return
        if method in ("FocusIn", "FocusOut"):
            self.focused, self.entries = body[0] if method == "FocusIn" else None, {}
        elif method == "UpdateAuxiliaryText":
            self.heading = values.content_of(body[0]) if body[1] else ""
        elif method == "UpdateLookupTable" and body[1]:
            _, _, size, self.highlight, _, _, _, texts, _ = body[0][1]
            self.candidates = [values.content_of(text) for text in texts[:size]]
            self.has_other_pages = len(texts) > size
        elif method in ("UpdateLookupTable", "HideLookupTable"):
            self.candidates = []
        elif method in ("RegisterProperties", "UpdateProperty"):
            for _, entry in body[0][1][2] if method == "RegisterProperties" else body:
                self.entries[entry[2]] = values.content_of(entry[11]), bool(entry[9])
        self._client.send(new_method_return(call))
