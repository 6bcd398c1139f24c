import os

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["LANGUAGE"] = "en"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test gets an empty user's folder of its own."""
    folder = tmp_path / "home"
    monkeypatch.setenv("QIAOPIN_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def tiny_store(tmp_path_factory):
    from tiny_model import build_tiny_store

    return build_tiny_store(tmp_path_factory.mktemp("tiny"))
