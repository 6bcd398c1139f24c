"""From text files to a typing store that holds a network beside its n-grams."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.data.model_store import read_words
from qiaopin.data.network_store import add_network
from qiaopin.data.progress import Progress, silent
from qiaopin.data.text_files import read_lines
from qiaopin.lm.neural.descent import Design, fit
from qiaopin.lm.neural.network import Rows
from qiaopin.lm.ngram.arpa import is_arpa
from qiaopin.lm.ngram.counting import chunks_of
from qiaopin.lm.ngram.training import Recipe, train_ngrams
from qiaopin.lm.ngram.vocabulary import END, MARKERS, Cutter, build_cutter, cut
from qiaopin.lm.ngram.word_list import WordList

MAX_WORDS = 100_000_000  # of text; each takes about 30 bytes of memory

_LEAST_COUNT = 2  # rarer words teach the network what an unlisted word is like


def train_neural(
    output: Path, word_list: WordList, recipe: Recipe, design: Design, progress: Progress = silent
) -> None:
    """The n-grams find the paths that the network then judges. ARPA models go only into them."""
    cutter = build_cutter(word_list.words, word_list.costs)
    parts = [([f for f in part.files if not is_arpa(f)], part.weight) for part in recipe.parts]
    texts = [(_words_of(files, cutter, progress), share) for files, share in parts if files]
    if not texts:
        raise QiaopinError(_("The neural model needs text to train on, not only ARPA models."))
    counts = np.sum(
        [np.bincount(text, minlength=len(word_list.words)) for text, _share in texts], 0
    )
    ranked = len(MARKERS) + np.argsort(-counts[len(MARKERS) :], kind="stable")[: design.max_words]
    listed = np.append(np.arange(len(MARKERS)), ranked[counts[ranked] >= _LEAST_COUNT])
    rows = np.full(len(word_list.words), len(listed), np.int32)
    rows[listed] = np.arange(len(listed))

    draft = output.with_name(output.name + ".ngrams")
    try:
        train_ngrams(draft, word_list, recipe, progress)
        new_ids = {row.text: row.id for row in read_words(draft)}
        words = np.array([new_ids[word_list.words[word]] for word in listed.tolist()], np.int32)
        network = fit(words, [(rows[text], share) for text, share in texts], design, progress)
        add_network(draft, network._asdict())
        draft.replace(output)
    finally:
        draft.unlink(missing_ok=True)


def _words_of(files: Sequence[Path], cutter: Cutter, progress: Progress) -> Rows:
    pieces, count = [np.array([END], np.int32)], 0
    for chunk in chunks_of(line for file in files for line in read_lines(file)):
        pieces.append(cut(cutter, chunk)[0])
        count += len(pieces[-1])
        progress(_("Cutting the text into words"), count, 0)
        if count > MAX_WORDS:
            message = _("The neural model takes {limit:,} words of text at most.")
            raise QiaopinError(message.format(limit=MAX_WORDS))
    words = np.concatenate(pieces)
    if words.max() < len(MARKERS):
        raise QiaopinError(_("There is no Chinese text in {file}.").format(file=files[0]))
    return words[1:].compress((words[1:] != END) | (words[:-1] != END))  # no empty sentences
