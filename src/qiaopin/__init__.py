"""qiaopin: an offline pinyin input method and Chinese text tool."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from qiaopin.data.errors import QiaopinError as QiaopinError

# Public name -> its module. Each is imported on first use, so that `import qiaopin` is instant.
_HOMES = {
    "QiaopinError": "qiaopin.data.errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'qiaopin' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(_HOMES[name]), name)
    return value
