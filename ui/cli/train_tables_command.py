"""`qiaopin train tables`."""

from pathlib import Path

import click

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.ui.cli.progress_bar import progress_bar


@click.command()
@click.argument(
    "files", nargs=-1, required=True, type=click.Path(True, dir_okay=False, path_type=Path)
)
@click.option("--output", required=True, type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--share",
    default="/usr/share",
    show_default=True,
    type=click.Path(path_type=Path),
    help="Where unicode-cldr-core, unicode-data, rime-data-stroke and wamerican are installed.",
)
def train_tables(files: tuple[Path, ...], output: Path, share: Path) -> None:
    """Build the tables of English words, symbols, strokes and parts.

    The Chinese text in FILES puts the words and characters in order.

    Example: qiaopin train tables --output tables.zip corpus/*.txt
    """
    from qiaopin.ime.sources.building import build_tables
    from qiaopin.lm.tagging.model_files import check_output

    check_output(output, files)
    try:
        with progress_bar() as progress:
            build_tables(output, files, share, progress)
    except ModuleNotFoundError as error:
        message = _("This needs {packages}: pip install '.[train]'.")
        raise QiaopinError(message.format(packages=error.name)) from error
