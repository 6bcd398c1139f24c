"""`qiaopin train tagger`, and `train text-models`, which rebuilds the shipped ones."""

from pathlib import Path

import click

from qiaopin.data.folders import SHIPPED_MODELS
from qiaopin.ui.cli.method_options import only_with_method
from qiaopin.ui.cli.progress_bar import progress_bar
from qiaopin.ui.cli.text_commands import encoding_option
from qiaopin.ui.cli.training_options import EXISTING_FILE, output_option

_NEW_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.argument("files", nargs=-1, required=True, type=EXISTING_FILE)
@output_option
@click.option(
    "--method",
    type=click.Choice(["hmm", "maxent", "memm", "svm", "crf"], case_sensitive=False),
    default="crf",
    show_default=True,
)
@click.option(
    "--optimiser",
    type=click.Choice(["lbfgs", "gis", "iis"], case_sensitive=False),
    default="lbfgs",
    show_default=True,
    help="For maxent.",
)
@click.option(
    "--kernel",
    type=click.Choice(["linear", "poly", "rbf"], case_sensitive=False),
    default="linear",
    show_default=True,
    help="For svm, which needs the `train` extra.",
)
@encoding_option
def train_tagger(
    files: tuple[Path, ...],
    output: Path,
    method: str,
    optimiser: str,
    kernel: str,
    encoding: str | None,
) -> None:
    """Learn words and tags from CoNLL-U, word<TAB>tag or word/tag FILES, with any tag set.

    Example: qiaopin train tagger --output my.model treebank.conllu
    """
    from qiaopin.data.treebanks import read_treebanks
    from qiaopin.lm.tagging.methods import train_by
    from qiaopin.lm.tagging.model_files import check_output, save_arrays

    only_with_method(method, optimiser=["maxent"], kernel=["svm"])
    if optimiser != "lbfgs" or kernel != "linear":
        method += f"-{kernel if method == 'svm' else optimiser}"
    check_output(output, files)
    sentences = read_treebanks(files, encoding)
    with progress_bar() as progress:
        save_arrays(output, train_by(method, sentences, progress))


@click.command()
@click.argument("treebanks", nargs=-1, required=True, type=EXISTING_FILE)
@click.option(
    "--corpus",
    required=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of GENRE-NAME.txt files, which may be compressed.",
)
@click.option("--libime", required=True, type=EXISTING_FILE, help="libime's dict_sc.txt.")
@click.option("--work", required=True, type=_NEW_FOLDER, help="Keeps the teacher and its labels.")
@click.option("--output", type=_NEW_FOLDER, default=SHIPPED_MODELS)
@click.option("--rounds", type=click.IntRange(1, 300), default=44, help="Of 50,000 characters.")
def train_text_models(
    treebanks: tuple[Path, ...], corpus: Path, libime: Path, work: Path, output: Path, rounds: int
) -> None:
    """Rebuild the shipped tagger, readings and word frequencies. Needs the `train` extra.

    Example: qiaopin train text-models --corpus corpus --libime dict_sc.txt --work work gsd.tsv
    """
    from qiaopin.ime.text.shipped_models import Sources, build_text_models

    sources = Sources(treebanks, sorted(corpus.glob("*.txt*")), libime)
    with progress_bar() as progress:
        build_text_models(sources, rounds, work, output, progress)
