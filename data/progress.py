"""How a long job tells its caller where it is."""

from collections.abc import Callable

# Called with the translated name of the stage, the work done and its total (0 when unknown).
# To cancel the job, raise from the callback.
Progress = Callable[[str, int, int], None]


def silent(stage: str, done: int, total: int) -> None:
    """The progress of a job that nobody watches."""
