"""`qiaopin nearest`."""

from pathlib import Path

import click

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.ui.cli.training_options import EXISTING_FILE


@click.command()
@click.argument("word")
@click.option("--model", type=EXISTING_FILE, required=True, help="From `train lm --method neural`.")
@click.option("-n", "count", type=click.IntRange(min=1), default=10, help="How many words to give.")
def nearest(word: str, model: Path, count: int) -> None:
    """Print the words whose embeddings lie nearest to WORD's, with the cosine of each.

    Example: qiaopin nearest 北京 --model neural.sqlite
    """
    from qiaopin.decoder.model import load_model
    from qiaopin.decoder.neural import load_neural_model

    neural = load_neural_model(model, load_model(model))
    if neural is None:
        message = _("{file} holds no network. Train one with `qiaopin train lm --method neural`.")
        raise QiaopinError(message.format(file=model))
    for text, cosine in neural.nearest(word.strip(), count):
        click.echo(f"{text}\t{cosine:.3f}")
