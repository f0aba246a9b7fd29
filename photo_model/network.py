"""Running a model's two towers. Importing this loads ONNX Runtime."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer

from photo_model.architectures import Read, image_tower, text_tower
from photo_model.graphs import INPUT, image_graph, text_graph
from photo_model.model_files import CONFIG, TOKENIZER, WEIGHTS, Unavailable, cause_of

_TOKEN_TABLE = "text_model.embeddings.token_embedding.weight"


class Network:
    def __init__(self, folder: Path, *, threads: int) -> None:
        self._folder, self._threads = folder, threads
        self._texts: tuple[Any, onnxruntime.InferenceSession] | None = None
        with self._opened() as (config, weights):
            graph = image_graph(image_tower(config, _reader(weights)))
            self._images = self._session(graph)
        self.digest = sha256(graph).hexdigest()

    def embed(self, pixels: NDArray[np.float32]) -> NDArray[np.float32]:
        """From shape (1, 3, SIDE, SIDE)."""
        return np.ravel(self._images.run(None, {INPUT: pixels})[0])

    def embed_texts(self, texts: Sequence[str]) -> list[NDArray[np.float32]]:
        """Only these texts' rows of the token table are read, since it is half of the model."""
        with self._opened() as (config, weights):
            if self._texts is None:
                graph = text_graph(text_tower(config, _reader(weights)))
                self._texts = _tokenizer(self._folder / TOKENIZER), self._session(graph)
            tokenizer, session = self._texts
            length, table = session.get_inputs()[0].shape[1], weights.get_slice(_TOKEN_TABLE)
            vectors = []
            for text in texts:
                ids = _of_length(tokenizer.encode(text).ids, length)
                rows = np.concatenate([table[id : id + 1] for id in ids], dtype=np.float32)
                vectors.append(np.ravel(session.run(None, {INPUT: rows[None]})[0]))
            return vectors

    def unload_text_tower(self) -> None:
        self._texts = None

    @contextmanager
    def _opened(self) -> Iterator[tuple[dict[str, Any], Any]]:
        try:
            with safe_open(self._folder / WEIGHTS, "numpy") as weights:
                yield json.loads((self._folder / CONFIG).read_bytes()), weights
        # The tokenizer, safetensors and ONNX Runtime share no narrower class.
        except Exception as error:
            raise Unavailable(
                f"The photo model in {self._folder} could not be loaded: {cause_of(error)}. "
                "Replace its files with whole ones."
            ) from error

    def _session(self, graph: bytes) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = self._threads
        # Idle threads would otherwise spin, on a machine that also serves witnesses.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        onnxruntime.disable_telemetry_events()
        return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


def _reader(weights: Any) -> Read:
    return lambda name: weights.get_tensor(name).astype(np.float32, copy=False)


def _tokenizer(file: Path) -> Any:
    tokenizer = Tokenizer.from_file(str(file))
    # Version 1 of the library has this step. Installing Transformers brings back an earlier one.
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


def _of_length(ids: list[int], length: int) -> list[int]:
    """The model was trained on texts of exactly one length, and reads its answer off the last."""
    kept = ids[:-1][: length - 1]
    return kept + ids[-1:] * (length - len(kept))
