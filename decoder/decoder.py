"""From keys to paths. Reusing the last request's lattice changes speed, never results."""

import math
from collections.abc import Iterator
from os.path import commonprefix
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qiaopin.data.syllables import SYLLABLES, Reading
from qiaopin.decoder import style_mixture
from qiaopin.decoder.lattice import LITERAL_ROOM, MAX_KEYS, STEP, Beam, new_lattice
from qiaopin.decoder.model import Model
from qiaopin.decoder.readout import Ending, best_paths, leading_words, new_readout
from qiaopin.decoder.search import fill_columns
from qiaopin.decoder.spelling_table import Kind, SpellingTable
from qiaopin.decoder.syllable_graph import (
    COLUMNS_PER_KEY,
    UNFINISHED,
    Literals,
    Step,
    SyllableGraph,
    column_offset,
)
from qiaopin.decoder.user_layer import UserLayer, empty_layer
from qiaopin.lm.ngram.table import NO_PAIR, step
from qiaopin.lm.ngram.vocabulary import END, START, cut
from qiaopin.lm.trie import code_points, text_of

MAX_PATHS = 16
_STYLE_CHARACTERS = 60  # that tell whether the context is in the user's usual style
_SLIP = int(Kind.SLIP)
_DOUBTFUL_WORDS = 5
_CONTEXT_CHARACTERS = 12  # enough to cut the last two words reliably


class Path(NamedTuple):
    text: str
    cost: float
    pieces: NDArray[np.void]  # readout.PIECE; their text offsets count from pieces[0]'s
    neural_cost: float = 0.0  # the part of `cost` that rescoring added


class LeadingWord(NamedTuple):
    text: str
    reading: Reading
    end: int  # key offset


def _has_slip(path: Path) -> bool:
    return _SLIP in path.pieces["kind"].tolist()


class Decoder:
    def __init__(
        self,
        model: Model,
        spellings: SpellingTable,
        literals: Literals | None = None,
        beam: Beam | None = None,
    ) -> None:
        self.model = model
        self.ending = Ending()
        self._beam = beam or Beam()
        self._lattice = new_lattice(self._beam)
        self._readout = new_readout(MAX_PATHS)
        self._graph = SyllableGraph(spellings, literals)
        self._context: str | None = None
        self._leading: dict[tuple[int, int], NDArray[np.void]] = {}  # by range of columns
        self.use_layer(empty_layer())

    def use_layer(self, layer: UserLayer) -> None:
        self._lexicons = (self.model.lexicon, layer.dictionary, layer.learned)
        self._habits = self._usual_habits = layer.habits
        self._context = None

    def history(self, context: str) -> tuple[int, int]:
        """The last word of `context`, and its n-gram pair."""
        last, pair = START, NO_PAIR
        for word in cut(self.model.cutter, context[-_CONTEXT_CHARACTERS:])[0][-2:].tolist():
            if word == END:
                last, pair = START, NO_PAIR
            else:
                last, pair = word, step(self.model.ngrams, last, pair, word)[1]
        return last, pair

    def search(self, keys: str, context: str = "") -> None:
        """Fill the lattice for at most MAX_KEYS keys."""
        if len(keys) > MAX_KEYS:
            raise ValueError(f"more than {MAX_KEYS} keys")
        graph = self._graph
        if context != self._context:
            self._begin(context)
        if not keys.startswith(graph.keys):
            graph.cut_back(len(commonprefix([keys, graph.keys])))  # noqa: RUF071
            self._leading.clear()
        kept = len(graph.keys)
        if kept == len(keys):
            return
        steps = [row for key in keys[kept:] for row in self._rows(graph.add_key(key))]
        fill_columns(
            self._lattice,
            self._beam,
            self._lexicons,
            self.model.ngrams,
            self._habits,
            graph.spellings.costs,
            np.array(steps, STEP),
            COLUMNS_PER_KEY * kept + 1,
            COLUMNS_PER_KEY * len(keys),
        )

    def paths(self, count: int, margin: float, column: int | None = None) -> list[Path]:
        """The best paths over all the keys, or up to an earlier key's column."""
        last = self._graph.last_column() if column is None else column
        if not last:
            return []
        out, is_mixed = self._readout, self._habits.is_in_doubt
        found = best_paths(
            self._lattice,
            self._lexicons,
            self.model.ngrams,
            self.ending,
            last,
            min(max(count, style_mixture.PATHS * is_mixed), MAX_PATHS),
            margin + style_mixture.SLACK * is_mixed,
            out,
        )
        if is_mixed:
            style_mixture.mix_styles(self._lattice, self.model.ngrams, self._habits, out, found)
        ranked = sorted(enumerate(out.ranked[:found].tolist()), key=lambda item: item[1][1])
        return [
            Path(text_of(out.text[n, text_start:]), cost, out.pieces[n, first_piece:].copy())
            for n, (_, cost, _, _, _, first_piece, text_start) in ranked[:count]
            if cost <= ranked[0][1][1] + margin
        ]

    def uncorrected(self, paths: list[Path]) -> list[Path]:
        """Valid pinyin is never corrected away: put the best path that has no slip first."""
        if self._graph.is_standard() and paths and _has_slip(paths[0]):
            for path in paths + self.paths(MAX_PATHS, math.inf):
                if not _has_slip(path):
                    return [path, *(other for other in paths if other.text != path.text)]
        return paths

    def leading_words(self, best: Path | None) -> Iterator[LeadingWord]:
        """Words for the start of the keys: the longest first, and of those the likeliest.

        They end where the best path or valid pinyin cuts the keys. A doubtful cut gives only its
        first few until the others have had their turn. Valid until the next search.
        """
        last = self._graph.last_column()
        leads = self._lattice.columns["leads"][: last + 1].nonzero()[0].tolist()
        cuts = best.pieces["column"].tolist() if best else []
        kinds = best.pieces["kind"].tolist() if best else []
        sure_cuts = cuts[: kinds.index(_SLIP)] if _SLIP in kinds else [*cuts, last]
        ends = {last if column == last + UNFINISHED else column for column in leads}
        postponed = []
        for column in sorted(ends, reverse=True):
            if column == last or column in cuts or self._graph.is_valid_cut(column):
                words = self._leading_words(column + UNFINISHED * (column == last), column)
                count = len(words) if column in sure_cuts else _DOUBTFUL_WORDS
                yield from self._spelt_out(words[:count])
                postponed.append(words[count:])
        for words in postponed:
            yield from self._spelt_out(words)

    def _spelt_out(self, words: NDArray[np.void]) -> Iterator[LeadingWord]:
        for index in range(len(words)):
            _, end, prefix, tier, text_start, text_end = words.item(index)
            text = text_of(self._lexicons[tier].text[text_start:text_end])
            yield LeadingWord(text, self._reading(end, prefix, tier), column_offset(end))

    def _begin(self, context: str) -> None:
        self._context = context
        if len(self._habits.words):
            self._habits = self._usual_habits.after(
                cut(self.model.cutter, context[-_STYLE_CHARACTERS:])[0]
            )
        self._graph.cut_back(0)
        self._leading.clear()
        self._lattice.columns[0] = (0, 1, 0.0, False)
        self._lattice.states[0, 0] = (*self.history(context), 0.0, 1)

    def _rows(self, steps: list[Step]) -> Iterator[tuple[float, ...]]:
        start = LITERAL_ROOM * len(self._graph.keys)
        room_end = start + LITERAL_ROOM
        for source, target, group, text in steps:
            if not text:
                yield (source, target, *group)
            elif start + len(text) <= room_end:
                self._lattice.literals[start : start + len(text)] = code_points(text)
                yield (source, target, group.kind, 0, start, start + len(text), group.cost)
                start += len(text)

    def _leading_words(self, first: int, last: int) -> NDArray[np.void]:
        if (first, last) not in self._leading:
            out = self._readout.leading
            count = leading_words(
                self._lattice,
                self._lexicons,
                self.model.ngrams,
                self._habits,
                first,
                last,
                first < last,
                out,
            )
            words = out[:count]
            self._leading[first, last] = words.take(words["cost"].argsort(kind="stable"))
        return self._leading[first, last]

    def _reading(self, column: int, place: int, tier: int) -> Reading:
        reading: list[str] = []
        while place >= 0:
            node, _, _, _, _, column, place, *_ = self._lattice.prefixes.item(column, place)
            reading.append(SYLLABLES[self._lexicons[tier].nodes.item(node)[0]])
        return tuple(reversed(reading))
