"""`qiaopin train lm`."""

from pathlib import Path

import click

from qiaopin.ui.cli.progress_bar import progress_bar
from qiaopin.ui.cli.training_options import (
    EXISTING_FILE,
    NEW_FILE,
    output_option,
    part_option,
    parts_of,
)


@click.command()
@click.argument("files", nargs=-1, type=EXISTING_FILE)
@output_option
@part_option
@click.option("--order", type=click.IntRange(1, 3), default=3, show_default=True)
@click.option(
    "--max-ngrams",
    type=click.IntRange(min=1),
    default=10_000_000,
    show_default=True,
    help="Prune to this many bigrams and trigrams.",
)
@click.option(
    "--lexicon",
    type=EXISTING_FILE,
    help="Lines of `你好 ni'hao`, in place of the shipped model's words.",
)
@click.option(
    "--complete-lexicon",
    is_flag=True,
    help="Add the standard characters and CC-CEDICT's words to --lexicon.",
)
@click.option("--arpa", type=NEW_FILE, help="Also write the model to this ARPA file.")
def train_lm(
    files: tuple[Path, ...],
    output: Path,
    weighted: tuple[tuple[float, str], ...],
    order: int,
    max_ngrams: int,
    lexicon: Path | None,
    complete_lexicon: bool,
    arpa: Path | None,
) -> None:
    """Train a typing model on text FILES, mixing in any that are named *.arpa.

    A run that is interrupted goes on where it stopped.

    Example: qiaopin train lm --output mine.sqlite notes.txt
    """
    from qiaopin.data.model_store import SHIPPED_STORE
    from qiaopin.lm.ngram.training import Recipe, export_arpa, train_ngrams
    from qiaopin.lm.ngram.word_list import words_of_dictionary, words_of_store

    recipe = Recipe(parts_of(files, weighted), order, max_ngrams=max_ngrams)
    words = (
        words_of_dictionary(lexicon, complete_lexicon) if lexicon else words_of_store(SHIPPED_STORE)
    )
    with progress_bar() as progress:
        train_ngrams(output, words, recipe, progress)
    if arpa:
        export_arpa(output, arpa)
