"""A text that keeps changing, analysed a paragraph at a time so that only changes are redone."""

import csv
import io
from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from qiaopin.data.language import _
from qiaopin.data.progress import Progress, silent
from qiaopin.ime.text.passages import MAX_PASSAGE
from qiaopin.ime.text.tokens import Depth, Token
from qiaopin.ime.text.tool import TextTool
from qiaopin.ime.text.word_table import WordRow, count_words, word_table


class Paragraph(NamedTuple):
    text: str
    tokens: list[Token]  # all but whitespace
    disputes: dict[int, str]  # by a token's start: how the rival cuts the stretch that it is in


def analyse_paragraph(text: str, tool: TextTool, rival: TextTool | None = None) -> Paragraph:
    tokens = tool.tokens(text, Depth.PINYIN, confidence=True)
    disputes = find_disputes(tokens, rival.segment(text)) if rival else {}
    return Paragraph(text, [token for token in tokens if not token.text.isspace()], disputes)


def find_disputes(tokens: Iterable[Token], rival_words: Iterable[str]) -> dict[int, str]:
    """Both cut the same text. A stretch runs from one cut that they share to the next."""
    disputes: dict[int, str] = {}
    words, reached = iter(rival_words), 0
    starts: list[int] = []
    stretch: list[str] = []
    for token in tokens:
        starts.append(token.start)
        while reached < token.end:
            stretch.append(next(words))
            reached += len(stretch[-1])
        if reached == token.end:
            if len(starts) > 1 or len(stretch) > 1:
                disputes |= dict.fromkeys(starts, " / ".join(stretch))
            starts, stretch = [], []
    return disputes


class RunningCounts:
    """The word table of a text, whose counts follow it by adding and taking away paragraphs."""

    def __init__(self, tool: Callable[[], TextTool]) -> None:
        """`tool` is called where the counting is done, since it may have to load its models."""
        self._tool = tool
        self._paragraphs: Counter[str] = Counter()
        self._words: Counter[tuple[str, str]] = Counter()

    def table(self, paragraphs: list[str], progress: Progress = silent) -> list[WordRow]:
        """If `progress` cancels it, the next call goes on from where it stopped."""
        changes = Counter(paragraphs)
        changes.subtract(self._paragraphs)
        batches = list(_batches(changes))
        for done, (batch, times) in enumerate(batches):
            progress(_("Counting words"), done, len(batches))
            for word, count in count_words(self._tool().tag("\n".join(batch))).items():
                self._words[word] += times * count
            self._paragraphs.update(dict.fromkeys(batch, times))
        self._paragraphs, self._words = +self._paragraphs, +self._words
        return word_table(self._words)


def table_text(rows: Iterable[WordRow], separator: str) -> str:
    """For a spreadsheet, in which no word becomes a formula."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerow(["word", "tag", "count", "tf_idf"])
    for word, tag, count, tf_idf in rows:
        cells = (f"'{cell}" if cell.startswith(tuple("=+-@")) else cell for cell in (word, tag))
        writer.writerow([*cells, count, f"{tf_idf:.6f}"])
    return text.getvalue()


def _batches(changes: Counter[str]) -> Iterable[tuple[list[str], int]]:
    """Paragraphs that came or went equally often, about a passage of them at a time."""
    batches: dict[int, list[str]] = {}
    sizes: Counter[int] = Counter()
    for paragraph, times in changes.items():
        if times:
            batches.setdefault(times, []).append(paragraph)
            sizes[times] += len(paragraph)
            if sizes[times] > MAX_PASSAGE:
                del sizes[times]
                yield batches.pop(times), times
    yield from ((batch, times) for times, batch in batches.items())
