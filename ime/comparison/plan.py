"""One whole comparison."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.data.model_store import SHIPPED_STORE
from qiaopin.data.progress import Progress, silent
from qiaopin.ime.comparison.results import Failure, Outcome, chosen_methods
from qiaopin.ime.comparison.split import split_text, split_treebanks, treebank_text
from qiaopin.ime.comparison.text_models import TextComparison
from qiaopin.ime.comparison.typing_models import TypingComparison


class Plan(NamedTuple):
    treebanks: Sequence[Path]
    tests: Sequence[Path]  # treebanks; with none, a part of `treebanks` is held out
    texts: Sequence[Path]  # for the language models; with none, they use the treebanks' text
    methods: Sequence[str]  # see `chosen_methods`
    orders: Sequence[int]
    kernel_sentences: int
    store: Path | None = None  # gives the words and readings
    encoding: str | None = None


def run_comparison(plan: Plan, progress: Progress = silent) -> list[Outcome]:
    """Raises if no method at all could be trained."""
    chosen = chosen_methods(plan.methods)
    if not plan.treebanks and not plan.texts:
        raise QiaopinError(_("Name at least one file to train on."))
    if not plan.treebanks and (plan.tests or not chosen["lm"]):
        raise QiaopinError(_("Segmenters, taggers and --test need a treebank to train on."))
    tagged = split_treebanks(plan.treebanks, plan.tests, plan.encoding) if plan.treebanks else None
    outcomes: list[Outcome] = []
    with tempfile.TemporaryDirectory(prefix="qiaopin-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        if chosen["lm"]:
            if tagged and not plan.texts:
                text = treebank_text(tagged, folder)
            else:
                text = split_text(plan.texts, folder, plan.encoding)
            typing = TypingComparison(text, folder, plan.store or SHIPPED_STORE, progress)
            outcomes += typing.models(chosen["lm"], sorted(set(plan.orders)))
        if tagged:
            comparison = TextComparison(tagged, folder, plan.kernel_sentences, progress)
            outcomes += comparison.segmenters(chosen["segmenter"])
            outcomes += comparison.taggers(chosen["tagger"])
    failures = [outcome for outcome in outcomes if isinstance(outcome, Failure)]
    if len(failures) == len(outcomes):
        raise QiaopinError(failures[0].reason)
    return outcomes
