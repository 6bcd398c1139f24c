"""Progress on the terminal."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from qiaopin.data.progress import Progress


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on stderr for each stage that lasts; nothing when stderr is not a terminal."""
    bar: Any = None
    shown_stage = None

    def show(stage: str, done: int, total: int) -> None:
        nonlocal bar, shown_stage
        if stage != shown_stage:
            from tqdm import tqdm

            if bar is not None:
                bar.close()
            bar = tqdm(desc=stage, total=total or None, unit="", unit_scale=True, disable=None)
            shown_stage = stage
        bar.update(done - bar.n)

    try:
        yield show
    finally:
        if bar is not None:
            bar.close()
