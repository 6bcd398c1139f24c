"""qiaopin: an offline pinyin input method and Chinese text tool."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from qiaopin.data.errors import QiaopinError as QiaopinError
    from qiaopin.ime.backend import load_backend as load_backend
    from qiaopin.ime.line_conversion import convert as convert
    from qiaopin.ime.session.key_scripts import replay as replay
    from qiaopin.ime.session.keys import Key as Key
    from qiaopin.ime.session.session import Session as Session
    from qiaopin.ime.settings import Settings as Settings
    from qiaopin.ime.text.tokens import Token as Token
    from qiaopin.ime.text.tool import TextTool as TextTool
    from qiaopin.ime.text.tool import annotate as annotate
    from qiaopin.ime.text.tool import segment as segment
    from qiaopin.ime.text.tool import tag as tag
    from qiaopin.lm.sequence.hmm import HMM as HMM

# Public name -> its module. Each is imported on first use, so that `import qiaopin` is instant.
_HOMES = {
    "convert": "qiaopin.ime.line_conversion",
    "Session": "qiaopin.ime.session.session",
    "Key": "qiaopin.ime.session.keys",
    "replay": "qiaopin.ime.session.key_scripts",
    "Settings": "qiaopin.ime.settings",
    "load_backend": "qiaopin.ime.backend",
    "Token": "qiaopin.ime.text.tokens",
    "TextTool": "qiaopin.ime.text.tool",
    "segment": "qiaopin.ime.text.tool",
    "tag": "qiaopin.ime.text.tool",
    "annotate": "qiaopin.ime.text.tool",
    "HMM": "qiaopin.lm.sequence.hmm",
    "QiaopinError": "qiaopin.data.errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'qiaopin' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(_HOMES[name]), name)
    return value
