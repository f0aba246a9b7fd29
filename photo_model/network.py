"""A vision transformer as an ONNX graph. Importing this needs the `photos` extra.

Building the graph from the published weights spares the gigabytes of a training framework, and
runs no code that came with a model.
"""

import json
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

from photo_model.architectures import FAMILIES, SIDE, Affine, Block, Transformer
from photo_model.extra import Unavailable

_CONTRIBUTED = "com.microsoft"
# Weights keep to 7 bits, because processors without VNNI saturate on sums of 8-bit products.
_LARGEST_WEIGHT = 63


class Network:
    def __init__(self, source: str, *, threads: int) -> None:
        graph = _Graph(_read(source)).serialised()
        self.digest = sha256(graph).hexdigest()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        # Idle threads would otherwise spin, on a machine that also serves witnesses.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

    def embed(self, pixels: NDArray[np.float32]) -> NDArray[np.float32]:
        """From shape (1, 3, SIDE, SIDE) to (pools, width)."""
        return np.asarray(self._session.run(None, {"pixels": pixels})[0][0])


def _read(source: str) -> Transformer:
    def file(name: str) -> Path:
        folder = Path(source).expanduser()
        return folder / name if folder.is_dir() else Path(hf_hub_download(source, name))

    try:
        config = json.loads(file("config.json").read_bytes())
        if config["model_type"] not in FAMILIES:
            raise ValueError(f"it is a {config['model_type']} model, not {' or '.join(FAMILIES)}")
        with safe_open(file("model.safetensors"), "numpy") as weights:
            family = FAMILIES[config["model_type"]]
            return family(config, lambda name: weights.get_tensor(name).astype(np.float32))
    # The hub's client, its HTTP library and safetensors share no narrower class.
    except Exception as error:
        cause = " ".join(str(error).split())[:200].rstrip(".")
        raise Unavailable(
            f"The image model {source} could not be loaded: {cause}. Let this server reach "
            "Hugging Face, or set MUGBOOK_PHOTO_MODEL to a folder that holds the model's "
            "config.json and model.safetensors."
        ) from error


class _Graph:
    def __init__(self, model: Transformer) -> None:
        self._model = model
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def serialised(self) -> bytes:
        model = self._model
        width, patch = len(model.patches[1]), model.patches[0].shape[-1]
        x = self._node("Conv", "pixels", *model.patches, strides=[patch, patch])
        x = self._node("Reshape", x, np.array([1, width, -1]))
        x = self._node("Transpose", x, perm=[0, 2, 1])
        leading = len(model.start) - (SIDE // patch) ** 2
        x = self._node("Pad", x, np.array([0, leading, 0, 0, 0, 0]))
        x = self._node("Add", x, model.start)
        for block in model.blocks:
            x = self._block(x, block)
        x = self._norm(x, (np.ones(width, np.float32), np.zeros(width, np.float32)))
        x = self._node("MatMul", model.pools, x)
        graph = helper.make_graph(
            self._nodes,
            "embedding",
            [helper.make_tensor_value_info("pixels", TensorProto.FLOAT, [1, 3, SIDE, SIDE])],
            [helper.make_tensor_value_info(x, TensorProto.FLOAT, None)],
            self._constants,
        )
        versions = [helper.make_opsetid("", 20), helper.make_opsetid(_CONTRIBUTED, 1)]
        return bytes(
            helper.make_model(graph, opset_imports=versions, ir_version=9).SerializeToString()
        )

    def _block(self, x: str, block: Block) -> str:
        y = self._linear(self._norm(x, block.before_attention), block.query_key_value)
        parts = [f"{y}-{part}" for part in "qkv"]
        self._nodes.append(helper.make_node("Split", [y], parts, axis=2, num_outputs=3))
        y = self._node(
            "MultiHeadAttention", *parts, domain=_CONTRIBUTED, num_heads=self._model.heads
        )
        x = self._node("Add", x, self._linear(y, block.after_attention))
        y = self._linear(self._norm(x, block.before_hidden), block.hidden)
        y = self._node("Gelu", y, approximate=self._model.gelu)
        return self._node("Add", x, self._linear(y, block.after_hidden))

    def _norm(self, x: str, affine: Affine) -> str:
        return self._node("LayerNormalization", x, *affine, epsilon=1e-6)

    def _linear(self, x: str, affine: Affine) -> str:
        """In whole numbers, which is over twice as fast.

        The input's scale is set by one photo at a time, so no photo affects another's embedding.
        """
        weight, bias = affine
        scale = np.abs(weight).max(axis=1) / _LARGEST_WEIGHT + np.float32(1e-12)
        whole = np.rint(weight.T / scale).astype(np.int8)
        return self._node("DynamicQuantizeMatMul", x, whole, scale, "", bias, domain=_CONTRIBUTED)

    def _node(self, operator: str, *inputs: str | NDArray, **attributes: Any) -> str:
        output, names = f"n{len(self._nodes)}", []
        for place, value in enumerate(inputs):
            names.append(value if isinstance(value, str) else f"{output}-{place}")
            if not isinstance(value, str):
                self._constants.append(numpy_helper.from_array(value, names[-1]))
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output
