"""`qiaopin train lm`."""

from pathlib import Path

import click

from qiaopin.ui.cli.method_options import only_with_method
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
@click.option(
    "--method",
    type=click.Choice(["ngram", "hmm", "neural"], case_sensitive=False),
    default="ngram",
    show_default=True,
    help="Word n-grams, an HMM of characters, or a feed-forward network beside word n-grams.",
)
@click.option("--order", type=click.IntRange(1, 3), help="[default: 3; for hmm, 2]")
@click.option(
    "--smoothing",
    type=click.Choice(
        ["laplace", "additive", "good-turing", "katz", "kneser-ney"], case_sensitive=False
    ),
    default="kneser-ney",
    show_default=True,
)
@click.option("--delta", default=0.01, show_default=True, help="What additive smoothing adds.")
@click.option(
    "--window",
    type=click.IntRange(1, 10),
    default=3,
    show_default=True,
    help="How many words before the next one the network sees.",
)
@click.option(
    "--epochs",
    type=click.IntRange(1, 1000),
    default=5,
    show_default=True,
    help="How many times the network reads the text.",
)
@click.option(
    "--max-ngrams",
    type=click.IntRange(1, 50_000_000),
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
    method: str,
    order: int | None,
    smoothing: str,
    delta: float,
    window: int,
    epochs: int,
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
    from qiaopin.lm.neural.descent import Design
    from qiaopin.lm.neural.training import train_neural
    from qiaopin.lm.ngram.character_hmm import train_character_hmm
    from qiaopin.lm.ngram.smoothing import SMOOTHINGS, additive_by
    from qiaopin.lm.ngram.training import Recipe, export_arpa, train_ngrams
    from qiaopin.lm.ngram.word_list import words_of_dictionary, words_of_store
    from qiaopin.lm.tagging.model_files import check_output

    only_with_method(method, window=["neural"], epochs=["neural"])
    only_with_method(smoothing, "--smoothing", delta=["additive"])
    parts = parts_of(files, weighted)
    inputs = [file for part in parts for file in part.files] + ([lexicon] if lexicon else [])
    for written in filter(None, (output, arpa)):
        check_output(written, inputs)
    smooth = additive_by(delta) if smoothing == "additive" else SMOOTHINGS[smoothing]
    recipe = Recipe(parts, order or (2 if method == "hmm" else 3), smooth, max_ngrams)
    words = (
        words_of_dictionary(lexicon, complete_lexicon) if lexicon else words_of_store(SHIPPED_STORE)
    )
    with progress_bar() as progress:
        if method == "neural":
            train_neural(output, words, recipe, Design(window, epochs), progress)
        elif method == "hmm":
            train_character_hmm(output, words, recipe, progress)
        else:
            train_ngrams(output, words, recipe, progress)
    if arpa:
        export_arpa(output, arpa)
