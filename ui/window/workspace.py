"""The parts of the window that the panels work with."""

from typing import NamedTuple

from qiaopin.ui.window.editor import Editor
from qiaopin.ui.window.files import Files
from qiaopin.ui.window.jobs import Worker
from qiaopin.ui.window.notices import NoticeBar
from qiaopin.ui.window.preferences import Preferences
from qiaopin.ui.window.store_watcher import StoreWatcher
from qiaopin.ui.window.typist import Typist


class Workspace(NamedTuple):
    editor: Editor
    files: Files
    typist: Typist
    notices: NoticeBar
    preferences: Preferences
    watcher: StoreWatcher
    text_worker: Worker  # for short jobs of the text tool
