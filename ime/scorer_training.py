"""From text and a pretrained BERT to a scorer file."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.data.progress import Progress
from qiaopin.decoder.model import load_model
from qiaopin.ime.scorer_examples import ExampleSource, homophones
from qiaopin.lm.ngram.training import Part

_SAMPLES = 600  # examples that quantising looks at


class ScorerRecipe(NamedTuple):
    parts: Sequence[Part]
    model: Path | None  # the typing model whose n-best lists are learned from
    base: str
    examples: int


def train(output: Path, recipe: ScorerRecipe, progress: Progress) -> None:
    try:
        from qiaopin.lm.scorer.export import export_scorer
        from qiaopin.lm.scorer.network import Network
        from qiaopin.lm.scorer.training import fine_tune
    except ImportError:
        raise QiaopinError(_("This needs the `train` extra: pip install '.[train]'.")) from None
    model = load_model(recipe.model)
    source = ExampleSource(model, recipe.parts)
    network = Network(recipe.base, homophones(model))
    checkpoint = output.with_name(output.name + ".checkpoint")
    fine_tune(network, source.examples, recipe.examples, checkpoint, progress)
    progress(_("Quantising"), 0, 0)
    samples = islice(source.examples(-1), min(_SAMPLES, recipe.examples))
    export_scorer(output, network.trained(list(samples)))
    checkpoint.unlink()
