import math

import numpy as np
import pytest

from qiaopin.lm.scorer.export import Trained, export_scorer
from qiaopin.lm.scorer.quantise import Inputs, channel_sizes, quantise, quantise_for
from qiaopin.lm.scorer.question import NO_SOUND, SPECIAL_TOKENS, Question, Slot, encode, token_ids
from qiaopin.lm.scorer.runtime import load_scorer

WIDTH, HEADS, LAYERS, CHARACTERS = 64, 2, 2, "他她它很好，"
QUESTION = Question(
    "很好，他很好", (Slot(3, 7, "他她它", (0.5, 0.3, 0.2)), Slot(5, 9, "好很", (1, 0)))
)


def random_network():
    chance = np.random.default_rng(0)
    shapes = {
        "embeddings": (len(SPECIAL_TOKENS) + len(CHARACTERS), WIDTH),
        "own.sounds": (NO_SOUND + 1, WIDTH),
        "own.hint_scale": (WIDTH,),
        "own.output_bias": (len(SPECIAL_TOKENS) + len(CHARACTERS),),
        "bert.embeddings.position_embeddings.weight": (64, WIDTH),
        "bert.embeddings.token_type_embeddings.weight": (2, WIDTH),
    }
    layers = [f"bert.encoder.layer.{number}." for number in range(LAYERS)]
    parts = [f"attention.self.{part}" for part in ("query", "key", "value")]
    parts += ["attention.output.dense", "intermediate.dense", "output.dense"]
    linear = ["head.dense", *(layer + part for layer in layers for part in parts)]
    norms = ["bert.embeddings", "head"]
    norms += [layer + part for layer in layers for part in ("attention.output", "output")]
    weights = {name: chance.normal(size=shape) for name, shape in shapes.items()}
    for name in linear:
        weights[f"{name}.weight"] = chance.normal(size=(WIDTH, WIDTH)) / math.sqrt(WIDTH)
        weights[f"{name}.bias"] = chance.normal(size=WIDTH) / 3
    for name in norms:
        weights[f"{name}.LayerNorm.weight"] = chance.uniform(0.5, 1.5, WIDTH)
        weights[f"{name}.LayerNorm.bias"] = chance.normal(size=WIDTH) / 3
    inputs = {name: inputs_of(chance.normal(size=(500, WIDTH))) for name in linear}
    weights = {name: array.astype(np.float32) for name, array in weights.items()}
    return Trained(weights, inputs, HEADS, CHARACTERS)


def inputs_of(rows):
    rows = rows.astype(np.float32)
    return Inputs(rows.T @ rows / len(rows), np.abs(rows).max(0))


def textbook_logits(w, tokens, sounds, hints, slots, choices, owners):
    def linear(x, name):
        return x @ w[f"{name}.weight"].T + w[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)
        return x * w[f"{name}.LayerNorm.weight"] + w[f"{name}.LayerNorm.bias"]

    def gelu(x):
        return x / 2 * (1 + np.vectorize(math.erf)(x / math.sqrt(2)))

    x = w["embeddings"][tokens] + w["own.sounds"][sounds]
    x += hints @ w["embeddings"][choices] * w["own.hint_scale"]
    x += w["bert.embeddings.position_embeddings.weight"][: len(tokens)]
    x = norm(x + w["bert.embeddings.token_type_embeddings.weight"][0], "bert.embeddings")
    for name in (f"bert.encoder.layer.{number}" for number in range(LAYERS)):
        q, k, v = (
            linear(x, f"{name}.attention.self.{part}").reshape(len(x), HEADS, -1).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        odds = np.exp(q @ k.swapaxes(1, 2) / math.sqrt(WIDTH / HEADS))
        attended = (odds / odds.sum(2, keepdims=True) @ v).swapaxes(0, 1).reshape(x.shape)
        x = norm(x + linear(attended, f"{name}.attention.output.dense"), f"{name}.attention.output")
        inner = gelu(linear(x, f"{name}.intermediate.dense"))
        x = norm(x + linear(inner, f"{name}.output.dense"), f"{name}.output")
    x = norm(gelu(linear(x[slots], "head.dense")), "head")
    return (x[owners] * w["embeddings"][choices]).sum(1) + w["own.output_bias"][choices]


def test_the_exported_graph_computes_bert(tmp_path, monkeypatch):
    monkeypatch.setenv("QIAOPIN_CACHE", str(tmp_path / "cache"))
    for step in ("_MATRIX_STEP", "_EMBEDDING_STEP"):
        monkeypatch.setattr(f"qiaopin.lm.scorer.export.{step}", 0.0)  # the finest grid
    network = random_network()
    export_scorer(tmp_path / "scorer.zip", network)
    expected = textbook_logits(network.weights, **encode(QUESTION, token_ids(CHARACTERS)))
    logits = load_scorer(tmp_path / "scorer.zip").logits(QUESTION)
    assert logits == pytest.approx(expected, abs=0.1 * expected.std())


def test_knowing_the_inputs_beats_plain_rounding():
    chance = np.random.default_rng(1)
    rows = (
        chance.normal(size=(2000, 200))
        * np.geomspace(1, 0.02, 200)
        @ chance.normal(size=(200, 200))
    )
    weights, inputs = chance.normal(size=(50, 200)).astype(np.float32), inputs_of(rows)

    def error(integers, scale):
        return np.std(rows @ (integers * scale[:, None] - weights).T)

    integers, scale = quantise_for(weights, 0.3, inputs)
    assert error(integers / channel_sizes(inputs), scale) < 0.6 * error(*quantise(weights, 0.3))
