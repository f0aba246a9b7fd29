"""Photos and phrases as vectors that can be compared, by one pretrained image-text model."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from typing import IO

import numpy as np
from django.conf import settings
from huggingface_hub import constants
from numpy.typing import NDArray
from PIL import Image, ImageOps

from ledger.files import durable
from photo_model import faces, model_files
from photo_model.architectures import SIDE
from photo_model.model_files import DEFAULT_MODEL, Progress

# What Pillow raises for a file that is no whole image.
UNREADABLE = (OSError, ValueError, SyntaxError, Image.DecompressionBombError)


class Encoder:
    def __init__(self, source: str, *, threads: int, progress: Progress | None = None) -> None:
        """`source` is a Hugging Face name or a folder. `progress` follows any download."""
        folder = model_files.find(source, progress)
        # Imported late, so that a server that never uses the model never holds its libraries.
        self._network = import_module("photo_model.network").Network(folder, threads=threads)
        # Vectors are comparable only within one version.
        self.version: str = self._network.digest[:12]
        self.name = Path(source).name

    def embed(self, file: IO[bytes] | Path) -> NDArray[np.float16]:
        """The pooled vector, which is as long as a text's, and then the means of patches.

        The whole photo is squeezed to a square: cropping would lose the hair or the chin.
        """
        with Image.open(file) as picture:
            picture.draft("RGB", (2 * SIDE, 2 * SIDE))
            upright = ImageOps.exif_transpose(picture).convert("RGB")
        square = np.asarray(upright.resize((SIDE, SIDE), Image.Resampling.BILINEAR))
        pixels = np.ascontiguousarray(square.transpose(2, 0, 1)[None], dtype=np.float32)
        return np.asarray(self._network.embed(pixels), np.float16)

    def embed_texts(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One row for each. They are kept on disk, so only a new text loads the text tower."""
        lowered = [text.lower() for text in texts]
        vectors = {}
        for text in set(lowered):
            with suppress(OSError, ValueError, EOFError):
                vectors[text] = np.load(self._file_of(text))
        if new := sorted(set(lowered) - set(vectors)):
            for text, vector in zip(new, self._network.embed_texts(new), strict=True):
                vectors[text] = vector
                # One that cannot be kept is only made again.
                with suppress(OSError), durable(self._file_of(text)) as file:
                    np.save(file, vector)
        return np.array([vectors[text] for text in lowered])

    def unload_text_tower(self) -> None:
        """Loading it takes seconds, so it stays for the next new text until this is called."""
        self._network.unload_text_tower()

    def shows_face(self, embedding: NDArray[np.float16]) -> bool:
        return faces.shows_face(embedding, *self._face_vectors)

    @cached_property
    def _face_vectors(self) -> list[NDArray[np.float32]]:
        return np.split(self.embed_texts(faces.FACE + faces.NO_FACE), [len(faces.FACE)])

    def _file_of(self, text: str) -> Path:
        name = sha256(text.encode()).hexdigest()
        return Path(constants.HF_ASSETS_CACHE, "mugbook", self.version, f"{name}.npy")


_loaded: dict[tuple[str, int], Encoder] = {}


def configured(progress: Progress | None = None) -> Encoder:
    """This server's encoder, loaded once."""
    source, threads = key = settings.PHOTO_MODEL.strip() or DEFAULT_MODEL, settings.PHOTO_THREADS
    if key not in _loaded:
        _loaded[key] = Encoder(source, threads=threads, progress=progress)
    return _loaded[key]


def unload() -> None:
    _loaded.clear()
