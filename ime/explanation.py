"""Why the decoder chose what it chose: its best paths, their edges, and the parts of each cost."""

from typing import NamedTuple

from qiaopin.data.language import N_
from qiaopin.data.syllables import Reading
from qiaopin.decoder.decoder import MAX_PATHS, Decoder, Path
from qiaopin.ime.converter import Conversion

_MARGIN = 6.0  # far wider than typing needs, so that even a clear winner has rivals to show
_COST_FIELDS = ["ngram_cost", "reading_cost", "spelling_cost", "user_cost"]


class Costs(NamedTuple):
    ngram: float
    reading: float
    spelling: float
    user: float
    neural: float  # the scorer judges whole paths, so the words in dispute share their path's

    @property
    def total(self) -> float:
        return sum(self)


COST_NAMES = (N_("N-gram"), N_("Reading"), N_("Spelling"), N_("User"), N_("Neural"))


class Place(NamedTuple):
    """A word over the keys `[start, end)`."""

    start: int
    end: int
    text: str


class Edge(NamedTuple):
    place: Place
    reading: Reading
    costs: Costs  # after the words before it in its path


class ExplainedPath(NamedTuple):
    text: str
    cost: float
    edges: tuple[Edge, ...]

    @property
    def ending_cost(self) -> float:
        """Of stopping after the last word."""
        return self.cost - sum(edge.costs.total for edge in self.edges)


class Explanation(NamedTuple):
    keys: str = ""
    paths: tuple[ExplainedPath, ...] = ()  # best first

    def edges(self) -> list[Edge]:
        """Each word of the lattice once, as its best path has it."""
        found: dict[Place, Edge] = {}
        for path in self.paths:
            for edge in path.edges:
                found.setdefault(edge.place, edge)
        return list(found.values())


def explain(conversion: Conversion, decoder: Decoder) -> Explanation:
    if not conversion.paths:
        return Explanation(conversion.keys)
    decoder.search(conversion.keys, conversion.context)
    texts = {path.text for path in conversion.paths}
    others = [path for path in decoder.paths(MAX_PATHS, _MARGIN) if path.text not in texts]
    best, *rest = [*conversion.paths, *others][:MAX_PATHS]
    # The scorer measures every path against the one that led without it.
    unscored_best = min(conversion.paths, key=lambda path: path.cost - path.neural_cost)
    settled = {Place(word.start, word.end, word.text) for word in conversion.words(unscored_best)}
    paths = [best, *sorted(rest, key=lambda path: path.cost)]
    return Explanation(conversion.keys, tuple(_explained(conversion, p, settled) for p in paths))


def _explained(conversion: Conversion, path: Path, settled: set[Place]) -> ExplainedPath:
    words = conversion.words(path)
    places = [Place(word.start, word.end, word.text) for word in words]
    spans = path.pieces[["text_start", "text_end"]].tolist()
    costs = dict(zip(spans, path.pieces[_COST_FIELDS].tolist(), strict=True)).values()
    share = path.neural_cost / max(len(set(places) - settled), 1)
    edges = (
        Edge(place, word.reading, Costs._make((*own, 0.0 if place in settled else share)))
        for place, word, own in zip(places, words, costs, strict=True)
    )
    return ExplainedPath(path.text, path.cost, tuple(edges))
