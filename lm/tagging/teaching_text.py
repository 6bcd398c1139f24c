"""Which sentences of a corpus are worth the teacher's time."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from qiaopin.data.text_files import read_lines

# Characters a round, by the start of a file's name. A genre's files share its part equally.
GENRE_SHARES = {
    "news-crud": 11_000,
    "news": 4_000,
    "wiki": 10_000,
    "sentences": 4_000,
    "forum": 6_000,
    "chat-lccc": 3_500,
    "chat": 4_500,
    "spoken": 2_400,
    "questions": 1_500,
    "tech": 1_200,
    "": 2_000,
}
LINES_PER_FILE = 120_000
MIN_NOVELTY = 0.3  # share of a sentence's hanzi pairs that were seen less than twice

_SENTENCE = re.compile(r"[^。！？]+[。！？]*[”」』）]?")
_HANZI_PAIRS = re.compile(r"(?=([一-鿿]{2}))")
_LENGTHS = range(4, 140)


def teaching_rounds(files: Sequence[Path]) -> Iterator[list[str]]:
    """Lists of sentences, each with every genre in its share, so that any number of them will do.

    Sentences that say nothing new are passed over.
    """
    genres = {file: next(filter(file.name.startswith, GENRE_SHARES)) for file in sorted(files)}
    sizes = Counter(genres.values())
    sources = {file: _shuffled_sentences(file) for file in genres}
    seen: Counter[str] = Counter()
    while True:
        chosen = []
        for file, genre in genres.items():
            room = GENRE_SHARES[genre] // sizes[genre]
            while room > 0 and (sentence := next(sources[file], None)):
                pairs = _HANZI_PAIRS.findall(sentence)
                novel = sum(seen[pair] < 2 for pair in pairs)
                if 3 * len(pairs) > len(sentence) and novel >= MIN_NOVELTY * len(pairs):
                    seen.update(pairs)
                    chosen.append(sentence)
                    room -= len(sentence)
        if not chosen:
            return
        yield chosen


def _shuffled_sentences(file: Path) -> Iterator[str]:
    lines = list(islice(read_lines(file), LINES_PER_FILE))
    random.Random(0).shuffle(lines)
    for line in lines:
        yield from (text for text in _SENTENCE.findall(line) if len(text.strip()) in _LENGTHS)
