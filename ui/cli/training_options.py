"""Options that the commands which train on plain text share."""

import glob
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _

if TYPE_CHECKING:
    from qiaopin.lm.ngram.training import Part

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)

output_option = click.option("--output", type=NEW_FILE, required=True, help="The model to write.")
part_option = click.option(
    "--part",
    "weighted",
    type=(click.FloatRange(0, 1, min_open=True), str),
    multiple=True,
    metavar="SHARE FILES",
    help="Give these files (patterns between commas) this share of the model. Repeatable.",
)


def parts_of(files: Sequence[Path], weighted: Sequence[tuple[float, str]]) -> "list[Part]":
    """The `--part` options, then `files`, which get the share that is left."""
    from qiaopin.lm.ngram.training import Part

    parts = [Part(_matching(patterns), share) for share, patterns in weighted]
    left = 1 - sum(part.weight for part in parts)
    if files and left < 1e-6:
        raise QiaopinError(_("The --part shares add up to 1, which leaves none for FILES."))
    if not files and not parts:
        raise QiaopinError(_("Name at least one file to train on."))
    return [*parts, Part(files, left)] if files else parts


def _matching(patterns: str) -> list[Path]:
    files: list[Path] = []
    for pattern in [patterns] if Path(patterns).is_file() else patterns.split(","):
        # Path.glob takes no absolute patterns.
        found = [pattern] if Path(pattern).is_file() else sorted(glob.glob(pattern))  # noqa: PTH207
        if not found:
            raise QiaopinError(_("No file matches {pattern}.").format(pattern=pattern))
        files += map(Path, found)
    return files
