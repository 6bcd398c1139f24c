"""`qiaopin train scorer`."""

from pathlib import Path

import click

from qiaopin.ui.cli.progress_bar import progress_bar
from qiaopin.ui.cli.training_options import EXISTING_FILE, output_option, part_option, parts_of


@click.command()
@click.argument("files", nargs=-1, type=EXISTING_FILE)
@output_option
@part_option
@click.option(
    "--model",
    type=EXISTING_FILE,
    help="The typing model whose mistakes are studied. Best one that never saw FILES.",
)
@click.option(
    "--base",
    default="google-bert/bert-base-chinese",
    show_default=True,
    help="The BERT to start from: a name on huggingface.co, or a folder.",
)
@click.option("--examples", type=click.IntRange(min=1), default=150_000, show_default=True)
def train_scorer(
    files: tuple[Path, ...],
    output: Path,
    weighted: tuple[tuple[float, str], ...],
    model: Path | None,
    base: str,
    examples: int,
) -> None:
    """Train the neural scorer on text FILES, on a GPU if there is one. Needs the `train` extra.

    A run that is interrupted goes on from OUTPUT.checkpoint.

    Example: qiaopin train scorer --output scorer.zip corpus/*.txt
    """
    from qiaopin.ime.scorer_training import ScorerRecipe, train
    from qiaopin.lm.tagging.model_files import check_output

    parts = parts_of(files, weighted)
    inputs = [file for part in parts for file in part.files]
    check_output(output, inputs + ([model] if model else []))
    with progress_bar() as progress:
        train(output, ScorerRecipe(parts, model, base, examples), progress)
