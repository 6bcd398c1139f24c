import math

import numpy as np
import pytest
from hmmlearn.hmm import CategoricalHMM
from nltk.probability import MLEProbDist
from nltk.tag.hmm import HiddenMarkovModelTrainer

from qiaopin import HMM, QiaopinError
from qiaopin.lm.sequence import hmm as hmm_module

COIN = HMM([1, 0], [[0.5, 0.5], [0, 1]], [[1, 0], [0, 1]], ["wet", "dry"], "WD")


def peer_of(model, **options):
    peer = CategoricalHMM(len(model.states), init_params="", **options)
    peer.startprob_, peer.transmat_, peer.emissionprob_ = (
        table.copy() for table in (model.start, model.transitions, model.emissions)
    )
    return peer


@pytest.mark.parametrize(("states", "length"), [(1, 5), (2, 1), (3, 3000), (9, 1024), (20, 50)])
def test_inference_agrees_with_hmmlearn(states, length):
    model = HMM.random(states, 50, seed=length)
    peer, observed = peer_of(model), np.random.default_rng(0).integers(50, size=length)
    assert model.log_likelihood(observed) == pytest.approx(peer.score(observed[:, None]))
    np.testing.assert_allclose(model.posteriors(observed), peer.predict_proba(observed[:, None]))
    total, path = peer.decode(observed[:, None])
    assert model.viterbi(observed).log_probability == pytest.approx(total)
    assert model.viterbi(observed.tolist()).states.tolist() == path.tolist()


@pytest.mark.parametrize("seed", range(4))
def test_baum_welch_agrees_with_hmmlearn_and_never_loses_likelihood(seed):
    chance, first = np.random.default_rng(seed), HMM.random(3, 4, seed)
    sequences = [chance.integers(4, size=length) for length in (1, 2, 40, 90)]
    model, history = first.baum_welch([*sequences, []], steps=12, tolerance=-math.inf)
    peer = peer_of(first, n_iter=12, tol=-math.inf)
    peer.fit(np.concatenate(sequences)[:, None], list(map(len, sequences)))
    assert history[:-1] == pytest.approx(list(peer.monitor_.history))
    assert history == sorted(history)
    assert history[-1] == pytest.approx(sum(map(model.log_likelihood, sequences)))
    np.testing.assert_allclose(model.transitions, peer.transmat_)
    np.testing.assert_allclose(model.emissions, peer.emissionprob_)


def test_a_million_steps_do_not_underflow():
    die = [0.1, 0.2, 0.7]
    model = HMM([0.5, 0.5], [[0.9, 0.1], [0.1, 0.9]], [die, die])
    observed = np.random.default_rng(0).integers(3, size=1_000_000)
    exact = np.log(die)[observed].sum()
    assert model.log_likelihood(observed) == pytest.approx(exact)
    best = exact + math.log(0.5) + 999_999 * math.log(0.9)
    assert model.viterbi(observed).log_probability == pytest.approx(best)
    assert np.abs(model.posteriors(observed) - 0.5).max() < 1e-6
    before, after = model.baum_welch([observed], steps=1).log_likelihoods
    assert exact == pytest.approx(before)
    assert before < after < 0


def test_counting_agrees_with_nltk():
    sequences = [HMM.random("xyz", "abcd", seed).sample(30, seed) for seed in range(8)]
    model = HMM.from_labelled(sequences, smoothing=0)
    peer = HiddenMarkovModelTrainer().train_supervised(sequences, lambda fd, _bins: MLEProbDist(fd))
    unlabelled = [(symbol, None) for symbol in "abdcab"]
    assert model.log_likelihood("abdcab") == pytest.approx(math.log(peer.probability(unlabelled)))
    assert model.viterbi("abdcab").states == peer.best_path("abdcab")


def test_smoothing_lets_an_unseen_symbol_through():
    model = HMM.from_labelled([[("the", "D"), ("dog", "N"), ("runs", "V")]])
    assert model.viterbi(["the", "cat", "runs"]).states == ["D", "N", "V"]


def test_empty_and_impossible_sequences():
    assert COIN.log_likelihood("") == 0
    assert COIN.viterbi([]) == ([], 0)
    assert COIN.posteriors([]).shape == (0, 2)
    assert COIN.log_likelihood("WDW") == -math.inf


def test_a_state_that_is_never_reached_gives_no_nan():
    model = COIN.baum_welch(["WWW"]).model
    assert model.emissions.tolist() == [[1, 0], [0.5, 0.5]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: COIN.viterbi("WDW"), "probability of 0"),
        (lambda: COIN.posteriors("D"), "probability of 0"),
        (lambda: COIN.baum_welch(["W", "D"]), "probability of 0"),
        (lambda: COIN.baum_welch([[]]), "no observations"),
        (lambda: COIN.viterbi("WX"), "'X' is not one of"),
        (lambda: HMM.random(2, 2).log_likelihood(np.array([0, -1])), "-1 is not one of"),
        (lambda: HMM.random(2, 2).log_likelihood(np.array([2])), "2 is not one of"),
        (lambda: HMM.random(2, 2).baum_welch([0, 1]), "one dimension"),
        (lambda: HMM.random(2, 2).viterbi(np.zeros((3, 1), int)), "one dimension"),
        (lambda: HMM.from_labelled([]), "no observations"),
        (lambda: HMM([1], [[1]], [[0.5, 0.6]]), "emissions must add up to 1"),
        (lambda: HMM([math.nan], [[1]], [[1]]), "start must be"),
        (lambda: HMM([0.5, 0.5], [[1]], [[1]]), "the same states"),
        (lambda: HMM([1], [[1]], [[0.5, 0.5]], symbols="aa"), "2 different names"),
    ],
)
def test_what_makes_no_sense_is_refused(call, message):
    with pytest.raises(QiaopinError, match=message):
        call()


def test_a_sequence_too_long_to_hold_is_refused_but_can_be_scored(monkeypatch):
    monkeypatch.setattr(hmm_module, "MAX_CELLS", 4)
    assert COIN.log_likelihood("WWD") == pytest.approx(math.log(0.25))
    with pytest.raises(QiaopinError, match="2 steps at most"):
        COIN.viterbi("WWD")
