"""A BERT model's safetensors as an ONNX graph, for the many encoders published without one."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

_CONTRIB = "com.microsoft"  # ONNX Runtime's fused operators
_LARGEST_WEIGHT = 64  # of 127, or sums of products overflow on processors without VNNI


def is_bert(config: dict[str, Any]) -> bool:
    """Whether `to_onnx` builds the network that this config.json describes."""
    usual = {"hidden_act": "gelu", "position_embedding_type": "absolute"}
    return config.get("model_type") == "bert" and all(
        config.get(key, value) == value for key, value in usual.items()
    )


def to_onnx(weights: Path, config: dict[str, Any]) -> bytes:
    """A graph from one unpadded text's `input_ids` to its token vectors, with 8-bit weights."""
    graph = _Graph(weights, config)
    hidden = graph.embeddings("input_ids")
    for number in range(config["num_hidden_layers"]):
        hidden = graph.layer(hidden, f"encoder.layer.{number}")
    ids = helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "tokens"])
    output = helper.make_tensor_value_info(hidden, TensorProto.FLOAT, None)
    model = helper.make_model(
        helper.make_graph(graph.nodes, "bert", [ids], [output], graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)],
        ir_version=8,
    )
    return bytes(model.SerializeToString())


class _Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, weights: Path, config: dict[str, Any]) -> None:
        self.tensors = {k.removeprefix("bert."): v for k, v in load_file(weights).items()}
        self.heads, self.epsilon = config["num_attention_heads"], config["layer_norm_eps"]
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def embeddings(self, ids: str) -> str:
        table = self.tensors["embeddings.word_embeddings.weight"].astype(np.float16)
        words = self.node("Cast", self.node("Gather", table, ids), to=TensorProto.FLOAT)
        first_segment = self.tensor("embeddings.token_type_embeddings.weight")[0]
        places = self.tensor("embeddings.position_embeddings.weight") + first_segment
        places_used = self.node("Slice", places, np.zeros(1, int), self.node("Shape", ids, start=1))
        return self.normalised_sum(words, places_used, "embeddings.LayerNorm")

    def layer(self, hidden: str, name: str) -> str:
        parts = [
            self.linear(hidden, f"{name}.attention.self.{p}") for p in ("query", "key", "value")
        ]
        attended = self.node("MultiHeadAttention", *parts, domain=_CONTRIB, num_heads=self.heads)
        attended = self.linear(attended, f"{name}.attention.output.dense")
        hidden = self.normalised_sum(hidden, attended, f"{name}.attention.output.LayerNorm")
        inner = self.linear(hidden, f"{name}.intermediate.dense")
        outer = self.linear(self.node("Gelu", inner, domain=_CONTRIB), f"{name}.output.dense")
        return self.normalised_sum(hidden, outer, f"{name}.output.LayerNorm")

    def linear(self, inputs: str, name: str) -> str:
        matrix, bias = self.tensor(f"{name}.weight").T, self.tensor(f"{name}.bias")
        scales = np.abs(matrix).max(axis=0).clip(min=1e-12) / _LARGEST_WEIGHT
        rounded, zeros = np.rint(matrix / scales).astype(np.int8), np.zeros(len(scales), np.int8)
        operands = inputs, rounded, scales, zeros, bias
        return self.node("DynamicQuantizeMatMul", *operands, domain=_CONTRIB)

    def normalised_sum(self, first: str, second: str, name: str) -> str:
        scale, shift = self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")
        total = self.node("Add", first, second)
        return self.node("LayerNormalization", total, scale, shift, epsilon=self.epsilon)

    def tensor(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self.tensors[name], dtype=np.float32)

    def node(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        output = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def constant(self, array: NDArray[Any]) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(array, name))
        return name
