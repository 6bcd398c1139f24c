"""Making the engine known to IBus, for one user and without root.

IBus reads components from its own folder alone, unless IBUS_COMPONENT_PATH names others. Sessions
that systemd starts get that variable from environment.d at the next login. Until then, and on other
desktops, the daemon finds us in the user's registry cache.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib.metadata import metadata
from pathlib import Path
from xml.etree import ElementTree

import platformdirs

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.ui.desktop.files import Files, data_folder, desktop_entry, entry_file, icon_file
from qiaopin.ui.desktop.launch import qiaopin_command
from qiaopin.ui.ibus.names import COMPONENT, ENGINE, LANGUAGE_SWITCH

PATH_VARIABLE = "IBUS_COMPONENT_PATH"
_ANSWER_SECONDS = 60
_SETUP_ENTRY = "Name=qiaopin settings\nName[zh_CN]=巧拼设置\nNoDisplay=true\n"


def require_ibus() -> None:
    if sys.platform != "linux":
        raise QiaopinError(_("IBus is for Linux. Here, qiaopin types in its own window only."))
    if not shutil.which("ibus"):
        raise QiaopinError(_("IBus is not installed. On Debian or Ubuntu: sudo apt install ibus"))


def component_file() -> Path:
    return data_folder() / "ibus/component/qiaopin.xml"


def component_path() -> str:
    """The variable replaces IBus's own folder, so that one is named too."""
    prefix = Path(shutil.which("ibus") or "/usr/bin/ibus").resolve().parent.parent
    known = os.environ.get(PATH_VARIABLE) or str(prefix / "share/ibus/component")
    return ":".join(dict.fromkeys([str(component_file().parent), *known.split(":")]))


def engine_files() -> Files:
    escaped_path = re.sub(r'["`\\]', r"\\\g<0>", component_path()).replace("$", "$$")
    environment = platformdirs.user_config_path() / "environment.d/60-qiaopin.conf"
    return {
        component_file(): _component(),
        environment: f'{PATH_VARIABLE}="{escaped_path}"\n',
        # GNOME finds an engine's settings by this name.
        entry_file(f"ibus-setup-{ENGINE}"): desktop_entry(_SETUP_ENTRY, "settings"),
    }


def registry_cache() -> Path:
    return platformdirs.user_cache_path() / "ibus/bus/registry"


def write_registry_cache() -> None:
    environment = {**os.environ, PATH_VARIABLE: component_path()}
    result = _ibus("write-cache", environment)
    if result.returncode:
        message = _("`ibus write-cache` failed: {cause}")
        raise QiaopinError(message.format(cause=result.stderr.strip() or result.returncode))


def is_current() -> bool:
    """Whether the component starts this installation, with these folders."""
    file = component_file()
    return file.is_file() and file.read_bytes() == _component().encode()


def listed_engines() -> list[str] | None:
    """None if the daemon is not running."""
    result = _ibus("list-engine --name-only")
    return None if result.returncode else result.stdout.split()


def _ibus(
    arguments: str, environment: dict[str, str] | None = None
) -> subprocess.CompletedProcess[str]:
    command = ["ibus", *arguments.split()]
    try:
        return subprocess.run(
            command, env=environment, capture_output=True, text=True, timeout=_ANSWER_SECONDS
        )
    except subprocess.TimeoutExpired as error:
        raise QiaopinError(_("IBus does not answer. Try `ibus restart`.")) from error


def _component() -> str:
    about = metadata("qiaopin")
    licence = about["License-Expression"]
    credit = {"description": about["Summary"], "author": "qiaopin", "license": licence}
    component = _element(
        "component",
        name=COMPONENT,
        exec=shlex.join(qiaopin_command(module="qiaopin.ui.ibus")),
        version=about["Version"],
        homepage="",
        textdomain="",
        **credit,
    )
    engine = _element(
        "engine",
        name=ENGINE,
        longname="巧拼",
        language="zh_CN",
        layout="default",
        symbol="巧",
        rank="80",
        icon=str(icon_file()),
        icon_prop_key=LANGUAGE_SWITCH,
        setup=shlex.join(qiaopin_command("settings")),
        **credit,
    )
    ElementTree.SubElement(component, "engines").append(engine)
    ElementTree.indent(component)
    return ElementTree.tostring(component, encoding="unicode") + "\n"


def _element(tag: str, **children: str) -> ElementTree.Element:
    element = ElementTree.Element(tag)
    for name, text in children.items():
        ElementTree.SubElement(element, name).text = text
    return element
