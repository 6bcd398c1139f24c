"""The user's documents, gathered and cut into words."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qiaopin.data.dictionaries.codes import HANZI
from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.data.progress import Progress
from qiaopin.data.prose import document_files, paragraphs
from qiaopin.data.user_store.style import DIGEST_BYTES, Pair
from qiaopin.decoder.model import Model
from qiaopin.lm.ngram.new_words import find_new_words
from qiaopin.lm.ngram.vocabulary import END, MARKERS, START, UNKNOWN, cut
from qiaopin.lm.trie import code_points, offsets, text_of

MAX_CHARACTERS = 50_000_000

# A long paragraph goes in pieces, so that even a text without line breaks has a part to hold out.
_PIECE = re.compile(r".{1,400}(?:$|[。！？!?]+[”’」』）]*)|.{1,400}")
_HANZI = re.compile(f"[{HANZI}]")
_NEVER_INSIDE = "的了是在与及或也都就很还又把被给让我你他她它们这那吗呢吧啊呀着该但"
_NEVER_AT_AN_END = "和才对从向个哦啦嘛过不没有说到去要会能为用上下里中得"
_MOST_REPEATS = 3  # of a paragraph in one file; more is boilerplate


class Writings(NamedTuple):
    pieces: dict[bytes, str]  # paragraphs or parts of them that are new to us, by digest
    repeated: int  # characters that had been counted before
    skipped: list[str]  # why a file in a folder could not be read


class Tokens(NamedTuple):
    words: NDArray[np.int32]  # ids; those past the model's are places in `own_words`
    piece: NDArray[np.intp]  # per token; which piece it is in
    own_words: list[str]


def gather(paths: Sequence[Path], counted: set[bytes], progress: Progress) -> Writings:
    files = list(document_files(paths))
    pieces: dict[bytes, str] = {}
    size = repeated = 0
    skipped = []
    for done, (file, is_named) in enumerate(files):
        progress(_("Reading documents"), done, len(files))
        own: list[str] = []
        try:
            for paragraph in paragraphs(file):
                if (size := size + len(paragraph)) > MAX_CHARACTERS:
                    break
                own += filter(_HANZI.search, _PIECE.findall(paragraph.strip()))
        except (QiaopinError, OSError) as error:
            if is_named:
                raise
            skipped.append(str(error))
            continue
        if size > MAX_CHARACTERS:
            message = _("Retraining takes up to {limit:,} characters at a time.")
            raise QiaopinError(message.format(limit=MAX_CHARACTERS))
        for piece, times in Counter(own).items():
            digest = hashlib.blake2b(piece.encode(), digest_size=DIGEST_BYTES).digest()
            if digest in counted:
                repeated += len(piece)
            else:
                pieces[digest] = "\n".join([piece] * min(times, _MOST_REPEATS))
    return Writings(pieces, repeated, skipped)


def tokens_of(model: Model, pieces: Sequence[str], is_trusted: NDArray[np.bool_]) -> Tokens:
    """Cut the pieces, with the new words that the trusted ones show as single tokens."""
    text = "\n" + "\n".join(pieces) + "\n"
    words, ends = cut(model.cutter, text)
    words = words.copy()
    piece = offsets([len(piece) + 1 for piece in pieces]).searchsorted(ends - 2, "right") - 1
    piece = piece.clip(0, len(pieces) - 1)
    sizes = np.diff(model.words.first)[words]
    alone = np.where(sizes == 1, code_points(text)[ends - 1], 0)
    is_apart = (words < len(MARKERS)) | np.isin(alone, code_points(_NEVER_INSIDE))
    sizes[is_apart | ~is_trusted[piece]] = 0
    may_border = (sizes > 0) & ~np.isin(alone, code_points(_NEVER_AT_AN_END))
    own_words: dict[str, int] = {}
    is_kept = np.ones(len(words), bool)
    for uses in find_new_words(model.ngrams, words.copy(), sizes, may_border):
        start, end = uses[0]
        word = "".join(map(model.word_text, words[start:end]))
        # It may span what `cut` skipped, such as a space.
        if word in text[ends[start] - sizes[start] : ends[end - 1]]:
            words[uses[:, 0]] = own_words.setdefault(word, model.size + len(own_words))
            is_kept[uses[:, :1] + np.arange(1, end - start)] = False
    return Tokens(words[is_kept], piece[is_kept], list(own_words))


def count_pairs(model: Model, tokens: Tokens, is_counted: NDArray[np.bool_]) -> list[Pair]:
    """How often each word follows each other in the counted pieces."""
    firsts = np.where(tokens.words[:-1] == END, START, tokens.words[:-1]).astype(np.int64)
    seconds = tokens.words[1:]
    # Typing never chooses punctuation, so only what follows it is of use.
    is_used = is_counted[tokens.piece[1:]] & (seconds >= len(MARKERS)) & (firsts != UNKNOWN)
    pairs, counts = np.unique_counts((firsts << 32 | seconds)[is_used])
    used = np.union1d(tokens.words[tokens.words < model.size], [START])
    spans = zip(model.words.first[used].tolist(), model.words.first[used + 1].tolist(), strict=True)
    vocabulary = text_of(model.words.symbols)
    texts = np.empty(model.size + len(tokens.own_words), object)
    texts[used] = [vocabulary[start:end] for start, end in spans]
    texts[model.size :] = tokens.own_words
    return list(zip(texts[pairs >> 32], texts[pairs & 0xFFFFFFFF], counts.tolist(), strict=True))
