"""A model's towers as ONNX graphs.

Building them from the published weights spares the gigabytes of a training framework, and runs
no code that came with a model.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from photo_model.architectures import (
    PATCH_MEANS,
    SIDE,
    Affine,
    Block,
    ImageTower,
    TextTower,
    Transformer,
    mean_over,
)

INPUT = "input"
_CONTRIBUTED = "com.microsoft"
# Weights keep to 7 bits, because processors without VNNI saturate on sums of 8-bit products.
_LARGEST_WEIGHT = 63


def image_graph(tower: ImageTower) -> bytes:
    """From pixels, (1, 3, SIDE, SIDE), to the pooled vector and then each of the patch means."""
    graph, patch = _Graph(tower.transformer), tower.patches[0].shape[-1]
    tokens, width = tower.transformer.positions.shape
    x = graph.node("Conv", INPUT, *tower.patches, strides=[patch, patch])
    x = graph.node("Reshape", x, np.array([1, width, tokens]))
    states = graph.blocks(graph.node("Transpose", x, perm=[0, 2, 1]))
    plain = (np.ones(width, np.float32), np.zeros(width, np.float32))
    means = [
        graph.node("MatMul", mean_over(region, tokens), graph.norm(states[-1 - back], plain))
        for back, region in PATCH_MEANS
    ]
    pooled = graph.pooled(states[-1], tower.pooling, tower.probe)
    return graph.serialised([1, 3, SIDE, SIDE], graph.node("Concat", pooled, *means, axis=1))


def text_graph(tower: TextTower) -> bytes:
    """From a text's token embeddings, (1, tokens, width), to its vector."""
    graph = _Graph(tower.transformer)
    last = graph.node("Gather", graph.blocks(INPUT)[-1], np.array([-1]), axis=1)
    vector = graph.exact(graph.norm(last, tower.transformer.last_norm), tower.head)
    return graph.serialised([1, *tower.transformer.positions.shape], vector)


class _Graph:
    def __init__(self, model: Transformer) -> None:
        self._model = model
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def serialised(self, shape: list[int], output: str) -> bytes:
        graph = helper.make_graph(
            self._nodes,
            "tower",
            [helper.make_tensor_value_info(INPUT, TensorProto.FLOAT, shape)],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)],
            self._constants,
        )
        versions = [helper.make_opsetid("", 20), helper.make_opsetid(_CONTRIBUTED, 1)]
        return bytes(
            helper.make_model(graph, opset_imports=versions, ir_version=9).SerializeToString()
        )

    def blocks(self, x: str) -> list[str]:
        """The tokens as they enter the first block, and as they leave each."""
        states = [self.node("Add", x, self._model.positions)]
        for block in self._model.blocks:
            x = states[-1]
            y = self.rounded(self.norm(x, block.before_attention), block.query_key_value)
            y = self._attention(*self._split(y, 3))
            x = self.node("Add", x, self.rounded(y, block.after_attention))
            y = self._gelu(self.rounded(self.norm(x, block.before_hidden), block.hidden))
            states.append(self.node("Add", x, self.rounded(y, block.after_hidden)))
        return states

    def pooled(self, x: str, block: Block, probe: NDArray[np.float32]) -> str:
        (weight, bias), width = block.query_key_value, probe.shape[-1]
        y = self.rounded(self.norm(x, block.before_attention), (weight[width:], bias[width:]))
        query = self.exact(probe, (weight[:width], bias[:width]))
        x = self.exact(self._attention(query, *self._split(y, 2)), block.after_attention)
        y = self._gelu(self.exact(self.norm(x, block.before_hidden), block.hidden))
        return self.node("Add", x, self.exact(y, block.after_hidden))

    def norm(self, x: str, affine: Affine) -> str:
        return self.node("LayerNormalization", x, *affine, epsilon=1e-6)

    def exact(self, x: str | NDArray, affine: Affine) -> str:
        return self.node("Add", self.node("MatMul", x, affine[0].T), affine[1])

    def rounded(self, x: str, affine: Affine) -> str:
        """In whole numbers, which is several times as fast.

        Each token is scaled by itself. A few are hundreds of times as large as the rest, and on
        one scale for all, the rest would round to nothing.
        """
        weight, bias = affine
        scale = np.abs(weight).max(axis=1) / _LARGEST_WEIGHT + np.float32(1e-12)
        whole = np.rint(weight / scale[:, None]).astype(np.int8).T
        size = self.node("ReduceMax", self.node("Abs", x), np.array([-1]))
        size = self.node("Add", size, np.array(1e-12, np.float32))
        x = self.node("Div", x, size)
        y = self.node("DynamicQuantizeMatMul", x, whole, scale, domain=_CONTRIBUTED)
        return self.node("Add", self.node("Mul", y, size), bias)

    def node(self, operator: str, *inputs: str | NDArray, **attributes: Any) -> str:
        output, names = f"n{len(self._nodes)}", []
        for place, value in enumerate(inputs):
            names.append(value if isinstance(value, str) else f"{output}-{place}")
            if not isinstance(value, str):
                self._constants.append(numpy_helper.from_array(value, names[-1]))
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _split(self, x: str, count: int) -> list[str]:
        parts = [f"{x}-part{part}" for part in range(count)]
        self._nodes.append(helper.make_node("Split", [x], parts, axis=2, num_outputs=count))
        return parts

    def _attention(self, *parts: str) -> str:
        heads = self._model.heads
        return self.node("MultiHeadAttention", *parts, domain=_CONTRIBUTED, num_heads=heads)

    def _gelu(self, x: str) -> str:
        return self.node("Gelu", x, approximate="tanh")
