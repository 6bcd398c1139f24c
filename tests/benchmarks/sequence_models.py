"""The sequence models beside hmmlearn, NLTK and python-crfsuite, in one run.

    python tests/benchmarks/sequence_models.py --treebank FOLDER --text FILE [--only PART]...

FOLDER holds gsd-train.tsv and gsd-dev.tsv. Times are CPU time, with compiled code loaded.
"""

import argparse
import logging
import math
import tempfile
import time
from functools import partial
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
from text_tool import best_time

from qiaopin import HMM
from qiaopin.data.text_files import read_lines
from qiaopin.data.treebanks import read_treebank

# States, symbols, sequences and the steps in each.
HMM_SIZES = [
    (2, 6, 1, 1_000_000),
    (4, 4000, 5000, 30),
    (16, 100, 1, 100_000),
    (31, 100, 1, 30_000),
    (64, 500, 10, 1000),
]
BAUM_WELCH_STEPS = 3
NGRAM_CHARACTERS = 500_000


def hmm(_options):
    """hmmlearn's time is that of the quicker of its two implementations."""
    print("HMM, ms: qiaopin, hmmlearn, ratio")
    for states, symbols, count, length in HMM_SIZES:
        model = HMM.random(states, symbols)
        rows = np.random.default_rng(0).integers(symbols, size=(count, length))
        print(f"  {states} states, {symbols} symbols, {count} x {length} steps")
        peers = [hmmlearn_jobs(model, rows, way) for way in ("scaling", "log")]
        for name, job in own_jobs(model, rows).items():
            assert math.isclose(job(), peers[0][name](), rel_tol=1e-6), name
            own = best_time(job)
            peer = min(best_time(peers[0][name], 2), best_time(peers[1][name], 1))
            print(f"    {name:<12}{own * 1e3:9.1f}{peer * 1e3:9.1f}{own / peer:7.2f}", flush=True)


def own_jobs(model, rows):
    train = partial(model.baum_welch, rows, BAUM_WELCH_STEPS, -math.inf)
    return {
        "forward": lambda: sum(map(model.log_likelihood, rows)),
        "Viterbi": lambda: sum(model.viterbi(row).log_probability for row in rows),
        "Baum-Welch": lambda: train().log_likelihoods[-2],
    }


def hmmlearn_jobs(model, rows, implementation):
    from hmmlearn.hmm import CategoricalHMM

    logging.getLogger("hmmlearn").setLevel("ERROR")  # it finds the data too small for 64 states

    def peer():
        options = {"n_iter": BAUM_WELCH_STEPS, "tol": -math.inf, "init_params": ""}
        made = CategoricalHMM(len(model.states), implementation=implementation, **options)
        made.startprob_, made.transmat_ = model.start.copy(), model.transitions.copy()
        made.emissionprob_ = model.emissions.copy()
        return made

    data, ready = (rows.reshape(-1, 1), [rows.shape[1]] * len(rows)), peer()
    return {
        "forward": lambda: ready.score(*data),
        "Viterbi": lambda: ready.decode(*data)[0],
        "Baum-Welch": lambda: peer().fit(*data).monitor_.history[-1],
    }


def ngrams(options):
    """Both start from sentences of words. NLTK only counts; it smooths when it is asked."""
    from nltk.lm import KneserNeyInterpolated
    from nltk.lm.preprocessing import padded_everygram_pipeline

    from qiaopin.decoder.model import load_model
    from qiaopin.lm.ngram.counting import counts_by_order, tally, trigrams_of
    from qiaopin.lm.ngram.smoothing import SMOOTHINGS
    from qiaopin.lm.ngram.vocabulary import END, cut

    model = load_model()
    text = "\n".join(read_lines(options.text))[:NGRAM_CHARACTERS] + "\n"
    words = cut(model.cutter, text)[0]
    ends = np.flatnonzero(words == END).tolist()
    sentences = [list(map(model.word_text, words[a + 1 : b])) for a, b in pairwise([-1, *ends])]

    def train(smoothing):
        ids = {None: END}
        flat = [word for sentence in sentences for word in (*sentence, None)]
        ids |= {word: END + 1 + place for place, word in enumerate(set(flat) - {None})}
        numbered = np.fromiter(map(ids.__getitem__, flat), np.int32, len(flat))
        smoothing(counts_by_order(tally(trigrams_of(numbered)), 3), END + len(ids))

    peer = best_time(
        lambda: KneserNeyInterpolated(3).fit(*padded_everygram_pipeline(3, sentences)), 1
    )
    print(f"Trigrams of {len(words):,} words, s; times as fast as NLTK, which takes {peer:.2f}")
    for name, smoothing in SMOOTHINGS.items():
        own = best_time(partial(train, smoothing))
        print(f"  {name:<14}{own:7.3f}{peer / own:7.1f}", flush=True)


def crf(options):
    """Both learn from the same features with the same penalty, and are scored on gsd-dev."""
    from qiaopin.lm.sequence.crf import CrfLoss
    from qiaopin.lm.sequence.lbfgs import descend
    from qiaopin.lm.tagging import training

    train, dev = (read_treebank(options.treebank / f"gsd-{part}.tsv") for part in ("train", "dev"))
    lexicon = training.shipped_lexicon()
    text = training.tagged_text(train, lexicon)
    dev_text = training.tagged_text(dev, lexicon)._replace(vocabulary=text.vocabulary)
    assert dev_text.tags == text.tags
    print("CRF training until the F1 is python-crfsuite's after 60 steps: CPU s")
    for name, build in ("words", training.boundary_examples), ("tags", training.tag_examples):
        (examples, keys), held_out = build(text), build(dev_text)
        test = in_features_of(keys, *held_out)
        score = partial(word_f1 if name == "words" else accuracy, test.labels)
        peer_time, peer_labels = crfsuite_run(examples, test, options.scratch)
        loss = CrfLoss(examples, 0.1)
        loss(np.zeros_like(loss.curvature))  # compiles
        start = time.process_time()
        loss = CrfLoss(examples, 0.1)
        own_time, goal = 0.0, score(peer_labels)
        for steps, (_value, point) in enumerate(islice(descend(loss, loss.curvature), 200)):
            own_time += time.process_time() - start
            reached = f"{(f1 := score(labels_by(loss.chain(point), test))):.2f} in {steps} steps"
            if f1 >= goal:
                break
            start = time.process_time()
        print(
            f"  {name:<7}qiaopin {own_time:.2f} ({reached}),"
            f" python-crfsuite {peer_time:.2f} ({goal:.2f}), ratio {own_time / peer_time:.2f}",
            flush=True,
        )


def in_features_of(known, examples, keys):
    from qiaopin.lm.sequence.sparse import known_features

    first, ids, _total = examples.features
    return examples._replace(features=known_features(first, keys[ids], known))


def crfsuite_run(examples, test, scratch):
    import pycrfsuite

    def sequences(source):
        first, ids, _total = source.features
        for start, end in pairwise(source.first_position.tolist()):
            rows = [list(map(str, ids[a:b].tolist())) for a, b in pairwise(first[start : end + 1])]
            yield rows, list(map(str, source.labels[start:end].tolist()))

    trainer, tagger = pycrfsuite.Trainer(verbose=False), pycrfsuite.Tagger()
    for rows, labels in sequences(examples):
        trainer.append(rows, labels)
    trainer.set_params({"c2": 0.1, "max_iterations": 60, "feature.possible_transitions": True})
    seconds = best_time(lambda: trainer.train(str(scratch / "peer")), 1)
    tagger.open(str(scratch / "peer"))
    return seconds, np.array([int(n) for rows, _ in sequences(test) for n in tagger.tag(rows)])


def labels_by(chain, examples):
    from qiaopin.decoder.text.scored import best_labels
    from qiaopin.lm.sequence.sparse import matrix_of

    scores = (matrix_of(examples.features, np.float32) @ chain.weights).astype(float)
    bounds = pairwise(examples.first_position.tolist())
    return np.concatenate([best_labels(scores[a:b], chain.transitions) for a, b in bounds])


def accuracy(gold, found):
    """With the words given, it equals F1."""
    return 100 * np.mean(gold == found)


def word_f1(gold, found):
    """The line breaks around each sentence count as words, for both sides alike."""
    from qiaopin.lm.tagging.boundary_features import END

    one, other = (set(pairwise(np.flatnonzero(row >= END).tolist())) for row in (gold, found))
    return 200 * len(one & other) / (len(one) + len(other))


PARTS = {part.__name__: part for part in (hmm, ngrams, crf)}


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--treebank", type=Path, required=True)
    parser.add_argument("--text", type=Path, required=True)
    parser.add_argument("--only", action="append", choices=PARTS)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        options.scratch = Path(scratch)
        for name in options.only or PARTS:
            PARTS[name](options)


if __name__ == "__main__":
    main()
