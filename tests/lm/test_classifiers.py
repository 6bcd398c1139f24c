import sys
from itertools import islice, product

import numpy as np
import pytest
from nltk.classify import maxent as nltk_maxent
from scipy.special import log_softmax, softmax
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from qiaopin import QiaopinError
from qiaopin.decoder.text.scored import best_labels
from qiaopin.decoder.text.segmenter import label_marginals
from qiaopin.lm.sequence import svm
from qiaopin.lm.sequence.features import Examples, number_features
from qiaopin.lm.sequence.maxent import normalise_locally, scale, train_maxent, train_memm
from qiaopin.lm.sequence.sparse import matrix_of


def random_examples(seed, count=300, total=12):
    """Positions have different numbers of features, and some have one twice."""
    chance = np.random.default_rng(seed)
    positions = np.repeat(np.arange(count), chance.integers(1, 6, count))
    features, _keys = number_features(positions, chance.integers(total, size=len(positions)), count)
    scores = dense(features) @ chance.normal(size=(features.total, 3))
    labels = (scores + 2 * chance.gumbel(size=scores.shape)).argmax(1).astype(np.int32)
    return Examples(features, labels, 3, np.arange(0, count + 1, 5), np.ones(count // 5))


def dense(features):
    return matrix_of(features, float).toarray()


def regression(inputs, labels, l2):
    return LogisticRegression(C=0.5 / l2, fit_intercept=False, tol=1e-9).fit(inputs, labels)


def test_maxent_agrees_with_logistic_regression():
    examples = random_examples(0)
    inputs, chain = dense(examples.features), train_maxent(examples, l2=0.5)
    wanted = regression(inputs, examples.labels, 0.5).predict_proba(inputs)
    np.testing.assert_allclose(softmax(inputs @ chain.weights, 1), wanted, atol=0.01)
    assert not chain.transitions.any()


@pytest.mark.parametrize("improved", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_scaling_never_lowers_the_likelihood(improved, seed):
    examples = random_examples(seed, total=200)
    examples = examples._replace(importance=np.random.default_rng(seed).uniform(0.5, 3, 60))
    history = [likelihood for likelihood, _weights in islice(scale(examples, improved), 40)]
    assert np.diff(history).min() > 0


@pytest.mark.parametrize("improved", [False, True])
def test_scaling_reaches_the_likeliest_model(improved):
    examples = random_examples(1)
    inputs, (_likelihood, weights) = dense(examples.features), step(examples, improved, 400)
    wanted = regression(inputs, examples.labels, 1e-8).predict_proba(inputs)
    np.testing.assert_allclose(softmax(inputs @ weights, 1), wanted, atol=0.002)


def step(examples, improved, number):
    return next(islice(scale(examples, improved), number, None))


def test_improved_scaling_takes_nltks_steps_and_outruns_gis():
    examples = random_examples(2, count=60)
    first, ids, _total = examples.features
    positions = np.repeat(np.arange(60), np.diff(first))
    examples = examples._replace(
        features=number_features(*np.unique([positions, ids], axis=1), 60)[0]
    )
    inputs = dense(examples.features)
    rows = [dict.fromkeys(np.flatnonzero(row).tolist(), True) for row in inputs]
    pairs = list(zip(rows, examples.labels.tolist(), strict=True))
    peer = nltk_maxent.train_maxent_classifier_with_iis(pairs, trace=0, max_iter=4)
    wanted = [[peer.prob_classify(row).prob(label) for label in range(3)] for row in rows]
    likelihood, weights = step(examples, True, 3)  # NLTK counts the start as a step
    np.testing.assert_allclose(softmax(inputs @ weights, 1), wanted, atol=1e-4)
    assert likelihood > step(examples, False, 3)[0]


def test_the_memm_is_logistic_regression_on_the_label_before():
    examples = random_examples(3)
    previous = np.eye(3)[np.roll(examples.labels, 1)]
    previous[::5] = 0
    inputs, chain = np.hstack((dense(examples.features), previous)), train_memm(examples, l2=0.5)
    wanted = regression(inputs, examples.labels, 0.5).predict_proba(inputs)
    np.testing.assert_allclose(softmax(inputs @ np.vstack(chain), 1), wanted, atol=0.02)


@pytest.mark.parametrize("seed", range(8))
def test_memm_decoding_agrees_with_trying_every_path(seed):
    chance = np.random.default_rng(seed)
    scores, transitions = 2 * chance.normal(size=(4, 3)), 2 * chance.normal(size=(3, 3))
    paths = {
        path: log_softmax(scores[0])[path[0]]
        + sum(log_softmax(scores[t] + transitions[path[t - 1]])[path[t]] for t in range(1, 4))
        for path in product(range(3), repeat=4)
    }
    normalise_locally(scores, transitions)
    assert tuple(best_labels(scores.copy(), transitions)) == max(paths, key=paths.get)
    wanted = [sum(np.exp(total) for path, total in paths.items() if path[2] == n) for n in range(3)]
    assert label_marginals(scores, transitions)[2] == pytest.approx(wanted)


@pytest.mark.parametrize("kernel", svm.KERNELS)
def test_a_kernel_svm_scores_as_scikit_learn_does(kernel, monkeypatch):
    monkeypatch.setattr(svm, "_CELLS_AT_ONCE", 5000)
    examples, new = random_examples(4), random_examples(5).features
    model = svm.train_kernel_svm(examples, kernel)
    model = svm.KernelSvm.from_arrays(model.to_arrays("x"), "x", kernel, (12, 3))
    peer = SVC(C=10, kernel=kernel, degree=2, gamma=model.gamma, coef0=1, tol=0.01)
    for label, scores in enumerate(model.scores(new).T / svm.NATS_PER_MARGIN):
        peer.fit(dense(examples.features), examples.labels == label)
        np.testing.assert_allclose(scores, peer.decision_function(dense(new)), atol=0.05)


def test_only_a_kernel_learns_exclusive_or():
    features, _keys = number_features(np.arange(8) // 2, np.array([0, 2, 0, 3, 1, 2, 1, 3]), 4)
    examples = Examples(
        features, np.array([0, 1, 1, 0], np.int32), 2, np.arange(5), np.full(4, 9.0)
    )
    for kernel in svm.KERNELS:
        scores = svm.train_kernel_svm(examples, kernel).scores(features)
        assert scores.argmax(1).tolist() == [0, 1, 1, 0]
    linear = dense(features) @ svm.train_linear_svm(examples).weights
    assert linear.argmax(1).tolist() != [0, 1, 1, 0]


def test_an_svm_says_what_it_lacks_or_cannot_take(monkeypatch):
    monkeypatch.setattr(svm, "MAX_KERNEL_POSITIONS", 100)
    with pytest.raises(QiaopinError, match="100 characters at most"):
        svm.train_kernel_svm(random_examples(0), "rbf")
    monkeypatch.setitem(sys.modules, "sklearn", None)
    with pytest.raises(QiaopinError, match="needs scikit-learn"):
        svm.train_linear_svm(random_examples(0))
