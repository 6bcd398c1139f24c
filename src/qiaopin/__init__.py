"""qiaopin: an offline pinyin input method and Chinese text tool."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from qiaopin.data.errors import QiaopinError as QiaopinError
    from qiaopin.ime.text.tokens import Token as Token
    from qiaopin.ime.text.tool import TextTool as TextTool
    from qiaopin.ime.text.tool import annotate as annotate
    from qiaopin.ime.text.tool import segment as segment
    from qiaopin.ime.text.tool import tag as tag

# Public name -> its module. Each is imported on first use, so that `import qiaopin` is instant.
_HOMES = {
    "Token": "qiaopin.ime.text.tokens",
    "TextTool": "qiaopin.ime.text.tool",
    "segment": "qiaopin.ime.text.tool",
    "tag": "qiaopin.ime.text.tool",
    "annotate": "qiaopin.ime.text.tool",
    "QiaopinError": "qiaopin.data.errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'qiaopin' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(_HOMES[name]), name)
    return value
