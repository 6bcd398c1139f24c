"""`qiaopin compare`."""

from importlib.util import find_spec
from pathlib import Path

import click

from qiaopin.data.language import _
from qiaopin.ui.cli.progress_bar import progress_bar
from qiaopin.ui.cli.text_commands import encoding_option
from qiaopin.ui.cli.training_options import EXISTING_FILE


@click.command()
@click.argument("treebanks", nargs=-1, type=EXISTING_FILE)
@click.option(
    "--test",
    "tests",
    type=EXISTING_FILE,
    multiple=True,
    help="A treebank to score on. By default, a tenth of TREEBANKS is held out.",
)
@click.option(
    "--text",
    "texts",
    type=EXISTING_FILE,
    multiple=True,
    help="Plain text for the language models, in place of the treebanks' text. Repeatable.",
)
@click.option(
    "--methods",
    default="",
    metavar="NAMES",
    help="Between commas: lm, segmenter, tagger, or such as katz, tagger:crf.  [default: all]",
)
@click.option(
    "--order",
    "orders",
    type=click.IntRange(1, 3),
    multiple=True,
    default=(1, 2, 3),
    show_default=True,
    help="Of the n-grams. Repeatable.",
)
@click.option(
    "--kernel-sentences",
    type=click.IntRange(min=1),
    default=250,
    show_default=True,
    help="How many sentences a kernel SVM trains on. Its time grows with their square.",
)
@click.option("--model", type=EXISTING_FILE, help="Take words and readings from this typing model.")
@click.option(
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    help="The folder for comparison.md and comparison.png.",
)
@encoding_option
def compare(
    treebanks: tuple[Path, ...],
    tests: tuple[Path, ...],
    texts: tuple[Path, ...],
    methods: str,
    orders: tuple[int, ...],
    kernel_sentences: int,
    model: Path | None,
    output: Path,
    encoding: str | None,
) -> None:
    """Train and score language models, segmenters and taggers on one split of your data.

    Example: qiaopin compare train.conllu --test test.conllu --methods segmenter,memm,crf
    """
    from qiaopin.ime.comparison.plan import Plan, run_comparison
    from qiaopin.ime.comparison.results import Result, markdown_tables
    from qiaopin.lm.tagging.model_files import check_output

    names = methods.lower().replace(",", " ").split()
    plan = Plan(treebanks, tests, texts, names, orders, kernel_sentences, model, encoding)
    output.mkdir(parents=True, exist_ok=True)
    check_output(output / "comparison.md", [*treebanks, *tests, *texts])
    with progress_bar() as progress:
        outcomes = run_comparison(plan, progress)
    tables = markdown_tables(outcomes)
    click.echo(tables, nl=False)
    (output / "comparison.md").write_text(tables, encoding="utf-8")
    if find_spec("matplotlib"):
        from qiaopin.ui.cli.comparison_plot import save_plot

        save_plot([row for row in outcomes if isinstance(row, Result)], output / "comparison.png")
    else:
        click.echo(_("The plot needs matplotlib: pip install '.[train]'."), err=True)
