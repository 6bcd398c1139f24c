"""Ranking the best paths again with a neural model."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Protocol

from qiaopin.decoder.decoder import MAX_PATHS, Decoder, Path
from qiaopin.decoder.dispute import PATH_MARGIN, find_dispute
from qiaopin.decoder.spelling_table import Kind
from qiaopin.lm.ngram.vocabulary import UNKNOWN
from qiaopin.lm.scorer.question import Question

NEURAL_WEIGHT = 1.8
SAFE_LEAD = 2.2  # a best path this far ahead is not worth the scorer's time
# Undisputed characters that earn the scorer its full weight. With none it is worse than n-grams.
_ENOUGH_TO_READ = 3
_USER_SAY = 0.4  # what the user's habits must add to a path's lead to put it beyond dispute
_UNFINISHED = (Kind.ABBREVIATED, Kind.UNFINISHED)


class Rescorer(Protocol):
    def rescore(self, decoder: Decoder, paths: list[Path], context: str) -> list[Path]:
        """`paths` are the decoder's current ones; give them back with new costs, best first."""


class MaskedRescorer:
    """Asks the scorer about the characters that the paths dispute, in one pass."""

    def __init__(self, logits: Callable[[Question], Sequence[float]]) -> None:
        self._logits = lru_cache(maxsize=64)(logits)

    def rescore(self, decoder: Decoder, paths: list[Path], context: str) -> list[Path]:
        if len(paths) < 2:
            return paths
        judged = paths
        *earlier, last = paths[0].pieces["kind"].tolist()
        if last in _UNFINISHED and Kind.ABBREVIATED not in earlier:
            # Mid-syllable, the answer for the finished syllables still stands, and is at hand.
            column = int(paths[0].pieces["column"][-2]) if earlier else 0
            judged = decoder.paths(MAX_PATHS, PATH_MARGIN, column)
        gains = self._gains(allowed_rivals(judged, decoder), context)
        if not gains:
            return paths
        best = paths[0].text
        rescored = {}
        for path in allowed_rivals(paths, decoder):
            if len(path.text) == len(best):
                cost = sum(
                    gain[best[place]] - gain[path.text[place]]
                    for place, gain in gains.items()
                    if place < len(best) and best[place] in gain and path.text[place] in gain
                )
                rescored[path.text] = path._replace(cost=path.cost + cost, neural_cost=cost)
        return sorted((rescored.get(path.text, path) for path in paths), key=lambda path: path.cost)

    def _gains(self, paths: list[Path], context: str) -> dict[int, dict[str, float]]:
        """For each disputed place in the text, how much each character lowers a path's cost."""
        dispute = find_dispute(paths, context) if paths else None
        if dispute is None or dispute.rivals[1].cost > paths[0].cost + SAFE_LEAD:
            return {}
        question = dispute.question
        evidence = min((len(question.text) - len(question.slots)) / _ENOUGH_TO_READ, 1)
        if not evidence:
            return {}
        logits = iter(self._logits(question))
        shift = len(paths[0].text) - len(question.text)
        scale = evidence * NEURAL_WEIGHT / math.log(10)
        return {
            slot.position + shift: {character: scale * next(logits) for character in slot.choices}
            for slot in question.slots
        }


def allowed_rivals(paths: list[Path], decoder: Decoder) -> list[Path]:
    """The best path, and those that may replace it: not those that the user put behind."""
    if not paths or not (lead := _user_gain(paths[0], decoder.model.size)):
        return paths
    return paths[:1] + [
        path
        for path in paths[1:]
        if lead - _user_gain(path, decoder.model.size) <= min(_USER_SAY, path.cost - paths[0].cost)
    ]


def _user_gain(path: Path, vocabulary_size: int) -> float:
    words = set(path.pieces[["text_start", "word", "user_cost"]].tolist())
    # A word that only the user has is their say in itself.
    return float(sum((not UNKNOWN < word < vocabulary_size) - cost for _, word, cost in words))
