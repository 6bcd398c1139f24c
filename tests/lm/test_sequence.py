from itertools import pairwise, product

import numpy as np
import pycrfsuite
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qiaopin.lm.sequence.crf import CrfLoss, train_crf
from qiaopin.lm.sequence.features import Examples, number_features
from qiaopin.lm.sequence.forward_backward import forward, forward_backward
from qiaopin.lm.sequence.key_table import key_table, look_up_all
from qiaopin.lm.sequence.packed_scores import STEPS_PER_NAT, pack, unpack
from qiaopin.lm.sequence.string_table import code_points, find_strings, pack_strings, string_table
from qiaopin.lm.sequence.viterbi import slack_of, viterbi


def every_path(scores, transitions):
    return {
        path: scores[range(len(path)), path].sum()
        + sum(transitions[step] for step in pairwise(path))
        for path in product(range(len(transitions)), repeat=len(scores))
    }


def random_chain(seed):
    chance = np.random.default_rng(seed)
    length, width = chance.integers(1, 5), chance.integers(2, 6)
    scores, transitions = (
        3 * chance.normal(size=(length, width)),
        chance.normal(size=(width, width)),
    )
    if seed % 2:
        scores[0, 1] = transitions[0, 1] = -np.inf
    return scores, transitions


def marginals_of(scores, transitions):
    marginals, pairs = np.empty_like(scores), np.empty_like(transitions)
    width = len(transitions)
    return (
        forward_backward(np.exp(scores), np.exp(transitions), width, marginals, pairs),
        marginals,
        pairs,
    )


@pytest.mark.parametrize("seed", range(30))
def test_viterbi_finds_the_best_of_all_paths(seed):
    scores, transitions = random_chain(seed)
    paths = every_path(scores, transitions)
    for slack in None, slack_of(transitions):
        labels = np.empty(len(scores), np.int32)
        total = viterbi(scores.copy(), transitions, len(transitions), labels, slack)
        assert tuple(labels) == max(paths, key=paths.get)
        assert total == pytest.approx(max(paths.values()))


@pytest.mark.parametrize("width", [7, 8, 9, 16, 19])
def test_viterbi_over_many_labels_finds_the_best_of_all_paths(width):
    chance = np.random.default_rng(width)
    scores, transitions = chance.normal(size=(3, width)), chance.normal(size=(width, width)) - 5
    scores[1, 0] = transitions[:, 1] = -np.inf
    paths, labels = every_path(scores, transitions), np.empty(3, np.int32)
    assert viterbi(scores, transitions, width, labels, None) == pytest.approx(max(paths.values()))
    assert tuple(labels) == max(paths, key=paths.get)


@pytest.mark.parametrize("seed", range(20))
def test_forward_backward_sums_all_paths(seed):
    scores, transitions = random_chain(seed)
    paths = every_path(scores, transitions)
    log_mass = np.logaddexp.reduce(list(paths.values()))
    marginals, pairs = np.zeros_like(scores), np.zeros_like(transitions)
    for path, score in paths.items():
        marginals[range(len(path)), path] += np.exp(score - log_mass)
        for step in pairwise(path):
            pairs[step] += np.exp(score - log_mass)
    for found, wanted in zip(
        marginals_of(scores, transitions), (log_mass, marginals, pairs), strict=True
    ):
        np.testing.assert_allclose(found, wanted, atol=1e-12)


def test_a_million_steps_do_not_underflow():
    scores = np.full((1_000_000, 2), np.log(0.01))
    log_mass, marginals, _ = marginals_of(scores, np.log(np.full((2, 2), 0.5)))
    assert log_mass == pytest.approx(1e6 * np.log(0.01) + np.log(2))
    np.testing.assert_allclose(marginals, 0.5)


def test_an_impossible_sequence_has_no_mass():
    assert forward(np.eye(2), np.eye(2), 2, np.empty((2, 2))) == -np.inf


def random_examples(width):
    chance = np.random.default_rng(width)
    labels = chance.integers(width, size=120).astype(np.int32)
    keys = (labels[:, None] + chance.integers(3, size=(120, 2))) * 2 + [0, 1]
    features, _ = number_features(np.repeat(np.arange(120), 2), keys.ravel(), 120)
    return Examples(features, labels, width, np.arange(0, 121, 6), np.ones(20))


@pytest.mark.parametrize("width", [4, 7])
def test_the_gradient_matches_finite_differences(width):
    examples = random_examples(width)._replace(importance=np.linspace(0.5, 2, 20))
    loss = CrfLoss(examples, l2=0.5, common_from=10)
    point = np.random.default_rng(0).normal(0, 0.5, len(loss.curvature)).astype(np.float32)
    steps = 0.01 * np.eye(len(point), dtype=np.float32)
    measured = [(loss(point + step)[0] - loss(point - step)[0]) / 0.02 for step in steps]
    np.testing.assert_allclose(loss(point)[1], measured, atol=5e-3)


@pytest.mark.parametrize("width", [4, 7])
def test_training_agrees_with_crfsuite(tmp_path, width):
    examples = random_examples(width)
    rows = examples.features.ids.reshape(20, 6, 2)
    peer = pycrfsuite.Trainer(verbose=False)
    for ids, labels in zip(rows, examples.labels.reshape(20, 6), strict=True):
        peer.append(ids.astype(str).tolist(), labels.astype(str).tolist())
    peer.set_params({"c2": 0.5, "feature.possible_transitions": True, "delta": 1e-9})
    peer.train(str(tmp_path / "model"))
    tagger = pycrfsuite.Tagger()
    tagger.open(str(tmp_path / "model"))

    chain = train_crf(examples, l2=0.5, common_from=np.inf, max_steps=200, tolerance=0)
    for ids in rows:
        scores, labels = chain.weights[ids].sum(1).astype(float), np.empty(6, np.int32)
        _, marginals, _ = marginals_of(scores, chain.transitions)
        viterbi(scores, chain.transitions, width, labels, None)
        assert labels.astype(str).tolist() == tagger.tag(ids.astype(str).tolist())
        wanted = [
            [tagger.marginal(str(label), step) for label in range(width)] for step in range(6)
        ]
        np.testing.assert_allclose(marginals, wanted, atol=2e-3)


@given(st.lists(st.text("ab北", min_size=1, max_size=6), unique=True), st.text("ab北c"))
def test_every_occurrence_of_every_string_is_found(strings, text):
    matches = find_strings(string_table(pack_strings(strings)), code_points(text))
    assert sorted(matches.tolist()) == sorted(
        [start, len(string), value]
        for value, string in enumerate(strings, 1)
        for start in range(len(text))
        if text.startswith(string, start)
    )


def test_packed_scores_add_like_plain_ones():
    steps = np.random.default_rng(0).integers(-500, 501, (60, 6)).astype(np.int16)
    packed = pack(steps).sum(0)
    found = [unpack(packed[label // 4], label % 4) for label in range(6)]
    assert found == (steps.sum(0) / STEPS_PER_NAT).tolist()


@pytest.mark.parametrize("count", [0, 1, 127, 128, 129, 1000])
def test_many_look_ups_at_once_agree_with_a_dict(count):
    chance = np.random.default_rng(count)
    keys = chance.integers(0, 2**64, 2 * count, np.uint64)
    known = {int(key): value for value, key in enumerate(keys[::2], 1)}
    values = keys.copy()
    look_up_all(key_table(keys[::2].copy(), np.arange(1, count + 1)), values)
    assert values.tolist() == [known.get(key, 0) for key in keys.tolist()]
