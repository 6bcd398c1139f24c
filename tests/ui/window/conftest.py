import pytest
from window_driver import dispose, loader, open_window, settle

from qiaopin.data.language import use_language
from qiaopin.ime.settings import save_settings


@pytest.fixture
def launch(qtbot, tiny_store):
    """Opens windows on the tiny model. One with a `gate` is still loading it."""
    save_settings({"neural_scorer": False, "emoji": False, "english_words": False})
    windows = []

    def launch(gate=None, model_file=tiny_store, closes_panel=True):
        windows.append(open_window(loader(model_file, gate)))
        if closes_panel:
            windows[-1].side.open(None)
        if not gate:
            settle(windows[-1])
        return windows[-1]

    yield launch
    for window in windows:
        dispose(window)
    use_language("system")


@pytest.fixture
def window(launch):
    return launch()
