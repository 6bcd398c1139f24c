"""The text tool with a segmenter chosen by name."""

from functools import cache
from pathlib import Path

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import N_, _
from qiaopin.decoder.text.methods import counting_segmenter
from qiaopin.decoder.text.models import load_model, shipped_model
from qiaopin.ime.text.tool import TextTool, default_tool
from qiaopin.ime.text.word_table import corpus_frequencies
from qiaopin.lm.tagging.word_counts import WordCounts

SEGMENTER_TITLES = {
    "crf": "CRF",
    "hmm": "HMM",
    "probable": N_("Most probable path"),
    "fewest": N_("Fewest words"),
    "forward": N_("Forward matching"),
    "backward": N_("Backward matching"),
    "two-way": N_("Two-way matching"),
}


def tool_for(method: str, model: Path | str | None = None) -> TextTool:
    """The words, and the tagger, are those of `model`; by default, the shipped ones."""
    if method not in SEGMENTER_TITLES:
        message = _("{name!r} is not one of the methods: {methods}.")
        raise QiaopinError(message.format(name=method, methods=", ".join(SEGMENTER_TITLES)))
    return TextTool(load_model(Path(model), method)) if model else _shipped_tool(method)


@cache
def _shipped_tool(method: str) -> TextTool:
    if method == "crf":
        return default_tool()
    segmenter = counting_segmenter(method, _shipped_counts())
    return TextTool(shipped_model()._replace(segmenter=segmenter))


@cache
def _shipped_counts() -> WordCounts:
    return WordCounts.of(corpus_frequencies().counts, shipped_model().characters)
