"""`qiaopin eval`."""

import json
from contextlib import closing
from itertools import islice
from pathlib import Path

import click

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.ui.cli.progress_bar import progress_bar
from qiaopin.ui.cli.training_options import EXISTING_FILE


@click.command()
@click.argument("files", nargs=-1, required=True, type=EXISTING_FILE)
@click.option("--model", type=EXISTING_FILE, help="A model from `qiaopin train lm`.")
@click.option("--scorer", type=EXISTING_FILE, help="A scorer from `qiaopin train scorer`.")
@click.option("--fast", is_flag=True, help="Do without the neural scorer.")
@click.option(
    "--style",
    type=click.Choice(["full", "mixed", "initials", "typo"]),
    default="full",
    show_default=True,
    help="Type whole syllables, some or all as initials, or with one slip a clause.",
)
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    default=1000,
    show_default=True,
    help="Clauses taken from each file.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each file.")
def evaluate(
    files: tuple[Path, ...],
    style: str,
    limit: int,
    as_json: bool,
    model: Path | None,
    scorer: Path | None,
    fast: bool,
) -> None:
    """Type the Chinese in FILES again, and print the error and the time for a key.

    A .tsv file has keys, text, context and syllables on each line; any other file is plain text.

    Example: qiaopin eval --fast diary.txt
    """
    from qiaopin.ime.backend import load_backend
    from qiaopin.ime.evaluation import Figures, measure, read_clauses
    from qiaopin.ime.settings import Settings

    with progress_bar() as progress:
        settings = Settings(neural_scorer=not fast)
        backend = load_backend(settings, progress, model, scorer, will_learn=False)
    with closing(backend):
        for notice in backend.take_notices():
            click.echo(f"qiaopin: {notice}", err=True)
        for number, file in enumerate(files):
            clauses = list(islice(read_clauses(backend.model, file), limit))
            if not clauses:
                raise QiaopinError(_("There is no Chinese text in {file}.").format(file=file))
            with progress_bar() as progress:
                figures = measure(backend, clauses, style, progress)
            if as_json:
                click.echo(json.dumps({"file": str(file)} | figures._asdict(), ensure_ascii=False))
                continue
            if not number:
                click.echo("\t".join(["file", *Figures._fields]))
            click.echo("\t".join([str(file), *(f"{round(value, 2):g}" for value in figures)]))
