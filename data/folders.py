"""Where the shipped models, the user's data and the caches live."""

import os
from pathlib import Path

import platformdirs

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _

SHIPPED_MODELS = Path(__file__).parent / "models"


def home_folder() -> Path:
    """The user's data folder, made on first use and readable only by them."""
    return _writable(os.environ.get("QIAOPIN_HOME") or platformdirs.user_data_dir("qiaopin", False))


def cache_folder() -> Path:
    """Files derived from models, which rebuild themselves. Nothing of the user's goes here."""
    return _writable(
        os.environ.get("QIAOPIN_CACHE") or platformdirs.user_cache_dir("qiaopin", False)
    )


def _writable(name: str) -> Path:
    folder = Path(name)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        message = _("Cannot create the folder {folder}: {cause}.")
        raise QiaopinError(message.format(folder=folder, cause=error.strerror)) from error
    if not os.access(folder, os.W_OK):
        raise QiaopinError(_("Cannot write to the folder {folder}.").format(folder=folder))
    return folder
