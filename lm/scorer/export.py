"""Writing the trained network as an int8 ONNX graph, from onnxruntime's fused operators."""

import json
import tempfile
import zipfile
import zlib
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from qiaopin.lm.scorer.quantise import Inputs, channel_sizes, quantise, quantise_for
from qiaopin.lm.scorer.runtime import ABOUT, FORMAT, GRAPH, WEIGHTS

Weights = Mapping[str, NDArray[np.float32]]  # named as in network.py


class Trained(NamedTuple):
    weights: Weights
    inputs: Mapping[str, Inputs]  # for each linear layer
    heads: int
    characters: str  # in the order of their embeddings


_MATRIX_STEP = 0.29
_EMBEDDING_STEP = 0.12
_POSITIONS = 64
_GZIP = 31
_EPSILON = 1e-12
_FUSED = {"DynamicQuantizeMatMul", "MultiHeadAttention", "BiasGelu"}


class _Graph:
    def __init__(self, trained: Trained) -> None:
        self.weights, self.inputs, self.heads, _ = trained
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [name if isinstance(name, str) else self.constant(name) for name in inputs]
        output = f"{operator}{len(self.nodes)}"
        domain = "com.microsoft" if operator in _FUSED else None
        self.nodes.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def constant(self, array: NDArray[Any]) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(array), name))
        return name

    def table(self, rows: NDArray[np.float32]) -> tuple[str, str]:
        integers, scale = quantise(rows, _EMBEDDING_STEP)
        return self.constant(integers), self.constant(scale[:, None])

    def look_up(self, table: tuple[str, str], ids: str) -> str:
        integers = self.add("Cast", self.add("Gather", table[0], ids), to=TensorProto.FLOAT)
        return self.add("Mul", integers, self.add("Gather", table[1], ids))

    def linear(self, states: str, *names: str, biased: bool = True) -> str:
        """Layers that read the same states are run as one, with their outputs side by side."""
        weights, bias = (
            np.concatenate([self.weights[f"{name}.{part}"] for name in names])
            for part in ("weight", "bias")
        )
        inputs = self.inputs[names[0]]
        integers, scale = quantise_for(weights, _MATRIX_STEP, inputs)
        states = self.add("Mul", states, 1 / channel_sizes(inputs))
        return self.add(
            "DynamicQuantizeMatMul", states, integers.T, scale, *("", bias)[: 2 * biased]
        )

    def activated(self, states: str, name: str) -> str:
        return self.add(
            "BiasGelu", self.linear(states, name, biased=False), self.weights[f"{name}.bias"]
        )

    def normalised(self, name: str, states: str, residual: str = "") -> str:
        # Not the fused SkipLayerNormalization, which takes eight times as long on a CPU.
        states = self.add("Add", states, residual) if residual else states
        scale, bias = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return self.add("LayerNormalization", states, scale, bias, epsilon=_EPSILON)

    def layer(self, name: str, states: str, is_last: bool) -> str:
        parts = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        width = len(self.weights[f"{parts[0]}.bias"])
        projected = self.linear(states, *parts)
        bounds = [np.array([width * n]) for n in range(4)]
        queries, keys, values = (
            self.add("Slice", projected, start, end, np.array([2]))
            for start, end in pairwise(bounds)
        )
        if is_last:  # only the slots are read
            queries, states = (self.add("Gather", x, "slots", axis=1) for x in (queries, states))
        attended = self.add("MultiHeadAttention", queries, keys, values, num_heads=self.heads)
        attended = self.linear(attended, f"{name}.attention.output.dense")
        states = self.normalised(f"{name}.attention.output", attended, states)
        inner = self.activated(states, f"{name}.intermediate.dense")
        return self.normalised(f"{name}.output", self.linear(inner, f"{name}.output.dense"), states)


def build_graph(trained: Trained) -> onnx.ModelProto:
    weights, graph, first_axis = trained.weights, _Graph(trained), np.array([0])
    add = graph.add
    embeddings = graph.table(weights["embeddings"])
    choices = graph.look_up(embeddings, "choices")
    positions = weights["bert.embeddings.position_embeddings.weight"][:_POSITIONS]
    positions = positions + weights["bert.embeddings.token_type_embeddings.weight"][0]
    states = add(
        "Sum",
        graph.look_up(embeddings, "tokens"),
        graph.look_up(graph.table(weights["own.sounds"]), "sounds"),
        add("Mul", add("MatMul", "hints", choices), weights["own.hint_scale"]),
        add("Slice", positions, first_axis, add("Shape", "tokens")),
    )
    states = add("Unsqueeze", graph.normalised("bert.embeddings", states), first_axis)
    layers = sum(name.endswith("query.weight") for name in weights)
    for number in range(layers):
        states = graph.layer(f"bert.encoder.layer.{number}", states, number == layers - 1)
    states = graph.normalised("head", graph.activated(states, "head.dense"))
    states = add("Gather", add("Squeeze", states, first_axis), "owners")
    products = add("ReduceSum", add("Mul", states, choices), np.array([1]), keepdims=0)
    logits = add("Add", products, add("Gather", weights["own.output_bias"], "choices"))
    describe = helper.make_tensor_value_info
    inputs = [
        describe(name, TensorProto.INT64, [None])
        for name in ("tokens", "sounds", "slots", "choices", "owners")
    ]
    inputs.append(describe("hints", TensorProto.FLOAT, [None, None]))
    outputs = [describe(logits, TensorProto.FLOAT, [None])]
    return helper.make_model(
        helper.make_graph(graph.nodes, "scorer", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)],
        ir_version=9,
    )


def export_scorer(output: Path, trained: Trained) -> None:
    with tempfile.TemporaryDirectory(dir=output.parent) as name:
        folder = Path(name)
        onnx.save(
            build_graph(trained), folder / GRAPH, save_as_external_data=True, location=WEIGHTS
        )
        contents = {member: (folder / member).read_bytes() for member in (GRAPH, WEIGHTS)}
        sizes = {member: len(content) for member, content in contents.items()}
        about = {"format": FORMAT, "characters": trained.characters, "sizes": sizes}
        with zipfile.ZipFile(folder / "draft", "w") as archive:
            archive.writestr(ABOUT, json.dumps(about))
            for member, content in contents.items():
                # Weights never repeat: looking for matches, as zip would, costs an eighth more.
                packer = zlib.compressobj(wbits=_GZIP, memLevel=9, strategy=zlib.Z_HUFFMAN_ONLY)
                archive.writestr(f"{member}.gz", packer.compress(content) + packer.flush())
        (folder / "draft").replace(output)
