"""The feed-forward network of `train lm --method neural`, mixed with its store's n-grams."""

from pathlib import Path as File

import numpy as np
from numpy.typing import NDArray

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.data.model_store import damaged
from qiaopin.data.network_store import read_network
from qiaopin.decoder.decoder import Decoder, Path
from qiaopin.decoder.model import Model
from qiaopin.decoder.rescoring import allowed_rivals
from qiaopin.lm.neural.network import Network, Rows, windows_before
from qiaopin.lm.ngram.backoff import probability_of
from qiaopin.lm.ngram.vocabulary import MARKERS, UNKNOWN, cut, find_word

NETWORK_SHARE = 0.5  # of each word's probability; the n-grams give the rest

_CHARACTERS_PER_WORD = 6  # of context; enough to cut the window's words reliably


class NeuralModel:
    def __init__(self, model: Model, network: Network) -> None:
        self._model, self._network = model, network
        self._rows = network.row_table(model.size)
        # The words of the last row share its probability as the unigrams would.
        is_unlisted, unigram = (
            self._rows == len(network.words),
            probability_of(model.ngrams.unigram),
        )
        self._shares = np.ones(model.size)
        self._shares[is_unlisted] = unigram[is_unlisted] / unigram[is_unlisted].sum()

    def probabilities(self, words: Rows) -> NDArray[np.float64]:
        """Of each word after those before it, by the network alone."""
        return self._probabilities([words], 0)

    def mixed_costs(self, words: Rows, ngram_costs: NDArray[np.float32]) -> NDArray[np.float64]:
        return _mixed(self.probabilities(words), ngram_costs)

    def rescore(self, decoder: Decoder, paths: list[Path], context: str) -> list[Path]:
        rivals = allowed_rivals(paths, decoder)
        if len(rivals) < 2:
            return paths
        window = self._network.window
        before = cut(self._model.cutter, context[-_CHARACTERS_PER_WORD * window :])[0][-window:]
        edges = [_edges(path) for path in rivals]
        is_known = [(own["word"] > UNKNOWN) & (own["word"] < self._model.size) for own in edges]
        sentences = [
            np.append(before, np.where(known, own["word"], UNKNOWN))
            for own, known in zip(edges, is_known, strict=True)
        ]
        ngram_costs = np.concatenate([own["ngram_cost"] for own in edges])
        changes = _mixed(self._probabilities(sentences, len(before)), ngram_costs) - ngram_costs
        changes *= np.concatenate(is_known)  # the user's own words keep their cost
        totals = np.add.reduceat(changes, np.cumsum([0, *map(len, edges[:-1])]))
        rescored = {
            path.text: path._replace(cost=path.cost + cost, neural_cost=cost)
            for path, cost in zip(rivals, (totals - totals[0]).tolist(), strict=True)
        }
        return sorted((rescored.get(path.text, path) for path in paths), key=lambda path: path.cost)

    def nearest(self, text: str, count: int) -> list[tuple[str, float]]:
        """The words most like this one, each with the cosine between their embeddings."""
        word = find_word(self._model.cutter, text)
        if word is None or self._rows[word] == len(self._network.words):
            message = _("{word} is not among the {count:,} words that the network knows.")
            listed = len(self._network.words) - len(MARKERS)
            raise QiaopinError(message.format(word=text, count=listed))
        found = self._network.nearest(self._rows[word], count)
        return [(self._model.word_text(other), cosine) for other, cosine in found]

    def _probabilities(self, texts: list[Rows], skipped: int) -> NDArray[np.float64]:
        """Of each text's words but the first `skipped`, end to end."""
        window = self._network.window
        contexts = [
            windows_before(self._rows[t], np.arange(skipped, len(t)), window) for t in texts
        ]
        words = np.concatenate([text[skipped:] for text in texts])
        chances = self._network.probabilities(np.concatenate(contexts), self._rows[words])
        return np.asarray(chances * self._shares[words])


def load_neural_model(file: File, model: Model) -> NeuralModel | None:
    """`model` is the same store, loaded. None if it holds no network."""
    if not (arrays := read_network(file)):
        return None
    try:
        neural = NeuralModel(model, Network(**arrays))
        if not np.isfinite(neural.probabilities(np.array([model.size - 1], np.int32))).all():
            raise ValueError("a weight is not a number")
    except (TypeError, ValueError, IndexError) as error:
        raise damaged(file, error) from error
    return neural


def _edges(path: Path) -> NDArray[np.void]:
    """One piece for each word."""
    return path.pieces.compress(np.diff(path.pieces["text_start"], prepend=-1) != 0)


def _mixed(chances: NDArray[np.float64], ngram_costs: NDArray[np.float32]) -> NDArray[np.float64]:
    return -np.log10(NETWORK_SHARE * chances + (1 - NETWORK_SHARE) * probability_of(ngram_costs))
