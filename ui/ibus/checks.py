"""The doctor's checks of IBus, in the order that their faults must be mended."""

import os
from collections.abc import Iterator
from pathlib import Path

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.ui.desktop.finding import Finding, Verdict, checked
from qiaopin.ui.ibus import registration
from qiaopin.ui.ibus.log import log_file
from qiaopin.ui.ibus.names import ENGINE

_GTK_MODULES = ("gtk-3.0/*/immodules/im-ibus.so", "*/gtk-3.0/*/immodules/im-ibus.so")
_MODULE_VARIABLES = {"GTK_IM_MODULE": "ibus", "QT_IM_MODULE": "ibus", "XMODIFIERS": "@im=ibus"}


def ibus_findings() -> Iterator[Finding]:
    try:
        registration.require_ibus()
    except QiaopinError as error:
        yield Finding(Verdict.MISSING, str(error))
        return
    is_registered = registration.is_current()
    yield checked(
        is_registered,
        _("The IBus engine is registered."),
        _("This installation's IBus engine is not registered. Run `qiaopin ibus install`."),
    )
    engines = registration.listed_engines()
    yield checked(
        engines is not None,
        _("IBus is running."),
        _("IBus is not running. Start it with `ibus-daemon -drx`."),
    )
    if is_registered and engines is not None:
        yield checked(
            ENGINE in engines,
            _("IBus offers qiaopin."),
            _("IBus does not offer qiaopin yet. Run `qiaopin ibus install`, then `ibus restart`."),
        )
    yield _applications_use_ibus()
    libraries = (Path("/usr/lib"), Path("/usr/lib64"))
    if not any(any(folder.glob(module)) for folder in libraries for module in _GTK_MODULES):
        yield Finding(Verdict.NOTE, _("GTK programs on X11 need the package ibus-gtk3."))
    if log_file().exists():
        message = _("The engine has logged faults, without any typed text, in {file}.")
        yield Finding(Verdict.NOTE, message.format(file=log_file()))


def _applications_use_ibus() -> Finding:
    # GNOME and Wayland compositors connect programs to the input method themselves.
    is_automatic = "WAYLAND_DISPLAY" in os.environ or "GNOME" in os.getenv(
        "XDG_CURRENT_DESKTOP", ""
    )
    wrong = [
        f"{name}={value}"
        for name, value in _MODULE_VARIABLES.items()
        if os.getenv(name, "") not in ((value, "", "wayland") if is_automatic else (value,))
    ]
    advice = _(
        "Programs are not set to use IBus. Run `im-config -n ibus` or set {variables}, "
        "then log in again."
    )
    return checked(
        not wrong, _("Programs are set to use IBus."), advice.format(variables=" ".join(wrong))
    )
