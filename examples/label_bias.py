"""Label bias, after Lafferty, McCallum and Pereira (2001): telling "rib" from the rarer "rob".

Each word has its own chain of labels, and a letter is sometimes misread. An MEMM must choose a
chain at the "r". From then on each label has one successor, which gets all of that step's
probability whatever the letter is. A CRF normalises over whole paths, so the "o" can still object.
"""

import numpy as np

from qiaopin.decoder.text.scored import best_labels
from qiaopin.lm.sequence.crf import train_crf
from qiaopin.lm.sequence.features import Examples, Features
from qiaopin.lm.sequence.maxent import normalise_locally, train_memm

LETTERS = "riob"
WORDS = ["rib", "rob"]
SPELLINGS = np.array([[LETTERS.index(letter) for letter in word] for word in WORDS], np.int32)
CHAINS = np.array([[0, 1, 4], [2, 3, 4]], np.int32)


def noisy_words(count, chance):
    """Which word each is, and its letters as they were read."""
    words = (chance.random(count) < 0.3).astype(int)
    misread = chance.integers(len(LETTERS), size=(count, 3), dtype=np.int32)
    return words, np.where(chance.random((count, 3)) < 0.1, misread, SPELLINGS[words])


def read(letters, chain, is_memm):
    scores = chain.weights[letters].astype(float)
    if is_memm:
        normalise_locally(scores, chain.transitions)
    return int(best_labels(scores, chain.transitions)[1] == CHAINS[1, 1])


chance = np.random.default_rng(0)
words, letters = noisy_words(2000, chance)
examples = Examples(
    Features(np.arange(letters.size + 1), letters.ravel(), len(LETTERS)),  # only its own letter
    labels=CHAINS[words].ravel(),
    label_count=5,
    first_position=np.arange(0, letters.size + 1, 3),
    importance=np.ones(len(words)),
)
words, letters = noisy_words(1000, chance)
for name, chain in ("MEMM", train_memm(examples)), ("CRF", train_crf(examples)):
    wrong = np.mean([read(row, chain, name == "MEMM") for row in letters] != words)
    answer = WORDS[read(SPELLINGS[1], chain, name == "MEMM")]
    print(f"{name} reads rob as {answer}, and gets {wrong:.0%} of new words wrong")
